#include "proxy/analysis/diff/reading/trajectory.h"

#include "proxy/support/base/memory.h"

#include <stdlib.h>

enum { PART_FORWARD, PART_SIDESTEP, PART_TURN, PART_STYLE, PART_CHARGE, PART_COUNT };
enum { FORWARD_NONE, FORWARD_WALK, FORWARD_RUN, FORWARD_BACK, FORWARD_OTHER };
enum { SIDE_NONE, SIDE_RIGHT, SIDE_LEFT };
enum { PART_LIMIT = 250 }; /* leaves room to add 1 within a byte */

void trajectory_add_pose(trajectory *self, trajectory_pose pose) {
    self->poses = memory_grow(self->poses, &self->pose_capacity, self->pose_count + 1, sizeof pose);
    self->poses[self->pose_count++] = pose;
}

void trajectory_add_action(trajectory *self, trajectory_action action) {
    self->actions =
        memory_grow(self->actions, &self->action_capacity, self->action_count + 1, sizeof action);
    self->actions[self->action_count++] = action;
    self->has_keys |= !action.is_jump;
}

void trajectory_add_sweep(trajectory *self, trajectory_sweep swept) {
    self->sweeps =
        memory_grow(self->sweeps, &self->sweep_capacity, self->sweep_count + 1, sizeof swept);
    self->sweeps[self->sweep_count++] = swept;
}

trajectory_message trajectory_keep_message(trajectory *self, const uint8_t *bytes, size_t size) {
    text_add_bytes(&self->messages, bytes, size);
    return (trajectory_message){self->messages.size - size, size};
}

void trajectory_destroy(trajectory *self) {
    free(self->poses);
    free(self->actions);
    free(self->sweeps);
    text_free(&self->messages);
    free(self);
}

/* ---- Gestures ---- */

static unsigned part_of(trajectory_gesture whole, int part) {
    return (unsigned)(whole >> 8 * part) & 0xFFU;
}

static trajectory_gesture forward_part(motion_slot slot) {
    if (slot.command == MOTION_READY) {
        return FORWARD_NONE;
    }
    if (slot.command != MOTION_WALK_FORWARD && slot.command != MOTION_RUN_FORWARD) {
        return FORWARD_OTHER + slot.command % (PART_LIMIT - FORWARD_OTHER);
    }
    if (slot.speed < 0.0F) {
        return FORWARD_BACK;
    }
    return slot.command == MOTION_RUN_FORWARD ? FORWARD_RUN : FORWARD_WALK;
}

static trajectory_gesture side_part(motion_slot slot) {
    if (slot.command == MOTION_NONE) {
        return SIDE_NONE;
    }
    return slot.speed < 0.0F ? SIDE_LEFT : SIDE_RIGHT;
}

/* While a standing long jump charges, forward and sidestep are neither performed nor relayed. */
static trajectory_gesture gesture_of(const trajectory_action *action) {
    const motion_state *state = &action->state;
    const trajectory_gesture travel = forward_part(state->forward) | side_part(state->sidestep)
                                                                         << 8;
    const trajectory_gesture style =
        state->style == MOTION_NON_COMBAT ? 0 : 1 + state->style % PART_LIMIT;
    return (action->is_charging ? (trajectory_gesture)1 << 8 * PART_CHARGE : travel) |
           side_part(state->turn) << 8 * PART_TURN | style << 8 * PART_STYLE |
           (action->is_jump ? GESTURE_JUMP : 0);
}

static trajectory_gesture change_between(trajectory_gesture before, trajectory_gesture after) {
    trajectory_gesture change = after & GESTURE_JUMP;
    for (int part = 0; part < PART_COUNT && change != GESTURE_JUMP; part++) {
        if (part_of(before, part) != part_of(after, part)) {
            change |= (trajectory_gesture)(part_of(after, part) + 1) << 8 * part;
        }
    }
    return change;
}

int gesture_distance(trajectory_gesture a, trajectory_gesture b) {
    int distance = 0;
    for (trajectory_gesture unlike = a ^ b; unlike != 0; unlike >>= 8) {
        distance += (unlike & 0xFFU) != 0;
    }
    return distance;
}

static bool same_speeds(const motion_state *a, const motion_state *b) {
    return a->forward.speed == b->forward.speed && a->sidestep.speed == b->sidestep.speed &&
           a->turn.speed == b->turn.speed && a->forward.command == b->forward.command;
}

void trajectory_finish(trajectory *self) {
    trajectory_action before = {.state = motion_at_rest()};
    for (size_t i = 0; i < self->action_count; i++) {
        trajectory_action *action = &self->actions[i];
        if (action->is_jump) {
            action->keys = before.keys;
            action->state = before.state;
        }
        action->held = gesture_of(action);
        action->change = change_between(before.held, action->held);
        action->is_repeat = action->change == 0 && same_speeds(&before.state, &action->state);
        before = *action;
    }
}

bool action_travels(const trajectory_action *action) {
    const unsigned forward = part_of(action->held, PART_FORWARD);
    return (forward != FORWARD_NONE && forward < FORWARD_OTHER) ||
           part_of(action->held, PART_SIDESTEP) != SIDE_NONE;
}

bool action_turns(const trajectory_action *action) {
    return part_of(action->held, PART_TURN) != SIDE_NONE;
}

void action_add_name(text *out, const trajectory_action *action) {
    static const char *const forwards[] = {NULL, "walk", "run", "back", "pose"};
    static const char *const sidesteps[] = {NULL, "sidestep right", "sidestep left"};
    static const char *const turns[] = {NULL, "turn right", "turn left"};
    const unsigned forward = part_of(action->held, PART_FORWARD);
    const char *const words[] = {
        action->is_jump ? "jump" : NULL,
        action->is_charging ? "charge" : NULL,
        forwards[forward < FORWARD_OTHER ? forward : FORWARD_OTHER],
        sidesteps[part_of(action->held, PART_SIDESTEP)],
        turns[part_of(action->held, PART_TURN)],
    };
    const size_t start = out->size;
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (words[i] != NULL) {
            text_printf(out, "%s%s", out->size > start ? " + " : "", words[i]);
        }
    }
    text_add(out, out->size > start ? "" : "still");
}

