#include "proxy/analysis/remote/remote.h"

#include "physics/math/trig.h"

/* Seconds within which two messages come of one report: ACE sends them up to 16 ms apart. */
#define SAME_INSTANT 0.06

#define HALTED 0.02F      /* metres between two reports, below which a body is not travelling */
#define NEAR_GOAL 2.5F    /* metres beyond an order's distance, within which a halt is arrival */
#define USUAL_RADII 1.0F  /* metres: two bodies of about a human's size */
#define LEAST_TURN 1.0F   /* degrees */
#define WALKING_TURN 1.0F /* the speed that ACE relays for a turn key without the run key */

static bool is_player(const remote *self) {
    return is_player_id(self->follower.id);
}

void remote_init(remote *self, scene *objects, uint32_t id, bool runs_free) {
    *self = (remote){.jump_time = -1.0};
    body_def def;
    self->learns_gait = !scene_describe_body(objects, id, &def) && !is_player_id(id);
    if (self->learns_gait) {
        learned_gait_init(&self->gait);
        def.gait = &self->gait.table;
        def.scale = 1.0F;
    }
    def.rules = is_player_id(id) ? BODY_RULES_RETAIL : BODY_RULES_ACE;
    follower_init(&self->follower, objects, id, &def, runs_free);
    self->follower.is_judged = is_player_id(id);
    self->follower.predictor.skips_fit = !is_player_id(id);
    if (self->learns_gait) {
        self->follower.predictor.world = NULL;
    }
    const scene_object *thing = scene_find(objects, id);
    if (thing && thing->is_described && thing->place.cell != CELL_NONE) {
        follower_place(&self->follower, line_writer_now(objects->out), thing->place);
    }
}

/* ---- Motions ---- */

static void set_motion(course *runner, const void *state) {
    runner->steering = (steering){0};
    body_set_motion(&runner->body, state);
}

static void repeat_motion(course *runner, const void *unused) {
    (void)unused;
    body *mover = &runner->body;
    if (mover->is_keyed) {
        body_set_keys(mover, &mover->keys);
    } else {
        body_set_motion(mover, &mover->motion);
    }
}

static void begin_order(course *runner, const void *order) {
    runner->steering = steering_begin(&runner->body, order);
}

static void aim_at(course *runner, const void *target) {
    runner->steering.order.target = *(const position *)target;
}

static bool is_move_to(const server_motion *motion) {
    return motion->is_order && motion->order.kind <= STEERING_MOVE_TO_POSITION;
}

/* Follows the object that the order names, as far as its place is known. */
static void find_target(remote *self) {
    const scene_object *target = scene_find(self->follower.scene, self->motion.target);
    if (self->motion.target != 0 && target && target->place.cell != CELL_NONE) {
        self->motion.order.target = target->place;
        predictor_apply(&self->follower.predictor, aim_at, &target->place);
    }
}

/* A creature stops short of its goal by its own size, which its last arrival gives away. */
static void steer(remote *self) {
    find_target(self);
    steering_order order = self->motion.order;
    if (order.kind == STEERING_TURN_TO_OBJECT && order.target.cell == CELL_NONE) {
        return;
    }
    order.radii = order.kind == STEERING_MOVE_TO_OBJECT ? USUAL_RADII : 0.0F;
    if (self->has_halt && self->learns_gait) {
        order.radii = self->halts_at;
        order.flags |= STEERING_USE_SPHERES;
    }
    predictor_apply(&self->follower.predictor, begin_order, &order);
}

static void obey(remote *self, const server_motion *update, double time) {
    follower *body = &self->follower;
    bool was_under_way = self->has_motion && self->motion.is_autonomous &&
                         !motion_is_stationary(&self->motion.state);
    bool is_taken_over = is_player(self) && !update->is_autonomous;
    if (is_taken_over || (self->has_motion && !self->motion.is_autonomous)) {
        follower_expect_delay(body, time);
    }
    self->is_controlled |= is_taken_over && (update->is_order || was_under_way);
    self->has_motion = true;
    self->motion = *update;
    self->has_travelled = self->was_moving = false;
    follower_set_long_jump(body, update->long_jump);
    predictor_apply(&body->predictor, set_motion, &update->state);
    follower_act(body, time, &update->actions);
    if (update->is_order && !is_player(self)) {
        follower_set_run_rate(body, update->run_rate > 0.0F ? update->run_rate : 1.0F);
        if (body->predictor.has_fix) {
            steer(self);
        }
    }
}

static void release_held(remote *self) {
    if (self->has_held) {
        self->has_held = false;
        predictor_advance(&self->follower.predictor, self->held_time);
        obey(self, &self->held, self->held_time);
    }
}

