/* Where a healthy body can be, whatever is in its way.
 *
 * Walls, slopes and ledges only ever take away the part of a step that leads into them. A body
 * therefore ends inside the circle that has its unhindered travel as a diameter: on the ground, and
 * in the air, where it keeps its launch velocity. For a standing jump that circle is a point. */
#pragma once

#include "physics/math/position.h"
#include "physics/math/trig.h"
#include "proxy/analysis/tolerances.h"

/* `v` as x to the right of the level unit vector `ahead`, and y along it. */
static inline vec3 along_and_across(vec3 v, vec3 ahead) {
    return vec3_make(v.x * ahead.y - v.y * ahead.x, v.x * ahead.x + v.y * ahead.y, v.z);
}

/* Metres by which `progress` lies outside the circle of `reach` metres of unhindered travel. Each
 * step has a circle of its own, so the `bend` of a curved path widens their sum. */
static inline float beyond_reach(vec3 progress, float reach, float bend) {
    float radius = fmaxf(reach, 0.0F) / 2.0F;
    return vec3_length(vec3_make(progress.x, progress.y - radius, 0.0F)) - radius - bend / 2.0F;
}

/* The same for a `travel` in world axes, by a body that could have flown `reach` metres `way`. */
static inline float flight_astray(vec3 travel, vec3 way, float reach) {
    vec3 level = vec3_horizontal(way);
    vec3 ahead = vec3_is_zero(level) ? heading_direction(0.0F) : vec3_normalize(level);
    return beyond_reach(along_and_across(travel, ahead), reach, 0.0F);
}

/* The share of its speed that a skid still has after that many seconds. */
static inline double flight_skid_left(double seconds) {
    return trig_pow(1.0 - PHYSICS_FRICTION, seconds);
}

/* Seconds in the air for a launch at `upward_speed` that ends `rise` metres higher. */
static inline double flight_seconds(double upward_speed, double rise) {
    double landing_squared = upward_speed * upward_speed - 2.0 * PHYSICS_GRAVITY * rise;
    return (upward_speed + sqrt(fmax(landing_squared, 0.0))) / PHYSICS_GRAVITY;
}
