#include "physics/world/model.h"

/* A part scaled below this cannot be touched, and dividing by its scale would not be safe. */
#define MIN_PART_SCALE 1.0e-4F

static const dat_gfx_object *part_gfx(world_cache *cache, const world_model *model, uint32_t part,
                                      dat_error *error) {
    const uint32_t id = model->setup != NULL ? model->setup->parts[part] : model->id;
    return world_cache_record(cache, DAT_KIND_GFX_OBJECT, id, error);
}

static bool use_placement(world_model *model, uint32_t placement) {
    for (uint32_t i = 0; model->setup != NULL && i < model->setup->placement_count; i++) {
        if (model->setup->placements[i].id == placement) {
            model->pose = model->setup->placements[i].parts;
            model->pose_count = model->part_count;
            return true;
        }
    }
    return false;
}

bool world_model_load(world_cache *cache, uint32_t id, world_model *model, dat_error *error) {
    *model = (world_model){.id = id, .part_count = 1};
    if (dat_kind_of(DAT_FILE_PORTAL, id) != DAT_KIND_GFX_OBJECT) {
        model->setup = world_cache_record(cache, DAT_KIND_SETUP, id, error);
        if (model->setup == NULL) {
            return false;
        }
        model->part_count = model->setup->part_count;
        model->sorting_sphere = model->setup->sorting_sphere;
    }
    for (uint32_t part = 0; part < model->part_count; part++) {
        const dat_gfx_object *gfx = part_gfx(cache, model, part, error);
        if (gfx == NULL) {
            return false;
        }
        model->mesh_count += gfx->physics != NULL ? 1 : 0;
        if (model->setup == NULL && gfx->physics != NULL) {
            model->sorting_sphere = gfx->physics->root->bounds;
        }
    }
    if (!use_placement(model, WORLD_PLACEMENT_RESTING)) {
        use_placement(model, WORLD_PLACEMENT_DEFAULT);
    }
    return true;
}

static const dat_clip *resting_clip(const dat_motion_table *table) {
    for (uint32_t i = 0; i < table->style_count; i++) {
        const dat_style_default *rest = &table->style_defaults[i];
        if (rest->style == table->default_style) {
            const dat_motion *cycle =
                dat_motion_find(&table->cycles, rest->style << 16 | (rest->command & 0xFFFFFFU));
            return cycle != NULL && cycle->clip_count > 0 ? &cycle->clips[0] : NULL;
        }
    }
    return NULL;
}

static void use_resting_cycle(world_cache *cache, world_model *model, uint32_t table_id) {
    dat_error ignored;
    const dat_motion_table *table =
        world_cache_record(cache, DAT_KIND_MOTION_TABLE, table_id, &ignored);
    const dat_clip *clip = table != NULL ? resting_clip(table) : NULL;
    const dat_animation *animation =
        clip != NULL ? world_cache_record(cache, DAT_KIND_ANIMATION, clip->animation, &ignored)
                     : NULL;
    if (animation == NULL || animation->frame_count == 0) {
        return;
    }
    uint32_t first = (uint32_t)(clip->frame_rate < 0.0F ? clip->high_frame : clip->low_frame);
    first = first < animation->frame_count ? first : animation->frame_count - 1;
    model->pose = animation->part_frames + (size_t)first * animation->part_count;
    model->pose_count = animation->part_count;
}

void world_model_pose(world_cache *cache, world_model *model, uint32_t motion_table,
                      uint32_t placement) {
    if (placement != WORLD_PLACEMENT_DEFAULT) {
        use_placement(model, placement);
    }
    if (motion_table == 0 && model->setup != NULL) {
        motion_table = model->setup->default_motion_table;
    }
    /* Cylinders and spheres do not follow the parts, so a creature's table need not be read. */
    if (motion_table != 0 && model->mesh_count > 0) {
        use_resting_cycle(cache, model, motion_table);
    }
}

world_shape world_model_shape(const world_model *model, uint32_t state) {
    if ((state & WORLD_STATE_PHYSICS_BSP) != 0) {
        return model->mesh_count > 0 ? WORLD_SHAPE_MESH : WORLD_SHAPE_NONE;
    }
    if (model->setup != NULL && model->setup->cylinder_count > 0) {
        return WORLD_SHAPE_CYLINDERS;
    }
    return model->setup != NULL && model->setup->sphere_count > 0 ? WORLD_SHAPE_SPHERES
                                                                  : WORLD_SHAPE_NONE;
}

uint32_t world_model_static_state(const world_model *model) {
    return WORLD_STATE_STATIC | (model->mesh_count > 0 ? WORLD_STATE_PHYSICS_BSP : 0);
}

static vec3 place_point(const world_object *object, vec3 point) {
    return frame_to_parent(object->frame, vec3_scale(point, object->scale));
}

static dat_box with_part(dat_box box, const world_part *part) {
    for (unsigned corner = 0; corner < 8; corner++) {
        const vec3 point = vec3_scale(dat_box_corner(part->box, corner), part->scale);
        box = dat_box_with_point(box, frame_to_parent(part->frame, point));
    }
    return box;
}

