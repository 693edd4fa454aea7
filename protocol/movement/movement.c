/* One set of tables ties each member to its field, and serves for both reading and writing. */
#include "protocol/movement/movement.h"

#include "protocol/codec/catalogue.h"

typedef enum member_kind {
    MEMBER_BOOL,
    MEMBER_U16,
    MEMBER_U32,
    MEMBER_F32,
    MEMBER_TEXT,
    MEMBER_RECORD,
    MEMBER_ACTIONS,
} member_kind;

/* A table of these ends with one that has no name. */
typedef struct member {
    const char *name;
    size_t offset;
    member_kind kind;
    const struct member *inner;
} member;

#define KIND_OF(value)                                                                             \
    _Generic((value), bool                                                                         \
             : MEMBER_BOOL, uint16_t                                                               \
             : MEMBER_U16, uint32_t                                                                \
             : MEMBER_U32, float                                                                   \
             : MEMBER_F32, wire_text                                                               \
             : MEMBER_TEXT)
#define RENAMED(type, path, name)                                                                  \
    { name, offsetof(type, path), KIND_OF(((type *)0)->path), NULL }
#define MEMBER(type, path) RENAMED(type, path, #path)
#define RECORD(type, path, inner)                                                                  \
    { #path, offsetof(type, path), MEMBER_RECORD, inner }

static const member vec3_members[] = {
    MEMBER(wire_vec3, x),
    MEMBER(wire_vec3, y),
    MEMBER(wire_vec3, z),
    {0},
};

static const member position_members[] = {
    MEMBER(wire_position, cell), MEMBER(wire_position, x),  MEMBER(wire_position, y),
    MEMBER(wire_position, z),    MEMBER(wire_position, qw), MEMBER(wire_position, qx),
    MEMBER(wire_position, qy),   MEMBER(wire_position, qz), {0},
};

static const member action_members[] = {
    MEMBER(wire_action, command),
    MEMBER(wire_action, stamp),
    MEMBER(wire_action, autonomous),
    MEMBER(wire_action, speed),
    {0},
};

static const member motion_members[] = {
    MEMBER(wire_motion, flags),
    MEMBER(wire_motion, current_holdkey),
    MEMBER(wire_motion, current_style),
    RENAMED(wire_motion, forward.command, "forward_command"),
    RENAMED(wire_motion, forward.holdkey, "forward_holdkey"),
    RENAMED(wire_motion, forward.speed, "forward_speed"),
    RENAMED(wire_motion, sidestep.command, "sidestep_command"),
    RENAMED(wire_motion, sidestep.holdkey, "sidestep_holdkey"),
    RENAMED(wire_motion, sidestep.speed, "sidestep_speed"),
    RENAMED(wire_motion, turn.command, "turn_command"),
    RENAMED(wire_motion, turn.holdkey, "turn_holdkey"),
    RENAMED(wire_motion, turn.speed, "turn_speed"),
    {"actions", offsetof(wire_motion, actions), MEMBER_ACTIONS, action_members},
    {0},
};

static const member params_members[] = {
    MEMBER(wire_move_params, flags),           MEMBER(wire_move_params, distance_to_object),
    MEMBER(wire_move_params, min_distance),    MEMBER(wire_move_params, fail_distance),
    MEMBER(wire_move_params, speed),           MEMBER(wire_move_params, walk_run_threshold),
    MEMBER(wire_move_params, desired_heading), {0},
};

static const member movement_members[] = {
    MEMBER(wire_movement, type),
    MEMBER(wire_movement, options),
    MEMBER(wire_movement, style),
    RECORD(wire_movement, state, motion_members),
    MEMBER(wire_movement, sticky_object),
    MEMBER(wire_movement, target),
    RECORD(wire_movement, origin, position_members),
    MEMBER(wire_movement, heading),
    RECORD(wire_movement, params, params_members),
    MEMBER(wire_movement, run_rate),
    {0},
};

/* The most frequent come first. There may be 64, and read_record is asked about these three. */
enum { AT_POSITION = 3, AT_MOVEMENT = 14, AT_VELOCITY = 15 };
static const member message_members[] = {
    MEMBER(wire_message, order_sequence),
    MEMBER(wire_message, object_id),
    MEMBER(wire_message, flags),
    [AT_POSITION] = RECORD(wire_message, position, position_members),
    RENAMED(wire_message, sequences.instance, "instance_sequence"),
    RENAMED(wire_message, sequences.position, "position_sequence"),
    RENAMED(wire_message, sequences.server_control, "server_control_sequence"),
    RENAMED(wire_message, sequences.teleport, "teleport_sequence"),
    RENAMED(wire_message, sequences.force_position, "force_position_sequence"),
    MEMBER(wire_message, contact),
    MEMBER(wire_message, standing_long_jump),
    RECORD(wire_message, motion, motion_members),
    RENAMED(wire_message, sequences.movement, "movement_sequence"),
    MEMBER(wire_message, autonomous),
    [AT_MOVEMENT] = RECORD(wire_message, movement, movement_members),
    [AT_VELOCITY] = RECORD(wire_message, velocity, vec3_members),
    MEMBER(wire_message, placement),
    RECORD(wire_message, acceleration, vec3_members),
    RECORD(wire_message, omega, vec3_members),
    RENAMED(wire_message, sequences.state, "state_sequence"),
    RENAMED(wire_message, sequences.vector, "vector_sequence"),
    RENAMED(wire_message, sequences.visual_desc, "visual_desc_sequence"),
    MEMBER(wire_message, extent),
    RENAMED(wire_message, slot.command, "command"),
    RENAMED(wire_message, slot.holdkey, "holdkey"),
    RENAMED(wire_message, slot.speed, "speed"),
    MEMBER(wire_message, state),
    MEMBER(wire_message, setup),
    MEMBER(wire_message, motion_table),
    MEMBER(wire_message, parent_id),
    MEMBER(wire_message, parent_location),
    MEMBER(wire_message, scale),
    MEMBER(wire_message, friction),
    MEMBER(wire_message, elasticity),
    MEMBER(wire_message, name),
    MEMBER(wire_message, weenie_class),
    MEMBER(wire_message, item_type),
    MEMBER(wire_message, behavior),
    {0},
};

/* False for a message that has no view. */
static bool envelope_of(uint32_t opcode, envelope *wrapper) {
    switch (opcode) {
    case WIRE_JUMP:
    case WIRE_MOVE_TO_STATE:
    case WIRE_DO_MOVEMENT_COMMAND:
    case WIRE_STOP_MOVEMENT_COMMAND:
    case WIRE_AUTONOMOUS_POSITION:
    case WIRE_JUMP_NON_AUTONOMOUS:
        *wrapper = ENVELOPE_ACTION;
        return true;
    case WIRE_POSITION_AND_MOVEMENT:
    case WIRE_CREATE_OBJECT:
    case WIRE_PLAYER_CREATE:
    case WIRE_DELETE_OBJECT:
    case WIRE_UPDATE_POSITION:
    case WIRE_PARENT_EVENT:
    case WIRE_PICKUP_EVENT:
    case WIRE_SET_STATE:
    case WIRE_UPDATE_MOTION:
    case WIRE_VECTOR_UPDATE:
    case WIRE_PLAYER_TELEPORT:
    case WIRE_UPDATE_OBJECT:
        *wrapper = ENVELOPE_NONE;
        return true;
    default:
        return false;
    }
}

static bool describes_object(uint32_t opcode) {
    return opcode == WIRE_CREATE_OBJECT || opcode == WIRE_UPDATE_OBJECT;
}

static uint64_t read_record(const field *record, const member *members, void *target);

static void read_actions(const field *list, wire_actions *actions) {
    FIELD_EACH (item, list) {
        if (actions->count < WIRE_ACTION_LIMIT) {
            read_record(item, action_members, &actions->items[actions->count++]);
        }
    }
}

static void read_member(const field *node, const member *bound, void *target) {
    switch (bound->kind) {
    case MEMBER_BOOL:
        *(bool *)target = node->value.u != 0;
        break;
    case MEMBER_U16:
        *(uint16_t *)target = (uint16_t)node->value.u;
        break;
    case MEMBER_U32:
        *(uint32_t *)target = (uint32_t)node->value.u;
        break;
    case MEMBER_F32:
        *(float *)target = node->value.f32;
        break;
    case MEMBER_TEXT:
        *(wire_text *)target = (wire_text){node->value.bytes, node->length};
        break;
    case MEMBER_RECORD:
        read_record(node, bound->inner, target);
        break;
    case MEMBER_ACTIONS:
        read_actions(node, target);
        break;
    }
}

static inline bool is_named(const member *bound, const char *name) {
    return bound->name[0] == name[0] && bound->name[1] == name[1] &&
           (name[1] == '\0' || strcmp(bound->name + 2, name + 2) == 0);
}

/* Fields mostly come in the table's order, so the search starts `from` after the last one found. */
static const member *find_member(const member *members, const member *from, const char *name) {
    for (const member *bound = from; bound->name; bound++) {
        if (is_named(bound, name)) {
            return bound;
        }
    }
    for (const member *bound = members; bound < from; bound++) {
        if (is_named(bound, name)) {
            return bound;
        }
    }
    return NULL;
}

/* Returns a bit for each member that it read, by the member's place in the table. */
static uint64_t read_record(const field *record, const member *members, void *target) {
    uint64_t found = 0;
    const member *next = members;
    FIELD_EACH (child, record) {
        const member *bound = find_member(members, next, child->name);
        if (bound) {
            read_member(child, bound, (char *)target + bound->offset);
            found |= (uint64_t)1 << (bound - members);
            next = bound + 1;
        }
    }
    return found;
}

bool wire_message_lacks_only_padding(const message *decoded) {
    return decoded->problem && decoded->envelope == ENVELOPE_ACTION && decoded->fields &&
           (decoded->opcode == WIRE_MOVE_TO_STATE || decoded->opcode == WIRE_AUTONOMOUS_POSITION) &&
           field_find(decoded->fields, "contact");
}

bool wire_message_read(const message *decoded, wire_message *out) {
    envelope wrapper;
    if (!envelope_of(decoded->opcode, &wrapper) || decoded->envelope != wrapper ||
        !decoded->fields || (decoded->problem && !wire_message_lacks_only_padding(decoded))) {
        return false;
    }
    const field *body = decoded->fields;
    *out = wire_message_default((wire_opcode)decoded->opcode);
    uint64_t found = read_record(body, message_members, out);
    if (describes_object(decoded->opcode)) {
        found = read_record(field_find(body, "physics"), message_members, out);
    } else if (decoded->opcode == WIRE_PARENT_EVENT) {
        out->parent_location = (uint32_t)field_integer(field_find(body, "location"), 0);
    }
    out->has_position = found >> AT_POSITION & 1;
    out->has_velocity = found >> AT_VELOCITY & 1;
    out->has_movement = found >> AT_MOVEMENT & 1;
    return true;
}

static void add_members(field_tree *tree, const member *members, const void *source);

static void add_record(field_tree *tree, const char *name, const member *members,
                       const void *source) {
    field_open_record(tree, name);
    add_members(tree, members, source);
    field_close(tree);
}

static void add_actions(field_tree *tree, const char *name, const wire_actions *actions) {
    field_open_list(tree, name);
    for (size_t i = 0; i < actions->count && i < WIRE_ACTION_LIMIT; i++) {
        add_record(tree, NULL, action_members, &actions->items[i]);
    }
    field_close(tree);
}

static void add_text(field_tree *tree, const char *name, const wire_text *text) {
    field node = {.name = name, .kind = FIELD_CP1252, .length = text->length};
    node.value.bytes = text->bytes;
    field_add(tree, node);
}

static void add_members(field_tree *tree, const member *members, const void *source) {
    for (const member *bound = members; bound->name; bound++) {
        const void *value = (const char *)source + bound->offset;
        switch (bound->kind) {
        case MEMBER_BOOL:
            field_add_bool(tree, bound->name, *(const bool *)value);
            break;
        case MEMBER_U16:
            field_add_integer(tree, bound->name, *(const uint16_t *)value);
            break;
        case MEMBER_U32:
            field_add_integer(tree, bound->name, *(const uint32_t *)value);
            break;
        case MEMBER_F32:
            field_add_f32(tree, bound->name, *(const float *)value);
            break;
        case MEMBER_TEXT:
            add_text(tree, bound->name, value);
            break;
        case MEMBER_RECORD:
            add_record(tree, bound->name, bound->inner, value);
            break;
        case MEMBER_ACTIONS:
            add_actions(tree, bound->name, value);
            break;
        }
    }
}

/* An object with its model's own looks, no icon, and none of a weenie's optional fields. */
static void add_plain_object(field_tree *tree, const wire_message *source) {
    enum { APPEARANCE_VERSION = 0x11, NO_ICON = 0x06000000 };
    field_open_record(tree, "appearance");
    field_add_integer(tree, "version", APPEARANCE_VERSION);
    field_close(tree);
    add_record(tree, "physics", message_members, source);
    field_add_integer(tree, "weenie_flags", 0);
    field_add_integer(tree, "weenie_flags2", 0);
    field_add_integer(tree, "icon", NO_ICON);
}

/* Offers every member, of which the layout takes those that it needs. */
static const field *build_fields(field_tree *tree, const wire_message *source) {
    field_tree_start(tree);
    add_members(tree, message_members, source);
    if (describes_object(source->opcode)) {
        add_plain_object(tree, source);
    } else if (source->opcode == WIRE_PARENT_EVENT) {
        field_add_integer(tree, "location", source->parent_location);
    }
    const field *fields = field_tree_finish(tree);
    if (source->opcode == WIRE_JUMP && source->position.cell == 0 && !tree->failed) {
        tree->nodes[field_find(fields, "position") - fields].name = "unsent";
    }
    return fields;
}

bool wire_message_write(const catalogue *layouts, const wire_message *source, byte_writer *out) {
    envelope wrapper;
    if (!envelope_of(source->opcode, &wrapper)) {
        return false;
    }
    const message_type *type = &catalogue_look_up(layouts, wrapper, source->opcode)->type;
    field_tree tree = {0};
    bool is_written = message_encode(layouts, type, build_fields(&tree, source), out);
    field_tree_free(&tree);
    return is_written;
}
