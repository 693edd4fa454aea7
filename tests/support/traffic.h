/* Feeds made-up datagrams to a pipeline, and keeps the timeline that comes out. */
#pragma once

#include <cjson/cJSON.h>

#include "protocol/transport/packet.h"
#include "proxy/run/pipeline/pipeline.h"

typedef struct traffic {
    catalogue *layouts;
    pipeline *events;
    text timeline;
    endpoint client; /* these three describe the next datagram, and may be changed */
    endpoint server;
    int64_t time;
    uint64_t packets;
} traffic;

/* `settings` may be NULL; the catalogue and sinks are filled in. Every event is kept. */
void traffic_start(traffic *self, const pipeline_settings *settings);
void traffic_free(traffic *self);

/* Returns the datagram's session. */
uint32_t traffic_send(traffic *self, direction way, const uint8_t *bytes, size_t size);

typedef struct made_packet {
    uint8_t bytes[1024];
    size_t size;
} made_packet;

/* A signed datagram. `piece` may be NULL. */
made_packet traffic_packet(uint32_t sequence, uint32_t flags, const void *options,
                           size_t options_size, const fragment *piece, uint32_t key);

/* A datagram that holds one PlayerTeleport, whose teleport_sequence is `mark`. */
made_packet traffic_teleport(uint32_t sequence, uint32_t flags, uint16_t mark, uint32_t key);

/* Takes the lines written since the last call, as an array. The caller deletes it. */
cJSON *traffic_take_lines(traffic *self);

/* The same as words: a message's name, with ":mark" for a teleport; a transport event's kind; or
 * "error". Valid until the next call. */
const char *traffic_take_words(traffic *self);
