/* Runs a layout over bytes and builds the field tree. */
#include "protocol/codec/cursor.h"
#include "protocol/codec/engine.h"

#include <math.h>

#define PROBLEM_OVERRUN "a count or length is more than the message holds"
#define PROBLEM_MEMORY "out of memory"

typedef struct codec_decoder {
    codec_cursor in;
    field_tree *tree;
    message_detail detail;
    size_t last_list; /* the node that a STEP_PICK looks in */
    const char *problem;
    const char *problem_field;
} codec_decoder;

static bool decode_steps(codec_decoder *self, const step *next);

static bool fail(codec_decoder *self, const char *problem, const char *name) {
    self->problem = problem;
    self->problem_field = name;
    return false;
}

/* Moves past `size` bytes and adds their node. NULL, with the problem set, if that cannot be. */
static inline field *take(codec_decoder *self, const field *shape, size_t size) {
    field_tree *tree = self->tree;
    if (size > cursor_left(&self->in)) {
        fail(self, PROBLEM_CUT_SHORT, shape->name);
        return NULL;
    }
    if (tree->count == tree->capacity && !field_tree_grow(tree)) {
        fail(self, PROBLEM_MEMORY, shape->name);
        return NULL;
    }
    field *node = &tree->nodes[tree->count++];
    *node = *shape;
    node->offset = (uint32_t)self->in.at;
    node->size = (uint32_t)size;
    self->in.at += size;
    return node;
}

static uint64_t extend_sign(uint64_t value, unsigned bits) {
    uint64_t sign = UINT64_C(1) << (bits - 1);
    return (value ^ sign) - sign;
}

/* A count or a size, which has no node. */
static bool decode_count(codec_decoder *self, const step *count) {
    if (count->width > cursor_left(&self->in)) {
        return fail(self, PROBLEM_CUT_SHORT, count->shape.name);
    }
    self->in.slots[count->slot] = (uint32_t)cursor_number(&self->in, count->width);
    self->in.at += count->width;
    return true;
}

/* Also right for an f64, whose bits are the node's value. */
static inline field *decode_unsigned(codec_decoder *self, const step *number) {
    const uint8_t *at = self->in.bytes + self->in.at;
    field *node = take(self, &number->shape, number->width);
    if (node) {
        node->value.u = load_number(at, number->width);
        self->in.slots[number->slot] = (uint32_t)node->value.u;
    }
    return node;
}

/* A signed number or an index. */
static bool decode_widened(codec_decoder *self, const step *number) {
    field *node = decode_unsigned(self, number);
    if (node && number->op == STEP_SIGNED) {
        node->value.u = extend_sign(node->value.u, 8U * number->width);
    } else if (node && node->value.u < number->table->index_count) {
        node->value.u = number->table->by_index[node->value.u];
    }
    return node != NULL;
}

static inline bool decode_f32(codec_decoder *self, const step *number) {
    field *node = take(self, &number->shape, 4);
    if (node) {
        uint32_t bits = load_u32(self->in.bytes + node->offset);
        memcpy(&node->value.f32, &bits, sizeof bits);
    }
    return node != NULL;
}

static inline bool decode_packed(codec_decoder *self, const step *packed) {
    field *node = take(self, &packed->shape, cursor_packed_size(&self->in));
    if (!node) {
        return false;
    }
    const uint8_t *at = self->in.bytes + node->offset;
    uint32_t high = low_bits(load_u16(at), 15);
    node->value.u = packed->operand + (node->size == 2 ? high : high << 16 | load_u16(at + 2));
    return true;
}

static bool fits(codec_decoder *self, const field *shape, codec_extent content) {
    if (content.size > cursor_left(&self->in)) {
        bool was_read = content.size != NO_EXTENT.size;
        return fail(self, was_read ? PROBLEM_OVERRUN : PROBLEM_CUT_SHORT, shape->name);
    }
    return true;
}

static bool decode_span(codec_decoder *self, const field *shape, codec_extent content) {
    field *node = fits(self, shape, content) ? take(self, shape, (size_t)content.size) : NULL;
    if (!node) {
        return false;
    }
    node->value.bytes = self->in.bytes + node->offset + content.prefix;
    node->length = (uint32_t)content.count;
    node->digits = (uint8_t)content.prefix;
    return true;
}

