#include "proxy/traffic/relay/impairment.h"

#include <stdlib.h>

#include "proxy/support/base/dice.h"
#include "proxy/support/base/memory.h"

typedef struct held {
    int64_t due;
    uint64_t order;
    passage content; /* owns its bytes */
} held;

struct impairment {
    impairment_settings settings;
    /* One generator for each direction, so that a seed loses the same datagrams however the two
     * directions interleave. */
    dice chance[2];
    held *heap; /* a binary heap, earliest first */
    size_t count;
    size_t capacity;
    size_t held_bytes;
    uint64_t entered;
    uint64_t lost;
    passage released;
};

bool impairment_is_wanted(const impairment_settings *settings) {
    return settings->delay > 0 || settings->jitter > 0 || settings->loss > 0;
}

impairment *impairment_create(const impairment_settings *settings) {
    if (!impairment_is_wanted(settings)) {
        return NULL;
    }
    impairment *self = memory_new(1, sizeof *self);
    self->settings = *settings;
    self->chance[TO_SERVER].state = settings->seed;
    self->chance[TO_CLIENT].state = ~settings->seed;
    return self;
}

void impairment_destroy(impairment *self) {
    if (!self) {
        return;
    }
    for (size_t i = 0; i < self->count; i++) {
        free((void *)self->heap[i].content.bytes);
    }
    free((void *)self->released.bytes);
    free(self->heap);
    free(self);
}

static bool comes_before(const held *a, const held *b) {
    return a->due != b->due ? a->due < b->due : a->order < b->order;
}

static void push(impairment *self, held item) {
    self->heap = memory_grow(self->heap, &self->capacity, self->count + 1, sizeof *self->heap);
    size_t at = self->count++;
    for (; at > 0 && comes_before(&item, &self->heap[(at - 1) / 2]); at = (at - 1) / 2) {
        self->heap[at] = self->heap[(at - 1) / 2];
    }
    self->heap[at] = item;
}

static held pop(impairment *self) {
    held first = self->heap[0];
    held last = self->heap[--self->count];
    size_t at = 0;
    for (size_t child = 1; child < self->count; child = 2 * at + 1) {
        child +=
            child + 1 < self->count && comes_before(&self->heap[child + 1], &self->heap[child]);
        if (!comes_before(&self->heap[child], &last)) {
            break;
        }
        self->heap[at] = self->heap[child];
        at = child;
    }
    self->heap[at] = last;
    return first;
}

static size_t cost_of(const passage *content) {
    return sizeof(held) + content->size;
}

bool impairment_hold(impairment *self, const passage *entering, int64_t now) {
    const impairment_settings *settings = &self->settings;
    dice *chance = &self->chance[entering->way];
    if (dice_between(chance, 0, 1) < settings->loss) {
        self->lost++;
        return true;
    }
    if (self->held_bytes + cost_of(entering) > IMPAIRMENT_HELD_LIMIT_BYTES) {
        return false;
    }
    int64_t wait =
        settings->delay + (int64_t)(dice_between(chance, -1, 1) * (double)settings->jitter);
    held item = {
        .due = now + (wait > 0 ? wait : 0), .order = self->entered++, .content = *entering};
    item.content.bytes = memory_copy(entering->bytes, entering->size);
    self->held_bytes += cost_of(entering);
    push(self, item);
    return true;
}

int64_t impairment_next_due(const impairment *self) {
    return self->count > 0 ? self->heap[0].due : INT64_MAX;
}

const passage *impairment_release(impairment *self, int64_t now) {
    free((void *)self->released.bytes);
    self->released.bytes = NULL;
    if (self->count == 0 || self->heap[0].due > now) {
        return NULL;
    }
    self->released = pop(self).content;
    self->held_bytes -= cost_of(&self->released);
    return &self->released;
}

uint64_t impairment_lost(const impairment *self) {
    return self->lost;
}
