#include "proxy/analysis/compare/prediction/predictor.h"

#include <stddef.h>

#include "physics/gait/human.h"
#include "physics/world/world.h"
#include "proxy/analysis/compare/prediction/ground.h"
#include "proxy/analysis/tolerances.h"

/* Seconds. A body that is further behind than two lags could leave it has met a hitch. */
#define HITCH (2.0 * PHYSICS_TICK)

/* Metres from the game data's floor at which a report still stands. */
#define FOOTING_REACH (TOLERANCE_NUDGE / 2.0F)

void predictor_init(predictor *self, const body_def *def, const body_surroundings *around,
                    bool runs_free) {
    /* Until its first report the body stands nowhere in particular, ready to take inputs. */
    position nowhere = position_make(1, VEC3_ZERO, 0.0F);
    body_surroundings level = body_level_ground(nowhere);
    *self = (predictor){.course.body = body_make(def, nowhere),
                        .world = around->world,
                        .around = *around,
                        .runs_free = runs_free};
    body_settle(&self->course.body, &level, FOOTING_REACH, FOOTING_REACH);
    gait_drop_links(&self->course.body.gait);
}

body_surroundings predictor_unobserved(const predictor *self) {
    body_surroundings around = self->around;
    around.observer = NULL;
    return around;
}

/* False when the body would still be moving after the longest run. */
static bool run_for(course *runner, const body_surroundings *around, double seconds) {
    double allowed = fmax(PREDICTOR_LONGEST_RUN - runner->lived, 0.0);
    course_run(runner, around, fmin(seconds, allowed));
    if (seconds > allowed && !course_is_idle(runner)) {
        return false;
    }
    course_run(runner, around, seconds - allowed);
    return true;
}

static void advance_free(predictor *self, double time) {
    if (self->runs_free && time > self->free_clock) {
        body_surroundings around = predictor_unobserved(self);
        run_for(&self->free, &around, time - self->free_clock);
        self->free_clock = time;
    }
}

/* Where the body's place is of no account, its animations still take their time. */
static void play_until(predictor *self, double time) {
    gait *moves = &self->course.body.gait;
    if (time > self->clock && gait_is_linking(moves)) {
        frame travel;
        gait_sequence_play(&moves->sequence, (float)fmin(time - self->clock, PREDICTOR_LONGEST_RUN),
                           &travel);
    }
    self->clock = time;
}

void predictor_advance(predictor *self, double time) {
    if (!self->has_fix) {
        play_until(self, time);
        return;
    }
    self->is_steady = self->has_rival = false;
    advance_free(self, time);
    if (time <= self->clock) {
        return;
    }
    bool was_on_ground = body_is_on_ground(&self->course.body);
    self->is_overdue |= !run_for(&self->course, &self->around, time - self->clock);
    self->clock = time;
    if (was_on_ground && course_is_idle(&self->course) && self->course.travelled == 0.0F &&
        self->course.turned == 0.0F) {
        /* Nothing has happened since the report, so it might as well have been made now. */
        course_restart(&self->course);
        self->free.lived = 0.0;
        self->last.time = time;
        self->is_steady = true;
    }
}

void predictor_apply(predictor *self, void (*input)(course *, const void *), const void *argument) {
    input(&self->course, argument);
    if (self->runs_free && self->has_fix) {
        input(&self->free, argument);
    }
    if (self->has_rival) {
        input(&self->rival, argument);
    }
    if (self->is_steady && !self->is_creature) {
        self->at_fix = self->course;
    }
}

course predictor_peek(const predictor *self, double time) {
    body_surroundings around = predictor_unobserved(self);
    course ahead = self->course;
    run_for(&ahead, &around, time - self->clock);
    return ahead;
}

void predictor_hear_position(predictor *self, double time, position place) {
    course now = predictor_peek(self, time);
    leash_reset(&self->leash, self->last.place, &now, place);
}

static bool is_same_pose(position a, position b) {
    return position_distance_xy(a, b) < TOLERANCE_ROUNDING &&
           course_angle_between(a, b) < 10.0F * TOLERANCE_ROUNDING;
}

