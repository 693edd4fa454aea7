#include "proxy/diff/reading/side.h"

#include "proxy/base/field_text.h"
#include "proxy/base/json.h"
#include "proxy/base/memory.h"
#include "proxy/capture/decompress.h"
#include "proxy/diff/reading/trace.h"
#include "proxy/offline/offline.h"
#include "proxy/os/file.h"

#include <errno.h>
#include <stdlib.h>

enum { SNIFFED_BYTES = 4096, FINDING_LIMIT = 100000 };

trajectory *side_find_trajectory(const side *self, uint32_t session, uint32_t key) {
    return id_map_get(&self->trajectories_by_key, (uint64_t)session << 32 | key);
}

trajectory *side_trajectory(side *self, trajectory_kind kind, uint32_t session, uint32_t key) {
    trajectory *found = side_find_trajectory(self, session, key);
    self->is_full |= ++self->item_count > SIDE_ITEM_LIMIT ||
                     (found == NULL && self->trajectory_count == SIDE_TRAJECTORY_LIMIT);
    if (self->is_full) {
        return NULL;
    }
    if (found == NULL) {
        found = memory_new(1, sizeof *found);
        *found = (trajectory){.kind = kind, .session = session, .object = key, .begins = NAN};
        found->has_headings = !trajectory_is_trace(found);
        id_map_put(&self->trajectories_by_key, (uint64_t)session << 32 | key, found);
        self->trajectories =
            (trajectory **)memory_grow((void *)self->trajectories, &self->trajectory_capacity,
                                       self->trajectory_count + 1, sizeof(trajectory *));
        self->trajectories[self->trajectory_count++] = found;
    }
    return found;
}

static char *copy_member(const field *details, const char *name) {
    text value = {0};
    const field *member = field_find(details, name);
    if (member != NULL) {
        text_add_field(&value, member);
    }
    text_string(&value);
    return value.bytes;
}

void side_add_finding(side *self, const trajectory *body, moment when, const field *details) {
    if (self->finding_count == FINDING_LIMIT) {
        return;
    }
    text members = {0};
    json_members(&members, details);
    text_string(&members);
    char *severity = copy_member(details, "severity");
    self->findings = memory_grow(self->findings, &self->finding_capacity, self->finding_count + 1,
                                 sizeof(side_finding));
    self->findings[self->finding_count++] =
        (side_finding){.body = body,
                       .when = when,
                       .since = field_number(field_find(details, "evidence.since"), when.t),
                       .is_fault = strcmp(severity, "fault") == 0,
                       .is_explained = field_find(details, "evidence.shape") != NULL,
                       .kind = copy_member(details, "kind"),
                       .summary = copy_member(details, "summary"),
                       .teleloc = copy_member(details, "teleloc"),
                       .members = members.bytes};
    free(severity);
}

void side_free(side *self) {
    for (size_t i = 0; i < self->trajectory_count; i++) {
        trajectory_destroy(self->trajectories[i]);
    }
    for (size_t i = 0; i < self->finding_count; i++) {
        free(self->findings[i].kind);
        free(self->findings[i].summary);
        free(self->findings[i].teleloc);
        free(self->findings[i].members);
    }
    free((void *)self->trajectories);
    free(self->findings);
    id_map_free(&self->trajectories_by_key);
}

static const char *name_of(const side *self) {
    return strcmp(self->path, "-") == 0 ? "stdin" : self->path;
}

static bool finish(side *self, failure *why) {
    if (self->is_full) {
        return fail(why, "%s: over %d poses and actions, or %d bodies, are too many to diff; %s",
                    name_of(self), SIDE_ITEM_LIMIT, SIDE_TRAJECTORY_LIMIT,
                    self->is_trace ? "give a part of it" : "cut a part out with `acscope convert`");
    }
    for (size_t i = 0; i < self->trajectory_count; i++) {
        trajectory *body = self->trajectories[i];
        const trajectory *client = side_find_trajectory(self, body->session, 0);
        if (body->kind == TRAJECTORY_OBSERVED && client != NULL) {
            body->begins = client->begins;
            body->ends = client->ends;
        }
        trajectory_finish(body);
    }
    return true;
}

