#include "proxy/analysis/findings/verdict_forms.h"

#include <inttypes.h>

#include "proxy/support/base/json.h"

enum { INDENT = 2, REASON_INDENT = 11 };

static void add_paragraph(text *out, const char *words, size_t width) {
    if (words[0] != '\0') {
        text_add_wrapped(out, words, INDENT, width);
    }
}

static void add_cause(text *out, const verdict_cause *cause, size_t width) {
    text_printf(out, "%s %s  blame: %s  ", cause->severity == FINDING_FAULT ? "FAULT" : "note",
                finding_kind_name(cause->kind), finding_party_name(cause->blame));
    if (cause->count == 1) {
        text_add(out, "once\n");
    } else if (cause->files == 1) {
        text_printf(out, "%" PRIu64 " times\n", cause->count);
    } else {
        text_printf(out, "%" PRIu64 " times in %" PRIu64 " files\n", cause->count, cause->files);
    }
    add_paragraph(out, cause->summary, width);
    add_paragraph(out, cause->mismatch, width);
    text_printf(out, "  %s %s%s%" PRId64 ".%03d s, packet %" PRIu64 ", session %" PRIu32,
                cause->count == 1 ? "at" : "first at", cause->file, cause->file[0] ? ": " : "",
                cause->t / MICROSECONDS_PER_SECOND,
                (int)(cause->t % MICROSECONDS_PER_SECOND / 1000), cause->packet, cause->session);
    if (cause->object != 0) {
        text_printf(out, ", object 0x%08" PRIX32, cause->object);
    }
    text_printf(out, "\n%s%s%s\n", cause->teleloc[0] ? "  " : "", cause->teleloc,
                cause->teleloc[0] ? "\n" : "");
}

static void add_check(text *out, verdict_topic topic, const verdict_check *check, size_t width) {
    text_printf(out, "%8" PRIu64 " %s\n", check->checked, verdict_topic_unit(topic));
    text clause = {0};
    for (size_t i = 0; i < check->reason_count; i++) {
        clause.size = 0;
        text_printf(&clause, "not %" PRIu64 ": %s", check->reasons[i].count,
                    check->reasons[i].clause);
        text_add_wrapped(out, text_string(&clause), REASON_INDENT, width);
    }
    text_free(&clause);
}

static void add_checks(text *out, const verdict *self, size_t width) {
    text absent = {0};
    text_add(out, verdict_has_checked(self, false) ? "Checked:\n" : "Nothing could be checked.\n");
    for (verdict_topic topic = 0; topic < CHECK_COUNT; topic++) {
        const verdict_check *check = &self->checks[topic];
        if (check->checked + check->unchecked > 0) {
            add_check(out, topic, check, width);
        } else {
            text_printf(&absent, "%s%s", absent.size > 0 ? ", " : "Nothing to check for: ",
                        verdict_topic_name(topic));
        }
    }
    if (absent.size > 0) {
        text_add_wrapped(out, text_string(&absent), 0, width);
    }
    text_free(&absent);
}

void verdict_add_text(const verdict *self, size_t width, text *out) {
    for (size_t i = 0; i < self->cause_count; i++) {
        add_cause(out, &self->causes[i], width);
    }
    add_checks(out, self, width);
    text remark = {0};
    for (size_t i = 0; i < self->remark_count; i++) {
        remark.size = 0;
        text_printf(&remark, "Session %" PRIu32 ": %s", self->remarks[i].session,
                    self->remarks[i].sentence);
        text_add_wrapped(out, text_string(&remark), 0, width);
    }
    text_free(&remark);
    text_add_char(out, '\n');
}

static void add_counts(const verdict *self, finding_severity severity, text *out) {
    text_add(out, severity == FINDING_FAULT ? "faults:" : "notes:");
    const char *separator = " ";
    for (finding_kind kind = 0; kind < FINDING_KIND_COUNT; kind++) {
        uint64_t count = verdict_count(self, kind, severity);
        if (count > 0) {
            text_printf(out, "%s%s %" PRIu64, separator, finding_kind_name(kind), count);
            separator = ", ";
        }
    }
    text_add(out, separator[0] == ',' ? "" : " none");
}

void verdict_add_counts(const verdict *self, const char *separator, text *out) {
    add_counts(self, FINDING_FAULT, out);
    text_add(out, separator);
    add_counts(self, FINDING_NOTE, out);
    text_add_char(out, '\n');
}

static void add_cause_line(text *out, const verdict_cause *cause) {
    json_open_line(out, "cause");
    json_integer(out, "count", (int64_t)cause->count);
    json_integer(out, "files", (int64_t)cause->files);
    if (cause->file[0] != '\0') {
        json_string(out, "file", cause->file);
    }
    json_seconds(out, "t", cause->t);
    json_integer(out, "session", cause->session);
    json_integer(out, "packet", (int64_t)cause->packet);
    if (cause->object != 0) {
        json_id(out, "object", cause->object);
    }
    text_printf(out, ",%s}\n", cause->members);
}

static void add_check_line(text *out, verdict_topic topic, const verdict_check *check) {
    json_open_line(out, "check");
    json_string(out, "topic", verdict_topic_name(topic));
    json_integer(out, "checked", (int64_t)check->checked);
    json_integer(out, "unchecked", (int64_t)check->unchecked);
    json_open(out, "reasons", '[');
    for (size_t i = 0; i < check->reason_count; i++) {
        json_open(out, NULL, '{');
        json_string(out, "reason", check->reasons[i].clause);
        json_integer(out, "count", (int64_t)check->reasons[i].count);
        text_add_char(out, '}');
    }
    text_add(out, "]}\n");
}

void verdict_add_jsonl(const verdict *self, text *out) {
    for (size_t i = 0; i < self->cause_count; i++) {
        add_cause_line(out, &self->causes[i]);
    }
    for (verdict_topic topic = 0; topic < CHECK_COUNT; topic++) {
        add_check_line(out, topic, &self->checks[topic]);
    }
}

void verdict_add_remarks_jsonl(const verdict *self, const char *file, text *out) {
    for (size_t i = 0; i < self->remark_count; i++) {
        json_open_line(out, "remark");
        if (file) {
            json_string(out, "file", file);
        }
        json_integer(out, "session", self->remarks[i].session);
        json_string(out, "topic", self->remarks[i].topic);
        json_string(out, "summary", self->remarks[i].sentence);
        text_add(out, "}\n");
    }
}
