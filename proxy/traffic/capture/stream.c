#include "proxy/traffic/capture/stream.h"

#include <errno.h>
#include <stdlib.h>

#include "proxy/support/base/memory.h"
#include "proxy/support/os/file.h"

enum {
    WINDOW_SIZE = 64 << 10, /* bytes; stays in the processor's cache between reading and decoding */
    IDLE_MICROSECONDS = 100000,
};

byte_stream *stream_create(stream_supplier supplier) {
    byte_stream *self = memory_new(1, sizeof *self);
    self->supplier = supplier;
    self->capacity = WINDOW_SIZE;
    self->window = memory_resize(NULL, self->capacity, 1);
    return self;
}

void stream_close(byte_stream *self) {
    if (self) {
        self->supplier.release(self->supplier.context);
        free(self->window);
        free(self);
    }
}

size_t stream_fail(byte_stream *self, const char *cause) {
    self->state = STREAM_FAILED;
    fail(&self->problem, "%s", cause);
    return 0;
}

size_t stream_end_with(byte_stream *self, const byte_stream *inner, stream_state otherwise) {
    self->state = inner->state == STREAM_ENDED ? otherwise : inner->state;
    self->problem = inner->problem;
    return 0;
}

bool stream_refill(byte_stream *self, size_t count) {
    memmove(self->window, self->window + self->at, stream_available(self));
    self->end -= self->at;
    self->at = 0;
    self->window = memory_grow(self->window, &self->capacity, count, 1);
    while (self->end < count && self->state == STREAM_FLOWING) {
        size_t size =
            self->supplier.supply(self, self->window + self->end, self->capacity - self->end);
        self->end += size;
        self->supplied += size;
    }
    return self->end >= count;
}

bool stream_starts_with(byte_stream *self, const char *magic, size_t size) {
    const uint8_t *bytes = stream_peek(self, size);
    return bytes && memcmp(bytes, magic, size) == 0;
}

bool stream_skip(byte_stream *self, uint64_t count) {
    while (count > stream_available(self)) {
        count -= stream_available(self);
        self->at = self->end;
        if (!stream_refill(self, 1)) {
            return false;
        }
    }
    self->at += (size_t)count;
    return true;
}

size_t stream_read(byte_stream *self, uint8_t *bytes, size_t capacity) {
    if (!stream_peek(self, 1)) {
        return 0;
    }
    size_t size = capacity < stream_available(self) ? capacity : stream_available(self);
    memcpy(bytes, self->window + self->at, size);
    self->at += size;
    return size;
}

typedef struct open_file {
    FILE *file;
    stream_watcher watcher;
} open_file;

static bool wait_for_bytes(const open_file *source) {
    if (!source->watcher.idle) {
        return true;
    }
    for (int64_t wait = 0; !os_file_wait_readable(source->file, wait); wait = IDLE_MICROSECONDS) {
        if (!source->watcher.idle(source->watcher.context)) {
            return false;
        }
    }
    return true;
}

static size_t supply_from_file(byte_stream *self, uint8_t *bytes, size_t capacity) {
    const open_file *source = self->supplier.context;
    ptrdiff_t size =
        wait_for_bytes(source) ? os_file_read_direct(source->file, bytes, capacity) : 0;
    if (size < 0) {
        return stream_fail(self, strerror(errno));
    }
    if (size == 0) {
        self->state = STREAM_ENDED;
    } else if (source->watcher.bytes_read) {
        source->watcher.bytes_read(source->watcher.context, (size_t)size);
    }
    return (size_t)size;
}

static void release_file(void *context) {
    open_file *source = context;
    if (source->file != stdin) {
        fclose(source->file);
    }
    free(source);
}

byte_stream *stream_open(const char *path, stream_watcher watcher) {
    open_file source = {strcmp(path, "-") == 0 ? stdin : os_file_open(path), watcher};
    if (!source.file) {
        return NULL;
    }
    return stream_create(
        (stream_supplier){supply_from_file, release_file, memory_copy(&source, sizeof source)});
}

typedef struct borrowed_bytes {
    const uint8_t *bytes;
    size_t size;
} borrowed_bytes;

static size_t supply_from_memory(byte_stream *self, uint8_t *bytes, size_t capacity) {
    const borrowed_bytes *source = self->supplier.context;
    size_t left = source->size - (size_t)self->supplied;
    if (left == 0) {
        self->state = STREAM_ENDED;
        return 0;
    }
    size_t size = capacity < left ? capacity : left;
    memcpy(bytes, source->bytes + self->supplied, size);
    return size;
}

byte_stream *stream_from_memory(const uint8_t *bytes, size_t size) {
    borrowed_bytes source = {bytes, size};
    return stream_create(
        (stream_supplier){supply_from_memory, free, memory_copy(&source, sizeof source)});
}
