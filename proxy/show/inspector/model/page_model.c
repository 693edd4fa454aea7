#include "proxy/show/inspector/model/page_model.h"

#include <stdlib.h>

#include "proxy/support/base/field_text.h"
#include "proxy/support/base/json.h"
#include "proxy/support/base/memory.h"
#include "proxy/support/os/clock.h"

/* Bytes. Two hours of a million messages, each with a sample, take about 800 MiB. */
#define USUAL_MEMORY_LIMIT ((size_t)1 << 30)

enum {
    CAPTURE_GAP = MICROSECONDS_PER_SECOND, /* between two captures on the axis */
    REORDERING_PACKETS = 1000,             /* how far out of order a message's packet may be */
};

/* A report goes to other people, who need not learn the user's folders. */
static const char *without_folders(const char *path) {
    const char *name = path;
    for (const char *at = path; *at; at++) {
        if ((*at == '/' || *at == '\\') && at[1]) {
            name = at + 1;
        }
    }
    return name;
}

bool page_model_open(page_model *self, const inspector_settings *settings, failure *why) {
    if (settings->dat_folder) {
        self->ground = map_geometry_open(settings->dat_folder, why);
        if (!self->ground) {
            return false;
        }
    }
    self->layouts = settings->layouts;
    const char *title = settings->live ? settings->recording : settings->title;
    self->title = memory_copy_string(without_folders(title ? title : ""));
    self->marker_file = markers_path(settings->recording);
    self->live = settings->live;
    self->paced = settings->paced;
    self->rows =
        history_create(settings->memory_limit ? settings->memory_limit : USUAL_MEMORY_LIMIT);
    pthread_mutex_init(&self->lock, NULL);
    return true;
}

void page_model_close(page_model *self) {
    for (size_t index = 0; index < self->capture_count; index++) {
        free(self->captures[index].file);
    }
    pthread_mutex_destroy(&self->lock);
    marker_list_free(&self->markers);
    track_list_free(&self->objects);
    text_free(&self->findings);
    history_destroy(self->rows);
    map_geometry_close(self->ground);
    free(self->finding_at);
    free(self->captures);
    free(self->marker_file);
    free(self->title);
}

static bool is_same_file(const char *first, const char *second) {
    return first == second || (first && second && strcmp(first, second) == 0);
}

static const page_capture *capture_of(page_model *self, const event *happened) {
    size_t count = self->capture_count;
    if (count == 0 || !is_same_file(self->captures[count - 1].file, happened->file)) {
        self->captures =
            memory_grow(self->captures, &self->capture_capacity, count + 1, sizeof(page_capture));
        self->captures[self->capture_count++] = (page_capture){
            .file = happened->file ? memory_copy_string(happened->file) : NULL,
            .start = count > 0 ? self->end + CAPTURE_GAP : 0,
            .session = self->objects.last_session,
        };
    }
    page_capture *latest = &self->captures[self->capture_count - 1];
    latest->origin = happened->time - happened->t;
    return latest;
}

static row_listing listing_of(const event *happened) {
    if (happened->type == EVENT_MESSAGE) {
        const message_type *type = happened->message->type;
        return type && type->is_movement ? LISTED_ALWAYS : LISTED_WITH_ALL;
    }
    bool is_score = happened->type == EVENT_SAMPLE || happened->type == EVENT_UNSCORED;
    return is_score ? LISTED_BY_FILTER : LISTED_ALWAYS;
}

static row_range ordered_part(const page_model *self, row_range range) {
    return (row_range){range.first, self->read_ahead ? self->ordered_end : range.end};
}

static row_range rows_until(const page_model *self, int64_t at) {
    row_range range = ordered_part(self, history_range(self->rows));
    if (range.first < range.end) {
        range.end = history_locate(self->rows, range, at) + 1;
    }
    return range;
}

/* Whether an event of the second pass is the comparison's. Both passes can give errors. */
static bool is_new(const page_model *self, const event *happened) {
    if (happened->type != EVENT_ERROR) {
        return happened->type == EVENT_SAMPLE || happened->type == EVENT_UNSCORED ||
               happened->type == EVENT_FINDING;
    }
    row_range range = rows_until(self, happened->t);
    for (uint32_t id = range.end; id > range.first; id--) {
        const event *earlier = history_row_header(history_row_at(self->rows, id - 1));
        if (earlier->t != happened->t || earlier->type == EVENT_ERROR) {
            return earlier->t != happened->t;
        }
    }
    return range.first == 0;
}

/* The row of the message that a finding is about. A packet may hold several: one about the same
 * object is preferred, and one that moves it most of all. */
static uint32_t find_message(const page_model *self, const history_row *finding, uint32_t own_row,
                             uint64_t packet) {
    history *rows = self->rows;
    row_range range = rows_until(self, finding->at);
    uint32_t best = own_row;
    int best_score = 0;
    for (uint32_t id = range.end; packet > 0 && id > range.first; id--) {
        const history_row *row = history_row_at(rows, id - 1);
        const event *header = history_row_header(row);
        if (header->type != EVENT_MESSAGE) {
            continue;
        }
        if (header->packet + REORDERING_PACKETS < packet ||
            (best_score && header->packet != packet)) {
            break;
        }
        if (header->packet == packet && row->session == finding->session) {
            int score = 1 + 2 * (row->track == finding->track) + (row->record_count > 0);
            best = score > best_score ? id - 1 : best;
            best_score = score > best_score ? score : best_score;
        }
    }
    return best;
}

