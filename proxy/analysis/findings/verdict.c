#include "proxy/analysis/findings/verdict.h"

#include <stdlib.h>

#include "proxy/support/base/field_text.h"
#include "proxy/support/base/json.h"
#include "proxy/support/base/memory.h"

static const struct {
    const char *name, *unit;
} TOPICS[CHECK_COUNT] = {
    [CHECK_CONNECTION] = {"connection", "messages, for the connection that carried them"},
    [CHECK_RAW_STATE] = {"raw-state", "the client's raw motion states"},
    [CHECK_STAMPS] = {"stamps", "the stamps in its reports"},
    [CHECK_ORDER] = {"order", "its order numbers"},
    [CHECK_CONTACT] = {"contact", "its contact bytes"},
    [CHECK_CELL] = {"cell", "its cells"},
    [CHECK_CADENCE] = {"cadence", "when it reports"},
    [CHECK_JUMP] = {"jump", "its Jump messages"},
    [CHECK_WALK_TO] = {"walk-to", "its answers to a walk-to"},
    [CHECK_PATH] = {"path", "paths on the ground"},
    [CHECK_FLIGHT] = {"flight", "paths through the air"},
    [CHECK_MOTION_RELAY] = {"motion-relay", "the server's relayed motions"},
    [CHECK_POSITION_ECHO] = {"position-echo", "the positions that it sends back"},
    [CHECK_JUMP_RELAY] = {"jump-relay", "its relayed jumps"},
    [CHECK_SERVER_SEQUENCES] = {"server-sequences", "its sequences"},
    [CHECK_OTHER_CLIENT] = {"other-client", "what one client is told of another"},
};

const char *verdict_topic_name(verdict_topic topic) {
    return TOPICS[topic].name;
}

const char *verdict_topic_unit(verdict_topic topic) {
    return TOPICS[topic].unit;
}

static bool is_worse(const verdict_cause *a, const verdict_cause *b) {
    if (a->severity != b->severity) {
        return a->severity == FINDING_FAULT;
    }
    if (a->kind != b->kind) {
        return a->kind < b->kind;
    }
    return a->count != b->count ? a->count > b->count : a->key < b->key;
}

static verdict_cause *find_cause(verdict *self, const verdict_cause *like) {
    verdict_cause *same_kind = NULL;
    for (verdict_cause *each = self->causes;
         each != NULL && each < self->causes + self->cause_count; each++) {
        if (each->key == like->key) {
            return each;
        }
        same_kind = each->kind == like->kind && each->severity == like->severity ? each : same_kind;
    }
    return self->cause_count >= VERDICT_MOST_CAUSES ? same_kind : NULL;
}

static void free_strings(verdict_cause *cause) {
    free(cause->file);
    free(cause->summary);
    free(cause->mismatch);
    free(cause->teleloc);
    free(cause->members);
}

static verdict_cause *new_cause(verdict *self) {
    self->causes = memory_grow(self->causes, &self->cause_capacity, self->cause_count + 1,
                               sizeof *self->causes);
    self->causes[self->cause_count] = (verdict_cause){0};
    return &self->causes[self->cause_count++];
}

/* `kept` takes all of `first` but its counts. */
static verdict_cause *copy_example(verdict_cause *kept, const verdict_cause *first) {
    verdict_cause former = *kept;
    free_strings(&former);
    *kept = *first;
    kept->count = former.count;
    kept->files = former.files;
    kept->file = memory_copy_string(first->file);
    kept->summary = memory_copy_string(first->summary);
    kept->mismatch = memory_copy_string(first->mismatch);
    kept->teleloc = memory_copy_string(first->teleloc);
    kept->members = memory_copy_string(first->members);
    return kept;
}

static void count_cause(verdict *self, verdict_cause *cause, uint64_t count) {
    cause->count += count;
    for (; cause > self->causes && is_worse(cause, cause - 1); cause--) {
        verdict_cause lesser = cause[-1];
        cause[-1] = *cause;
        *cause = lesser;
    }
}

static void add_member(text *out, const char *before, const field *details, const char *path) {
    const field *member = field_find(details, path);
    if (member) {
        text_add(out, before);
        text_add_field(out, member);
    }
}

