#include "proxy/events/timeline/session.h"

#include <stdlib.h>

#include "protocol/movement/movement.h"
#include "proxy/events/timeline/relogin.h"

bool session_is_established(const session *self) {
    return !self->disconnected &&
           ((self->connected && self->summary.saw_handshake) ||
            (self->sides[TO_CLIENT].has_sent_message && self->sides[TO_SERVER].has_sent_message));
}

/* ACE and Turbine's servers listen for it on the second port alone. */
static void check_response(session *self, reporter *report, const packet *parsed, uint16_t port) {
    byte_reader response = packet_option(parsed, PACKET_CONNECT_RESPONSE);
    uint64_t cookie = read_u64(&response);
    bool is_misdirected = port == self->login_port;
    if (response.failed || !self->summary.saw_handshake || self->has_told_response ||
        (!is_misdirected && cookie == self->cookie)) {
        return;
    }
    self->has_told_response = true;
    field_tree *details =
        reporter_start_mistake(report, is_misdirected ? "wrong-port" : "wrong-cookie");
    field value = {
        .name = "sent", .kind = is_misdirected ? FIELD_UNSIGNED : FIELD_HEX, .digits = 16};
    value.value.u = is_misdirected ? port : cookie;
    field_add(details, value);
    value.name = "expected";
    value.value.u = is_misdirected ? port + 1U : self->cookie;
    field_add(details, value);
    reporter_send_transport(report);
}

static void follow_handshake(session *self, const datagram *seen, const packet *parsed) {
    connect_request request;
    if (packet_read_connect_request(parsed, &request) &&
        (session_awaits_keys(self) || !session_is_under_way(self))) {
        self->cookie = request.cookie;
        self->login_repeated = false;
        self->summary.saw_handshake = true;
        self->login_port = seen->source.port;
        verifier_start(&self->sides[TO_SERVER].checks, request.client_seed, request.server_seed);
        verifier_start(&self->sides[TO_CLIENT].checks, request.server_seed, request.client_seed);
        ordering_start(&self->sides[TO_SERVER].order);
        ordering_start(&self->sides[TO_CLIENT].order);
    }
    uint32_t flags = parsed->header.flags;
    if (flags & PACKET_LOGIN_REQUEST) {
        self->login_checksum = parsed->header.checksum;
    }
    if (flags & PACKET_WORLD_LOGIN_REQUEST) {
        byte_reader cookie = packet_option(parsed, PACKET_WORLD_LOGIN_REQUEST);
        self->world_cookie = read_u64(&cookie);
    }
    if (flags & PACKET_REFERRAL) {
        chain_note_referral(self->chain, parsed, self->summary.number);
    }
    self->connected |= (flags & PACKET_CONNECT_RESPONSE) != 0;
    self->disconnected |= (flags & (PACKET_DISCONNECT | PACKET_NET_ERROR_DISCONNECT)) != 0;
}

static void count_lost(session *self) {
    self->summary.health.lost =
        self->sides[TO_SERVER].order.missing + self->sides[TO_CLIENT].order.missing;
    self->link.state.is_whole = self->summary.saw_handshake && self->summary.health.lost == 0;
}

static void report_gap(session *self, reporter *report, uint32_t last, uint32_t count) {
    self->summary.health.gaps += count;
    field_tree *details = reporter_start_transport(report, "gap");
    field_add_integer(details, "first", last - count + 1);
    field_add_integer(details, "last", last);
    field_add_integer(details, "count", count);
    reporter_send_transport(report);
}

static void report_arrival(session *self, reporter *report, const packet_header *header,
                           ordering_arrival came) {
    health *counts = &self->summary.health;
    count_lost(self);
    if (came.kind == ARRIVAL_AFTER_GAP) {
        report_gap(self, report, header->sequence - 1, came.skipped);
    }
    bool resent = header->flags & PACKET_RETRANSMISSION;
    bool repeated = came.kind == ARRIVAL_REPEATED;
    counts->retransmissions += resent;
    counts->duplicates += repeated && !resent;
    if (resent || repeated || came.kind == ARRIVAL_RESTART) {
        const char *kind = resent ? "retransmission" : repeated ? "duplicate" : "renumbering";
        field_tree *details = reporter_start_transport(report, kind);
        field_add_integer(details, "sequence", header->sequence);
        if (resent) {
            field_add_bool(details, "already_seen", repeated);
        }
        reporter_send_transport(report);
    }
}

