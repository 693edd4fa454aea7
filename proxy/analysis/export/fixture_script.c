#include "proxy/analysis/export/fixture_script.h"

#include "physics/motion/rates.h"
#include "proxy/analysis/findings/flight.h"
#include "proxy/game/script/command_json.h"
#include "proxy/support/base/json.h"

enum { HIGHEST_SKILL = 5000, MICROSECOND_DECIMALS = 6, RISE_DECIMALS = 5 };

typedef struct script_writer {
    fixture_script *out;
    const trajectory *body;
    double from;
    unsigned jump_skill;

    /* As the lines so far have left them. */
    float run_rate;
    position on_floor;
    vec3 rise; /* metres of the floor's height for each metre east and north */
    bool is_charging;
    bool is_lost; /* it was put in the air, at an unknown velocity, and has not landed */
} script_writer;

static void add_point(text *out, position place) {
    json_id(out, "cell", place.cell);
    json_f32(out, "x", place.frame.origin.x);
    json_f32(out, "y", place.frame.origin.y);
    json_f32(out, "z", place.frame.origin.z);
}

static void add_pose(text *out, const trajectory_pose *pose) {
    add_point(out, pose->place);
    json_f32(out, "heading", position_heading(pose->place));
    json_integer(out, "ground", pose->footing == FOOTING_GROUND);
}

static void add_moment(const script_writer *self, text *out, trajectory_moment when) {
    json_key(out, "t");
    text_add_fixed(out, when.t - self->from, MICROSECOND_DECIMALS);
    json_integer(out, "packet", (int64_t)when.item);
}

static int64_t tick_at(const script_writer *self, double t) {
    return llround((t - self->from) * PHYSICS_TICK_RATE);
}

static text *begin_input(script_writer *self, trajectory_moment when) {
    text *out = &self->out->inputs;
    json_open(out, NULL, '{');
    json_integer(out, "k", tick_at(self, when.t));
    add_moment(self, out, when);
    self->out->input_count++;
    return out;
}

/* ---- Keys and jumps ---- */

static void add_hold(text *out, const char *key, motion_hold hold) {
    if (hold != MOTION_HOLD_UNSET) {
        json_string(out, key, hold == MOTION_HOLD_RUN ? "Run" : "None");
    }
}

static void add_slot(text *out, const char *key, const char *hold_key, const char *speed_key,
                     motion_raw_slot slot) {
    if (slot.command == MOTION_NONE || slot.command == MOTION_READY) {
        return;
    }
    json_command(out, key, slot.command);
    add_hold(out, hold_key, slot.hold);
    if (slot.speed != 0.0F && slot.speed != 1.0F && isfinite(slot.speed)) {
        json_f32(out, speed_key,
                 fminf(fmaxf(slot.speed, -MOTION_FACTOR_LIMIT), MOTION_FACTOR_LIMIT));
    }
}

static motion_raw_slot key_for(motion_slot seen, motion_command right, motion_command left) {
    return (motion_raw_slot){.command = seen.command == MOTION_NONE ? MOTION_NONE
                                        : seen.speed < 0.0F         ? left
                                                                    : right};
}

/* The speed that makes a key give what was seen, or 0 if it does so anyway. */
static float speed_for(motion_slot seen, motion_slot given) {
    const float speed = given.speed != 0.0F ? seen.speed / given.speed : 1.0F;
    return fabsf(speed - 1.0F) > TOLERANCE_FACTOR ? speed : 0.0F;
}

