#include "protocol/transport/isaac.h"

#include <stddef.h>

/* Positive is left, negative is right. */
static uint32_t shifted(uint32_t value, int by) {
    return by > 0 ? value << by : value >> -by;
}

static void scramble(uint32_t words[8]) {
    static const int shifts[8] = {11, -2, 8, -16, 10, -4, 8, -9};
    for (size_t i = 0; i < 8; i++) {
        words[i] ^= shifted(words[(i + 1) % 8], shifts[i]);
        words[(i + 3) % 8] += words[i];
        words[(i + 1) % 8] += words[(i + 2) % 8];
    }
}

void isaac_init(isaac *stream, uint32_t seed) {
    const uint32_t golden_ratio = 0x9E3779B9;
    *stream = (isaac){.a = seed, .b = seed, .c = seed};
    uint32_t words[8];
    for (size_t i = 0; i < 8; i++) {
        words[i] = golden_ratio;
    }
    for (int round = 0; round < 4; round++) {
        scramble(words);
    }
    /* Two passes over memory, which starts as the all-zero seed array. */
    for (size_t at = 0; at < 2 * (size_t)ISAAC_BLOCK; at += 8) {
        uint32_t *block = stream->memory + at % ISAAC_BLOCK;
        for (size_t i = 0; i < 8; i++) {
            words[i] += block[i];
        }
        scramble(words);
        for (size_t i = 0; i < 8; i++) {
            block[i] = words[i];
        }
    }
}

static void refill(isaac *stream) {
    static const int shifts[4] = {13, -6, 2, -16};
    uint32_t *memory = stream->memory;
    stream->b += ++stream->c;
    for (size_t i = 0; i < ISAAC_BLOCK; i++) {
        uint32_t old = memory[i];
        stream->a ^= shifted(stream->a, shifts[i % 4]);
        stream->a += memory[(i + ISAAC_BLOCK / 2) % ISAAC_BLOCK];
        memory[i] = memory[(old >> 2) % ISAAC_BLOCK] + stream->a + stream->b;
        stream->b = memory[(memory[i] >> 10) % ISAAC_BLOCK] + old;
        stream->results[i] = stream->b;
    }
    stream->unused = ISAAC_BLOCK;
}

uint32_t isaac_next(isaac *stream) {
    if (stream->unused == 0) {
        refill(stream);
    }
    return stream->results[--stream->unused];
}
