/* Runs a layout over a field tree and writes the bytes. Fields are found by name, so a tree that
 * was built by hand may hold them in any order. */
#include "protocol/codec/engine.h"

typedef struct encoder {
    byte_writer *out;
    size_t start;
    uint32_t slots[SLOT_LIMIT];
    const char *problem_field;
} encoder;

/* Where the fields of the steps in hand are found. */
typedef struct source {
    const field *parent; /* a record, or a list's item when the step has no name */
    const field *last;   /* the child that was written last, which padding would follow */
} source;

static bool encode_steps(encoder *self, const step *next, source *from);

static const field *find(const source *from, const step *wanted) {
    return wanted->shape.name ? field_find(from->parent, wanted->shape.name) : from->parent;
}

static uint64_t count_items(const field *list) {
    uint64_t count = 0;
    if (list) {
        FIELD_EACH (item, list) {
            count++;
        }
    }
    return count;
}

static void write_number(byte_writer *out, uint64_t value, unsigned width) {
    for (unsigned i = 0; i < width; i++) {
        write_u8(out, (uint8_t)(value >> (8 * i)));
    }
}

static void write_zeros(byte_writer *out, size_t count) {
    write_number(out, 0, (unsigned)count);
}

static bool fits_in(uint64_t value, unsigned bits, bool is_signed) {
    return bits == 64 || (value + (is_signed ? UINT64_C(1) << (bits - 1) : 0)) >> bits == 0;
}

/* The integer that a step puts on the wire in `bits` bits. False if it has none, or too big. */
static bool integer_of(encoder *self, const step *number, const field *node, unsigned bits,
                       uint64_t *value) {
    if (number->op == STEP_COUNT) {
        *value = count_items(node);
    } else if (node && node->kind >= FIELD_BOOL && node->kind <= FIELD_ENUM) {
        *value = number->op == STEP_INDEX ? (uint16_t)node->value.u : node->value.u;
    } else if (!node && number->omits_zero) {
        *value = 0;
    } else {
        return false;
    }
    self->slots[number->slot] = (uint32_t)*value;
    return fits_in(*value, bits, number->op == STEP_SIGNED);
}

static bool encode_integer(encoder *self, const step *number, const field *node) {
    uint64_t value = 0;
    bool is_valid = integer_of(self, number, node, 8U * number->width, &value);
    write_number(self->out, value, number->width);
    return is_valid;
}

static bool encode_float(encoder *self, const step *number, const field *node) {
    /* Copied as bits where it can be: a conversion would alter a signalling NaN. */
    if (number->op == STEP_F32 && node->kind == FIELD_F32) {
        uint32_t bits;
        memcpy(&bits, &node->value.f32, sizeof bits);
        write_u32(self->out, bits);
    } else if (number->op == STEP_F32) {
        write_f32(self->out, (float)field_number(node, 0));
    } else {
        write_f64(self->out, field_number(node, 0));
    }
    return node->kind >= FIELD_UNSIGNED && node->kind <= FIELD_ROUNDED;
}

static bool encode_bits(encoder *self, const step *whole, source *from) {
    uint64_t word = 0;
    unsigned shift = 0;
    for (const step *part = whole + 1; part < whole + whole->span; part++) {
        const field *node = find(from, part);
        uint64_t value = 0;
        if (!integer_of(self, part, node, part->bits, &value)) {
            self->problem_field = part->shape.name;
            return false;
        }
        from->last = node && part->op != STEP_COUNT ? node : from->last;
        word |= (uint64_t)low_bits((uint32_t)value, part->bits) << shift;
        shift += part->bits;
    }
    write_number(self->out, word, whole->width);
    return true;
}

/* A value that was read in the long form keeps it, even where the short one would do. */
static bool encode_packed(encoder *self, const step *packed, const field *node) {
    uint64_t value = field_integer(node, UINT64_MAX) - packed->operand;
    if (value >= PACKED_LONG_BIT || node->size == 4) {
        write_u16(self->out, (uint16_t)(value >> 16 | PACKED_LONG_BIT));
    }
    write_u16(self->out, (uint16_t)value);
    return value <= INT32_MAX;
}

/* UTF-8 and Windows-1252 agree on ASCII, and only there. */
static bool is_game_text(const field *node) {
    for (size_t i = 0; node->kind == FIELD_UTF8 && i < node->length; i++) {
        if (node->value.bytes[i] > 0x7F) {
            return false;
        }
    }
    return node->kind == FIELD_CP1252 || node->kind == FIELD_UTF8;
}

static bool encode_text(encoder *self, const field *node) {
    if (!is_game_text(node)) {
        return false;
    }
    size_t start = self->out->size;
    if (node->length >= TEXT_LONG_MARK || node->digits > 2) {
        write_u16(self->out, TEXT_LONG_MARK);
        write_u32(self->out, node->length);
    } else {
        write_u16(self->out, (uint16_t)node->length);
    }
    write_bytes(self->out, node->value.bytes, node->length);
    write_zeros(self->out, padding_after(self->out->size - start));
    return true;
}

static bool encode_wide_text(encoder *self, const field *node) {
    uint32_t units = node->length / 2;
    if (node->kind != FIELD_UTF16 || node->length % 2 != 0 || units > INT16_MAX) {
        return false;
    }
    if (units >= WIDE_TEXT_LONG_BIT || node->digits > 1) {
        write_u8(self->out, (uint8_t)(units >> 8 | WIDE_TEXT_LONG_BIT));
    }
    write_u8(self->out, (uint8_t)units);
    write_bytes(self->out, node->value.bytes, node->length);
    return true;
}