/* Whether a message is older than one already taken. */
static bool is_stale(remote *self, const char *counter, uint16_t *latest, uint16_t sequence,
                     bool is_late) {
    line_writer *out = follower_lines(&self->follower);
    regression seen = {counter, *latest, sequence, false, self->follower.predictor.last.place};
    bool is_older = wire_stamp_is_newer(*latest, sequence);
    if (is_older && is_late) {
        return true;
    }
    *latest = sequence;
    if (is_older &&
        sequence_judge(&self->regressions, line_writer_now(out), &seen, &out->finding)) {
        line_writer_add_finding(out, self->follower.id);
    }
    return is_older;
}

static void note_instance(remote *self, uint16_t instance) {
    if (instance != self->stamps.instance) {
        self->has_motion_stamps = self->has_position_stamps = false;
        self->stamps.instance = instance;
    }
}

/* ACE sends one before every jump, whatever keys are held. */
static bool is_blank(const server_motion *update) {
    return update->is_autonomous && motion_is_stationary(&update->state) &&
           update->state.turn.command == MOTION_NONE && !update->long_jump;
}

void remote_hear_motion(remote *self, const server_motion *update, bool is_late) {
    double now = follower_now(&self->follower);
    note_instance(self, update->stamps.instance);
    if (!self->has_motion_stamps) {
        self->motion_sequence = update->sequence;
        self->has_motion_stamps = true;
    }
    if (is_stale(self, "movement_sequence", &self->motion_sequence, update->sequence, is_late) ||
        (is_blank(update) && now - self->jump_time < SAME_INSTANT)) {
        return;
    }
    release_held(self);
    self->has_held = true;
    self->held = *update;
    self->held_time = now;
    if (!update->is_autonomous) {
        release_held(self);
    }
}

void remote_hear_velocity(remote *self, vec3 velocity) {
    double now = follower_now(&self->follower);
    if (self->has_held && is_blank(&self->held) && now - self->held_time < SAME_INSTANT) {
        self->has_held = false;
    }
    release_held(self);
    predictor_advance(&self->follower.predictor, now);
    bool was_at_rest =
        self->was_scored && self->follower.predictor.is_steady && !self->follower.jump.is_open;
    if (!is_player(self)) {
        self->follower.is_falling |= !vec3_is_zero(velocity);
    } else if (!vec3_is_zero(velocity)) {
        self->jump_time = now;
        self->is_launch_sure = was_at_rest;
        self->motion.long_jump = false;
        follower_launch(&self->follower, now, velocity);
    }
}

/* ---- Positions ---- */

/* What a span shows of a creature's pace. It is learned only once the span has been scored. */
typedef struct pace_lesson {
    motion_command command; /* MOTION_NONE for nothing */
    double amount, seconds;
} pace_lesson;

/* The pace is read from spans that began and ended under way, which leaves out starts and stops. */
static pace_lesson find_lesson(const remote *self, const fix *seen, vec3 moved) {
    const predictor *ahead = &self->follower.predictor;
    const motion_state *state = &ahead->course.body.motion;
    double seconds = seen->time - ahead->last.time;
    float turned = fabsf(
        heading_difference(position_heading(seen->place), position_heading(ahead->last.place)));
    if (!ahead->is_steady || !self->was_moving) {
        return (pace_lesson){0};
    }
    if (!motion_is_stationary(state) && vec3_length(moved) > HALTED) {
        return (pace_lesson){state->forward.command, vec3_length(moved),
                             seconds * fabsf(state->forward.speed)};
    }
    return (pace_lesson){turned > LEAST_TURN ? state->turn.command : MOTION_NONE,
                         trig_radians(turned), seconds * fabsf(state->turn.speed)};
}

/* Brings the steering back in step with what the creature was just seen to be doing. */
static void follow_order(remote *self, vec3 moved, bool was_placed) {
    const course *runner = &self->follower.predictor.course;
    steering_order *order = &self->motion.order;
    find_target(self);
    if (!was_placed) {
        steer(self);
    }
    if (!was_placed || !is_move_to(&self->motion)) {
        return;
    }
    float gap = vec3_length(position_offset(runner->body.place, order->target)) - order->distance;
    bool has_halted = vec3_length(moved) < HALTED;
    steering_stage objects = runner->steering.stage;
    if (objects == STEERING_TRAVELLING &&
        runner->body.motion.forward.command == MOTION_RUN_FORWARD) {
        order->flags &= ~(uint32_t)STEERING_MAY_WALK;
    }
    if (has_halted && gap < NEAR_GOAL && self->has_travelled) {
        self->has_halt = true;
        self->halts_at = fmaxf(gap, 0.0F) + HALTED;
        if (objects == STEERING_TRAVELLING) {
            steer(self);
        }
    } else if (gap >= NEAR_GOAL && has_halted == (objects == STEERING_TRAVELLING)) {
        steer(self);
    }
    self->has_travelled |= !has_halted;
}