/* The keys behind a motion that a server relayed. */
static motion_raw keys_for(const motion_state *seen, float run_rate) {
    const motion_command forward = seen->forward.command;
    motion_raw keys = {
        .hold = MOTION_HOLD_NONE,
        .style = seen->style,
        .forward = forward == MOTION_RUN_FORWARD || forward == MOTION_WALK_FORWARD
                       ? key_for(seen->forward, MOTION_WALK_FORWARD, MOTION_WALK_BACKWARDS)
                       : (motion_raw_slot){.command = forward},
        .sidestep = key_for(seen->sidestep, MOTION_SIDESTEP_RIGHT, MOTION_SIDESTEP_LEFT),
        .turn = key_for(seen->turn, MOTION_TURN_RIGHT, MOTION_TURN_LEFT)};
    motion_state given = motion_interpret(&keys, run_rate);
    const bool is_faster = speed_for(seen->forward, given.forward) > 1.0F ||
                           speed_for(seen->sidestep, given.sidestep) > 1.0F ||
                           speed_for(seen->turn, given.turn) > 1.0F;
    const bool walks = forward == MOTION_WALK_FORWARD && seen->forward.speed > 0.0F;
    if (forward == MOTION_RUN_FORWARD || (is_faster && !walks)) {
        keys.hold = MOTION_HOLD_RUN;
        given = motion_interpret(&keys, run_rate);
    }
    keys.forward.speed = speed_for(seen->forward, given.forward);
    keys.sidestep.speed = speed_for(seen->sidestep, given.sidestep);
    keys.turn.speed = speed_for(seen->turn, given.turn);
    return keys;
}

static void add_keys(script_writer *self, trajectory_moment when, const trajectory_action *action) {
    const motion_raw keys = self->body->kind == TRAJECTORY_OBSERVED
                                ? keys_for(&action->state, fmaxf(self->run_rate, 1.0F))
                                : action->keys;
    if (action->is_charging && !self->is_charging) {
        json_bool(begin_input(self, when), "charge", true);
        text_add(&self->out->inputs, "}\n");
    }
    text *out = begin_input(self, when);
    json_open(out, "raw", '{');
    add_hold(out, "hold", keys.hold);
    if (keys.style != MOTION_NONE && keys.style != MOTION_NON_COMBAT) {
        json_id(out, "style", keys.style);
    }
    add_slot(out, "forward", "forward_hold", "forward_speed", keys.forward);
    add_slot(out, "sidestep", "sidestep_hold", "sidestep_speed", keys.sidestep);
    add_slot(out, "turn", "turn_hold", "turn_speed", keys.turn);
    text_add(out, "}}\n");
}

/* The jump's extent, or for an observed one, that which gives its height with the header's skill.
 */
static float extent_of(const script_writer *self, const trajectory_action *jump) {
    const float share = jump->velocity.z / rates_jump_speed(self->jump_skill, 0.0F, 1.0F);
    return fminf(fmaxf(self->body->kind == TRAJECTORY_OBSERVED ? share * share : jump->extent, 0),
                 1);
}

static void add_jump(script_writer *self, trajectory_moment when, const trajectory_action *jump) {
    const quaternion facing = trajectory_estimate_at(self->body, when.t).place.frame.rotation;
    const vec3 launch = self->body->kind == TRAJECTORY_OBSERVED
                            ? quaternion_unrotate(facing, jump->velocity)
                            : jump->velocity;
    text *out = begin_input(self, when);
    json_f32(out, "jump", extent_of(self, jump));
    json_open(out, "launch", '[');
    json_f32(out, NULL, launch.x + 0.0F);
    json_f32(out, NULL, launch.y + 0.0F);
    json_f32(out, NULL, launch.z);
    text_add(out, "]}\n");
}

/* The least skill at which a character with no burden jumps as high as the body did. */
static unsigned jump_skill_of(const trajectory *body) {
    const trajectory_action *highest = NULL;
    for (size_t i = 0; i < body->action_count; i++) {
        const trajectory_action *action = &body->actions[i];
        if (action->is_jump && (highest == NULL || action->velocity.z > highest->velocity.z)) {
            highest = action;
        }
    }
    unsigned skill = 0;
    while (
        highest != NULL && skill < HIGHEST_SKILL &&
        rates_jump_speed(skill, 0.0F, body->kind == TRAJECTORY_OBSERVED ? 1.0F : highest->extent) <
            highest->velocity.z - TOLERANCE_FACTOR) {
        skill++;
    }
    return skill;
}

