/* The start of a message: its opcode, and the envelope around an action or an event. */
#include "protocol/codec/message.h"

#include "protocol/codec/catalogue.h"
#include "protocol/codec/engine.h"

/* The words between an envelope's opcode and the inner one. An action has only the last. */
static const field envelope_fields[] = {
    {.name = "recipient_id", .kind = FIELD_HEX, .digits = 8},
    {.name = "order_sequence", .kind = FIELD_UNSIGNED},
};
enum { ENVELOPE_FIELD_COUNT = sizeof envelope_fields / sizeof *envelope_fields };

static size_t first_envelope_field(envelope wrapper) {
    return wrapper == ENVELOPE_EVENT ? 0 : wrapper == ENVELOPE_ACTION ? 1 : ENVELOPE_FIELD_COUNT;
}

const field *message_envelope_field(envelope wrapper, const char *name) {
    for (size_t i = first_envelope_field(wrapper); i < ENVELOPE_FIELD_COUNT; i++) {
        if (strcmp(envelope_fields[i].name, name) == 0) {
            return &envelope_fields[i];
        }
    }
    return NULL;
}

/* Adds them with the values in a message's `bytes`, or with zeros if that is NULL. */
static void add_envelope_fields(field_tree *tree, envelope wrapper, const uint8_t *bytes) {
    uint32_t offset = 4;
    for (size_t i = first_envelope_field(wrapper); i < ENVELOPE_FIELD_COUNT; i++, offset += 4) {
        field node = envelope_fields[i];
        if (bytes) {
            node.value.u = load_u32(bytes + offset);
            node.offset = offset;
            node.size = 4;
        }
        field_add(tree, node);
    }
}

/* Reads the opcodes. False, with the problem set, if they are not all there. */
static bool read_opcodes(message *result) {
    if (result->size >= 4) {
        result->opcode = load_u32(result->bytes);
        result->used = 4;
        bool is_action = result->opcode == OPCODE_GAME_ACTION;
        if (!is_action && result->opcode != OPCODE_GAME_EVENT) {
            return true;
        }
        size_t body = is_action ? 12 : 16;
        if (result->size >= body) {
            result->envelope = is_action ? ENVELOPE_ACTION : ENVELOPE_EVENT;
            result->opcode = load_u32(result->bytes + body - 4);
            result->used = body;
            return true;
        }
    }
    result->problem = PROBLEM_CUT_SHORT;
    result->problem_field = "opcode";
    return false;
}

/* Where each side has a message with one opcode, the sender decides, or failing that the bytes. */
static const catalogue_entry *choose_twin(const catalogue_entry *first, message opened,
                                          direction way) {
    if (way != DIRECTION_UNKNOWN) {
        return first->twin->type.direction == way ? first->twin : first;
    }
    bool first_fits = layout_check(first->program, &opened) && opened.used == opened.size;
    return first_fits ? first : first->twin;
}

/* Fills in all that comes before the body. Returns the body's layout, or NULL if there is none. */
static const step *open_message(const catalogue *layouts, message *result, direction way) {
    const catalogue_entry *entry =
        read_opcodes(result) ? catalogue_look_up(layouts, result->envelope, result->opcode) : NULL;
    if (!entry) {
        result->name = "Unknown";
        return NULL;
    }
    entry = entry->twin ? choose_twin(entry, *result, way) : entry;
    result->type = &entry->type;
    result->name = entry->type.name;
    return entry->program;
}

message message_decode(const catalogue *layouts, const uint8_t *bytes, size_t size, direction way,
                       message_detail detail, field_tree *tree) {
    message result = {.bytes = bytes, .size = size};
    const step *program = open_message(layouts, &result, way);
    field_tree_start(tree);
    add_envelope_fields(tree, result.envelope, bytes);
    if (program) {
        layout_decode(program, detail, tree, &result);
    }
    result.fields = field_tree_finish(tree);
    return result;
}

message message_check(const catalogue *layouts, const uint8_t *bytes, size_t size, direction way) {
    message result = {.bytes = bytes, .size = size};
    const step *program = open_message(layouts, &result, way);
    if (program && !layout_check(program, &result)) {
        /* Rare, so the decoder is left to say where and why. */
        field_tree tree = {0};
        layout_decode(program, MESSAGE_ON_WIRE, &tree, &result);
        field_tree_free(&tree);
    }
    return result;
}

bool message_encode(const catalogue *layouts, const message_type *type, const field *fields,
                    byte_writer *out) {
    const char *problem_field;
    return message_encode_why(layouts, type, fields, out, &problem_field);
}

bool message_encode_why(const catalogue *layouts, const message_type *type, const field *fields,
                        byte_writer *out, const char **problem_field) {
    size_t start = out->size;
    if (type->envelope != ENVELOPE_NONE) {
        write_u32(out, type->envelope == ENVELOPE_ACTION ? OPCODE_GAME_ACTION : OPCODE_GAME_EVENT);
    }
    for (size_t i = first_envelope_field(type->envelope); i < ENVELOPE_FIELD_COUNT; i++) {
        uint64_t value = field_integer(field_find(fields, envelope_fields[i].name), UINT64_MAX);
        if (value > UINT32_MAX) {
            *problem_field = envelope_fields[i].name;
            return false;
        }
        write_u32(out, (uint32_t)value);
    }
    write_u32(out, type->opcode);
    return layout_encode(catalogue_program(layouts, type), fields, start, out, problem_field);
}

const field *catalogue_describe(const catalogue *layouts, const message_type *type,
                                field_tree *tree) {
    field_tree_start(tree);
    add_envelope_fields(tree, type->envelope, NULL);
    layout_describe(catalogue_program(layouts, type), tree);
    return field_tree_finish(tree);
}
