/* Bob Jenkins' ISAAC-32, seeded as the game seeds it: the source of checksum keys. */
#pragma once

#include <stdint.h>

enum { ISAAC_BLOCK = 256 };

typedef struct isaac {
    uint32_t memory[ISAAC_BLOCK];
    uint32_t results[ISAAC_BLOCK];
    uint32_t a, b, c;
    uint32_t unused; /* results not yet handed out */
} isaac;

void isaac_init(isaac *stream, uint32_t seed);
uint32_t isaac_next(isaac *stream);
