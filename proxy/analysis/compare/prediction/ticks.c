#include "proxy/analysis/compare/prediction/ticks.h"

#include "proxy/analysis/compare/prediction/course.h"

/* Seconds. A tick waits for the first drawn frame after 1/30 s: retail recordings have means of
 * 0.0337 and 0.038. */
#define LONGEST_EXCESS 0.015
#define PHASE_MEMORY 0.25  /* after which uneven frames have scrambled the phase */
#define LEARNING_SPAN 0.15 /* within which the number of ticks is beyond doubt */
#define LEARNING_RATE 0.3

static void learn_length(tick_tracker *self, double between) {
    double ticks = floor(between / (PHYSICS_TICK + self->excess) + 0.5);
    if (between < LEARNING_SPAN && ticks >= 1.0) {
        double excess = fmin(fmax(between / ticks - PHYSICS_TICK, 0.0), LONGEST_EXCESS);
        self->excess += LEARNING_RATE * (excess - self->excess);
    }
}

tick_phase tick_tracker_see(tick_tracker *self, double time, bool is_prompted) {
    if (is_prompted) {
        learn_length(self, self->has_tick ? time - self->last_tick : INFINITY);
        self->has_tick = true;
        self->last_tick = time;
    }
    double length = PHYSICS_TICK + self->excess;
    double since = time - self->last_tick;
    double certainty = self->has_tick ? fmax(1.0 - since / PHASE_MEMORY, 0.0) : 0.0;
    return (tick_phase){certainty * (length / 2.0 - fmod(since, length)), certainty};
}
