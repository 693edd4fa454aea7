#include "proxy/support/files/output_file.h"

#include <errno.h>
#include <stdlib.h>

#include "proxy/support/base/memory.h"
#include "proxy/support/files/compressor.h"
#include "proxy/support/files/overwriting.h"
#include "proxy/support/os/file.h"

enum { PENDING_LIMIT_BYTES = 128 << 10 /* one zstd block */ };

struct output_file {
    char *path;
    char *aside; /* where it is until it takes its name, or NULL */
    FILE *file;
    bool ordinary;          /* not a pipe or a device */
    compressor *compressor; /* or NULL */
    /* Follows what is stored, and each write replaces it, so that a compressed file is complete
     * whenever the process may die. */
    compressor_ending ending;
    text pending; /* whole writes that the system does not have yet */
    text compressed;
    uint64_t stored; /* bytes in the file, apart from `ending` */
    uint64_t pending_writes;
    uint64_t stored_writes;
    bool is_finished;
    int error; /* the errno of the first failure, or 0 */
};

static void start_compressing(output_file *self) {
    self->compressor = compressor_create(self->path);
    if (!self->compressor) {
        self->error = ENOMEM;
    } else if (self->ordinary) {
        self->ending = compressor_early_ending(self->compressor);
    }
}

static output_file *create(const char *path, const char *location, bool force, failure *why) {
    bool standard = strcmp(path, "-") == 0;
    FILE *file = standard ? stdout : os_file_create(location, force);
    if (!file) {
        int cause = errno;
        if (overwriting_check(location, force, why)) {
            fail(why, "cannot create %s: %s", path, strerror(cause));
        }
        return NULL;
    }
    output_file *self = memory_new(1, sizeof *self);
    self->path = memory_copy_string(standard ? "stdout" : path);
    self->file = file;
    self->ordinary = !standard && os_path_kind_of(location) == OS_PATH_FILE;
    if (compressor_is_wanted(path)) {
        start_compressing(self);
    }
    return self;
}

/* A link, a pipe or a device can only be written in place. */
static output_file *create_aside(const char *path, bool force, failure *why) {
    os_path_kind kind = os_path_kind_of(path);
    if (kind == OS_PATH_STREAM || kind == OS_PATH_FOLDER || os_path_is_link(path)) {
        return create(path, path, force, why);
    }
    text location = {0};
    text_printf(&location, "%s.unfinished", path);
    const char *aside = text_string(&location);
    output_file *self = overwriting_check(aside, true, why) ? create(path, aside, true, why) : NULL;
    if (self) {
        self->aside = memory_copy_string(aside);
    }
    text_free(&location);
    return self;
}

static void take_name(output_file *self) {
    if (!self->aside || self->error != 0) {
        return;
    }
    if (os_file_is_taken(self->path)) {
        self->error = EBUSY;
    } else if (!os_file_rename(self->aside, self->path)) {
        self->error = errno;
    } else {
        free(self->aside);
        self->aside = NULL;
    }
}

output_file *output_file_create(const char *path, bool force, failure *why) {
    if (!overwriting_check(path, force, why)) {
        return NULL;
    }
    return overwriting_may_feed_input(path) ? create_aside(path, force, why)
                                            : create(path, path, force, why);
}

/* Takes back the part of a failed write that reached the file. */
static void roll_back(output_file *self) {
    size_t ending_size = self->stored > 0 ? self->ending.size : 0;
    os_file_truncate(self->file, self->stored + ending_size);
    os_file_write_at(self->file, self->stored, self->ending.bytes, ending_size);
}

/* The last `ending_size` bytes are replaced by the next call. */
static void store(output_file *self, const text *bytes, size_t ending_size) {
    bool written = self->ordinary
                       ? os_file_write_at(self->file, self->stored, bytes->bytes, bytes->size)
                       : os_file_write_direct(self->file, bytes->bytes, bytes->size) == bytes->size;
    if (written) {
        self->stored += bytes->size - ending_size;
        return;
    }
    self->error = errno ? errno : EIO;
    if (self->ordinary) {
        roll_back(self);
    }
}

static void store_compressed(output_file *self, bool last) {
    self->compressed.size = 0;
    if (!compressor_add(self->compressor, &self->pending, last, &self->compressed)) {
        self->error = ENOMEM;
        return;
    }
    size_t ending_size = last ? 0 : self->ending.size;
    text_add_bytes(&self->compressed, self->ending.bytes, ending_size);
    store(self, &self->compressed, ending_size);
}

static void drain(output_file *self, bool last) {
    if (self->error != 0 || self->is_finished || (self->pending.size == 0 && !last)) {
        return;
    }
    self->is_finished = last;
    if (self->compressor) {
        store_compressed(self, last);
    } else {
        store(self, &self->pending, 0);
    }
    self->stored_writes += self->error == 0 ? self->pending_writes : 0;
    self->pending_writes = self->pending.size = 0;
}

void output_file_write(output_file *self, const void *bytes, size_t size) {
    if (self->pending.size + size > PENDING_LIMIT_BYTES) {
        drain(self, false);
    }
    if (self->error == 0) {
        text_add_bytes(&self->pending, bytes, size);
        self->pending_writes++;
    }
}

static void write_from_sink(void *context, const char *bytes, size_t size) {
    output_file_write(context, bytes, size);
}

byte_sink output_file_sink(output_file *self) {
    return (byte_sink){write_from_sink, self};
}

bool output_file_check(const output_file *self, failure *why) {
    return self->error == 0 || fail(why, "cannot write %s: %s", self->path, strerror(self->error));
}

bool output_file_flush(output_file *self, failure *why) {
    drain(self, false);
    return output_file_check(self, why);
}

bool output_file_finish(output_file *self, failure *why) {
    drain(self, true);
    return output_file_check(self, why);
}

uint64_t output_file_stored_writes(const output_file *self) {
    return self->stored_writes;
}

static void close_stream(output_file *self) {
    if (self->file != stdout && fclose(self->file) != 0 && self->error == 0) {
        self->error = errno;
    }
}

static void destroy(output_file *self) {
    compressor_destroy(self->compressor);
    text_free(&self->pending);
    text_free(&self->compressed);
    free(self->path);
    free(self->aside);
    free(self);
}

bool output_file_close(output_file *self, failure *why) {
    if (!self) {
        return true;
    }
    drain(self, true);
    if (self->stored == 0 && !output_file_check(self, why)) {
        output_file_discard(self);
        return false;
    }
    close_stream(self);
    take_name(self);
    bool written = output_file_check(self, why);
    if (self->aside) {
        fail(why, "%s; it is as it was, and what was written is in %s", why->text, self->aside);
    }
    destroy(self);
    return written;
}

void output_file_discard(output_file *self) {
    if (!self) {
        return;
    }
    close_stream(self);
    if (self->ordinary && !os_path_is_link(self->path)) {
        os_file_remove(self->aside ? self->aside : self->path);
    }
    destroy(self);
}

output_file *output_file_begin(const char *path, bool force, const text *start, failure *why) {
    output_file *self = overwriting_check(path, force, why) ? create_aside(path, force, why) : NULL;
    if (!self) {
        return NULL;
    }
    output_file_write(self, start->bytes, start->size);
    drain(self, false);
    if (!overwriting_may_feed_input(path)) {
        take_name(self);
    }
    if (self->aside && !output_file_check(self, why)) {
        output_file_discard(self);
        return NULL;
    }
    return self;
}