void session_note_character(session *self) {
    self->summary.player = self->chain->objects.player;
    const known_object *player =
        object_table_find(&self->chain->lookup, self->chain->objects.player);
    char line[CHARACTER_NAMES_SIZE];
    if (!player || !player->name) {
        return;
    }
    size_t length = (size_t)snprintf(line, sizeof line, "%s\n", player->name);
    char *names = self->summary.characters;
    const char *listed = strstr(names, line);
    bool is_listed = listed && (listed == names || listed[-1] == '\n');
    if (!is_listed && strlen(names) + length < CHARACTER_NAMES_SIZE) {
        memcpy(names + strlen(names), line, length + 1);
    }
}

/* Whether a count of messages needs this one's fields, to name the session's character. */
static bool names_player(const session *self, const uint8_t *bytes, size_t size) {
    uint32_t opcode = size >= 8 ? load_u32(bytes) : 0;
    return opcode == WIRE_PLAYER_CREATE ||
           (opcode == OPCODE_GAME_EVENT && self->chain->objects.player == 0) ||
           (opcode == WIRE_CREATE_OBJECT && load_u32(bytes + 4) == self->chain->objects.player);
}

static void count_message(session *self, capture_totals *totals, const message *decoded) {
    health *counts = &self->summary.health;
    counts->messages++;
    counts->decoded += decoded->type && !decoded->problem && decoded->used == decoded->size;
    counts->errors += decoded->problem != NULL;
    *(decoded->type ? &totals->by_type[decoded->type->index] : &totals->unknown) += 1;
}

/* `happened` lacks only the message and its subject. */
static void receive_message(session *self, session_tools *tools, event *happened,
                            const uint8_t *bytes, size_t size) {
    message decoded;
    if (tools->count_only && !names_player(self, bytes, size)) {
        decoded = message_check(tools->layouts, bytes, size, happened->direction);
    } else {
        decoded = message_decode(tools->layouts, bytes, size, happened->direction, MESSAGE_ON_WIRE,
                                 &tools->message_tree);
        happened->object = object_store_learn(&self->chain->objects, &decoded);
        self->summary.player = self->chain->objects.player;
        if (happened->object == self->chain->objects.player &&
            (decoded.opcode == WIRE_CREATE_OBJECT || decoded.opcode == WIRE_PLAYER_CREATE)) {
            session_note_character(self);
        }
    }
    count_message(self, tools->totals, &decoded);
    if (!tools->count_only || decoded.problem) {
        happened->message = &decoded;
        reporter_send_message(&tools->reporter, happened);
        happened->message = NULL;
    }
}

static void report_abandoned(session *self, reporter *report, reassembly *fragments) {
    if (fragments->abandoned > 0) {
        self->summary.health.incomplete += fragments->abandoned;
        field_tree *details = reporter_start_transport(report, "incomplete");
        field_add_integer(details, "count", (int64_t)fragments->abandoned);
        reporter_send_transport(report);
        fragments->abandoned = 0;
    }
}

static void report_refused(session *self, reporter *report, const fragment *piece,
                           reassembly_status status) {
    self->summary.health.errors++;
    if (status == REASSEMBLY_MISMATCH) {
        reporter_send_error(report, "a fragment of message %u counts %u pieces, unlike the others",
                            (unsigned)piece->sequence, piece->count);
    } else {
        reporter_send_error(report,
                            "message %u, of %u fragments, is over the limit (%d, or %d MiB)",
                            (unsigned)piece->sequence, piece->count, REASSEMBLY_FRAGMENT_LIMIT,
                            REASSEMBLY_BYTE_LIMIT >> 20);
    }
}

static void receive_fragments(session *self, session_tools *tools, const packet *parsed,
                              event *happened) {
    session_side *side = &self->sides[happened->direction];
    fragment_order_read(&tools->pieces, parsed);
    for (size_t i = 0; i < tools->pieces.count; i++) {
        fragment piece = tools->pieces.pieces[i];
        if (ordering_has_message(&side->order, &piece)) {
            continue;
        }
        reassembly_result joined = reassembly_add(&side->fragments, &piece);
        if (joined.status == REASSEMBLY_COMPLETE) {
            ordering_note_message(&side->order, &piece);
            side->has_sent_message = true;
            happened->message_sequence = piece.sequence;
            happened->message_id = piece.id;
            happened->message_queue = piece.queue;
            receive_message(self, tools, happened, joined.bytes, joined.size);
        } else if (joined.status == REASSEMBLY_MISMATCH || joined.status == REASSEMBLY_TOO_LARGE) {
            report_refused(self, &tools->reporter, &piece, joined.status);
            if (joined.status == REASSEMBLY_TOO_LARGE) {
                ordering_note_message(&side->order,
                                      &piece); /* so that its other pieces pass quietly */
            }
        }
    }
    report_abandoned(self, &tools->reporter, &side->fragments);
}

