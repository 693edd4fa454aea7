/* Inside physics/world: turning a setup or a gfx object into an object with shapes in place. */
#pragma once

#include "physics/world/cache.h"

/* A setup, or a lone gfx object that stands as one with a single part. It borrows from the cache.
 */
typedef struct world_model {
    uint32_t id;
    const dat_setup *setup; /* NULL for a lone gfx object */
    const frame *pose;      /* of the first `pose_count` parts; the rest are at the origin */
    uint32_t pose_count;
    uint32_t part_count;
    uint32_t mesh_count; /* parts that have physics polygons */
    sphere sorting_sphere;
} world_model;

/* Reads the model and all its parts, in their resting placement. */
bool world_model_load(world_cache *cache, uint32_t id, world_model *model, dat_error *error);

/* Poses the parts as the client would for a server's object: as the motion table stands at
 * rest, or else in that placement. Either may be 0. Whatever cannot be read is passed over. */
void world_model_pose(world_cache *cache, world_model *model, uint32_t motion_table,
                      uint32_t placement);

/* The one kind of shape by which the model collides in that physics state. */
world_shape world_model_shape(const world_model *model, uint32_t state);

/* The state of a model that the files place. */
uint32_t world_model_static_state(const world_model *model);

/* Works out the shapes and bounds of an object whose frame, scale and state are set. They go in
 * `arena`. False when out of memory. */
bool world_model_place(world_cache *cache, const world_model *model, dat_arena *arena,
                       world_object *object);
