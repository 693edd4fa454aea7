#include "proxy/analysis/compare/following/scene.h"

#include <stdlib.h>

#include "proxy/game/gamedata/gamedata.h"
#include "proxy/support/base/memory.h"

/* Metres: two bodies' radii, and what a creature moves between reports. */
#define CROWD_REACH (2.0F * HUMAN_RADIUS + MOTION_RUN_SPEED * (float)TOLERANCE_ANSWER / 2.0F)
/* Within which a lost datagram has been missed, asked for twice, sent again and acted on. */
#define RESEND_SECONDS (5.0 * TOLERANCE_ANSWER)
enum { MOST_COMPLAINTS = 100 };

/* Bits of a CreateObject's `item_type` and `behavior`. */
enum {
    ITEM_CREATURE = 0x10,
    BEHAVIOR_PLAYER = 0x8,
    BEHAVIOR_PK = 0x20,
    BEHAVIOR_FREE_PK = 0x200000,
    BEHAVIOR_PK_LITE = 0x2000000,
};

void scene_init(scene *self, scene_data *data, line_writer *out) {
    *self = (scene){.data = data, .out = out};
    self->world = data->cache ? world_create(data->cache) : NULL;
}

void scene_free(scene *self) {
    id_map_free_with_values(&self->objects);
    if (self->world) {
        world_destroy(self->world);
    }
}

void scene_restart(scene *self) {
    id_map_free_with_values(&self->objects);
    if (self->world) {
        world_remove_all_objects(self->world);
    }
    self->is_complete = true;
}

void scene_lose_packets(scene *self) {
    self->unreliable_until = line_writer_now(self->out) + RESEND_SECONDS;
}

const scene_object *scene_find(const scene *self, uint32_t id) {
    return id_map_get(&self->objects, id);
}

void scene_remove(scene *self, uint32_t id) {
    free(id_map_remove(&self->objects, id));
    if (self->world) {
        world_remove_object(self->world, id);
    }
}

static int longest_unheard_first(const void *a, const void *b) {
    const scene_object *first = *(const scene_object *const *)a;
    const scene_object *second = *(const scene_object *const *)b;
    if (first->heard != second->heard) {
        return first->heard < second->heard ? -1 : 1;
    }
    return first->id < second->id ? -1 : 1;
}

/* A server does not say when an object has merely gone out of sight. */
static void forget_the_oldest(scene *self) {
    const scene_object **all = memory_new(self->objects.count, sizeof(scene_object *));
    size_t count = 0;
    for (size_t i = 0; i < self->objects.capacity; i++) {
        if (self->objects.slots[i].value) {
            all[count++] = self->objects.slots[i].value;
        }
    }
    qsort(all, count, sizeof(scene_object *), longest_unheard_first);
    for (size_t i = 0; i < count / 4; i++) {
        scene_remove(self, all[i]->id);
    }
    free(all);
}

static scene_object *hear_of(scene *self, uint32_t id) {
    scene_object *thing = id_map_get(&self->objects, id);
    if (!thing) {
        if (self->objects.count >= SCENE_MOST_OBJECTS) {
            forget_the_oldest(self);
        }
        thing = memory_new(1, sizeof *thing);
        *thing = (scene_object){.id = id, .is_unsure = true};
        id_map_put(&self->objects, id, thing);
    }
    thing->heard = line_writer_now(self->out);
    return thing;
}

static void complain(scene *self, uint32_t object, const dat_error *error) {
    scene_data *data = self->data;
    if (!error || data->complaints.count >= MOST_COMPLAINTS ||
        id_map_get(&data->complaints, error->record)) {
        return;
    }
    id_map_put(&data->complaints, error->record, data);
    failure why;
    gamedata_explain(data->files, error, &why);
    line_writer_add_error(self->out, object, why.text);
}

void scene_check_data(scene *self, cell_id cell) {
    if (!self->world) {
        return;
    }
    if (!world_find_cell(self->world, cell)) {
        dat_error missing = world_cell_error(self->world, cell);
        complain(self, 0, &missing);
    }
    complain(self, 0, world_damage(self->world));
    complain(self, 0, body_kinds_damage(self->data->bodies));
}

static void note_state(scene_object *thing, uint32_t state) {
    bool is_hidden = (state & WORLD_STATE_HIDDEN) != 0;
    thing->hidden_until = is_hidden ? INFINITY : fmin(thing->hidden_until, thing->heard);
}

