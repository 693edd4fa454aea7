#include "proxy/run/diff/read_side.h"

#include <errno.h>

#include "proxy/analysis/diff/reading/trace.h"
#include "proxy/run/offline/offline.h"
#include "proxy/support/os/file.h"
#include "proxy/traffic/capture/decompress.h"

enum { SNIFFED_BYTES = 4096 };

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
static bool read_piped_recording(diff_side *self, byte_stream *stream,
                                 const pipeline_settings *settings, failure *why) {
    capture_refusal refusal;
    capture *file = capture_from_stream(side_name(self), stream, &refusal, why);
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

static bool read_recording(diff_side *self, const pipeline_settings *settings, failure *why) {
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

bool side_read(diff_side *self, const pipeline_settings *settings, uint32_t object, failure *why) {
    side_listener listener = {self, object, false};
    pipeline_settings listening = *settings;
    listening.observer = (event_sink){side_hear, &listener};
    if (source_is_in_archive(self->path)) {
        return read_recording(self, &listening, why) && side_finish(self, why);
    }
    byte_stream *stream = open_unpacked(self->path);
    if (stream == NULL) {
        return fail(why, "%s: %s", self->path, strerror(errno));
    }
    if (holds_trace(stream)) {
        const byte_source source = {read_stream, stream};
        const bool is_read = trace_read(self, text_file_from_source(side_name(self), source), why);
        stream_close(stream);
        return is_read;
    }
    if (strcmp(self->path, "-") == 0 || os_path_kind_of(self->path) == OS_PATH_STREAM) {
        return read_piped_recording(self, stream, &listening, why) && side_finish(self, why);
    }
    stream_close(stream);
    return read_recording(self, &listening, why) && side_finish(self, why);
}

bool side_add_inputs(diff_side *self, failure *why) {
    static const char poses[] = "poses.jsonl";
    const size_t length = self->is_trace ? strlen(self->path) : 0;
    const int folder = (int)length - (int)strlen(poses);
    if (folder < 0 || strcmp(self->path + folder, poses) != 0 ||
        (folder > 0 && strchr("/\\", self->path[folder - 1]) == NULL) ||
        self->trajectory_count != 1 || !self->trajectories[0]->is_fixture ||
        self->trajectories[0]->action_count > 0) {
        return true;
    }
    text path = {0};
    text_printf(&path, "%.*sinputs.jsonl", folder, self->path);
    bool is_read = os_path_kind_of(text_string(&path)) != OS_PATH_FILE;
    text_file *file = is_read ? NULL : text_file_open(text_string(&path), why);
    is_read |= file != NULL && trace_read_inputs(self, file, text_string(&path), why);
    text_free(&path);
    return is_read;
}
