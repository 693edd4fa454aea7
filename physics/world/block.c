/* Reads a landblock: its land and rooms first, then all that stands in them.
 *
 * A model that the files lack is left out, as the client leaves it out. A record that is damaged
 * makes the whole landblock unusable, so that nothing is judged against half a world. */
#include "physics/world/block.h"

#include "physics/world/overlap.h"
#include "physics/world/scenery.h"
#include "physics/world/terrain.h"

/* Parts, shapes and listings. A town has some thousands. */
enum { MAX_WORK = 500000 };

typedef struct block_loader {
    world_cache *cache;
    world_block *block;
    cell_id base; /* the landblock's number in the top 16 bits */
    dat_landblock *land;
    dat_indoor_cell **rooms; /* in step with the block's indoor cells */
    uint32_t room_count;
    uint64_t built_on;
    size_t work;
    dat_arena scratch;
    dat_error error; /* what stopped the load */
} block_loader;

/* Whether to go on without the record that `error` names. */
static bool tolerate(void *context, const dat_error *error) {
    block_loader *loader = context;
    world_cache_note(loader->cache, error);
    if (error->fault != DAT_FAULT_MISSING) {
        loader->error = *error;
    }
    return error->fault == DAT_FAULT_MISSING;
}

static bool have_memory(block_loader *loader, bool taken) {
    return taken || world_out_of_memory(&loader->error);
}

static bool spend(block_loader *loader, size_t work) {
    loader->work += work;
    return loader->work <= MAX_WORK || dat_fail(&loader->error, DAT_FAULT_DAMAGED, DAT_FILE_CELL,
                                                loader->base | DAT_LANDBLOCK_SUFFIX,
                                                "it holds over %d parts and shapes", MAX_WORK);
}

/* ---- Cells ---- */

static void read_room_record(void *context, const dat_entry *entry) {
    block_loader *loader = context;
    if (loader->error.fault != DAT_FAULT_NONE) {
        return;
    }
    dat_indoor_cell **rooms = (dat_indoor_cell **)world_grow(
        &loader->scratch, (const void *)loader->rooms, loader->room_count, sizeof(void *));
    if (have_memory(loader, rooms != NULL) && rooms != NULL) {
        loader->rooms = rooms;
        rooms[loader->room_count++] =
            dat_load_entry(loader->cache->files, DAT_KIND_INDOOR_CELL, entry, &loader->error);
    }
}

static bool read_records(block_loader *loader) {
    const dat_files *files = loader->cache->files;
    dat_error *no_land = &loader->block->error;
    loader->land =
        dat_load(files, DAT_KIND_LANDBLOCK, loader->base | DAT_LANDBLOCK_SUFFIX, no_land);
    if (loader->land == NULL && no_land->fault != DAT_FAULT_MISSING) {
        return tolerate(loader, no_land);
    }
    return dat_container_each(&files->cell, loader->base | CELL_FIRST_INDOOR,
                              loader->base | DAT_LAST_INDOOR_CELL, read_room_record, loader,
                              &loader->error) &&
           loader->error.fault == DAT_FAULT_NONE;
}

static bool make_room(block_loader *loader, const dat_indoor_cell *record, world_cell *cell) {
    const dat_environment *environment = world_cache_record(loader->cache, DAT_KIND_ENVIRONMENT,
                                                            record->environment, &loader->error);
    if (environment == NULL) {
        return false;
    }
    *cell = (world_cell){.id = record->record.id,
                         .indoors = true,
                         .frame = record->frame,
                         .environment_id = record->environment};
    cell->room = dat_room_of(record, environment, &loader->error);
    return cell->room != NULL;
}

/* `opening` is NULL for the way into a building. */
static bool add_portal(block_loader *loader, world_cell *cell, uint16_t other_cell,
                       const dat_polygon *opening) {
    const world_portal portal = {world_block_room(loader->block, loader->base | other_cell),
                                 opening};
    if (portal.other == NULL && (other_cell != DAT_PORTAL_NONE || opening == NULL)) {
        dat_error error;
        dat_fail(&error, DAT_FAULT_MISSING, DAT_FILE_CELL, loader->base | other_cell,
                 "not in the file, though a portal of 0x%08X leads to it", (unsigned)cell->id);
        return tolerate(loader, &error);
    }
    world_portal *portals =
        world_grow(&loader->cache->arena, cell->portals, cell->portal_count, sizeof portal);
    if (portals == NULL) {
        return have_memory(loader, false);
    }
    portals[cell->portal_count++] = portal;
    cell->portals = portals;
    return spend(loader, 1);
}

