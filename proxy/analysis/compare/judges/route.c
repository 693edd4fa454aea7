#include "proxy/analysis/compare/judges/route.h"

#include "physics/math/trig.h"
#include "proxy/analysis/tolerances.h"

enum { LEAST_TICKS_A_STEP = 2 }; /* which sees a stop and a start through */

static void add_tick(course *runner, const body_surroundings *level, float *step) {
    position before = runner->body.place;
    course_restart(runner);
    course_run(runner, level, PHYSICS_TICK);
    vec3 travel = position_offset(before, runner->body.place);
    vec3 own = quaternion_unrotate(before.frame.rotation, travel);
    /* In the axes that it had half way through, by the first term of the sine. */
    float half = (float)trig_radians(runner->turned) / 2.0F;
    step[SLOT_SIDESTEP] += own.x - half * own.y;
    step[SLOT_FORWARD] += own.y + half * own.x;
    step[SLOT_TURN] += runner->turned;
}

static void set_pace(route *self, const course *runner) {
    gait_drive drive = course_drive(runner);
    self->pace[SLOT_SIDESTEP] = drive.velocity.x;
    self->pace[SLOT_FORWARD] = drive.velocity.y;
    self->pace[SLOT_TURN] = -(float)trig_degrees(drive.omega);
}

route route_trace(const course *from, double seconds) {
    course runner = *from;
    body_surroundings level = body_level_ground(runner.body.place);
    runner.body.velocity = VEC3_ZERO;
    body_settle(&runner.body, &level, TOLERANCE_NUDGE, TOLERANCE_NUDGE);
    double wanted = fmin(seconds + TOLERANCE_LINK, 2.0 * TOLERANCE_ANIMATION);
    int ticks = (int)fmax(ceil(wanted * PHYSICS_TICK_RATE / ROUTE_STEPS), LEAST_TICKS_A_STEP);
    route traced = {.step_seconds = (float)ticks * PHYSICS_TICK};
    set_pace(&traced, &runner);
    while (traced.step_count < ROUTE_STEPS && gait_is_linking(&runner.body.gait)) {
        for (int tick = 0; tick < ticks; tick++) {
            add_tick(&runner, &level, traced.steps[traced.step_count]);
        }
        traced.step_count++;
    }
    return traced;
}
