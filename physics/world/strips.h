/* Which of a list's first 64 boxes can be near a place, without looking at any of them.
 *
 * The ground is cut into strips, from north to south and from east to west, which repeat every
 * 24 m. So coordinates may count from any landblock. A zeroed set is empty. */
#pragma once

#include "physics/dat/box.h"
#include "physics/math/position.h"

enum { WORLD_STRIP_COUNT = 8, WORLD_STRIP_BOXES = 64 };

/* Bit n is set in each strip that box n overlaps. */
typedef struct world_strips {
    uint64_t by_x[WORLD_STRIP_COUNT], by_y[WORLD_STRIP_COUNT];
} world_strips;

/* The strips from `low` to `high`, before they are wrapped. */
typedef struct world_strip_run {
    uint32_t first, last;
} world_strip_run;

static inline world_strip_run world_strip_run_of(float low, float high) {
    const double bias = 0x1p22; /* strips, so that a conversion rounds down */
    const double per_metre = WORLD_STRIP_COUNT / (double)CELL_SIZE;
    if (!(low > -bias && low <= high && high < bias && high - low < CELL_SIZE)) {
        return (world_strip_run){0, WORLD_STRIP_COUNT - 1};
    }
    return (world_strip_run){(uint32_t)(low * per_metre + bias),
                             (uint32_t)(high * per_metre + bias)};
}

static inline void world_strips_add(world_strips *self, uint32_t index, dat_box box) {
    const float margin = 0.1F; /* metres; a change of landblock rounds a coordinate by far less */
    const world_strip_run xs = world_strip_run_of(box.low.x - margin, box.high.x + margin);
    const world_strip_run ys = world_strip_run_of(box.low.y - margin, box.high.y + margin);
    const uint64_t bit = index < WORLD_STRIP_BOXES ? UINT64_C(1) << index : 0;
    for (uint32_t strip = xs.first; strip <= xs.last; strip++) {
        self->by_x[strip % WORLD_STRIP_COUNT] |= bit;
    }
    for (uint32_t strip = ys.first; strip <= ys.last; strip++) {
        self->by_y[strip % WORLD_STRIP_COUNT] |= bit;
    }
}

static inline uint64_t world_strips_along(const uint64_t *strips, float center, float radius) {
    const world_strip_run run = world_strip_run_of(center - radius, center + radius);
    uint64_t boxes = strips[run.first % WORLD_STRIP_COUNT] | strips[run.last % WORLD_STRIP_COUNT];
    for (uint32_t strip = run.first + 1; strip < run.last; strip++) {
        boxes |= strips[strip % WORLD_STRIP_COUNT];
    }
    return boxes;
}

/* A bit for each box that the cube around `bounds` reaches, and for a few others. */
static inline uint64_t world_strips_near(const world_strips *self, sphere bounds) {
    return world_strips_along(self->by_x, bounds.center.x, bounds.radius) &
           world_strips_along(self->by_y, bounds.center.y, bounds.radius);
}
