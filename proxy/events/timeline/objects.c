#include "proxy/events/timeline/objects.h"

#include <stdlib.h>

#include "protocol/movement/movement.h"
#include "proxy/support/base/field_text.h"
#include "proxy/support/base/memory.h"

enum { NAME_LIMIT = 256, OPCODE_PUBLIC_UPDATE_STRING = 0x02D6, PROPERTY_NAME = 1 };

typedef struct entry {
    known_object known;
    char *name;
    uint64_t last_heard;
} entry;

static const known_object *find(const void *by_id, uint32_t id) {
    const entry *found = id_map_get(by_id, id);
    return found ? &found->known : NULL;
}

object_table object_store_table(const object_store *objects) {
    return (object_table){find, &objects->by_id};
}

/* Keeps the player, and every object heard of at `since` or later. */
static void keep_since(object_store *objects, uint64_t since) {
    id_map all = objects->by_id;
    objects->by_id = (id_map){0};
    for (size_t i = 0; i < all.capacity; i++) {
        entry *each = all.slots[i].value;
        if (each && (each->last_heard >= since || each->known.id == objects->player)) {
            id_map_put(&objects->by_id, each->known.id, each);
        } else if (each) {
            free(each->name);
            free(each);
        }
    }
    id_map_free(&all);
}

static int compare_moments(const void *a, const void *b) {
    return (*(const uint64_t *)a > *(const uint64_t *)b) -
           (*(const uint64_t *)a < *(const uint64_t *)b);
}

static void forget_older_half(object_store *objects) {
    uint64_t *moments = memory_new(objects->by_id.count, sizeof *moments);
    size_t count = 0;
    for (size_t i = 0; i < objects->by_id.capacity; i++) {
        const entry *each = objects->by_id.slots[i].value;
        if (each) {
            moments[count++] = each->last_heard;
        }
    }
    qsort(moments, count, sizeof *moments, compare_moments);
    keep_since(objects, moments[count / 2]);
    free(moments);
}

static entry *touch(object_store *objects, uint32_t id) {
    entry *found = id_map_get(&objects->by_id, id);
    if (!found) {
        if (objects->by_id.count >= OBJECT_LIMIT) {
            forget_older_half(objects);
        }
        found = memory_new(1, sizeof *found);
        found->known.id = id;
        id_map_put(&objects->by_id, id, found);
    }
    found->last_heard = ++objects->clock;
    return found;
}

static void set_player(object_store *objects, uint32_t id) {
    if (id == objects->player || id == 0) {
        return;
    }
    if (objects->player != 0) {
        touch(objects, objects->player)->known.is_player = false;
    }
    objects->player = id;
    touch(objects, id)->known.is_player = true;
}

static void set_name(entry *object, const field *name) {
    if (!name || name->length > NAME_LIMIT) {
        return;
    }
    text utf8 = {0};
    text_add_field(&utf8, name);
    free(object->name);
    object->known.name = object->name = memory_copy_string(text_string(&utf8));
    text_free(&utf8);
}

static void set_position(known_object *object, const field *position) {
    if (!position) {
        return;
    }
    object->has_position = true;
    object->cell = 0;
    object->x = object->y = object->z = object->heading = 0;
    /* Most messages come here, and a position's fields differ in their first letter, but for q. */
    FIELD_EACH (part, position) {
        switch (part->name[0]) {
        case 'c':
            object->cell = (uint32_t)part->value.u;
            break;
        case 'x':
            object->x = part->value.f32;
            break;
        case 'y':
            object->y = part->value.f32;
            break;
        case 'z':
            object->z = part->value.f32;
            break;
        case 'h':
            object->heading = (float)field_number(part, 0);
            break;
        default:
            break;
        }
    }
}

static void set_state(known_object *object, const field *state) {
    object->has_state |= state != NULL;
    object->state = (uint32_t)field_integer(state, object->state);
}

/* In mid-session, the player is the object to which the server echoes the client's report. */
static void recognise_echo(object_store *objects, const known_object *moved) {
    const known_object *local = &objects->local;
    if (objects->player == 0 && local->has_position && local->cell == moved->cell &&
        local->x == moved->x && local->y == moved->y && local->z == moved->z) {
        set_player(objects, moved->id);
    }
}

static void learn_from_server(object_store *objects, uint32_t id, const message *decoded) {
    const field *fields = decoded->fields;
    entry *object = touch(objects, id);
    switch (decoded->opcode) {
    case WIRE_PLAYER_CREATE:
        set_player(objects, id);
        break;
    case WIRE_CREATE_OBJECT:
    case WIRE_UPDATE_OBJECT:
        object->known.has_position = false;
        set_name(object, field_find(fields, "name"));
        set_position(&object->known, field_find(fields, "physics.position"));
        set_state(&object->known, field_find(fields, "physics.state"));
        break;
    case WIRE_UPDATE_POSITION:
    case WIRE_POSITION_AND_MOVEMENT:
        set_position(&object->known, field_find(fields, "position"));
        recognise_echo(objects, &object->known);
        break;
    case WIRE_SET_STATE:
        set_state(&object->known, field_find(fields, "state"));
        break;
    case WIRE_PICKUP_EVENT:
    case WIRE_PARENT_EVENT:
        object->known.has_position = false;
        break;
    case OPCODE_PUBLIC_UPDATE_STRING:
        if (field_integer(field_find(fields, "key"), 0) == PROPERTY_NAME) {
            set_name(object, field_find(fields, "value"));
        }
        break;
    default:
        break;
    }
}

/* `object_id`, or else the first id in the message's own body. */
static uint32_t find_subject(const message *decoded) {
    uint32_t body = decoded->envelope == ENVELOPE_EVENT ? GAME_EVENT_HEADER_SIZE : 0;
    uint32_t first = 0;
    FIELD_EACH (child, decoded->fields) {
        if (!(child->traits & FIELD_OBJECT) || child->offset < body) {
            continue;
        }
        if (strcmp(child->name, "object_id") == 0) {
            return (uint32_t)child->value.u;
        }
        first = first ? first : (uint32_t)child->value.u;
    }
    return first;
}

uint32_t object_store_learn(object_store *objects, const message *decoded) {
    uint32_t subject = find_subject(decoded);
    if (decoded->problem || !decoded->type) {
        return subject;
    }
    if (decoded->envelope == ENVELOPE_NONE) {
        if (subject != 0 && decoded->type->direction == TO_CLIENT) {
            learn_from_server(objects, subject, decoded);
        }
        bool is_private = strncmp(decoded->name, "Private", strlen("Private")) == 0;
        return is_private ? objects->player : subject;
    }
    if (decoded->envelope == ENVELOPE_EVENT) {
        set_player(objects, objects->player ? objects->player : load_u32(decoded->bytes + 4));
    } else if (decoded->type->is_movement) {
        known_object *body =
            objects->player ? &touch(objects, objects->player)->known : &objects->local;
        set_position(body, field_find(decoded->fields, "position"));
    }
    return subject ? subject : objects->player;
}

void object_store_free(object_store *objects) {
    objects->player = 0;
    keep_since(objects, UINT64_MAX);
    id_map_free(&objects->by_id);
}