bool side_read_trace(side *self, text_file *file, failure *why) {
    self->is_trace = true;
    const bool is_read = trace_read(self, file, name_of(self), why);
    text_file_close(file);
    return is_read && finish(self, why);
}

static ptrdiff_t read_stream(void *context, uint8_t *bytes, size_t capacity, failure *why) {
    byte_stream *stream = context;
    const size_t count = stream_read(stream, bytes, capacity);
    if (count == 0 && stream->state == STREAM_FAILED) {
        *why = stream->problem;
        return -1;
    }
    return (ptrdiff_t)count;
}

/* A trace is JSON. So is a recording in the Dereth project's form, which has a "data" key. Leaving
 * out all but printable ASCII sees through byte-order marks and UTF-16. */
static bool holds_trace(byte_stream *stream) {
    stream_peek(stream, SNIFFED_BYTES);
    char start[SNIFFED_BYTES + 1] = {0};
    size_t length = 0;
    for (size_t i = 0; i < stream_available(stream) && i < SNIFFED_BYTES; i++) {
        const uint8_t byte = stream->window[stream->at + i];
        if (byte > ' ' && byte <= '~') {
            start[length++] = (char)byte;
        }
    }
    /* A comment or a Markdown fence in front is then refused by its line number. */
    return length > 0 && strchr("{[#/`", start[0]) != NULL && strstr(start, "\"data\":") == NULL;
}

/* Some of a pipe has been read already, so it cannot be opened again. Takes over `stream`. */
static bool read_piped_recording(side *self, byte_stream *stream, const pipeline_settings *settings,
                                 failure *why) {
    capture_refusal refusal;
    capture *file = capture_from_stream(name_of(self), stream, &refusal, why);
    if (file == NULL) {
        return false;
    }
    pipeline *events = pipeline_create(settings);
    datagram next;
    capture_status status = CAPTURE_END;
    while ((status = capture_next(file, &next, why)) == CAPTURE_DATAGRAM) {
        pipeline_feed(events, &next);
    }
    pipeline_finish(events);
    pipeline_destroy(events);
    capture_close(file);
    if (status == CAPTURE_CUT) {
        notice("%s", why->text);
        why->text[0] = '\0';
    }
    return status != CAPTURE_FAILED;
}

static bool read_recording(side *self, const pipeline_settings *settings, failure *why) {
    pipeline *events = offline_read(self->path, settings, NULL, why);
    if (events != NULL) {
        pipeline_destroy(events);
    }
    return events != NULL;
}

static byte_stream *open_unpacked(const char *path) {
    byte_stream *stream = stream_open(path, (stream_watcher){0});
    if (stream != NULL && stream_is_zstd(stream)) {
        return stream_unzstd(stream);
    }
    return stream != NULL && stream_is_gzip(stream) ? stream_gunzip(stream) : stream;
}

bool side_read(side *self, const pipeline_settings *settings, uint32_t object, failure *why) {
    side_listener listener = {self, object};
    pipeline_settings listening = *settings;
    listening.observer = (event_sink){side_hear, &listener};
    if (source_is_in_archive(self->path)) {
        return read_recording(self, &listening, why) && finish(self, why);
    }
    byte_stream *stream = open_unpacked(self->path);
    if (stream == NULL) {
        return fail(why, "%s: %s", self->path, strerror(errno));
    }
    if (holds_trace(stream)) {
        const byte_source source = {read_stream, stream};
        const bool is_read =
            side_read_trace(self, text_file_from_source(name_of(self), source), why);
        stream_close(stream);
        return is_read;
    }
    if (strcmp(self->path, "-") == 0 || os_path_kind_of(self->path) == OS_PATH_STREAM) {
        return read_piped_recording(self, stream, &listening, why) && finish(self, why);
    }
    stream_close(stream);
    return read_recording(self, &listening, why) && finish(self, why);
}
