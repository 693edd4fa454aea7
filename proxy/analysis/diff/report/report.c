#include "proxy/analysis/diff/report/report.h"

#include "proxy/analysis/findings/flight.h"
#include "proxy/support/base/digest.h"
#include "proxy/support/base/json.h"
#include "proxy/support/base/memory.h"
#include "proxy/support/base/unicode.h"

#include <stdlib.h>

enum { SHOWN_REPETITIONS = 3, MILLIMETRES = 3, MICROSECONDS = 6 };

static const char *const kind_names[] = {"field",   "value", "order", "missing", "extra",
                                         "cadence", "path",  "sweep", "coverage"};
static const char *const side_keys[SIDE_COUNT] = {"a", "b"};

static void send_line(diff_report *self) {
    text_add(&self->line, self->as_json ? "}\n" : "\n");
    self->out.write(self->out.context, self->line.bytes, self->line.size);
    self->line.size = 0;
}

static void json_moment(text *out, const trajectory *body, trajectory_moment when) {
    json_key(out, "t");
    text_add_fixed(out, when.t, MICROSECONDS);
    json_integer(out, trajectory_is_trace(body) ? "line" : "packet", (int64_t)when.item);
}

static void json_stances(diff_report *self) {
    text *out = &self->line;
    for (size_t i = 0; i < SIDE_COUNT; i++) {
        const diff_stance *own = &self->stances[i];
        if (own->when.item == 0) {
            continue;
        }
        json_open(out, side_keys[i], '{');
        json_moment(out, self->trajectories[i], own->when);
        if (own->action != NULL) {
            json_key(out, "action");
            text_add_char(out, '"');
            action_add_name(out, own->action);
            text_add_char(out, '"');
        }
        if (self->values[i].size > 0) {
            json_key(out, "value");
            text_add(out, text_string(&self->values[i]));
        }
        text_add_char(out, '}');
    }
}

static void add_stance(diff_report *self, size_t which) {
    const diff_stance *own = &self->stances[which];
    text_printf(&self->line, "%s%c ", self->line.size > 0 ? "  |  " : "", (int)('A' + which));
    text_add_fixed(&self->line, own->when.t, MILLIMETRES);
    text_printf(&self->line,
                trajectory_is_trace(self->trajectories[which]) ? " line %llu" : " #%llu",
                (unsigned long long)own->when.item);
    if (own->action != NULL) {
        text_add_char(&self->line, ' ');
        action_add_name(&self->line, own->action);
    }
}

static void write_heading(diff_report *self) {
    for (size_t i = 0; !self->is_headed && i < SIDE_COUNT; i++) {
        if (self->stances[i].when.item != 0) {
            add_stance(self, i);
        }
    }
    if (self->line.size > 0) {
        send_line(self);
    }
    self->is_headed = true;
}

static void write_entry(diff_report *self, const char *label, const char *words) {
    write_heading(self);
    text_printf(&self->line, "    %-7s ", label);
    text_add_printable(&self->line, words, strlen(words));
    send_line(self);
}

void report_at(diff_report *self, diff_stance a, diff_stance b) {
    self->stances[SIDE_A] = a;
    self->stances[SIDE_B] = b;
    self->is_headed = false;
}

void report_match(diff_report *self) {
    if (self->shows_all && self->as_json) {
        json_open_line(&self->line, "match");
        json_stances(self);
        send_line(self);
    } else if (self->shows_all) {
        write_heading(self);
    }
}

/* How many times this kind of difference in this field has come up, with this one. */
static size_t tally(diff_report *self, const char *kind, const char *field) {
    const uint64_t key = digest_add(digest_add(DIGEST_START, kind, strlen(kind) + 1), field,
                                    field != NULL ? strlen(field) : 0);
    size_t *count = id_map_get(&self->tallies, key);
    if (count == NULL) {
        count = memory_new(1, sizeof *count);
        id_map_put(&self->tallies, key, count);
    }
    return ++*count;
}

