/* Seeded chance: SplitMix64, so that a seed gives the same run everywhere. */
#pragma once

#include <stdint.h>

typedef struct dice {
    uint64_t state;
} dice;

static inline uint64_t dice_roll(dice *self) {
    self->state += 0x9E3779B97F4A7C15U;
    uint64_t mixed = (self->state ^ self->state >> 30) * 0xBF58476D1CE4E5B9U;
    mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EBU;
    return mixed ^ mixed >> 31;
}

/* From `least` up to, but not including, `most`. */
static inline double dice_between(dice *self, double least, double most) {
    return least + (most - least) * ((double)(dice_roll(self) >> 11) * 0x1p-53);
}