static bool decode_bits(codec_decoder *self, const step *whole) {
    codec_cursor *in = &self->in;
    if (whole->width > cursor_left(in)) {
        return fail(self, PROBLEM_CUT_SHORT, whole[1].shape.name);
    }
    uint64_t word = cursor_number(in, whole->width);
    for (const step *part = whole + 1; part < whole + whole->span; part++) {
        uint32_t value = in->slots[part->slot] = low_bits((uint32_t)word, part->bits);
        word >>= part->bits;
        if (part->op == STEP_COUNT || (part->omits_zero && value == 0)) {
            continue;
        }
        field *node = take(self, &part->shape, 0);
        if (!node) {
            return false;
        }
        node->value.u = part->op == STEP_SIGNED ? extend_sign(value, part->bits) : value;
        node->size = whole->width;
    }
    in->at += whole->width;
    return true;
}

static bool decode_align(codec_decoder *self) {
    static const uint8_t zeros[4];
    static const field padding = {
        .name = PADDING_NAME, .kind = FIELD_BYTES, .traits = FIELD_HIDDEN, .span = 1};
    size_t size = padding_after(self->in.at);
    if (size > cursor_left(&self->in)) {
        return fail(self, PROBLEM_CUT_SHORT, PADDING_NAME);
    }
    if (size > 0 && memcmp(self->in.bytes + self->in.at, zeros, size) != 0) {
        return decode_span(self, &padding, (codec_extent){.count = size, .size = size});
    }
    self->in.at += size;
    return true;
}

/* Runs the inner steps of a record or list `count` times, under its node. */
static bool decode_container(codec_decoder *self, const step *container, size_t prefix,
                             uint64_t count) {
    size_t first = self->tree->count;
    bool is_whole = take(self, &container->shape, prefix) != NULL;
    if (!is_whole) {
        return false;
    }
    for (uint64_t i = 0; is_whole && i < count; i++) {
        is_whole = decode_steps(self, container + 1);
    }
    field *node = &self->tree->nodes[first];
    node->span = (uint32_t)(self->tree->count - first);
    node->size = (uint32_t)self->in.at - node->offset;
    if (!is_whole && !self->problem_field) {
        self->problem_field = node->name; /* a list's items have no name */
    }
    return is_whole;
}

static bool decode_list(codec_decoder *self, const step *list) {
    codec_extent items = cursor_items(&self->in, list);
    size_t first = self->tree->count;
    if (!fits(self, &list->shape, items) ||
        !decode_container(self, list, items.prefix, items.count)) {
        return false;
    }
    field *node = &self->tree->nodes[first];
    if (list->counting == COUNT_TABLE) {
        node->value.u = load_u16(self->in.bytes + node->offset + 2);
    }
    self->last_list = first;
    return true;
}

static bool decode_sized(codec_decoder *self, const step *sized) {
    codec_cursor *in = &self->in;
    if (!decode_count(self, sized) ||
        !fits(self, &sized->shape, (codec_extent){.size = in->slots[sized->slot]})) {
        return false;
    }
    size_t outer_end = in->end;
    in->end = in->at + in->slots[sized->slot];
    bool is_whole = cursor_left(in) == 0 || decode_steps(self, sized + 1);
    size_t left = cursor_left(in);
    if (is_whole && left > 0) {
        is_whole = decode_span(self, &SPARE_SHAPE, (codec_extent){.count = left, .size = left});
    }
    in->end = outer_end;
    return is_whole;
}

/* Degrees clockwise from north of the body's y axis, which is the way that it faces. */
static double heading_of(const field *rotation) {
    const double degrees_per_radian = 57.295779513082320877;
    const double shown_as_360 = 359.9995; /* at three decimals */
    double w = rotation[0].value.f32;
    double x = rotation[1].value.f32;
    double y = rotation[2].value.f32;
    double z = rotation[3].value.f32;
    double heading = atan2(2 * (x * y - w * z), w * w - x * x + y * y - z * z) * degrees_per_radian;
    heading += heading <= 0 ? 360 : 0;
    return heading >= shown_as_360 ? 0 : heading;
}

static bool decode_derived(codec_decoder *self, const step *derived) {
    field *node = take(self, &derived->shape, 0);
    if (node && derived->op == STEP_HEADING) {
        node->value.f64 = heading_of(node - 4);
    } else if (node && derived->op == STEP_DERIVE) {
        uint32_t bits = self->in.slots[derived->source] & derived->operand;
        node->value.u = node->kind == FIELD_BOOL ? bits != 0 : bits;
    }
    return node != NULL;
}

