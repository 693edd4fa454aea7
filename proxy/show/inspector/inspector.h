/* The inspector page: collects events, and serves them to a browser or writes them as a report. */
#pragma once

#include "physics/collision/observer.h"
#include "proxy/events/timeline/event.h"
#include "proxy/show/inspector/model/settings.h"
#include "proxy/support/base/text.h"

typedef struct inspector inspector;

inspector *inspector_create(const inspector_settings *settings, failure *why);
/* Stops the server too. Accepts NULL. */
void inspector_destroy(inspector *self);

/* Takes every event, unfiltered, and never waits for a browser. */
event_sink inspector_sink(inspector *self);

/* Takes the closing lines of each comparison. */
byte_sink inspector_verdict_sink(inspector *self);

/* Takes the sweeps of each prediction, on the thread that feeds the events. NULL without game data.
 */
const sweep_observer *inspector_sweep_watcher(inspector *self);

/* Serves the page from a thread of its own, and prints its URL. `address` is ADDR:PORT, or "" for
 * the default. */
bool inspector_serve(inspector *self, const char *address, failure *why);

/* Whether a browser is waiting for the whole of a capture, and not for it at a set pace. */
bool inspector_is_waited_for(const inspector *self);

/* The messages have all come. From the events that follow, only the comparison's are taken. */
void inspector_await_comparison(inspector *self);

/* Gives the sentence of a diff that says what was compared. */
void inspector_tell(inspector *self, const char *sentence);

/* These four are safe on any thread, and accept a NULL inspector. */

/* As notice(), and the page shows it too. */
void inspector_notice(inspector *self, const char *format, ...) PRINTF_LIKE(2);
/* Where a client should connect, for the page to say while it waits. */
void inspector_set_address(inspector *self, const char *address);
/* A later part of a rotated recording, and the Unix time of its first datagram. */
void inspector_add_recording(inspector *self, const char *path, int64_t time);
/* Gives `sink` each marker that is set on the page, once it is in its file. The sink must not wait.
 */
void inspector_relay_markers(inspector *self, marker_sink sink);

/* Says that no more events will come. */
void inspector_finish(inspector *self);

bool inspector_write_report(inspector *self, const char *path, bool force, failure *why);
