/* Bytes that are read once, from front to back, through a small window. A file, a pipe, a zip
 * member and the output of a decompressor all look the same from here. */
#pragma once

#include "proxy/support/base/text.h"

typedef enum stream_state {
    STREAM_FLOWING,
    STREAM_ENDED,
    STREAM_CUT,    /* it ended where its format says that more should follow */
    STREAM_FAILED, /* `problem` says why, without naming the file */
} stream_state;

typedef struct byte_stream byte_stream;

typedef struct stream_supplier {
    /* Returns at least one byte, or else sets the stream's state. It may do both. */
    size_t (*supply)(byte_stream *self, uint8_t *bytes, size_t capacity);
    void (*release)(void *context);
    void *context;
} stream_supplier;

struct byte_stream {
    stream_supplier supplier;
    stream_state state; /* the supplier's: the window may still hold bytes */
    failure problem;
    uint8_t *window;
    size_t capacity;
    size_t at;
    size_t end;
    uint64_t supplied;
};

/* Lets a caller follow the reading of a file. Either function may be NULL. */
typedef struct stream_watcher {
    void (*bytes_read)(void *context, size_t count);
    /* Called when a pipe runs dry, and ten times a second while it stays so. False ends it. */
    bool (*idle)(void *context);
    void *context;
} stream_watcher;

byte_stream *stream_create(stream_supplier supplier);
/* Opens a file, or stdin for "-". NULL leaves the cause in errno. */
byte_stream *stream_open(const char *path, stream_watcher watcher);
/* Borrows the bytes. */
byte_stream *stream_from_memory(const uint8_t *bytes, size_t size);
void stream_close(byte_stream *self);

/* For suppliers: marks the stream as failed, and returns 0. */
size_t stream_fail(byte_stream *self, const char *cause);
/* For suppliers that read another stream, which has run out: passes its failure on, or else ends
 * as `otherwise`. Returns 0. */
size_t stream_end_with(byte_stream *self, const byte_stream *inner, stream_state otherwise);

static inline size_t stream_available(const byte_stream *self) {
    return self->end - self->at;
}

/* How many bytes have been taken. */
static inline uint64_t stream_offset(const byte_stream *self) {
    return self->supplied - stream_available(self);
}

bool stream_refill(byte_stream *self, size_t count);

/* The next `count` bytes, or NULL when fewer are left. Valid until the stream is next read. */
static inline const uint8_t *stream_peek(byte_stream *self, size_t count) {
    bool present = count <= stream_available(self) || stream_refill(self, count);
    return present ? self->window + self->at : NULL;
}

/* Likewise, and moves past them. */
static inline const uint8_t *stream_take(byte_stream *self, size_t count) {
    const uint8_t *bytes = stream_peek(self, count);
    self->at += bytes ? count : 0;
    return bytes;
}

bool stream_starts_with(byte_stream *self, const char *magic, size_t size);

/* Moves past any number of bytes. False when fewer are left. */
bool stream_skip(byte_stream *self, uint64_t count);

/* Copies out up to `capacity` bytes, and 0 only when none are left. */
size_t stream_read(byte_stream *self, uint8_t *bytes, size_t capacity);
