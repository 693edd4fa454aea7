#include "proxy/run/live/stamps.h"

#include "proxy/support/os/clock.h"

/* Reading two clocks in turn gives them a small, changing difference. Only more than this is taken
 * for a step, so that otherwise a capture keeps the system's own stamps. */
enum { STEP_MICROSECONDS = 100000 };

live_stamps stamps_start(void) {
    int64_t wall = os_wall_microseconds();
    return (live_stamps){.offset = wall - os_monotonic_microseconds(), .latest = wall};
}

int64_t stamps_now(const live_stamps *self) {
    return self->offset + os_monotonic_microseconds();
}

static int64_t translate(int64_t wall_time, int64_t now) {
    int64_t step = os_wall_microseconds() - now;
    int64_t time =
        step > -STEP_MICROSECONDS && step < STEP_MICROSECONDS ? wall_time : wall_time - step;
    return time < now ? time : now;
}

int64_t stamps_next(live_stamps *self, int64_t wall_time) {
    int64_t now = stamps_now(self);
    int64_t time = wall_time == 0 ? now : translate(wall_time, now);
    if (time > self->latest) {
        self->latest = time;
    }
    return self->latest;
}
