#include "proxy/run/sim/channel.h"

#include <stdlib.h>

#include "protocol/transport/checksum.h"
#include "protocol/transport/isaac.h"
#include "protocol/transport/reassembly.h"
#include "proxy/support/base/memory.h"

/* Microseconds. The first three are as in retail recordings. */
enum {
    ACK_INTERVAL = 2000000,
    ECHO_INTERVAL = 4000000,
    TIME_SYNC_INTERVAL = 20000000,
    REQUEST_INTERVAL = 250000,
};

enum {
    FIRST_SEQUENCE = 2,
    WINDOW = 256,       /* datagrams kept for resending, and held while an earlier one is missing */
    KEY_SEARCH = 256,   /* ACE can skip keys, so a checksum is tried against this many */
    REQUEST_LIMIT = 64, /* sequences asked for in one datagram */
    SENT_LIMIT = PACKET_HEADER_SIZE + PACKET_BODY_LIMIT,
};

#define SERVER_FRAGMENT_ID 0x80000000U
#define CLIENT_FRAGMENT_ID 0x03000000U

typedef struct kept {
    uint32_t sequence;
    size_t size;
    uint8_t *bytes; /* NULL for an empty place */
} kept;

struct channel {
    channel_settings settings;
    int64_t began, now, heard_at;
    int64_t ack_due, timing_due, request_due;

    isaac send_keys;
    uint32_t last_sent;
    uint32_t next_message;
    uint8_t fragments[PACKET_BODY_LIMIT]; /* of the datagram being filled */
    size_t fragments_size;
    kept sent[WINDOW];

    isaac receive_keys;
    uint32_t last_taken; /* every sequence up to this has been delivered */
    uint32_t last_known; /* the highest that the other end is known to have used */
    kept held[WINDOW];
    reassembly joiner;
};

static void keep(kept *window, uint32_t sequence, const uint8_t *bytes, size_t size) {
    kept *place = &window[sequence % WINDOW];
    free(place->bytes);
    *place = (kept){sequence, size, memory_copy(bytes, size)};
}

static kept *find_kept(kept *window, uint32_t sequence) {
    kept *place = &window[sequence % WINDOW];
    return place->bytes != NULL && place->sequence == sequence ? place : NULL;
}

channel *channel_create(const channel_settings *settings, int64_t now) {
    channel *self = memory_new(1, sizeof *self);
    self->settings = *settings;
    self->began = self->now = self->heard_at = now;
    self->ack_due = now + ACK_INTERVAL;
    self->timing_due = settings->is_server ? now : now + ECHO_INTERVAL;
    self->last_sent = self->last_taken = self->last_known = FIRST_SEQUENCE - 1;
    self->next_message = settings->is_server ? 0 : 1;
    isaac_init(&self->send_keys, settings->send_seed);
    isaac_init(&self->receive_keys, settings->receive_seed);
    return self;
}

void channel_destroy(channel *self) {
    if (self == NULL) {
        return;
    }
    for (size_t i = 0; i < WINDOW; i++) {
        free(self->sent[i].bytes);
        free(self->held[i].bytes);
    }
    reassembly_clear(&self->joiner);
    free(self);
}

/* Sending. */

static double seconds_open(const channel *self) {
    return (double)(self->now - self->began) / MICROSECONDS_PER_SECOND;
}

static datagram route_of(const channel *self) {
    return (datagram){.source = self->settings.local, .destination = self->settings.remote};
}

static void transmit(const channel *self, const uint8_t *bytes, size_t size) {
    datagram out = route_of(self);
    out.bytes = bytes;
    out.size = size;
    self->settings.sink.send(self->settings.sink.context, &out);
}

/* The header's clock counts seconds at a server, and half seconds at a client. */
static packet_header header_for(const channel *self, uint32_t flags) {
    int64_t unit = MICROSECONDS_PER_SECOND / (self->settings.is_server ? 1 : 2);
    return (packet_header){.sequence = self->last_sent,
                           .flags = flags,
                           .id = self->settings.id,
                           .clock = (uint16_t)((self->now - self->began) / unit),
                           .iteration = 1};
}

