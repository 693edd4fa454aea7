#include "proxy/run/live/live.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "proxy/events/rewrite/rewriter.h"
#include "proxy/run/live/decoding.h"
#include "proxy/run/live/recording.h"
#include "proxy/run/live/screen.h"
#include "proxy/run/live/stamps.h"
#include "proxy/run/live/thread.h"
#include "proxy/support/base/memory.h"
#include "proxy/support/os/clock.h"
#include "proxy/support/os/stop.h"
#include "proxy/support/os/terminal.h"
#include "proxy/traffic/record/markers.h"
#include "proxy/traffic/record/redactor.h"

enum {
    NOTICE_QUEUE_BYTES = 4 << 20,
    /* As long as a repeated request to stop is ignored, so the advice holds when it is given. */
    QUIET_WAIT_MICROSECONDS = OS_STOP_REPEAT_MICROSECONDS,
};

struct live {
    live_settings settings;
    tap out;
    live_recording recording;
    live_decoding decoding;
    live_screen *screen; /* or NULL */
    /* The one thread that prints on stderr, which can stall like anything else. Between sentences
     * it watches the stages and the keyboard. */
    worker *watcher;
    unsigned markers_kept; /* the watcher's own */
    atomic_bool stopping;
    atomic_bool source_ended;
    _Atomic int64_t first_time; /* of the first datagram, or 0 */

    /* The source thread's own. */
    pthread_t source_thread;
    live_stamps clock;
    uint64_t frames;
    unsigned source_markers;
    bool source_succeeded;
    failure source_failure;
    redactor secrets;
};

/* The source's thread */

static void accept_datagram(void *context, const datagram *seen) {
    live *self = context;
    datagram kept =
        self->settings.pipeline.keep_secrets ? *seen : redactor_pass(&self->secrets, seen);
    kept.time = stamps_next(&self->clock, seen->time);
    kept.packet = self->frames + 1;
    /* What the recording misses the decoder must miss too, or its frame numbers would be wrong. */
    if (self->recording.file && !stage_offer_datagram(&self->recording.stage, &kept)) {
        return;
    }
    if (self->frames++ == 0) {
        self->first_time = kept.time;
    }
    stage_offer_datagram(&self->decoding.stage, &kept);
}

/* The watcher's items: a marker's time and note, or MARKER_NO_TIME and a sentence to print. */
static void queue_words(live *self, int64_t time, const char *words) {
    worker_offer(self->watcher, &time, sizeof time, words, strlen(words) + 1);
}

static void queue_sentence(void *context, const char *sentence) {
    queue_words(context, MARKER_NO_TIME, sentence);
}

static void queue_marker(void *context, const char *note) {
    live *self = context;
    int64_t time = stamps_next(&self->clock, 0);
    self->clock.latest++; /* so that a replay too has it before the next datagram */
    decoding_offer_marker(&self->decoding, time, note);
    if (!self->recording.file || self->source_markers > REWRITE_MARKER_LIMIT) {
        return;
    }
    if (self->source_markers++ < REWRITE_MARKER_LIMIT) {
        queue_words(self, time, note);
    } else {
        tap_tell(&self->out, "the markers file is full; later changes are in the timeline alone");
    }
}

static bool wants_more(void *context) {
    live *self = context;
    bool reader_left = self->settings.serves_reader && self->recording.stage.write_failed;
    return !self->stopping && !os_stop_requested() && !reader_left;
}

static void *run_source(void *context) {
    live *self = context;
    const live_source *source = &self->settings.source;
    self->source_succeeded = source->run(source->context, &self->out, &self->source_failure);
    self->source_ended = true;
    if (self->recording.file) {
        worker_close(self->recording.stage.worker);
    }
    worker_close(self->decoding.stage.worker);
    return NULL;
}

/* The watcher's thread */

static void keep_marker(live *self, int64_t time, const char *note) {
    int64_t origin = self->first_time;
    char *path = recording_markers_path(&self->recording);
    failure why;
    if (path && !markers_append(path, (marker){time, origin ? time - origin : MARKER_NO_TIME, note},
                                &why)) {
        inspector_notice(self->settings.inspector, "%s", why.text);
    } else if (path && self->markers_kept++ == 0) {
        notice("markers are kept in %s", path);
    }
    free(path);
}

static void take_words(void *context, const uint8_t *item, size_t size) {
    (void)size;
    live *self = context;
    int64_t time;
    memcpy(&time, item, sizeof time);
    const char *words = (const char *)item + sizeof time;
    if (time != MARKER_NO_TIME) {
        keep_marker(self, time, words);
    } else if (!self->settings.serves_reader) {
        inspector_notice(self->settings.inspector, "%s", words);
    }
}

