#include "proxy/events/filter/key.h"

#include "proxy/support/base/memory.h"

typedef enum builtin {
    KEY_TYPE,
    KEY_FILE,
    KEY_TIME,
    KEY_T,
    KEY_SESSION,
    KEY_LOGIN,
    KEY_PACKET,
    KEY_DIR,
    KEY_ENVELOPE,
    KEY_OPCODE,
    KEY_NAME,
    KEY_SIZE,
    KEY_CHECKSUM,
    KEY_REST,
    KEY_OBJECT,
    KEY_OBJECT_ID,
    KEY_OBJECT_NAME,
    KEY_OBJECT_IS_PLAYER,
    KEY_OBJECT_STATE,
    KEY_OBJECT_CELL,
    KEY_OBJECT_X,
    KEY_OBJECT_Y,
    KEY_OBJECT_Z,
    KEY_OBJECT_HEADING,
    KEY_COUNT,
} builtin;

static const field builtins[KEY_COUNT] = {
    [KEY_TYPE] = {"type", .kind = FIELD_UTF8},
    [KEY_FILE] = {"file", .kind = FIELD_UTF8},
    [KEY_TIME] = {"time", .kind = FIELD_ROUNDED, .digits = 6},
    [KEY_T] = {"t", .kind = FIELD_ROUNDED, .digits = 6},
    [KEY_SESSION] = {"session", .kind = FIELD_UNSIGNED},
    [KEY_LOGIN] = {"login", .kind = FIELD_UNSIGNED},
    [KEY_PACKET] = {"packet", .kind = FIELD_UNSIGNED},
    [KEY_DIR] = {"dir", .kind = FIELD_UTF8},
    [KEY_ENVELOPE] = {"envelope", .kind = FIELD_UTF8},
    [KEY_OPCODE] = {"opcode", .kind = FIELD_HEX, .digits = 4},
    [KEY_NAME] = {"name", .kind = FIELD_UTF8},
    [KEY_SIZE] = {"size", .kind = FIELD_UNSIGNED},
    [KEY_CHECKSUM] = {"checksum", .kind = FIELD_UTF8},
    [KEY_REST] = {"rest", .kind = FIELD_BYTES},
    [KEY_OBJECT] = {"object", .kind = FIELD_HEX, .digits = 8},
    [KEY_OBJECT_ID] = {"object.id", .kind = FIELD_HEX, .digits = 8},
    [KEY_OBJECT_NAME] = {"object.name", .kind = FIELD_UTF8},
    [KEY_OBJECT_IS_PLAYER] = {"object.is_player", .kind = FIELD_BOOL},
    [KEY_OBJECT_STATE] = {"object.state", .kind = FIELD_HEX, .digits = 8},
    [KEY_OBJECT_CELL] = {"object.position.cell", .kind = FIELD_HEX, .digits = 8},
    [KEY_OBJECT_X] = {"object.position.x", .kind = FIELD_F32},
    [KEY_OBJECT_Y] = {"object.position.y", .kind = FIELD_F32},
    [KEY_OBJECT_Z] = {"object.position.z", .kind = FIELD_F32},
    [KEY_OBJECT_HEADING] = {"object.position.heading", .kind = FIELD_F32},
};

const char *event_key_builtin(size_t index, field *example) {
    if (index >= KEY_COUNT) {
        return NULL;
    }
    *example = builtins[index];
    example->span = 1;
    return example->name;
}

event_key event_key_named(const char *name) {
    for (int i = 0; i < KEY_COUNT; i++) {
        if (strcmp(builtins[i].name, name) == 0) {
            return (event_key){i, name};
        }
    }
    bool is_qualified = strncmp(name, "fields.", strlen("fields.")) == 0;
    return (event_key){-1, is_qualified ? name + strlen("fields.") : name};
}

/* Each of these sets a value and returns whether the event has one. */

static bool set_text(field *value, const char *utf8) {
    value->value.bytes = (const uint8_t *)utf8;
    value->length = utf8 ? (uint32_t)strlen(utf8) : 0;
    return utf8 != NULL;
}