static void add_detail(text *out, const field *details, const char *key) {
    const field *found = field_find(details, key);
    if (found) {
        json_field(out, key, found);
    } else {
        json_string(out, key, "");
    }
}

static int64_t episode_length(const event *finding) {
    double end = (double)finding->t;
    double start =
        field_number(field_find(finding->details, "evidence.since"), -1) * MICROSECONDS_PER_SECOND;
    return start >= 0 && start < end ? (int64_t)(end - start) : 0;
}

static void note_finding(page_model *self, const event *happened, const history_row *row,
                         track_place place) {
    if (self->finding_count == PAGE_FINDING_LIMIT) {
        self->lost_findings++;
        return;
    }
    text *out = &self->findings;
    self->finding_at = memory_grow(self->finding_at, &self->finding_capacity,
                                   self->finding_count + 1, sizeof(size_t));
    self->finding_at[self->finding_count++] = out->size;
    json_open(out, NULL, '{');
    json_integer(out, "row", place.row);
    json_integer(out, "message_row", find_message(self, row, place.row, happened->packet));
    json_integer(out, "track", row->track);
    json_integer(out, "session", row->session);
    json_seconds(out, "t", place.at);
    json_seconds(out, "since", place.at - episode_length(happened));
    add_detail(out, happened->details, "kind");
    add_detail(out, happened->details, "severity");
    add_detail(out, happened->details, "summary");
    text_add(out, "},");
}

static void note_marker(page_model *self, const event *happened, int64_t at) {
    const field *given = field_find(happened->details, "note");
    text note = {0};
    failure full; /* the marker is then still a row of the list */
    if (given) {
        text_add_field(&note, given);
    }
    marker_list_add(&self->markers, (marker){happened->time, at, text_string(&note)}, &full);
    text_free(&note);
}

static void add_row(page_model *self, const event *happened) {
    const page_capture *capture = self->read_ahead ? self->captures : capture_of(self, happened);
    track_place place = {.at = capture->start + happened->t, .row = history_range(self->rows).end};
    self->end = place.at > self->end ? place.at : self->end;
    self->end_clock = self->live ? os_monotonic_microseconds() : 0;

    history_row row = {.at = self->end, .listing = (uint8_t)listing_of(happened)};
    if (self->read_ahead) {
        row.at = place.at;
        row.listing = happened->type == EVENT_FINDING ? LISTED_BY_FILTER : row.listing;
    }
    row.session = happened->session ? capture->session + happened->session : 0;
    track_entry *entry = track_list_note(&self->objects, row.session, happened);
    track_records records = {0};
    if (entry) {
        row.track = place.track = entry->number;
        records = track_records_of(happened, place);
    }
    if (records.count > 0) {
        track_list_note_records(&self->objects, entry);
    }
    if (happened->type == EVENT_FINDING) {
        note_finding(self, happened, &row, place);
    } else if (happened->type == EVENT_MARKER) {
        note_marker(self, happened, place.at);
    }
    self->lost_rows += !history_append(self->rows, happened, row, &records);
}

void page_model_accept(page_model *self, const event *happened) {
    pthread_mutex_lock(&self->lock);
    if (self->read_ahead && happened->t > self->compared) {
        self->compared = happened->t;
    }
    if (!self->read_ahead || is_new(self, happened)) {
        add_row(self, happened);
    }
    pthread_mutex_unlock(&self->lock);
}

void page_model_await_comparison(page_model *self) {
    pthread_mutex_lock(&self->lock);
    self->read_ahead = self->capture_count > 0;
    self->ordered_end = self->read_ahead ? history_pin(self->rows).end : 0;
    pthread_mutex_unlock(&self->lock);
}

row_range page_model_ordered(page_model *self, row_range range) {
    pthread_mutex_lock(&self->lock);
    row_range ordered = ordered_part(self, range);
    pthread_mutex_unlock(&self->lock);
    return ordered.end < range.end ? ordered : range;
}

uint64_t page_model_finish(page_model *self) {
    pthread_mutex_lock(&self->lock);
    self->finished = true;
    uint64_t dropped = history_range(self->rows).first + self->lost_rows;
    pthread_mutex_unlock(&self->lock);
    return dropped;
}

void page_model_set_recording(page_model *self, const char *recording) {
    char *path = markers_path(recording);
    pthread_mutex_lock(&self->lock);
    free(self->marker_file);
    self->marker_file = path;
    pthread_mutex_unlock(&self->lock);
}

/* The marker as its capture's file should have it, and that file, for free(). */
static char *locate_marker(page_model *self, marker *placed) {
    pthread_mutex_lock(&self->lock);
    size_t index = self->capture_count;
    while (index > 1 && self->captures[index - 1].start > placed->t) {
        index--;
    }
    const page_capture *capture = index > 0 ? &self->captures[index - 1] : NULL;
    if (capture) {
        placed->t -= capture->start;
        placed->time = capture->origin + placed->t;
    }
    const char *file = capture ? capture->file : NULL; /* never freed before the model is */
    char *usual = !file && self->marker_file ? memory_copy_string(self->marker_file) : NULL;
    pthread_mutex_unlock(&self->lock);
    return file ? markers_path(file) : usual;
}

bool page_model_mark(page_model *self, int64_t at, const char *note, failure *why) {
    marker placed = {MARKER_NO_TIME, at, note};
    char *path = locate_marker(self, &placed);
    bool added = !path || markers_append(path, placed, why);
    free(path);
    pthread_mutex_lock(&self->lock);
    added = added && marker_list_add(&self->markers, (marker){placed.time, at, note}, why);
    pthread_mutex_unlock(&self->lock);
    return added;
}
