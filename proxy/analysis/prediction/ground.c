#include "proxy/analysis/prediction/ground.h"

#include <stdlib.h>

#include "physics/constants.h"

#define HEIGHT_STEP 2.0       /* metres, from the game's height table */
#define HEIGHT_TOLERANCE 4e-5 /* metres; retail's reports lie within 1.5e-5 of their plane */
enum { STEEPEST_STEPS = 13 }; /* of height across a cell, that can be walked */

#define SHORTEST_RAMP 0.25F /* metres */
#define GENTLEST_RAMP 0.02F /* rise over run */
#define STEEPEST_RAMP 1.1F

static plane plane_under(position feet, float east_grade, float north_grade) {
    vec3 normal = vec3_normalize(vec3_make(-east_grade, -north_grade, 1.0F));
    return plane_from_point(normal,
                            vec3_add_scaled(feet.frame.origin, VEC3_UP, -PHYSICS_FOOT_CLEARANCE));
}

/* Extended to the cell's corner, a terrain plane passes through a whole step of height. */
static bool fits(vec3 in_cell, int east_steps, int north_steps) {
    double steps = (in_cell.z - (double)PHYSICS_FOOT_CLEARANCE) / HEIGHT_STEP -
                   (east_steps * (double)in_cell.x + north_steps * (double)in_cell.y) / CELL_SIZE;
    return fabs(steps - floor(steps + 0.5)) * HEIGHT_STEP < HEIGHT_TOLERANCE;
}

bool ground_of_terrain(position feet, plane *ground) {
    vec3 origin = feet.frame.origin;
    vec3 in_cell = {fmodf(origin.x, CELL_SIZE), fmodf(origin.y, CELL_SIZE), origin.z};
    const float grade_step = (float)HEIGHT_STEP / CELL_SIZE;
    /* Gentle planes come first: they are the likelier where two fit. */
    for (int steps = 0; steps <= STEEPEST_STEPS && cell_is_outdoor(feet.cell); steps++) {
        for (int east = -steps; east <= steps; east++) {
            int north = steps - abs(east);
            north = fits(in_cell, east, north) ? north : -north;
            if (fits(in_cell, east, north)) {
                *ground = plane_under(feet, (float)east * grade_step, (float)north * grade_step);
                return true;
            }
        }
    }
    return false;
}

plane ground_of_approach(position feet, vec3 approach) {
    float run = vec3_length(vec3_horizontal(approach));
    float grade = run > SHORTEST_RAMP ? approach.z / run : 0.0F;
    if (fabsf(grade) < GENTLEST_RAMP || fabsf(grade) > STEEPEST_RAMP) {
        return plane_under(feet, 0.0F, 0.0F);
    }
    return plane_under(feet, grade * approach.x / run, grade * approach.y / run);
}
