#include "proxy/analysis/findings/finding.h"

#include "proxy/support/base/digest.h"
#include "proxy/support/base/number.h"

/* The summary and the blame are written last, into nodes kept after the root, kind and severity. */
enum { SUMMARY_NODE = 3, BLAME_NODE = 4 };

#define KIND_ROW(constant, name, party) {name, BLAME_##party},
static const struct {
    const char *name;
    finding_party usual_blame;
} KINDS[FINDING_KIND_COUNT] = {FINDING_KINDS(KIND_ROW)};

const char *finding_kind_name(finding_kind kind) {
    return KINDS[kind].name;
}

const char *finding_party_name(finding_party party) {
    return party == BLAME_CLIENT ? "client" : party == BLAME_SERVER ? "server" : "link";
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
    self->blame = KINDS[kind].usual_blame;
    self->cause = DIGEST_START;
    self->sums_up = false;
    self->summary.size = 0;
    field_tree_start(&self->tree);
    field_add_text(&self->tree, "kind", finding_kind_name(kind));
    field_add_text(&self->tree, "severity", severity == FINDING_FAULT ? "fault" : "note");
    field_add_text(&self->tree, "summary", "");
    field_add_text(&self->tree, "blame", "");
    if (place.cell != CELL_NONE) {
        field_add_text(&self->tree, "teleloc", write_teleloc(&self->teleloc, place));
    }
    field_open_record(&self->tree, "evidence");
}

void finding_blame(finding *self, finding_party party) {
    self->blame = party;
}

void finding_cause(finding *self, const char *words) {
    self->cause = digest_add(self->cause, words, strlen(words) + 1);
}

uint64_t finding_cause_key(const finding *self) {
    const uint8_t traits[] = {(uint8_t)self->kind, (uint8_t)self->severity, (uint8_t)self->blame};
    return digest_add(self->cause, traits, sizeof traits);
}

void finding_add_mismatch(finding *self, const char *name, const char *sent, const char *expected) {
    self->mismatch.size = 0;
    text_printf(&self->mismatch, "%s%c%s%c%s", name, '\0', sent, '\0', expected);
    const char *copy = text_string(&self->mismatch);
    static const char *const keys[] = {"field", "sent", "expected", NULL};
    for (const char *const *key = keys; *key; key++, copy += strlen(copy) + 1) {
        field_add_text(&self->tree, *key, copy);
    }
    finding_cause(self, name);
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

static void set_text(field *node, const char *utf8) {
    node->value.bytes = (const uint8_t *)utf8;
    node->length = (uint32_t)strlen(utf8);
}

const field *finding_details(finding *self) {
    if (!self->tree.failed) {
        set_text(&self->tree.nodes[SUMMARY_NODE], text_string(&self->summary));
        set_text(&self->tree.nodes[BLAME_NODE], finding_party_name(self->blame));
    }
    return field_tree_finish(&self->tree);
}

void finding_free(finding *self) {
    text_free(&self->summary);
    text_free(&self->mismatch);
    text_free(&self->teleloc);
    field_tree_free(&self->tree);
}
