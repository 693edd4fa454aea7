#include "physics/world/strips.h"

#include <criterion/criterion.h>

#include "physics/collision/probe.h"
#include "proxy/support/base/dice.h"

static vec3 any_point(dice *rolls, float reach) {
    const float x = (float)dice_between(rolls, -reach, reach);
    return (vec3){x, (float)dice_between(rolls, -reach, reach), 0.0F};
}

Test(strips, no_box_in_reach_is_missed_from_any_landblock_and_most_others_are) {
    dice rolls = {1};
    dat_box boxes[WORLD_STRIP_BOXES];
    world_strips strips = {0};
    for (uint32_t i = 0; i < WORLD_STRIP_BOXES; i++) {
        boxes[i] = dat_box_with_sphere(DAT_BOX_EMPTY, any_point(&rolls, 12), i < 2 ? 1e12F : 0.7F);
        world_strips_add(&strips, i, boxes[i]);
    }
    unsigned reached = 0;
    unsigned offered = 0;
    for (int trial = 0; trial < 2000; trial++) {
        const sphere body = {any_point(&rolls, 14), trial % 100 == 0 ? 20.0F : 1.1F};
        const vec3 landblocks = {LANDBLOCK_SIZE * (float)(trial % 3 - 1), -LANDBLOCK_SIZE, 0.0F};
        const uint64_t near =
            world_strips_near(&strips, (sphere){vec3_add(body.center, landblocks), body.radius});
        for (uint32_t i = 0; i < WORLD_STRIP_BOXES; i++) {
            cr_assert((near >> i & 1) != 0 || !probe_reaches(body, &boxes[i]));
            reached += probe_reaches(body, &boxes[i]);
            offered += (unsigned)(near >> i & 1);
        }
    }
    cr_expect_lt(offered, 4 * reached);
}
