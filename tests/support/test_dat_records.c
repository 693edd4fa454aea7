/* Writes the records that have no polygons. The sizes of their parts are spelled out here, apart
 * from the reader's. */
#include "tests/support/test_dat.h"

static void put_string(text *out, const char *string) {
    put_integer(out, (uint32_t)strlen(string), 2);
    text_add(out, string);
    put_padding(out);
}

static void put_filler_list(text *out, uint32_t count, size_t item_words) {
    put_word(out, count);
    put_filler(out, 4 * item_words * count);
}

static void put_ids(text *out, const uint32_t *ids, uint32_t count) {
    put_word(out, count);
    for (uint32_t i = 0; i < count; i++) {
        put_word(out, ids[i]);
    }
}

static void put_calendar(text *out) {
    put_filler(out, 8 + 4 + 4 + 4);
    put_word(out, 0xFFFF | 4 << 16); /* a string with the long form of its length */
    put_integer(out, 0, 2);
    text_add(out, "P.Y.");
    put_padding(out);
    put_filler_list(out, 1, 2);
    put_string(out, "Dawn");
    put_word(out, 2);
    put_string(out, "First");
    put_string(out, "Second");
    put_filler_list(out, 1, 1);
    put_string(out, "Spring!");
}

static void put_sky(text *out) {
    put_filler(out, 8 + 8);
    put_word(out, 2);
    for (int weather = 0; weather < 2; weather++) {
        put_float(out, 0.5F);
        put_string(out, weather == 0 ? "Sunny" : "Rainy day");
        put_filler_list(out, 3, 9);
        put_filler_list(out, 1, 11);
        put_filler_list(out, 2, 6);
    }
}

static void put_land_textures(text *out) {
    put_word(out, 0);
    put_word(out, 1024);
    put_filler_list(out, 4, 2);
    put_filler_list(out, 1, 2);
    put_filler_list(out, 3, 2);
    put_filler_list(out, 2, 11);
}

void test_dat_region(test_dat *dat, const dat_region *region) {
    text *out = test_dat_begin(dat, DAT_FILE_PORTAL, region->record.id);
    put_word(out, 1);
    put_word(out, 3);
    put_string(out, "Testing");
    put_filler(out, 32);
    for (size_t i = 0; i < DAT_HEIGHT_COUNT; i++) {
        put_float(out, region->heights[i]);
    }
    put_calendar(out);
    put_word(out, 0x21F);
    put_sky(out);
    put_filler_list(out, 1, 1); /* one table of ambient sounds */
    put_filler_list(out, 2, 5);
    put_word(out, region->scene_table_count);
    for (uint32_t i = 0; i < region->scene_table_count; i++) {
        put_word(out, UINT32_MAX);
        put_ids(out, region->scene_tables[i].ids, region->scene_tables[i].count);
    }
    put_word(out, region->terrain_type_count);
    for (uint32_t i = 0; i < region->terrain_type_count; i++) {
        put_string(out, "Grassland");
        put_filler(out, 4);
        put_ids(out, region->terrain_types[i].ids, region->terrain_types[i].count);
    }
    put_land_textures(out);
    put_filler(out, 24);
}

void test_dat_scene(test_dat *dat, const dat_scene *scene) {
    text *out = test_dat_begin(dat, DAT_FILE_PORTAL, scene->record.id);
    put_word(out, scene->object_count);
    for (uint32_t i = 0; i < scene->object_count; i++) {
        const dat_scene_object *rule = &scene->objects[i];
        put_word(out, rule->model);
        put_frame(out, rule->base);
        put_vec3(out, (vec3){rule->frequency, rule->displace_x, rule->displace_y});
        put_vec3(out, (vec3){rule->min_scale, rule->max_scale, rule->max_rotation});
        put_float(out, rule->min_normal_z);
        put_float(out, rule->max_normal_z);
        put_word(out, rule->faces_slope);
        put_word(out, 1);
        put_word(out, rule->made_by_server);
    }
}

void test_dat_landblock(test_dat *dat, const dat_landblock *land) {
    text *out = test_dat_begin(dat, DAT_FILE_CELL, land->record.id);
    put_word(out, land->has_info);
    for (size_t i = 0; i < DAT_LAND_VERTICES; i++) {
        put_integer(out, land->terrain[i], 2);
    }
    text_add_bytes(out, land->heights, DAT_LAND_VERTICES);
    put_padding(out);
}