/* A gait that moves in frames is exact over a range of durations, whose middle is worth finding. */
static bool needs_fit(const course *nearly, const course *predicted, position seen) {
    if (course_is_idle(nearly)) {
        return false;
    }
    const gait_clip *clip = predicted->body.gait.sequence.cycle.clip;
    return (clip && !course_is_idle(predicted)) || !is_same_pose(predicted->body.place, seen);
}

/* Sweeping the world for every trial would cost more than all the rest. So the trials run in the
 * open, and aim at the report less whatever difference the world made to the prediction. */
static fit fit_in_the_open(const course *nearly, const course *predicted, double seconds,
                           position seen) {
    const body *mover = &nearly->body;
    body_surroundings open = {.ground = mover->footing.ground, .ground_cell = mover->place.cell};
    if (!mover->footing.contact) {
        open = body_is_on_ground(&predicted->body) ? body_level_ground(predicted->body.place)
                                                   : (body_surroundings){0};
    }
    course start = *nearly;
    start.body.footing.sliding = false;
    course unhindered = start;
    course_run(&unhindered, &open, seconds);
    vec3 difference = position_offset(predicted->body.place, unhindered.body.place);
    return fit_duration(&start, &open, seconds, position_moved(seen, difference));
}

static void find_fit(predictor *self, const course *start, const reported_pose *seen,
                     forecast *out) {
    out->due = seen->time + seen->phase.lead;
    double seconds = fmax(out->due - self->clock, 0.0);
    if (self->is_creature) {
        out->predicted = *start;
        self->is_overdue |= !run_for(&out->predicted, &self->around, seconds);
        advance_free(self, out->due);
        out->fitted = out->predicted;
        out->fit = (fit){0.0, is_same_pose(out->predicted.body.place, seen->place)};
        return;
    }
    double lead_in = course_whole_ticks(seconds - FIT_REACH);
    course nearly = *start;
    self->is_overdue |= !run_for(&nearly, &self->around, lead_in);
    advance_free(self, out->due);

    out->predicted = nearly;
    course_run(&out->predicted, &self->around, seconds - lead_in);
    out->fitted = out->predicted;
    if (!needs_fit(&nearly, &out->predicted, seen->place)) {
        out->fit = (fit){0.0, is_same_pose(out->predicted.body.place, seen->place)};
        return;
    }
    body_surroundings around = predictor_unobserved(self);
    out->fit = around.world
                   ? fit_in_the_open(&nearly, &out->predicted, seconds - lead_in, seen->place)
                   : fit_duration(&nearly, &around, seconds - lead_in, seen->place);
    out->fit.shift = fmax(out->fit.shift, -seconds);
    if (out->fit.shift != 0.0) {
        out->fitted = nearly;
        course_run(&out->fitted, &around, seconds - lead_in + out->fit.shift);
    }
    out->fit.matched &= position_distance_xy(out->fitted.body.place, seen->place) <= FIT_MATCH;
}

static void try_rival(predictor *self, const reported_pose *seen, forecast *out) {
    forecast other;
    find_fit(self, &self->rival, seen, &other);
    self->rival_won = other.fit.matched && !out->fit.matched;
    out->predicted = other.predicted;
    if (self->rival_won) {
        *out = other;
        self->course = self->at_fix = self->rival;
    }
}

/* The predicted place also allows for what the earlier reports showed of the client's timing, its
 * leash and a wall. The fitted one, which is what the judges are given, does not. */
void predictor_forecast(predictor *self, const reported_pose *seen, forecast *out) {
    find_fit(self, &self->course, seen, out);
    self->rival_won = false;
    if (self->has_rival) {
        try_rival(self, seen, out);
    }
    body *mover = &out->predicted.body;
    out->missed_frame = position_distance_xy(mover->place, seen->place) > FIT_MATCH;
    if (tick_filter_is_rough(&self->timing) && out->predicted.travelled > 0.0F) {
        mover->place = course_between_frames(&out->predicted);
    }
    out->was_leashed = false;
    if (self->is_own) {
        position held = leash_hold(&self->leash, self->last.place, &out->predicted);
        out->was_leashed = leash_see(&self->leash, self->last.place, &out->predicted, seen->place);
        mover->place = held;
    }
    float beyond = -vec3_dot(position_offset(self->last.place, mover->place), self->wall);
    if (beyond > 0.0F && body_is_on_ground(mover) && !out->predicted.has_landed) {
        mover->place = position_moved(mover->place, vec3_scale(self->wall, beyond));
    }
    if (self->is_own) {
        self->miss = position_distance_xy(mover->place, seen->place);
        self->heading_miss = course_heading_error(&out->predicted, seen->place);
    }
}

