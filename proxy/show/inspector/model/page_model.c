#include "proxy/show/inspector/model/page_model.h"

#include <stdlib.h>

#include "proxy/show/inspector/model/trace_line.h"
#include "proxy/support/base/field_text.h"
#include "proxy/support/base/memory.h"
#include "proxy/support/os/clock.h"

/* Bytes. Two hours of a million messages, each with a sample, take a quarter of this. */
#define USUAL_MEMORY_LIMIT ((size_t)1 << 30)

enum { CAPTURE_GAP = MICROSECONDS_PER_SECOND }; /* between two captures on the axis */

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

static void start_scrubbing(page_model *self, const inspector_settings *settings) {
    const char *paths[] = {settings->title, settings->recording, settings->dat_folder,
                           settings->sides[0], settings->sides[1]};
    self->scrub = memory_new(1, sizeof *self->scrub);
    for (size_t index = 0; index < COUNT_OF(paths); index++) {
        event_scrub_learn(self->scrub, paths[index]);
    }
}

static void take_names(page_model *self, const inspector_settings *settings) {
    const char *title = settings->live ? settings->recording : settings->title;
    self->title =
        memory_copy_string(self->scrub ? "scrubbed" : without_folders(title ? title : ""));
    for (size_t side = 0; side < 2 && settings->sides[side]; side++) {
        const char *stand_in = side == 0 ? "reference" : "other";
        self->sides[side] =
            memory_copy_string(self->scrub ? stand_in : without_folders(settings->sides[side]));
    }
}

bool page_model_open(page_model *self, const inspector_settings *settings, failure *why) {
    if (settings->dat_folder) {
        self->ground = map_geometry_open(settings->dat_folder, why);
        if (!self->ground) {
            return false;
        }
    }
    pthread_mutex_init(&self->lock, NULL);
    if (settings->scrub) {
        start_scrubbing(self, settings);
    }
    if (settings->recording) {
        page_model_add_recording(self, settings->recording, 0);
    }
    take_names(self, settings);
    self->layouts = settings->layouts;
    self->live = settings->live;
    self->paced = settings->paced;
    self->objects.is_diff = settings->sides[0] != NULL;
    self->rows =
        history_create(settings->memory_limit ? settings->memory_limit : USUAL_MEMORY_LIMIT);
    return true;
}

void page_model_close(page_model *self) {
    for (size_t index = 0; index < self->capture_count; index++) {
        free(self->captures[index].file);
    }
    for (size_t index = 0; index < self->recording_count; index++) {
        free(self->recordings[index].path);
    }
    for (size_t index = 0; index < PAGE_TOLD_LIMIT; index++) {
        free(self->told[index]);
    }
    if (self->scrub) {
        event_scrub_free(self->scrub);
    }
    pthread_mutex_destroy(&self->lock);
    marker_list_free(&self->markers);
    track_list_free(&self->objects);
    finding_list_free(&self->findings);
    sweep_log_free(&self->sweeps);
    history_destroy(self->rows);
    map_geometry_close(self->ground);
    free(self->scrub);
    free(self->captures);
    free(self->recordings);
    free(self->address);
    free(self->sides[0]);
    free(self->sides[1]);
    free(self->title);
}

static bool is_same_file(const char *first, const char *second) {
    return first == second || (first && second && strcmp(first, second) == 0);
}

static const page_capture *capture_of(page_model *self, const event *happened) {
    size_t count = self->capture_count;
    if (count == 0 || !is_same_file(self->captures[count - 1].file, happened->file)) {
        char *file = happened->file ? memory_copy_string(happened->file) : NULL;
        self->captures =
            memory_grow(self->captures, &self->capture_capacity, count + 1, sizeof(page_capture));
        self->captures[self->capture_count++] = (page_capture){
            .file = file,
            .name = file ? without_folders(file) : NULL,
            .start = count > 0 ? self->end + CAPTURE_GAP : 0,
            .session = self->objects.last_session,
        };
        track_list_end_sessions(&self->objects);
    }
    page_capture *latest = &self->captures[self->capture_count - 1];
    latest->origin = happened->time - happened->t;
    return latest;
}

static bool is_finding(const event *happened) {
    return happened->type == EVENT_FINDING || happened->type == EVENT_REPEAT;
}

