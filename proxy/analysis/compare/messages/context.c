#include "proxy/analysis/compare/messages/context.h"

#include <stdio.h>

double check_noise(const check_context *self) {
    return link_noise_spread(&self->player->follower.scene->link);
}

double check_patience(const check_context *self) {
    return 3 * TOLERANCE_ANSWER + check_noise(self);
}

bool check_is_troubled(const check_context *self, double time) {
    return self->link.troubled_at >= time - TOLERANCE_ANSWER - check_noise(self);
}

bool check_has_named(const check_context *self, finding_kind kind, finding_severity least) {
    return line_writer_has_named(self->out, self->player->follower.id, kind, least);
}

bool check_has_any_fault(const check_context *context) {
    bool is_named = false;
    for (finding_kind kind = 0; kind < FINDING_KIND_COUNT; kind++) {
        is_named |= kind != FINDING_SNAP_BACK && check_has_named(context, kind, FINDING_FAULT);
    }
    return is_named;
}

sighted_message check_sighting(const check_context *self, position place) {
    const event *moment = &self->out->moment;
    return (sighted_message){moment->message->name,
                             check_now(self),
                             moment->packet,
                             place,
                             moment->message->size - moment->message->used,
                             moment->direction == TO_SERVER};
}

/* ---- Values ---- */

shown_value shown_words(const char *words) {
    shown_value shown;
    snprintf(shown.text, sizeof shown.text, "%s", words);
    return shown;
}

/* Three decimals, and no minus sign on a zero. */
static double rounded(double number) {
    return round(number * 1000.0) / 1000.0 + 0.0;
}

shown_value shown_number(double number) {
    shown_value shown;
    snprintf(shown.text, sizeof shown.text, "%.10g", rounded(number));
    return shown;
}

shown_value shown_id(uint32_t id) {
    shown_value shown;
    snprintf(shown.text, sizeof shown.text, "0x%08X", (unsigned)id);
    return shown;
}

shown_value shown_vector(vec3 vector) {
    shown_value shown;
    snprintf(shown.text, sizeof shown.text, "(%g, %g, %g)", rounded(vector.x), rounded(vector.y),
             rounded(vector.z));
    return shown;
}

shown_value shown_command(const check_context *self, uint32_t command) {
    const char *name = self->commands ? value_names_find(self->commands, command) : NULL;
    if (command == MOTION_NONE) {
        name = "none";
    }
    return name ? shown_words(name) : shown_id(command);
}

/* ---- Motions ---- */

typedef enum value_kind { VALUE_COMMAND, VALUE_HOLDKEY, VALUE_SPEED } value_kind;

#define FIELD(name, offset, kind)                                                                  \
    { "motion." name, "movement.state." name, offset, kind }
#define IN_SLOT(slot, member) (offsetof(wire_motion, slot) + offsetof(wire_slot, member))
#define SLOT(slot)                                                                                 \
    FIELD(#slot "_command", IN_SLOT(slot, command), VALUE_COMMAND),                                \
        FIELD(#slot "_holdkey", IN_SLOT(slot, holdkey), VALUE_HOLDKEY),                            \
        FIELD(#slot "_speed", IN_SLOT(slot, speed), VALUE_SPEED)

static const struct {
    const char *raw_name, *relayed_name;
    size_t offset;
    value_kind kind;
} FIELDS[MOTION_FIELD_COUNT] = {
    FIELD("current_holdkey", offsetof(wire_motion, current_holdkey), VALUE_HOLDKEY),
    FIELD("current_style", offsetof(wire_motion, current_style), VALUE_COMMAND),
    SLOT(forward),
    SLOT(sidestep),
    SLOT(turn),
};

const char *motion_field_name(motion_field which, bool is_raw) {
    return is_raw ? FIELDS[which].raw_name : FIELDS[which].relayed_name;
}

static double value_of(const wire_motion *motion, motion_field which) {
    const void *member = (const char *)motion + FIELDS[which].offset;
    return FIELDS[which].kind == VALUE_SPEED ? (double)*(const float *)member
                                             : (double)*(const uint32_t *)member;
}

static shown_value shown_field(const check_context *self, motion_field which, double value) {
    static const char *const holdkeys[] = {"Invalid", "None", "Run"};
    if (FIELDS[which].kind == VALUE_COMMAND) {
        return shown_command(self, (uint32_t)value);
    }
    return FIELDS[which].kind == VALUE_HOLDKEY && value <= WIRE_HOLDKEY_RUN
               ? shown_words(holdkeys[(size_t)value])
               : shown_number(value);
}

bool check_motions_differ(const check_context *self, motion_field which, bool is_raw,
                          const wire_motion *sent, const wire_motion *expected, mismatch *found) {
    double given = value_of(sent, which);
    double wanted = value_of(expected, which);
    if (fabs(given - wanted) <= 2 * TOLERANCE_FACTOR) {
        return false;
    }
    if (found) {
        *found = (mismatch){motion_field_name(which, is_raw), shown_field(self, which, given),
                            shown_field(self, which, wanted)};
    }
    return true;
}

/* ---- Findings ---- */

finding *check_start(check_context *self, finding_kind kind, finding_severity severity,
                     const sighted_message *seen) {
    finding *found = &self->out->finding;
    self->accused = *seen;
    bool is_misread = seen->spare > 0 && severity == FINDING_FAULT && kind != FINDING_MALFORMED;
    finding_start(found, is_misread ? FINDING_MALFORMED : kind, severity, seen->place);
    if (found->kind == FINDING_MALFORMED) {
        finding_blame(found, seen->is_from_client ? BLAME_CLIENT : BLAME_SERVER);
    }
    if (is_misread) {
        text_printf(&found->summary,
                    "%s is %zu bytes too long, so its fields may be out of place. ", seen->name,
                    seen->spare);
    }
    finding_add_seconds(found, "since", seen->time);
    field_add_text(&found->tree, "message", seen->name);
    field_add_integer(&found->tree, "packet", (int64_t)seen->packet);
    return found;
}

finding *check_start_mismatch(check_context *self, finding_kind kind, finding_severity severity,
                              const sighted_message *seen, const mismatch *found) {
    finding *out = check_start(self, kind, severity, seen);
    finding_add_mismatch(out, found->field, found->sent.text, found->expected.text);
    text_printf(&out->summary, "%s has %s %s, where %s %s. ", seen->name, found->field,
                found->sent.text,
                out->blame == BLAME_CLIENT ? "retail sends" : "the client's reports call for",
                found->expected.text);
    return out;
}

void check_add_audience(check_context *self, size_t audience) {
    finding *found = &self->out->finding;
    if (audience != AUDIENCE_SENDER) {
        finding_cause(found, "another client");
        field_add_integer(&found->tree, "told_session", self->audiences[audience]);
        text_printf(&found->summary, "This is what session %u is told. ",
                    (unsigned)self->audiences[audience]);
    }
}

void check_send(check_context *self, const char *advice) {
    text *summary = &self->out->finding.summary;
    if (self->out->finding.kind == FINDING_MALFORMED) {
        self->out->finding.cause = 0; /* it is one cause, whichever fields it spoils */
        finding_cause(&self->out->finding, self->accused.name);
    }
    text_add(summary, advice);
    if (self->accused.packet != self->out->moment.packet) {
        text_printf(summary, " See packet %llu.", (unsigned long long)self->accused.packet);
    }
    line_writer_add_finding(self->out, self->player->follower.id);
}