/* ---- What happens to the body ---- */

/* The first pose from `pose` on that stands, or NULL. */
static const trajectory_pose *next_on_ground(const trajectory *body, const trajectory_pose *pose) {
    enum { MOST_IN_THE_AIR = 64 };
    const trajectory_pose *end = body->poses + body->pose_count;
    for (int i = 0; pose < end && i < MOST_IN_THE_AIR; pose++, i++) {
        if (pose->footing == FOOTING_GROUND) {
            return pose;
        }
    }
    return NULL;
}

/* The floor from this pose to the next that stands, if the last one laid does not pass both. */
static void add_floor(script_writer *self, const trajectory_pose *pose, bool is_placed) {
    const trajectory_pose *next = next_on_ground(self->body, pose + 1);
    if (pose->footing != FOOTING_GROUND && (!is_placed || next == NULL)) {
        return;
    }
    const position here = pose->footing == FOOTING_GROUND ? pose->place : next->place;
    const position there = next != NULL && next->placed == NULL ? next->place : here;
    const vec3 ends[] = {position_offset(self->on_floor, here),
                         position_offset(self->on_floor, there)};
    if (fabsf(ends[0].z - vec3_dot(ends[0], self->rise)) < TOLERANCE_FIT &&
        fabsf(ends[1].z - vec3_dot(ends[1], self->rise)) < TOLERANCE_FIT) {
        return;
    }
    const vec3 way = position_offset(here, there);
    const bool is_walkable =
        vec3_length(vec3_horizontal(way)) > PHYSICS_WALKABLE_Z * vec3_length(way);
    self->rise = is_walkable ? vec3_scale(vec3_horizontal(way),
                                          way.z / vec3_length_squared(vec3_horizontal(way)))
                             : VEC3_ZERO;
    self->on_floor = is_walkable ? here : there;
    position point = self->on_floor;
    point.frame.origin.z -= PHYSICS_FOOT_CLEARANCE;
    text *out = begin_input(self, pose->when);
    json_open(out, "floor", '{');
    add_point(out, point);
    json_rounded(out, "rise_x", self->rise.x, RISE_DECIMALS);
    json_rounded(out, "rise_y", self->rise.y, RISE_DECIMALS);
    text_add(out, "}}\n");
}

/* A jump from the very tick of a landing is lost by a body that lands a tick later. */
static bool jumps_on_landing(const trajectory *body, const trajectory_pose *pose) {
    const trajectory_action *jump = trajectory_jump_near(body, pose->when.t, TOLERANCE_TICK);
    for (size_t i = jump != NULL ? (size_t)(jump - body->actions) : 0;
         i-- > 0 && body->actions[i].when.t > jump->when.t - TOLERANCE_ANIMATION;) {
        const trajectory_action *before = &body->actions[i];
        if (before->is_jump) {
            const position launch = trajectory_estimate_at(body, before->when.t).place;
            const double flight =
                flight_seconds(before->velocity.z, position_offset(launch, pose->place).z);
            return fabs(before->when.t + flight - jump->when.t) < TOLERANCE_TIMING;
        }
    }
    return false;
}

/* Why the inputs do not lead to the pose, or NULL. */
static const char *why_placed(script_writer *self, const trajectory_pose *pose) {
    const bool is_first = pose == self->body->poses;
    const trajectory_action *held =
        trajectory_action_at(self->body, nextafter(pose->when.t, -INFINITY));
    const char *reason = pose->placed;
    if (reason == NULL && (self->is_lost || (is_first && pose->footing != FOOTING_GROUND))) {
        reason = "falling";
    } else if (reason == NULL && is_first && held != NULL &&
               (action_travels(held) || held->when.t > pose->when.t - TOLERANCE_LINK)) {
        reason = "moving";
    } else if (reason == NULL && jumps_on_landing(self->body, pose)) {
        reason = "landing";
    }
    self->is_lost = reason != NULL && pose->footing != FOOTING_GROUND;
    return reason;
}

