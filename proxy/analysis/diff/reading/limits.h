/* What diff's parts share of its limits. */
#pragma once

#include "proxy/analysis/tolerances.h"

/* Metres by which two paths may part before any allowance for timing, unless the user says
 * otherwise: a frame of running, and the fit. */
#define DIFF_TOLERANCE 0.2F

/* Seconds to a trace's nearest pose, within which it says where its body was: 4 poses a second. */
#define DIFF_NEAREST_POSE (TOLERANCE_TIMING + TOLERANCE_TICK)

/* Metres of height for each metre along the steepest walkable ground. */
#define DIFF_STEEPEST (sqrtf(1.0F - PHYSICS_WALKABLE_Z * PHYSICS_WALKABLE_Z) / PHYSICS_WALKABLE_Z)

/* Seconds between a take-off and the input that caused it, or between two that are one jump. */
#define DIFF_SAME_JUMP (TOLERANCE_TIMING + TOLERANCE_HITCH)

/* Metres within which a trace is still with its reference: a start or a stop on either side. */
#define DIFF_TOGETHER (2 * TOLERANCE_COAST)
