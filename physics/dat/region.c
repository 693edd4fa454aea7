/* The region, and the scenes that it scatters over the land.
 *
 * A region: number, version, name, grid, height table, calendar, a mask of the parts that follow,
 * [sky], [ambient sounds], [scene tables], terrain types, land textures, [six loose ids]. */
#include "physics/dat/layouts.h"

enum {
    HAS_SOUNDS = 0x1,
    HAS_SCENES = 0x2,
    HAS_SKY = 0x10,
    HAS_LOOSE_IDS = 0x200,

    GRID_WORDS = 8, /* the client ignores them, and has its own 24 m cells and 5 m roads */
    SKY_OBJECT_BYTES = 36,
    OLD_SKY_OBJECT_BYTES = 32, /* until July 2012 */
    SKY_LIGHT_BYTES = 44,
    SKY_REPLACEMENT_BYTES = 24,
    SOUND_BYTES = 20,
    ALPHA_MAP_BYTES = 8,
    TERRAIN_TEXTURE_BYTES = 44,
    LOOSE_ID_WORDS = 6,
    MERGED_TEXTURES = 0,
    SCENE_OBJECT_BYTES = 76,
    MAX_SCENE_OBJECTS = 1024, /* each is tried at all 81 vertices of a landblock */
};

/* A list whose items are some words and then a name. */
static void skip_named_items(dat_reader *reader, size_t leading_words) {
    for (uint32_t left = dat_read_count(reader, DAT_WORD); left > 0; left--) {
        dat_skip(reader, leading_words, DAT_WORD);
        dat_skip_string(reader);
    }
}

static void skip_calendar(dat_reader *reader) {
    dat_skip(reader, 1, sizeof(double));
    dat_skip(reader, 3, DAT_WORD); /* first year, day length, days in a year */
    dat_skip_string(reader);
    skip_named_items(reader, 2); /* times of day */
    skip_named_items(reader, 0); /* days of the week */
    skip_named_items(reader, 1); /* seasons */
}

static void skip_weather(dat_reader *reader, size_t sky_object_bytes) {
    dat_skip(reader, 1, DAT_WORD);
    dat_skip_string(reader);
    dat_skip_list(reader, sky_object_bytes);
    for (uint32_t left = dat_read_count(reader, SKY_LIGHT_BYTES); left > 0; left--) {
        dat_skip(reader, 1, SKY_LIGHT_BYTES);
        dat_skip_list(reader, SKY_REPLACEMENT_BYTES);
    }
}

static void skip_sky(dat_reader *reader, size_t sky_object_bytes) {
    dat_skip(reader, 2, sizeof(double));
    for (uint32_t left = dat_read_count(reader, DAT_WORD); left > 0; left--) {
        skip_weather(reader, sky_object_bytes);
    }
}

static void skip_sounds(dat_reader *reader) {
    for (uint32_t left = dat_read_count(reader, DAT_WORD); left > 0; left--) {
        dat_skip(reader, 1, DAT_WORD);
        dat_skip_list(reader, SOUND_BYTES);
    }
}

/* Scene tables and terrain types are both a word and a list of ids; the latter have a name. */
static const dat_id_list *read_tables(dat_reader *reader, bool named, uint32_t *count) {
    *count = dat_read_count(reader, (size_t)2 * DAT_WORD);
    dat_id_list *tables = dat_new(reader, *count, sizeof *tables);
    for (uint32_t i = 0; i < *count && dat_reading(reader); i++) {
        if (named) {
            dat_skip_string(reader);
        }
        dat_skip(reader, 1, DAT_WORD);
        tables[i] = dat_read_id_list(reader);
    }
    return tables;
}

/* False for the palette-shifting technique, which no retail file uses and no public reader knows.
 * Nothing after it bears on physics, so the record is usable, with bytes unread. */
static bool skip_land_textures(dat_reader *reader) {
    if (dat_read_u32(reader) != MERGED_TEXTURES) {
        return false;
    }
    dat_skip(reader, 1, DAT_WORD);
    dat_skip_list(reader, ALPHA_MAP_BYTES); /* corners */
    dat_skip_list(reader, ALPHA_MAP_BYTES); /* sides */
    dat_skip_list(reader, ALPHA_MAP_BYTES); /* roads */
    dat_skip_list(reader, TERRAIN_TEXTURE_BYTES);
    return true;
}

static void read_region(dat_reader *reader, dat_region *region, size_t sky_object_bytes) {
    dat_skip(reader, 2, DAT_WORD);
    dat_skip_string(reader);
    dat_skip(reader, GRID_WORDS, DAT_WORD);
    for (size_t i = 0; i < DAT_HEIGHT_COUNT; i++) {
        region->heights[i] = dat_read_float(reader);
    }
    skip_calendar(reader);
    const uint32_t parts = dat_read_u32(reader);
    if ((parts & HAS_SKY) != 0) {
        skip_sky(reader, sky_object_bytes);
    }
    if ((parts & HAS_SOUNDS) != 0) {
        skip_sounds(reader);
    }
    if ((parts & HAS_SCENES) != 0) {
        region->scene_tables = read_tables(reader, false, &region->scene_table_count);
    }
    region->terrain_types = read_tables(reader, true, &region->terrain_type_count);
    if (skip_land_textures(reader) && (parts & HAS_LOOSE_IDS) != 0) {
        dat_skip(reader, LOOSE_ID_WORDS, DAT_WORD);
    }
}

static bool is_whole(const dat_reader *reader) {
    return dat_reading(reader) && reader->offset == reader->size;
}

/* Nothing says which size the sky objects are, but only the right one ends on the last byte. */
void dat_read_region(dat_reader *reader, void *record) {
    dat_reader as_old = *reader;
    read_region(reader, record, SKY_OBJECT_BYTES);
    if (is_whole(reader)) {
        return;
    }
    dat_region old = {0};
    read_region(&as_old, &old, OLD_SKY_OBJECT_BYTES);
    if (is_whole(&as_old)) {
        *reader = as_old;
        *(dat_region *)record = old;
    }
}

static void read_scene_object(dat_reader *reader, dat_scene_object *object) {
    object->model = dat_read_u32(reader);
    object->base = dat_read_frame(reader);
    object->frequency = dat_read_float(reader);
    object->displace_x = dat_read_float(reader);
    object->displace_y = dat_read_float(reader);
    object->min_scale = dat_read_float(reader);
    object->max_scale = dat_read_float(reader);
    object->max_rotation = dat_read_float(reader);
    object->min_normal_z = dat_read_loose_float(reader);
    object->max_normal_z = dat_read_loose_float(reader);
    object->faces_slope = dat_read_u32(reader) != 0;
    dat_skip(reader, 1, DAT_WORD); /* "orient", which the client never reads */
    object->made_by_server = dat_read_u32(reader) != 0;
}

void dat_read_scene(dat_reader *reader, void *record) {
    dat_scene *scene = record;
    scene->object_count = dat_read_count(reader, SCENE_OBJECT_BYTES);
    if (scene->object_count > MAX_SCENE_OBJECTS) {
        dat_reject(reader, "it has over 1024 objects");
    }
    dat_scene_object *objects = dat_new(reader, scene->object_count, sizeof *objects);
    for (uint32_t i = 0; i < scene->object_count && dat_reading(reader); i++) {
        read_scene_object(reader, &objects[i]);
    }
    scene->objects = objects;
}
