/* Every choice is a hash of a terrain vertex's place in the world, so that all clients agree
 * without being told. The constants are the client's, as ACE and Dereth give them, and all sums
 * wrap at 32 bits. */
#include "physics/world/scenery.h"

#include "physics/math/trig.h"
#include "physics/world/terrain.h"

/* Added to an object's index in its scene, to make each of its draws different. */
enum draw {
    DRAW_PRESENCE = 23399,
    DRAW_SCALE = 32593,
    DRAW_X = 45773,
    DRAW_HEADING = 63127,
    DRAW_Y = 72719,
};

enum { SCENE_SLOT_SHIFT = 11 };

/* No real scene comes near it; it keeps a damaged one finite. */
#define MAX_SCALE 1000.0

typedef struct scenery_site {
    uint32_t x; /* the vertex's column and row in the whole world */
    uint32_t y;
    vec3 origin; /* in its landblock */
} scenery_site;

/* In [0, 1). */
static double fraction(scenery_site site, uint32_t subtracted) {
    return (1813693831U * site.y - 1109124029U * site.x - subtracted) * 2.3283064e-10;
}

static double draw(scenery_site site, uint32_t index, enum draw purpose) {
    return fraction(site,
                    (index + (uint32_t)purpose) * (1360117743U * site.x * site.y + 1888038839U));
}

/* 0 for none. */
static uint32_t choose_scene(const dat_region *region, uint16_t terrain, scenery_site site) {
    const unsigned type = world_terrain_type(terrain);
    const unsigned slot = terrain >> SCENE_SLOT_SHIFT;
    if (type >= region->terrain_type_count || slot >= region->terrain_types[type].count) {
        return 0;
    }
    const uint32_t table = region->terrain_types[type].ids[slot];
    if (table >= region->scene_table_count || region->scene_tables[table].count == 0) {
        return 0;
    }
    const dat_id_list *scenes = &region->scene_tables[table];
    const double choice = fraction(site, 0U - 712977289U * site.x * site.y - 2139937281U);
    return scenes->ids[(size_t)(choice * scenes->count)];
}

static float displaced(float base, float range, double share) {
    return range > 0.0F ? (float)(share * range + base) : base;
}

/* A whole scene is turned about its vertex by the same number of right angles. */
static vec3 choose_origin(const dat_scene_object *rule, scenery_site site, uint32_t index) {
    vec3 offset = {displaced(rule->base.origin.x, rule->displace_x, draw(site, index, DRAW_X)),
                   displaced(rule->base.origin.y, rule->displace_y, draw(site, index, DRAW_Y)),
                   0.0F};
    const double turn = fraction(site, 1870387557U * site.x * site.y + 402451965U);
    for (int quarters = (int)(4.0 * turn); quarters > 0; quarters--) {
        offset = (vec3){-offset.y, offset.x, 0.0F};
    }
    return vec3_add(site.origin, offset);
}

static quaternion choose_rotation(const dat_scene_object *rule, scenery_site site, uint32_t index,
                                  plane ground) {
    if (rule->faces_slope) {
        return quaternion_from_heading(heading_of(vec3_negate(ground.normal)));
    }
    if (rule->max_rotation > 0.0F) {
        return quaternion_from_heading(
            (float)(draw(site, index, DRAW_HEADING) * rule->max_rotation));
    }
    return rule->base.rotation;
}

/* Uniform in its logarithm. */
static float choose_scale(const dat_scene_object *rule, scenery_site site, uint32_t index) {
    double scale = rule->max_scale;
    if (rule->min_scale != rule->max_scale && rule->min_scale > 0.0F) {
        const double ratio = (double)rule->max_scale / rule->min_scale;
        scale = rule->min_scale * trig_pow(ratio, draw(site, index, DRAW_SCALE));
    }
    return (float)fmin(fmax(scale, 0.0), MAX_SCALE);
}

static bool scatter_object(const world_scatter *scatter, const dat_scene_object *rule,
                           scenery_site site, uint32_t index) {
    if (rule->made_by_server || rule->model == 0 ||
        draw(site, index, DRAW_PRESENCE) >= rule->frequency) {
        return true;
    }
    vec3 origin = choose_origin(rule, site, index);
    const int cell = world_land_index(origin);
    if (cell < 0 || (scatter->built_on >> cell & 1U) != 0 || world_on_road(scatter->land, origin)) {
        return true;
    }
    const plane ground = world_terrain_under(&scatter->cells[cell], origin)->plane;
    if (ground.normal.z < rule->min_normal_z || ground.normal.z > rule->max_normal_z) {
        return true;
    }
    origin.z = plane_height_at(ground, origin.x, origin.y);
    const frame placement = {origin, choose_rotation(rule, site, index, ground)};
    return scatter->place(scatter->context, rule->model, placement,
                          choose_scale(rule, site, index));
}

static bool scatter_scene(world_cache *cache, const world_scatter *scatter, uint32_t scene_id,
                          scenery_site site) {
    dat_error error;
    const dat_scene *scene = world_cache_record(cache, DAT_KIND_SCENE, scene_id, &error);
    if (scene == NULL) {
        return scatter->unreadable(scatter->context, &error);
    }
    for (uint32_t i = 0; i < scene->object_count; i++) {
        if (!scatter_object(scatter, &scene->objects[i], site, i)) {
            return false;
        }
    }
    return true;
}

bool world_scatter_scenery(world_cache *cache, const world_scatter *scatter) {
    const cell_id landblock = scatter->land->record.id;
    for (int vertex = 0; vertex < DAT_LAND_VERTICES; vertex++) {
        const int column = vertex / DAT_LAND_SIDE_VERTICES;
        const int row = vertex % DAT_LAND_SIDE_VERTICES;
        const scenery_site site = {
            (uint32_t)(cell_landblock_x(landblock) * CELLS_PER_SIDE + column),
            (uint32_t)(cell_landblock_y(landblock) * CELLS_PER_SIDE + row),
            {(float)column * CELL_SIZE, (float)row * CELL_SIZE, 0.0F}};
        const uint32_t scene = choose_scene(cache->region, scatter->land->terrain[vertex], site);
        if (scene != 0 && !scatter_scene(cache, scatter, scene, site)) {
            return false;
        }
    }
    return true;
}

static bool clears_edges(frame placement, vec3 center, float radius) {
    const vec3 at = frame_to_parent(placement, center);
    return fminf(at.x, at.y) >= radius && fmaxf(at.x, at.y) < LANDBLOCK_SIZE - radius;
}

bool world_scenery_fits(const world_model *model, frame placement) {
    const world_shape shape = world_model_shape(model, world_model_static_state(model));
    if (shape != WORLD_SHAPE_CYLINDERS) {
        return shape == WORLD_SHAPE_NONE ||
               clears_edges(placement, model->sorting_sphere.center, model->sorting_sphere.radius);
    }
    for (uint32_t i = 0; i < model->setup->cylinder_count; i++) {
        const dat_cylinder *cylinder = &model->setup->cylinders[i];
        if (!clears_edges(placement, cylinder->base, cylinder->radius)) {
            return false;
        }
    }
    return true;
}
