#include "proxy/traffic/capture/capture.h"

#include <stdlib.h>

#include "proxy/library/world.h"
#include "proxy/run/pipeline/pipeline.h"
#include "proxy/support/base/memory.h"

struct acscope_capture {
    catalogue *layouts;
    filter *filter;
    acscope_world *world; /* or NULL */
    uint8_t *bytes;       /* of a file in memory; or NULL */
    capture *file;
    pipeline *events;
    capture_status status;
    failure ending; /* kept until the lines before it have been handed out */
    text lines;
    text verdict; /* it follows the last of the lines */
    size_t next_line;
};

static bool read_filter(acscope_capture *self, const char *expression, failure *why) {
    self->layouts = catalogue_create();
    if (!self->layouts) {
        return fail(why, "out of memory");
    }
    self->filter = expression ? filter_compile(expression, self->layouts, why) : NULL;
    return !expression || self->filter;
}

/* Gives up the whole if its file did not open. */
static acscope_capture *start(acscope_capture *self, unsigned flags) {
    if (!self->file) {
        acscope_capture_close(self);
        return NULL;
    }
    self->status = CAPTURE_DATAGRAM;
    self->events = pipeline_create(&(pipeline_settings){
        .layouts = self->layouts,
        .compare = flags & (ACSCOPE_COMPARE | ACSCOPE_VERDICT),
        .comparison.world = self->world ? self->world->scenery.files : NULL,
        .selection = flags & ACSCOPE_ALL ? SELECT_ALL : SELECT_MOVEMENT,
        .filter = self->filter,
        .omit_header = true,
        .timeline = text_sink(&self->lines),
        .verdict = flags & ACSCOPE_VERDICT ? text_sink(&self->verdict) : (byte_sink){0},
    });
    return self;
}

acscope_capture *acscope_capture_open_in(acscope_world *world, const char *path, unsigned flags,
                                         const char *filter) {
    failure *why = library_failure();
    acscope_capture *self = memory_new(1, sizeof *self);
    self->world = library_world_hold(world);
    if (read_filter(self, filter, why) && (path || fail(why, "the path is NULL"))) {
        self->file = capture_open(path, why);
    }
    return start(self, flags);
}

acscope_capture *acscope_capture_open(const char *path, unsigned flags, const char *filter,
                                      const char *dat_folder) {
    acscope_world *world = dat_folder ? acscope_world_open(dat_folder) : NULL;
    acscope_capture *self =
        world || !dat_folder ? acscope_capture_open_in(world, path, flags, filter) : NULL;
    acscope_world_close(world);
    return self;
}

acscope_capture *acscope_capture_open_memory(acscope_world *world, const char *name,
                                             const void *bytes, size_t size, unsigned flags,
                                             const char *filter) {
    failure *why = library_failure();
    acscope_capture *self = memory_new(1, sizeof *self);
    self->world = library_world_hold(world);
    if (read_filter(self, filter, why)) {
        capture_refusal refusal;
        self->bytes = memory_copy(bytes, size);
        self->file = capture_from_stream(name ? name : "the capture",
                                         stream_from_memory(self->bytes, size), &refusal, why);
    }
    return start(self, flags);
}

static void read_on(acscope_capture *self) {
    datagram seen;
    self->lines.size = self->next_line = 0;
    self->status = capture_next(self->file, &seen, &self->ending);
    if (self->status == CAPTURE_DATAGRAM) {
        pipeline_feed(self->events, &seen);
        pipeline_flush(self->events);
    } else {
        pipeline_finish(self->events);
        text_add_bytes(&self->lines, self->verdict.bytes, self->verdict.size);
    }
}

int acscope_capture_next(acscope_capture *capture, const char **json) {
    while (capture->next_line == capture->lines.size && capture->status == CAPTURE_DATAGRAM) {
        read_on(capture);
    }
    if (capture->next_line == capture->lines.size) {
        *json = NULL;
        fail(library_failure(), "%s", capture->status == CAPTURE_END ? "" : capture->ending.text);
        return capture->status == CAPTURE_FAILED ? -1 : 0;
    }
    char *line = capture->lines.bytes + capture->next_line;
    char *end = memchr(line, '\n', capture->lines.size - capture->next_line);
    *end = '\0';
    capture->next_line += (size_t)(end - line) + 1;
    *json = line;
    return 1;
}

void acscope_capture_close(acscope_capture *capture) {
    if (!capture) {
        return;
    }
    pipeline_destroy(capture->events);
    if (capture->file) {
        capture_close(capture->file);
    }
    free(capture->bytes);
    acscope_world_close(capture->world);
    filter_destroy(capture->filter);
    catalogue_destroy(capture->layouts);
    text_free(&capture->lines);
    text_free(&capture->verdict);
    free(capture);
}