void channel_send_unsequenced(datagram_sink sink, datagram route, packet_header header,
                              const byte_writer *option) {
    uint8_t bytes[SENT_LIMIT];
    byte_writer out = write_into(bytes, sizeof bytes);
    packet_write_header(&out, &header);
    write_bytes(&out, option->bytes, option->size);
    packet_sign(bytes, out.size, 0);
    route.bytes = bytes;
    route.size = out.size;
    sink.send(sink.context, &route);
}

static void send_keyed(channel *self, uint32_t flags, const uint8_t *body, size_t size) {
    self->last_sent++;
    packet_header header = header_for(self, flags | PACKET_KEYED);
    uint8_t bytes[SENT_LIMIT];
    byte_writer out = write_into(bytes, sizeof bytes);
    packet_write_header(&out, &header);
    write_bytes(&out, body, size);
    packet_sign(bytes, out.size, isaac_next(&self->send_keys));
    keep(self->sent, self->last_sent, bytes, out.size);
    transmit(self, bytes, out.size);
}

static void send_fragments(channel *self) {
    if (self->fragments_size > 0) {
        send_keyed(self, PACKET_FRAGMENTS, self->fragments, self->fragments_size);
        self->fragments_size = 0;
    }
}

void channel_queue(channel *self, channel_lane lane, const byte_writer *message) {
    uint32_t sequence = self->next_message++;
    fragment piece = {
        .sequence = sequence,
        .id = self->settings.is_server ? SERVER_FRAGMENT_ID : CLIENT_FRAGMENT_ID + sequence,
        .count = (uint16_t)((message->size + FRAGMENT_DATA_LIMIT - 1) / FRAGMENT_DATA_LIMIT),
        .queue = (uint16_t)lane,
    };
    for (size_t at = 0; at < message->size; at += piece.size, piece.index++) {
        size_t left = message->size - at;
        piece.data = message->bytes + at;
        piece.size = left < FRAGMENT_DATA_LIMIT ? left : FRAGMENT_DATA_LIMIT;
        if (self->fragments_size + FRAGMENT_HEADER_SIZE + piece.size > PACKET_BODY_LIMIT) {
            send_fragments(self);
        }
        byte_writer out = write_into(self->fragments, PACKET_BODY_LIMIT);
        out.size = self->fragments_size;
        packet_write_fragment(&out, &piece);
        self->fragments_size = out.size;
    }
    self->settings.counts->messages_sent++;
}

/* A bare ack or request repeats the last sequence used. That is also how the other end learns
 * that the last datagram of a burst was lost. */
static void send_bare(channel *self, packet_flag flag, const byte_writer *option) {
    channel_send_unsequenced(self->settings.sink, route_of(self), header_for(self, flag), option);
}

static void acknowledge(channel *self) {
    uint8_t bytes[4];
    byte_writer option = write_into(bytes, sizeof bytes);
    write_u32(&option, self->last_taken);
    send_bare(self, PACKET_ACK, &option);
    self->ack_due = self->now + ACK_INTERVAL;
}

/* A server tells the time, and a client asks for an echo. */
static void send_timing(channel *self) {
    uint8_t bytes[8];
    byte_writer option = write_into(bytes, sizeof bytes);
    bool is_server = self->settings.is_server;
    if (is_server) {
        write_f64(&option, seconds_open(self));
    } else {
        write_f32(&option, (float)seconds_open(self));
    }
    send_keyed(self, is_server ? PACKET_TIME_SYNC : PACKET_ECHO_REQUEST, bytes, option.size);
    self->timing_due = self->now + (is_server ? TIME_SYNC_INTERVAL : ECHO_INTERVAL);
}

static void request_missing(channel *self) {
    uint8_t bytes[4 + 4 * REQUEST_LIMIT];
    byte_writer option = write_into(bytes, sizeof bytes);
    write_u32(&option, 0);
    uint32_t count = 0;
    for (uint32_t sequence = self->last_taken + 1;
         sequence <= self->last_known && count < REQUEST_LIMIT; sequence++) {
        if (find_kept(self->held, sequence) == NULL) {
            write_u32(&option, sequence);
            count++;
        }
    }
    store_u32(bytes, count);
    send_bare(self, PACKET_REQUEST_RETRANSMIT, &option);
    self->request_due = self->now + REQUEST_INTERVAL;
}

