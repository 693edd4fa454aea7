/* A place in a message, and the wire's variable-length forms. The decoder and the checker both
 * measure with these, so they cannot disagree. No function here moves the cursor. */
#pragma once

#include "protocol/bytes.h"
#include "protocol/layout/step.h"

typedef struct codec_cursor {
    const uint8_t *bytes; /* the message's first, which alignment counts from */
    size_t at;
    size_t end;
    uint32_t slots[SLOT_LIMIT];
} codec_cursor;

/* A length that comes before its content. A size beyond cursor_left means that it does not fit. */
typedef struct codec_extent {
    size_t prefix;  /* bytes before the content */
    uint64_t count; /* bytes or items of content */
    uint64_t size;  /* bytes in all; for items, at the least */
} codec_extent;

#define NO_EXTENT ((codec_extent){.size = UINT64_MAX})

static inline size_t cursor_left(const codec_cursor *in) {
    return in->end - in->at;
}

static inline uint64_t load_number(const uint8_t *at, unsigned width) {
    if (width == 4) {
        return load_u32(at);
    }
    return width == 2 ? load_u16(at) : width == 1 ? *at : load_u64(at);
}

/* The `width` bytes at the cursor, which the caller knows to be there. */
static inline uint64_t cursor_number(const codec_cursor *in, unsigned width) {
    return load_number(in->bytes + in->at, width);
}

static inline size_t cursor_packed_size(const codec_cursor *in) {
    return cursor_left(in) >= 2 && (cursor_number(in, 2) & PACKED_LONG_BIT) ? 4 : 2;
}

static inline codec_extent cursor_text(const codec_cursor *in) {
    if (cursor_left(in) < 4) {
        return NO_EXTENT;
    }
    codec_extent text = {.prefix = 2, .count = cursor_number(in, 2)};
    if (text.count == TEXT_LONG_MARK) {
        if (cursor_left(in) < 6) {
            return NO_EXTENT;
        }
        text = (codec_extent){.prefix = 6, .count = load_u32(in->bytes + in->at + 2)};
    }
    text.size = text.prefix + text.count;
    text.size += padding_after((size_t)text.size);
    return text;
}

static inline codec_extent cursor_wide_text(const codec_cursor *in) {
    const uint8_t *at = in->bytes + in->at;
    size_t prefix = cursor_left(in) > 0 && (*at & WIDE_TEXT_LONG_BIT) ? 2 : 1;
    if (cursor_left(in) < prefix) {
        return NO_EXTENT;
    }
    uint64_t units = prefix == 1 ? *at : low_bits(load_u16_big(at), 15);
    return (codec_extent){.prefix = prefix, .count = 2 * units, .size = prefix + 2 * units};
}

/* How many i32 it takes to cover `total`; more than fit, if those that fit do not. */
static inline uint64_t cursor_runs(const codec_cursor *in, uint32_t total) {
    size_t count = 0;
    for (uint64_t covered = 0; covered < total; count++) {
        if (count == cursor_left(in) / 4) {
            return count + 1;
        }
        uint32_t item = load_u32(in->bytes + in->at + 4 * count);
        covered += item > INT32_MAX ? ~item : 1;
    }
    return count;
}

/* The items of a STEP_LIST or STEP_BYTES. Each takes at least a byte, so a count that fits is
 * no greater than the message's size. */
static inline codec_extent cursor_items(const codec_cursor *in, const step *list) {
    codec_extent items = {.prefix = list->width, .count = list->operand};
    if (cursor_left(in) < items.prefix) {
        return NO_EXTENT;
    }
    if (list->counting == COUNT_FIELD) {
        items.count = in->slots[list->source] - list->operand; /* too small wraps to too large */
    } else if (list->counting == COUNT_RUNS) {
        items.count = cursor_runs(in, in->slots[list->source]);
    } else if (list->counting != COUNT_FIXED) {
        items.count = cursor_number(in, list->counting == COUNT_TABLE ? 2 : list->width);
    }
    items.size = items.prefix + items.count * list->least_size;
    return items;
}