/* Once: what ACE takes, though retail never sends it. */
static void report_quirk(session *self, reporter *report, const packet *parsed, size_t size) {
    bool is_keyed_at_zero =
        (parsed->header.flags & (PACKET_KEYED | PACKET_FRAGMENTS)) == PACKET_KEYED &&
        parsed->header.sequence == 0;
    if (!self->has_told_quirk && (is_keyed_at_zero || parsed->fragments_end < size)) {
        self->has_told_quirk = true;
        field_tree *details = reporter_start_transport(report, "quirk");
        field_add_bool(details, "keyed_without_number", is_keyed_at_zero);
        field_add_integer(details, "spare_bytes", (int64_t)(size - parsed->fragments_end));
        reporter_send_transport(report);
    }
}

/* Counts and reports what is wrong with the datagram as a whole. */
static checksum_verdict inspect(session *self, reporter *report, const packet *parsed,
                                packet_problem problem, const datagram *seen) {
    health *counts = &self->summary.health;
    if (seen->missing > 0 && problem != PACKET_OK) {
        counts->unverified++; /* the capture's doing, and not the sender's */
    } else {
        counts->errors += !reporter_check_packet(report, parsed, problem, seen->size);
    }
    verifier *checks = &self->sides[report->stamp.direction].checks;
    if (problem != PACKET_OK) {
        verifier_pass_over(checks);
        return CHECKSUM_UNVERIFIED;
    }
    checksum_verdict verdict = verifier_check(checks, report, parsed);
    counts->verified += verdict == CHECKSUM_OK;
    counts->unverified += verdict == CHECKSUM_UNVERIFIED;
    if (verdict == CHECKSUM_BAD) {
        counts->bad_checksums++;
        counts->errors++;
    } else {
        report_quirk(self, report, parsed, seen->size);
    }
    return verdict;
}

void session_receive(session *self, session_tools *tools, const datagram *seen,
                     const packet *parsed, packet_problem problem) {
    reporter *report = &tools->reporter;
    direction way = report->stamp.direction;
    size_t size = seen->size;
    self->summary.health.datagrams++;
    self->summary.health.bytes += size;
    if (problem == PACKET_OK && relogin_is_straggler(self, way, parsed)) {
        self->summary.health.unverified++;
        field_add_integer(reporter_start_transport(report, "straggler"), "sequence",
                          parsed->header.sequence);
        reporter_send_transport(report);
        return;
    }
    checksum_verdict verdict = inspect(self, report, parsed, problem, seen);
    if (problem == PACKET_TOO_SHORT || problem == PACKET_UNKNOWN_FLAGS ||
        (verdict == CHECKSUM_BAD && !tools->ignore_checksums)) {
        return;
    }
    ordering_arrival came =
        ordering_datagram(&self->sides[way].order, parsed, problem == PACKET_OK);
    report_arrival(self, report, &parsed->header, came);
    if (problem == PACKET_OK) {
        const ordering *other = &self->sides[way == TO_SERVER ? TO_CLIENT : TO_SERVER].order;
        link_watch_note(&self->link, report, parsed, other->highest, &self->summary);
    }
    if (came.kind == ARRIVAL_REPEATED) {
        return;
    }
    if (problem == PACKET_OK && parsed->header.flags >= PACKET_SERVER_SWITCH) {
        follow_handshake(self, seen, parsed);
        reporter_send_options(report, parsed);
        check_response(self, report, parsed, seen->destination.port);
    }
    event happened = report->stamp;
    happened.type = EVENT_MESSAGE;
    happened.checksum = verdict;
    happened.late = came.kind == ARRIVAL_LATE || (parsed->header.flags & PACKET_RETRANSMISSION);
    receive_fragments(self, tools, parsed, &happened);
    if (came.kind == ARRIVAL_UNREADABLE) {
        report_gap(self, report, parsed->header.sequence, 1);
    }
}

void session_abandon_fragments(session *self, session_tools *tools) {
    for (direction way = TO_SERVER; way <= TO_CLIENT; way++) {
        tools->reporter.stamp.direction = way;
        reassembly_clear(&self->sides[way].fragments);
        report_abandoned(self, &tools->reporter, &self->sides[way].fragments);
    }
}

void session_free(session *self) {
    for (direction way = TO_SERVER; way <= TO_CLIENT; way++) {
        reassembly_clear(&self->sides[way].fragments);
        free(self->sides[way].checks.keys);
    }
    free(self->former.keys);
    chain_release(self->chain);
}
