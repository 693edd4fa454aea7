#include "proxy/events/timeline/relogin.h"

#include "protocol/transport/checksum.h"

enum {
    EARLY_SEQUENCES = 8,   /* a session this young may still get a delayed copy of its login */
    STRAGGLER_REACH = 256, /* how far from the old session's last number its stragglers lie */
};

static checksum_verdict check_key(keyring *keys, const packet *parsed) {
    return keys ? keyring_check(keys, packet_key(parsed), parsed->header.sequence)
                : CHECKSUM_UNVERIFIED;
}

bool relogin_is_straggler(session *current, direction way, const packet *parsed) {
    session_side *side = &current->sides[way];
    if (way != TO_CLIENT || current->former.sequence == 0 ||
        !(parsed->header.flags & PACKET_KEYED)) {
        return false;
    }
    /* With no new handshake and the client playing on, there may have been no new login at all. */
    if (!current->summary.saw_handshake &&
        (!session_awaits_keys(current) || current->sides[TO_SERVER].order.started)) {
        return false;
    }
    checksum_verdict as_current = check_key(side->checks.keys, parsed);
    if (as_current == CHECKSUM_OK) {
        return false;
    }
    if (current->former.keys) {
        return check_key(current->former.keys, parsed) == CHECKSUM_OK;
    }
    uint32_t sequence = parsed->header.sequence;
    bool follows_former =
        sequence - current->former.sequence + STRAGGLER_REACH <= 2 * STRAGGLER_REACH;
    return follows_former &&
           (as_current == CHECKSUM_BAD || sequence > side->order.highest + EARLY_SEQUENCES);
}

static bool is_delayed_login(const session *current, const packet *parsed) {
    return parsed->header.checksum == current->login_checksum && !current->disconnected &&
           current->sides[TO_SERVER].order.highest <= EARLY_SEQUENCES &&
           current->sides[TO_CLIENT].order.highest <= EARLY_SEQUENCES;
}

/* An early number used again with another key: a login whose handshake was not captured. */
static bool counts_again(session *current, direction way, const packet *parsed) {
    const session_side *side = &current->sides[way];
    return (parsed->header.flags & (PACKET_KEYED | PACKET_RETRANSMISSION)) == PACKET_KEYED &&
           parsed->header.sequence <= EARLY_SEQUENCES &&
           side->order.highest > parsed->header.sequence + 2 &&
           check_key(side->checks.keys, parsed) == CHECKSUM_BAD &&
           !relogin_is_straggler(current, way, parsed);
}

bool relogin_begins(session *current, direction way, const packet *parsed) {
    if (!session_is_under_way(current)) {
        return false;
    }
    if (parsed->header.flags & PACKET_LOGIN_REQUEST) {
        current->login_repeated = true;
        return !is_delayed_login(current, parsed);
    }
    byte_reader world_login = packet_option(parsed, PACKET_WORLD_LOGIN_REQUEST);
    if (!world_login.failed) {
        return read_u64(&world_login) != current->world_cookie;
    }
    connect_request request;
    if (packet_read_connect_request(parsed, &request)) {
        return !session_awaits_keys(current) &&
               (request.cookie != current->cookie || current->login_repeated);
    }
    byte_reader response = packet_option(parsed, PACKET_CONNECT_RESPONSE);
    if (!response.failed) {
        return current->summary.saw_handshake && read_u64(&response) != current->cookie;
    }
    return counts_again(current, way, parsed);
}

former_session relogin_remember(session *ended) {
    session_side *server = &ended->sides[TO_CLIENT];
    former_session former = {server->checks.keys, server->order.highest};
    server->checks.keys = NULL;
    return former;
}