/* The client collides with a part at the scale of its z axis, whatever the other two are. */
static world_part place_part(const world_model *model, uint32_t index, const dat_gfx_object *gfx,
                             const world_object *object) {
    const frame pose = index < model->pose_count ? model->pose[index] : FRAME_IDENTITY;
    const bool scaled = model->setup != NULL && model->setup->part_scales != NULL;
    world_part part = {
        .frame = frame_combine(object->frame,
                               (frame){vec3_scale(pose.origin, object->scale), pose.rotation}),
        .scale = object->scale * (scaled ? model->setup->part_scales[index].z : 1.0F),
        .index = index,
        .gfx_id = gfx->record.id,
        .box = gfx->drawn};
    if (object->shape == WORLD_SHAPE_MESH && gfx->physics != NULL && part.scale >= MIN_PART_SCALE) {
        part.mesh = gfx->physics;
        part.box = gfx->physics->box;
    }
    const sphere around = dat_box_sphere(part.box);
    part.bounds = (sphere){frame_to_parent(part.frame, vec3_scale(around.center, part.scale)),
                           around.radius * fabsf(part.scale)};
    return part;
}

static bool place_parts(world_cache *cache, const world_model *model, dat_arena *arena,
                        world_object *object, dat_box *box) {
    world_part *meshes = dat_arena_take(arena, model->mesh_count, sizeof *meshes);
    world_part *drawn = NULL;
    dat_box drawn_box = DAT_BOX_EMPTY;
    for (uint32_t i = 0; i < model->part_count; i++) {
        dat_error ignored;
        const dat_gfx_object *gfx = part_gfx(cache, model, i, &ignored);
        if (gfx == NULL || meshes == NULL) {
            return false;
        }
        const world_part part = place_part(model, i, gfx, object);
        if (part.mesh != NULL) {
            meshes[object->shape_count++] = part;
            *box = with_part(*box, &part);
            continue;
        }
        drawn = drawn != NULL ? drawn : dat_arena_take(arena, model->part_count - i, sizeof *drawn);
        if (drawn == NULL) {
            return false;
        }
        drawn[object->drawn_count++] = part;
        drawn_box = with_part(drawn_box, &part);
    }
    object->meshes = meshes;
    object->drawn = drawn;
    if (object->shape_count == 0) {
        object->shape = WORLD_SHAPE_NONE;
        *box = drawn_box;
    }
    return true;
}

static bool place_cylinders(const dat_setup *setup, dat_arena *arena, world_object *object,
                            dat_box *box) {
    dat_cylinder *placed = dat_arena_take(arena, setup->cylinder_count, sizeof *placed);
    for (uint32_t i = 0; placed != NULL && i < setup->cylinder_count; i++) {
        const dat_cylinder *own = &setup->cylinders[i];
        placed[i] = (dat_cylinder){place_point(object, own->base), own->radius * object->scale,
                                   own->height * object->scale};
        const vec3 across = {placed[i].radius, placed[i].radius, 0.0F};
        const vec3 top = vec3_add_scaled(placed[i].base, VEC3_UP, placed[i].height);
        *box = dat_box_with_point(*box, vec3_sub(placed[i].base, across));
        *box = dat_box_with_point(*box, vec3_add(top, across));
        object->shape_count++;
    }
    object->cylinders = placed;
    return placed != NULL;
}

static bool place_spheres(const dat_setup *setup, dat_arena *arena, world_object *object,
                          dat_box *box) {
    sphere *placed = dat_arena_take(arena, setup->sphere_count, sizeof *placed);
    for (uint32_t i = 0; placed != NULL && i < setup->sphere_count; i++) {
        placed[i] = (sphere){place_point(object, setup->spheres[i].center),
                             setup->spheres[i].radius * object->scale};
        *box = dat_box_with_sphere(*box, placed[i].center, fabsf(placed[i].radius));
        object->shape_count++;
    }
    object->spheres = placed;
    return placed != NULL;
}

static void count_unused(const world_model *model, world_object *object) {
    object->unused_meshes = object->shape != WORLD_SHAPE_MESH ? model->mesh_count : 0;
    if (model->setup != NULL) {
        object->unused_cylinders =
            object->shape != WORLD_SHAPE_CYLINDERS ? model->setup->cylinder_count : 0;
        object->unused_spheres =
            object->shape != WORLD_SHAPE_SPHERES ? model->setup->sphere_count : 0;
    }
}

bool world_model_place(world_cache *cache, const world_model *model, dat_arena *arena,
                       world_object *object) {
    object->model_id = model->id;
    object->shape = world_model_shape(model, object->state);
    count_unused(model, object);
    dat_box box = DAT_BOX_EMPTY;
    bool placed = false;
    if (object->shape == WORLD_SHAPE_CYLINDERS) {
        placed = place_cylinders(model->setup, arena, object, &box);
    } else if (object->shape == WORLD_SHAPE_SPHERES) {
        placed = place_spheres(model->setup, arena, object, &box);
    } else {
        placed = place_parts(cache, model, arena, object, &box);
    }
    object->box = box.low.x <= box.high.x ? box : dat_box_with_point(box, object->frame.origin);
    object->bounds = dat_box_sphere(object->box);
    return placed;
}
