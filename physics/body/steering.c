#include "physics/body/steering.h"

/* Degrees off course that a travelling body puts up with. From the client and ACE alike. */
#define COURSE_TOLERANCE 20.0F

/* Metres. ACE counts a body as arrived once it is this near and getting no nearer. */
#define OVERSHOOT_REACH 1.0F

static bool has_flag(const steering *self, uint32_t flag) {
    return (self->order.flags & flag) != 0;
}

static float bearing(const steering *self, const body *mover) {
    return heading_of(position_offset(mover->place, self->order.target));
}

static float distance_left(const steering *self, const body *mover) {
    float between = vec3_length(position_offset(mover->place, self->order.target));
    return has_flag(self, STEERING_USE_SPHERES) ? between - self->order.radii : between;
}

static void press(steering *self, body *mover, motion_raw_slot *slot, motion_command command) {
    if (slot->command != command) {
        *slot = (motion_raw_slot){command, MOTION_HOLD_UNSET, self->order.speed};
        body_set_keys(mover, &self->keys);
    }
}

static void release_keys(steering *self, body *mover) {
    press(self, mover, &self->keys.forward, MOTION_NONE);
    press(self, mover, &self->keys.turn, MOTION_NONE);
}

static motion_command turn_for(float degrees_right) {
    return degrees_right > 0.0F ? MOTION_TURN_RIGHT : MOTION_TURN_LEFT;
}

/* The forward command that the order calls for at this distance, or MOTION_NONE. */
static motion_command way_to_go(const steering *self, float distance, bool *is_retreating) {
    bool away = has_flag(self, STEERING_MOVE_AWAY);
    bool towards = has_flag(self, STEERING_MOVE_TOWARDS) || !away;
    *is_retreating = !(towards && distance > self->order.distance);
    if (!*is_retreating) {
        return MOTION_WALK_FORWARD;
    }
    if (away && distance < self->order.min_distance) {
        return towards ? MOTION_WALK_BACKWARDS : MOTION_WALK_FORWARD;
    }
    return MOTION_NONE;
}

static bool should_run(const steering *self, const body *mover, float distance) {
    if (has_flag(self, STEERING_MAY_CHARGE) && mover->def.rules == BODY_RULES_RETAIL) {
        return true;
    }
    bool is_far = distance - self->order.distance > self->order.run_beyond;
    return has_flag(self, STEERING_MAY_RUN) && (is_far || !has_flag(self, STEERING_MAY_WALK));
}

static void finish_travel(steering *self, body *mover) {
    release_keys(self, mover);
    if (self->order.hold != MOTION_HOLD_UNSET) {
        self->keys.hold = self->order.hold;
    }
    self->facing = self->final_heading;
    self->stage = has_flag(self, STEERING_USE_FINAL_HEADING) ? STEERING_FINISHING : STEERING_DONE;
}

static void begin_travel(steering *self, body *mover) {
    float distance = distance_left(self, mover);
    motion_command command = way_to_go(self, distance, &self->is_retreating);
    if (command == MOTION_NONE) {
        finish_travel(self, mover);
        return;
    }
    self->stage = STEERING_TRAVELLING;
    self->last_distance = distance;
    self->keys.hold = should_run(self, mover, distance) ? MOTION_HOLD_RUN : MOTION_HOLD_NONE;
    press(self, mover, &self->keys.forward, command);
}

/* A turn on the spot waits for the links to end, runs past its heading, and is then set on it. */
static void turn_on_the_spot(steering *self, body *mover) {
    float to_go = heading_difference(self->facing, position_heading(mover->place));
    motion_command held = self->keys.turn.command;
    if (held == MOTION_NONE && gait_is_linking(&mover->gait)) {
        return;
    }
    if (fabsf(to_go) > PHYSICS_EPSILON && (held == MOTION_NONE || held == turn_for(to_go))) {
        press(self, mover, &self->keys.turn, turn_for(to_go));
        return;
    }
    mover->place.frame.rotation = quaternion_from_heading(self->facing);
    release_keys(self, mover);
    if (self->stage == STEERING_FACING) {
        begin_travel(self, mover);
    } else {
        self->stage = STEERING_DONE;
    }
}

/* ACE ends a correction by setting the body exactly on course. */
static void correct_course(steering *self, body *mover) {
    bool has_back_turned = self->is_retreating && self->keys.forward.command == MOTION_WALK_FORWARD;
    float course = bearing(self, mover) + (has_back_turned ? 180.0F : 0.0F);
    float off_course = heading_difference(course, position_heading(mover->place));
    bool may_turn = !gait_is_linking(&mover->gait);
    if (may_turn && fabsf(off_course) > COURSE_TOLERANCE) {
        press(self, mover, &self->keys.turn, turn_for(off_course));
        return;
    }
    if (may_turn && self->keys.turn.command != MOTION_NONE && mover->def.rules == BODY_RULES_ACE) {
        mover->place.frame.rotation = quaternion_from_heading(course);
    }
    press(self, mover, &self->keys.turn, MOTION_NONE);
}

static bool has_arrived(const steering *self, const body *mover, float distance) {
    if (self->is_retreating) {
        return distance >= self->order.min_distance;
    }
    bool has_overshot = mover->def.rules == BODY_RULES_ACE &&
                        !has_flag(self, STEERING_USE_SPHERES) && distance < OVERSHOOT_REACH &&
                        distance > self->last_distance;
    return distance <= self->order.distance || has_overshot;
}

static void travel(steering *self, body *mover) {
    correct_course(self, mover);
    float distance = distance_left(self, mover);
    float from_start = vec3_length(position_offset(self->start, mover->place));
    if (has_arrived(self, mover, distance)) {
        finish_travel(self, mover);
    } else if (self->order.fail_distance > 0.0F && from_start > self->order.fail_distance) {
        release_keys(self, mover);
        self->stage = STEERING_DONE;
    }
    self->last_distance = distance;
}

steering steering_begin(body *mover, const steering_order *order) {
    steering self = {.order = *order,
                     .start = mover->place,
                     .keys = {.hold = order->hold, .style = mover->motion.style}};
    body_set_keys(mover, &self.keys);

    bool is_relative =
        order->kind == STEERING_MOVE_TO_OBJECT || order->kind == STEERING_TURN_TO_OBJECT;
    float heading = isfinite(order->heading) ? order->heading : 0.0F;
    self.final_heading = heading_wrap(heading + (is_relative ? bearing(&self, mover) : 0.0F));

    if (order->kind == STEERING_TURN_TO_OBJECT || order->kind == STEERING_TURN_TO_HEADING) {
        self.stage = STEERING_FINISHING;
        self.facing = self.final_heading;
    } else if (way_to_go(&self, distance_left(&self, mover), &self.is_retreating) != MOTION_NONE) {
        self.stage = STEERING_FACING;
        self.facing = bearing(&self, mover);
    } else {
        finish_travel(&self, mover);
    }
    steering_update(&self, mover);
    return self;
}

void steering_update(steering *self, body *mover) {
    if (self->stage == STEERING_DONE || !mover->footing.contact) {
        return;
    }
    if (self->stage == STEERING_TRAVELLING) {
        travel(self, mover);
    } else {
        turn_on_the_spot(self, mover);
    }
}
