/* A finding: one episode of disagreement, with its cause in a sentence and the figures behind it.
 *
 *     finding_start(&found, FINDING_CADENCE, FINDING_FAULT, place);
 *     text_add(&found.summary, "...");
 *     finding_add_seconds(&found, "silence", 4.2);
 *     event line = {.type = EVENT_FINDING, .details = finding_details(&found)}; */
#pragma once

#include "physics/math/position.h"
#include "protocol/field.h"
#include "proxy/events/filter/finding_kinds.h"
#include "proxy/support/base/text.h"

#define FINDING_CONSTANT(constant, name, party) FINDING_##constant,
typedef enum finding_kind { FINDING_KINDS(FINDING_CONSTANT) FINDING_KIND_COUNT } finding_kind;
#undef FINDING_CONSTANT

typedef enum finding_party { BLAME_CLIENT, BLAME_SERVER, BLAME_LINK } finding_party;

/* A fault is what healthy play could not give, and changes what the server or a player believes. */
typedef enum finding_severity { FINDING_NOTE, FINDING_FAULT } finding_severity;

/* Starts zeroed, and may be used for one finding after another. */
typedef struct finding {
    finding_kind kind;
    finding_severity severity;
    finding_party blame;
    uint64_t cause; /* a digest of what tells it from others of its kind */
    bool sums_up; /* it takes in the earlier ones of its cause, and replaces them in the verdict */
    text summary;
    text mismatch;
    text teleloc;
    field_tree tree; /* open at `evidence` between finding_start and finding_details */
} finding;

/* "undeclared-sidestep" and so on. */
const char *finding_kind_name(finding_kind kind);

const char *finding_party_name(finding_party party);

/* `place` is where a developer should go to see it. With CELL_NONE there is no `teleloc` key. */
void finding_start(finding *self, finding_kind kind, finding_severity severity, position place);

/* In place of the party that is usually to blame for the kind. */
void finding_blame(finding *self, finding_party party);

/* Findings of one kind, severity and blame are repeats of one cause unless these words differ.
 * Each call adds to the words. Leave out what varies from one repeat to the next. */
void finding_cause(finding *self, const char *words);
uint64_t finding_cause_key(const finding *self);

/* Adds `field`, `sent` and `expected` to the evidence, once at most, and the field to the cause.
 * The strings are copied. The field is named as a filter would: "motion.forward_command". */
void finding_add_mismatch(finding *self, const char *name, const char *sent, const char *expected);

/* These add to the evidence, rounded to suit the unit. */
void finding_add_metres(finding *self, const char *name, double metres);
void finding_add_seconds(finding *self, const char *name, double seconds);
void finding_add_degrees(finding *self, const char *name, double degrees);
void finding_add_ratio(finding *self, const char *name, double ratio);
void finding_add_vector(finding *self, const char *name, vec3 vector);

/* The line's keys: kind, severity, summary, blame, teleloc and evidence. Valid until the next
 * start. */
const field *finding_details(finding *self);

void finding_free(finding *self);