void layout_add_pick(field_tree *tree, size_t entry, const char *name) {
    size_t value = entry + 2;
    size_t copy = tree->count;
    for (size_t i = 0; i < tree->nodes[value].span; i++) {
        field node = tree->nodes[value + i];
        node.name = i == 0 ? name : node.name;
        node.traits |= FIELD_DERIVED;
        field_add(tree, node);
        if (tree->failed) {
            return;
        }
        tree->nodes[copy + i].span = node.span;
    }
}

static bool decode_pick(codec_decoder *self, const step *pick) {
    field_tree *tree = self->tree;
    FIELD_EACH (entry, &tree->nodes[self->last_list]) {
        if (entry[1].value.u == pick->operand) {
            layout_add_pick(tree, (size_t)(entry - tree->nodes), pick->shape.name);
            break;
        }
    }
    return !tree->failed || fail(self, PROBLEM_MEMORY, pick->shape.name);
}

/* The step after a condition. If it fails, its fields are absent and stand for their defaults. */
static inline const step *branch(codec_decoder *self, const step *condition, bool holds) {
    const step *after = condition + condition->span;
    if (holds || self->detail != MESSAGE_WITH_DEFAULTS) {
        return holds ? condition + 1 : after;
    }
    for (const step *absent = condition + 1; absent < after; absent += absent->span) {
        field *node = absent->has_default ? take(self, &absent->shape, 0) : NULL;
        if (node) {
            node->traits |= FIELD_DEFAULT;
        }
    }
    return after;
}

static bool decode_steps(codec_decoder *self, const step *next) {
    codec_cursor *in = &self->in;
    for (bool is_whole = true; is_whole;) {
        const step *current = next;
        next += current->span;
        switch ((step_op)current->op) {
        case STEP_CLOSE:
        case STEP_END:
            return true;
        case STEP_UNSIGNED:
        case STEP_F64:
            is_whole = decode_unsigned(self, current) != NULL;
            break;
        case STEP_F32:
            is_whole = decode_f32(self, current);
            break;
        case STEP_SIGNED:
        case STEP_INDEX:
            is_whole = decode_widened(self, current);
            break;
        case STEP_COUNT:
            is_whole = decode_count(self, current);
            break;
        case STEP_PACKED:
            is_whole = decode_packed(self, current);
            break;
        case STEP_TEXT:
            is_whole = decode_span(self, &current->shape, cursor_text(in));
            break;
        case STEP_WIDE_TEXT:
            is_whole = decode_span(self, &current->shape, cursor_wide_text(in));
            break;
        case STEP_BYTES:
            is_whole = decode_span(self, &current->shape, cursor_items(in, current));
            break;
        case STEP_BITS:
            is_whole = decode_bits(self, current);
            break;
        case STEP_ALIGN:
            is_whole = decode_align(self);
            break;
        case STEP_RECORD:
            is_whole = decode_container(self, current, 0, 1);
            break;
        case STEP_LIST:
            is_whole = decode_list(self, current);
            break;
        case STEP_SIZED:
            is_whole = decode_sized(self, current);
            break;
        case STEP_IF_BITS:
            next = branch(self, current, in->slots[current->source] & current->operand);
            break;
        case STEP_IF_EQUAL:
            next = branch(self, current, in->slots[current->source] == current->operand);
            break;
        case STEP_IF_LEFT:
            next = branch(self, current, cursor_left(in) == current->operand);
            break;
        case STEP_UNLESS_LEFT:
            next = branch(self, current, cursor_left(in) != current->operand);
            break;
        case STEP_ELSE:
            break;
        case STEP_ZERO:
        case STEP_DERIVE:
        case STEP_HEADING:
            is_whole = decode_derived(self, current);
            break;
        case STEP_PICK:
            is_whole = decode_pick(self, current);
            break;
        }
    }
    return false;
}

void layout_decode(const step *program, message_detail detail, field_tree *tree, message *result) {
    codec_decoder self = {.tree = tree, .detail = detail};
    self.in = (codec_cursor){.bytes = result->bytes, .at = result->used, .end = result->size};
    decode_steps(&self, program);
    result->used = self.in.at;
    result->problem = self.problem;
    result->problem_field = self.problem_field;
}
