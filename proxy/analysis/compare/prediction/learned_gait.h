/* The gait of a creature whose motion table is not to hand: an even walk, run and turn, each at the
 * pace that its earlier reports showed. */
#pragma once

#include "physics/gait/table.h"

/* An average in which old measurements fade. Starts zeroed, meaning unknown. */
typedef struct pace_estimate {
    double amount, seconds;
} pace_estimate;

/* Adds `amount` metres or radians in `seconds`. Far less than is usual is taken for a blockage. */
void pace_estimate_add(pace_estimate *self, double amount, double seconds);

static inline bool pace_estimate_is_known(const pace_estimate *self) {
    return self->seconds > 0.0;
}

static inline float pace_estimate_value(const pace_estimate *self) {
    return (float)(self->amount / self->seconds);
}

enum { LEARNED_WALK, LEARNED_RUN, LEARNED_TURN, LEARNED_COUNT };

/* Bodies point into it, so it must stay where it was made. They take up what it has learned when
 * they are next told what to do. */
typedef struct learned_gait {
    gait_table table;
    pace_estimate paces[LEARNED_COUNT]; /* at speed 1 */
    gait_motion cycles[LEARNED_COUNT];
} learned_gait;

void learned_gait_init(learned_gait *self);

/* Whether the pace of `command` has been seen. True of any that does not walk or run. */
bool learned_gait_knows(const learned_gait *self, motion_command command);

/* Takes metres, or radians for a turn, covered in `seconds` at speed 1. Returns whether that has
 * changed the gait. */
bool learned_gait_learn(learned_gait *self, motion_command command, double amount, double seconds);