static void add_report(script_writer *self, const trajectory_pose *pose) {
    const char *reason = why_placed(self, pose);
    text *out = &self->out->poses;
    json_open(out, NULL, '{');
    add_moment(self, out, pose->when);
    add_pose(out, pose);
    if (reason != NULL) {
        json_string(out, "placed", reason);
    }
    text_add(out, "}\n");

    const bool is_last = pose + 1 == self->body->poses + self->body->pose_count;
    if (!is_last && pose[1].run_rate > 0.0F &&
        fabsf(pose[1].run_rate - self->run_rate) > TOLERANCE_FACTOR) {
        self->run_rate = pose[1].run_rate;
        json_f32(begin_input(self, pose->when), "run_rate", self->run_rate);
        text_add(&self->out->inputs, "}\n");
    }
    add_floor(self, pose, reason != NULL);
    if (reason != NULL && (pose != self->body->poses || self->is_lost)) {
        out = begin_input(self, pose->when);
        json_open(out, "place", '{');
        add_pose(out, pose);
        text_add(out, "}}\n");
    }
}

static void add_header(script_writer *self) {
    const trajectory *body = self->body;
    text *out = &self->out->inputs;
    json_open(out, NULL, '{');
    json_key(out, "tick");
    text_add_f64(out, 1.0 / PHYSICS_TICK_RATE);
    json_integer(out, "ticks", tick_at(self, body->ends) + 1);
    if (self->run_rate > 0.0F) {
        json_f32(out, "run_rate", self->run_rate);
    }
    if (self->jump_skill > 0) {
        json_integer(out, "jump_skill", self->jump_skill);
    }
    if (body->setup != 0) {
        json_id(out, "setup", body->setup);
    }
    if (body->motion_table != 0) {
        json_id(out, "motion_table", body->motion_table);
    }
    const trajectory_action *first = trajectory_action_at(body, body->poses->when.t);
    if (first != NULL && first->state.style != MOTION_NON_COMBAT) {
        json_id(out, "style", first->state.style);
    }
    if (body->poses->footing != FOOTING_GROUND) {
        json_f32(out, "ground_height", self->on_floor.frame.origin.z - PHYSICS_FOOT_CLEARANCE);
    }
    json_open(out, "start", '{');
    add_pose(out, body->poses);
    text_add(out, "}}\n");
}

void fixture_script_write(fixture_script *self, const trajectory *body, double from) {
    const trajectory_pose *standing = next_on_ground(body, body->poses);
    script_writer writer = {.out = self,
                            .body = body,
                            .from = from,
                            .jump_skill = jump_skill_of(body),
                            .on_floor = (standing != NULL ? standing : body->poses)->place};
    for (size_t i = 0; i < body->pose_count && writer.run_rate == 0.0F; i++) {
        writer.run_rate = body->poses[i].run_rate;
    }
    add_header(&writer);
    /* The body waits at its first pose, and takes up the keys that are held by then. */
    const trajectory_action *first = trajectory_action_at(body, body->poses->when.t);
    size_t next = first != NULL ? (size_t)(first - body->actions) : 0;
    for (size_t i = 0; i < body->pose_count; i++) {
        add_report(&writer, &body->poses[i]);
        const double until = i + 1 < body->pose_count ? body->poses[i + 1].when.t : INFINITY;
        for (; next < body->action_count && body->actions[next].when.t < until; next++) {
            const trajectory_action *action = &body->actions[next];
            const bool is_early = action->when.t < body->poses->when.t;
            if (!action->is_jump || action == first) {
                add_keys(&writer, is_early ? body->poses->when : action->when, action);
            }
            if (action->is_jump && !is_early) {
                add_jump(&writer, action->when, action);
            }
            writer.is_charging = action->is_charging;
        }
    }
}
