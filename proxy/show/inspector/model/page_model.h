/* Everything that the page can show, gathered from events. One thread feeds it; any may ask. */
#pragma once

#include <pthread.h>

#include "proxy/show/inspector/model/finding_list.h"
#include "proxy/show/inspector/model/map_geometry.h"
#include "proxy/show/inspector/model/settings.h"
#include "proxy/show/inspector/model/sweep_log.h"
#include "proxy/show/inspector/model/track_list.h"
#include "proxy/traffic/record/markers.h"

enum { PAGE_TOLD_LIMIT = 4 };

/* Several captures are laid end to end on one time axis, and their sessions numbered on. */
typedef struct page_capture {
    char *file;       /* as its events name it, or NULL */
    const char *name; /* the same, without its folders */
    int64_t origin;   /* Unix time of its first datagram */
    int64_t start;    /* where that falls on the axis */
    uint32_t session; /* the number before its first session's */
} page_capture;

/* A file beside which markers are kept: the capture being read, or a part of a live recording. */
typedef struct page_recording {
    char *path;
    int64_t time; /* Unix time of its first datagram; 0 for the first part */
} page_recording;

typedef struct page_model {
    const catalogue *layouts;
    char *title;
    char *sides[2]; /* of a diff, or NULL */
    bool live;
    bool paced;
    history *rows;
    map_geometry *ground; /* or NULL */
    sweep_log sweeps;     /* the feeding thread's own */

    pthread_mutex_t lock; /* over all that follows; held only briefly */
    event_scrub *scrub;   /* or NULL */
    track_list objects;
    page_capture *captures;
    size_t capture_count, capture_capacity;
    page_recording *recordings;
    size_t recording_count, recording_capacity;
    int64_t end;          /* the latest moment on the axis */
    int64_t end_clock;    /* the monotonic clock when it came, if live */
    bool read_ahead;      /* every message is a row already, and the comparison is catching up */
    uint32_t ordered_end; /* rows before this are in time order; the comparison's follow */
    int64_t compared;     /* how far along the axis it has come */
    finding_list findings;
    marker_list markers; /* `t` is on the axis */
    uint32_t marker_revision;
    marker_sink marker_relay;
    char *address;               /* where a client should connect, or NULL */
    char *told[PAGE_TOLD_LIMIT]; /* a ring of the latest notices */
    size_t told_count;
    uint64_t lost_rows;
    bool finished;
    bool closing; /* the program is about to end */
} page_model;

bool page_model_open(page_model *self, const inspector_settings *settings, failure *why);
void page_model_close(page_model *self);

void page_model_accept(page_model *self, const event *happened);

/* Takes whole lines of a comparison's closing JSONL. */
void page_model_accept_verdict(page_model *self, const char *lines, size_t size);

/* Says that the same capture will come again, with a comparison, of which alone rows are to be
 * made. No row is dropped from then on, or samples would push out the messages. */
void page_model_await_comparison(page_model *self);

/* The part of a pinned range that is in time order. */
row_range page_model_ordered(page_model *self, row_range range);

/* Returns how many events are no longer rows, or never were. */
uint64_t page_model_finish(page_model *self);

void page_model_tell(page_model *self, const char *sentence);
void page_model_add_recording(page_model *self, const char *path, int64_t time);
