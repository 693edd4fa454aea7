#include "proxy/run/convert/merge.h"

#include <stdlib.h>

#include "proxy/run/convert/clients.h"
#include "proxy/support/base/memory.h"

typedef struct strand {
    const capture_source *input;
    capture *file; /* NULL while it waits, unless it is a pipe */
    datagram head; /* its next datagram; only the time is good while `file` is NULL */
    client_view clients;
} strand;

struct merge {
    stream_watcher watcher;
    strand *strands; /* by the time of their first datagram */
    size_t count;
    size_t started;
    strand *running[MERGE_OVERLAP_LIMIT]; /* in the order of `strands` */
    size_t running_count;
    size_t last_taken; /* the index in `running` of the one to move on, or SIZE_MAX */
    client_registry clients;
    bool is_damaged;
};

/* Reads the next head. False, after closing the file and saying anything needful, at its end. */
static bool advance(merge *self, strand *each) {
    failure why;
    capture_status status = capture_next(each->file, &each->head, &why);
    if (status == CAPTURE_DATAGRAM) {
        return true;
    }
    if (status != CAPTURE_END) {
        notice("%s", why.text);
    }
    self->is_damaged |= status == CAPTURE_FAILED;
    capture_close(each->file);
    each->file = NULL;
    return false;
}

static int earliest_first(const void *first, const void *second) {
    const strand *a = first;
    const strand *b = second;
    return a->head.time != b->head.time
               ? (a->head.time > b->head.time) - (a->head.time < b->head.time)
               : (a->input > b->input) - (a->input < b->input);
}

/* Finds when a capture starts. */
static bool add_strand(merge *self, const capture_source *input, failure *why) {
    failure problem;
    bool passed_over;
    strand added = {
        input, source_open(input, self->watcher, &passed_over, &problem), {0}, {{0}, 0}};
    if (!added.file) {
        return passed_over || fail(why, "%s", problem.text);
    }
    if (advance(self, &added)) {
        if (!input->is_pipe) {
            capture_close(added.file);
            added.file = NULL;
        }
        self->strands[self->count++] = added;
    }
    return true;
}

merge *merge_open(const source_list *sources, stream_watcher watcher, failure *why) {
    merge *self = memory_new(1, sizeof *self);
    self->watcher = watcher;
    self->last_taken = SIZE_MAX;
    self->strands = memory_new(sources->count + 1, sizeof *self->strands);
    for (size_t i = 0; i < sources->count; i++) {
        if (!add_strand(self, &sources->items[i], why)) {
            merge_close(self);
            return NULL;
        }
    }
    qsort(self->strands, self->count, sizeof *self->strands, earliest_first);
    return self;
}

static bool reopen(merge *self, strand *each) {
    failure why;
    bool passed_over;
    each->file = source_open(each->input, self->watcher, &passed_over, &why);
    if (!each->file) {
        notice("%s", why.text);
        self->is_damaged = true;
    }
    return each->file && advance(self, each);
}

static void start_next(merge *self) {
    strand *each = &self->strands[self->started++];
    if (self->running_count == MERGE_OVERLAP_LIMIT) {
        notice("%s is left out: it overlaps in time with %d other captures, which is the limit",
               each->input->name, MERGE_OVERLAP_LIMIT);
        self->is_damaged = true;
    } else if (each->file || reopen(self, each)) {
        self->running[self->running_count++] = each;
    }
}

static void move_on(merge *self, size_t index) {
    strand *each = self->running[index];
    if (advance(self, each)) {
        return;
    }
    if (each->clients.has_moved) {
        notice("%s: a client was moved to another port, since another capture of the same moments "
               "has its address",
               each->input->name);
    }
    clients_release(&self->clients, &each->clients);
    for (self->running_count--; index < self->running_count; index++) {
        self->running[index] = self->running[index + 1];
    }
}

static size_t earliest_running(const merge *self) {
    size_t earliest = 0;
    for (size_t i = 1; i < self->running_count; i++) {
        earliest = self->running[i]->head.time < self->running[earliest]->head.time ? i : earliest;
    }
    return earliest;
}

static bool next_must_start(const merge *self) {
    return self->started < self->count &&
           (self->running_count == 0 || self->strands[self->started].head.time <
                                            self->running[earliest_running(self)]->head.time);
}

bool merge_next(merge *self, datagram *next) {
    if (self->last_taken != SIZE_MAX) {
        move_on(self, self->last_taken);
        self->last_taken = SIZE_MAX;
    }
    while (next_must_start(self)) {
        start_next(self);
    }
    if (self->running_count == 0) {
        return false;
    }
    self->last_taken = earliest_running(self);
    strand *taken = self->running[self->last_taken];
    *next = taken->head;
    if (self->count > 1) {
        clients_separate(&self->clients, &taken->clients, next);
    }
    return true;
}

bool merge_close(merge *self) {
    for (size_t i = 0; i < self->count; i++) {
        capture_close(self->strands[i].file);
        clients_release(&self->clients, &self->strands[i].clients);
    }
    bool is_sound = !self->is_damaged;
    free(self->strands);
    free(self);
    return is_sound;
}
