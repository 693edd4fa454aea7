/* The inspector page: collects events, and serves them to a browser or writes them as a report. */
#pragma once

#include "proxy/timeline/event.h"

typedef struct inspector_settings {
    const catalogue *layouts;
    const char *title;
    const char *dat_folder; /* or NULL */
    const char *recording;  /* markers are kept beside this file; may be NULL */
    bool live;
    bool
        paced; /* a recording that is read at a set speed: the page follows it as if it were live */
    size_t memory_limit; /* bytes, past which the oldest events go; 0 for the usual 1 GiB */
} inspector_settings;

typedef struct inspector inspector;

inspector *inspector_create(const inspector_settings *settings, failure *why);
/* Stops the server too. Accepts NULL. */
void inspector_destroy(inspector *self);

/* Takes every event, unfiltered, and never waits for a browser. */
event_sink inspector_sink(inspector *self);

/* Serves the page from a thread of its own, and prints its URL. `address` is ADDR:PORT, or "" for
 * the default. */
bool inspector_serve(inspector *self, const char *address, failure *why);

/* Keeps later markers beside this file, the newest of a rotated recording. Safe on any thread. */
void inspector_set_recording(inspector *self, const char *recording);

/* Says that no more events will come. */
void inspector_finish(inspector *self);

bool inspector_write_report(inspector *self, const char *path, bool force, failure *why);