/* One that is still turning to face its goal may set off before its next position. */
static bool knows_pace(const remote *self) {
    const predictor *ahead = &self->follower.predictor;
    motion_command forward = ahead->course.body.motion.forward.command;
    if (ahead->course.steering.stage == STEERING_FACING) {
        forward = predictor_peek(ahead, follower_now(&self->follower)).body.motion.forward.command;
    }
    return learned_gait_knows(&self->gait, forward);
}

static unscored_reason find_reason(const remote *self, report_cause cause) {
    const course *runner = &self->follower.predictor.course;
    if (cause != CAUSE_UPDATE) {
        return cause == CAUSE_TELEPORT ? UNSCORED_TELEPORT : UNSCORED_FORCED;
    }
    if (!self->has_motion) {
        return UNSCORED_MOTION_UNKNOWN;
    }
    if (self->is_controlled) {
        return UNSCORED_SERVER_CONTROL;
    }
    if (self->motion.is_sticky && runner->steering.stage == STEERING_DONE) {
        return UNSCORED_STICKY;
    }
    return self->learns_gait && !knows_pace(self) ? UNSCORED_SPEED_UNKNOWN : SCORED;
}

static report_cause find_cause(const remote *self, const server_position *update) {
    if (self->has_position_stamps && update->stamps.teleport != self->stamps.teleport) {
        return CAUSE_TELEPORT;
    }
    bool is_forced = update->stamps.force_position != self->stamps.force_position;
    return self->has_position_stamps && is_forced ? CAUSE_FORCED : CAUSE_UPDATE;
}

static bool is_reliable(const remote *self, double since) {
    return self->follower.scene->unreliable_until < since ||
           self->follower.scene->unreliable_until == 0.0;
}

static sighting sight(const remote *self, const server_position *update, double time) {
    const motion_state *state = &self->motion.state;
    const course *runner = &self->follower.predictor.course;
    float turn_speed = fabsf(state->turn.speed);
    report_cause cause = find_cause(self, update);
    bool is_still = motion_is_stationary(state) && runner->travelled == 0.0F &&
                    vec3_is_zero(vec3_horizontal(runner->body.velocity));
    return (sighting){
        .fix = {.time = time, .place = update->place, .on_ground = update->on_ground},
        .cause = cause,
        .reason = find_reason(self, cause),
        .is_controlled = !self->motion.is_autonomous && is_still,
        .is_mouse_turn = state->turn.command != MOTION_NONE && turn_speed != WALKING_TURN &&
                         turn_speed != MOTION_RUNNING_TURN_FACTOR,
        .starts_turn = self->has_held && self->held.state.turn.command != MOTION_NONE,
        .ignores_heading = !is_player(self),
        .doubt = is_still && self->follower.jump.is_open && self->is_launch_sure &&
                         is_reliable(self, self->follower.predictor.last.time)
                     ? NULL
                     : "another player's keys and timing are known only as the server relays them",
    };
}

void remote_hear_position(remote *self, const server_position *update, bool is_late) {
    line_writer *out = follower_lines(&self->follower);
    const predictor *ahead = &self->follower.predictor;
    note_instance(self, update->stamps.instance);
    if (!self->has_position_stamps) {
        self->position_sequence = update->sequence;
    }
    if (is_stale(self, "position_sequence", &self->position_sequence, update->sequence, is_late)) {
        line_writer_add_unscored(out, self->follower.id, CAUSE_UPDATE, UNSCORED_STALE_SEQUENCE,
                                 &update->place);
        return;
    }
    if (self->has_held && line_writer_now(out) - self->held_time > SAME_INSTANT) {
        release_held(self);
    }
    sighting seen = sight(self, update, self->has_held ? self->held_time : line_writer_now(out));
    bool was_placed = ahead->has_fix && seen.cause == CAUSE_UPDATE;
    vec3 moved = vec3_horizontal(position_offset(ahead->last.place, update->place));
    bool has_turned = fabsf(heading_difference(position_heading(update->place),
                                               position_heading(ahead->last.place))) > LEAST_TURN;
    pace_lesson lesson =
        was_placed && self->learns_gait ? find_lesson(self, &seen.fix, moved) : (pace_lesson){0};
    self->was_scored = follower_see(&self->follower, &seen).reason == SCORED;
    if (lesson.command != MOTION_NONE) {
        learned_gait_learn(&self->gait, lesson.command, lesson.amount, lesson.seconds);
        predictor_apply(&self->follower.predictor, repeat_motion, NULL);
    }

    self->stamps = update->stamps;
    self->has_position_stamps = true;
    self->was_moving = was_placed && (vec3_length(moved) > HALTED || has_turned);
    if (self->has_held) {
        self->has_held = false;
        obey(self, &self->held, self->held_time);
    }
    if (self->motion.is_autonomous || (!self->motion.is_order && !self->was_moving)) {
        self->is_controlled = false;
    } else if (self->motion.is_order && !is_player(self)) {
        follow_order(self, moved, was_placed);
    }
}
