/* A setup: flags, parts, [parents], [scales], holding places, connection points, placements,
 * cylinders, spheres, four sizes, sorting and selection spheres, lights, five default ids. */
#include "physics/dat/layouts.h"

enum {
    HAS_PARENTS = 0x1,
    HAS_SCALES = 0x2,
    LOCATION_BYTES = 2 * DAT_WORD + DAT_FRAME_BYTES, /* key, part, frame */
    LIGHT_BYTES = 5 * DAT_WORD + DAT_FRAME_BYTES, /* key, frame, colour, intensity, falloff, cone */
    PLACEMENT_MIN_BYTES = 2 * DAT_WORD,
    CYLINDER_BYTES = DAT_VEC3_BYTES + 2 * DAT_WORD,
    MAX_SHAPES = 1024, /* of each sort; the human has 34 parts */
};

static uint32_t within_limit(dat_reader *reader, uint32_t count) {
    if (count > MAX_SHAPES) {
        dat_reject(reader, "it has over 1024 parts, cylinders or spheres");
    }
    return count;
}

static void read_parts(dat_reader *reader, dat_setup *setup) {
    const uint32_t flags = dat_read_u32(reader);
    const dat_id_list parts = dat_read_id_list(reader);
    setup->part_count = within_limit(reader, parts.count);
    setup->parts = parts.ids;
    if ((flags & HAS_PARENTS) != 0) {
        dat_skip(reader, parts.count, DAT_WORD);
    }
    if ((flags & HAS_SCALES) != 0) {
        vec3 *scales = dat_new(reader, parts.count, sizeof *scales);
        for (uint32_t i = 0; i < parts.count && dat_reading(reader); i++) {
            scales[i] = dat_read_vec3(reader);
        }
        setup->part_scales = scales;
    }
}

static void read_placements(dat_reader *reader, dat_setup *setup) {
    setup->placement_count = dat_read_count(reader, PLACEMENT_MIN_BYTES);
    dat_placement *placements = dat_new(reader, setup->placement_count, sizeof *placements);
    for (uint32_t i = 0; i < setup->placement_count && dat_reading(reader); i++) {
        placements[i].id = dat_read_u32(reader);
        placements[i].parts = dat_read_frames(reader, setup->part_count);
        dat_skip_hooks(reader);
    }
    setup->placements = placements;
}

static void read_shapes(dat_reader *reader, dat_setup *setup) {
    setup->cylinder_count = within_limit(reader, dat_read_count(reader, CYLINDER_BYTES));
    dat_cylinder *cylinders = dat_new(reader, setup->cylinder_count, sizeof *cylinders);
    for (uint32_t i = 0; i < setup->cylinder_count && dat_reading(reader); i++) {
        cylinders[i].base = dat_read_vec3(reader);
        cylinders[i].radius = dat_read_float(reader);
        cylinders[i].height = dat_read_float(reader);
    }
    setup->cylinders = cylinders;

    setup->sphere_count = within_limit(reader, dat_read_count(reader, DAT_SPHERE_BYTES));
    sphere *spheres = dat_new(reader, setup->sphere_count, sizeof *spheres);
    for (uint32_t i = 0; i < setup->sphere_count && dat_reading(reader); i++) {
        spheres[i] = dat_read_sphere(reader);
    }
    setup->spheres = spheres;
}

void dat_read_setup(dat_reader *reader, void *record) {
    dat_setup *setup = record;
    read_parts(reader, setup);
    dat_skip_list(reader, LOCATION_BYTES);
    dat_skip_list(reader, LOCATION_BYTES);
    read_placements(reader, setup);
    read_shapes(reader, setup);
    setup->height = dat_read_float(reader);
    setup->radius = dat_read_float(reader);
    setup->step_up = dat_read_float(reader);
    setup->step_down = dat_read_float(reader);
    setup->sorting_sphere = dat_read_sphere(reader);
    dat_skip(reader, 1, DAT_SPHERE_BYTES);
    dat_skip_list(reader, LIGHT_BYTES);
    setup->default_animation = dat_read_u32(reader);
    dat_skip(reader, 1, DAT_WORD); /* script */
    setup->default_motion_table = dat_read_u32(reader);
    dat_skip(reader, 2, DAT_WORD); /* sound and script tables */
}
