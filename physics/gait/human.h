/* The gait of a player character, for use without the game's files. */
#ifndef PHYSICS_GAIT_HUMAN_H
#define PHYSICS_GAIT_HUMAN_H

#include "physics/gait/table.h"

/* Every style moves as NonCombat does, and there are no actions. */
const gait_table *gait_human(void);

#endif
