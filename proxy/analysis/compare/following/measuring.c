#include "proxy/analysis/compare/following/measuring.h"

#include "physics/motion/rates.h"
#include "proxy/analysis/compare/following/probe.h"

/* The way over level ground with nothing on it, for as long as the fitted body lived. A slope that
 * was only inferred is left out too. */
static course run_unhindered(const stretch *ended) {
    const course *fitted = &ended->told->fitted;
    bool was_unhindered = ended->around.world ? fitted->wall.shape.kind == SWEEP_SHAPE_NONE
                                              : ended->around.ground.normal.z == 1.0F;
    if (was_unhindered || !ended->is_steady) {
        return *fitted;
    }
    course runner = ended->start;
    body_surroundings level = body_level_ground(runner.body.place);
    if (body_is_on_ground(&runner.body)) {
        body_settle(&runner.body, &level, TOLERANCE_NUDGE, TOLERANCE_NUDGE);
    }
    course_run(&runner, &level, fmin(fitted->lived, PREDICTOR_LONGEST_RUN));
    return runner;
}

/* A shape counts only if it stops our body where the client's stopped. One that has can go on
 * holding a body that has not stirred since, whichever way it then faces. */
static course_obstacle find_stopper(const follower *self, const stretch *ended, const span *last) {
    bool ends_alike = vec3_distance(last->predicted, last->moved) < TOLERANCE_NUDGE;
    course_obstacle found = ends_alike ? last->obstacle : (course_obstacle){0};
    if (found.shape.kind == SWEEP_SHAPE_NONE) {
        found = follower_holder_at(self, last->to);
    }
    if (found.shape.kind == SWEEP_SHAPE_NONE) {
        found = probe_ahead(&self->predictor.course, self->predictor.around);
    }
    return found.shape.kind == SWEEP_SHAPE_NONE ? probe_ahead(&ended->start, ended->around) : found;
}

static const char *find_obstacle_excuse(const follower *self, const span *last) {
    if (scene_is_crowded(self->scene, self->id, last->from, last->to)) {
        return "a creature or another player was close enough to be in the way";
    }
    return last->world && !self->scene->is_complete
               ? "the capture began after doors and other objects were created"
               : NULL;
}

span measure_span(const follower *self, const stretch *ended) {
    const follower_report *seen = ended->seen;
    const course *fitted = &ended->told->fitted;
    const fit *timed = &ended->told->fit;
    position from = ended->last.place;
    course unhindered = run_unhindered(ended);
    double seconds = seen->fix.time - ended->last.time;
    span last = {
        .start = ended->last.time,
        .seconds = seconds,
        .slip = fitted->lived - seconds,
        .noise = link_noise_spread(&self->scene->link),
        .backlog = self->backlog,
        .from = from,
        .to = seen->fix.place,
        .ends_on_ground = seen->fix.on_ground,
        .motion = fitted->body.motion,
        .drive = course_drive(fitted),
        .moved = position_offset(from, seen->fix.place),
        .expected = vec3_horizontal(position_offset(from, unhindered.body.place)),
        .path = unhindered.travelled,
        .turned = fitted->turned,
        .is_held = ended->last.time < self->playing_until &&
                   !(timed->matched && fabs(timed->shift) < TOLERANCE_TIMING / 2.0),
        .world = ended->around.world,
        .is_off_data = self->predictor.world && !ended->around.world,
        .predicted = position_offset(from, fitted->body.place),
        .obstacle = fitted->wall,
        .ground_normal = self->predictor.knows_ground
                             ? self->predictor.course.body.footing.ground.normal
                             : VEC3_ZERO,
        .skid = fitted->skid,
        .left_ground = fitted->left_ground,
        .leash_loss = seen->leash_loss,
        .excuse = seen->excuse,
    };
    if (last.world && !self->jump.is_open && span_is_stalled(&last)) {
        last.stopper = find_stopper(self, ended, &last);
    }
    if (!timed->matched && !last.excuse) {
        last.obstacle_excuse = find_obstacle_excuse(self, &last);
    }
    return last;
}

static float sidestep_speed(const body *mover) {
    motion_raw keys = {.hold = mover->keys.hold,
                       .sidestep = {.command = MOTION_SIDESTEP_RIGHT, .speed = 1.0F}};
    return MOTION_SIDESTEP_SPEED * motion_interpret(&keys, mover->def.run_rate).sidestep.speed *
           mover->def.scale;
}

