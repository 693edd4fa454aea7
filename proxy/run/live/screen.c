#include "proxy/run/live/screen.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

#include "proxy/support/base/memory.h"
#include "proxy/support/os/clock.h"
#include "proxy/support/os/file.h"

enum {
    SCREEN_QUEUE_BYTES = 16 << 20,
    /* A pipe takes this much whole or not at all, so its reader is never left with half a line. */
    PIECE_BYTES = 4096,
    /* At the end, a reader may pause for the first of these, and take the second in all. Windows
     * allows a closing console five seconds, but by then the files are finished. */
    DRAIN_PAUSE_MICROSECONDS = 2000000,
    DRAIN_LIMIT_MICROSECONDS = 10000000,
};

struct live_screen {
    live_stage stage;
    uint64_t lines_offered;
    _Atomic uint64_t lines_shown;
};

static uint64_t count_lines(const char *bytes, size_t size) {
    uint64_t lines = 0;
    const char *end = bytes + size;
    for (const char *at = bytes; (at = memchr(at, '\n', (size_t)(end - at))); at++) {
        lines++;
    }
    return lines;
}

static void take(void *context, const uint8_t *item, size_t size) {
    live_screen *self = context;
    if (self->stage.write_failed) {
        return;
    }
    if (os_file_write_direct(stdout, item, size) == size) {
        self->lines_shown += count_lines((const char *)item, size);
        return;
    }
    failure why;
    fail(&why, "cannot write stdout: %s", strerror(errno));
    stage_note_failed_write(&self->stage, &why);
}

/* As many whole lines as fit in a piece, or else the one long line. */
static size_t piece_size(const char *bytes, size_t size) {
    if (size <= PIECE_BYTES) {
        return size;
    }
    for (size_t end = PIECE_BYTES; end > 0; end--) {
        if (bytes[end - 1] == '\n') {
            return end;
        }
    }
    const char *line_end = memchr(bytes, '\n', size);
    return line_end ? (size_t)(line_end - bytes) + 1 : size;
}

static void offer_lines(void *context, const char *bytes, size_t size) {
    live_screen *self = context;
    self->lines_offered += count_lines(bytes, size);
    for (size_t at = 0; at < size && !self->stage.write_failed;) {
        size_t piece = piece_size(bytes + at, size - at);
        worker_offer(self->stage.worker, NULL, 0, bytes + at, piece);
        at += piece;
    }
}

live_screen *screen_start(void) {
    fflush(stdout); /* what was printed before comes first */
    live_screen *self = memory_new(1, sizeof *self);
    self->stage = (live_stage){.name = "stdout", .unit = "lines"};
    self->stage.worker = worker_start(
        &(worker_job){.take = take, .context = self, .queue_bytes = SCREEN_QUEUE_BYTES});
    return self;
}

live_stage *screen_stage(live_screen *self) {
    return &self->stage;
}

byte_sink screen_sink(live_screen *self) {
    return (byte_sink){offer_lines, self};
}

void screen_drain(live_screen *self) {
    worker *writer = self->stage.worker;
    worker_close(writer);
    int64_t start = os_monotonic_microseconds();
    int64_t moved_at = start;
    uint64_t pulse = worker_pulse(writer);
    while (!worker_has_finished(writer)) {
        int64_t now = os_monotonic_microseconds();
        if (pulse != worker_pulse(writer)) {
            pulse = worker_pulse(writer);
            moved_at = now;
        }
        if (now - moved_at > DRAIN_PAUSE_MICROSECONDS || now - start > DRAIN_LIMIT_MICROSECONDS) {
            return;
        }
        os_sleep_microseconds(WORKER_ROUND_MICROSECONDS / 4);
    }
}

bool screen_close(live_screen *self, text *why) {
    uint64_t missed = self->lines_offered - self->lines_shown;
    if (missed > 0) {
        text_printf(why, "%" PRIu64 " line%s did not reach stdout\n", missed,
                    missed == 1 ? "" : "s");
    }
    if (worker_has_finished(self->stage.worker)) {
        worker_join(self->stage.worker);
        free(self);
    } else {
        worker_abandon(self->stage.worker);
    }
    return missed == 0;
}
