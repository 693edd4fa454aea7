/* Private to physics/body: how a body's gait follows its motion state and its footing. */
#pragma once

#include "physics/body/body.h"

/* Call after footing.walkable has changed. Links are dropped, and the keys applied again. */
void body_obey_new_footing(body *self);

/* The same for a body that has just left the ground, which also takes its launch velocity. */
void body_leave_ground(body *self, float upward_speed);
