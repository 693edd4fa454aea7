#include "protocol/connection/channel.h"

#include <stdlib.h>

#include "protocol/transport/checksum.h"

/* Microseconds. The first three are as in retail recordings. */
enum {
    ACK_INTERVAL = 2000000,
    ECHO_INTERVAL = 4000000,
    TIME_SYNC_INTERVAL = 20000000,
    REQUEST_INTERVAL = 250000,
    OVERTAKING_REACH = 500000,
};

enum {
    FIRST_SEQUENCE = 2,
    REQUEST_LIMIT = 64, /* sequences asked for in one datagram */
    SENT_LIMIT = PACKET_HEADER_SIZE + PACKET_BODY_LIMIT,
};

#define SERVER_FRAGMENT_ID 0x80000000U
#define CLIENT_FRAGMENT_ID 0x03000000U

/* Without memory it is as if the datagram had been lost. */
static void keep(channel_kept *window, uint32_t sequence, const uint8_t *bytes, size_t size) {
    channel_kept *place = &window[sequence % CHANNEL_WINDOW];
    free(place->bytes);
    *place = (channel_kept){sequence, size, malloc(size)};
    if (place->bytes != NULL) {
        memcpy(place->bytes, bytes, size);
    }
}

static channel_kept *find_kept(channel_kept *window, uint32_t sequence) {
    channel_kept *place = &window[sequence % CHANNEL_WINDOW];
    return place->bytes != NULL && place->sequence == sequence ? place : NULL;
}

void channel_open(channel *self, const connect_request *seeds, int64_t now) {
    self->began = self->now = self->heard_at = now;
    self->ack_due = now + ACK_INTERVAL;
    self->timing_due = self->is_server ? now : now + ECHO_INTERVAL;
    self->last_sent = self->last_taken = self->last_known = FIRST_SEQUENCE - 1;
    self->next_message = self->is_server ? 0 : 1;
    isaac_init(&self->send_keys, self->is_server ? seeds->server_seed : seeds->client_seed);
    keyring_init(&self->receive_keys, self->is_server ? seeds->client_seed : seeds->server_seed);
}

void channel_free(channel *self) {
    for (size_t i = 0; i < CHANNEL_WINDOW; i++) {
        free(self->sent[i].bytes);
        free(self->held[i].bytes);
    }
    reassembly_clear(&self->joiner);
}

/* Sending. */

static double seconds_open(const channel *self) {
    return (double)(self->now - self->began) / CHANNEL_SECOND;
}

static void transmit(const channel *self, const uint8_t *bytes, size_t size) {
    uint32_t other_port = self->is_server ? PACKET_CONNECT_REQUEST : PACKET_CONNECT_RESPONSE;
    bool uses_other_port = (load_u32(bytes + 4) & other_port) != 0;
    self->owner.send(self->owner.context, self->is_server != uses_other_port, bytes, size);
}

/* The header's clock counts seconds at a server, and half seconds at a client. */
static packet_header header_for(const channel *self, uint32_t flags) {
    int64_t unit = CHANNEL_SECOND / (self->is_server ? 1 : 2);
    return (packet_header){.sequence = self->last_sent,
                           .flags = flags,
                           .id = self->id,
                           .clock = (uint16_t)((self->now - self->began) / unit),
                           .iteration = 1};
}

void channel_send_unkeyed(const channel *self, packet_header header, const byte_writer *option) {
    uint8_t bytes[SENT_LIMIT];
    byte_writer out = write_into(bytes, sizeof bytes);
    packet_write_header(&out, &header);
    write_bytes(&out, option->bytes, option->size);
    packet_sign(bytes, out.size, 0);
    transmit(self, bytes, out.size);
}

static void send_keyed(channel *self, uint32_t flags, const uint8_t *body, size_t size) {
    self->last_sent++;
    self->keyed_at = self->now;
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
        .id = self->is_server ? SERVER_FRAGMENT_ID : CLIENT_FRAGMENT_ID + sequence,
        .count = (uint16_t)((message->size + FRAGMENT_DATA_LIMIT - 1) / FRAGMENT_DATA_LIMIT),
        .queue = (uint16_t)lane,
    };
    for (size_t at = 0; at < message->size; at += piece.size, piece.index++) {
        size_t left = message->size - at;
        piece.data = message->bytes + at;
        piece.size = left < FRAGMENT_DATA_LIMIT ? left : FRAGMENT_DATA_LIMIT;
        /* holtburger looks for the next fragment at a multiple of 4, so an odd one goes last. */
        if (self->fragments_size + FRAGMENT_HEADER_SIZE + piece.size > PACKET_BODY_LIMIT ||
            self->fragments_size % 4 != 0) {
            send_fragments(self);
        }
        byte_writer out = write_into(self->fragments, PACKET_BODY_LIMIT);
        out.size = self->fragments_size;
        packet_write_fragment(&out, &piece);
        self->fragments_size = out.size;
    }
    self->owner.counts->messages_sent++;
}

/* A bare ack or request repeats the last sequence used. That is also how the other end learns
 * that the last datagram of a burst was lost. */
static void send_bare(channel *self, packet_flag flag, const byte_writer *option) {
    channel_send_unkeyed(self, header_for(self, flag), option);
}

