/* The session tracker: datagrams in, events out. It finds the game's traffic among any other,
 * sorts it into sessions and keeps the timeline's clock. Its timeouts run on datagram time. */
#pragma once

#include "proxy/events/timeline/event.h"
#include "proxy/events/timeline/health.h"

/* pipeline_settings describes each. */
typedef struct tracker_settings {
    const catalogue *layouts;
    const char *file;
    uint16_t server_port;
    bool keep_secrets;
    bool ignore_checksums;
    bool count_only;
    event_sink out;
    void (*session_ended)(void *context, const session_summary *summary);
    void *session_context;
    void (*datagram_placed)(void *context, const datagram *seen, const session_placement *where);
    void *placement_context;
} tracker_settings;

typedef struct tracker tracker;

tracker *tracker_create(const tracker_settings *settings);
void tracker_destroy(tracker *self);

/* Returns the datagram's session, or 0 when it is not (yet) known to be the game's. */
uint32_t tracker_feed(tracker *self, const datagram *captured);

/* Ends every session. */
void tracker_finish(tracker *self);

/* The `t` of a Unix time close to that of the latest datagram. */
int64_t tracker_t_of(const tracker *self, int64_t time);

const capture_totals *tracker_totals(tracker *self);
