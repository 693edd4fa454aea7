#include "proxy/analysis/compare/prediction/learned_gait.h"

#include <stddef.h>

#include "physics/constants.h"
#include "physics/gait/human.h"

#define MEMORY 4.0            /* seconds of movement after which a measurement counts for little */
#define BLOCKED_SHARE 0.6     /* of the usual pace */
#define WORTH_TAKING_UP 0.01F /* of the pace: under a centimetre between two positions */

/* Until it is seen: a human's, in metres or radians a second. */
static const float first_guess[LEARNED_COUNT] = {HUMAN_WALK_SPEED, HUMAN_RUN_SPEED,
                                                 HUMAN_TURN_RATE};

void pace_estimate_add(pace_estimate *self, double amount, double seconds) {
    if (seconds <= 0.0 || amount > PHYSICS_TOP_SPEED * seconds) {
        return;
    }
    if (pace_estimate_is_known(self)) {
        double usual = pace_estimate_value(self) * seconds;
        if (amount < BLOCKED_SHARE * usual) {
            return;
        }
        /* What was seen before must have been a start, or a blockage. */
        double kept = BLOCKED_SHARE * amount > usual ? 0.0 : MEMORY / (MEMORY + seconds);
        self->amount *= kept;
        self->seconds *= kept;
    }
    self->amount += amount;
    self->seconds += seconds;
}

static int index_of(motion_command command) {
    switch (command) {
    case MOTION_WALK_FORWARD:
        return LEARNED_WALK;
    case MOTION_RUN_FORWARD:
        return LEARNED_RUN;
    case MOTION_TURN_RIGHT:
        return LEARNED_TURN;
    default:
        return LEARNED_COUNT;
    }
}

/* It has no links, and borrows all that it does not learn from the human. */
static const gait_motion *find(const gait_table *table, gait_key key) {
    const learned_gait *self = (const learned_gait *)table;
    int index = index_of(key.command);
    if (key.role == GAIT_CYCLE && index != LEARNED_COUNT) {
        return &self->cycles[index];
    }
    return key.role == GAIT_LINK ? NULL : gait_human()->find(gait_human(), key);
}

static void set_pace(learned_gait *self, int index, float pace) {
    self->cycles[index] = index == LEARNED_TURN
                              ? (gait_motion){.omega = -pace, .starts_from_rest = true}
                              : (gait_motion){.velocity.y = pace};
}

void learned_gait_init(learned_gait *self) {
    *self = (learned_gait){.table = *gait_human()};
    self->table.find = find;
    for (int i = 0; i < LEARNED_COUNT; i++) {
        set_pace(self, i, first_guess[i]);
    }
}

bool learned_gait_knows(const learned_gait *self, motion_command command) {
    int index = index_of(command);
    return index >= LEARNED_TURN || pace_estimate_is_known(&self->paces[index]);
}

bool learned_gait_learn(learned_gait *self, motion_command command, double amount, double seconds) {
    int index = index_of(command);
    if (index == LEARNED_COUNT) {
        return false;
    }
    pace_estimate *estimate = &self->paces[index];
    pace_estimate_add(estimate, amount, seconds);
    float in_use = self->cycles[index].velocity.y - self->cycles[index].omega;
    bool is_new = pace_estimate_is_known(estimate) &&
                  fabsf(pace_estimate_value(estimate) - in_use) > WORTH_TAKING_UP * in_use;
    if (is_new) {
        set_pace(self, index, pace_estimate_value(estimate));
    }
    return is_new;
}