static bool take_note(const live_settings *settings, char note[MARKER_NOTE_LIMIT]) {
    if (settings->tui) {
        return tui_take_marker(settings->tui, note, MARKER_NOTE_LIMIT);
    }
    return settings->enter_sets_marker && os_terminal_take_line(note, MARKER_NOTE_LIMIT);
}

static void watch(void *context) {
    live *self = context;
    if (self->settings.serves_reader) {
        return;
    }
    stage_watch(&self->recording.stage, self->settings.inspector);
    stage_watch(&self->decoding.stage, self->settings.inspector);
    if (self->screen) {
        stage_watch(screen_stage(self->screen), self->settings.inspector);
    }
    char note[MARKER_NOTE_LIMIT];
    if (!self->source_ended && take_note(&self->settings, note)) {
        int64_t time = stamps_now(&self->clock);
        decoding_offer_marker(&self->decoding, time, note);
        keep_marker(self, time, note);
    }
}

/* The page's thread, which has put the marker in its file */

static void take_page_marker(void *context, int64_t time, const char *note) {
    decoding_offer_marker(context, time, note);
}

/* The caller's thread */

live *live_start(const live_settings *settings) {
    live *self = memory_new(1, sizeof *self);
    self->settings = *settings;
    self->out = (tap){accept_datagram, queue_sentence, queue_marker, wants_more, self};
    self->clock = stamps_start();
    pipeline_settings wiring = settings->pipeline;
    if (wiring.screen.write) {
        self->screen = screen_start();
        wiring.screen = screen_sink(self->screen);
    }
    recording_start(&self->recording, settings->recorder, settings->inspector,
                    settings->annotates ? &settings->pipeline : NULL);
    decoding_start(&self->decoding, &wiring, settings->timeline);
    inspector_relay_markers(settings->inspector, (marker_sink){take_page_marker, &self->decoding});
    self->watcher = worker_start(&(worker_job){
        .take = take_words, .pause = watch, .context = self, .queue_bytes = NOTICE_QUEUE_BYTES});
    self->source_thread = thread_start(run_source, self);
    return self;
}

void live_wait(const live *self) {
    while (!self->source_ended) {
        worker_sleep_until_next_round();
    }
}

static void wait_for(live *self, const live_stage *which) {
    int64_t tell_at = os_monotonic_microseconds() + QUIET_WAIT_MICROSECONDS;
    while (which->worker && !worker_has_finished(which->worker)) {
        if (os_monotonic_microseconds() > tell_at) {
            tell_at = INT64_MAX;
            tap_tell(&self->out, "waiting for %s to finish; Ctrl-C gives up what is still queued",
                     which->name);
        }
        os_sleep_microseconds(WORKER_ROUND_MICROSECONDS / 4);
    }
}

static void print_summary(const live *self) {
    text summary = {0};
    decoding_add_summary(&self->decoding, &summary);
    recording_add_summary(&self->recording, &summary);
    notice("%s", text_string(&summary));
    text_free(&summary);
}

/* Returns whether nothing is missing, and adds a line to `losses` for each thing that is. */
static bool close_stages(live *self, text *losses) {
    bool complete = self->source_succeeded;
    if (!complete) {
        text_printf(losses, "%s\n", self->source_failure.text);
    }
    complete &= stage_took_everything(&self->recording.stage, losses);
    /* With no audience, only the summary's counts are short. */
    complete &=
        stage_took_everything(&self->decoding.stage, losses) || !self->decoding.has_audience;
    if (self->screen) {
        complete &= screen_close(self->screen, losses);
    }
    if (self->recording.file) {
        worker_join(self->recording.stage.worker);
    }
    decoding_free(&self->decoding);
    return complete;
}

bool live_finish(live *self, failure *why) {
    inspector_relay_markers(self->settings.inspector, (marker_sink){0});
    self->stopping = true;
    pthread_join(self->source_thread, NULL);
    wait_for(self, &self->recording.stage);
    wait_for(self, &self->decoding.stage);
    if (self->screen) {
        screen_drain(self->screen);
    }
    worker_join(self->watcher);
    bool talks = !self->settings.serves_reader;
    if (talks) {
        print_summary(self);
    }
    text losses = {0};
    bool complete = close_stages(self, &losses) || fail(why, "%s", text_string(&losses));
    if (complete && talks && losses.size > 0) {
        notice("%s", text_string(&losses));
    }
    text_free(&losses);
    redactor_free(&self->secrets);
    free(self);
    return complete;
}
