/* One end of a connection after its handshake: messages go in and come out whole, in order and
 * once, whatever the link loses. It makes fragments, keys checksums, acknowledges, asks for what is
 * missing and resends what is asked for. It has no socket and reads no clock. */
#pragma once

#include "protocol/transport/packet.h"
#include "proxy/support/base/datagram.h"

/* Where a simulated party's datagrams go. */
typedef struct datagram_sink {
    void (*send)(void *context, const datagram *out);
    void *context;
} datagram_sink;

typedef struct channel_counts {
    uint64_t messages_sent;
    uint64_t messages_received;
    uint64_t resent;   /* datagrams that the other end asked for again */
    uint64_t rejected; /* datagrams that were malformed or had a wrong checksum */
} channel_counts;

typedef struct channel_settings {
    bool is_server;
    uint16_t id; /* in the header of what this end sends */
    uint32_t send_seed;
    uint32_t receive_seed;
    endpoint local;
    endpoint remote;
    datagram_sink sink;
    /* Takes each message. It may call channel_queue, but must not destroy the channel. */
    void (*deliver)(void *context, const uint8_t *bytes, size_t size);
    void *context;
    channel_counts *counts; /* added to */
} channel_settings;

/* The queues of the game's client that a fragment can name. */
typedef enum channel_lane {
    CHANNEL_ACTIONS = 3,
    CHANNEL_LOGIN = 4,
    CHANNEL_INTERFACE = 9,
    CHANNEL_PHYSICS = 10,
} channel_lane;

typedef struct channel channel;

/* Times are microseconds on any one clock. */
channel *channel_create(const channel_settings *settings, int64_t now);
void channel_destroy(channel *self); /* accepts NULL */

/* The message leaves with the next channel_run, if not before. */
void channel_queue(channel *self, channel_lane lane, const byte_writer *message);

void channel_receive(channel *self, const packet *parsed, int64_t now);

/* Sends what is queued, and whatever else is due: acks, echoes, requests for missing datagrams. */
void channel_run(channel *self, int64_t now);

/* Microseconds since anything came from the other end. */
int64_t channel_silence(const channel *self, int64_t now);

/* For a handshake or a goodbye: a datagram outside the sequence, with one optional header. */
void channel_send_unsequenced(datagram_sink sink, datagram route, packet_header header,
                              const byte_writer *option);
