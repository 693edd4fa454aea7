/* The inspector page: collects events, and serves them to a browser or writes them as a report. */
#pragma once

#include "proxy/inspector/model/settings.h"
#include "proxy/pipeline/pipeline.h"

typedef struct inspector inspector;

inspector *inspector_create(const inspector_settings *settings, failure *why);
/* Stops the server too. Accepts NULL. */
void inspector_destroy(inspector *self);

/* Takes every event, unfiltered, and never waits for a browser. */
event_sink inspector_sink(inspector *self);

/* Serves the page from a thread of its own, and prints its URL. `address` is ADDR:PORT, or "" for
 * the default. */
bool inspector_serve(inspector *self, const char *address, failure *why);

/* Call before running the capture at `path` through a pipeline with these settings. Comparing and
 * printing take far longer than decoding, so a page that is being served first reads a long
 * capture's messages by itself; from that run it then takes only what the comparison adds. Does
 * nothing for a pipe, a folder, a short capture or a NULL inspector. */
void inspector_read_ahead(inspector *self, const char *path, const pipeline_settings *settings);

/* Keeps later markers beside this file, the newest of a rotated recording. Safe on any thread. */
void inspector_set_recording(inspector *self, const char *recording);

/* Says that no more events will come. */
void inspector_finish(inspector *self);

bool inspector_write_report(inspector *self, const char *path, bool force, failure *why);
