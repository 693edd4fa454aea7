#include "proxy/show/inspector/model/finding_list.h"

#include <cjson/cJSON.h>
#include <stdlib.h>

#include "proxy/analysis/findings/finding.h"
#include "proxy/support/base/field_text.h"
#include "proxy/support/base/json.h"
#include "proxy/support/base/memory.h"

/* How many rows before a finding its message may lie. */
enum { MESSAGE_REACH = 4096 };

/* The row of the message that a finding is about, or `best` if there is none. A packet may hold
 * several: one about the same object is preferred, and one that moves it most of all. */
static uint32_t find_message(const history *rows, row_range range, const history_row *finding,
                             uint64_t packet, uint32_t best) {
    int best_score = 0;
    for (uint32_t id = range.end; packet > 0 && id > range.first && range.end - id < MESSAGE_REACH;
         id--) {
        const history_row *row = history_row_at(rows, id - 1);
        if (row->type != EVENT_MESSAGE || row->session != finding->session) {
            continue;
        }
        int score =
            row->packet == packet ? 1 + 2 * (row->track == finding->track) + row->is_drawn : 0;
        if (best_score > 0 && score == 0) {
            break;
        }
        best = score > best_score ? id - 1 : best;
        best_score = score > best_score ? score : best_score;
    }
    return best;
}

static void add_detail(text *out, const char *key, const field *found) {
    text shown = {0};
    if (found && found->kind <= FIELD_LIST) {
        json_field(&shown, NULL, found);
    } else if (found) {
        text_add_field(&shown, found);
    }
    json_string(out, key, text_string(&shown));
    text_free(&shown);
}

static int64_t rank_of(const event *finding) {
    finding_kind kind = 0;
    while (kind < FINDING_KIND_COUNT &&
           !event_detail_is(finding, "kind", finding_kind_name(kind))) {
        kind++;
    }
    return kind;
}

static int64_t episode_length(const event *finding) {
    double end = (double)finding->t;
    double start =
        field_number(field_find(finding->details, "evidence.since"), -1) * MICROSECONDS_PER_SECOND;
    return start >= 0 && start < end ? (int64_t)(end - start) : 0;
}

void finding_list_add(finding_list *self, const event *happened, const history_row *row,
                      history *rows, row_range earlier) {
    static const char *const keys[] = {"kind",  "severity", "summary", "blame",
                                       "cause", "cause_id", "teleloc"};
    static const char *const evidence_keys[] = {"field", "sent", "expected"};
    if (self->count >=
        (happened->type == EVENT_REPEAT ? FINDING_LIST_REPEAT_LIMIT : FINDING_LIST_LIMIT)) {
        self->lost++;
        return;
    }
    text *out = &self->items;
    uint32_t id = history_range(rows).end;
    self->starts = memory_grow(self->starts, &self->capacity, self->count + 1, sizeof(size_t));
    self->starts[self->count++] = out->size;
    json_open(out, NULL, '{');
    json_integer(out, "row", id);
    json_integer(out, "message_row", find_message(rows, earlier, row, happened->packet, id));
    json_integer(out, "track", row->track);
    json_integer(out, "session", row->session);
    json_integer(out, "rank", rank_of(happened));
    json_seconds(out, "t", row->at);
    json_seconds(out, "since", row->at - episode_length(happened));
    for (size_t index = 0; index < COUNT_OF(keys); index++) {
        add_detail(out, keys[index], field_find(happened->details, keys[index]));
    }
    const field *evidence = field_find(happened->details, "evidence");
    for (size_t index = 0; index < COUNT_OF(evidence_keys); index++) {
        add_detail(out, evidence_keys[index], field_find(evidence, evidence_keys[index]));
    }
    text_add(out, "},");
}

void finding_list_remark(finding_list *self, const char *sentence, const event_scrub *scrub) {
    char *summary = memory_copy_string(sentence);
    if (scrub) {
        event_scrub_sentence(scrub, summary, strlen(summary));
    }
    json_open_line(&self->closing, "remark");
    json_string(&self->closing, "summary", summary);
    text_add_char(&self->closing, '}');
    free(summary);
}

void finding_list_close(finding_list *self, const char *lines, size_t size,
                        const event_scrub *scrub) {
    const char *end = lines + size;
    for (const char *next; (next = memchr(lines, '\n', (size_t)(end - lines))); lines = next + 1) {
        cJSON *line = cJSON_ParseWithLength(lines, (size_t)(next - lines));
        const char *type = cJSON_GetStringValue(cJSON_GetObjectItem(line, "type"));
        if (type && strcmp(type, "check") == 0) {
            json_separate(&self->closing);
            text_add_bytes(&self->closing, lines, (size_t)(next - lines));
        } else if (type && strcmp(type, "remark") == 0) {
            finding_list_remark(self, cJSON_GetStringValue(cJSON_GetObjectItem(line, "summary")),
                                scrub);
        }
        cJSON_Delete(line);
    }
}

void finding_list_json(const finding_list *self, size_t from, text *out) {
    json_open(out, NULL, '[');
    if (from < self->count) {
        size_t start = self->starts[from];
        text_add_bytes(out, self->items.bytes + start, self->items.size - start - 1);
    }
    text_add_char(out, ']');
}

void finding_list_free(finding_list *self) {
    text_free(&self->items);
    text_free(&self->closing);
    free(self->starts);
}