/* A bare ack that overtakes the datagram whose number it repeats stalls ACE for good. */
static void acknowledge(channel *self) {
    uint8_t bytes[4];
    byte_writer option = write_into(bytes, sizeof bytes);
    write_u32(&option, self->last_taken);
    if (!self->is_server && self->now - self->keyed_at < OVERTAKING_REACH) {
        send_keyed(self, PACKET_ACK, bytes, option.size);
    } else {
        send_bare(self, PACKET_ACK, &option);
    }
    self->ack_due = self->now + ACK_INTERVAL;
}

/* A server tells the time, and a client asks for an echo. */
static void send_timing(channel *self) {
    uint8_t bytes[8];
    byte_writer option = write_into(bytes, sizeof bytes);
    bool is_server = self->is_server;
    if (is_server) {
        write_f64(&option, self->clock_at_open + seconds_open(self));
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

void channel_nudge(channel *self) {
    self->timing_due = self->now;
}

uint32_t channel_backlog(const channel *self) {
    return self->last_acknowledged != 0 ? self->last_sent - self->last_acknowledged : 0;
}

/* Receiving. */

/* The same sequence and key, with one more flag and so another checksum. */
static void resend(channel *self, channel_kept *old) {
    packet parsed;
    packet_parse(&parsed, old->bytes, old->size);
    uint32_t key = packet_key(&parsed);
    store_u32(old->bytes + 4, parsed.header.flags | PACKET_RETRANSMISSION);
    packet_sign(old->bytes, old->size, key);
    transmit(self, old->bytes, old->size);
    self->owner.counts->resent++;
}

static void answer_requests(channel *self, const packet *parsed) {
    byte_reader in = packet_option(parsed, PACKET_REQUEST_RETRANSMIT);
    for (uint32_t count = read_u32(&in); count > 0 && !in.failed; count--) {
        channel_kept *old = find_kept(self->sent, read_u32(&in));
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
        write_f32(&option, (float)(self->clock_at_open + seconds_open(self)) - their_time);
        send_keyed(self, PACKET_ECHO_RESPONSE, bytes, option.size);
    }
}

static void deliver_messages(channel *self, const packet *parsed) {
    fragment piece;
    for (size_t at = parsed->options_end; packet_next_fragment(parsed, &at, &piece);) {
        reassembly_result joined = reassembly_add(&self->joiner, &piece);
        if (joined.status == REASSEMBLY_COMPLETE) {
            self->owner.counts->messages_received++;
            self->owner.deliver(self->owner.context, joined.bytes, joined.size);
        }
    }
}

static void take_held_in_order(channel *self) {
    for (channel_kept *next; (next = find_kept(self->held, self->last_taken + 1)) != NULL;) {
        channel_kept taken = *next;
        next->bytes = NULL;
        self->last_taken++;
        packet parsed;
        if (packet_parse_leniently(&parsed, taken.bytes, taken.size) == PACKET_OK) {
            answer_echo(self, &parsed);
            deliver_messages(self, &parsed);
        }
        free(taken.bytes);
    }
}

/* What the other end can no longer resend is held as an empty datagram, so that the rest go on. */
static void take_rejections(channel *self, const packet *parsed) {
    byte_reader in = packet_option(parsed, PACKET_REJECT_RETRANSMIT);
    for (uint32_t count = read_u32(&in); count > 0 && !in.failed; count--) {
        uint32_t sequence = read_u32(&in);
        if (sequence > self->last_taken && sequence <= self->last_known &&
            find_kept(self->held, sequence) == NULL) {
            keep(self->held, sequence, parsed->bytes, 1);
        }
    }
    take_held_in_order(self);
}

static void take_ack(channel *self, const packet *parsed) {
    byte_reader in = packet_option(parsed, PACKET_ACK);
    uint32_t sequence = read_u32(&in);
    if (sequence > self->last_acknowledged && sequence <= self->last_sent) {
        self->last_acknowledged = sequence;
    }
}

void channel_receive(channel *self, const packet *parsed, int64_t now) {
    const packet_header *header = &parsed->header;
    bool is_keyed = (header->flags & PACKET_KEYED) != 0;
    uint32_t key = packet_key(parsed);
    if (is_keyed ? keyring_check(&self->receive_keys, key, header->sequence) != CHECKSUM_OK
                 : key != 0) {
        self->owner.counts->rejected++;
        return;
    }
    self->now = self->heard_at = now;
    answer_requests(self, parsed);
    take_ack(self, parsed);
    take_rejections(self, parsed);
    if (header->sequence == 0) {
        answer_echo(self, parsed);
    }
    if (header->sequence <= self->last_taken ||
        header->sequence - self->last_taken > CHANNEL_WINDOW) {
        return;
    }
    if (header->sequence > self->last_known) {
        self->last_known = header->sequence;
    }
    /* ACE's refusal to resend has no key, but does use up a sequence. */
    if (is_keyed || (header->flags & PACKET_REJECT_RETRANSMIT) != 0) {
        keep(self->held, header->sequence, parsed->bytes,
             PACKET_HEADER_SIZE + (size_t)header->size);
        take_held_in_order(self);
    }
}
