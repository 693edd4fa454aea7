#include "proxy/show/inspector/model/map_geometry.h"

#include <pthread.h>
#include <stdlib.h>

#include "proxy/game/gamedata/gamedata.h"
#include "proxy/game/gamedata/geometry.h"
#include "proxy/support/base/json.h"
#include "proxy/support/base/memory.h"

/* A face whose normal points further down than this is a ceiling, which would hide the floor. */
#define CEILING_NORMAL_Z (-0.5F)

enum { WHOLE_LANDBLOCK = 0xFFFF, CENTIMETRE_DECIMALS = 2 };

struct map_geometry {
    gamedata *files;
    pthread_mutex_t lock; /* over the two below */
    world_cache *cache;
    world_map *world;
};

map_geometry *map_geometry_open(const char *folder, failure *why) {
    map_geometry *self = memory_new(1, sizeof *self);
    pthread_mutex_init(&self->lock, NULL);
    self->files = gamedata_open(folder, why);
    self->cache = self->files ? gamedata_new_cache(self->files, why) : NULL;
    self->world = self->cache ? world_create(self->cache) : NULL;
    if (self->world) {
        return self;
    }
    if (self->cache) {
        fail(why, "%s: out of memory", folder);
    }
    map_geometry_close(self);
    return NULL;
}

void map_geometry_close(map_geometry *self) {
    if (!self) {
        return;
    }
    if (self->world) {
        world_destroy(self->world);
    }
    if (self->cache) {
        world_cache_destroy(self->cache);
    }
    gamedata_close(self->files);
    pthread_mutex_destroy(&self->lock);
    free(self);
}

typedef enum face_sort { FLOORS, WALLS, CEILINGS, GHOSTS, FACE_SORT_COUNT } face_sort;

typedef struct faces {
    text lists[FACE_SORT_COUNT];
    size_t counts[FACE_SORT_COUNT];
    text shapes;
} faces;

static void add_shape(void *context, const geometry_shape *shape) {
    faces *found = context;
    text *out = &found->shapes;
    json_open(out, NULL, '{');
    json_string(out, "kind", geometry_kind_name(shape->kind));
    json_id(out, "cell", shape->cell->id);
    if (shape->object || shape->kind == GEOMETRY_CELL) {
        json_id(out, "model",
                shape->object ? shape->object->model_id : shape->cell->environment_id);
        json_integer(out, "index", shape->index);
    }
    if (shape->gfx_id) {
        json_id(out, "part", shape->gfx_id);
    }
    json_open(out, "first", '[');
    for (size_t sort = 0; sort < FACE_SORT_COUNT; sort++) {
        json_integer(out, NULL, (int64_t)found->counts[sort]);
    }
    text_add(out, "]}");
}

static void add_face(void *context, const geometry_shape *shape, const geometry_face *face) {
    faces *found = context;
    if (shape->kind == GEOMETRY_PORTAL) {
        return;
    }
    face_sort sort = shape->kind == GEOMETRY_DRAWN_ONLY  ? GHOSTS
                     : face->normal.z < CEILING_NORMAL_Z ? CEILINGS
                     : face->walkable                    ? FLOORS
                                                         : WALLS;
    text *out = &found->lists[sort];
    found->counts[sort]++;
    json_open(out, NULL, '[');
    for (size_t index = 0; index < face->corner_count; index++) {
        json_rounded(out, NULL, face->corners[index].x, CENTIMETRE_DECIMALS);
        json_rounded(out, NULL, face->corners[index].y, CENTIMETRE_DECIMALS);
        json_rounded(out, NULL, face->corners[index].z, CENTIMETRE_DECIMALS);
    }
    text_add_char(out, ']');
}

static void add_list(text *out, const char *key, text *items) {
    json_open(out, key, '[');
    text_add_bytes(out, items->bytes, items->size);
    text_add_char(out, ']');
    text_free(items);
}

void map_geometry_json(map_geometry *self, uint16_t landblock, text *out) {
    faces found = {0};
    if (self) {
        geometry_visitor visitor = {.shape = add_shape, .face = add_face, .context = &found};
        dat_error absent;
        pthread_mutex_lock(&self->lock);
        geometry_visit(self->world, (uint32_t)landblock << 16 | WHOLE_LANDBLOCK, &visitor, &absent);
        pthread_mutex_unlock(&self->lock);
    }
    json_open(out, NULL, '{');
    add_list(out, "floors", &found.lists[FLOORS]);
    add_list(out, "walls", &found.lists[WALLS]);
    add_list(out, "ceilings", &found.lists[CEILINGS]);
    add_list(out, "ghosts", &found.lists[GHOSTS]);
    add_list(out, "shapes", &found.shapes);
    text_add_char(out, '}');
}