/* The body's clock goes where the fit says, less the part of the shift that was only this one
 * report's lag. */
static void set_clock(predictor *self, const reported_pose *seen, const forecast *told) {
    double shift = told->fit.shift;
    self->clock = told->due;
    if (!told->fit.matched || told->fitted.wall.shape.kind != SWEEP_SHAPE_NONE ||
        told->was_leashed) {
        return;
    }
    if (told->predicted.travelled > 2.0F * FIT_MATCH) {
        tick_filter_score(&self->timing, told->missed_frame);
    }
    if (fabs(shift) < HITCH) {
        self->clock += tick_filter_see(&self->timing, shift, told->fitted.lived, seen->phase);
    } else {
        tick_filter_forget(&self->timing);
    }
}

static void adopt(predictor *self, const reported_pose *seen, const forecast *told) {
    vec3 went = vec3_horizontal(position_offset(self->last.place, seen->place));
    self->course = told->fitted;
    set_clock(self, seen, told);
    if (vec3_length(went) > told->fitted.travelled + TOLERANCE_COAST) {
        /* Whatever held it up was over sooner than the gait has it. */
        gait_drop_links(&self->course.body.gait);
    }
    if (told->fitted.travelled > 2.0F * FIT_MATCH) {
        bool may_be_walled =
            cell_is_indoor(seen->place.cell) && !self->around.world && !self->is_creature;
        vec3 meant = position_offset(self->last.place, told->fitted.body.place);
        self->wall = may_be_walled ? ground_wall_met(meant, went) : VEC3_ZERO;
    }
}

static void infer_ground(predictor *self, const reported_pose *seen) {
    body_surroundings *around = &self->around;
    vec3 approach = position_offset(self->last.place, seen->place);
    bool walked_here = self->has_fix && self->last.on_ground && !seen->new_plane;
    bool meets_stairs = seen->new_plane && around->ground.normal.z == 1.0F &&
                        approach.z > TOLERANCE_ROUNDING && approach.z < TOLERANCE_NUDGE;
    around->world = NULL;
    around->ground_cell = seen->place.cell;
    /* A creature's feet rest at a height of their own, so they do not give the terrain away. */
    self->knows_ground = !self->is_creature && ground_of_terrain(seen->place, &around->ground);
    if (!self->knows_ground) {
        around->ground = meets_stairs
                             ? ground_of_stairs(seen->place, approach)
                             : ground_of_approach(seen->place, walked_here ? approach : VEC3_ZERO);
    }
}

/* Game data that lacks the cell is not what the client plays with, so there a player of the human's
 * size has the built-in gait. */
static void choose_gait(predictor *self, bool has_cell) {
    body_def def = self->course.body.def;
    bool is_built_in = def.gait == gait_human();
    if (has_cell && is_built_in && self->data_gait) {
        def.gait = self->data_gait;
    } else if (!has_cell && !is_built_in && !self->is_creature && def.scale == 1.0F) {
        self->data_gait = def.gait;
        def.gait = gait_human();
    } else {
        return;
    }
    course_reshape(&self->course, def);
}

/* Stands the body at the report: in the game data if that has a floor there. */
static void stand(predictor *self, const reported_pose *seen) {
    body *mover = &self->course.body;
    body_surroundings around = predictor_unobserved(self);
    around.world = self->world;
    if (self->world) {
        choose_gait(self, world_find_cell(self->world, mover->place.cell) != NULL);
        body trial = *mover;
        if (body_settle(&trial, &around, FOOTING_REACH, FOOTING_REACH) == SWEEP_DONE &&
            trial.footing.contact) {
            *mover = trial;
            self->around.world = self->world;
            self->knows_ground = true;
            return;
        }
    }
    bool was_in_the_open = self->has_fix && !self->around.world;
    infer_ground(self, seen);
    if (self->is_creature && was_in_the_open && body_is_on_ground(mover) &&
        mover->place.cell == seen->place.cell) {
        mover->footing.ground = self->around.ground; /* which was laid under its very feet */
        return;
    }
    around = predictor_unobserved(self);
    body_settle(mover, &around, FOOTING_REACH, FOOTING_REACH);
}

