#include "proxy/run/convert/convert.h"

#include <inttypes.h>
#include <stdlib.h>

#include "proxy/events/rewrite/rewriter.h"
#include "proxy/events/rewrite/window.h"
#include "proxy/events/timeline/tracker.h"
#include "proxy/run/annotate/annotator.h"
#include "proxy/run/convert/merge.h"
#include "proxy/run/convert/scrub.h"
#include "proxy/support/os/file.h"
#include "proxy/support/os/stop.h"
#include "proxy/traffic/record/markers.h"

enum { FLUSH_INTERVAL = 16384 }; /* datagrams; how soon a failed write is noticed */

typedef struct conversion {
    const convert_settings *settings;
    rewriter editing;
    marker_list changes;
    tracker *sessions;
    scrubber *scrub;     /* or NULL */
    annotator *comments; /* or NULL */
    recorder *output;    /* NULL until the first datagram is written */
    uint64_t written;
    bool is_past_span;
    bool failed;
    failure problem;
} conversion;

static void flush(conversion *self) {
    self->failed = self->failed || (self->output && !recorder_flush(self->output, &self->problem));
}

static void write_labelled(conversion *self, const datagram *seen, const datagram_label *label) {
    if (!self->output && !self->failed) {
        self->output = recorder_create(&self->settings->output, &self->problem);
        self->failed = !self->output;
    }
    if (self->failed) {
        return;
    }
    recorder_write_labelled(self->output, seen, label);
    if (++self->written % FLUSH_INTERVAL == 0) {
        flush(self);
    }
}

static void write_annotated(void *context, const datagram *seen, const char *comment) {
    write_labelled(context, seen, &(datagram_label){.comment = comment});
}

static void write_if_in_span(void *context, const placed_datagram *placed) {
    conversion *self = context;
    const convert_settings *settings = self->settings;
    const session_placement *where = &placed->where;
    self->is_past_span = settings->to > 0 && where->t > settings->to;
    bool is_in_span = !self->is_past_span && where->t >= settings->from;
    if (self->comments) {
        annotator_add(self->comments, &placed->seen, is_in_span);
    } else if (is_in_span) {
        datagram_label label = {where->session, where->direction, where->t, where->server_port,
                                NULL};
        write_labelled(self, &placed->seen, &label);
    }
}

static bool is_chosen(const convert_settings *settings, uint32_t session) {
    for (size_t i = 0; i < settings->session_count; i++) {
        if (settings->sessions[i] == session) {
            return true;
        }
    }
    return settings->session_count == 0;
}

static void on_placed(void *context, const datagram *seen, const session_placement *where) {
    conversion *self = context;
    placed_datagram placed = {*seen, *where};
    if (self->scrub) {
        scrub_learn_datagram(self->scrub, seen);
    }
    if (self->failed || !is_chosen(self->settings, where->session)) {
        return;
    }
    if (self->scrub) {
        self->failed = !scrub_add(self->scrub, &placed, &self->problem);
        return;
    }
    write_if_in_span(self, &placed);
}

static void on_event(void *context, const event *happened) {
    if (happened->type == EVENT_MESSAGE) {
        scrub_learn_message(context, happened->message);
    }
}

static void rewrite_message(void *context, splicer *into, const event *happened) {
    conversion *self = context;
    const convert_settings *settings = self->settings;
    bool is_written = is_chosen(settings, happened->session) && happened->t >= settings->from &&
                      (settings->to == 0 || happened->t <= settings->to);
    failure unheard;
    if (rewriter_splice(&self->editing, into, happened) && is_written &&
        self->changes.count < REWRITE_MARKER_LIMIT) {
        marker change = {happened->time, MARKER_NO_TIME, text_string(&self->editing.note)};
        marker_list_add(&self->changes, change, &unheard);
    }
}

static void feed_rewritten(void *context, const datagram *edited, const session_placement *label) {
    (void)label;
    tracker_feed(((conversion *)context)->sessions, edited);
}

/* A marker tells what a field was before, which a scrub would not make fit to publish. */
static void keep_changes(conversion *self) {
    char *path = self->scrub ? NULL : markers_path(self->settings->output.path);
    for (size_t i = 0; path && !self->failed && i < self->changes.count; i++) {
        self->failed = !markers_append(path, self->changes.items[i], &self->problem);
    }
    text summary = {0};
    rewriter_add_summary(&self->editing, &summary);
    if (path && self->changes.count > 0) {
        text_printf(&summary, "%s marks %s\n", path,
                    self->changes.count < REWRITE_MARKER_LIMIT ? "each" : "as many as it can hold");
    }
    if (!self->settings->quiet) {
        notice("%s", text_string(&summary));
    }
    text_free(&summary);
    free(path);
}

static bool go_idle(void *context) {
    conversion *self = context;
    if (self->comments) {
        annotator_flush(self->comments);
    }
    flush(self);
    return !os_stop_requested();
}

