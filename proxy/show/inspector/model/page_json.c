#include "proxy/show/inspector/model/page_json.h"

#include <inttypes.h>

#include "proxy/support/base/json.h"
#include "proxy/support/os/clock.h"

enum { LIVE_CLOCK_STEP = 100000 }; /* microseconds; a live page's clock ticks by this */

/* A live page's clock runs on through a silence. */
static int64_t shown_end(const page_model *self) {
    if (!self->live || self->finished || self->capture_count == 0) {
        return self->end;
    }
    int64_t silence = os_monotonic_microseconds() - self->end_clock;
    return self->end + silence / LIVE_CLOCK_STEP * LIVE_CLOCK_STEP;
}

static void add_notice(const page_model *self, uint64_t dropped, text *out) {
    text said = {0};
    if (dropped > 0) {
        text_printf(&said, "%" PRIu64 " events were dropped to keep within the memory limit. ",
                    dropped);
    }
    if (self->findings.lost > 0) {
        text_printf(&said,
                    "%" PRIu64 " late findings are in the message list only, and not counted. ",
                    self->findings.lost);
    }
    if (self->objects.entries.count == TRACK_LIST_OBJECT_LIMIT) {
        text_printf(&said, "Objects after the first %d are not drawn. ", TRACK_LIST_OBJECT_LIMIT);
    }
    json_string(out, "notice", text_string(&said));
    text_free(&said);
}

/* What only the user at this machine needs to know, and a report leaves out. */
static void add_local_facts(const page_model *self, text *out) {
    bool has_file = self->recording_count > 0 || (self->capture_count && self->captures[0].file);
    json_bool(out, "keeps_markers", has_file && !self->scrub);
    json_string(out, "recording", self->recording_count > 0 ? self->recordings[0].path : "");
    json_string(out, "address", self->address ? self->address : "");
    json_bool(out, "closing", self->closing);
    json_integer(out, "told_count", (int64_t)self->told_count);
    json_open(out, "told", '[');
    size_t first = self->told_count > PAGE_TOLD_LIMIT ? self->told_count - PAGE_TOLD_LIMIT : 0;
    for (size_t index = first; index < self->told_count; index++) {
        json_string(out, NULL, self->told[index % PAGE_TOLD_LIMIT]);
    }
    text_add_char(out, ']');
}

void page_json_progress(page_model *self, bool writable, text *out) {
    pthread_mutex_lock(&self->lock);
    row_range range = history_range(self->rows);
    bool has_rows = range.first < range.end;
    int64_t start = has_rows ? history_row_at(self->rows, range.first)->at : 0;
    json_open(out, NULL, '{');
    json_string(out, "title", self->title);
    json_bool(out, "live", self->live || self->paced);
    json_bool(out, "finished", self->finished);
    json_bool(out, "writable", writable);
    if (writable) {
        add_local_facts(self, out);
    }
    json_open(out, "sides", '[');
    for (size_t side = 0; side < 2 && self->sides[side]; side++) {
        json_string(out, NULL, self->sides[side]);
    }
    text_add_char(out, ']');
    json_bool(out, "geometry", self->ground != NULL);
    json_seconds(out, "start", start);
    json_seconds(out, "end", shown_end(self));
    json_bool(out, "comparing", self->read_ahead && !self->finished);
    json_seconds(out, "compared", self->compared);
    json_integer(out, "first_row", range.first);
    json_integer(out, "end_row", range.end);
    json_integer(out, "findings", (int64_t)self->findings.count);
    json_integer(out, "marker_revision", self->marker_revision);
    json_integer(out, "markers", (int64_t)self->markers.count);
    json_integer(out, "catalog", self->objects.revision);
    json_integer(out, "dropped", (int64_t)(range.first + self->lost_rows));
    add_notice(self, range.first + self->lost_rows, out);
    text_add_char(out, '}');
    pthread_mutex_unlock(&self->lock);
}

void page_json_catalog(page_model *self, text *out) {
    const value_names *commands = track_command_names(self->layouts);
    json_open(out, NULL, '{');
    json_open(out, "commands", '{');
    for (size_t index = 0; index < commands->count; index++) {
        char key[sizeof "65535"];
        snprintf(key, sizeof key, "%u", (uint16_t)commands->entries[index].value);
        json_string(out, key, commands->entries[index].name);
    }
    text_add_char(out, '}');
    pthread_mutex_lock(&self->lock);
    track_list_json(&self->objects, out);
    pthread_mutex_unlock(&self->lock);
    text_add_char(out, '}');
}

void page_json_findings(page_model *self, size_t from, text *out) {
    pthread_mutex_lock(&self->lock);
    finding_list_json(&self->findings, from, out);
    pthread_mutex_unlock(&self->lock);
}

void page_json_checks(page_model *self, text *out) {
    json_open(out, NULL, '[');
    pthread_mutex_lock(&self->lock);
    text_add_bytes(out, self->findings.closing.bytes, self->findings.closing.size);
    pthread_mutex_unlock(&self->lock);
    text_add_char(out, ']');
}

void page_json_markers(page_model *self, text *out) {
    json_open(out, NULL, '[');
    pthread_mutex_lock(&self->lock);
    for (size_t index = 0; index < self->markers.count; index++) {
        json_open(out, NULL, '{');
        json_seconds(out, "t", self->markers.items[index].t);
        json_string(out, "note", self->markers.items[index].note);
        text_add_char(out, '}');
    }
    pthread_mutex_unlock(&self->lock);
    text_add_char(out, ']');
}
