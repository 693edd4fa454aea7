/* One end of a connection after its handshake: messages go in and come out whole, in order and
 * once, whatever the link loses. It makes fragments, keys checksums, acknowledges, asks for what is
 * missing and resends what is asked for. It has no socket and reads no clock. */
#pragma once

#include "protocol/transport/keyring.h"
#include "protocol/transport/reassembly.h"

enum {
    CHANNEL_SECOND = 1000000, /* times are microseconds on any one clock */
    CHANNEL_WINDOW =
        1024, /* datagrams kept for resending, and held while an earlier one is missing */
};

typedef struct channel_counts {
    uint64_t messages_sent;
    uint64_t messages_received;
    uint64_t resent;   /* datagrams that the other end asked for again */
    uint64_t rejected; /* datagrams that were malformed or had a wrong checksum */
} channel_counts;

typedef struct channel_owner {
    /* `port_offset` is the server's port: 0 for the login port, and 1 for the next. */
    void (*send)(void *context, unsigned port_offset, const uint8_t *bytes, size_t size);
    /* Takes each message. It may call channel_queue, but must not free the channel. */
    void (*deliver)(void *context, const uint8_t *bytes, size_t size);
    void *context;
    channel_counts *counts; /* added to */
} channel_owner;

/* The queues of the game's client that a fragment can name. */
typedef enum channel_lane {
    CHANNEL_ACTIONS = 3,
    CHANNEL_LOGIN = 4,
    CHANNEL_DATA_FILES = 5,
    CHANNEL_INTERFACE = 9,
    CHANNEL_PHYSICS = 10,
} channel_lane;

typedef struct channel_kept {
    uint32_t sequence;
    size_t size;
    uint8_t *bytes; /* NULL for an empty place */
} channel_kept;

/* Starts zeroed but for the first three. */
typedef struct channel {
    channel_owner owner;
    bool is_server;
    uint16_t id; /* in the header of what this end sends */
    int64_t began, now, heard_at;
    double clock_at_open; /* seconds; a server's owner may set it, for TimeSync */
    int64_t keyed_at;     /* when the last numbered datagram left */
    int64_t ack_due, timing_due, request_due;

    isaac send_keys;
    uint32_t last_sent;
    uint32_t last_acknowledged; /* by the other end; 0 before its first ack */
    uint32_t next_message;
    uint8_t fragments[PACKET_BODY_LIMIT]; /* of the datagram being filled */
    size_t fragments_size;
    channel_kept sent[CHANNEL_WINDOW];

    keyring receive_keys;
    uint32_t last_taken; /* every sequence up to this has been delivered */
    uint32_t last_known; /* the highest that the other end is known to have used */
    channel_kept held[CHANNEL_WINDOW];
    reassembly joiner;
} channel;

void channel_open(channel *self, const connect_request *seeds, int64_t now);
void channel_free(channel *self);

/* The message leaves with the next channel_run, if not before. */
void channel_queue(channel *self, channel_lane lane, const byte_writer *message);

void channel_receive(channel *self, const packet *parsed, int64_t now);

/* Sends what is queued, and whatever else is due: acks, echoes, requests for missing datagrams. */
void channel_run(channel *self, int64_t now);

/* Sends a TimeSync or an EchoRequest with the next channel_run. Being numbered, it also shows the
 * other end that something before it was lost. */
void channel_nudge(channel *self);

/* Datagrams that the other end has yet to acknowledge; 0 if it never acknowledges any. */
uint32_t channel_backlog(const channel *self);

/* A datagram with one optional header and no key. The channel need not be open. */
void channel_send_unkeyed(const channel *self, packet_header header, const byte_writer *option);
