/* A finding: one episode of disagreement, with its cause in a sentence and the figures behind it.
 *
 *     finding_start(&found, FINDING_CADENCE, FINDING_FAULT, place);
 *     text_add(&found.summary, "...");
 *     finding_add_seconds(&found, "silence", 4.2);
 *     event line = {.type = EVENT_FINDING, .details = finding_details(&found)}; */
#pragma once

#include "physics/math/position.h"
#include "protocol/field.h"
#include "proxy/support/base/text.h"

typedef enum finding_kind {
    FINDING_UNDECLARED_SIDESTEP,
    FINDING_AIRBORNE_DRIFT,
    FINDING_BLOCKED,
    FINDING_SPEED_MISMATCH,
    FINDING_SNAP_BACK,
    FINDING_CADENCE,
    FINDING_SEQUENCE,
    FINDING_KIND_COUNT,
} finding_kind;

/* A fault is what a healthy retail client could not have done. */
typedef enum finding_severity { FINDING_NOTE, FINDING_FAULT } finding_severity;

/* Starts zeroed, and may be used for one finding after another. */
typedef struct finding {
    finding_kind kind;
    finding_severity severity;
    text summary;
    text teleloc;
    field_tree tree; /* open at `evidence` between finding_start and finding_details */
} finding;

/* "undeclared-sidestep" and so on. */
const char *finding_kind_name(finding_kind kind);

/* `place` is where a developer should go to see it. With CELL_NONE there is no `teleloc` key. */
void finding_start(finding *self, finding_kind kind, finding_severity severity, position place);

/* These add to the evidence, rounded to suit the unit. */
void finding_add_metres(finding *self, const char *name, double metres);
void finding_add_seconds(finding *self, const char *name, double seconds);
void finding_add_degrees(finding *self, const char *name, double degrees);
void finding_add_ratio(finding *self, const char *name, double ratio);
void finding_add_vector(finding *self, const char *name, vec3 vector);

/* The line's keys: kind, severity, summary, teleloc and evidence. Valid until the next start. */
const field *finding_details(finding *self);

void finding_free(finding *self);
