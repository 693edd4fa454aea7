/* Everything that the page can show, gathered from events. One thread feeds it; any may ask. */
#pragma once

#include <pthread.h>

#include "proxy/show/inspector/model/history.h"
#include "proxy/show/inspector/model/map_geometry.h"
#include "proxy/show/inspector/model/settings.h"
#include "proxy/show/inspector/model/track_list.h"
#include "proxy/traffic/record/markers.h"

/* Findings outlive their rows, up to this many. */
enum { PAGE_FINDING_LIMIT = 100000 };

/* Several captures are laid end to end on one time axis, and their sessions numbered on. */
typedef struct page_capture {
    char *file;       /* as its events name it, or NULL */
    int64_t origin;   /* Unix time of its first datagram */
    int64_t start;    /* where that falls on the axis */
    uint32_t session; /* the number before its first session's */
} page_capture;

typedef struct page_model {
    const catalogue *layouts;
    char *title;
    bool live;
    bool paced;
    history *rows;
    map_geometry *ground; /* or NULL */

    pthread_mutex_t lock; /* over all that follows; held only briefly */
    char *marker_file;    /* or NULL */
    track_list objects;
    page_capture *captures;
    size_t capture_count;
    size_t capture_capacity;
    int64_t end;          /* the latest moment on the axis */
    int64_t end_clock;    /* the monotonic clock when it came, if live */
    bool read_ahead;      /* every message is a row already, and the comparison is catching up */
    uint32_t ordered_end; /* rows before this are in time order; the comparison's follow */
    int64_t compared;     /* how far along the axis it has come */
    text findings;        /* JSON objects, each followed by a comma */
    size_t *finding_at;   /* where each begins */
    size_t finding_count;
    size_t finding_capacity;
    marker_list markers; /* `t` is on the axis */
    uint64_t lost_rows;
    uint64_t lost_findings;
    bool finished;
} page_model;

bool page_model_open(page_model *self, const inspector_settings *settings, failure *why);
void page_model_close(page_model *self);

void page_model_accept(page_model *self, const event *happened);

/* Says that the same capture will come again, with a comparison, of which alone rows are to be
 * made. No row is dropped from then on, or samples would push out the messages. */
void page_model_await_comparison(page_model *self);

/* The part of a pinned range that is in time order. */
row_range page_model_ordered(page_model *self, row_range range);

/* Returns how many events are no longer rows, or never were. */
uint64_t page_model_finish(page_model *self);

void page_model_set_recording(page_model *self, const char *recording);

/* Adds a marker at `at` on the axis, and keeps it beside the recording if there is one. */
bool page_model_mark(page_model *self, int64_t at, const char *note, failure *why);
