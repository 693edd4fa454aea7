#include "tests/support/test_course.h"

#include <stdlib.h>

#include "proxy/support/base/memory.h"

#define KERB 0x01000023U
#define BLOCK 0x01000024U
#define TOWER 0x01000025U
#define ARCH 0x01000026U
#define LOW_ARCH 0x01000027U
#define PLINTH 0x01000028U
#define PEN 0x01000029U
#define SKETCH 0x0100002AU

enum { GROUND_INDEX = 10, STAIR_COUNT = 8 };

static void add_block(test_dat *dat, uint32_t id, vec3 size) {
    const dat_box box = {{-size.x / 2, 0, 0}, {size.x / 2, size.y, size.z}};
    test_dat_boxes(dat, id, &box, 1, true);
}

static void add_arch(test_dat *dat, uint32_t id, float headroom) {
    const dat_box boxes[] = {
        {{-4, 0, 0}, {-1, 0.6F, 6}}, {{1, 0, 0}, {4, 0.6F, 6}}, {{-1, 0, headroom}, {1, 0.6F, 6}}};
    test_dat_boxes(dat, id, boxes, COUNT_OF(boxes), true);
}

static void add_stairs(test_dat *dat, uint32_t id, bool solid) {
    dat_box steps[STAIR_COUNT];
    for (int i = 0; i < STAIR_COUNT; i++) {
        float near = 0.4F * (float)i;
        float far = i + 1 < STAIR_COUNT ? 0.4F * (float)(i + 1) : 10;
        steps[i] = (dat_box){{-2, near, 0}, {2, far, 0.25F * (float)(i + 1)}};
    }
    test_dat_boxes(dat, id, steps, STAIR_COUNT, solid);
}

static void add_pen(test_dat *dat) {
    const float skin = 0.02F;
    const dat_box boxes[] = {
        {{-skin, -skin, 12}, {12 + skin, 12 + skin, 12 + skin}},
        {{-skin, -skin, 0}, {0, 12 + skin, 12}},
        {{12, -skin, 0}, {12 + skin, 12 + skin, 12}},
        {{0, -skin, 0}, {12, 0, 12}},
        {{0, 12, 0}, {12, 12 + skin, 12}},
        {{0, 0, 6 - skin}, {12, 12, 6}},
    };
    test_dat_boxes(dat, PEN, boxes, COUNT_OF(boxes), true);
}

static void add_setup(test_dat *dat, uint32_t id, uint32_t part, dat_setup shapes) {
    shapes.record.id = id;
    shapes.part_count = 1;
    shapes.parts = &part;
    test_dat_setup(dat, &shapes);
}

static void add_models(test_dat *dat) {
    add_block(dat, COURSE_WALL, (vec3){16, 0.02F, 12});
    add_block(dat, KERB, (vec3){4, 4, 0.5F});
    add_block(dat, BLOCK, (vec3){4, 4, 1});
    add_block(dat, TOWER, (vec3){20, 20, 3});
    add_arch(dat, ARCH, 2.5F);
    add_arch(dat, LOW_ARCH, 1.5F);
    add_stairs(dat, COURSE_STAIRS, true);
    add_stairs(dat, COURSE_PICTURE, false);
    add_pen(dat);
    test_dat_boxes(dat, PLINTH, &(dat_box){{-0.5F, 0, 0}, {0.5F, 1, 3}}, 1, true);
    test_dat_boxes(dat, SKETCH, &(dat_box){{-1, 0, 0}, {1, 2, 2}}, 1, false);
    const dat_cylinder pillar = {{0, 1, 0}, 1, 2};
    const dat_cylinder aura = {{0, 0.5F, 0}, 2, 3};
    const sphere boulder = {{0, 1, 1}, 1};
    add_setup(dat, COURSE_PILLAR, SKETCH, (dat_setup){.cylinder_count = 1, .cylinders = &pillar});
    add_setup(dat, COURSE_STATUE, PLINTH, (dat_setup){.cylinder_count = 1, .cylinders = &aura});
    add_setup(dat, COURSE_BOULDER, SKETCH, (dat_setup){.sphere_count = 1, .spheres = &boulder});
}

