#include "proxy/run/offline/progress.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "proxy/support/base/memory.h"
#include "proxy/support/base/number.h"
#include "proxy/support/os/clock.h"
#include "proxy/support/os/terminal.h"

enum {
    REDRAW_MICROSECONDS = 100000,
    SINGLE_FILE_DELAY_MICROSECONDS = 500000,
    ESTIMATE_DELAY_MICROSECONDS = 1000000, /* a rate from less than this is mostly noise */
    BAR_CELLS = 24,
    USUAL_COLUMNS = 80,
};

struct progress_bar {
    uint64_t total_bytes;
    size_t total_files;
    int64_t started;
    atomic_uint_fast64_t bytes;
    atomic_size_t files;

    pthread_mutex_t screen; /* guards the terminal, and what follows */
    int64_t next_draw;
    size_t shown; /* columns that the bar now covers */
    text line;
};

progress_bar *progress_create(const source_list *sources) {
    if (sources->size == 0 || !os_is_terminal(stderr) || notice_is_diverted()) {
        return NULL;
    }
    progress_bar *self = memory_new(1, sizeof *self);
    self->total_bytes = sources->size;
    self->total_files = sources->count;
    self->started = os_monotonic_microseconds();
    self->next_draw = self->started + (sources->is_many ? 0 : SINGLE_FILE_DELAY_MICROSECONDS);
    pthread_mutex_init(&self->screen, NULL);
    return self;
}

void progress_destroy(progress_bar *self) {
    if (self) {
        progress_hide(self);
        progress_release(self);
        pthread_mutex_destroy(&self->screen);
        text_free(&self->line);
        free(self);
    }
}

static void describe(progress_bar *self, int64_t elapsed) {
    text *line = &self->line;
    uint64_t bytes = self->bytes;
    double done = bytes < self->total_bytes ? (double)bytes / (double)self->total_bytes : 1;
    line->size = 0;
    text_add_char(line, '[');
    for (int cell = 1; cell <= BAR_CELLS; cell++) {
        text_add_char(line, cell <= done * BAR_CELLS ? '#' : '.');
    }
    text_printf(line, "] %3d%%", (int)(done * 100));
    if (self->total_files > 1) {
        text_printf(line, "  %zu/%zu files", (size_t)self->files, self->total_files);
    }
    if (elapsed >= ESTIMATE_DELAY_MICROSECONDS && done > 0) {
        text_add(line, "  ");
        text_add_fixed(line, (double)bytes / (double)elapsed, 0);
        text_add(line, " MB/s  ");
        text_add_fixed(line, (double)elapsed / MICROSECONDS_PER_SECOND * (1 - done) / done, 0);
        text_add(line, " s left");
    }
}

static void draw(progress_bar *self, int64_t now) {
    describe(self, now - self->started);
    unsigned columns = os_terminal_width(stderr);
    size_t room = (columns > 0 ? columns : USUAL_COLUMNS) - 1; /* so that it never wraps */
    size_t size = self->line.size > self->shown ? self->line.size : self->shown;
    self->shown = size < room ? size : room;
    self->next_draw = now + REDRAW_MICROSECONDS;
    fprintf(stderr, "\r%-*.*s", (int)self->shown, (int)self->shown, text_string(&self->line));
    fflush(stderr);
}

void progress_advance(progress_bar *self, uint64_t bytes, size_t files) {
    if (!self) {
        return;
    }
    self->bytes += bytes;
    self->files += files;
    if (pthread_mutex_trylock(&self->screen) == 0) {
        int64_t now = os_monotonic_microseconds();
        if (now >= self->next_draw) {
            draw(self, now);
        }
        pthread_mutex_unlock(&self->screen);
    }
}

void progress_hide(progress_bar *self) {
    if (!self) {
        return;
    }
    pthread_mutex_lock(&self->screen);
    if (self->shown > 0) {
        fprintf(stderr, "\r%*s\r", (int)self->shown, "");
        fflush(stderr);
        self->shown = 0;
    }
}

void progress_release(progress_bar *self) {
    if (self) {
        fflush(stdout);
        pthread_mutex_unlock(&self->screen);
    }
}
