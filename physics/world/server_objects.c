/* The objects that a server creates. A change only marks the object; its shapes and cells are
 * worked out when a query comes near it, and each cell's answer is kept until the next change. */
#include "physics/world/block.h"
#include "physics/world/model.h"
#include "physics/world/overlap.h"

#include <stdlib.h>

/* These keep a hostile position or scale from overflowing. Metres, and a ratio. */
#define MAX_COORDINATE 1.0e6F
#define MAX_SCALE 1000.0F

struct server_object {
    world_link link;
    struct server_object *older; /* every object is on this list */
    struct server_object *newer;
    world_object_def def;

    uint64_t generation; /* of the cache, when what follows was worked out; 0 if it is stale */
    dat_arena arena;
    world_object placed;
    bool outdoors;
    uint32_t room_count;
    const cell_id *rooms;
};

struct cell_answer {
    world_link link; /* by cell */
    world_objects objects;
};

struct server_object_table {
    world_index objects;
    struct server_object *oldest;
    struct server_object *newest;
    size_t count;

    uint64_t answer_generation; /* as for an object */
    world_index answers;
    dat_arena answer_arena;
};

static struct server_object *find(world_map *world, uint32_t id) {
    return world->created != NULL ? world_index_find(&world->created->objects, id) : NULL;
}

/* The object with that id, marked as about to change; or NULL. */
static struct server_object *change(world_map *world, uint32_t id) {
    struct server_object *object = find(world, id);
    if (object != NULL) {
        object->generation = 0;
        world->created->answer_generation = 0;
    }
    return object;
}

void world_move_object(world_map *world, uint32_t id, uint32_t cell, frame placement) {
    struct server_object *object = change(world, id);
    if (object != NULL) {
        const bool somewhere = vec3_length(placement.origin) <= MAX_COORDINATE;
        object->def.cell = somewhere ? cell : CELL_NONE;
        object->def.frame = (frame){placement.origin, quaternion_normalize(placement.rotation)};
    }
}

void world_set_object_state(world_map *world, uint32_t id, uint32_t state) {
    struct server_object *object = change(world, id);
    if (object != NULL) {
        object->def.state = state;
    }
}

void world_remove_object(world_map *world, uint32_t id) {
    struct server_object *object = change(world, id);
    if (object == NULL) {
        return;
    }
    struct server_object_table *created = world->created;
    *world_index_slot(&created->objects, id) = object->link.next;
    *(object->older != NULL ? &object->older->newer : &created->oldest) = object->newer;
    *(object->newer != NULL ? &object->newer->older : &created->newest) = object->older;
    created->count--;
    dat_arena_free(&object->arena);
    free(object);
}

void world_remove_all_objects(world_map *world) {
    if (world->created == NULL) {
        return;
    }
    for (struct server_object *object = world->created->oldest, *next; object != NULL;
         object = next) {
        next = object->newer;
        dat_arena_free(&object->arena);
        free(object);
    }
    dat_arena_free(&world->created->answer_arena);
    free(world->created);
    world->created = NULL;
}

static void append(struct server_object_table *created, struct server_object *object) {
    world_index_add(&created->objects, &object->link, object->def.id);
    object->older = created->newest;
    *(created->newest != NULL ? &created->newest->newer : &created->oldest) = object;
    created->newest = object;
    created->count++;
}

bool world_add_object(world_map *world, const world_object_def *def, dat_error *error) {
    world_remove_object(world, def->id);
    world_trim(world);
    world_model model;
    if (!world_model_load(world->cache, def->setup, &model, error)) {
        if (error->fault != DAT_FAULT_MISSING) {
            world_cache_note(world->cache, error);
        }
        return false;
    }
    if (world->created != NULL && world->created->count >= WORLD_MAX_SERVER_OBJECTS) {
        return dat_fail(error, DAT_FAULT_MEMORY, DAT_FILE_PORTAL, def->setup,
                        "the session already has %d objects", WORLD_MAX_SERVER_OBJECTS);
    }
    world->created = world->created != NULL ? world->created : calloc(1, sizeof *world->created);
    struct server_object *object = world->created != NULL ? calloc(1, sizeof *object) : NULL;
    if (object == NULL) {
        return world_out_of_memory(error);
    }
    object->def = *def;
    object->def.scale = def->scale > 0.0F ? fminf(def->scale, MAX_SCALE) : 1.0F;
    append(world->created, object);
    world_move_object(world, def->id, def->cell, def->frame);
    return true;
}

static void find_rooms(world_cache *cache, struct server_object *object) {
    const world_block *block = world_block_of(cache, object->def.cell);
    if (block == NULL) {
        return;
    }
    world_overlap overlap;
    world_find_overlap(block, &object->placed, &overlap);
    cell_id *rooms = dat_arena_take(&object->arena, overlap.room_count, sizeof *rooms);
    for (uint32_t i = 0; rooms != NULL && i < overlap.room_count; i++) {
        rooms[object->room_count++] = overlap.rooms[i]->id;
    }
    object->rooms = rooms;
    object->outdoors = overlap.outdoors;
}

/* An object that cannot be placed ends up in no cell. */
static void place(world_cache *cache, struct server_object *object) {
    const world_object_def *def = &object->def;
    dat_arena_free(&object->arena);
    object->generation = cache->generation;
    object->outdoors = false;
    object->room_count = 0;
    object->placed = (world_object){.source = WORLD_FROM_SERVER,
                                    .id = def->id,
                                    .cell = def->cell,
                                    .frame = def->frame,
                                    .scale = def->scale,
                                    .state = def->state,
                                    .traits = def->traits};
    world_model model;
    dat_error ignored;
    if (world_model_load(cache, def->setup, &model, &ignored)) {
        world_model_pose(cache, &model, def->motion_table, def->placement);
        if (world_model_place(cache, &model, &object->arena, &object->placed)) {
            find_rooms(cache, object);
        }
    }
}

static bool overlaps(world_cache *cache, struct server_object *object, cell_id cell) {
    const cell_id own = object->def.cell;
    if (own == CELL_NONE || abs(cell_landblock_x(own) - cell_landblock_x(cell)) > 1 ||
        abs(cell_landblock_y(own) - cell_landblock_y(cell)) > 1) {
        return false;
    }
    if (object->generation != cache->generation) {
        place(cache, object);
    }
    for (uint32_t i = 0; i < object->room_count; i++) {
        if (object->rooms[i] == cell) {
            return true;
        }
    }
    return object->outdoors && !cell_is_indoor(cell) && world_object_over(&object->placed, cell);
}

static world_objects answer_for(world_map *world, cell_id cell) {
    struct server_object_table *created = world->created;
    struct cell_answer *answer = dat_arena_take(&created->answer_arena, 1, sizeof *answer);
    if (answer == NULL) {
        return (world_objects){0};
    }
    for (struct server_object *object = created->oldest; object != NULL; object = object->newer) {
        if (overlaps(world->cache, object, cell)) {
            world_objects_append(&created->answer_arena, &answer->objects, &object->placed);
        }
    }
    world_index_add(&created->answers, &answer->link, cell);
    return answer->objects;
}

world_objects world_server_objects(world_map *world, const world_cell *cell) {
    struct server_object_table *created = world->created;
    if (created == NULL) {
        return (world_objects){0};
    }
    if (created->answer_generation != world->cache->generation) {
        created->answer_generation = world->cache->generation;
        created->answers = (world_index){0};
        dat_arena_free(&created->answer_arena);
    }
    const struct cell_answer *answer = world_index_find(&created->answers, cell->id);
    return answer != NULL ? answer->objects : answer_for(world, cell->id);
}
