/* How long a human's actions and postures hold up the keys. Private to the built-in gait. */
#pragma once

#include "physics/gait/table.h"

/* The link that plays an action, or leads into or out of a posture; NULL for any other pair. */
const gait_motion *human_action_link(motion_command from, motion_command to);
