#include "proxy/run/offline/offline.h"

#include "proxy/run/offline/marker_queue.h"
#include "proxy/support/os/clock.h"
#include "proxy/support/os/stop.h"
#include "proxy/traffic/capture/file_kind.h"

enum { NAP_MICROSECONDS = 50000 }; /* how soon a paced replay notices a request to stop */

/* Where the capture's clock and the real one stood when pacing began. */
typedef struct pace_start {
    bool is_set;
    int64_t t;
    int64_t real_time;
} pace_start;

typedef struct offline_reading {
    const capture_source *input;
    offline_settings settings;
    capture *file;
    uint64_t bytes_read;
    bool was_stopped;

    const pipeline_settings *wanted; /* the caller's */
    pipeline *events;
    marker_queue markers;
    pace_start pace;
    bool is_past_span;
} offline_reading;

static void warn(const offline_reading *self, const char *warning) {
    byte_sink sink = self->settings.warnings;
    if (sink.write) {
        sink.write(sink.context, warning, strlen(warning));
    } else {
        notice("%s", warning);
    }
}

static bool must_stop(offline_reading *self) {
    const offline_settings *settings = &self->settings;
    self->was_stopped |=
        os_stop_requested() || (settings->should_stop && settings->should_stop(settings->context));
    return self->was_stopped;
}

static void count_bytes(void *context, size_t count) {
    offline_reading *self = context;
    if (!self->input->is_pipe) {
        self->bytes_read += count;
        progress_advance(self->settings.bar, count, 0);
    }
}

/* Lets out all that is waiting, since no more is coming for now. */
static bool go_idle(void *context) {
    offline_reading *self = context;
    if (self->events) {
        pipeline_flush(self->events);
    }
    failure kept; /* by the recorder, which reports it again when it is closed */
    if (self->settings.copy) {
        recorder_flush(self->settings.copy, &kept);
    }
    return !must_stop(self);
}

static void wait_until_due(offline_reading *self, int64_t t) {
    if (!self->pace.is_set) {
        self->pace = (pace_start){true, t, os_monotonic_microseconds()};
    }
    double due = (double)(t - self->pace.t) / self->settings.speed;
    for (;;) {
        double left = due - (double)(os_monotonic_microseconds() - self->pace.real_time);
        if (left < 1 || !go_idle(self)) {
            return;
        }
        os_sleep_microseconds(left < NAP_MICROSECONDS ? (int64_t)left : NAP_MICROSECONDS);
    }
}

/* Called by the pipeline before the datagram's events, which is what makes pacing work. */
static void on_placed(void *context, const datagram *seen, const session_placement *where) {
    offline_reading *self = context;
    const pipeline_settings *wanted = self->wanted;
    self->is_past_span = wanted->to > 0 && where->t > wanted->to;
    if (where->t >= wanted->from && !self->is_past_span) {
        if (self->settings.speed > 0) {
            wait_until_due(self, where->t);
        }
        if (self->settings.copy) {
            recorder_write(self->settings.copy, seen);
        }
    }
    if (wanted->datagram_placed) {
        wanted->datagram_placed(wanted->placement_context, seen, where);
    }
}

static void load_markers(offline_reading *self) {
    failure why;
    if (!self->wanted->count_only && !self->input->is_member &&
        !marker_queue_load(&self->markers, self->input->path, &why)) {
        warn(self, why.text);
    }
}

/* A comparison may need what follows the span in order to judge what lies within it. */
static bool has_seen_enough(offline_reading *self) {
    return (self->is_past_span && !self->wanted->compare) || must_stop(self);
}

static capture_status feed(offline_reading *self, failure *why) {
    datagram next;
    capture_status status = CAPTURE_END;
    while (!has_seen_enough(self) &&
           (status = capture_next(self->file, &next, why)) == CAPTURE_DATAGRAM) {
        marker_queue_feed(&self->markers, self->events, next.time);
        pipeline_feed(self->events, &next);
    }
    if (self->was_stopped || status == CAPTURE_DATAGRAM) {
        return CAPTURE_END;
    }
    marker_queue_finish(&self->markers, self->events);
    return status;
}