static bool link_room(block_loader *loader, const dat_indoor_cell *record, world_cell *cell) {
    for (uint32_t i = 0; i < record->portal_count; i++) {
        const dat_portal *portal = &record->portals[i];
        const dat_polygon *opening =
            dat_polygon_find(cell->room->drawn, cell->room->drawn_count, portal->polygon);
        if (!add_portal(loader, cell, portal->other_cell, opening)) {
            return false;
        }
    }
    return true;
}

static bool make_cells(block_loader *loader) {
    world_block *block = loader->block;
    block->outdoor_count = loader->land != NULL ? WORLD_OUTDOOR_CELLS : 0;
    block->cell_count = block->outdoor_count + loader->room_count;
    block->cells = dat_arena_take(&loader->cache->arena, block->cell_count, sizeof *block->cells);
    if (block->cells == NULL ||
        (loader->land != NULL && !world_make_land(loader->cache, loader->land, block->cells))) {
        return have_memory(loader, false);
    }
    world_cell *rooms = block->cells + block->outdoor_count;
    bool sound = true;
    for (uint32_t i = 0; sound && i < loader->room_count; i++) {
        sound = make_room(loader, loader->rooms[i], &rooms[i]);
    }
    for (uint32_t i = 0; sound && i < loader->room_count; i++) {
        sound = link_room(loader, loader->rooms[i], &rooms[i]);
    }
    return sound;
}

/* ---- Objects ---- */

static bool list_in(block_loader *loader, world_cell *cell, const world_object *object) {
    world_objects *list = &cell->solids;
    if (object->shape == WORLD_SHAPE_NONE) {
        list = &cell->drawn;
    } else if (object->source == WORLD_BUILDING) {
        list = &cell->buildings;
    } else {
        world_strips_add(&cell->solid_strips, list->count, object->box);
    }
    return spend(loader, 1) &&
           have_memory(loader, world_objects_append(&loader->cache->arena, list, object));
}

static bool list_everywhere(block_loader *loader, const world_object *object) {
    world_block *block = loader->block;
    world_overlap overlap = {.outdoors = true};
    if (object->source != WORLD_BUILDING) { /* a shell is never met from inside */
        world_find_overlap(block, object, &overlap);
    }
    bool listed = true;
    for (uint32_t i = 0; listed && overlap.outdoors && i < block->outdoor_count; i++) {
        listed = !world_object_over(object, block->cells[i].id) ||
                 list_in(loader, &block->cells[i], object);
    }
    for (uint32_t i = 0; listed && i < overlap.room_count; i++) {
        listed = list_in(loader, world_block_room(block, overlap.rooms[i]->id), object);
    }
    return listed;
}

/* Most of a neighbour's objects stay on its own side, so they are tried out in scratch memory. */
static bool reaches_here(block_loader *loader, const world_model *model, world_object trial) {
    dat_arena arena = {0};
    const bool reaches = world_model_place(loader->cache, model, &arena, &trial) &&
                         world_object_over_landblock(&trial, loader->base);
    dat_arena_free(&arena);
    return reaches;
}

/* Completes and lists an object whose source, model, cell, frame and scale are set. */
static bool add_object(block_loader *loader, world_object *object) {
    const bool foreign = cell_landblock(object->cell) != cell_landblock(loader->base);
    world_model model;
    dat_error error;
    if (!world_model_load(loader->cache, object->model_id, &model, &error)) {
        return spend(loader, 1 + (size_t)model.part_count) && (tolerate(loader, &error) || foreign);
    }
    const dat_setup *setup = model.setup;
    if (!spend(loader, 1 + (size_t)model.part_count +
                           (setup != NULL ? setup->cylinder_count + setup->sphere_count : 0))) {
        return false;
    }
    object->state = world_model_static_state(&model);
    if ((object->source == WORLD_SCENERY && !world_scenery_fits(&model, object->frame)) ||
        (foreign && !reaches_here(loader, &model, *object))) {
        return true;
    }
    dat_arena *arena = &loader->cache->arena;
    world_object *kept = dat_arena_take(arena, 1, sizeof *kept);
    if (kept == NULL || !world_model_place(loader->cache, &model, arena, object)) {
        return have_memory(loader, false);
    }
    *kept = *object;
    return list_everywhere(loader, kept);
}

/* `cell` is a room, or a landblock for the outdoors. */
static world_object object_at(world_source source, cell_id cell, dat_static placed) {
    const int index = world_land_index(placed.frame.origin);
    return (world_object){
        .source = source,
        .model_id = placed.model,
        .cell = cell_is_indoor(cell) ? cell : cell | (cell_id)(index < 0 ? 1 : index + 1),
        .frame = placed.frame,
        .scale = 1.0F};
}

