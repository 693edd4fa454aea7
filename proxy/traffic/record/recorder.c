#include "proxy/traffic/record/recorder.h"

#include <limits.h>
#include <stdlib.h>

#include "proxy/support/base/memory.h"
#include "proxy/support/files/compressor.h"
#include "proxy/support/files/output_file.h"
#include "proxy/support/files/overwriting.h"
#include "proxy/support/os/file.h"
#include "proxy/traffic/record/markers.h"

struct recorder {
    recorder_settings settings;
    char *path; /* what settings.path points to */
    text file_header;
    text record;

    output_file *file; /* NULL after a failed rotation */
    /* Part 1 once it is complete. It stays open, so that no other recorder takes the name. */
    output_file *first_part;
    uint64_t stored_before; /* datagrams in the earlier parts */
    unsigned part;          /* from 1 */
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

static const char *extension_of(const char *path) {
    const char *name = file_name_in(path);
    const char *extension = last_dot(name, name + strlen(name));
    return compressor_is_wanted(name) ? last_dot(name, extension) : extension;
}

void recorder_add_part_path(text *out, const char *path, unsigned part) {
    if (part == 1) {
        text_add(out, path);
        return;
    }
    const char *extension = extension_of(path);
    /* "_" sorts after ".", so a listing has the parts in order. */
    text_printf(out, "%.*s_%05u%s", (int)(extension - path), path, part, extension);
}

/* Those of an earlier recording of this name would turn up in the new one's timeline. */
static void set_markers_aside(const char *recording) {
    char *path = markers_path(recording);
    if (path && os_path_kind_of(path) == OS_PATH_FILE) {
        text old = {0};
        text_printf(&old, "%s.old", path);
        failure spared;
        if (overwriting_check(path, true, &spared) &&
            overwriting_check(text_string(&old), true, &spared)) {
            os_file_rename(path, text_string(&old));
        }
        text_free(&old);
    }
    free(path);
}

static bool open_next_part(recorder *self) {
    text path = {0};
    recorder_add_part_path(&path, self->path, self->part + 1);
    const text *header = &self->file_header;
    if (self->part > 0) {
        self->file =
            output_file_begin(text_string(&path), self->settings.force, header, &self->problem);
    } else if ((self->file =
                    output_file_create(self->path, self->settings.force, &self->problem))) {
        output_file_write(self->file, header->bytes, header->size);
        output_file_flush(self->file, &self->problem); /* a failure shows at the next one too */
    }
    if (self->file) {
        self->part++;
        self->part_bytes = header->size;
        set_markers_aside(text_string(&path));
    }
    text_free(&path);
    return self->file != NULL;
}

static void destroy(recorder *self) {
    failure none; /* it was finished */
    output_file_close(self->first_part, &none);
    encoder_free(&self->encoder);
    text_free(&self->file_header);
    text_free(&self->record);
    free(self->path);
    free(self);
}

/* The number in a name such as "play_00002.pcap", if it has one where a part of `path` would. */
static unsigned part_number_in(const char *other, const char *path) {
    const char *name = file_name_in(path);
    size_t stem_size = (size_t)(extension_of(name) - name);
    bool has_number = strlen(other) > stem_size && other[stem_size] == '_';
    unsigned long part = has_number ? strtoul(other + stem_size + 1, NULL, 10) : 1;
    return part > 1 && part <= UINT_MAX ? (unsigned)part : 1;
}

void recorder_add_likest_part_path(text *out, const char *path, const char *other) {
    recorder_add_part_path(out, path, part_number_in(file_name_in(other), path));
}

static bool check_later_parts(const recorder_settings *settings, failure *why) {
    text path = {0};
    text_printf(&path, "%.*s.", (int)(file_name_in(settings->path) - settings->path),
                settings->path);
    os_listing folder = {0};
    os_folder_list(text_string(&path), &folder);
    bool is_free = true;
    for (size_t i = 0; is_free && i < folder.count; i++) {
        unsigned part = part_number_in(folder.names[i], settings->path);
        path.size = 0;
        recorder_add_part_path(&path, settings->path, part);
        is_free = part == 1 || overwriting_check(text_string(&path), settings->force, why);
    }
    os_listing_free(&folder);
    text_free(&path);
    return is_free;
}

bool recorder_check(const recorder_settings *settings, failure *why) {
    bool rotates = settings->rotate_bytes > 0 || settings->rotate_seconds > 0;
    if (rotates &&
        (strcmp(settings->path, "-") == 0 || os_path_kind_of(settings->path) == OS_PATH_STREAM)) {
        return fail(why, "%s is not an ordinary file, so it cannot be rotated", settings->path);
    }
    return overwriting_check(settings->path, settings->force, why) &&
           (!rotates || check_later_parts(settings, why));
}

recorder *recorder_create(const recorder_settings *settings, failure *why) {
    if (!recorder_check(settings, why)) {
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

uint64_t recorder_stored(const recorder *self) {
    uint64_t writes = self->file ? output_file_stored_writes(self->file) : 0;
    return self->stored_before + (writes > 0 ? writes - 1 : 0); /* the first is the header */
}

static bool rotate(recorder *self) {
    bool is_whole = output_file_finish(self->file, &self->problem);
    self->stored_before = recorder_stored(self);
    if (self->part == 1) {
        self->first_part = self->file;
    } else {
        is_whole = output_file_close(self->file, &self->problem) && is_whole;
    }
    self->file = NULL;
    return is_whole && open_next_part(self);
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
