#include "proxy/show/tui/tui.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "proxy/show/tui/canvas.h"
#include "proxy/show/tui/panels.h"
#include "proxy/support/base/memory.h"
#include "proxy/support/os/stop.h"
#include "proxy/support/os/stop_request.h"
#include "proxy/traffic/record/markers.h"

enum { FRAME_MILLISECONDS = 50, KEPT_NOTICE_BYTES = 64 << 10 };

struct tui {
    const char *source;
    journal rows;
    tui_view view;
    terminal_view writer;
    pthread_t thread;
    atomic_bool has_ended, must_close;
    atomic_bool holds_source; /* these two copy the view's, for other threads */
    atomic_uint skips;

    pthread_mutex_t lock; /* guards the rest */
    failure news;         /* the notice that has yet to be shown */
    text notices;         /* all of them */
    text notes;           /* of markers, each ended by a NUL */
};

static void take_notice(void *context, const char *sentence) {
    tui *self = context;
    pthread_mutex_lock(&self->lock);
    fail(&self->news, "%s", sentence);
    if (self->notices.size < KEPT_NOTICE_BYTES) {
        text_add_bytes(&self->notices, sentence, strlen(sentence) + 1);
    }
    pthread_mutex_unlock(&self->lock);
}

bool tui_take_marker(tui *self, char *note, size_t capacity) {
    pthread_mutex_lock(&self->lock);
    bool has_one = self->notes.size > 0;
    if (has_one) {
        size_t size = strlen(self->notes.bytes) + 1;
        (void)snprintf(note, capacity, "%s", self->notes.bytes);
        self->notes.size -= size;
        memmove(self->notes.bytes, self->notes.bytes + size, self->notes.size);
    }
    pthread_mutex_unlock(&self->lock);
    return has_one;
}

bool tui_holds_source(const tui *self) {
    return self->holds_source;
}

unsigned tui_skips(const tui *self) {
    return self->skips;
}

static void mark_recording(tui *self, const char *note) {
    failure *status = &self->view.status;
    const event *chosen = journal_event(&self->rows, self->view.cursor);
    char *path = chosen ? markers_path(chosen->file ? chosen->file : self->source) : NULL;
    if (!path) {
        fail(status, "a marker needs a moment of a recording that is a file of its own");
    } else if (markers_append(path, (marker){chosen->time, chosen->t, note}, status)) {
        fail(status, "marked %.3f s in %s", (double)chosen->t / MICROSECONDS_PER_SECOND, path);
    }
    free(path);
}

static void mark(tui *self) {
    const char *note = text_string(&self->view.typed);
    if (self->source) {
        mark_recording(self, note);
        return;
    }
    pthread_mutex_lock(&self->lock);
    text_add_bytes(&self->notes, note, strlen(note) + 1);
    pthread_mutex_unlock(&self->lock);
}

static void show_news(tui *self) {
    pthread_mutex_lock(&self->lock);
    if (self->news.text[0] != '\0') {
        self->view.status = self->news;
        self->news.text[0] = '\0';
    }
    pthread_mutex_unlock(&self->lock);
}

static void leave_screen(tui *self) {
    canvas_close();
    notice_divert((notice_sink){0});
    pthread_mutex_lock(&self->lock);
    for (size_t at = 0; at < self->notices.size; at += strlen(self->notices.bytes + at) + 1) {
        notice("%s", self->notices.bytes + at);
    }
    pthread_mutex_unlock(&self->lock);
}

/* It leaves the screen as soon as a stop is asked for, since a second request ends the process. */
static void *run(void *context) {
    tui *self = context;
    int key = CANVAS_NO_KEY;
    while (!self->must_close && !os_stop_requested()) {
        bool had_ended = self->has_ended;
        bool was_waiting = self->rows.indexed == 0;
        bool is_current = journal_catch_up(&self->rows);
        if (was_waiting && self->rows.indexed > 0 && self->view.is_live) {
            self->view.status.text[0] = '\0'; /* it said how to connect */
        }
        self->view.has_ended = had_ended && is_current;
        view_request request =
            key == CANVAS_NO_KEY ? VIEW_GO_ON : view_press(&self->view, &self->rows, key);
        if (request == VIEW_MARK) {
            mark(self);
        } else if (request == VIEW_QUIT && !had_ended) {
            os_stop_take_request();
        }
        self->must_close |= request == VIEW_QUIT;
        self->holds_source = self->view.holds_source;
        self->skips = self->view.skips;
        show_news(self);
        panels_draw(&self->view, &self->rows, &self->writer);
        journal_release(&self->rows);
        key = canvas_read_key(is_current && key == CANVAS_NO_KEY ? FRAME_MILLISECONDS : 0);
    }
    leave_screen(self);
    return NULL;
}

static void destroy(tui *self) {
    journal_free(&self->rows);
    view_free(&self->view);
    terminal_view_free(&self->writer);
    text_free(&self->notices);
    text_free(&self->notes);
    pthread_mutex_destroy(&self->lock);
    free(self);
}

tui *tui_open(const tui_settings *settings, failure *why) {
    tui *self = memory_new(1, sizeof *self);
    self->source = settings->source;
    self->view.title = settings->source ? settings->source : "";
    self->view.is_live = !settings->source;
    self->writer.layouts = settings->layouts;
    self->writer.colour = true;
    pthread_mutex_init(&self->lock, NULL);
    journal_init(&self->rows, settings->layouts);
    self->rows.shows_all = settings->shows_all;
    view_set_filter(&self->view, &self->rows, settings->filter);
    os_stop_watch();
    if (!canvas_open(settings->colour, why)) {
        destroy(self);
        return NULL;
    }
    notice_divert((notice_sink){take_notice, self});
    if (pthread_create(&self->thread, NULL, run, self) != 0) {
        leave_screen(self);
        destroy(self);
        fail(why, "cannot start a thread for --tui");
        return NULL;
    }
    return self;
}

event_sink tui_sink(tui *self) {
    return (event_sink){journal_add, &self->rows};
}

void tui_close(tui *self, bool waits) {
    if (!self) {
        return;
    }
    self->has_ended = true;
    self->must_close |= !waits;
    pthread_join(self->thread, NULL);
    for (bool is_current = false; !is_current; journal_release(&self->rows)) {
        is_current = journal_catch_up(&self->rows);
    }
    for (size_t i = 0; i < self->rows.cause_count; i++) {
        text line = {0};
        panels_write_cause(&(pen){.out = &line}, &self->rows.causes[i]);
        notice("%s", text_string(&line));
        text_free(&line);
    }
    destroy(self);
}