static void explain_empty_output(conversion *self, const capture_totals *totals) {
    const char *path = self->settings->output.path;
    self->failed = true;
    if (totals->sessions == 0) {
        fail(&self->problem, "%s was not written: the input holds none of the game's traffic",
             path);
    } else {
        fail(&self->problem,
             "%s was not written: no datagram was chosen, from an input whose last session is "
             "%" PRIu32 " and whose last t is %" PRId64 ".%06d",
             path, totals->sessions, totals->last_t / MICROSECONDS_PER_SECOND,
             (int)(totals->last_t % MICROSECONDS_PER_SECOND));
    }
}

static void report(const conversion *self, const capture_totals *totals) {
    const convert_settings *settings = self->settings;
    for (size_t i = 0; i < settings->session_count && !self->is_past_span; i++) {
        if (settings->sessions[i] > totals->sessions) {
            notice("there is no session %" PRIu32, settings->sessions[i]);
        }
    }
    if (settings->quiet) {
        return;
    }
    const char *path = settings->output.path;
    notice("wrote %" PRIu64 " datagram%s to %s", self->written, self->written == 1 ? "" : "s",
           strcmp(path, "-") == 0 ? "stdout" : path);
    if (totals->unrelated > 0) {
        notice("left out %" PRIu64 " that did not belong to the game", totals->unrelated);
    }
    if (self->scrub && scrub_blanked(self->scrub) > 0) {
        notice("zeroed what could not be decoded, in %" PRIu64 " of the messages and datagrams",
               scrub_blanked(self->scrub));
    }
}

static void pump(conversion *self, merge *input, const catalogue *layouts) {
    tracker *sessions = tracker_create(&(tracker_settings){
        .layouts = layouts,
        .server_port = self->settings->server_port,
        .keep_secrets = self->settings->keep_secrets || self->scrub,
        .ignore_checksums = true, /* an account is worth learning even from a damaged datagram */
        .count_only = !self->scrub,
        .out = {self->scrub ? on_event : NULL, self->scrub},
        .datagram_placed = on_placed,
        .placement_context = self,
    });
    self->sessions = sessions;
    window_settings editing = {
        layouts, self->settings->server_port, rewrite_message, NULL, feed_rewritten, self};
    edit_window *window = self->settings->rules.count > 0 ? window_create(&editing) : NULL;
    datagram next;
    while (!self->failed && !self->is_past_span && !os_stop_requested() &&
           merge_next(input, &next)) {
        if (window) {
            window_feed(window, &next, (session_placement){0});
        } else {
            tracker_feed(sessions, &next);
        }
    }
    if (window) {
        window_close(window);
    }
    tracker_finish(sessions);
    if (self->scrub && !self->failed &&
        !scrub_finish(self->scrub, (placed_sink){write_if_in_span, self}, &self->problem)) {
        self->failed = true;
    }
    annotator_finish(self->comments);
    self->comments = NULL;
    failure later;
    if (!recorder_close(self->output, self->failed ? &later : &self->problem)) {
        self->failed = true;
    }
    if (!self->failed && self->written == 0) {
        explain_empty_output(self, tracker_totals(sessions));
    } else if (!self->failed) {
        report(self, tracker_totals(sessions));
        if (window) {
            keep_changes(self);
        }
    }
    tracker_destroy(sessions);
}

static bool convert_with(const catalogue *layouts, const source_list *sources,
                         const convert_settings *settings, failure *why) {
    conversion self = {.settings = settings, .editing.rules = &settings->rules};
    merge *input = merge_open(sources, (stream_watcher){NULL, go_idle, &self}, why);
    if (!input) {
        return false;
    }
    self.scrub = settings->scrub ? scrub_create(layouts, settings->server_port) : NULL;
    if (settings->annotate) {
        pipeline_settings decoding = {.layouts = layouts,
                                      .server_port = settings->server_port,
                                      .keep_secrets = settings->keep_secrets,
                                      .comparison.world = settings->world};
        self.comments = annotator_create(&decoding, (annotated_sink){write_annotated, &self});
    }
    pump(&self, input, layouts);
    bool is_sound = merge_close(input);
    scrub_destroy(self.scrub);
    rewriter_free(&self.editing);
    marker_list_free(&self.changes);
    if (self.failed) {
        return fail(why, "%s", self.problem.text);
    }
    if (os_stop_requested() && !sources->has_pipe) {
        return fail(why, "stopped before the end, so %s is not complete", settings->output.path);
    }
    return is_sound || fail(why, "%s lacks what could not be read", settings->output.path);
}

/* Notes are the user's own words, which a scrub would not make fit to publish. */
static void tell_of_markers(const source_list *sources) {
    for (size_t i = 0; i < sources->count; i++) {
        char *path = sources->items[i].is_member ? NULL : markers_path(sources->items[i].path);
        if (path && os_path_kind_of(path) == OS_PATH_FILE) {
            notice(
                "the markers in %s were not carried over; a copy named for the new pcap keeps them",
                path);
        }
        free(path);
    }
}

bool convert(const source_list *sources, const convert_settings *settings, failure *why) {
    if (!recorder_check(&settings->output, why)) { /* now, and not only after the reading */
        return false;
    }
    catalogue *layouts = catalogue_create();
    bool done =
        layouts ? convert_with(layouts, sources, settings, why) : fail(why, "out of memory");
    catalogue_destroy(layouts);
    if (done) {
        tell_of_markers(sources);
    }
    return done;
}
