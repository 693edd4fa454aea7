#include "proxy/analysis/compare/prediction/ticks.h"

#include <math.h>

#include "proxy/analysis/tolerances.h"

/* Seconds after which uneven frames have scrambled the phase, and even the number of ticks. */
#define PHASE_MEMORY (3.0 * TOLERANCE_TICK)

/* Square seconds: of a lag that is spread evenly over a tick. */
#define LAG_VARIANCE (TOLERANCE_TICK * TOLERANCE_TICK / 12.0)

/* Of a tick, by which an ordinary report lags. It is under half, since reports too are sent on
 * drawn frames, and one frame in each tick has no lag. */
#define USUAL_LAG 0.4

#define LEARNING_RATE 0.03 /* the weight of the latest in a running average */

/* Of predictions. Retail recordings at an even frame rate miss the frame in a quarter to a third.
 */
#define ROUGH_SHARE 0.35

static void learn_length(tick_tracker *self, double between) {
    double ticks = floor(between / (PHYSICS_TICK + self->excess) + 0.5);
    if (between < PHASE_MEMORY && ticks >= 1.0) {
        double excess =
            fmin(fmax(between / ticks - PHYSICS_TICK, 0.0), TOLERANCE_TICK - PHYSICS_TICK);
        self->excess = (3.0 * self->excess + excess) / 4.0;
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
    return (tick_phase){certainty * (USUAL_LAG * length - fmod(since, length)), certainty};
}

void tick_filter_forget(tick_filter *self) {
    self->variance = 3.0 * LAG_VARIANCE;
}

/* A quarter of the lag's variance is left when the phase is known, since travel comes in frames,
 * and about as much is added in each span by what the gait gets wrong. */
double tick_filter_see(tick_filter *self, double shift, double seconds, tick_phase phase) {
    double noise = LAG_VARIANCE * (1.0 - 0.75 * phase.certainty);
    self->variance += LAG_VARIANCE / 4.0 * (seconds + TOLERANCE_LINK);
    double passing = noise / (self->variance + noise);
    self->variance *= passing;
    return shift * passing;
}

void tick_filter_score(tick_filter *self, bool missed) {
    self->miss_rate += LEARNING_RATE * ((missed ? 1.0 : 0.0) - self->miss_rate);
}

bool tick_filter_is_rough(const tick_filter *self) {
    return self->miss_rate > ROUGH_SHARE;
}
