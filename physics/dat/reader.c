#include "physics/dat/reader.h"

#include <string.h>

/* The world is 49 km across, so nothing real comes near this, and products of it stay finite. */
#define MAX_MAGNITUDE 1.0e7F

/* A rotation is kept to the bit unless its squared length is further than this from 1. */
#define UNIT_LENGTH_TOLERANCE 1.0e-3F

#define LONG_STRING_MARK 0xFFFFU

static void fail(dat_reader *reader, dat_fault fault, const char *cause) {
    if (dat_reading(reader)) {
        reader->fault = fault;
        reader->cause = cause;
        reader->fault_offset = reader->offset;
    }
}

void dat_reject(dat_reader *reader, const char *cause) {
    fail(reader, DAT_FAULT_DAMAGED, cause);
}

static const uint8_t *take(dat_reader *reader, size_t size) {
    if (size > reader->size - reader->offset) {
        dat_reject(reader, "it ends too soon");
    }
    if (!dat_reading(reader)) {
        return NULL;
    }
    reader->offset += size;
    return reader->bytes + reader->offset - size;
}

uint32_t dat_fit(dat_reader *reader, uint64_t count, size_t item_bytes) {
    if (count > (reader->size - reader->offset) / item_bytes) {
        dat_reject(reader, "a count is larger than the rest of the record could hold");
    }
    return dat_reading(reader) ? (uint32_t)count : 0;
}

uint32_t dat_read_count(dat_reader *reader, size_t item_bytes) {
    return dat_fit(reader, dat_read_u32(reader), item_bytes);
}

void dat_skip(dat_reader *reader, size_t count, size_t item_bytes) {
    take(reader, count * item_bytes);
}

void dat_skip_list(dat_reader *reader, size_t item_bytes) {
    dat_skip(reader, dat_read_count(reader, item_bytes), item_bytes);
}

void dat_skip_string(dat_reader *reader) {
    uint32_t length = dat_read_u16(reader);
    take(reader, length == LONG_STRING_MARK ? dat_read_u32(reader) : length);
    dat_align(reader);
}

void dat_align(dat_reader *reader) {
    size_t padding = (DAT_WORD - reader->offset % DAT_WORD) % DAT_WORD;
    size_t left = reader->size - reader->offset;
    take(reader, padding < left ? padding : left);
}

uint8_t dat_read_u8(dat_reader *reader) {
    const uint8_t *at = take(reader, 1);
    return at == NULL ? 0 : at[0];
}

uint16_t dat_read_u16(dat_reader *reader) {
    const uint8_t *at = take(reader, 2);
    return (uint16_t)(at == NULL ? 0 : at[0] | at[1] << 8);
}

uint32_t dat_read_u32(dat_reader *reader) {
    const uint8_t *at = take(reader, DAT_WORD);
    return at == NULL ? 0 : dat_u32_at(at);
}

uint32_t dat_read_packed(dat_reader *reader) {
    uint32_t first = dat_read_u8(reader);
    if ((first & 0x80U) == 0) {
        return first;
    }
    uint32_t top = (first & 0x3FU) << 8 | dat_read_u8(reader);
    return (first & 0x40U) == 0 ? top : top << 16 | dat_read_u16(reader);
}

static float read_any_float(dat_reader *reader) {
    uint32_t bits = dat_read_u32(reader);
    float value = 0.0F;
    memcpy(&value, &bits, sizeof value);
    return value;
}

float dat_read_loose_float(dat_reader *reader) {
    float value = read_any_float(reader);
    return isfinite(value) ? value : 0.0F;
}

float dat_read_float(dat_reader *reader) {
    float value = read_any_float(reader);
    if (fabsf(value) <= MAX_MAGNITUDE) {
        return value;
    }
    dat_reject(reader, "a number is not finite, or is beyond ten million");
    return 0.0F;
}

vec3 dat_read_vec3(dat_reader *reader) {
    vec3 point;
    point.x = dat_read_float(reader);
    point.y = dat_read_float(reader);
    point.z = dat_read_float(reader);
    return point;
}

sphere dat_read_sphere(dat_reader *reader) {
    sphere ball;
    ball.center = dat_read_vec3(reader);
    ball.radius = dat_read_float(reader);
    return ball;
}

/* The client keeps a rotation that is not one, so such a record is sound. */
static quaternion read_rotation(dat_reader *reader) {
    quaternion turn;
    turn.w = dat_read_loose_float(reader);
    turn.x = dat_read_loose_float(reader);
    turn.y = dat_read_loose_float(reader);
    turn.z = dat_read_loose_float(reader);
    float length_squared = turn.w * turn.w + turn.x * turn.x + turn.y * turn.y + turn.z * turn.z;
    return fabsf(length_squared - 1.0F) <= UNIT_LENGTH_TOLERANCE ? turn
                                                                 : quaternion_normalize(turn);
}

frame dat_read_frame(dat_reader *reader) {
    frame placement;
    placement.origin = dat_read_vec3(reader);
    placement.rotation = read_rotation(reader);
    return placement;
}

void *dat_new(dat_reader *reader, size_t count, size_t item_size) {
    void *room = dat_reading(reader) ? dat_arena_take(reader->arena, count, item_size) : NULL;
    if (room == NULL) {
        fail(reader, DAT_FAULT_MEMORY, "out of memory");
    }
    return room;
}

const frame *dat_read_frames(dat_reader *reader, uint32_t count) {
    frame *frames = dat_new(reader, dat_fit(reader, count, DAT_FRAME_BYTES), sizeof *frames);
    for (uint32_t i = 0; i < count && dat_reading(reader); i++) {
        frames[i] = dat_read_frame(reader);
    }
    return frames;
}

dat_id_list dat_read_id_list(dat_reader *reader) {
    uint32_t count = dat_read_count(reader, DAT_WORD);
    uint32_t *ids = dat_new(reader, count, sizeof *ids);
    for (uint32_t i = 0; i < count && dat_reading(reader); i++) {
        ids[i] = dat_read_u32(reader);
    }
    return (dat_id_list){count, ids};
}
