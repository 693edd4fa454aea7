/* What the recording, the decoding and the screen have in common: a worker, and a way to tell the
 * user that it is in trouble. */
#pragma once

#include "proxy/base/datagram.h"
#include "proxy/live/worker.h"

/* Five times within the second that may be lost when the process is killed. */
enum { STAGE_FLUSH_MICROSECONDS = 200000 };

typedef struct stage {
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
} stage;

/* For the stage's own thread: true once every STAGE_FLUSH_MICROSECONDS, until a write has failed.
 */
bool stage_flush_is_due(stage *self);

/* At most once. */
void stage_note_failed_write(stage *self, const failure *why);

/* Tells of a failed write, a stall, its end and the first drop, on stderr. One other thread calls
 * it once a round. */
void stage_watch(stage *self);

/* False if the stage has dropped anything, which is then added to `why` as a line. */
bool stage_took_everything(const stage *self, text *why);

/* A datagram travels through a queue as its struct and then its bytes. */
bool stage_offer_datagram(stage *self, const datagram *seen);
datagram stage_read_datagram(const uint8_t *item);
