/* Finds where a body ends without building a tree. Only the bytes that decide the layout are read;
 * runs of other fields, and lists of them, are passed in one move. */
#include "protocol/codec/cursor.h"
#include "protocol/codec/engine.h"

static bool check_steps(codec_cursor *in, const step *first, uint64_t times);

static inline bool pass(codec_cursor *in, uint64_t size) {
    if (size > cursor_left(in)) {
        return false;
    }
    in->at += (size_t)size;
    return true;
}

static inline bool check_number(codec_cursor *in, const step *number) {
    if (number->width > cursor_left(in)) {
        return false;
    }
    in->slots[number->slot] = (uint32_t)cursor_number(in, number->width);
    in->at += number->width;
    return true;
}

static bool check_bits(codec_cursor *in, const step *whole) {
    if (whole->width > cursor_left(in)) {
        return false;
    }
    uint64_t word = cursor_number(in, whole->width);
    for (const step *part = whole + 1; part < whole + whole->span; part++) {
        in->slots[part->slot] = low_bits((uint32_t)word, part->bits);
        word >>= part->bits;
    }
    in->at += whole->width;
    return true;
}

static bool check_list(codec_cursor *in, const step *list) {
    codec_extent items = cursor_items(in, list);
    const step *item = list + 1;
    if (item[item->fixed_span].op == STEP_END) {
        return pass(in, items.size);
    }
    return items.size <= cursor_left(in) && pass(in, items.prefix) &&
           (items.count == 0 || check_steps(in, item, items.count));
}

static bool check_sized(codec_cursor *in, const step *sized) {
    if (!check_number(in, sized) || in->slots[sized->slot] > cursor_left(in)) {
        return false;
    }
    size_t outer_end = in->end;
    in->end = in->at + in->slots[sized->slot];
    bool fits = cursor_left(in) == 0 || check_steps(in, sized + 1, 1);
    in->at = in->end;
    in->end = outer_end;
    return fits;
}

/* A flag word guards a long row of fields, most of them absent. */
static inline const step *after_bit_tests(const codec_cursor *in, const step *test) {
    for (; test->op == STEP_IF_BITS; test += test->span) {
        if (in->slots[test->source] & test->operand) {
            return test + 1;
        }
    }
    return test;
}

static bool check_steps(codec_cursor *in, const step *first, uint64_t times) {
    const step *next = first;
    for (bool fits = true; fits;) {
        if (!pass(in, next->fixed_size)) {
            break;
        }
        const step *current = next + next->fixed_span;
        next = current + current->span;
        switch ((step_op)current->op) {
        case STEP_END:
            if (--times == 0) {
                return true;
            }
            next = first;
            break;
        case STEP_IF_BITS:
            next = after_bit_tests(in, current);
            break;
        case STEP_IF_EQUAL:
            next = in->slots[current->source] == current->operand ? current + 1 : next;
            break;
        case STEP_IF_LEFT:
            next = cursor_left(in) == current->operand ? current + 1 : next;
            break;
        case STEP_UNLESS_LEFT:
            next = cursor_left(in) != current->operand ? current + 1 : next;
            break;
        case STEP_ELSE:
            break;
        case STEP_PACKED:
            fits = pass(in, cursor_packed_size(in));
            break;
        case STEP_TEXT:
            fits = pass(in, cursor_text(in).size);
            break;
        case STEP_WIDE_TEXT:
            fits = pass(in, cursor_wide_text(in).size);
            break;
        case STEP_BYTES:
            fits = pass(in, cursor_items(in, current).size);
            break;
        case STEP_ALIGN:
            fits = pass(in, padding_after(in->at));
            break;
        case STEP_BITS:
            fits = check_bits(in, current);
            break;
        case STEP_LIST:
            fits = check_list(in, current);
            break;
        case STEP_SIZED:
            fits = check_sized(in, current);
            break;
        default: /* a number that a later step refers to: the others are in the fixed runs */
            fits = check_number(in, current);
        }
    }
    return false;
}

bool layout_check(const step *program, message *result) {
    if (program[program->fixed_span].op == STEP_END) {
        bool fits = program->fixed_size <= result->size - result->used;
        result->used += fits ? program->fixed_size : 0;
        return fits;
    }
    codec_cursor in = {.bytes = result->bytes, .at = result->used, .end = result->size};
    if (!check_steps(&in, program, 1)) {
        return false;
    }
    result->used = in.at;
    return true;
}