void test_dat_flat_land(test_dat *dat, uint16_t landblock, uint8_t height_index, uint16_t terrain) {
    const uint32_t base = (uint32_t)landblock << 16;
    dat_landblock land = {.record.id = base | DAT_LANDBLOCK_SUFFIX, .has_info = true};
    for (size_t i = 0; i < DAT_LAND_VERTICES; i++) {
        land.heights[i] = height_index;
        land.terrain[i] = terrain;
    }
    test_dat_landblock(dat, &land);
    test_dat_landblock_info(dat,
                            &(dat_landblock_info){.record.id = base | DAT_LANDBLOCK_INFO_SUFFIX});
}

static void put_static(text *out, dat_static placed) {
    put_word(out, placed.model);
    put_frame(out, placed.frame);
}

static void put_statics(text *out, const dat_static *statics, uint32_t count) {
    put_word(out, count);
    for (uint32_t i = 0; i < count; i++) {
        put_static(out, statics[i]);
    }
}

static void put_building(text *out, const dat_building *building) {
    put_static(out, building->shell);
    put_filler(out, 4);
    put_word(out, building->portal_count);
    for (uint32_t i = 0; i < building->portal_count; i++) {
        put_integer(out, 1, 2);
        put_integer(out, building->portals[i].other_cell, 2);
        put_integer(out, building->portals[i].other_portal, 2);
        put_integer(out, 1, 2); /* one visible cell, so that padding follows */
        put_integer(out, building->portals[i].other_cell, 2);
        put_padding(out);
    }
}

void test_dat_landblock_info(test_dat *dat, const dat_landblock_info *info) {
    text *out = test_dat_begin(dat, DAT_FILE_CELL, info->record.id);
    put_word(out, info->indoor_cell_count);
    put_statics(out, info->statics, info->static_count);
    put_integer(out, info->building_count, 2);
    put_integer(out, 1, 2);
    for (uint32_t i = 0; i < info->building_count; i++) {
        put_building(out, &info->buildings[i]);
    }
    put_integer(out, 2, 2); /* restrictions */
    put_integer(out, 8, 2);
    put_filler(out, 16);
}

void test_dat_indoor_cell(test_dat *dat, const dat_indoor_cell *cell) {
    text *out = test_dat_begin(dat, DAT_FILE_CELL, cell->record.id);
    put_word(out, cell->static_count > 0 ? 0xB : 0x9);
    put_word(out, cell->record.id);
    put_integer(out, 3, 1); /* surfaces: an odd number leaves the rest unaligned */
    put_integer(out, cell->portal_count, 1);
    put_integer(out, 2, 2);
    put_filler(out, 6);
    put_integer(out, cell->environment, 2);
    put_integer(out, cell->room, 2);
    put_frame(out, cell->frame);
    for (uint32_t i = 0; i < cell->portal_count; i++) {
        put_integer(out, 1, 2);
        put_integer(out, cell->portals[i].polygon, 2);
        put_integer(out, cell->portals[i].other_cell, 2);
        put_integer(out, cell->portals[i].other_portal, 2);
    }
    put_filler(out, 4);
    if (cell->static_count > 0) {
        put_statics(out, cell->statics, cell->static_count);
    }
    put_filler(out, 4);
}

static void put_every_hook(text *out) {
    enum { REPLACE_PART = 5 };
    static const uint8_t payload_words[] = {0, 1, 1, 7, 0, 0, 1, 4, 3, 4, 3, 4, 2, 10,
                                            1, 1, 1, 0, 1, 2, 3, 4, 3, 2, 3, 1, 10};
    put_word(out, sizeof payload_words + 1);
    for (uint32_t type = 0; type < sizeof payload_words; type++) {
        put_word(out, type);
        put_word(out, 1);
        put_filler(out, (size_t)4 * payload_words[type]);
        if (type == REPLACE_PART) {
            put_integer(out, 0, 1);
            put_integer(out, 0x0BB4, 2);
            put_padding(out);
        }
    }
    put_word(out, REPLACE_PART); /* again, with the long form of a gfx id */
    put_word(out, UINT32_MAX);
    put_integer(out, 0, 1);
    put_integer(out, 0x8000, 2);
    put_integer(out, 0x9001, 2);
    put_padding(out);
}

static void put_pose(text *out, const frame *parts, uint32_t part_count, bool with_hooks) {
    for (uint32_t i = 0; i < part_count; i++) {
        put_frame(out, parts != NULL ? parts[i] : FRAME_IDENTITY);
    }
    if (with_hooks) {
        put_every_hook(out);
    } else {
        put_word(out, 0);
    }
}

