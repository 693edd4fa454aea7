#include "proxy/events/timeline/session.h"

#include <stdlib.h>

#include "protocol/movement/movement.h"
#include "protocol/transport/checksum.h"
#include "proxy/events/timeline/relogin.h"
#include "proxy/support/base/memory.h"

bool session_is_established(const session *self) {
    return !self->disconnected &&
           ((self->connected && self->summary.saw_handshake) ||
            (self->sides[TO_CLIENT].has_sent_message && self->sides[TO_SERVER].has_sent_message));
}

static void start_side(session_side *side, uint32_t seed) {
    side->keys = side->keys ? side->keys : memory_new(1, sizeof *side->keys);
    keyring_init(side->keys, seed);
    ordering_start(&side->order);
}

static void follow_handshake(session *self, const packet *parsed) {
    connect_request request;
    if (packet_read_connect_request(parsed, &request) &&
        (session_awaits_keys(self) || !session_is_under_way(self))) {
        self->cookie = request.cookie;
        self->login_repeated = false;
        self->summary.saw_handshake = true;
        start_side(&self->sides[TO_SERVER], request.client_seed);
        start_side(&self->sides[TO_CLIENT], request.server_seed);
    }
    uint32_t flags = parsed->header.flags;
    if (flags & PACKET_LOGIN_REQUEST) {
        self->login_checksum = parsed->header.checksum;
    }
    self->connected |= (flags & PACKET_CONNECT_RESPONSE) != 0;
    self->disconnected |= (flags & (PACKET_DISCONNECT | PACKET_NET_ERROR_DISCONNECT)) != 0;
}

static checksum_verdict verify(session_side *side, const packet *parsed) {
    if (!(parsed->header.flags & PACKET_KEYED)) {
        return packet_key(parsed) == 0 ? CHECKSUM_OK : CHECKSUM_BAD;
    }
    return side->keys ? keyring_check(side->keys, packet_key(parsed), parsed->header.sequence)
                      : CHECKSUM_UNVERIFIED;
}

static void report_arrival(session *self, reporter *report, const packet_header *header,
                           ordering_arrival came) {
    health *counts = &self->summary.health;
    if (came.kind == ARRIVAL_AFTER_GAP) {
        counts->gaps += came.skipped;
        field_tree *details = reporter_start_transport(report, "gap");
        field_add_integer(details, "first", header->sequence - came.skipped);
        field_add_integer(details, "last", header->sequence - 1);
        field_add_integer(details, "count", came.skipped);
        reporter_send_transport(report);
    }
    counts->lost = self->sides[TO_SERVER].order.missing + self->sides[TO_CLIENT].order.missing;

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

static void note_character(session *self) {
    const known_object *player = object_table_find(&self->lookup, self->objects.player);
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
           (opcode == OPCODE_GAME_EVENT && self->objects.player == 0) ||
           (opcode == WIRE_CREATE_OBJECT && load_u32(bytes + 4) == self->objects.player);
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
        happened->object = object_store_learn(&self->objects, &decoded);
        self->summary.player = self->objects.player;
        if (happened->object == self->objects.player &&
            (decoded.opcode == WIRE_CREATE_OBJECT || decoded.opcode == WIRE_PLAYER_CREATE)) {
            note_character(self);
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
    fragment piece;
    for (size_t at = parsed->options_end; packet_next_fragment(parsed, &at, &piece);) {
        if (ordering_has_message(&side->order, &piece)) {
            continue;
        }
        reassembly_result joined = reassembly_add(&side->fragments, &piece);
        if (joined.status == REASSEMBLY_COMPLETE) {
            ordering_note_message(&side->order, &piece);
            side->has_sent_message = true;
            happened->message_sequence = piece.sequence;
            receive_message(self, tools, happened, joined.bytes, joined.size);
        } else if (joined.status == REASSEMBLY_MISMATCH || joined.status == REASSEMBLY_TOO_LARGE) {
            report_refused(self, &tools->reporter, &piece, joined.status);
        }
    }
    report_abandoned(self, &tools->reporter, &side->fragments);
}

/* Counts and reports what is wrong with the datagram as a whole. */
static checksum_verdict inspect(session *self, reporter *report, const packet *parsed,
                                packet_problem problem, size_t size) {
    health *counts = &self->summary.health;
    counts->errors += !reporter_check_packet(report, parsed, problem, size);
    if (problem != PACKET_OK) {
        return CHECKSUM_UNVERIFIED;
    }
    checksum_verdict verdict = verify(&self->sides[report->stamp.direction], parsed);
    counts->verified += verdict == CHECKSUM_OK;
    counts->unverified += verdict == CHECKSUM_UNVERIFIED;
    if (verdict == CHECKSUM_BAD) {
        counts->bad_checksums++;
        counts->errors++;
        reporter_send_error(report,
                            "the checksum of datagram %u is wrong, so its receiver drops it "
                            "(--ignore-checksums decodes it)",
                            (unsigned)parsed->header.sequence);
    }
    return verdict;
}

void session_receive(session *self, session_tools *tools, const packet *parsed,
                     packet_problem problem, size_t size) {
    reporter *report = &tools->reporter;
    self->summary.health.datagrams++;
    self->summary.health.bytes += size;
    if (problem == PACKET_OK && relogin_is_straggler(self, report->stamp.direction, parsed)) {
        self->summary.health.unverified++;
        field_add_integer(reporter_start_transport(report, "straggler"), "sequence",
                          parsed->header.sequence);
        reporter_send_transport(report);
        return;
    }
    checksum_verdict verdict = inspect(self, report, parsed, problem, size);
    if (problem == PACKET_TOO_SHORT || problem == PACKET_UNKNOWN_FLAGS ||
        (verdict == CHECKSUM_BAD && !tools->ignore_checksums)) {
        return;
    }
    ordering *order = &self->sides[report->stamp.direction].order;
    ordering_arrival came = ordering_datagram(order, parsed, problem == PACKET_OK);
    report_arrival(self, report, &parsed->header, came);
    if (came.kind == ARRIVAL_REPEATED) {
        return;
    }
    if (problem == PACKET_OK && parsed->header.flags >= PACKET_SERVER_SWITCH) {
        follow_handshake(self, parsed);
        reporter_send_options(report, parsed);
    }
    event happened = report->stamp;
    happened.type = EVENT_MESSAGE;
    happened.checksum = verdict;
    happened.late = came.kind == ARRIVAL_LATE || (parsed->header.flags & PACKET_RETRANSMISSION);
    receive_fragments(self, tools, parsed, &happened);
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
        free(self->sides[way].keys);
    }
    free(self->former.keys);
    object_store_free(&self->objects);
}
