/* Inside physics/dat: a cursor over one record that remembers its first failure.
 *
 * After a failure every read gives zero, every count is zero and every allocation is NULL, so a
 * layout reads straight through and is judged once, at the end. */
#pragma once

#include "physics/dat/records.h"

enum { DAT_WORD = 4, DAT_VEC3_BYTES = 12, DAT_SPHERE_BYTES = 16, DAT_FRAME_BYTES = 28 };

typedef struct dat_reader {
    const uint8_t *bytes;
    size_t size;
    size_t offset;
    dat_arena *arena;
    dat_fault fault;
    const char *cause;
    size_t fault_offset;
} dat_reader;

static inline uint32_t dat_u32_at(const uint8_t *at) {
    return (uint32_t)at[0] | (uint32_t)at[1] << 8 | (uint32_t)at[2] << 16 | (uint32_t)at[3] << 24;
}

static inline bool dat_reading(const dat_reader *reader) {
    return reader->fault == DAT_FAULT_NONE;
}

/* Marks the record damaged. `cause` must be a literal. */
void dat_reject(dat_reader *reader, const char *cause);

void dat_skip(dat_reader *reader, size_t count, size_t item_bytes);

/* Skips a 32-bit count, and that many items. */
void dat_skip_list(dat_reader *reader, size_t item_bytes);

/* Skips a length, the characters and their padding. */
void dat_skip_string(dat_reader *reader);

/* Skips to a multiple of four bytes from the record's start. */
void dat_align(dat_reader *reader);

uint8_t dat_read_u8(dat_reader *reader);
uint16_t dat_read_u16(dat_reader *reader);
uint32_t dat_read_u32(dat_reader *reader);

/* One, two or four bytes, as the top bits of the first say. */
uint32_t dat_read_packed(dat_reader *reader);

/* Any float, with 0 for one that is not finite: for fields that retail leaves uninitialised. */
float dat_read_loose_float(dat_reader *reader);

/* These reject a number that no length, speed or angle could be. */
float dat_read_float(dat_reader *reader);
vec3 dat_read_vec3(dat_reader *reader);
sphere dat_read_sphere(dat_reader *reader);
frame dat_read_frame(dat_reader *reader);

/* `count`, if that many items of at least `item_bytes` fit in what is left. Every count passes
 * through here before it sizes an array or a loop, which bounds both by the record's size. */
uint32_t dat_fit(dat_reader *reader, uint64_t count, size_t item_bytes);

/* Reads a 32-bit count and fits it. */
uint32_t dat_read_count(dat_reader *reader, size_t item_bytes);

/* Zeroed room in the record's arena. Loops over it must stop when dat_reading() does. */
void *dat_new(dat_reader *reader, size_t count, size_t item_size);

const frame *dat_read_frames(dat_reader *reader, uint32_t count);
dat_id_list dat_read_id_list(dat_reader *reader);
