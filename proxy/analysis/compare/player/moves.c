#include "proxy/analysis/compare/player/moves.h"

#include "physics/gait/human.h"
#include "proxy/analysis/compare/player/keys.h"

/* NULL unless the moment in hand is being scored. */
static move_tally *tally_of(const player *self) {
    line_writer *out = follower_lines(&self->follower);
    return out->keeps_scores && line_writer_is_in_span(out) ? &out->scores.moves : NULL;
}

static move_set stance_moves(motion_command style) {
    switch (style) {
    case MOTION_NONE:
    case MOTION_NON_COMBAT:
        return 0;
    case 0x8000003CU: /* HandCombat */
        return move_bit(MOVE_STANCE_UNARMED);
    case MOTION_MAGIC:
        return move_bit(MOVE_STANCE_MAGIC);
    default:
        return move_bit(motion_is_missile_style(style) ? MOVE_STANCE_MISSILE : MOVE_STANCE_MELEE);
    }
}

static bool runs(const motion_raw *keys, const motion_raw_slot *slot) {
    return (slot->hold == MOTION_HOLD_UNSET ? keys->hold : slot->hold) == MOTION_HOLD_RUN;
}

static move_set key_moves(const motion_raw *keys) {
    motion_state state = motion_interpret(keys, 1.0F);
    move_key held[3];
    const motion_raw_slot *slot = NULL;
    size_t count = 0;
    if (state.forward.command != MOTION_READY && !keys_hold_posture(keys)) {
        held[count++] = state.forward.speed > 0.0F ? MOVE_KEY_FORWARD : MOVE_KEY_BACKWARD;
        slot = &keys->forward;
    }
    move_set autorun = slot && slot->hold == MOTION_HOLD_RUN ? move_bit(MOVE_AUTORUN) : 0;
    if (state.sidestep.command != MOTION_NONE) {
        held[count++] =
            state.sidestep.speed < 0.0F ? MOVE_KEY_SIDESTEP_LEFT : MOVE_KEY_SIDESTEP_RIGHT;
        slot = &keys->sidestep;
    }
    if (state.turn.command != MOTION_NONE && !keys_turn_by_mouse(keys)) {
        held[count++] = state.turn.speed < 0.0F ? MOVE_KEY_TURN_LEFT : MOVE_KEY_TURN_RIGHT;
        slot = &keys->turn;
    }
    if (count == 0) {
        return 0;
    }
    return autorun | stance_moves(keys->style) |
           (count == 1   ? move_of_key(held[0], runs(keys, slot))
            : count == 2 ? move_of_pair(held[0], held[1])
                         : move_bit(MOVE_THREE_KEYS));
}

static move_set server_moves(const player *self) {
    const steering *order = &self->follower.predictor.course.steering;
    if (order->stage != STEERING_DONE) {
        return move_bit(order->order.kind <= STEERING_MOVE_TO_POSITION ? MOVE_WALK_TO
                                                                       : MOVE_TURN_TO);
    }
    return keys_are_down(&self->keys) && !self->control.is_idle ? move_bit(MOVE_ACTION) : 0;
}

move_set moves_in_hand(const player *self) {
    const body *mover = player_body(self);
    move_set mouse = keys_turn_by_mouse(&self->keys) ? move_bit(MOVE_MOUSE_TURN) : 0;
    if (self->follower.jump.is_open) {
        bool turns = self->keys.turn.command != MOTION_NONE;
        return self->jump_moves | (turns ? move_bit(MOVE_JUMP_TURNING) : 0);
    }
    if (self->control.is_active) {
        return server_moves(self);
    }
    if (self->long_jump || self->in_portal) {
        return 0;
    }
    move_set keyed = key_moves(&self->keys);
    const gait_sequence *playing = &mover->gait.sequence;
    move_set action = 0;
    for (uint32_t i = 0; keyed && i < playing->link_count; i++) {
        action |= motion_is_action(playing->links[i].goal) ? move_bit(MOVE_ACTION) : 0;
    }
    bool stops = !keys_are_down(&self->keys) && playing->link_count > 0 &&
                 playing->links[playing->link_count - 1].goal == MOTION_READY;
    return keyed | mouse | action | (stops ? move_bit(MOVE_STOP) : 0);
}

void moves_count(player *self, move_set moves, const follower_outcome *result) {
    move_tally *tally = tally_of(self);
    const predictor *ahead = &self->follower.predictor;
    moves |= result->reason == UNSCORED_MOUSE_TURNING ? move_bit(MOVE_MOUSE_TURN) : 0;
    moves |= self->run_key.has_said ? move_bit(MOVE_RUN_KEY) : 0;
    if (tally) {
        move_tally_begin(tally, moves & ~self->last_moves);
    }
    if (tally && result->reason == SCORED) {
        move_tally_add_sample(tally, moves, ahead->miss, ahead->heading_miss);
    } else if (tally) {
        move_tally_add_unscored(tally, moves);
    }
    self->last_moves = moves;
}

void moves_launch(player *self, vec3 velocity) {
    const motion_raw *keys = &self->keys;
    move_kind kind = MOVE_JUMP_STANDING;
    if (vec3_length(vec3_horizontal(velocity)) > PHYSICS_REST_SPEED) {
        kind = self->long_jump                          ? MOVE_JUMP_LONG
               : fabsf(velocity.x) > PHYSICS_REST_SPEED ? MOVE_JUMP_SIDEWAYS
               : velocity.y < 0.0F                      ? MOVE_JUMP_BACKWARD
               : runs(keys, &keys->forward)             ? MOVE_JUMP_RUNNING
                                                        : MOVE_JUMP_WALKING;
    }
    self->jump_moves = self->last_moves = move_bit(kind);
    if (tally_of(self)) {
        move_tally_begin(tally_of(self), self->jump_moves);
    }
}