bool scene_is_hidden(const scene *self, uint32_t id, double since) {
    const scene_object *thing = scene_find(self, id);
    return thing && thing->hidden_until > fmax(since, 0.0);
}

static uint32_t traits_of(const wire_message *created) {
    uint32_t behavior = created->behavior;
    return (created->item_type & ITEM_CREATURE ? WORLD_TRAIT_CREATURE : 0) |
           (behavior & BEHAVIOR_PLAYER ? WORLD_TRAIT_PLAYER : 0) |
           (behavior & BEHAVIOR_PK ? WORLD_TRAIT_PK : 0) |
           (behavior & BEHAVIOR_PK_LITE ? WORLD_TRAIT_PK_LITE : 0) |
           (behavior & BEHAVIOR_FREE_PK ? WORLD_TRAIT_IMPENETRABLE : 0);
}

void scene_create(scene *self, const wire_message *created) {
    uint32_t id = created->object_id;
    bool has_sane_scale =
        created->scale >= 1.0F / SCENE_GREATEST_SCALE && created->scale <= SCENE_GREATEST_SCALE;
    scene_object *thing = hear_of(self, id);
    thing->model =
        (body_model){created->setup, created->motion_table, has_sane_scale ? created->scale : 1.0F};
    thing->traits = traits_of(created);
    thing->is_described = true;
    note_state(thing, created->state);
    thing->is_unsure = (thing->traits & WORLD_TRAIT_CREATURE) != 0;
    failure why;
    if (!created->has_position || created->parent_id != 0 ||
        !read_position(created->position, &thing->place, &why)) {
        thing->place = (position){CELL_NONE, FRAME_IDENTITY};
    }
    struct world_object_def def = {.id = id,
                                   .setup = created->setup,
                                   .motion_table = created->motion_table,
                                   .placement = created->placement,
                                   .state = created->state,
                                   .traits = thing->traits,
                                   .scale = thing->model.scale,
                                   .cell = thing->place.cell,
                                   .frame = thing->place.frame};
    dat_error error;
    if (self->world && def.setup != 0 && !world_add_object(self->world, &def, &error)) {
        thing->is_unsure = true;
        complain(self, id, &error);
    }
}

void scene_move(scene *self, uint32_t id, position place) {
    hear_of(self, id)->place = place;
    if (self->world) {
        world_move_object(self->world, id, place.cell, place.frame);
    }
}

void scene_set_state(scene *self, uint32_t id, uint32_t state) {
    note_state(hear_of(self, id), state);
    if (self->world) {
        world_set_object_state(self->world, id, state);
    }
}

bool scene_is_crowded(const scene *self, uint32_t except, position from, position to) {
    vec3 way = position_offset(from, to);
    float length_squared = fmaxf(vec3_length_squared(way), PHYSICS_EPSILON);
    for (size_t i = 0; i < self->objects.capacity; i++) {
        const scene_object *thing = self->objects.slots[i].value;
        if (!thing || !thing->is_unsure || thing->id == except || thing->place.cell == CELL_NONE) {
            continue;
        }
        vec3 offset = position_offset(from, thing->place);
        float share = fminf(fmaxf(vec3_dot(offset, way) / length_squared, 0.0F), 1.0F);
        if (vec3_distance(offset, vec3_scale(way, share)) < CROWD_REACH) {
            return true;
        }
    }
    return false;
}

bool scene_describe_body(scene *self, uint32_t id, body_def *def) {
    const scene_object *thing = scene_find(self, id);
    bool is_described = thing && thing->is_described;
    body_model model = is_described ? thing->model : (body_model){.scale = 1.0F};
    bool is_human = is_described ? model.motion_table == DAT_HUMAN_MOTION_TABLE_ID
                                 : id == 0 || is_player_id(id);
    *def = body_human_def();
    def->scale = model.scale;
    bool is_read = false;
    if (self->world && (is_described || is_human)) {
        dat_error error;
        is_read = body_kinds_describe(self->data->bodies, model, def, &error);
        if (!is_read) {
            complain(self, id, &error);
        }
    }
    def->mover.id = id;
    def->mover.traits = thing ? thing->traits : 0;
    return is_read || is_human;
}

body_surroundings scene_surroundings(const scene *self) {
    return (body_surroundings){.world = self->world,
                               .switches = self->data->switches,
                               .observer = sweep_trace_observer(self->data->trace)};
}