static void write_json_difference(diff_report *self, diff_kind kind, const char *field) {
    json_open_line(&self->line, "difference");
    json_string(&self->line, "kind", kind_names[kind]);
    if (field != NULL) {
        json_string(&self->line, "field", field);
    }
    json_stances(self);
    json_string(&self->line, "summary", text_string(&self->summary));
    if (self->evidence.size > 0) {
        json_open(&self->line, "evidence", '{');
        text_add(&self->line, text_string(&self->evidence));
        text_add_char(&self->line, '}');
    }
    send_line(self);
}

double report_time_in_a(const diff_report *self, double t) {
    return self->lined->anchor_count > 0
               ? lineup_stretch_to_a(self->lined, t)
               : t - self->trajectories[SIDE_B]->begins + self->trajectories[SIDE_A]->begins;
}

/* Opens the mark's JSON, which end_mark() closes. */
static text *begin_mark(diff_report *self, diff_mark mark) {
    mark.details = self->mark_lines.size;
    self->marks = memory_grow(self->marks, &self->mark_capacity, self->mark_count + 1, sizeof mark);
    self->marks[self->mark_count++] = mark;
    text_add_char(&self->mark_lines, '{');
    return &self->mark_lines;
}

static void end_mark(text *out) {
    text_add_bytes(out, "}", 2);
}

void report_error(diff_report *self, double t, position a, position b) {
    if (self->keeps_marks) {
        const float heading = position_heading(a);
        report_apart(self, t, along_and_across(position_offset(a, b), heading_direction(heading)),
                     heading_difference(position_heading(b), heading));
    }
}

void report_apart(diff_report *self, double t, vec3 error, float turned) {
    text *out = begin_mark(self, (diff_mark){.t = t});
    json_string(out, "source", "diff");
    json_open(out, "error", '{');
    json_rounded(out, "xy", vec3_length(vec3_horizontal(error)), MILLIMETRES);
    json_rounded(out, "along", error.y, MILLIMETRES);
    json_rounded(out, "across", error.x, MILLIMETRES);
    json_rounded(out, "z", error.z, MILLIMETRES);
    if (self->trajectories[SIDE_B]->has_headings) {
        json_rounded(out, "heading", turned, 1);
    }
    text_add_char(out, '}');
    end_mark(out);
}

static void mark_difference(diff_report *self, diff_kind kind, const char *field) {
    const diff_stance *a = &self->stances[SIDE_A];
    const diff_stance *b = &self->stances[SIDE_B];
    const double t = a->when.item != 0   ? a->when.t
                     : b->when.item != 0 ? report_time_in_a(self, b->when.t)
                                         : self->trajectories[SIDE_A]->begins;
    text *out = begin_mark(
        self, (diff_mark){t, true,
                          trajectory_is_trace(self->trajectories[SIDE_B]) ? 0 : b->when.item, 0});
    json_string(out, "kind", kind_names[kind]);
    json_string(out, "severity", "fault");
    json_string(out, "summary", text_string(&self->summary));
    if (field != NULL) {
        json_string(out, "cause", field);
    }
    json_open(out, "evidence", '{');
    text_add(out, text_string(&self->evidence));
    if (field != NULL && kind <= DIFFERENCE_VALUE) {
        json_string(out, "field", field);
        for (size_t i = 0; i < SIDE_COUNT; i++) {
            json_key(out, i == SIDE_A ? "expected" : "sent");
            text_add(out, self->values[i].size > 0 ? text_string(&self->values[i]) : "\"absent\"");
        }
    }
    text_add_char(out, '}');
    end_mark(out);
}

