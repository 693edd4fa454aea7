/* The gait of a player character, for use without the game's files. */
#pragma once

#include "physics/gait/table.h"

/* Every style moves as NonCombat does, and there are no actions. */
const gait_table *gait_human(void);
