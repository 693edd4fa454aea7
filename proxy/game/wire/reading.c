#include "proxy/game/wire/reading.h"

#define FARTHEST 50000.0F /* metres from a landblock's corner; the whole world is 48,960 across */
/* Metres from the middle of a landblock to the far side of the next. */
#define NEXT_LANDBLOCK 288.0F
#define LEAST_ROTATION 0.01F        /* squared length; a real one is 1 */
#define FIRST_RESERVED_CELL 0xFFFEU /* these two name a landblock's own records */
enum { MOVE_STICKY = 0x80 };        /* among a MoveTo's flags */

static bool cell_can_exist(cell_id cell) {
    return cell_landblock_x(cell) < LANDBLOCKS_PER_SIDE &&
           cell_landblock_y(cell) < LANDBLOCKS_PER_SIDE &&
           (cell_is_outdoor(cell) ||
            (cell_is_indoor(cell) && cell_index(cell) < FIRST_RESERVED_CELL));
}

bool read_position(wire_position given, position *place, failure *why) {
    vec3 origin = {given.x, given.y, given.z};
    quaternion turn = {given.qw, given.qx, given.qy, given.qz};
    float size = turn.w * turn.w + turn.x * turn.x + turn.y * turn.y + turn.z * turn.z;
    if (!cell_can_exist(given.cell)) {
        return fail(why, "the position is in cell 0x%08X, which cannot exist",
                    (unsigned)given.cell);
    }
    if (!vec3_is_finite(origin)) {
        return fail(why, "a coordinate of the position is NaN or infinite");
    }
    if (fmaxf(fabsf(origin.x), fmaxf(fabsf(origin.y), fabsf(origin.z))) > FARTHEST) {
        return fail(why, "the position lies outside the world");
    }
    if (cell_is_outdoor(given.cell) &&
        fmaxf(fabsf(origin.x - LANDBLOCK_SIZE / 2.0F), fabsf(origin.y - LANDBLOCK_SIZE / 2.0F)) >
            NEXT_LANDBLOCK) {
        return fail(why, "the position lies far outside its outdoor cell, 0x%08X",
                    (unsigned)given.cell);
    }
    if (!isfinite(size)) {
        return fail(why, "a part of the rotation is NaN or infinite");
    }
    if (size < LEAST_ROTATION) {
        return fail(why, "the rotation is a zero quaternion");
    }
    *place = (position){given.cell, {origin, quaternion_normalize(turn)}};
    return true;
}

bool read_velocity(const wire_message *given, vec3 *velocity, failure *why) {
    *velocity = vec3_make(given->velocity.x, given->velocity.y, given->velocity.z);
    if (!isfinite(vec3_length_squared(*velocity))) {
        *velocity = VEC3_ZERO;
        return fail(why, "a part of the velocity is NaN or infinite");
    }
    return true;
}

static body_stamps stamps_of(const wire_message *given) {
    const wire_sequences *all = &given->sequences;
    return (body_stamps){all->instance, all->server_control, all->teleport, all->force_position};
}

static motion_command command_of(uint32_t command) {
    return command == WIRE_INVALID_COMMAND ? MOTION_NONE : command;
}

static motion_hold hold_of(uint32_t holdkey) {
    return holdkey <= MOTION_HOLD_RUN ? (motion_hold)holdkey : MOTION_HOLD_UNSET;
}

static motion_slot slot_of(wire_slot slot) {
    return (motion_slot){command_of(slot.command), slot.speed};
}

static motion_raw_slot raw_slot_of(wire_slot slot) {
    return (motion_raw_slot){command_of(slot.command), hold_of(slot.holdkey), slot.speed};
}

static action_list actions_of(const wire_actions *given) {
    action_list list = {0};
    for (; list.count < given->count && list.count < MOST_QUEUED_ACTIONS; list.count++) {
        const wire_action *action = &given->items[list.count];
        list.actions[list.count] = (motion_slot){command_of(action->command), action->speed};
    }
    return list;
}

