/* Builds DAT files in memory, in the retail format. Every record is written with all the optional
 * parts that physics passes over (UVs, drawing trees, hooks, lights, sky), so that each test also
 * exercises the full layouts.
 *
 *     test_dat *dat = test_dat_new();
 *     test_dat_flat_land(dat, 0x2020, 10, TEST_GRASS);
 *     world_map *world = test_dat_world(dat);
 *     ...
 *     test_dat_free(dat);
 *
 * A record is described by the struct that reads it, with its id in `record.id`. Adding an id again
 * replaces the record. test_town.h has a finished world. */
#pragma once

#include "physics/world/world.h"
#include "proxy/support/base/text.h"

/* Terrain words. The default region gives a scene slot of 1 on grass the scene TEST_SCENE. */
enum { TEST_GRASS = 1 << 2, TEST_WATER = 16 << 2, TEST_ROAD = 1, TEST_WOODED = 1 << 11 };
#define TEST_SCENE 0x12000001U

typedef struct test_dat test_dat;

/* Starts with a region of 2 m to a height index, an empty TEST_SCENE and the human's setup. */
test_dat *test_dat_new(void);

/* Frees the files and worlds that it made, too. */
void test_dat_free(test_dat *dat);

/* ---- Records ---- */

void test_dat_region(test_dat *dat, const dat_region *region);
void test_dat_scene(test_dat *dat, const dat_scene *scene);
void test_dat_landblock(test_dat *dat, const dat_landblock *land);
void test_dat_landblock_info(test_dat *dat, const dat_landblock_info *info);
void test_dat_indoor_cell(test_dat *dat, const dat_indoor_cell *cell);
void test_dat_setup(test_dat *dat, const dat_setup *setup);
void test_dat_motion_table(test_dat *dat, const dat_motion_table *table);

/* `part_frames` may be NULL. The first frame carries a hook of every type. */
void test_dat_animation(test_dat *dat, const dat_animation *animation);

/* A level landblock at twice `height_index` metres, and an empty info record for it. */
void test_dat_flat_land(test_dat *dat, uint16_t landblock, uint8_t height_index, uint16_t terrain);

/* A gfx object made of up to 8 boxes that do not overlap. Unless `solid`, it is only drawn. */
void test_dat_boxes(test_dat *dat, uint32_t id, const dat_box *boxes, size_t count, bool solid);

typedef enum test_side { TEST_SOUTH, TEST_EAST, TEST_NORTH, TEST_WEST } test_side;

/* A doorway stands on the floor, in the middle of its wall. Its polygon's id is its side. */
typedef struct test_room {
    dat_box inside;
    struct {
        float width; /* 0 for a plain wall */
        float height;
    } doorways[4];
} test_room;

/* An environment whose rooms are numbered from 0. */
void test_dat_environment(test_dat *dat, uint32_t id, const test_room *rooms, size_t count);

/* The bytes of a record, to read or to damage. An id that is not there is added, empty. */
text *test_dat_record(test_dat *dat, dat_file file, uint32_t id);
void test_dat_remove(test_dat *dat, dat_file file, uint32_t id);

/* ---- Files. They are packed by the first of these calls; later records are not in them. ---- */

text *test_dat_bytes(test_dat *dat, dat_file file);
const dat_files *test_dat_files(test_dat *dat);

/* A new world each time, up to 8, all on one cache. */
world_map *test_dat_world(test_dat *dat);

/* ---- For the writers ---- */

/* Empties or adds the record, and writes its id. */
text *test_dat_begin(test_dat *dat, dat_file file, uint32_t id);

/* `size` is 1, 2 or 4. */
void put_integer(text *out, uint32_t value, size_t size);
void put_word(text *out, uint32_t value);
void put_float(text *out, float value);
void put_vec3(text *out, vec3 point);
void put_sphere(text *out, sphere ball);
void put_frame(text *out, frame placement);
void put_padding(text *out);

/* Bytes that nothing should read: 0xCD, as in the uninitialised parts of retail records. */
void put_filler(text *out, size_t size);
