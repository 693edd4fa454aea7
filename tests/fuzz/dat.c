/* An input is the size of the portal file in four bytes, that file, and then the cell file. One
 * whose size is 0 is a single record, after a byte that gives its kind. */
#include "physics/body/kinds.h"
#include "physics/dat/reader.h"
#include "proxy/game/gamedata/check.h"
#include "proxy/game/gamedata/geometry.h"

enum { MOST_VISITS = 12, TICKS = 8, CACHE_BYTES = 1 << 18 };

typedef struct explorer {
    world_map *world;
    body_kinds *library;
    position last; /* where the latest walk began */
    int visits;
} explorer;

static void ignore_problem(void *context, check_trouble trouble, const dat_error *error) {
    (void)context, (void)trouble, (void)error;
}

static void ignore_face(void *context, const geometry_shape *shape, const geometry_face *face) {
    (void)context, (void)shape, (void)face;
}

static void walk(explorer *self, position start) {
    dat_error error;
    body_def def = body_human_def();
    body_kinds_describe(self->library, (body_model){0}, &def, &error);
    def.run_rate = 4.0F;
    body walker = body_make(&def, start);
    const body_surroundings around = {.world = self->world};
    body_settle(&walker, &around, 1.0F, 1.0F);
    body_set_keys(&walker,
                  &(motion_raw){.hold = MOTION_HOLD_RUN, .forward.command = MOTION_WALK_FORWARD});
    for (int tick = 0; tick < TICKS; tick++) {
        body_step(&walker, &around, PHYSICS_LONGEST_STEP_RETAIL);
    }
    self->last = start;
}

/* Walks in a room, or towards the first thing that stands in a landblock. */
static void explore_cell(void *context, const dat_entry *entry) {
    explorer *self = context;
    dat_error error;
    if (self->visits++ >= MOST_VISITS ||
        !geometry_visit(self->world, entry->id, &(geometry_visitor){.face = ignore_face}, &error)) {
        return;
    }
    size_t count = 0;
    const world_cell *cell = world_landblock_cells(self->world, entry->id, &count);
    while (count-- > 1 && cell->id != entry->id &&
           cell->solids.count + cell->buildings.count == 0) {
        cell++;
    }
    const world_objects things = cell->solids.count > 0 ? cell->solids : cell->buildings;
    const world_cell *room = world_find_cell(self->world, entry->id);
    if (room != NULL) {
        walk(self, position_make(room->id, room->frame.origin, 30.0F));
    } else if (things.count > 0) {
        const vec3 before = vec3_sub(things.items[0]->frame.origin, (vec3){0.0F, 7.0F, 0.0F});
        walk(self, position_make(things.items[0]->cell, before, 0.0F));
    }
}

static void explore_setup(void *context, const dat_entry *entry) {
    explorer *self = context;
    dat_error error;
    world_object_def def = {.id = 1,
                            .setup = entry->id,
                            .motion_table = 0x09000010,
                            .state = entry->id % 2 * WORLD_STATE_PHYSICS_BSP,
                            .cell = self->last.cell,
                            .frame = self->last.frame};
    def.frame.origin.y += 1.5F;
    if (self->visits++ < 2 * MOST_VISITS && world_add_object(self->world, &def, &error)) {
        walk(self, self->last);
    }
}

static void explore(const dat_files *files) {
    dat_error error;
    gamedata_check(files, ignore_problem, NULL);
    world_cache *cache = world_cache_create(files, CACHE_BYTES, &error);
    if (cache == NULL) {
        return;
    }
    explorer self = {.world = world_create(cache), .library = body_kinds_create(files)};
    dat_container_each(&files->cell, 0, UINT32_MAX, explore_cell, &self, &error);
    self.visits = MOST_VISITS;
    dat_container_each(&files->portal, 0x02000000, 0x02FFFFFF, explore_setup, &self, &error);
    body_kinds_destroy(self.library);
    world_destroy(self.world);
    world_cache_destroy(cache);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    if (size < 9) {
        return 0;
    }
    const size_t portal_size = dat_u32_at(bytes);
    dat_files files;
    dat_error error;
    if (portal_size == 0) {
        dat_free(dat_parse((dat_kind)(bytes[4] % DAT_KIND_COUNT), dat_u32_at(bytes + 5), bytes + 5,
                           size - 5, &error));
    } else if (portal_size <= size - 4 &&
               dat_container_open(&files.portal, DAT_FILE_PORTAL, bytes + 4, portal_size, &error) &&
               dat_container_open(&files.cell, DAT_FILE_CELL, bytes + 4 + portal_size,
                                  size - 4 - portal_size, &error)) {
        explore(&files);
    }
    return 0;
}
