#include "proxy/run/play/live_ids.h"

#include <math.h>
#include <stdlib.h>

#include "proxy/game/wire/reading.h"
#include "proxy/support/base/digest.h"
#include "proxy/support/base/memory.h"

enum { LIVE_LIMIT = 1 << 16 }; /* objects */

typedef struct sighted {
    uint64_t likeness; /* a digest of its class and name */
    bool has_place;
    position place;
    uint32_t partner; /* its id on the other side, once it has been asked for */
} sighted;

static void note_created(id_map *objects, const wire_message *created) {
    sighted *object = id_map_get(objects, created->object_id);
    if (!object) {
        object = memory_new(1, sizeof *object);
        id_map_put(objects, created->object_id, object);
    }
    object->likeness =
        digest_add(DIGEST_START + created->weenie_class, created->name.bytes, created->name.length);
    object->has_place =
        created->has_position && read_position(created->position, &object->place, &(failure){0});
}

void live_ids_read(live_ids *self, playlist *recorded) {
    cue_list *list = &recorded->messages;
    for (size_t i = 0; i < list->count; i++) {
        wire_message created;
        if (cue_is(&list->items[i], "CreateObject") &&
            cue_list_read_movement(list, &list->items[i], &created) &&
            !id_map_get(&self->recorded, created.object_id)) {
            note_created(&self->recorded, &created);
        }
    }
}

void live_ids_note(live_ids *self, const wire_message *update) {
    if (update->opcode == WIRE_CREATE_OBJECT && self->live.count < LIVE_LIMIT) {
        note_created(&self->live, update);
    } else if (update->opcode == WIRE_DELETE_OBJECT) {
        free(id_map_remove(&self->live, update->object_id));
    }
}

static float unlikeness(const sighted *a, const sighted *b) {
    const float far = 1e6F; /* metres: one is carried and the other is not */
    if (a->has_place != b->has_place) {
        return far;
    }
    return a->has_place ? vec3_length(position_offset(a->place, b->place)) : 0;
}

uint32_t live_ids_find(live_ids *self, uint32_t id) {
    sighted *wanted = id_map_get(&self->recorded, id);
    if (!wanted) {
        return id;
    }
    if (wanted->partner != 0 && id_map_get(&self->live, wanted->partner)) {
        return wanted->partner;
    }
    sighted *best = NULL;
    float least = INFINITY;
    wanted->partner = 0;
    for (size_t i = 0; i < self->live.capacity; i++) {
        sighted *each = self->live.slots[i].value;
        uint32_t live_id = (uint32_t)self->live.slots[i].key;
        if (!each || each->likeness != wanted->likeness ||
            (each->partner != 0 && each->partner != id)) {
            continue;
        }
        float distance = unlikeness(wanted, each);
        if (distance < least || (distance == least && live_id == id)) {
            best = each;
            least = distance;
            wanted->partner = live_id;
        }
    }
    if (best) {
        best->partner = id;
    }
    return wanted->partner;
}

void live_ids_free(live_ids *self) {
    id_map_free_with_values(&self->recorded);
    id_map_free_with_values(&self->live);
}