static bool add_statics(block_loader *loader, cell_id cell, const dat_static *statics,
                        uint32_t count) {
    bool added = true;
    for (uint32_t i = 0; added && i < count; i++) {
        world_object object = object_at(WORLD_STATIC, cell, statics[i]);
        added = statics[i].model == 0 || add_object(loader, &object);
    }
    return added;
}

static bool add_scenery(void *context, uint32_t model, frame placement, float scale) {
    block_loader *loader = context;
    world_object object = object_at(WORLD_SCENERY, loader->base, (dat_static){model, placement});
    object.scale = scale;
    return add_object(loader, &object);
}

static bool add_doorways(block_loader *loader, const dat_building *building, world_cell *cell) {
    bool added = true;
    for (uint32_t i = 0; added && i < building->portal_count; i++) {
        const dat_portal *portal = &building->portals[i];
        added = portal->other_portal == DAT_PORTAL_NONE ||
                add_portal(loader, cell, portal->other_cell, NULL);
    }
    return added;
}

static bool add_building(block_loader *loader, cell_id base, const dat_building *building) {
    world_object shell = object_at(WORLD_BUILDING, base, building->shell);
    bool added = add_object(loader, &shell);
    if (base != loader->base) {
        return added;
    }
    const int home = world_land_index(shell.frame.origin);
    loader->built_on |= home >= 0 ? UINT64_C(1) << home : 0;
    for (int i = 0; added && i < WORLD_OUTDOOR_CELLS; i++) {
        world_cell *cell = &loader->block->cells[i];
        if (i == home || (shell.shape_count > 0 && world_object_over(&shell, cell->id))) {
            added = add_doorways(loader, building, cell);
        }
    }
    return added;
}

/* Adds the buildings and statics of the landblock at `base`, which may be a neighbour. */
static bool add_info(block_loader *loader, cell_id base) {
    dat_error error;
    dat_landblock_info *info = dat_load(loader->cache->files, DAT_KIND_LANDBLOCK_INFO,
                                        base | DAT_LANDBLOCK_INFO_SUFFIX, &error);
    if (info == NULL) {
        return base != loader->base || tolerate(loader, &error);
    }
    bool added = true;
    for (uint32_t i = 0; added && i < info->building_count; i++) {
        added = add_building(loader, base, &info->buildings[i]);
    }
    added = added && add_statics(loader, base, info->statics, info->static_count);
    dat_free(info);
    return added;
}

/* Scenery keeps clear of its landblock's edges, so only what a neighbour's info places can cross.
 */
static bool add_neighbours(block_loader *loader) {
    bool added = true;
    for (int i = 0; added && i < 9; i++) {
        const int x = cell_landblock_x(loader->base) + i / 3 - 1;
        const int y = cell_landblock_y(loader->base) + i % 3 - 1;
        const cell_id corner = cell_from_world_grid(x * CELLS_PER_SIDE, y * CELLS_PER_SIDE);
        if (corner != CELL_NONE && cell_landblock(corner) != cell_landblock(loader->base)) {
            added = add_info(loader, corner & 0xFFFF0000U);
        }
    }
    return added;
}

static bool fill_land(block_loader *loader) {
    if (loader->land->has_info && !add_info(loader, loader->base)) {
        return false;
    }
    const world_scatter scatter = {.land = loader->land,
                                   .cells = loader->block->cells,
                                   .built_on = loader->built_on,
                                   .place = add_scenery,
                                   .unreadable = tolerate,
                                   .context = loader};
    return world_scatter_scenery(loader->cache, &scatter) && add_neighbours(loader);
}

static bool fill_cells(block_loader *loader) {
    bool filled = loader->land == NULL || fill_land(loader);
    for (uint32_t i = 0; filled && i < loader->room_count; i++) {
        const dat_indoor_cell *room = loader->rooms[i];
        filled = add_statics(loader, room->record.id, room->statics, room->static_count);
    }
    return filled;
}

const world_block *world_block_load(world_cache *cache, cell_id cell) {
    world_block *block = dat_arena_take(&cache->arena, 1, sizeof *block);
    if (block == NULL) {
        return NULL;
    }
    world_index_add(&cache->blocks, &block->link, cell_landblock(cell));
    block_loader loader = {.cache = cache, .block = block, .base = cell & 0xFFFF0000U};
    if (!read_records(&loader) || !make_cells(&loader) || !fill_cells(&loader)) {
        block->cell_count = block->outdoor_count = 0;
        block->error = loader.error;
        block->unusable = true;
        world_cache_note(cache, &loader.error);
    }
    dat_free(loader.land);
    for (uint32_t i = 0; i < loader.room_count; i++) {
        dat_free(loader.rooms[i]);
    }
    dat_arena_free(&loader.scratch);
    return block;
}