/* Leaves a body that is reported in the air to fly on, over the ground that it left. */
static void hang(predictor *self, const reported_pose *seen) {
    vec3 point = position_origin_in(seen->place, self->around.ground_cell);
    if (!self->around.world && plane_distance(self->around.ground, point) < 0.0F) {
        infer_ground(self, seen);
    }
}

/* A shape ended the predicted flight, but not the real one: a hair decides that at a wall. So the
 * body flies on along the arc through its last two reports. */
static void fly_on(predictor *self, const reported_pose *seen) {
    float seconds = fmaxf((float)(seen->time - self->last.time), PHYSICS_TICK);
    body *mover = &self->course.body;
    vec3 velocity = vec3_scale(position_offset(self->last.place, seen->place), 1.0F / seconds);
    velocity.z -= PHYSICS_GRAVITY * seconds / 2.0F;
    body_launch(mover, quaternion_unrotate(mover->place.frame.rotation, velocity));
    mover->footing = (sweep_footing){0};
}

static void carry_free_body(predictor *self, const reported_pose *seen, bool afresh) {
    if (afresh || !self->has_fix) {
        self->free = self->course;
        self->free_clock = seen->time;
    } else if (!self->around.world && body_is_on_ground(&self->free.body)) {
        body_surroundings around = predictor_unobserved(self);
        body_settle(&self->free.body, &around, LANDBLOCK_SIZE, LANDBLOCK_SIZE);
    }
    course_restart(&self->free);
}

void predictor_anchor(predictor *self, const reported_pose *seen, const forecast *told,
                      bool afresh) {
    if (told) {
        adopt(self, seen, told);
    } else {
        play_until(self, seen->time);
        self->wall = VEC3_ZERO;
        self->leash = (leash){.trust = self->leash.trust};
        if (self->has_fix) {
            gait_drop_links(&self->course.body.gait);
        }
    }
    if (!told || course_is_idle(&self->course)) {
        tick_filter_forget(&self->timing);
    }
    course_restart(&self->course);
    body *mover = &self->course.body;
    bool is_in_place =
        self->around.world && told && is_same_pose(mover->place, seen->place) &&
        cell_landblock(mover->place.cell) == cell_landblock(seen->place.cell) &&
        fabsf(mover->place.frame.origin.z - seen->place.frame.origin.z) < TOLERANCE_ROUNDING &&
        body_is_on_ground(mover) == seen->on_ground;
    sweep_footing was = mover->footing;
    bool is_at_wall = told && was.sliding &&
                      fabsf(vec3_dot(position_offset(mover->place, seen->place),
                                     was.sliding_normal)) < TOLERANCE_ROUNDING;
    mover->place = position_moved(seen->place, VEC3_ZERO);
    if (!told) {
        mover->velocity = VEC3_ZERO;
    }
    if (!seen->on_ground && told && !body_is_on_ground(mover)) {
        hang(self, seen);
    } else if (!seen->on_ground && told && self->around.world &&
               !body_is_on_ground(&self->at_fix.body) && !self->is_creature) {
        fly_on(self, seen);
    } else if (!is_in_place) {
        stand(self, seen);
    }
    if (is_at_wall && self->around.world) {
        /* It is still pressed against it, and a jump from there would otherwise be stopped dead. */
        mover->footing.sliding = true;
        mover->footing.may_yield = was.may_yield;
        mover->footing.sliding_normal = was.sliding_normal;
    }
    if (self->runs_free) {
        carry_free_body(self, seen, afresh);
    }
    if (!self->is_creature) {
        self->at_fix = self->course;
    }
    self->last = *seen;
    self->has_fix = true;
    self->is_steady = true;
    self->is_overdue = self->has_rival = false;
}