static void warn_if_no_game(const offline_reading *self) {
    const capture_totals *totals = pipeline_totals(self->events);
    if (totals->health.datagrams > 0 || self->was_stopped) {
        return;
    }
    failure warning;
    if (self->wanted->server_port > 0) {
        fail(&warning, "%s holds none of the game's traffic on port %u", self->input->name,
             self->wanted->server_port);
    } else {
        fail(&warning, "%s holds none of the game's traffic", self->input->name);
    }
    warn(self, warning.text);
}

static bool read_capture(offline_reading *self, failure *why) {
    pipeline_settings hooked = *self->wanted;
    hooked.datagram_placed = on_placed;
    hooked.placement_context = self;
    self->events = pipeline_create(&hooked);
    load_markers(self);

    failure problem;
    capture_status status = feed(self, &problem);
    pipeline_finish(self->events);
    if (status == CAPTURE_CUT) {
        warn(self, problem.text);
    } else if (status == CAPTURE_END) {
        warn_if_no_game(self);
    }
    return status != CAPTURE_FAILED || fail(why, "%s", problem.text);
}

typedef struct named_stream {
    const char *name;
    byte_stream *bytes;
} named_stream;

static ptrdiff_t read_text(void *context, uint8_t *bytes, size_t capacity, failure *why) {
    const named_stream *from = context;
    size_t size = stream_read(from->bytes, bytes, capacity);
    if (size == 0 && from->bytes->state == STREAM_FAILED) {
        fail(why, "cannot read %s: %s", from->name, from->bytes->problem.text);
        return -1;
    }
    return (ptrdiff_t)size;
}

static bool read_other_text(const offline_reading *self, byte_stream *bytes, failure *why) {
    const offline_text_reader *reader = &self->settings.other_text;
    named_stream from = {self->input->name, bytes};
    text_file *lines = text_file_from_source(from.name, (byte_source){read_text, &from});
    bool is_read = reader->read(reader->context, lines, why);
    stream_close(bytes);
    return is_read;
}

offline_result offline_run(const capture_source *input, const pipeline_settings *wanted,
                           const offline_settings *settings, failure *why) {
    offline_reading self = {.input = input, .settings = *settings, .wanted = wanted};
    stream_watcher watcher = {count_bytes, input->is_pipe ? go_idle : NULL, &self};
    offline_result result = {0};
    byte_stream *bytes = source_unpack(input, watcher, why);
    if (bytes && settings->other_text.read && file_kind_of(bytes) > KIND_RECORDING) {
        result.failed = !read_other_text(&self, bytes, why);
    } else {
        self.file = source_read(input, bytes, &result.passed_over, why);
        result.failed = !self.file || !read_capture(&self, why);
    }
    result.events = self.events;

    uint64_t unread = input->size > self.bytes_read ? input->size - self.bytes_read : 0;
    progress_advance(settings->bar, unread, 1);
    capture_close(self.file);
    marker_queue_free(&self.markers);
    return result;
}

offline_result offline_run_path(const char *path, const pipeline_settings *wanted,
                                const offline_settings *settings, failure *why) {
    source_list sources = {0};
    source_list_add(&sources, path);
    offline_result result = {.failed = true};
    if (sources.count == 1) {
        result = offline_run(sources.items, wanted, settings, why);
    } else {
        fail(why,
             "%s holds %zu files, and this takes one capture; `acscope replay --compare` reads "
             "many, and `acscope convert` merges them",
             path, sources.count);
    }
    source_list_free(&sources);
    return result;
}

pipeline *offline_read(const char *path, const pipeline_settings *settings, recorder *copy,
                       failure *why) {
    offline_result result =
        offline_run_path(path, settings, &(offline_settings){.copy = copy}, why);
    if (result.failed) {
        pipeline_destroy(result.events);
    }
    return result.failed ? NULL : result.events;
}