/* ---- Time and place ---- */

/* Poses and actions both begin with their moment. */
static size_t count_until(const void *items, size_t count, size_t size, double t) {
    size_t low = 0;
    while (low < count) {
        const size_t middle = low + (count - low) / 2;
        if (((const trajectory_moment *)((const char *)items + middle * size))->t <= t) {
            low = middle + 1;
        } else {
            count = middle;
        }
    }
    return low;
}

size_t trajectory_poses_until(const trajectory *self, double t) {
    return count_until(self->poses, self->pose_count, sizeof(trajectory_pose), t);
}

const trajectory_action *trajectory_action_at(const trajectory *self, double t) {
    const size_t count =
        count_until(self->actions, self->action_count, sizeof(trajectory_action), t);
    return count > 0 ? &self->actions[count - 1] : NULL;
}

void trajectory_cut(trajectory *self, double from, double to) {
    size_t kept = 0;
    for (size_t i = 0; i < self->pose_count; i++) {
        if (self->poses[i].when.t >= from && self->poses[i].when.t <= to) {
            self->poses[kept++] = self->poses[i];
        }
    }
    self->pose_count = kept;
    self->sweep_count = kept = 0;
    for (size_t i = 0; i < self->action_count && self->actions[i].when.t <= to; i++) {
        trajectory_action action = self->actions[i];
        if (action.when.t < from) {
            action.when.t = from;
            action.is_jump = action.has_velocity = false;
            action.held &= ~GESTURE_JUMP;
            action.is_repeat = true;
            action.message = (trajectory_message){0};
            kept = 0;
        }
        self->actions[kept++] = action;
    }
    self->action_count = kept;
    self->begins = fmax(self->begins, from);
    self->ends = fmin(self->ends, to);
}

bool trajectory_is_placed(const trajectory *self, double from, double to) {
    enum { MOST_POSES = 256 }; /* of reports, minutes' worth; a denser trace has none placed */
    const size_t first = trajectory_poses_until(self, from);
    const size_t end = trajectory_poses_until(self, to);
    for (size_t i = first; i < end && i < first + MOST_POSES; i++) {
        if (self->poses[i].placed != NULL) {
            return true;
        }
    }
    return false;
}

const trajectory_action *trajectory_jump_near(const trajectory *self, double t, double seconds) {
    enum { MOST_ACTIONS = 64 }; /* far more than fingers can make in a moment */
    const size_t first =
        count_until(self->actions, self->action_count, sizeof(trajectory_action), t - seconds);
    const trajectory_action *nearest = NULL;
    for (size_t i = first; i < self->action_count && i < first + MOST_ACTIONS; i++) {
        const trajectory_action *action = &self->actions[i];
        if (action->is_jump && fabs(action->when.t - t) <= seconds) {
            nearest = action;
            seconds = fabs(action->when.t - t);
        }
    }
    return nearest;
}

trajectory_estimate trajectory_estimate_at(const trajectory *self, double t) {
    const size_t count = trajectory_poses_until(self, t);
    const trajectory_pose *before = &self->poses[count > 0 ? count - 1 : 0];
    const trajectory_pose *after = &self->poses[count < self->pose_count ? count : count - 1];
    const trajectory_pose *nearest = t - before->when.t <= after->when.t - t ? before : after;
    const double seconds = after->when.t - before->when.t;
    trajectory_estimate estimate = {nearest->place, nearest, fabs(t - nearest->when.t), 0.0F,
                                    seconds};
    if (seconds > 0.0) {
        const vec3 way = position_offset(before->place, after->place);
        const float share = (float)((t - nearest->when.t) / seconds);
        estimate.place.frame.origin = vec3_add_scaled(nearest->place.frame.origin, way, share);
        estimate.speed = (float)fmin(vec3_length(way) / seconds, 1.0e9);
    }
    return estimate;
}

vec3 trajectory_launch_in_world(const trajectory *self, const trajectory_action *jump) {
    if (self->kind == TRAJECTORY_OBSERVED || self->pose_count == 0) {
        return jump->velocity;
    }
    return quaternion_rotate(trajectory_estimate_at(self, jump->when.t).place.frame.rotation,
                             jump->velocity);
}

/* Both ends are relative to the point. */
static float distance_to_segment(vec3 from, vec3 to) {
    const vec3 way = vec3_sub(to, from);
    const float length_squared = vec3_length_squared(way);
    const float share = length_squared > 0.0F ? -vec3_dot(from, way) / length_squared : 0.0F;
    return vec3_length(vec3_add_scaled(from, way, fminf(fmaxf(share, 0.0F), 1.0F)));
}

float trajectory_distance_to_path(const trajectory *self, position place, double from, double to) {
    enum { MOST_POSES = 2048 }; /* a second or two of the fastest engine */
    vec3 last = position_offset(place, trajectory_estimate_at(self, from).place);
    float distance = vec3_length(last);
    const size_t first = trajectory_poses_until(self, from);
    const size_t end = trajectory_poses_until(self, to);
    for (size_t i = first; i <= end && i < first + MOST_POSES; i++) {
        const vec3 next = position_offset(place, i < end ? self->poses[i].place
                                                         : trajectory_estimate_at(self, to).place);
        distance = fminf(distance, distance_to_segment(last, next));
        last = next;
    }
    return distance;
}