static bool set_integer(field *value, uint64_t number, bool present) {
    value->value.u = number;
    return present;
}

static bool set_seconds(field *value, int64_t microseconds) {
    value->value.f64 = (double)microseconds / MICROSECONDS_PER_SECOND;
    return true;
}

static bool read_message_key(builtin key, const event *happened, field *value) {
    const message *decoded = happened->message;
    switch (key) {
    case KEY_ENVELOPE:
        return set_text(value, envelope_name(decoded->envelope));
    case KEY_OPCODE:
        return set_integer(value, decoded->opcode, true);
    case KEY_NAME:
        return set_text(value, decoded->name);
    case KEY_SIZE:
        return set_integer(value, decoded->size, true);
    case KEY_CHECKSUM:
        return set_text(value, checksum_verdict_name(happened->checksum));
    default:
        value->length = (uint32_t)(decoded->size - decoded->used);
        value->value.bytes = value->length ? decoded->bytes + decoded->used : NULL;
        return value->length > 0;
    }
}

static bool read_object_key(builtin key, const known_object *object, field *value) {
    switch (key) {
    case KEY_OBJECT_NAME:
        return set_text(value, object->name);
    case KEY_OBJECT_IS_PLAYER:
        return set_integer(value, object->is_player, true);
    case KEY_OBJECT_STATE:
        return set_integer(value, object->state, object->has_state);
    case KEY_OBJECT_CELL:
        return set_integer(value, object->cell, object->has_position);
    default:
        value->value.f32 =
            (float[]){object->x, object->y, object->z, object->heading}[key - KEY_OBJECT_X];
        return object->has_position;
    }
}

static bool read_builtin(builtin key, const event *happened, field *value) {
    event_key_builtin(key, value);
    switch (key) {
    case KEY_TYPE:
        return set_text(value, event_type_name(happened->type));
    case KEY_FILE:
        return set_text(value, happened->file);
    case KEY_TIME:
        return set_seconds(value, happened->time);
    case KEY_T:
        return set_seconds(value, happened->t);
    case KEY_SESSION:
        return set_integer(value, happened->session, happened->session != 0);
    case KEY_LOGIN:
        return set_integer(value, happened->login, happened->login != 0);
    case KEY_PACKET:
        return set_integer(value, happened->packet, happened->packet != 0);
    case KEY_DIR:
        return happened->direction != DIRECTION_UNKNOWN &&
               set_text(value, direction_name(happened->direction));
    case KEY_OBJECT:
    case KEY_OBJECT_ID:
        return set_integer(value, happened->object, happened->object != 0);
    default:
        break;
    }
    if (key < KEY_OBJECT) {
        return happened->type == EVENT_MESSAGE && read_message_key(key, happened, value);
    }
    const known_object *object = object_table_find(happened->objects, happened->object);
    return object && read_object_key(key, object, value);
}

static bool any_under(const field *node, const char *path, bool (*test)(void *, const field *),
                      void *context) {
    if (node->kind == FIELD_LIST) {
        FIELD_EACH (item, node) {
            if (any_under(item, path, test, context)) {
                return true;
            }
        }
        return false;
    }
    if (*path == '\0') {
        return test(context, node);
    }
    size_t length = strcspn(path, ".");
    FIELD_EACH (child, node) {
        if (!(child->traits & (FIELD_HIDDEN | FIELD_DEFAULT)) && child->name &&
            strncmp(child->name, path, length) == 0 && child->name[length] == '\0') {
            return any_under(child, path + length + (path[length] == '.'), test, context);
        }
    }
    return false;
}

bool event_key_any(const event_key *key, const event *happened,
                   bool (*test)(void *context, const field *value), void *context) {
    bool is_message = happened->type == EVENT_MESSAGE;
    field value;
    if (key->builtin >= 0 && read_builtin((builtin)key->builtin, happened, &value)) {
        return test(context, &value);
    }
    const field *root = is_message ? happened->message->fields : happened->details;
    bool is_shadowed = is_message && key->builtin >= 0;
    return root && !is_shadowed && any_under(root, key->path, test, context);
}
