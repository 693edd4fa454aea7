/* A body's inputs: keys, interpreted states, actions and jumps. */
#include "physics/body/obey.h"

/* Off the ground a body can only turn, fall or die. */
static bool can_walk(const body *self) {
    return self->footing.walkable || !self->def.gravity;
}

static void start_or_stop(body *self, motion_slot slot, motion_command usual) {
    if (slot.command != MOTION_NONE) {
        gait_start(&self->gait, slot.command, slot.speed);
    } else {
        gait_stop(&self->gait, usual);
    }
}

static void obey_forward(body *self) {
    motion_slot forward = self->motion.forward;
    if (forward.command == MOTION_DEAD) {
        gait_drop_links(&self->gait);
    } else if (!can_walk(self)) {
        forward = (motion_slot){MOTION_FALLING, 1.0F};
    } else if (self->long_jump) {
        forward = (motion_slot){MOTION_READY, 1.0F};
    }
    gait_start(&self->gait, forward.command, forward.speed);
}

static void obey_sidestep(body *self) {
    if (!can_walk(self)) {
        return;
    }
    motion_slot sidestep =
        self->long_jump ? (motion_slot){MOTION_NONE, 1.0F} : self->motion.sidestep;
    start_or_stop(self, sidestep, MOTION_SIDESTEP_RIGHT);
}

static void obey_turn(body *self) {
    start_or_stop(self, self->motion.turn, MOTION_TURN_RIGHT);
}

static void obey_whole_state(body *self) {
    if (can_walk(self)) {
        gait_start(&self->gait, self->motion.style, 1.0F);
    }
    obey_forward(self);
    obey_sidestep(self);
    obey_turn(self);
}

static bool slots_differ(motion_slot a, motion_slot b) {
    return a.command != b.command || a.speed != b.speed;
}

/* One key changes one slot. The run key, or a change of stance, applies everything again. */
static void obey_key_event(body *self, const motion_state *before) {
    bool forward = slots_differ(before->forward, self->motion.forward);
    bool sidestep = slots_differ(before->sidestep, self->motion.sidestep);
    bool turn = slots_differ(before->turn, self->motion.turn);
    if (before->style != self->motion.style || (int)forward + (int)sidestep + (int)turn > 1) {
        obey_whole_state(self);
    } else if (forward && can_walk(self)) {
        obey_forward(self);
    } else if (sidestep) {
        obey_sidestep(self);
    } else if (turn) {
        obey_turn(self);
    }
}

void body_set_keys(body *self, const motion_raw *keys) {
    motion_state before = self->motion;
    self->keys = *keys;
    self->is_keyed = true;
    self->motion = motion_interpret(&self->keys, self->def.run_rate);
    if (self->def.rules == BODY_RULES_RETAIL) {
        obey_key_event(self, &before);
    } else {
        obey_whole_state(self);
    }
}

void body_set_motion(body *self, const motion_state *motion) {
    self->is_keyed = false;
    self->motion = motion_normalize(*motion);
    obey_whole_state(self);
}

void body_set_run_rate(body *self, float run_rate) {
    if (!isfinite(run_rate) || run_rate == self->def.run_rate) {
        return;
    }
    self->def.run_rate = run_rate;
    if (self->is_keyed) {
        body_set_keys(self, &self->keys);
    }
}

bool body_do_action(body *self, motion_command action, float speed) {
    bool is_sane = fabsf(speed) <= MOTION_FACTOR_LIMIT && fabsf(speed) > PHYSICS_EPSILON;
    return can_walk(self) && gait_start(&self->gait, action, is_sane ? speed : 1.0F);
}

void body_charge_jump(body *self) {
    const motion_state *motion = &self->motion;
    if (body_is_on_ground(self) && motion->forward.command == MOTION_READY &&
        motion->sidestep.command == MOTION_NONE && motion->turn.command == MOTION_NONE) {
        self->long_jump = true;
    }
}

void body_set_long_jump(body *self, bool charging) {
    if (charging != self->long_jump) {
        self->long_jump = charging;
        obey_whole_state(self);
    }
}

void body_obey_new_footing(body *self) {
    if (self->def.gravity) {
        gait_drop_links(&self->gait);
        obey_whole_state(self);
    }
}

static bool is_negligible(vec3 velocity) {
    return fabsf(velocity.x) < PHYSICS_EPSILON && fabsf(velocity.y) < PHYSICS_EPSILON &&
           fabsf(velocity.z) < PHYSICS_EPSILON;
}

/* With no key held and no jump, the body keeps the velocity that it had. */
void body_leave_ground(body *self, float upward_speed) {
    vec3 launch = motion_launch_velocity(&self->motion, self->def.run_rate);
    launch.z = upward_speed;
    if (self->def.gravity && !is_negligible(launch)) {
        self->velocity = quaternion_rotate(self->place.frame.rotation, launch);
    }
    self->footing.walkable = false;
    self->long_jump = false;
    body_obey_new_footing(self);
}

bool body_jump(body *self, float upward_speed) {
    if (!body_is_on_ground(self) || !isfinite(upward_speed)) {
        return false;
    }
    body_leave_ground(self, upward_speed);
    return true;
}

void body_launch(body *self, vec3 velocity) {
    if (!vec3_is_finite(velocity)) {
        return;
    }
    body_jump(self, velocity.z);
    self->velocity = quaternion_rotate(self->place.frame.rotation, velocity);
}
