#include "proxy/events/rewrite/in_flight.h"

#include <stdlib.h>

#include "protocol/transport/checksum.h"
#include "proxy/events/rewrite/held.h"
#include "proxy/events/timeline/tracker.h"
#include "proxy/support/base/id_map.h"
#include "proxy/support/base/memory.h"

enum {
    MOST_MISSING = 100, /* that one request names */
    MOST_HELD_BYTES = 4 << 20,
    FIRST_SEQUENCE = 2,
    /* Microseconds: between requests, for a message that was not lost, and for one that was. */
    ASKING_INTERVAL = 100000,
    SHORT_WAIT = 250000,
    LONG_WAIT = 5000000,
};

/* One direction of one session. */
typedef struct flight_lane {
    held_queue waiting;
    int64_t waiting_since, asked_at;
    uint32_t highest; /* of the datagrams' sequences, or 0 */
    uint32_t missing[MOST_MISSING];
    size_t missing_count;
    packet_header latest; /* its sender's, in whose name a request is made */
    datagram route;       /* the two ends of that datagram */
    uint32_t latest_sent; /* the highest sequence that has gone on */
} flight_lane;

typedef struct flight_session {
    flight_lane lanes[2]; /* by direction */
} flight_session;

struct in_flight {
    rewriter editing;
    splicer *messages;
    tracker *tracked;
    id_map sessions;
    const relay_outlet *out; /* during a call from the relay */
    int64_t now;
    session_placement placed; /* of the datagram in hand */
};

static void on_event(void *context, const event *happened) {
    in_flight *self = context;
    if (happened->type == EVENT_MESSAGE &&
        rewriter_splice(&self->editing, self->messages, happened)) {
        self->out->mark(self->out->context, text_string(&self->editing.note));
    }
}

static void on_placed(void *context, const datagram *seen, const session_placement *where) {
    (void)seen;
    ((in_flight *)context)->placed = *where;
}

static void free_session(flight_session *ended) {
    for (size_t way = 0; ended && way < COUNT_OF(ended->lanes); way++) {
        while (ended->lanes[way].waiting.first) {
            free(held_queue_take(&ended->lanes[way].waiting));
        }
    }
    free(ended);
}

static void on_session_ended(void *context, const session_summary *summary) {
    free_session(id_map_remove(&((in_flight *)context)->sessions, summary->number));
}

in_flight *in_flight_create(const rule_list *rules, uint16_t server_port) {
    in_flight *self = memory_new(1, sizeof *self);
    self->editing.rules = rules;
    self->messages = splicer_create((splicer_fallback){0});
    self->tracked = tracker_create(&(tracker_settings){
        .layouts = rules->layouts,
        .server_port = server_port,
        .keep_secrets = true,
        .ignore_checksums = true, /* a wrong checksum stays wrong, for the receiver to refuse */
        .out = {on_event, self},
        .session_ended = on_session_ended,
        .session_context = self,
        .datagram_placed = on_placed,
        .placement_context = self,
    });
    return self;
}

void in_flight_destroy(in_flight *self) {
    if (!self) {
        return;
    }
    for (size_t i = 0; i < self->sessions.capacity; i++) {
        free_session(self->sessions.slots[i].value);
    }
    id_map_free(&self->sessions);
    tracker_destroy(self->tracked);
    splicer_destroy(self->messages);
    rewriter_free(&self->editing);
    free(self);
}

static void strike_off(flight_lane *lane, uint32_t sequence) {
    for (size_t i = 0; i < lane->missing_count; i++) {
        if (lane->missing[i] == sequence) {
            memmove(&lane->missing[i], &lane->missing[i + 1],
                    (--lane->missing_count - i) * sizeof sequence);
        }
    }
}

/* A bare ack repeats the last number used, so it shows that that datagram is missing too. */
static void note_sequence(flight_lane *lane, const packet *parsed) {
    const packet_header *header = &parsed->header;
    bool is_numbered = header->flags & (PACKET_KEYED | PACKET_FRAGMENTS | PACKET_REJECT_RETRANSMIT);
    if (header->flags & (PACKET_LOGIN_REQUEST | PACKET_CONNECT_REQUEST) && lane->highest == 0) {
        lane->highest = FIRST_SEQUENCE - 1;
    }
    uint32_t ahead = header->sequence - lane->highest;
    if (header->sequence >= FIRST_SEQUENCE && (int32_t)ahead > 0) {
        for (uint32_t i = 1; lane->highest > 0 && i <= ahead && ahead <= MOST_MISSING &&
                             lane->missing_count < MOST_MISSING;
             i++) {
            lane->missing[lane->missing_count++] = lane->highest + i;
        }
        lane->highest = header->sequence;
    }
    if (is_numbered) {
        strike_off(lane, header->sequence);
    }
    byte_reader refused = packet_option(parsed, PACKET_REJECT_RETRANSMIT);
    for (uint32_t count = read_u32(&refused); count > 0 && !refused.failed; count--) {
        strike_off(lane, read_u32(&refused));
    }
}

