/* Works out sizes that the steps imply, so that running them need not. */
#include "protocol/layout/compiler.h"

static bool is_condition(const step *current) {
    return current->op >= STEP_IF_BITS && current->op <= STEP_UNLESS_LEFT;
}

/* Whether a checker can pass the step knowing only its width. */
static bool is_fixed(const step *current) {
    if (current->op == STEP_BITS) {
        for (const step *part = current + 1; part < current + current->span; part++) {
            if (part->slot != 0) {
                return false;
            }
        }
        return true;
    }
    bool is_number = current->op <= STEP_INDEX && current->slot == 0;
    return is_number || current->op == STEP_RECORD || current->op == STEP_CLOSE ||
           current->op >= STEP_ZERO;
}

/* The bytes that a list's item takes, leaving out all that depends on a condition. */
static size_t least_item_size(const step *list) {
    size_t size = 0;
    for (const step *next = list + 1; next->op != STEP_END;) {
        const step *current = next;
        size += current->width;
        next += current->op == STEP_RECORD ? 1 : current->span;
        if (is_condition(current) && next[-1].op == STEP_ELSE) {
            next += next[-1].span - 1;
        }
    }
    return size;
}

bool measure_steps(step *steps, size_t count) {
    for (size_t i = count; i-- > 0;) {
        step *current = &steps[i];
        if (is_fixed(current)) {
            uint32_t span = current->op == STEP_RECORD ? 1 : current->span;
            current->fixed_span = (uint16_t)(span + current[span].fixed_span);
            current->fixed_size = (uint16_t)(current->width + current[span].fixed_size);
        } else if (current->op == STEP_BYTES) {
            current->least_size = 1;
        } else if (current->op == STEP_LIST) {
            current->least_size = (uint16_t)least_item_size(current);
            if (current->least_size == 0) {
                return false;
            }
        }
    }
    return true;
}