void channel_run(channel *self, int64_t now) {
    self->now = now;
    if (now >= self->timing_due) {
        send_timing(self);
    }
    send_fragments(self);
    if (self->last_known > self->last_taken && now >= self->request_due) {
        request_missing(self);
    }
    if (now >= self->ack_due) {
        acknowledge(self);
    }
}

/* Receiving. */

/* The same sequence and key, with one more flag and so another checksum. */
static void resend(channel *self, kept *old) {
    packet parsed;
    packet_parse(&parsed, old->bytes, old->size);
    uint32_t key = packet_key(&parsed);
    store_u32(old->bytes + 4, parsed.header.flags | PACKET_RETRANSMISSION);
    packet_sign(old->bytes, old->size, key);
    transmit(self, old->bytes, old->size);
    self->settings.counts->resent++;
}

static void answer_requests(channel *self, const packet *parsed) {
    byte_reader in = packet_option(parsed, PACKET_REQUEST_RETRANSMIT);
    for (uint32_t count = read_u32(&in); count > 0 && !in.failed; count--) {
        kept *old = find_kept(self->sent, read_u32(&in));
        if (old != NULL) {
            resend(self, old);
        }
    }
}

static void answer_echo(channel *self, const packet *parsed) {
    byte_reader in = packet_option(parsed, PACKET_ECHO_REQUEST);
    float their_time = read_f32(&in);
    if (!in.failed) {
        uint8_t bytes[8];
        byte_writer option = write_into(bytes, sizeof bytes);
        write_f32(&option, their_time);
        write_f32(&option, (float)seconds_open(self) - their_time);
        send_keyed(self, PACKET_ECHO_RESPONSE, bytes, option.size);
    }
}

static bool use_up_key(channel *self, uint32_t key) {
    isaac ahead = self->receive_keys;
    for (int i = 0; i < KEY_SEARCH; i++) {
        if (isaac_next(&ahead) == key) {
            self->receive_keys = ahead;
            return true;
        }
    }
    return false;
}

static void deliver_messages(channel *self, const packet *parsed) {
    fragment piece;
    for (size_t at = parsed->options_end; packet_next_fragment(parsed, &at, &piece);) {
        reassembly_result joined = reassembly_add(&self->joiner, &piece);
        if (joined.status == REASSEMBLY_COMPLETE) {
            self->settings.counts->messages_received++;
            self->settings.deliver(self->settings.context, joined.bytes, joined.size);
        }
    }
}

/* Keys come in order of sequence, so a datagram is verified only when its turn comes. One that
 * fails is forgotten, and asked for again. */
static void take_held_in_order(channel *self) {
    for (kept *next; (next = find_kept(self->held, self->last_taken + 1)) != NULL;) {
        kept taken = *next;
        next->bytes = NULL;
        packet parsed;
        packet_parse(&parsed, taken.bytes, taken.size);
        if ((parsed.header.flags & PACKET_KEYED) == 0 || use_up_key(self, packet_key(&parsed))) {
            self->last_taken++;
            answer_echo(self, &parsed);
            deliver_messages(self, &parsed);
        } else {
            self->settings.counts->rejected++;
        }
        free(taken.bytes);
    }
}

void channel_receive(channel *self, const packet *parsed, int64_t now) {
    const packet_header *header = &parsed->header;
    bool is_keyed = (header->flags & PACKET_KEYED) != 0;
    if (!is_keyed && packet_key(parsed) != 0) {
        self->settings.counts->rejected++;
        return;
    }
    self->now = self->heard_at = now;
    answer_requests(self, parsed);
    if (header->sequence <= self->last_taken || header->sequence - self->last_taken > WINDOW) {
        return;
    }
    if (header->sequence > self->last_known) {
        self->last_known = header->sequence;
    }
    /* ACE's refusal to resend has no key, but does use up a sequence. */
    if (is_keyed || (header->flags & PACKET_REJECT_RETRANSMIT) != 0) {
        keep(self->held, header->sequence, parsed->bytes, parsed->fragments_end);
        take_held_in_order(self);
    }
}

int64_t channel_silence(const channel *self, int64_t now) {
    return now - self->heard_at;
}
