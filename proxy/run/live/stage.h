/* What the recording, the decoding and the screen have in common: a worker, and a way to tell the
 * user that it is in trouble. */
#pragma once

#include "proxy/run/live/worker.h"
#include "proxy/show/inspector/inspector.h"
#include "proxy/support/base/datagram.h"

/* Five times within the second that may be lost when the process is killed. */
enum { STAGE_FLUSH_MICROSECONDS = 200000 };

typedef struct live_stage {
    const char *name; /* such as "the recording" */
    const char *unit; /* what it is offered, such as "datagrams" */
    worker *worker;   /* NULL for a stage that is not in use */
    _Atomic bool write_failed;
    failure write_failure; /* set before `write_failed` */
    int64_t flushed_at;

    /* What the watcher last saw, and has said. */
    uint64_t pulse;
    unsigned still_rounds;
    bool told_of_drops;
    bool told_of_failure;
} live_stage;

/* For the stage's own thread: true once every STAGE_FLUSH_MICROSECONDS, until a write has failed.
 */
bool stage_flush_is_due(live_stage *self);

/* At most once. */
void stage_note_failed_write(live_stage *self, const failure *why);

/* Tells of a failed write, a stall, its end and the first drop, on stderr and on the page, which
 * may be NULL. One other thread calls it once a round. */
void stage_watch(live_stage *self, inspector *page);

/* False if the stage has dropped anything, which is then added to `why` as a line. */
bool stage_took_everything(const live_stage *self, text *why);

/* A datagram travels through a queue as its struct and then its bytes. */
bool stage_offer_datagram(live_stage *self, const datagram *seen);
datagram stage_read_datagram(const uint8_t *item);
