/* The inspector page: collects events, and serves them to a browser or writes them as a report. */
#pragma once

#include "proxy/events/timeline/event.h"
#include "proxy/show/inspector/model/settings.h"

typedef struct inspector inspector;

inspector *inspector_create(const inspector_settings *settings, failure *why);
/* Stops the server too. Accepts NULL. */
void inspector_destroy(inspector *self);

/* Takes every event, unfiltered, and never waits for a browser. */
event_sink inspector_sink(inspector *self);

/* Serves the page from a thread of its own, and prints its URL. `address` is ADDR:PORT, or "" for
 * the default. */
bool inspector_serve(inspector *self, const char *address, failure *why);

/* Whether a browser is waiting for the whole of a capture, and not for it at a set pace. */
bool inspector_is_waited_for(const inspector *self);

/* The messages have all come. From the events that follow, only the comparison's are taken. */
void inspector_await_comparison(inspector *self);

/* Keeps later markers beside this file, the newest of a rotated recording. Safe on any thread. */
void inspector_set_recording(inspector *self, const char *recording);

/* Says that no more events will come. */
void inspector_finish(inspector *self);

bool inspector_write_report(inspector *self, const char *path, bool force, failure *why);
