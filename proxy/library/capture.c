#include "proxy/traffic/capture/capture.h"

#include <stdlib.h>

#include "proxy/game/gamedata/gamedata.h"
#include "proxy/library/export.h"
#include "proxy/run/pipeline/pipeline.h"
#include "proxy/support/base/memory.h"

struct acscope_capture {
    catalogue *layouts;
    filter *filter;
    gamedata *game_files;
    capture *file;
    pipeline *events;
    capture_status status;
    failure ending; /* kept until the lines before it have been handed out */
    text lines;
    size_t next_line;
};

static bool open_parts(acscope_capture *self, const char *path, const char *expression,
                       const char *dat_folder, failure *why) {
    self->layouts = catalogue_create();
    if (!self->layouts) {
        return fail(why, "out of memory");
    }
    self->filter = expression ? filter_compile(expression, self->layouts, why) : NULL;
    if (expression && !self->filter) {
        return false;
    }
    self->game_files = dat_folder ? gamedata_open(dat_folder, why) : NULL;
    if (dat_folder && !self->game_files) {
        return false;
    }
    if (!path) {
        return fail(why, "the path is NULL");
    }
    self->file = capture_open(path, why);
    return self->file != NULL;
}

acscope_capture *acscope_capture_open(const char *path, unsigned flags, const char *filter,
                                      const char *dat_folder) {
    acscope_capture *self = memory_new(1, sizeof *self);
    if (!open_parts(self, path, filter, dat_folder, library_failure())) {
        acscope_capture_close(self);
        return NULL;
    }
    self->status = CAPTURE_DATAGRAM;
    self->events = pipeline_create(&(pipeline_settings){
        .layouts = self->layouts,
        .compare = flags & ACSCOPE_COMPARE,
        .comparison.world = self->game_files,
        .selection = flags & ACSCOPE_ALL ? SELECT_ALL : SELECT_MOVEMENT,
        .filter = self->filter,
        .omit_header = true,
        .timeline = text_sink(&self->lines),
    });
    return self;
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
    gamedata_close(capture->game_files);
    filter_destroy(capture->filter);
    catalogue_destroy(capture->layouts);
    text_free(&capture->lines);
    free(capture);
}
