#include "proxy/events/timeline/sides.h"

enum {
    CLIENT_HEADERS = PACKET_LOGIN_REQUEST | PACKET_WORLD_LOGIN_REQUEST | PACKET_CONNECT_RESPONSE |
                     PACKET_ECHO_REQUEST,
    SERVER_HEADERS = PACKET_CONNECT_REQUEST | PACKET_REFERRAL | PACKET_SERVER_SWITCH |
                     PACKET_LOGON_SERVER_ADDRESS | PACKET_ECHO_RESPONSE,
    QUEUE_CLIENT_ACTIONS = 3,
    QUEUE_UI = 9,
    QUEUE_PHYSICS = 10,
};

static direction only_one(bool from_client, bool from_server) {
    return from_client == from_server ? DIRECTION_UNKNOWN : from_client ? TO_SERVER : TO_CLIENT;
}

/* The one side that sends this opcode, if there is just one. */
static direction by_opcode(const catalogue *layouts, uint32_t opcode) {
    bool sent[DIRECTION_UNKNOWN + 1] = {opcode == OPCODE_GAME_ACTION, opcode == OPCODE_GAME_EVENT};
    for (size_t i = 0; i < catalogue_size(layouts); i++) {
        const message_type *type = catalogue_type(layouts, i);
        sent[type->direction] |= type->envelope == ENVELOPE_NONE && type->opcode == opcode;
    }
    return sent[DIRECTION_UNKNOWN] ? DIRECTION_UNKNOWN : only_one(sent[TO_SERVER], sent[TO_CLIENT]);
}

direction sides_by_content(const catalogue *layouts, const packet *parsed) {
    uint32_t flags = parsed->header.flags;
    direction way = only_one(flags & CLIENT_HEADERS, flags & SERVER_HEADERS);
    fragment piece;
    size_t at = parsed->options_end;
    while (way == DIRECTION_UNKNOWN && packet_next_fragment(parsed, &at, &piece)) {
        if (piece.index == 0 && piece.size >= 4) {
            way = by_opcode(layouts, load_u32(piece.data));
        }
        if (way == DIRECTION_UNKNOWN) {
            way = only_one(piece.queue == QUEUE_CLIENT_ACTIONS,
                           piece.queue == QUEUE_UI || piece.queue == QUEUE_PHYSICS);
        }
    }
    return way;
}

direction sides_by_port(const datagram *seen, unsigned first, unsigned last) {
    return only_one(seen->destination.port >= first && seen->destination.port <= last,
                    seen->source.port >= first && seen->source.port <= last);
}
