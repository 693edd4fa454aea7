#include "proxy/analysis/following/follower.h"

#include "physics/math/trig.h"

/* Seconds. A skid has all but ended after the first. The second covers getting up from lying
 * down, or a change of stance, with something queued behind it. */
#define SKID_SECONDS 1.3
#define ANIMATION_SECONDS 3.0
#define HOP_SECONDS 10.0 /* seconds for which a landing may lead to others on rolling ground */

#define CYCLE_TRAVEL 1.0F /* metres; more than any start or stop */
#define FULL_PACE 0.7F    /* of the commanded travel, which only a body in its cycle reaches */
#define MOVEMENT 0.005F   /* metres; less is standing still */

/* Degrees of unexplained turning that mean the mouse. With no turn key the heading keeps to the
 * bit; a key's turn may show two ticks early, and any turn a frame late. */
#define STILL_HEADING 0.5F
#define EARLY_TURN 9.0F
#define TURN_FRAME 3.0F

/* Seconds that a hitch can leave a body to make up, and how fast that is forgiven. One that began
 * at rest cannot be seen. */
#define MOST_OWED 0.4
#define OWED_AT_REST 0.2
#define FORGIVEN_A_SECOND 0.1

void follower_init(follower *self, scene *stage, uint32_t id, const body_def *def, bool runs_free) {
    *self = (follower){.id = id, .scene = stage, .is_judged = true, .jump.landed = -SKID_SECONDS};
    body_surroundings around = scene_surroundings(stage);
    predictor_init(&self->predictor, def, &around, runs_free);
}

/* ---- Inputs ---- */

static void launch(course *runner, const void *velocity) {
    body *mover = &runner->body;
    body_launch(mover, quaternion_unrotate(mover->place.frame.rotation, *(const vec3 *)velocity));
}

void follower_launch(follower *self, double time, vec3 velocity) {
    predictor_apply(&self->predictor, launch, &velocity);
    if (self->predictor.has_fix) {
        jump_begin(&self->jump, time, self->predictor.course.body.place, velocity);
    }
    self->is_falling = false;
    self->may_hop = true;
}

static void act(course *runner, const void *argument) {
    const action_list *list = argument;
    for (size_t i = 0; i < list->count; i++) {
        body_do_action(&runner->body, list->actions[i].command, list->actions[i].speed);
    }
}

void follower_act(follower *self, double time, const action_list *actions) {
    if (actions->count > 0) {
        predictor_apply(&self->predictor, act, actions);
        follower_expect_delay(self, time + (double)(actions->count - 1) * ANIMATION_SECONDS);
    }
}

void follower_expect_delay(follower *self, double time) {
    self->playing_until = fmax(self->playing_until, time + ANIMATION_SECONDS);
}

static void reshape(course *runner, const void *argument) {
    body *mover = &runner->body;
    body_def def = *(const body_def *)argument;
    def.run_rate = mover->def.run_rate;
    if (def.gait == mover->def.gait) {
        mover->def = def;
        return;
    }
    body fresh = body_make(&def, mover->place);
    fresh.footing = mover->footing;
    fresh.velocity = mover->velocity;
    if (mover->is_keyed) {
        body_set_keys(&fresh, &mover->keys);
    } else {
        body_set_motion(&fresh, &mover->motion);
    }
    gait_drop_links(&fresh.gait);
    *mover = fresh;
}

void follower_reshape(follower *self, const body_def *def) {
    predictor_apply(&self->predictor, reshape, def);
}

static void set_run_rate(course *runner, const void *run_rate) {
    body_set_run_rate(&runner->body, *(const float *)run_rate);
}

void follower_set_run_rate(follower *self, float run_rate) {
    predictor_apply(&self->predictor, set_run_rate, &run_rate);
}

static void set_long_jump(course *runner, const void *charging) {
    body_set_long_jump(&runner->body, *(const bool *)charging);
}

void follower_set_long_jump(follower *self, bool charging) {
    predictor_apply(&self->predictor, set_long_jump, &charging);
}

/* ---- Reports ---- */

static float heading_error(const course *runner, position seen) {
    return heading_difference(position_heading(seen), position_heading(runner->body.place));
}

/* A turn key held at its usual speed is never the mouse, so a wrong turn rate still shows. */
static bool was_turned_by_mouse(const sighting *seen, const forecast *told) {
    const course *predicted = &told->predicted;
    float omega = fabsf(course_drive(predicted).omega);
    bool has_turn_key = predicted->turned != 0.0F || omega != 0.0F;
    if (seen->ignores_heading || (has_turn_key && !seen->is_mouse_turn)) {
        return false;
    }
    float tolerance =
        has_turn_key ? TURN_FRAME + (float)trig_degrees(omega * PHYSICS_TICK) : STILL_HEADING;
    return fabsf(heading_error(predicted, seen->fix.place)) >
           tolerance + (seen->starts_turn ? EARLY_TURN : 0.0F);
}

