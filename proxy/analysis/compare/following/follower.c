#include "proxy/analysis/compare/following/follower.h"

#include "physics/math/trig.h"
#include "proxy/analysis/compare/following/judging.h"

/* Degrees of unexplained turning that mean the mouse. With no turn key the heading keeps to the
 * bit; a key's turn may show two ticks early, and any turn a frame late. */
#define STILL_HEADING (TOLERANCE_TURN_FRAME / 6.0F)
#define EARLY_TURN (3.0F * TOLERANCE_TURN_FRAME)

#define MOVEMENT PHYSICS_FOOT_CLEARANCE /* metres; less is standing still */

void follower_init(follower *self, scene *objects, uint32_t id, const body_def *def,
                   bool runs_free) {
    *self = (follower){.id = id,
                       .scene = objects,
                       .is_judged = true,
                       .jump.landed = -INFINITY,
                       .dropped = -INFINITY};
    body_surroundings around = scene_surroundings(objects);
    predictor_init(&self->predictor, def, &around, runs_free);
}

/* A turn key held at its usual speed is never the mouse, so a wrong turn rate still shows. */
static bool was_turned_by_mouse(const follower_report *seen, const forecast *told) {
    const course *predicted = &told->predicted;
    float omega = fabsf(course_drive(predicted).omega);
    bool has_turn_key = predicted->turned != 0.0F || omega != 0.0F;
    if (seen->ignores_heading || (has_turn_key && !seen->is_mouse_turn)) {
        return false;
    }
    float tolerance = has_turn_key
                          ? TOLERANCE_TURN_FRAME + (float)trig_degrees(omega * PHYSICS_TICK)
                          : STILL_HEADING;
    return fabsf(course_heading_error(predicted, seen->fix.place)) >
           tolerance + (seen->starts_turn ? EARLY_TURN : 0.0F);
}

static unscored_reason find_reason(const follower *self, const follower_report *seen,
                                   const forecast *told) {
    if (seen->reason != SCORED) {
        return seen->reason;
    }
    if (self->predictor.is_overdue) {
        return UNSCORED_LONG_GAP;
    }
    bool is_in_place =
        vec3_length(position_offset(told->predicted.body.place, seen->fix.place)) < MOVEMENT;
    if (self->is_falling && !is_in_place) {
        return UNSCORED_FALLING;
    }
    return was_turned_by_mouse(seen, told) ? UNSCORED_MOUSE_TURNING : SCORED;
}

static void write_sample(const follower *self, const follower_report *seen, const forecast *told) {
    const predictor *ahead = &self->predictor;
    vec3 moved = vec3_horizontal(position_offset(ahead->last.place, seen->fix.place));
    scored_sample scored = {
        .reported = seen->fix.place,
        .predicted = ahead->runs_free ? &ahead->free : &told->predicted,
        .seconds = seen->fix.time - ahead->last.time,
        .is_moving = told->predicted.travelled > MOVEMENT || vec3_length(moved) > MOVEMENT,
        .in_world = ahead->around.world != NULL,
        .forecast = told,
    };
    line_writer_add_sample(self->scene->out, self->id, seen->cause, &scored);
}

static double seconds_airborne(const follower *self, const reported_pose *seen) {
    const reported_pose *last = &self->predictor.last;
    if (self->is_falling || !seen->on_ground) {
        return seen->time - last->time;
    }
    if (!self->jump.is_open) {
        return 0.0;
    }
    const drifted_jump *jump = &self->jump.flight.jump;
    float rise = position_offset(jump->launch, seen->place).z;
    return fmax(jump->launch_time + flight_seconds(jump->velocity.z, rise) - last->time, 0.0);
}

static void note_footing(follower *self, const reported_pose *seen) {
    if (seen->on_ground && (self->jump.is_open || self->is_falling)) {
        self->jump.is_open = false;
        self->jump.landed = seen->time;
    }
    self->is_falling = !seen->on_ground && !self->jump.is_open &&
                       (body_is_on_ground(&self->predictor.course.body) || self->is_falling);
    scene_move(self->scene, self->id, seen->place);
    scene_check_data(self->scene, seen->place.cell);
}

void follower_place(follower *self, double time, position place) {
    reported_pose placed = {.time = time, .place = place, .on_ground = true};
    predictor_anchor(&self->predictor, &placed, NULL, true);
    self->jump.is_open = false;
    self->is_falling = false;
    judging_interrupt(self);
}

follower_outcome follower_see(follower *self, const follower_report *seen) {
    predictor *ahead = &self->predictor;
    if (!ahead->has_fix || seen->reason == UNSCORED_TELEPORT || seen->reason == UNSCORED_FORCED) {
        unscored_reason reason =
            ahead->has_fix || seen->cause == CAUSE_TELEPORT ? seen->reason : UNSCORED_FIRST_REPORT;
        line_writer_add_unscored(self->scene->out, self->id, seen->cause, reason, &seen->fix.place);
        follower_place(self, seen->fix.time, seen->fix.place);
        note_footing(self, &seen->fix);
        return (follower_outcome){.reason = reason};
    }
    forecast told;
    predictor_forecast(ahead, &seen->fix, &told);
    follower_outcome result = {.reason = find_reason(self, seen, &told),
                               .is_jump = self->jump.is_open,
                               .airborne = seconds_airborne(self, &seen->fix)};
    if (result.reason == SCORED) {
        write_sample(self, seen, &told);
    } else {
        line_writer_add_unscored(self->scene->out, self->id, seen->cause, result.reason,
                                 &seen->fix.place);
    }
    result.matched = result.reason == SCORED && ahead->is_steady && told.fit.matched &&
                     told.fitted.wall.shape.kind == SWEEP_SHAPE_NONE &&
                     !course_is_idle(&told.fitted);
    if (self->is_judged) { /* a stretch is too large to copy for every creature */
        stretch ended = {seen,         &told,         result.reason,
                         ahead->last,  ahead->at_fix, ahead->is_steady,
                         ahead->around};
        predictor_anchor(ahead, &seen->fix, &told, result.reason != SCORED);
        judging_run(self, &ended);
    } else {
        predictor_anchor(ahead, &seen->fix, &told, result.reason != SCORED);
    }
    note_footing(self, &seen->fix);
    return result;
}
