/* Bounded little-endian reading and writing. A reader or writer that runs out of room remembers
 * it, reads zeros and writes nothing from then on, so callers check once, at the end. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* Unchecked access, for bytes whose presence is already proven. */

static inline uint16_t load_u16(const uint8_t *at) {
    return (uint16_t)(at[0] | at[1] << 8);
}

static inline uint32_t load_u32(const uint8_t *at) {
    return (uint32_t)at[0] | (uint32_t)at[1] << 8 | (uint32_t)at[2] << 16 | (uint32_t)at[3] << 24;
}

static inline uint64_t load_u64(const uint8_t *at) {
    return load_u32(at) | (uint64_t)load_u32(at + 4) << 32;
}

static inline float load_f32(const uint8_t *at) {
    uint32_t bits = load_u32(at);
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline double load_f64(const uint8_t *at) {
    uint64_t bits = load_u64(at);
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline uint16_t load_u16_big(const uint8_t *at) {
    return (uint16_t)(at[0] << 8 | at[1]);
}

static inline uint32_t load_u32_big(const uint8_t *at) {
    return (uint32_t)load_u16_big(at) << 16 | load_u16_big(at + 2);
}

static inline void store_u16(uint8_t *at, uint16_t value) {
    at[0] = (uint8_t)value;
    at[1] = (uint8_t)(value >> 8);
}

static inline void store_u32(uint8_t *at, uint32_t value) {
    store_u16(at, (uint16_t)value);
    store_u16(at + 2, (uint16_t)(value >> 16));
}

static inline void store_u16_big(uint8_t *at, uint16_t value) {
    at[0] = (uint8_t)(value >> 8);
    at[1] = (uint8_t)value;
}

typedef struct byte_reader {
    const uint8_t *bytes;
    size_t size;
    size_t at;
    bool failed;
} byte_reader;

static inline byte_reader read_from(const uint8_t *bytes, size_t size) {
    return (byte_reader){.bytes = bytes, .size = size};
}

static inline size_t read_remaining(const byte_reader *reader) {
    return reader->size - reader->at;
}

/* The next `count` bytes, or NULL when fewer remain. */
static inline const uint8_t *read_bytes(byte_reader *reader, size_t count) {
    if (reader->failed || count > read_remaining(reader)) {
        reader->failed = true;
        return NULL;
    }
    reader->at += count;
    return reader->bytes + reader->at - count;
}

static inline uint8_t read_u8(byte_reader *reader) {
    const uint8_t *at = read_bytes(reader, 1);
    return at ? *at : 0;
}

static inline uint16_t read_u16(byte_reader *reader) {
    const uint8_t *at = read_bytes(reader, 2);
    return at ? load_u16(at) : 0;
}

static inline uint32_t read_u32(byte_reader *reader) {
    const uint8_t *at = read_bytes(reader, 4);
    return at ? load_u32(at) : 0;
}

static inline uint64_t read_u64(byte_reader *reader) {
    const uint8_t *at = read_bytes(reader, 8);
    return at ? load_u64(at) : 0;
}

static inline float read_f32(byte_reader *reader) {
    const uint8_t *at = read_bytes(reader, 4);
    return at ? load_f32(at) : 0;
}

static inline double read_f64(byte_reader *reader) {
    const uint8_t *at = read_bytes(reader, 8);
    return at ? load_f64(at) : 0;
}

typedef struct byte_writer {
    uint8_t *bytes;
    size_t capacity;
    size_t size;
    bool failed;
} byte_writer;

static inline byte_writer write_into(uint8_t *bytes, size_t capacity) {
    return (byte_writer){.bytes = bytes, .capacity = capacity};
}

static inline void write_bytes(byte_writer *writer, const void *bytes, size_t count) {
    if (writer->failed || count > writer->capacity - writer->size) {
        writer->failed = true;
    } else if (count > 0) {
        memcpy(writer->bytes + writer->size, bytes, count);
        writer->size += count;
    }
}

static inline void write_u8(byte_writer *writer, uint8_t value) {
    write_bytes(writer, &value, 1);
}

static inline void write_u16(byte_writer *writer, uint16_t value) {
    uint8_t bytes[2];
    store_u16(bytes, value);
    write_bytes(writer, bytes, sizeof bytes);
}

static inline void write_u32(byte_writer *writer, uint32_t value) {
    uint8_t bytes[4];
    store_u32(bytes, value);
    write_bytes(writer, bytes, sizeof bytes);
}

static inline void write_u64(byte_writer *writer, uint64_t value) {
    write_u32(writer, (uint32_t)value);
    write_u32(writer, (uint32_t)(value >> 32));
}

static inline void write_f32(byte_writer *writer, float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    write_u32(writer, bits);
}

static inline void write_f64(byte_writer *writer, double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    write_u64(writer, bits);
}
