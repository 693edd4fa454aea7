#include "proxy/traffic/record/recorder.h"

#include <stdlib.h>

#include "proxy/support/base/memory.h"
#include "proxy/support/files/compressor.h"
#include "proxy/support/files/output_file.h"
#include "proxy/support/os/file.h"
#include "proxy/traffic/record/markers.h"

struct recorder {
    recorder_settings settings;
    char *path; /* what settings.path points to */
    text file_header;
    text record;

    output_file *file; /* NULL after a failed rotation */
    unsigned part;     /* from 1 */
    uint64_t part_bytes;
    int64_t part_start; /* the time of the part's first datagram */
    failure problem;    /* why `file` is NULL */
    capture_encoder encoder;
};

static const char *last_dot(const char *name, const char *end) {
    for (const char *at = end; at > name + 1;) {
        if (*--at == '.') {
            return at;
        }
    }
    return end;
}

void recorder_add_part_path(text *out, const char *path, unsigned part) {
    if (part == 1) {
        text_add(out, path);
        return;
    }
    const char *name = path;
    for (const char *at = path; *at; at++) {
        name = *at == '/' || *at == '\\' ? at + 1 : name;
    }
    const char *extension = last_dot(name, name + strlen(name));
    if (compressor_is_wanted(name)) {
        extension = last_dot(name, extension);
    }
    /* "_" sorts after ".", so a listing has the parts in order. */
    text_printf(out, "%.*s_%05u%s", (int)(extension - path), path, part, extension);
}

/* Those of a recording that has been overwritten would turn up in the new one's timeline. */
static void remove_markers(const char *recording) {
    char *path = markers_path(recording);
    if (path) {
        os_file_remove(path);
    }
    free(path);
}

static bool open_next_part(recorder *self) {
    text path = {0};
    recorder_add_part_path(&path, self->path, ++self->part);
    self->file = output_file_create(text_string(&path), self->settings.force, &self->problem);
    if (self->file) {
        output_file_write(self->file, self->file_header.bytes, self->file_header.size);
        self->part_bytes = self->file_header.size;
    }
    if (self->file && self->settings.force) {
        remove_markers(text_string(&path));
    }
    text_free(&path);
    return self->file != NULL;
}

static void destroy(recorder *self) {
    encoder_free(&self->encoder);
    text_free(&self->file_header);
    text_free(&self->record);
    free(self->path);
    free(self);
}

/* Finds out now what would otherwise end the recording at its first rotation. */
static bool can_rotate(const recorder_settings *settings, failure *why) {
    if (strcmp(settings->path, "-") == 0 || os_path_kind_of(settings->path) == OS_PATH_STREAM) {
        return fail(why, "%s is not an ordinary file, so it cannot be rotated", settings->path);
    }
    text second = {0};
    recorder_add_part_path(&second, settings->path, 2);
    bool usable = settings->force || os_path_kind_of(text_string(&second)) == OS_PATH_MISSING ||
                  fail(why, "%s already exists; --force overwrites it", text_string(&second));
    text_free(&second);
    return usable;
}

recorder *recorder_create(const recorder_settings *settings, failure *why) {
    if ((settings->rotate_bytes > 0 || settings->rotate_seconds > 0) &&
        !can_rotate(settings, why)) {
        return NULL;
    }
    recorder *self = memory_new(1, sizeof *self);
    self->settings = *settings;
    self->settings.path = self->path = memory_copy_string(settings->path);
    self->encoder.format = settings->format;
    encoder_add_header(&self->encoder, &self->file_header);
    if (!open_next_part(self)) {
        *why = self->problem;
        destroy(self);
        return NULL;
    }
    return self;
}

const char *recorder_path(const recorder *self) {
    return self->path;
}

unsigned recorder_parts(const recorder *self) {
    return self->part;
}

static bool part_is_empty(const recorder *self) {
    return self->part_bytes == self->file_header.size;
}

static bool part_is_full(const recorder *self, int64_t time) {
    const recorder_settings *limits = &self->settings;
    double seconds = ((double)time - (double)self->part_start) / MICROSECONDS_PER_SECOND;
    return (limits->rotate_bytes > 0 &&
            self->part_bytes + self->record.size > limits->rotate_bytes) ||
           (limits->rotate_seconds > 0 && seconds >= limits->rotate_seconds);
}

static bool rotate(recorder *self) {
    bool closed = output_file_close(self->file, &self->problem);
    self->file = NULL;
    return closed && open_next_part(self);
}

void recorder_write_labelled(recorder *self, const datagram *seen, const datagram_label *label) {
    if (!self->file) {
        return;
    }
    self->record.size = 0;
    encoder_add_datagram(&self->encoder, seen, label, &self->record);
    if (!part_is_empty(self) && part_is_full(self, seen->time) && !rotate(self)) {
        return;
    }
    if (part_is_empty(self)) {
        self->part_start = seen->time;
    }
    output_file_write(self->file, self->record.bytes, self->record.size);
    self->part_bytes += self->record.size;
}

void recorder_write(recorder *self, const datagram *seen) {
    recorder_write_labelled(self, seen, &(datagram_label){0});
}

bool recorder_flush(recorder *self, failure *why) {
    return self->file ? output_file_flush(self->file, why) : fail(why, "%s", self->problem.text);
}

bool recorder_close(recorder *self, failure *why) {
    if (!self) {
        return true;
    }
    bool written = self->file ? output_file_close(self->file, why) : recorder_flush(self, why);
    destroy(self);
    return written;
}

void recorder_discard(recorder *self) {
    if (self) {
        output_file_discard(self->file);
        destroy(self);
    }
}