static void put_shapes(text *out, const dat_setup *setup) {
    put_word(out, setup->cylinder_count);
    for (uint32_t i = 0; i < setup->cylinder_count; i++) {
        put_sphere(out, (sphere){setup->cylinders[i].base, setup->cylinders[i].radius});
        put_float(out, setup->cylinders[i].height);
    }
    put_word(out, setup->sphere_count);
    for (uint32_t i = 0; i < setup->sphere_count; i++) {
        put_sphere(out, setup->spheres[i]);
    }
}

void test_dat_setup(test_dat *dat, const dat_setup *setup) {
    text *out = test_dat_begin(dat, DAT_FILE_PORTAL, setup->record.id);
    put_word(out, setup->part_scales != NULL ? 0x7 : 0x5);
    put_ids(out, setup->parts, setup->part_count);
    put_filler(out, (size_t)4 * setup->part_count);
    for (uint32_t i = 0; setup->part_scales != NULL && i < setup->part_count; i++) {
        put_vec3(out, setup->part_scales[i]);
    }
    put_filler_list(out, 2, 9); /* holding places */
    put_filler_list(out, 1, 9); /* connection points */
    put_word(out, setup->placement_count);
    for (uint32_t i = 0; i < setup->placement_count; i++) {
        put_word(out, setup->placements[i].id);
        put_pose(out, setup->placements[i].parts, setup->part_count, i == 0);
    }
    put_shapes(out, setup);
    put_vec3(out, (vec3){setup->height, setup->radius, setup->step_up});
    put_float(out, setup->step_down);
    put_sphere(out, setup->sorting_sphere);
    put_filler(out, 16);
    put_filler_list(out, 2, 12); /* lights */
    put_word(out, setup->default_animation);
    put_filler(out, 4);
    put_word(out, setup->default_motion_table);
    put_filler(out, 8);
}

void test_dat_animation(test_dat *dat, const dat_animation *animation) {
    text *out = test_dat_begin(dat, DAT_FILE_PORTAL, animation->record.id);
    put_word(out, animation->root_frames != NULL ? 0x3 : 0x2);
    put_word(out, animation->part_count);
    put_word(out, animation->frame_count);
    for (uint32_t i = 0; animation->root_frames != NULL && i < animation->frame_count; i++) {
        put_frame(out, animation->root_frames[i]);
    }
    for (size_t i = 0; i < animation->frame_count; i++) {
        const frame *parts = animation->part_frames;
        put_pose(out, parts != NULL ? parts + i * animation->part_count : NULL,
                 animation->part_count, i == 0);
    }
}

static void put_motion(text *out, const dat_motion *motion) {
    put_word(out, motion->key);
    put_integer(out, motion->clip_count, 1);
    put_integer(out, motion->traits, 1);
    put_integer(
        out, (vec3_is_zero(motion->velocity) ? 0U : 1U) | (vec3_is_zero(motion->omega) ? 0U : 2U),
        1);
    put_padding(out);
    for (size_t i = 0; i < motion->clip_count; i++) {
        put_word(out, motion->clips[i].animation);
        put_word(out, (uint32_t)motion->clips[i].low_frame);
        put_word(out, (uint32_t)motion->clips[i].high_frame);
        put_float(out, motion->clips[i].frame_rate);
    }
    if (!vec3_is_zero(motion->velocity)) {
        put_vec3(out, motion->velocity);
    }
    if (!vec3_is_zero(motion->omega)) {
        put_vec3(out, motion->omega);
    }
}

static void put_motions(text *out, const dat_motion_list *list) {
    put_word(out, list->count);
    for (uint32_t i = 0; i < list->count; i++) {
        put_motion(out, &list->motions[i]);
    }
}

void test_dat_motion_table(test_dat *dat, const dat_motion_table *table) {
    text *out = test_dat_begin(dat, DAT_FILE_PORTAL, table->record.id);
    put_word(out, table->default_style);
    put_word(out, table->style_count);
    for (uint32_t i = 0; i < table->style_count; i++) {
        put_word(out, table->style_defaults[i].style);
        put_word(out, table->style_defaults[i].command);
    }
    put_motions(out, &table->cycles);
    put_motions(out, &table->modifiers);
    put_word(out, table->link_list_count);
    for (uint32_t i = 0; i < table->link_list_count; i++) {
        put_word(out, table->link_lists[i].key);
        put_motions(out, &table->link_lists[i]);
    }
}