static bool check_speed(float speed, failure *why) {
    return isfinite(speed) || fail(why, "a speed in the motion is NaN or infinite");
}

static bool check_speeds(const wire_motion *motion, failure *why) {
    return check_speed(motion->forward.speed, why) && check_speed(motion->sidestep.speed, why) &&
           check_speed(motion->turn.speed, why);
}

bool read_client_report(const wire_message *given, client_report *report, failure *why) {
    const wire_motion *keys = &given->motion;
    *report = (client_report){
        .kind = given->opcode == WIRE_MOVE_TO_STATE ? REPORT_KEYS : REPORT_POSITION,
        .order = given->order_sequence,
        .stamps = stamps_of(given),
        .on_ground = given->contact,
        .long_jump = given->standing_long_jump,
        .keys = {hold_of(keys->current_holdkey), command_of(keys->current_style),
                 raw_slot_of(keys->forward), raw_slot_of(keys->sidestep), raw_slot_of(keys->turn)},
        .has_turn_speed = (keys->flags & WIRE_RAW_TURN_SPEED) != 0,
        .actions = actions_of(&keys->actions),
        .extent = given->extent,
    };
    if (given->opcode == WIRE_JUMP) {
        report->kind = REPORT_JUMP;
        report->on_ground = true;
    }
    if (!read_velocity(given, &report->velocity, why) || !check_speeds(keys, why)) {
        return false;
    }
    report->has_place = given->has_position && read_position(given->position, &report->place, why);
    return report->has_place || !given->has_position;
}

bool read_server_position(const wire_message *given, server_position *update, failure *why) {
    *update = (server_position){.stamps = stamps_of(given),
                                .sequence = given->sequences.position,
                                .on_ground = given->contact};
    return read_position(given->position, &update->place, why);
}

static bool read_order(const wire_movement *given, server_motion *update, failure *why) {
    const wire_move_params *params = &given->params;
    update->is_order = true;
    update->is_sticky |= (params->flags & MOVE_STICKY) != 0;
    update->target = given->target;
    update->target_heading = isfinite(given->heading) ? given->heading : 0.0F;
    update->run_rate = given->run_rate;
    update->order = (steering_order){
        .kind = (steering_kind)(STEERING_MOVE_TO_OBJECT + given->type - WIRE_MOVE_TO_OBJECT),
        .flags = params->flags,
        .distance = params->distance_to_object,
        .min_distance = params->min_distance,
        .fail_distance = params->fail_distance,
        .speed = params->speed,
        .run_beyond = params->walk_run_threshold,
        .heading = params->desired_heading,
    };
    return check_speed(params->speed, why) && check_speed(given->run_rate, why) &&
           (given->type > WIRE_MOVE_TO_POSITION ||
            read_position(given->origin, &update->order.target, why));
}

bool read_server_motion(const wire_message *given, server_motion *update, failure *why) {
    const wire_movement *movement = &given->movement;
    const wire_motion *state = &movement->state;
    bool has_style = (state->flags & WIRE_INTERPRETED_CURRENT_STYLE) != 0;
    *update = (server_motion){
        .stamps = stamps_of(given),
        .sequence = given->sequences.movement,
        .is_autonomous = given->autonomous,
        .is_sticky = (movement->options & WIRE_OPTION_STICKY) != 0,
        .long_jump = (movement->options & WIRE_OPTION_STANDING_LONG_JUMP) != 0,
        .state = motion_normalize((motion_state){
            command_of(has_style ? state->current_style : movement->style), slot_of(state->forward),
            slot_of(state->sidestep), slot_of(state->turn)}),
        .actions = actions_of(&state->actions),
    };
    bool is_order = movement->type >= WIRE_MOVE_TO_OBJECT && movement->type <= WIRE_TURN_TO_HEADING;
    return is_order ? read_order(movement, update, why) : check_speeds(state, why);
}
