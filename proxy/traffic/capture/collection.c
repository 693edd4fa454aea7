#include "proxy/traffic/capture/collection.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>

#include "proxy/support/base/memory.h"
#include "proxy/support/os/file.h"
#include "proxy/traffic/capture/archive_reader.h"

enum { IDLE_LIMIT = 8, PATIENCE = 4 /* times the cost of unpacking everything */ };

/* Costs are in bytes unpacked, or what takes as long. */
static const double STEP_COST = 2048;
static const double LISTED_COST = 256; /* for each file, when a reader opens the archive */
static const double NEGLIGIBLE_COST = 16 << 20;

typedef struct collection_member {
    char *name;
    uint64_t size;
    double reaching_cost; /* from the archive's start */
    bool is_spilled;
    uint64_t spill_start;
    uint64_t spill_end;
    char *problem; /* what ended it in the spill, or NULL */
} collection_member;

typedef struct cursor {
    archive_reader *reader;
    size_t next; /* the file that it will step to */
} cursor;

struct collection {
    char *path;
    collection_member *members;
    size_t count;
    size_t capacity;
    failure problem;

    pthread_mutex_t lock;    /* for what follows, and for a member's part in the spill */
    cursor idle[IDLE_LIMIT]; /* the longest idle first */
    size_t idle_count;
    double allowance; /* what starting over may still cost */
    bool has_spilled;
    FILE *spill;
};

collection *collection_open(const char *path) {
    collection *self = memory_new(1, sizeof *self);
    self->path = memory_copy_string(path);
    pthread_mutex_init(&self->lock, NULL);
    self->allowance = NEGLIGIBLE_COST;
    archive_reader *reader = archive_reader_open(path, &self->problem);
    double cost = 0;
    while (reader && archive_reader_step(reader, &self->problem) == STEP_TO_FILE) {
        text name = {0};
        text_printf(&name, "%s/", path);
        archive_reader_add_name(reader, &name);
        collection_member added = {.name = memory_copy_string(text_string(&name)),
                                   .size = archive_reader_size(reader),
                                   .reaching_cost = cost};
        text_free(&name);
        self->members = memory_grow(self->members, &self->capacity, self->count + 1, sizeof added);
        self->members[self->count++] = added;
        cost += STEP_COST + (archive_reader_is_solid(reader) ? (double)added.size : 0);
        self->allowance += PATIENCE * (STEP_COST + (double)added.size);
    }
    archive_reader_close(reader);
    return self;
}

void collection_close(collection *self) {
    for (size_t i = 0; i < self->count; i++) {
        free(self->members[i].name);
        free(self->members[i].problem);
    }
    for (size_t i = 0; i < self->idle_count; i++) {
        archive_reader_close(self->idle[i].reader);
    }
    if (self->spill) {
        fclose(self->spill);
    }
    pthread_mutex_destroy(&self->lock);
    free(self->members);
    free(self->path);
    free(self);
}

const char *collection_problem(const collection *self) {
    return self->problem.text[0] != '\0' ? self->problem.text : NULL;
}

size_t collection_count(const collection *self) {
    return self->count;
}

const char *collection_name(const collection *self, size_t index) {
    return self->members[index].name;
}

uint64_t collection_size(const collection *self, size_t index) {
    return self->members[index].size;
}

/* Opens the cursor's reader if it has none. */
static bool step_to(const collection *self, cursor *at, size_t index, failure *why) {
    at->reader = at->reader ? at->reader : archive_reader_open(self->path, why);
    for (; at->reader && at->next <= index; at->next++) {
        archive_step step = archive_reader_step(at->reader, why);
        if (step != STEP_TO_FILE) {
            return step == STEP_TO_END && fail(why, "the archive has changed since it was listed");
        }
    }
    return at->reader != NULL;
}

/* Copies the file that `reader` is at, or with none notes `why`. False when there is no room. */
static bool spill_member(FILE *spill, collection_member *each, archive_reader *reader,
                         uint64_t start, failure *why) {
    uint8_t bytes[16 << 10];
    ptrdiff_t size = -1;
    each->spill_start = each->spill_end = start;
    while (reader && (size = archive_reader_read(reader, bytes, sizeof bytes, why)) > 0) {
        if (os_file_write_direct(spill, bytes, (size_t)size) != (size_t)size) {
            return false;
        }
        each->spill_end += (uint64_t)size;
    }
    each->problem = size < 0 ? memory_copy_string(why->text) : NULL;
    each->is_spilled = true;
    return true;
}

