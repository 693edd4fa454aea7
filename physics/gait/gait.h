/* How one body is carrying itself: its style, the substate that owns the cycle, and the modifiers
 * added to it. Commands change these, and queue the links that lead from the old to the new.
 *
 * A gait is a plain value: a copy goes on independently, for as long as its table lives. */
#pragma once

#include "physics/gait/sequence.h"
#include "physics/motion/motion.h"

/* A turn and a sidestep are the only ones that keys give. Further ones are refused. */
enum { GAIT_MOST_MODIFIERS = 4 };

typedef struct gait {
    const gait_table *table;
    motion_command style;
    motion_slot substate;
    uint32_t modifier_count;
    motion_slot modifiers[GAIT_MOST_MODIFIERS]; /* oldest first */
    gait_sequence sequence;
} gait;

/* At rest in the table's default style. */
gait gait_make(const gait_table *table);

/* Begins a style, a substate, a modifier or an action, or changes the speed of one in progress.
 * A turn or sidestep owns the cycle if it starts from rest, and is a modifier otherwise.
 * Returns false, having changed nothing, if the table has no way to do it. */
bool gait_start(gait *self, motion_command command, float speed);

/* Ends a modifier, or returns to rest from the substate. Does nothing if `command` is neither. */
void gait_stop(gait *self, motion_command command);

/* Whether a link, such as a start, a stop or an action, has yet to finish. */
static inline bool gait_is_linking(const gait *self) {
    return self->sequence.link_count > 0;
}

/* Skips every link, so that the cycle plays at once. */
static inline void gait_drop_links(gait *self) {
    gait_sequence_keep_links(&self->sequence, 0);
}

/* The velocity, in body axes, and the omega that the gait averages once its links are over. */
gait_drive gait_steady_drive(const gait *self);
