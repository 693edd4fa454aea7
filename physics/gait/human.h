/* The gait of a player character, for use without the game's files. */
#pragma once

#include "physics/gait/table.h"

#define MOTION_MAGIC 0x80000049U

#define HUMAN_FRAME_RATE 30.0F /* frames a second, of most clips */

/* At a speed factor of 1, measured from retail recordings. */
#define HUMAN_RUN_SPEED 4.0F /* metres a second */
#define HUMAN_TURN_RATE 1.5F /* radians a second */

/* The same in metres a second, as open-source clients report them. A sidestep is slower from rest
 * than when it is added to a walk or a run. */
#define HUMAN_WALK_SPEED (HUMAN_WALK_FRAME * HUMAN_WALK_FRAME_RATE)
#define HUMAN_WALK_FRAME (1.4F / 36.0F) /* metres: a cycle, over its frames */
#define HUMAN_WALK_FRAME_RATE 66.9F     /* frames a second */
#define HUMAN_SIDESTEP_SPEED 1.2F
#define HUMAN_ADDED_SIDESTEP_SPEED 1.25F
#define HUMAN_STANCE_WALK_SPEED 1.2F

/* It has four stances: NonCombat, Magic, one for missiles and one for all the rest. */
const gait_table *gait_human(void);
