#include "physics/motion/motion.h"

static const motion_slot empty_slot = {MOTION_NONE, 1.0F};

static float within(float value, float limit) {
    if (value > limit) {
        return limit;
    }
    return value < -limit ? -limit : value;
}

/* Left is right, negated. */
static motion_slot mirror_left(motion_slot slot) {
    switch (slot.command) {
    case MOTION_TURN_LEFT:
        return (motion_slot){MOTION_TURN_RIGHT, -slot.speed};
    case MOTION_SIDESTEP_LEFT:
        return (motion_slot){MOTION_SIDESTEP_RIGHT, -slot.speed};
    default:
        return slot;
    }
}

static motion_slot at_a_walk(motion_slot key) {
    motion_slot slot = mirror_left(key);
    switch (slot.command) {
    case MOTION_WALK_BACKWARDS:
        return (motion_slot){MOTION_WALK_FORWARD, slot.speed * -MOTION_BACKWARDS_FACTOR};
    case MOTION_SIDESTEP_RIGHT:
        return (motion_slot){slot.command, slot.speed * MOTION_SIDESTEP_FACTOR};
    default:
        return slot;
    }
}

/* There is no running backwards, only a faster walk; and a literal RunForward is left alone. */
static motion_slot at_a_run(motion_slot walk, float run_rate) {
    switch (walk.command) {
    case MOTION_WALK_FORWARD:
        return (motion_slot){walk.speed > 0.0F ? MOTION_RUN_FORWARD : MOTION_WALK_FORWARD,
                             walk.speed * run_rate};
    case MOTION_SIDESTEP_RIGHT:
        return (motion_slot){walk.command,
                             within(walk.speed * run_rate, MOTION_SIDESTEP_FACTOR_LIMIT)};
    case MOTION_TURN_RIGHT:
        return (motion_slot){walk.command, walk.speed * MOTION_RUNNING_TURN_FACTOR};
    default:
        return walk;
    }
}

static motion_slot interpret_slot(motion_raw_slot key, motion_hold overall, float run_rate) {
    motion_slot walk = at_a_walk((motion_slot){key.command, key.speed == 0.0F ? 1.0F : key.speed});
    motion_hold hold = key.hold == MOTION_HOLD_UNSET ? overall : key.hold;
    return hold == MOTION_HOLD_RUN ? at_a_run(walk, run_rate) : walk;
}

static motion_slot normalize_slot(motion_slot slot) {
    if (slot.command == MOTION_NONE) {
        return empty_slot;
    }
    slot.speed = isfinite(slot.speed) ? within(slot.speed, MOTION_FACTOR_LIMIT) : 1.0F;
    return mirror_left(slot);
}

motion_state motion_at_rest(void) {
    return (motion_state){MOTION_NON_COMBAT, {MOTION_READY, 1.0F}, empty_slot, empty_slot};
}

motion_state motion_normalize(motion_state state) {
    if (!motion_is_style(state.style) || state.style == 0x80000000U /* index 0: "none" */) {
        state.style = MOTION_NON_COMBAT;
    }
    state.forward = normalize_slot(state.forward);
    if (state.forward.command == MOTION_NONE) {
        state.forward.command = MOTION_READY;
    }
    state.sidestep = normalize_slot(state.sidestep);
    state.turn = normalize_slot(state.turn);
    return state;
}

motion_state motion_interpret(const motion_raw *raw, float run_rate) {
    return motion_normalize((motion_state){
        .style = raw->style,
        .forward = interpret_slot(raw->forward, raw->hold, run_rate),
        .sidestep = interpret_slot(raw->sidestep, raw->hold, run_rate),
        .turn = interpret_slot(raw->turn, raw->hold, run_rate),
    });
}

motion_state motion_relayed_by_ace(const motion_raw *raw, float run_rate) {
    motion_raw keys = {
        .hold = raw->hold,
        .style = raw->style,
        .forward.command = raw->forward.command,
        .sidestep.command = raw->sidestep.command,
        .turn.command = raw->turn.command,
    };
    if (raw->turn.speed != 0.0F && raw->turn.speed <= MOTION_RUNNING_TURN_FACTOR) {
        keys.turn.speed = raw->turn.speed;
        keys.turn.hold = MOTION_HOLD_NONE;
    }
    return motion_interpret(&keys, run_rate);
}

bool motion_is_stationary(const motion_state *state) {
    return state->forward.command != MOTION_WALK_FORWARD &&
           state->forward.command != MOTION_RUN_FORWARD && state->sidestep.command == MOTION_NONE;
}

vec3 motion_launch_velocity(const motion_state *state, float run_rate) {
    vec3 velocity = VEC3_ZERO;
    if (state->sidestep.command == MOTION_SIDESTEP_RIGHT) {
        velocity.x = MOTION_SIDESTEP_SPEED * state->sidestep.speed;
    }
    if (state->forward.command == MOTION_WALK_FORWARD) {
        velocity.y = MOTION_WALK_SPEED * state->forward.speed;
    } else if (state->forward.command == MOTION_RUN_FORWARD) {
        velocity.y = MOTION_RUN_SPEED * state->forward.speed;
    }
    float limit = MOTION_RUN_SPEED * run_rate;
    return vec3_length(velocity) > limit ? vec3_scale(vec3_normalize(velocity), limit) : velocity;
}