static void ask_for_missing(in_flight *self, flight_lane *lane, const flight_lane *back) {
    if (lane->missing_count == 0 || back->route.size == 0 ||
        self->now - lane->asked_at < ASKING_INTERVAL) {
        return;
    }
    lane->asked_at = self->now;
    uint8_t bytes[PACKET_HEADER_SIZE + PACKET_BODY_LIMIT];
    byte_writer out = {.bytes = bytes, .capacity = sizeof bytes};
    packet_header header = back->latest;
    header.sequence = back->latest_sent;
    header.flags = PACKET_REQUEST_RETRANSMIT;
    packet_write_header(&out, &header);
    write_u32(&out, (uint32_t)lane->missing_count);
    for (size_t i = 0; i < lane->missing_count; i++) {
        write_u32(&out, lane->missing[i]);
    }
    packet_sign(bytes, out.size, 0);
    datagram request = back->route;
    request.bytes = bytes;
    request.size = out.size;
    self->out->send(self->out->context, &request);
}

static bool is_ready(const in_flight *self, const flight_lane *lane) {
    bool drops = self->editing.rules->drops;
    for (const held_datagram *held = lane->waiting.first; held; held = held->next) {
        packet parsed;
        packet_parse(&parsed, held->bytes, held->seen.size);
        bool has_messages = parsed.fragments_end > parsed.options_end;
        if ((has_messages && drops && lane->missing_count > 0) ||
            !splicer_knows(self->messages, &held->where, &parsed, drops)) {
            return false;
        }
    }
    return true;
}

static uint32_t sequence_of(const held_datagram *held) {
    return held->seen.size >= PACKET_HEADER_SIZE ? load_u32(held->bytes) : 0;
}

static void send_on(in_flight *self, flight_lane *lane, held_datagram *held) {
    datagram edited = splicer_rebuild(self->messages, &held->where, &held->seen);
    lane->latest_sent =
        sequence_of(held) > lane->latest_sent ? sequence_of(held) : lane->latest_sent;
    self->out->send(self->out->context, &edited);
    free(held);
}

/* The one that filled the gap came last. It goes first, so that the receiver sees no gap. */
static void release(in_flight *self, flight_lane *lane) {
    held_queue *waiting = &lane->waiting;
    held_datagram *sorted = NULL;
    held_datagram *last = NULL;
    while (waiting->first) {
        held_datagram *held = held_queue_take(waiting);
        held_datagram **at = last && sequence_of(last) <= sequence_of(held) ? &last->next : &sorted;
        while (*at &&
               (sequence_of(*at) < sequence_of(held) ||
                (sequence_of(*at) == sequence_of(held) && (*at)->seen.size >= held->seen.size))) {
            at = &(*at)->next;
        }
        held->next = *at;
        *at = held;
        last = held->next ? last : held;
    }
    while (sorted) {
        held_datagram *held = sorted;
        sorted = held->next;
        send_on(self, lane, held);
    }
}

static void tend(in_flight *self, flight_session *both, direction way) {
    flight_lane *lane = &both->lanes[way];
    if (!lane->waiting.first) {
        return;
    }
    int64_t patience = lane->missing_count > 0 ? LONG_WAIT : SHORT_WAIT;
    if (self->now - lane->waiting_since > patience || lane->waiting.bytes > MOST_HELD_BYTES) {
        lane->missing_count = 0;
    } else if (!is_ready(self, lane)) {
        ask_for_missing(self, lane, &both->lanes[way == TO_SERVER ? TO_CLIENT : TO_SERVER]);
        return;
    }
    release(self, lane);
}

static void take(void *context, const datagram *seen, int64_t now, const relay_outlet *out) {
    in_flight *self = context;
    self->out = out;
    self->now = now;
    datagram timed = *seen;
    timed.time = now;
    packet parsed;
    if (tracker_feed(self->tracked, &timed) == 0 ||
        packet_parse(&parsed, seen->bytes, seen->size) == PACKET_TOO_SHORT) {
        out->send(out->context, seen);
        return;
    }
    flight_session *both = id_map_get(&self->sessions, self->placed.session);
    if (!both) {
        both = memory_new(1, sizeof *both);
        id_map_put(&self->sessions, self->placed.session, both);
    }
    flight_lane *lane = &both->lanes[self->placed.direction];
    size_t was_missing = lane->missing_count;
    note_sequence(lane, &parsed);
    if (!(parsed.header.flags & PACKET_CONNECT_RESPONSE)) {
        lane->latest = parsed.header;
        lane->route = *seen;
    }
    if (!lane->waiting.first || lane->missing_count < was_missing) {
        lane->waiting_since = now;
    }
    held_queue_add(&lane->waiting, seen, &self->placed);
    tend(self, both, self->placed.direction);
}

static void tick(void *context, int64_t now, const relay_outlet *out) {
    in_flight *self = context;
    self->out = out;
    self->now = now;
    for (size_t i = 0; i < self->sessions.capacity; i++) {
        if (self->sessions.slots[i].value) {
            tend(self, self->sessions.slots[i].value, TO_SERVER);
            tend(self, self->sessions.slots[i].value, TO_CLIENT);
        }
    }
}

static void finish(void *context, const relay_outlet *out, text *summary) {
    in_flight *self = context;
    tick(self, self->now + LONG_WAIT + 1, out);
    rewriter_add_summary(&self->editing, summary);
}

relay_editor in_flight_editor(in_flight *self) {
    return (relay_editor){take, tick, finish, self};
}
