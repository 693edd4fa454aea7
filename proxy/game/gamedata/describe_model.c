#include "physics/constants.h"
#include "proxy/game/gamedata/describe.h"

static void add_size(text *out, dat_box box, vec3 scale) {
    const vec3 size = box.low.x <= box.high.x ? vec3_sub(box.high, box.low) : VEC3_ZERO;
    text_printf(out, "%.2f x %.2f x %.2f m", (double)(size.x * scale.x), (double)(size.y * scale.y),
                (double)(size.z * scale.z));
}

static void add_at(text *out, vec3 point) {
    text_printf(out, " at (%.2f, %.2f, %.2f)", point.x + 0.0, point.y + 0.0, point.z + 0.0);
}

static void add_gfx(text *out, const dat_gfx_object *gfx, frame pose, vec3 scale) {
    add_size(out, gfx->drawn, scale);
    if (gfx->physics == NULL) {
        text_add(out, ": drawn only\n");
        return;
    }
    unsigned walkable = 0;
    for (uint32_t i = 0; i < gfx->physics->polygon_count; i++) {
        walkable += quaternion_rotate(pose.rotation, gfx->physics->polygons[i].plane.normal).z >=
                    PHYSICS_WALKABLE_Z;
    }
    text_printf(out, ": collides, by %u polygons (%u walkable) in ",
                (unsigned)gfx->physics->polygon_count, walkable);
    add_size(out, gfx->physics->box, (vec3){scale.z, scale.z, scale.z});
    text_add_char(out, '\n');
}

/* As the world places it: at rest, or else by default. */
static frame pose_of(const dat_setup *setup, uint32_t part) {
    frame pose = FRAME_IDENTITY;
    for (uint32_t i = 0; i < setup->placement_count; i++) {
        if (setup->placements[i].id == WORLD_PLACEMENT_RESTING) {
            return setup->placements[i].parts[part];
        }
        pose = setup->placements[i].id == WORLD_PLACEMENT_DEFAULT ? setup->placements[i].parts[part]
                                                                  : pose;
    }
    return pose;
}

static bool add_parts(const dat_files *files, const dat_setup *setup, text *out, unsigned *solid,
                      dat_error *error) {
    for (uint32_t i = 0; i < setup->part_count; i++) {
        dat_gfx_object *gfx = dat_load(files, DAT_KIND_GFX_OBJECT, setup->parts[i], error);
        if (gfx == NULL) {
            return false;
        }
        text_printf(out, "  part %u: GfxObj 0x%08X", (unsigned)i, (unsigned)setup->parts[i]);
        add_at(out, pose_of(setup, i).origin);
        text_add(out, ", ");
        add_gfx(out, gfx, pose_of(setup, i),
                setup->part_scales != NULL ? setup->part_scales[i] : (vec3){1, 1, 1});
        *solid += gfx->physics != NULL;
        dat_free(gfx);
    }
    return true;
}

static void add_round_shapes(const dat_setup *setup, bool has_polygons, text *out) {
    for (uint32_t i = 0; i < setup->cylinder_count; i++) {
        const dat_cylinder *shape = &setup->cylinders[i];
        text_printf(out, "  cylinder %u", (unsigned)i);
        add_at(out, shape->base);
        text_printf(out, ", radius %.2f m, height %.2f m: %s\n", (double)shape->radius,
                    (double)shape->height, has_polygons ? "not used" : "collides");
    }
    for (uint32_t i = 0; i < setup->sphere_count; i++) {
        text_printf(out, "  sphere %u", (unsigned)i);
        add_at(out, setup->spheres[i].center);
        text_printf(out, ", radius %.2f m: %s\n", (double)setup->spheres[i].radius,
                    has_polygons || setup->cylinder_count > 0 ? "not used" : "collides");
    }
}

static bool add_setup(const dat_files *files, const dat_setup *setup, text *out, dat_error *error) {
    text_printf(out,
                "Setup 0x%08X: height %.2f m, radius %.2f m, step up %.2f m, step down %.2f m\n",
                (unsigned)setup->record.id, (double)setup->height, (double)setup->radius,
                (double)setup->step_up, (double)setup->step_down);
    unsigned solid = 0;
    if (!add_parts(files, setup, out, &solid, error)) {
        return false;
    }
    add_round_shapes(setup, solid > 0, out);
    const char *round = setup->cylinder_count > 0 ? "its cylinders"
                        : setup->sphere_count > 0 ? "its spheres"
                                                  : "nothing";
    if (solid > 0) {
        text_printf(
            out,
            "It collides by the polygons of %u of its %u parts.\n"
            "If a server creates it without the physics-BSP flag (0x10000), it collides by %s.\n",
            solid, (unsigned)setup->part_count, round);
    } else {
        text_printf(out, "It collides by %s: no part has physics polygons.\n", round);
    }
    return true;
}

bool describe_model(const dat_files *files, uint32_t id, text *out, dat_error *error) {
    const dat_kind kind = dat_kind_of(DAT_FILE_PORTAL, id);
    void *record = dat_load(files, kind == DAT_KIND_GFX_OBJECT ? kind : DAT_KIND_SETUP, id, error);
    bool is_read = record != NULL;
    if (is_read && kind == DAT_KIND_GFX_OBJECT) {
        text_printf(out, "GfxObj 0x%08X, ", (unsigned)id);
        add_gfx(out, record, FRAME_IDENTITY, (vec3){1, 1, 1});
    } else if (is_read) {
        is_read = add_setup(files, record, out, error);
    }
    dat_free(record);
    return is_read;
}