static dat_static placed(uint32_t model, float x, float y, float heading) {
    return (dat_static){model, {{x, y, COURSE_GROUND}, quaternion_from_heading(heading)}};
}

static void add_land(test_dat *dat) {
    dat_landblock hills = {.record.id = HILLS | DAT_LANDBLOCK_SUFFIX};
    dat_landblock bank = {.record.id = BANK | DAT_LANDBLOCK_SUFFIX};
    for (size_t i = 0; i < DAT_LAND_VERTICES; i++) {
        const size_t column = i / DAT_LAND_SIDE_VERTICES;
        hills.heights[i] = (uint8_t)(190 + i * i * 7 % 17);
        bank.heights[i] = column <= 3 ? GROUND_INDEX : column == 4 ? 25 : 40;
        hills.terrain[i] = bank.terrain[i] = TEST_GRASS;
    }
    test_dat_landblock(dat, &hills);
    test_dat_landblock(dat, &bank);
    test_dat_flat_land(dat, cell_landblock(COURSE), GROUND_INDEX, TEST_GRASS);
}

test_dat *test_course(void) {
    test_dat *dat = test_dat_new();
    add_models(dat);
    add_land(dat);
    const dat_static statics[] = {
        placed(COURSE_WALL, COURSE_WALL_X, 20, 0),
        placed(KERB, COURSE_KERB_X, 20, 0),
        placed(BLOCK, COURSE_BLOCK_X, 20, 0),
        placed(TOWER, COURSE_TOWER_X, 20, 0),
        placed(ARCH, COURSE_ARCH_X, 20, 0),
        placed(LOW_ARCH, COURSE_LOW_ARCH_X, 20, 0),
        placed(COURSE_PILLAR, COURSE_PILLAR_X, 20, 0),
        placed(COURSE_BOULDER, COURSE_BOULDER_X, 20, 0),
        placed(COURSE_STATUE, COURSE_STATUE_X, 20, 0),
        placed(COURSE_STAIRS, COURSE_STAIRS_X, 20, 0),
        placed(COURSE_PICTURE, COURSE_PICTURE_X, 20, 0),
        placed(PEN, COURSE_PEN.low.x, COURSE_PEN.low.y, 0),
        placed(COURSE_PILLAR, 142, 142, 0),
        placed(COURSE_BOULDER, 150, 142, 0),
        placed(KERB, 142, 148, 35),
        placed(PLINTH, 150, 149, 60),
    };
    test_dat_landblock_info(dat,
                            &(dat_landblock_info){.record.id = COURSE | DAT_LANDBLOCK_INFO_SUFFIX,
                                                  .static_count = COUNT_OF(statics),
                                                  .statics = statics});
    return dat;
}

walker walker_at(world_map *world, cell_id cell, vec3 feet, float heading) {
    const body_def human = body_human_def();
    feet.z += COURSE_GROUND;
    cell = cell_is_indoor(cell) ? cell : cell_outdoor_at(cell, feet.x, feet.y);
    walker self = {.body = body_make(&human, position_make(cell, feet, heading)),
                   .around = {.world = world},
                   .start = cell};
    if (body_settle(&self.body, &self.around, 0.1F, 1.0F) != SWEEP_DONE) {
        abort();
    }
    return self;
}

vec3 walker_feet(const walker *self) {
    return position_origin_in(self->body.place, self->start);
}

void walker_hold_run(walker *self, bool held) {
    const motion_raw keys = {.hold = MOTION_HOLD_RUN,
                             .forward.command = held ? MOTION_WALK_FORWARD : MOTION_NONE};
    body_set_keys(&self->body, &keys);
}

void walker_pass(walker *self, float seconds) {
    for (long ticks = lroundf(seconds / PHYSICS_TICK); ticks > 0; ticks--) {
        self->last = body_step(&self->body, &self->around, PHYSICS_TICK);
    }
}

void walker_run(walker *self, float seconds) {
    walker_hold_run(self, true);
    walker_pass(self, seconds);
}
