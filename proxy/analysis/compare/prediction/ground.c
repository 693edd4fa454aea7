#include "proxy/analysis/compare/prediction/ground.h"

#include <stdlib.h>

#include "proxy/analysis/tolerances.h"

#define HEIGHT_STEP 2.0       /* metres, from the game's height table */
#define HEIGHT_TOLERANCE 4e-5 /* metres; retail's reports lie within 1.5e-5 of their plane */
enum { STEEPEST_STEPS = 13 }; /* of height across a cell, that can be walked */

#define STAIRS_GRADE 0.7F /* rise over run; those in the recordings are from 0.5 to 0.9 */

static plane plane_under(position feet, float east_grade, float north_grade) {
    vec3 normal = vec3_normalize(vec3_make(-east_grade, -north_grade, 1.0F));
    return plane_from_point(normal,
                            vec3_add_scaled(feet.frame.origin, VEC3_UP, -PHYSICS_FOOT_CLEARANCE));
}

/* A height in steps, less its whole steps, on a scale that wraps as a uint32_t does. */
static uint32_t fraction_of(double steps) {
    double fraction = steps - floor(steps);
    return fraction < 1 ? (uint32_t)(fraction * 0x1p32) : 0;
}

/* A point in a terrain cell, as fractions of a step: its height, and what a slope of one step
 * across the cell adds to that. */
typedef struct cell_point {
    uint32_t height, east, north;
} cell_point;

/* Extended to the cell's corner, a terrain plane passes through a whole step of height. */
static bool fits(cell_point at, int east_steps, int north_steps) {
    const uint32_t tolerance = (uint32_t)(HEIGHT_TOLERANCE / HEIGHT_STEP * 0x1p32);
    uint32_t corner = at.height - (uint32_t)east_steps * at.east - (uint32_t)north_steps * at.north;
    return corner + tolerance < 2 * tolerance;
}

bool ground_of_terrain(position feet, plane *ground) {
    vec3 origin = feet.frame.origin;
    if (!cell_is_outdoor(feet.cell) || !vec3_is_finite(origin)) {
        return false;
    }
    cell_point at = {fraction_of((origin.z - (double)PHYSICS_FOOT_CLEARANCE) / HEIGHT_STEP),
                     fraction_of(origin.x / (double)CELL_SIZE),
                     fraction_of(origin.y / (double)CELL_SIZE)};
    const float grade_step = (float)HEIGHT_STEP / CELL_SIZE;
    /* Gentle planes come first: they are the likelier where two fit. */
    for (int steps = 0; steps <= STEEPEST_STEPS; steps++) {
        for (int east = -steps; east <= steps; east++) {
            int north = steps - abs(east);
            north = fits(at, east, north) ? north : -north;
            if (fits(at, east, north)) {
                *ground = plane_under(feet, (float)east * grade_step, (float)north * grade_step);
                return true;
            }
        }
    }
    return false;
}

static plane plane_along(position feet, vec3 approach, float grade) {
    vec3 uphill = vec3_scale(vec3_normalize(vec3_horizontal(approach)), grade);
    return plane_under(feet, uphill.x, uphill.y);
}

plane ground_of_approach(position feet, vec3 approach) {
    float run = vec3_length(vec3_horizontal(approach));
    bool is_ramp = run > TOLERANCE_NUDGE && fabsf(approach.z) > TOLERANCE_ROUNDING &&
                   run > PHYSICS_WALKABLE_Z * vec3_length(approach);
    return plane_along(feet, approach, is_ramp ? approach.z / run : 0.0F);
}

plane ground_of_stairs(position feet, vec3 approach) {
    return plane_along(feet, approach, STAIRS_GRADE);
}

vec3 ground_wall_met(vec3 meant, vec3 went) {
    vec3 push = vec3_horizontal(vec3_sub(went, meant));
    vec3 normal = vec3_normalize(push);
    /* It ends level with where it began, or nearer the wall if it first had to reach it. */
    float outwards = vec3_dot(went, normal);
    bool slid =
        outwards < TOLERANCE_FIT / 2.0F && outwards > -TOLERANCE_FIT * (1.0F + vec3_length(went));
    return slid && vec3_length(push) > 2.0F * TOLERANCE_FIT ? normal : VEC3_ZERO;
}
