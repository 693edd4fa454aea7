/* Writes a stretch of a recording as a test fixture for another engine: the timed inputs, the
 * reported poses and the bytes of every message. docs/diff.md has the format.
 *
 *     exporter *out = exporter_create(&(export_settings){.folder = "stairs", ...}, why);
 *     ... give exporter_sink(out) every event, the comparison's too ...
 *     exporter_close(out, why); */
#pragma once

#include "proxy/events/timeline/event.h"
#include "proxy/support/base/failure.h"

typedef struct export_settings {
    const char *folder; /* made if it is not there */
    const char *source; /* the recording's path, of which the fixture keeps the name */
    bool force;         /* overwrite a fixture that is there */

    /* The stretch, in microseconds of `t`; `to` is 0 for no end. The sink wants the events before
     * it too, since the keys held, the run rate and the body at its start come from them. So leave
     * the pipeline's own `from` at 0. */
    int64_t from;
    int64_t to;
    uint32_t session; /* 0 for the first whose player reports a position within the stretch */
    uint32_t object;  /* 0 for that player */
    double run_rate;  /* unused */
} export_settings;

typedef struct exporter exporter;

/* Creates the files at once, so that a refusal comes before the work. */
exporter *exporter_create(const export_settings *settings, failure *why);

event_sink exporter_sink(exporter *self);

/* Finishes the files, and frees the exporter. Accepts NULL. Fails, leaving the folder as it was, if
 * a write did or the stretch holds no position of the player. */
bool exporter_close(exporter *self, failure *why);