static unscored_reason find_reason(const follower *self, const sighting *seen,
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

static void write_sample(const follower *self, const sighting *seen, const forecast *told) {
    const predictor *ahead = &self->predictor;
    vec3 moved = vec3_horizontal(position_offset(ahead->last.place, seen->fix.place));
    sample scored = {
        .reported = seen->fix.place,
        .predicted = ahead->runs_free ? &ahead->free : &told->predicted,
        .seconds = seen->fix.time - ahead->last.time,
        .is_moving = told->predicted.travelled > MOVEMENT || vec3_length(moved) > MOVEMENT,
        .in_world = ahead->around.world != NULL,
        .forecast = told,
    };
    outlet_sample(self->scene->out, self->id, seen->cause, &scored);
}

/* Whether the prediction met nothing that the judges must not take for granted: an obstacle, or a
 * slope that was only inferred. */
static bool was_unhindered(const predictor *ahead, const course *fitted) {
    if (ahead->around.world) {
        return fitted->wall.shape.kind == SWEEP_SHAPE_NONE;
    }
    return ahead->around.ground.normal.z == 1.0F;
}

static span measure_span(const follower *self, const sighting *seen, const forecast *told) {
    const predictor *ahead = &self->predictor;
    position from = ahead->last.place;
    course unhindered = told->fitted;
    if (ahead->is_steady && !was_unhindered(ahead, &told->fitted)) {
        unhindered = predictor_unhindered(ahead, told->fitted.lived);
    }
    double seconds = seen->fix.time - ahead->last.time;
    span last = {
        .start = ahead->last.time,
        .seconds = seconds,
        .slip = told->fitted.lived - seconds,
        .owed = self->owed,
        .from = from,
        .to = seen->fix.place,
        .ends_on_ground = seen->fix.on_ground,
        .motion = told->fitted.body.motion,
        .drive = course_drive(&told->fitted),
        .moved = position_offset(from, seen->fix.place),
        .expected = vec3_horizontal(position_offset(from, unhindered.body.place)),
        .path = unhindered.travelled,
        .turned = told->fitted.turned,
        .turn_error = heading_error(&told->fitted, seen->fix.place),
        .is_held = ahead->last.time < self->playing_until &&
                   !(told->fit.matched && fabs(told->fit.shift) < SPAN_TIMING / 2.0),
        .matched = told->fit.matched,
        .world = ahead->around.world,
        .predicted = position_offset(from, told->fitted.body.place),
        .obstacle = told->fitted.wall,
        .skid = told->fitted.skid,
        .left_ground = told->fitted.left_ground,
        .leash_loss = seen->leash_loss,
        .toggled_speed = seen->toggled_speed,
        .toggled_turn = seen->toggled_turn,
        .doubt = seen->doubt,
        .gait_doubt = seen->gait_doubt,
        .rate_doubt = seen->rate_doubt,
    };
    if (last.world && span_is_stalled(&last)) {
        float headway = vec3_dot(last.predicted, vec3_normalize(last.expected));
        last.stopper = headway < COURSE_HELD_BACK * vec3_length(last.expected)
                           ? last.obstacle
                           : predictor_probe(ahead, &ahead->at_fix);
    }
    return last;
}

/* Adds what can be seen from the report itself, where the body now stands. */
static void look_around(const follower *self, span *last) {
    const predictor *ahead = &self->predictor;
    if (ahead->knows_ground) {
        last->ground_normal = ahead->course.body.footing.ground.normal;
    }
    if (last->world && span_is_stalled(last) && last->stopper.shape.kind == SWEEP_SHAPE_NONE) {
        last->stopper = predictor_probe(ahead, &ahead->course);
    }
    if (last->matched || last->doubt) {
        return;
    }
    if (scene_is_crowded(self->scene, self->id, last->from, last->to)) {
        last->obstacle_doubt = "a creature or another player was close enough to be in the way";
    } else if (last->world && !self->scene->is_complete) {
        last->obstacle_doubt = "the capture began after doors and other objects were created";
    }
}

static void note_debt(follower *self, const span *last) {
    float speed = span_speed(last);
    if (speed == 0.0F) {
        self->owed = OWED_AT_REST;
        return;
    }
    double short_by = (span_commanded(last) - span_progress(last).y) / speed;
    self->behind =
        fmin(fmax(self->behind - FORGIVEN_A_SECOND * last->seconds + short_by, 0.0), MOST_OWED);
    self->owed = self->behind;
}

void follower_send_if(const follower *self, bool found) {
    if (found) {
        outlet_finding(self->scene->out, self->id);
    }
}

static void judge_on_ground(follower *self, const span *last) {
    finding *found = &self->scene->out->finding;
    follower_send_if(self, sidestep_judge(&self->sidestep, last, found));
    follower_send_if(self, stall_judge(&self->stall, last, found));
    for (pace_slot slot = 0; slot < PACE_SLOT_COUNT; slot++) {
        follower_send_if(self, pace_judge(&self->pace, slot, last, found));
    }
}

static void interrupt_judges(follower *self) {
    sidestep_interrupt(&self->sidestep);
    stall_interrupt(&self->stall);
    self->owed = OWED_AT_REST;
}

/* A body that is well under way is evidently playing nothing else. One that keeps some velocity
 * from a landing can leave the ground at a crest and land again, so off the level it is given
 * longer. */
static bool is_settled(follower *self, const span *last) {
    bool runs_true =
        last->matched && !last->is_held && span_speed(last) > 0.0F && last->path > SPAN_NUDGE;
    if (span_speed(last) > 0.0F && last->path > CYCLE_TRAVEL &&
        span_progress(last).y > FULL_PACE * span_commanded(last)) {
        self->playing_until = 0.0;
    }
    if (last->left_ground) {
        self->jump.landed = last->start + last->seconds;
    }
    bool is_level = fabsf(last->moved.z) < MOVEMENT && last->seconds > 2.0 * SPAN_TIMING;
    double since_landing = last->start - self->jump.landed;
    self->may_hop = since_landing < SKID_SECONDS ||
                    (self->may_hop && since_landing < HOP_SECONDS && !runs_true && !is_level);
    return !self->may_hop && last->skid < MOVEMENT;
}

static void judge(follower *self, const sighting *seen, span *last, bool is_steady) {
    look_around(self, last);
    if (self->jump.is_open) {
        if (last->is_held || seen->is_controlled) {
            self->jump.flight.slack = SPAN_NUDGE;
        }
        follower_send_if(self, jump_judge(&self->jump, last, &self->scene->out->finding));
        interrupt_judges(self);
    } else if (is_steady && last->ends_on_ground && !seen->is_controlled &&
               is_settled(self, last) && (last->matched || !seen->is_mouse_turn)) {
        judge_on_ground(self, last);
        note_debt(self, last);
    } else {
        interrupt_judges(self);
    }
}

static double seconds_airborne(const follower *self, const fix *seen) {
    const fix *last = &self->predictor.last;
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

static void note_footing(follower *self, const fix *seen) {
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
    fix placed = {.time = time, .place = place, .on_ground = true};
    predictor_anchor(&self->predictor, &placed, NULL, true);
    self->jump.is_open = false;
    self->is_falling = false;
    interrupt_judges(self);
}

verdict follower_see(follower *self, const sighting *seen) {
    predictor *ahead = &self->predictor;
    if (!ahead->has_fix || seen->reason == UNSCORED_TELEPORT || seen->reason == UNSCORED_FORCED) {
        unscored_reason reason =
            ahead->has_fix || seen->cause == CAUSE_TELEPORT ? seen->reason : UNSCORED_FIRST_REPORT;
        outlet_unscored(self->scene->out, self->id, seen->cause, reason, &seen->fix.place);
        follower_place(self, seen->fix.time, seen->fix.place);
        note_footing(self, &seen->fix);
        return (verdict){.reason = reason};
    }
    forecast told;
    predictor_forecast(ahead, &seen->fix, &told);
    verdict result = {.reason = find_reason(self, seen, &told),
                      .is_jump = self->jump.is_open,
                      .airborne = seconds_airborne(self, &seen->fix)};
    if (result.reason == SCORED) {
        write_sample(self, seen, &told);
    } else {
        outlet_unscored(self->scene->out, self->id, seen->cause, result.reason, &seen->fix.place);
    }
    /* The mouse cannot move a body that jumps on the spot, and nor can a spell or a stance. */
    bool still_counts = self->jump.is_open && told.predicted.travelled < SPAN_NUDGE &&
                        (result.reason == UNSCORED_MOUSE_TURNING ||
                         (result.reason == UNSCORED_SERVER_CONTROL && seen->is_controlled));
    bool is_judged =
        self->is_judged && !self->is_falling && (result.reason == SCORED || still_counts);
    bool is_steady = ahead->is_steady;
    span last = is_judged ? measure_span(self, seen, &told) : (span){0};
    result.matched = result.reason == SCORED && is_steady && told.fit.matched &&
                     last.obstacle.shape.kind == SWEEP_SHAPE_NONE && !course_is_idle(&told.fitted);

    predictor_anchor(ahead, &seen->fix, &told, result.reason != SCORED);
    if (is_judged) {
        judge(self, seen, &last, is_steady);
    } else {
        self->jump.flight.jump.excuse = "part of it could not be predicted";
        interrupt_judges(self);
    }
    note_footing(self, &seen->fix);
    return result;
}
