#include "proxy/run/sim/messages.h"

/* Bytes. The longest that the simulator sends is its greeting, of about 600. */
enum { MESSAGE_ROOM = 2048 };

void messenger_free(messenger *self) {
    field_tree_free(&self->incoming);
    field_tree_free(&self->outgoing);
}

message messenger_read(messenger *self, const uint8_t *bytes, size_t size, direction way) {
    return message_decode(self->layouts, bytes, size, way, MESSAGE_ON_WIRE, &self->incoming);
}

static void queue(channel *to, channel_lane lane, const byte_writer *out, bool is_written) {
    if (is_written) {
        channel_queue(to, lane, out);
    } else {
        notice("the simulator could not encode one of its messages");
    }
}

void messenger_send_movement(messenger *self, channel *to, const wire_message *source) {
    uint8_t bytes[MESSAGE_ROOM];
    byte_writer out = write_into(bytes, sizeof bytes);
    bool is_written = wire_message_write(self->layouts, source, &out);
    bool is_action = is_written && load_u32(bytes) == OPCODE_GAME_ACTION;
    queue(to, is_action ? CHANNEL_ACTIONS : CHANNEL_PHYSICS, &out, is_written);
}

field_tree *messenger_begin(messenger *self) {
    field_tree_start(&self->outgoing);
    return &self->outgoing;
}

static channel_lane lane_of(const message_type *type) {
    if (type->envelope == ENVELOPE_ACTION) {
        return CHANNEL_ACTIONS;
    }
    return type->direction == TO_SERVER ? CHANNEL_LOGIN : CHANNEL_INTERFACE;
}

void messenger_send(messenger *self, channel *to, const char *name) {
    const message_type *type = catalogue_find(self->layouts, name);
    uint8_t bytes[MESSAGE_ROOM];
    byte_writer out = write_into(bytes, sizeof bytes);
    const field *fields = field_tree_finish(&self->outgoing);
    bool is_written = type != NULL && message_encode(self->layouts, type, fields, &out);
    queue(to, is_written ? lane_of(type) : CHANNEL_INTERFACE, &out, is_written);
}

void messages_add_game_text(field_tree *fields, const char *name, const char *cp1252) {
    field node = {.name = name, .kind = FIELD_CP1252, .length = (uint32_t)strlen(cp1252)};
    node.value.bytes = (const uint8_t *)cp1252;
    field_add(fields, node);
}

bool messages_is_named(const message *decoded, const char *name) {
    return decoded->problem == NULL && strcmp(decoded->name, name) == 0;
}

wire_position messages_position(position place) {
    vec3 origin = place.frame.origin;
    quaternion turn = place.frame.rotation;
    return (wire_position){place.cell, origin.x,      origin.y,      origin.z,
                           turn.w,     turn.x + 0.0F, turn.y + 0.0F, turn.z + 0.0F};
}

position messages_place(wire_position sent) {
    quaternion turn = quaternion_normalize((quaternion){sent.qw, sent.qx, sent.qy, sent.qz});
    return (position){sent.cell, {{sent.x, sent.y, sent.z}, turn}};
}

static wire_slot raw_slot(motion_raw_slot key, motion_command resting) {
    if (key.command == MOTION_NONE) {
        return (wire_slot){resting, WIRE_HOLDKEY_INVALID, 1.0F};
    }
    return (wire_slot){key.command, key.hold, key.speed != 0.0F ? key.speed : 1.0F};
}

static wire_motion raw_motion(const motion_raw *keys) {
    wire_motion motion = {
        .current_holdkey = keys->hold == MOTION_HOLD_RUN ? WIRE_HOLDKEY_RUN : WIRE_HOLDKEY_NONE,
        .current_style = keys->style != MOTION_NONE ? keys->style : WIRE_NON_COMBAT,
        .forward = raw_slot(keys->forward, WIRE_READY),
        .sidestep = raw_slot(keys->sidestep, MOTION_NONE),
        .turn = raw_slot(keys->turn, MOTION_NONE),
    };
    motion.flags = wire_raw_motion_flags(&motion);
    return motion;
}

wire_message messages_of_report(const actor_report *report) {
    static const wire_opcode opcodes[] = {
        [ACTOR_KEYS] = WIRE_MOVE_TO_STATE,
        [ACTOR_POSITION] = WIRE_AUTONOMOUS_POSITION,
        [ACTOR_JUMP] = WIRE_JUMP,
    };
    wire_message sent = wire_message_default(opcodes[report->kind]);
    sent.position = messages_position(report->place);
    sent.contact = report->on_ground;
    sent.standing_long_jump = report->long_jump;
    sent.motion = raw_motion(&report->keys);
    sent.extent = report->power;
    sent.velocity = (wire_vec3){report->velocity.x, report->velocity.y, report->velocity.z};
    return sent;
}

static motion_hold hold_of(uint32_t holdkey) {
    return holdkey <= WIRE_HOLDKEY_RUN ? (motion_hold)holdkey : MOTION_HOLD_UNSET;
}

static motion_raw_slot key_of(wire_slot slot) {
    return (motion_raw_slot){slot.command, hold_of(slot.holdkey), slot.speed};
}

bool messages_read_report(const wire_message *sent, actor_report *report) {
    const wire_motion *motion = &sent->motion;
    *report = (actor_report){
        .kind = ACTOR_POSITION,
        .place = messages_place(sent->position),
        .on_ground = sent->contact,
        .keys = {hold_of(motion->current_holdkey), motion->current_style, key_of(motion->forward),
                 key_of(motion->sidestep), key_of(motion->turn)},
        .long_jump = sent->standing_long_jump,
        .power = sent->extent,
        .velocity = {sent->velocity.x, sent->velocity.y, sent->velocity.z},
    };
    if (sent->opcode == WIRE_MOVE_TO_STATE) {
        report->kind = ACTOR_KEYS;
    } else if (sent->opcode == WIRE_JUMP) {
        report->kind = ACTOR_JUMP;
    } else if (sent->opcode != WIRE_AUTONOMOUS_POSITION) {
        return false;
    }
    return vec3_is_finite(report->place.frame.origin);
}

static wire_slot interpreted_slot(motion_slot slot) {
    return (wire_slot){.command = slot.command, .speed = slot.speed};
}

/* ACE leaves the style empty when the client did, which it does out of combat. */
wire_movement messages_movement(const motion_state *state, bool long_jump) {
    motion_state shown = *state;
    if (long_jump) {
        shown.forward = motion_at_rest().forward;
        shown.sidestep = motion_at_rest().sidestep;
    }
    wire_movement movement = {
        .type = WIRE_INTERPRETED,
        .options = long_jump ? WIRE_OPTION_STANDING_LONG_JUMP : 0,
        .style = shown.style != MOTION_NON_COMBAT ? shown.style : WIRE_INVALID_COMMAND,
        .state = {.current_style = shown.style,
                  .forward = interpreted_slot(shown.forward),
                  .sidestep = interpreted_slot(shown.sidestep),
                  .turn = interpreted_slot(shown.turn)},
    };
    movement.state.flags = wire_interpreted_motion_flags(&movement.state);
    return movement;
}
