#include "proxy/analysis/findings/finding.h"

#include "proxy/support/base/number.h"

/* The summary is written last, into a node kept for it after the root, kind and severity. */
enum { SUMMARY_NODE = 3 };

const char *finding_kind_name(finding_kind kind) {
    static const char *const names[FINDING_KIND_COUNT] = {
        [FINDING_UNDECLARED_SIDESTEP] = "undeclared-sidestep",
        [FINDING_AIRBORNE_DRIFT] = "airborne-drift",
        [FINDING_BLOCKED] = "blocked",
        [FINDING_SPEED_MISMATCH] = "speed-mismatch",
        [FINDING_SNAP_BACK] = "snap-back",
        [FINDING_CADENCE] = "cadence",
        [FINDING_SEQUENCE] = "sequence",
    };
    return names[kind];
}

static void add_numbers(text *out, const float *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        text_add(out, i > 0 ? " " : "");
        text_add_fixed(out, values[i], 6);
    }
}

/* The form that ACE's @loc prints and its @teleloc reads. */
static const char *write_teleloc(text *out, position place) {
    vec3 origin = place.frame.origin;
    quaternion rotation = place.frame.rotation;
    out->size = 0;
    text_add(out, "@teleloc ");
    text_add_hex(out, place.cell, 8);
    text_add(out, " [");
    add_numbers(out, (const float[]){origin.x, origin.y, origin.z}, 3);
    text_add(out, "] ");
    add_numbers(out, (const float[]){rotation.w, rotation.x, rotation.y, rotation.z}, 4);
    return text_string(out);
}

void finding_start(finding *self, finding_kind kind, finding_severity severity, position place) {
    self->kind = kind;
    self->severity = severity;
    self->summary.size = 0;
    field_tree_start(&self->tree);
    field_add_text(&self->tree, "kind", finding_kind_name(kind));
    field_add_text(&self->tree, "severity", severity == FINDING_FAULT ? "fault" : "note");
    field_add_text(&self->tree, "summary", "");
    if (place.cell != CELL_NONE) {
        field_add_text(&self->tree, "teleloc", write_teleloc(&self->teleloc, place));
    }
    field_open_record(&self->tree, "evidence");
}

void finding_add_metres(finding *self, const char *name, double metres) {
    field_add_rounded(&self->tree, name, metres, 3);
}

void finding_add_seconds(finding *self, const char *name, double seconds) {
    field_add_rounded(&self->tree, name, seconds, 6);
}

void finding_add_degrees(finding *self, const char *name, double degrees) {
    field_add_rounded(&self->tree, name, degrees, 1);
}

void finding_add_ratio(finding *self, const char *name, double ratio) {
    field_add_rounded(&self->tree, name, ratio, 3);
}

void finding_add_vector(finding *self, const char *name, vec3 vector) {
    field_open_record(&self->tree, name);
    finding_add_metres(self, "x", vector.x);
    finding_add_metres(self, "y", vector.y);
    finding_add_metres(self, "z", vector.z);
    field_close(&self->tree);
}

const field *finding_details(finding *self) {
    if (!self->tree.failed) {
        field *summary = &self->tree.nodes[SUMMARY_NODE];
        summary->value.bytes = (const uint8_t *)text_string(&self->summary);
        summary->length = (uint32_t)self->summary.size;
    }
    return field_tree_finish(&self->tree);
}

void finding_free(finding *self) {
    text_free(&self->summary);
    text_free(&self->teleloc);
    field_tree_free(&self->tree);
}