/* Files for which there is no room are still read the slow way. */
static void spill_everything(collection *self) {
    self->has_spilled = true;
    self->spill = os_file_temporary();
    cursor at = {0};
    failure why;
    bool is_there = true;
    for (size_t i = 0; self->spill && i < self->count; i++) {
        is_there = is_there && step_to(self, &at, i, &why);
        uint64_t start = i > 0 ? self->members[i - 1].spill_end : 0;
        if (!spill_member(self->spill, &self->members[i], is_there ? at.reader : NULL, start,
                          &why)) {
            os_file_truncate(self->spill, start);
            break;
        }
    }
    archive_reader_close(at.reader);
}

static cursor take_idle(collection *self, size_t slot) {
    cursor taken = self->idle[slot];
    memmove(self->idle + slot, self->idle + slot + 1, (--self->idle_count - slot) * sizeof taken);
    return taken;
}

/* The nearest idle cursor before a file, or a zeroed one. */
static cursor take_cursor(collection *self, size_t index) {
    size_t best = IDLE_LIMIT;
    for (size_t i = 0; i < self->idle_count; i++) {
        bool is_nearer = best == IDLE_LIMIT || self->idle[i].next > self->idle[best].next;
        best = self->idle[i].next <= index && is_nearer ? i : best;
    }
    if (best < IDLE_LIMIT) {
        return take_idle(self, best);
    }
    self->allowance -= self->members[index].reaching_cost + LISTED_COST * (double)self->count;
    if (self->allowance < 0 && !self->has_spilled) {
        spill_everything(self);
    }
    return (cursor){0};
}

typedef struct member_stream {
    collection *owner;
    const collection_member *file;
    cursor at; /* with no reader for a file that is spilled, or has failed */
    stream_watcher watcher;
} member_stream;

static ptrdiff_t read_spilled(const member_stream *self, uint64_t done, uint8_t *bytes,
                              size_t capacity, failure *why) {
    uint64_t start = self->file->spill_start + done;
    uint64_t left = self->file->spill_end - start;
    if (left == 0) {
        return !self->file->problem || fail(why, "%s", self->file->problem) ? 0 : -1;
    }
    FILE *spill = self->owner->spill;
    pthread_mutex_lock(&self->owner->lock);
    size_t size = os_file_seek(spill, start)
                      ? fread(bytes, 1, left < capacity ? (size_t)left : capacity, spill)
                      : 0;
    pthread_mutex_unlock(&self->owner->lock);
    return size > 0 || fail(why, "its temporary copy: %s", strerror(errno)) ? (ptrdiff_t)size : -1;
}

static void drop_cursor(member_stream *self) {
    archive_reader_close(self->at.reader);
    self->at.reader = NULL;
}

static size_t supply(byte_stream *out, uint8_t *bytes, size_t capacity) {
    member_stream *self = out->supplier.context;
    ptrdiff_t size = self->at.reader
                         ? archive_reader_read(self->at.reader, bytes, capacity, &out->problem)
                         : read_spilled(self, out->supplied, bytes, capacity, &out->problem);
    if (size < 0) {
        drop_cursor(self);
        out->state = STREAM_FAILED;
        return 0;
    }
    if (size == 0) {
        out->state = STREAM_ENDED;
    } else if (self->watcher.bytes_read) {
        self->watcher.bytes_read(self->watcher.context, (size_t)size);
    }
    return (size_t)size;
}

static void release(void *context) {
    member_stream *self = context;
    collection *owner = self->owner;
    if (self->at.reader && self->at.next < owner->count) {
        pthread_mutex_lock(&owner->lock);
        cursor evicted = owner->idle_count == IDLE_LIMIT ? take_idle(owner, 0) : (cursor){0};
        owner->idle[owner->idle_count++] = self->at;
        pthread_mutex_unlock(&owner->lock);
        self->at = evicted;
    }
    drop_cursor(self);
    free(self);
}

byte_stream *collection_stream(collection *self, size_t index, stream_watcher watcher) {
    member_stream *reading = memory_new(1, sizeof *reading);
    *reading = (member_stream){.owner = self, .file = &self->members[index], .watcher = watcher};
    pthread_mutex_lock(&self->lock);
    reading->at = reading->file->is_spilled ? (cursor){0} : take_cursor(self, index);
    bool is_spilled = reading->file->is_spilled;
    pthread_mutex_unlock(&self->lock);
    byte_stream *out = stream_create((stream_supplier){supply, release, reading});
    if (!is_spilled && !step_to(self, &reading->at, index, &out->problem)) {
        drop_cursor(reading);
        out->state = STREAM_FAILED;
    }
    return out;
}
