/* A compiled layout: a flat program of steps, which the decoder, the checker, the encoder and the
 * describer all walk. Groups are expanded in place, so each step belongs to one message. */
#pragma once

#include "protocol/field.h"

/* Fields that conditions and counts may refer to, in one message. Slot 0 is never read. */
enum { SLOT_LIMIT = 24 };

typedef enum step_op {
    STEP_UNSIGNED, /* `width` bytes */
    STEP_SIGNED,
    STEP_F32,
    STEP_F64,
    STEP_INDEX,     /* the low 16 bits of a value in `table` */
    STEP_PACKED,    /* 15 or 31 bits, added to `operand` */
    STEP_TEXT,      /* Windows-1252, padded to a multiple of four */
    STEP_WIDE_TEXT, /* UTF-16 */
    STEP_BYTES,     /* as many as `counting` says */
    STEP_COUNT,     /* the length of the list of this name, which comes later */
    STEP_BITS,      /* a word of `width` bytes, shared out among the steps within `span` */
    STEP_ALIGN,
    STEP_RECORD, /* steps up to a STEP_CLOSE */
    STEP_LIST,   /* steps up to a STEP_END, as often as `counting` says */
    STEP_SIZED,  /* a u32 size, then steps up to a STEP_END within it, unless it is 0 */
    STEP_CLOSE,
    STEP_END,
    /* A condition that fails goes on `span` steps later. */
    STEP_IF_BITS,     /* slot `source` has a bit of `operand` */
    STEP_IF_EQUAL,    /* slot `source` is `operand` */
    STEP_IF_LEFT,     /* `operand` bytes remain */
    STEP_UNLESS_LEFT, /* some other number remain */
    STEP_ELSE,        /* always goes on `span` steps later */
    /* Derived fields, which take no bytes. */
    STEP_ZERO,
    STEP_DERIVE,  /* the bits of slot `source` that are in `operand` */
    STEP_HEADING, /* of the rotation in the four fields before it */
    STEP_PICK,    /* the value under the key `operand` in the table before it */
} step_op;

typedef enum step_counting {
    COUNT_PREFIX, /* in the `width` bytes before the items */
    COUNT_TABLE,  /* a u16 before the items, then a u16 of hash buckets, kept as the list's value */
    COUNT_FIXED,  /* `operand` */
    COUNT_FIELD,  /* slot `source`, less `operand` */
    COUNT_RUNS,   /* as many i32 as cover slot `source`, where -n and its successor cover n */
} step_counting;

/* An enum or a flag word. */
typedef struct name_table {
    value_names names;
    uint32_t *by_index; /* each value at the place of its low 16 bits, once a STEP_INDEX needs it */
    size_t index_count;
} name_table;

typedef struct step {
    field shape; /* the node that it makes; the value is its default, if it has one */
    const name_table *table;
    uint32_t operand;
    uint32_t span;       /* to the step after its last inner one */
    uint16_t fixed_span; /* this many steps from here on need no look at their bytes, */
    uint16_t fixed_size; /* and take this many */
    uint16_t least_size; /* of one item, when counted */
    uint8_t op;
    uint8_t width;
    uint8_t bits; /* its share of a STEP_BITS, from the low end up */
    uint8_t counting;
    uint8_t slot; /* where its value is kept for later steps */
    uint8_t source;
    bool has_default;
    bool omits_zero;
} step;

/* How the long forms of numbers and lengths announce themselves. */
enum { PACKED_LONG_BIT = 0x8000, TEXT_LONG_MARK = 0xFFFF, WIDE_TEXT_LONG_BIT = 0x80 };

/* Bytes that pad `size` to a multiple of four. */
static inline size_t padding_after(size_t size) {
    return (0 - size) & 3;
}

static inline uint32_t low_bits(uint32_t word, unsigned count) {
    return count < 32 ? word & ((UINT32_C(1) << count) - 1) : word;
}

/* The nodes that hold bytes which no layout explains, so that a message can be written again. */
#define PADDING_NAME "padding"
#define SPARE_NAME "spare"
#define SPARE_SHAPE ((field){.name = SPARE_NAME, .kind = FIELD_BYTES, .span = 1})