static row_listing listing_of(const page_model *self, const event *happened) {
    if (happened->type == EVENT_MESSAGE) {
        const message_type *type = happened->message->type;
        return type && type->is_movement ? LISTED_ALWAYS : LISTED_WITH_ALL;
    }
    if (is_finding(happened)) {
        return self->read_ahead ? LISTED_BY_FILTER : LISTED_ALWAYS; /* it would be out of order */
    }
    return event_is_of_comparison(happened->type) && !trace_line_number(happened) ? LISTED_BY_FILTER
                                                                                  : LISTED_ALWAYS;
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
        return event_is_of_comparison(happened->type);
    }
    row_range range = rows_until(self, happened->t);
    for (uint32_t id = range.end; id > range.first; id--) {
        const history_row *earlier = history_row_at(self->rows, id - 1);
        if (earlier->at != happened->t || earlier->type == EVENT_ERROR) {
            return earlier->at != happened->t;
        }
    }
    return range.first == 0;
}

/* One that was set on the page is there already. */
static void note_marker(page_model *self, const event *happened, int64_t at) {
    const field *given = field_find(happened->details, "note");
    text note = {0};
    failure full; /* the marker is then still a row of the list */
    if (given) {
        text_add_field(&note, given);
    }
    marker noted = {happened->time, at, text_string(&note)};
    if (!marker_list_find(&self->markers, noted)) {
        self->marker_revision += marker_list_add(&self->markers, noted, &full);
    }
    text_free(&note);
}

static void add_row(page_model *self, const event *happened, const page_capture *capture,
                    history_row row) {
    int64_t at = row.at;
    if (at >= self->end) {
        self->end = at;
        self->end_clock = self->live ? os_monotonic_microseconds() : 0;
    }
    row.at = self->read_ahead ? at : self->end;
    row.listing = listing_of(self, happened) & 3;
    row.is_drawn = row.track && track_records_may_come_of(happened);
    track_list_note_session(&self->objects, row.session, happened, at, capture->name);

    const text *sweeps = NULL;
    if (is_finding(happened)) {
        finding_list_add(&self->findings, happened, &row, self->rows, rows_until(self, row.at));
    } else if (happened->type == EVENT_MARKER) {
        note_marker(self, happened, at);
    } else if (self->ground && event_is_of_comparison(happened->type)) {
        sweeps = sweep_log_take(&self->sweeps, row.track);
    }
    self->lost_rows += !history_append(self->rows, happened, row, sweeps);
}

static void take(page_model *self, const event *happened) {
    bool is_row = !self->read_ahead || is_new(self, happened);
    bool has_sweeps =
        self->ground && happened->message && listing_of(self, happened) == LISTED_ALWAYS;
    if (!is_row && !has_sweeps) {
        return;
    }
    const page_capture *capture = self->read_ahead ? self->captures : capture_of(self, happened);
    /* Sessions that one server hands to the next are one on the page. */
    uint32_t login =
        happened->login && !self->objects.is_diff ? happened->login : happened->session;
    history_row row = {.at = capture->start + happened->t,
                       .session = login ? capture->session + login : 0};
    row.track = track_list_note(&self->objects, row.session, happened);
    if (has_sweeps) {
        sweep_log_hear(&self->sweeps,
                       (track_place){.at = row.at,
                                     .track = row.track,
                                     .from_server = happened->direction == TO_CLIENT});
    }
    if (is_row) {
        add_row(self, happened, capture, row);
    }
}

void page_model_accept(page_model *self, const event *happened) {
    pthread_mutex_lock(&self->lock);
    if (self->read_ahead && happened->t > self->compared) {
        self->compared = happened->t;
    }
    take(self, self->scrub ? event_scrub_clean(self->scrub, happened) : happened);
    pthread_mutex_unlock(&self->lock);
}

void page_model_accept_verdict(page_model *self, const char *lines, size_t size) {
    pthread_mutex_lock(&self->lock);
    finding_list_close(&self->findings, lines, size, self->scrub);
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
    track_list_end_sessions(&self->objects);
    uint64_t dropped = history_range(self->rows).first + self->lost_rows;
    pthread_mutex_unlock(&self->lock);
    return dropped;
}

void page_model_tell(page_model *self, const char *sentence) {
    pthread_mutex_lock(&self->lock);
    char **slot = &self->told[self->told_count++ % PAGE_TOLD_LIMIT];
    free(*slot);
    *slot = memory_copy_string(sentence);
    pthread_mutex_unlock(&self->lock);
}

void page_model_add_recording(page_model *self, const char *path, int64_t time) {
    pthread_mutex_lock(&self->lock);
    self->recordings = memory_grow(self->recordings, &self->recording_capacity,
                                   self->recording_count + 1, sizeof *self->recordings);
    self->recordings[self->recording_count++] = (page_recording){memory_copy_string(path), time};
    pthread_mutex_unlock(&self->lock);
}