void report_difference(diff_report *self, diff_kind kind, const char *field) {
    if (self->keeps_marks) {
        mark_difference(self, kind, field);
    }
    self->difference_count++;
    if (self->as_json) {
        write_json_difference(self, kind, field);
    } else if (self->shows_all || tally(self, kind_names[kind], field) <= SHOWN_REPETITIONS) {
        write_entry(self, kind_names[kind], text_string(&self->summary));
    } else {
        self->hidden_count++;
    }
    self->summary.size = self->evidence.size = 0;
    self->values[SIDE_A].size = self->values[SIDE_B].size = 0;
}

static void write_json_finding(diff_report *self, const side_finding *found, bool is_shared) {
    json_open_line(&self->line, "finding");
    json_moment(&self->line, found->body, found->when);
    if (found->body->session != 0) {
        json_integer(&self->line, "session", found->body->session);
    }
    if (found->body->object != 0) {
        json_id(&self->line, "object", found->body->object);
    }
    json_separate(&self->line);
    text_add(&self->line, found->members);
    json_bool(&self->line, "in_reference", is_shared);
    send_line(self);
}

void report_finding(diff_report *self, const side_finding *found, bool is_shared) {
    self->finding_count += found->is_fault || !(found->is_explained || is_shared);
    if (self->keeps_marks) {
        text *out = begin_mark(
            self, (diff_mark){report_time_in_a(self, found->when.t), true,
                              trajectory_is_trace(found->body) ? 0 : found->when.item, 0});
        text_add(out, found->members);
        end_mark(out);
    }
    if (self->as_json) {
        write_json_finding(self, found, is_shared);
        return;
    }
    if (!self->shows_all &&
        tally(self, found->kind, found->is_fault ? "fault" : "note") > SHOWN_REPETITIONS) {
        self->hidden_count++;
        return;
    }
    report_at(self, (diff_stance){0}, (diff_stance){found->when, NULL});
    text_add(&self->summary, found->kind);
    if (found->body->object != 0) {
        text_printf(&self->summary, " 0x%08X", (unsigned)found->body->object);
    }
    text_printf(&self->summary, ": %s%s", found->summary, is_shared ? " A does the same." : "");
    write_entry(self, found->is_fault ? "FAULT" : "note", text_string(&self->summary));
    self->summary.size = 0;
    if (found->teleloc[0] != '\0') {
        write_entry(self, "", found->teleloc);
    }
}

static void json_coordinates(text *out, vec3 point) {
    json_rounded(out, "x", point.x, MILLIMETRES);
    json_rounded(out, "y", point.y, MILLIMETRES);
    json_rounded(out, "z", point.z, MILLIMETRES);
}

void report_json_position(text *out, const char *key, position place) {
    json_open(out, key, '{');
    json_id(out, "cell", place.cell);
    json_coordinates(out, place.frame.origin);
    json_rounded(out, "heading", position_heading(place), 1);
    text_add_char(out, '}');
}

void report_json_vector(text *out, const char *key, vec3 vector) {
    json_open(out, key, '{');
    json_coordinates(out, vector);
    text_add_char(out, '}');
}

void report_add_trajectory(text *json, text *words, const diff_side *file, const trajectory *body) {
    static const char *const names[] = {"client", "observed", "pose_lines", "resolve_log"};
    static const char *const phrases[] = {"the player", "observed body", "the pose lines",
                                          "the resolve log"};
    json_string(json, "file", file->path);
    json_string(json, "kind", names[body->kind]);
    text_add(words, phrases[body->kind]);
    if (body->object != 0) {
        json_id(json, "object", body->object);
        text_printf(words, " %s0x%08X", trajectory_is_trace(body) ? "of " : "",
                    (unsigned)body->object);
    }
    if (body->session != 0) {
        json_integer(json, "session", body->session);
        text_printf(words, " in session %u", (unsigned)body->session);
    }
}

void report_free(diff_report *self) {
    id_map_free_with_values(&self->tallies);
    text_free(&self->summary);
    text_free(&self->values[SIDE_A]);
    text_free(&self->values[SIDE_B]);
    text_free(&self->evidence);
    text_free(&self->line);
    text_free(&self->mark_lines);
    free(self->marks);
}