static verdict_cause *describe_cause(verdict_cause *kept, verdict_cause first, const event *line) {
    enum { FILE_NAME, SUMMARY, MISMATCH, TELELOC, MEMBERS, STRING_COUNT };
    text strings[STRING_COUNT] = {0};
    text_add(&strings[FILE_NAME], line->file ? line->file : "");
    add_member(&strings[SUMMARY], "", line->details, "summary");
    add_member(&strings[MISMATCH], "", line->details, "evidence.field");
    add_member(&strings[MISMATCH], ": sent ", line->details, "evidence.sent");
    if (strings[MISMATCH].size > 0) {
        add_member(&strings[MISMATCH], ", expected ", line->details, "evidence.expected");
    }
    add_member(&strings[TELELOC], "", line->details, "teleloc");
    json_members(&strings[MEMBERS], line->details);
    char **slots[STRING_COUNT] = {&first.file, &first.summary, &first.mismatch, &first.teleloc,
                                  &first.members};
    for (size_t i = 0; i < STRING_COUNT; i++) {
        text_string(&strings[i]);
        *slots[i] = strings[i].bytes;
    }
    copy_example(kept, &first)->files = 1;
    for (size_t i = 0; i < STRING_COUNT; i++) {
        text_free(&strings[i]);
    }
    return kept;
}

void verdict_add_finding(verdict *self, const finding *found, const event *line) {
    verdict_cause first = {.key = finding_cause_key(found),
                           .kind = found->kind,
                           .severity = found->severity,
                           .blame = found->blame,
                           .t = line->t,
                           .session = line->session,
                           .object = line->object,
                           .packet = line->packet};
    verdict_cause *known = find_cause(self, &first);
    if (!known || (found->sums_up && known->key == first.key)) {
        known = describe_cause(known ? known : new_cause(self), first, line);
    }
    count_cause(self, known, 1);
}

static bool is_commoner(verdict_reason a, verdict_reason b) {
    return a.count != b.count ? a.count > b.count : strcmp(a.clause, b.clause) < 0;
}

static void count_reason(verdict_check *check, const char *clause, uint64_t count) {
    size_t i = 0;
    while (i < check->reason_count && strcmp(check->reasons[i].clause, clause) != 0) {
        i++;
    }
    if (i == VERDICT_MOST_REASONS) {
        return;
    }
    check->reason_count += i == check->reason_count;
    verdict_reason counted = {clause, check->reasons[i].count + count};
    for (; i > 0 && is_commoner(counted, check->reasons[i - 1]); i--) {
        check->reasons[i] = check->reasons[i - 1];
    }
    check->reasons[i] = counted;
}

void verdict_add_checks(verdict *self, verdict_topic topic, const char *clause, uint64_t count) {
    verdict_check *check = &self->checks[topic];
    if (clause) {
        check->unchecked += count;
        count_reason(check, clause, count);
    } else {
        check->checked += count;
    }
}

void verdict_set_remark(verdict *self, uint32_t session, const char *topic, const char *sentence) {
    size_t i = 0;
    while (i < self->remark_count &&
           (self->remarks[i].session != session || strcmp(self->remarks[i].topic, topic) != 0)) {
        i++;
    }
    if (i == VERDICT_MOST_REMARKS) {
        return;
    }
    if (i < self->remark_count) {
        free(self->remarks[i].sentence);
    } else {
        self->remarks = memory_grow(self->remarks, &self->remark_capacity, ++self->remark_count,
                                    sizeof *self->remarks);
    }
    self->remarks[i] = (verdict_remark){session, topic, memory_copy_string(sentence)};
}

void verdict_merge(verdict *self, const verdict *other, size_t capture) {
    for (size_t i = 0; i < other->cause_count; i++) {
        const verdict_cause *added = &other->causes[i];
        verdict_cause *known = find_cause(self, added);
        if (!known || (known->key == added->key && capture < known->capture)) {
            known = copy_example(known ? known : new_cause(self), added);
            known->capture = capture;
        }
        known->files += added->files;
        count_cause(self, known, added->count);
    }
    for (verdict_topic topic = 0; topic < CHECK_COUNT; topic++) {
        const verdict_check *added = &other->checks[topic];
        self->checks[topic].checked += added->checked;
        self->checks[topic].unchecked += added->unchecked;
        for (size_t i = 0; i < added->reason_count; i++) {
            count_reason(&self->checks[topic], added->reasons[i].clause, added->reasons[i].count);
        }
    }
}

uint64_t verdict_count(const verdict *self, finding_kind kind, finding_severity severity) {
    uint64_t count = 0;
    for (size_t i = 0; i < self->cause_count; i++) {
        const verdict_cause *cause = &self->causes[i];
        count += cause->kind == kind && cause->severity == severity ? cause->count : 0;
    }
    return count;
}

bool verdict_has_checked(const verdict *self, bool movement) {
    for (verdict_topic topic = 0; topic < CHECK_COUNT; topic++) {
        if (self->checks[topic].checked > 0 && !(movement && topic == CHECK_CONNECTION)) {
            return true;
        }
    }
    return false;
}

void verdict_free(verdict *self) {
    for (size_t i = 0; i < self->cause_count; i++) {
        free_strings(&self->causes[i]);
    }
    for (size_t i = 0; i < self->remark_count; i++) {
        free(self->remarks[i].sentence);
    }
    free(self->causes);
    free(self->remarks);
    *self = (verdict){0};
}