/* Writes a count that comes before its items, or compares it with the one that came earlier. */
static bool encode_count(encoder *self, const step *list, const field *node, uint64_t count) {
    switch ((step_counting)list->counting) {
    case COUNT_PREFIX:
        write_number(self->out, count, list->width);
        return fits_in(count, 8U * list->width, false);
    case COUNT_TABLE:
        write_u16(self->out, (uint16_t)count);
        write_u16(self->out, (uint16_t)node->value.u);
        return count <= UINT16_MAX;
    case COUNT_FIXED:
        return count == list->operand;
    case COUNT_FIELD:
        return count + list->operand == self->slots[list->source];
    case COUNT_RUNS:
        break;
    }
    return true;
}

static bool encode_bytes(encoder *self, const step *bytes, const field *node) {
    if (node->kind != FIELD_BYTES || !encode_count(self, bytes, node, node->length)) {
        return false;
    }
    write_bytes(self->out, node->value.bytes, node->length);
    return true;
}

static bool encode_list(encoder *self, const step *list, const field *node) {
    if (node->kind != FIELD_LIST || !encode_count(self, list, node, count_items(node))) {
        return false;
    }
    FIELD_EACH (item, node) {
        if (!encode_steps(self, list + 1, &(source){.parent = item})) {
            return false;
        }
    }
    return true;
}

/* Bytes of that name which directly follow the field written last, or NULL. */
static const field *trailing_bytes(const source *from, const char *name) {
    const field *next = from->last ? from->last + from->last->span : from->parent + 1;
    bool is_there = next < from->parent + from->parent->span && next->kind == FIELD_BYTES &&
                    next->name && strcmp(next->name, name) == 0;
    return is_there ? next : NULL;
}

static void encode_align(encoder *self, const source *from) {
    size_t size = padding_after(self->out->size - self->start);
    const field *padding = trailing_bytes(from, PADDING_NAME);
    if (padding && padding->length == size) {
        write_bytes(self->out, padding->value.bytes, size);
    } else {
        write_zeros(self->out, size);
    }
}

static bool encode_sized(encoder *self, const step *sized, source *from) {
    byte_writer *out = self->out;
    self->slots[sized->slot] = 0;
    write_u32(out, 0);
    size_t start = out->size;
    if (!find(from, sized)) {
        return true;
    }
    if (!encode_steps(self, sized + 1, from) || out->failed) {
        return false;
    }
    const field *spare = trailing_bytes(from, SPARE_NAME);
    if (spare) {
        write_bytes(out, spare->value.bytes, spare->length);
    }
    self->slots[sized->slot] = (uint32_t)(out->size - start);
    store_u32(out->bytes + start - 4, self->slots[sized->slot]);
    return true;
}

static bool encode_field(encoder *self, const step *current, source *from) {
    const field *node = find(from, current);
    if (node) {
        from->last = node;
    } else if (current->has_default || current->op == STEP_LIST) {
        node = &current->shape; /* the default, or an empty list */
    } else {
        return false;
    }
    switch ((step_op)current->op) {
    case STEP_F32:
    case STEP_F64:
        return encode_float(self, current, node);
    case STEP_PACKED:
        return encode_packed(self, current, node);
    case STEP_TEXT:
        return encode_text(self, node);
    case STEP_WIDE_TEXT:
        return encode_wide_text(self, node);
    case STEP_BYTES:
        return encode_bytes(self, current, node);
    case STEP_RECORD:
        return encode_steps(self, current + 1, &(source){.parent = node});
    case STEP_LIST:
        return encode_list(self, current, node);
    default:
        return encode_integer(self, current, node);
    }
}

/* A condition on the bytes that remain holds when the tree has the first field under it. */
static bool has_first_field(const step *condition, const source *from) {
    while (!condition->shape.name) {
        condition++;
    }
    return find(from, condition) != NULL;
}

static bool encode_steps(encoder *self, const step *next, source *from) {
    for (bool is_valid = true; is_valid;) {
        const step *current = next;
        next += current->span;
        switch ((step_op)current->op) {
        case STEP_CLOSE:
        case STEP_END:
            return true;
        case STEP_IF_BITS:
            next = self->slots[current->source] & current->operand ? current + 1 : next;
            break;
        case STEP_IF_EQUAL:
            next = self->slots[current->source] == current->operand ? current + 1 : next;
            break;
        case STEP_IF_LEFT:
        case STEP_UNLESS_LEFT:
            next = has_first_field(current, from) ? current + 1 : next;
            break;
        case STEP_ELSE:
        case STEP_ZERO:
        case STEP_DERIVE:
        case STEP_HEADING:
        case STEP_PICK:
            break;
        case STEP_COUNT:
            is_valid = encode_integer(self, current, find(from, current));
            break;
        case STEP_BITS:
            is_valid = encode_bits(self, current, from);
            break;
        case STEP_ALIGN:
            encode_align(self, from);
            break;
        case STEP_SIZED:
            is_valid = encode_sized(self, current, from);
            break;
        default:
            is_valid = encode_field(self, current, from);
        }
        if (!is_valid && !self->problem_field) {
            self->problem_field = current->shape.name;
        }
    }
    return false;
}

bool layout_encode(const step *program, const field *fields, size_t start, byte_writer *out,
                   const char **problem_field) {
    encoder self = {.out = out, .start = start};
    bool is_valid = encode_steps(&self, program, &(source){.parent = fields});
    *problem_field = out->failed ? NULL : self.problem_field;
    return is_valid && !out->failed;
}