/* Over a noisy link, our body may not have come as far as what was in the way. And a step that ours
 * climbed may have turned another stride aside. */
static bool is_clear(const span *measured) {
    bool climbed_step = measured->ground_normal.z > DRIFT_LEVEL_Z &&
                        measured->predicted.z - measured->moved.z > HUMAN_RADIUS;
    return measured->world && !span_is_obstructed(measured) && !measured->obstacle_excuse &&
           measured->noise < TOLERANCE_TIMING && !climbed_step;
}

leg measure_leg(const follower *self, const stretch *ended, const span *measured) {
    const follower_report *seen = ended->seen;
    const motion_raw *held = &ended->start.body.keys;
    route way = route_trace(&ended->start, measured->seconds);
    const char *unknown_rate =
        ended->reason == UNSCORED_RUN_RATE_UNKNOWN ? "the run rate is not known" : NULL;
    return (leg){
        .start = measured->start,
        .seconds = (float)measured->seconds,
        .timing = (float)(TOLERANCE_TIMING + measured->noise),
        .backlog = (float)measured->backlog,
        .from = measured->from,
        .heading = position_heading(measured->from),
        .end_heading = position_heading(measured->to),
        .moved = measured->moved,
        .way = way,
        .follows_on = measured->start == self->last_leg_end,
        .has_new_keys = self->has_new_keys || held->hold != self->last_hold,
        .is_held = measured->is_held,
        .is_unsure = gait_is_linking(&ended->start.body.gait) &&
                     (self->was_mistimed || measured->noise > TOLERANCE_TIMING),
        .by_mouse = ended->reason == UNSCORED_MOUSE_TURNING || seen->is_mouse_turn,
        .is_clear = is_clear(measured),
        .is_vouched = measured->world && ended->told->fit.matched &&
                      (span_is_obstructed(measured) ||
                       vec3_distance(measured->predicted, measured->expected) > TOLERANCE_FIT),
        .drop = measured->start < self->dropped + FOLLOWER_SKID_SECONDS ? self->drop : 0.0F,
        .ends_turn =
            measure_key_event(ended) == KEYS_RELEASED && seen->keys->turn.command == MOTION_NONE,
        .restates_hold = seen->keys && seen->keys->hold == held->hold,
        .changes_hold = seen->keys && seen->keys->hold != held->hold,
        /* A rate of 1 is what is assumed until the body has run. */
        .most_toggled = seen->toggled_speed *
                        (ended->start.body.def.run_rate == 1.0F && seen->toggled_speed > 1.0F
                             ? RATES_RUN_AT_SKILL_800
                             : 1.0F),
        .sidestep_speed = sidestep_speed(&ended->start.body),
        .leash_loss = seen->leash_loss,
        .toggled = {[SLOT_SIDESTEP] = seen->toggled_speed,
                    [SLOT_FORWARD] = seen->toggled_speed,
                    [SLOT_TURN] = seen->toggled_turn},
        .excuses = {.anything = seen->excuse,
                    .sidestep =
                        seen->may_slide
                            ? "retail goes on sliding after a sidestep and a turn are held together"
                            : NULL,
                    .gait = seen->gait_excuse,
                    .rate = excuse_either(seen->rate_excuse, unknown_rate),
                    .obstacle = measured->obstacle_excuse},
    };
}

key_event measure_key_event(const stretch *ended) {
    const motion_raw *held = &ended->start.body.keys, *given = ended->seen->keys;
    if (!given) {
        return KEYS_UNCHANGED;
    }
    const motion_command before[] = {held->forward.command, held->sidestep.command,
                                     held->turn.command};
    const motion_command after[] = {given->forward.command, given->sidestep.command,
                                    given->turn.command};
    int released = 0, pressed = 0;
    for (size_t i = 0; i < SLOT_COUNT; i++) {
        bool is_up = after[i] == MOTION_NONE || after[i] == MOTION_READY;
        released += is_up && before[i] != MOTION_NONE && before[i] != MOTION_READY;
        pressed += !is_up && before[i] != after[i];
    }
    if (released > 0) {
        return pressed > 0 ? KEYS_SWAPPED : KEYS_RELEASED;
    }
    return pressed > 0 || given->style != held->style ? KEYS_ADDED : KEYS_REPEATED;
}
