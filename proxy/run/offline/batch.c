#include "proxy/run/offline/batch.h"

#include <stdatomic.h>

#include "proxy/support/os/process.h"
#include "proxy/support/os/stop.h"

enum { CHANNEL_SCREEN, CHANNEL_TIMELINE, CHANNEL_NOTICE, CHANNEL_PASSED_OVER };

enum { NAMED_LIMIT = 10 }; /* files that are named when passed over; the rest are only counted */

typedef struct offline_batch {
    const batch_settings *settings;
    progress_bar *bar;
    atomic_size_t read;
    atomic_size_t failed;
    size_t passed_over;
    failure only_problem; /* when there is a single source */
} offline_batch;

static bool deliver(void *context, uint32_t to, const char *bytes, size_t size) {
    offline_batch *self = context;
    const batch_settings *settings = self->settings;
    if (to == CHANNEL_TIMELINE) {
        settings->pipeline.timeline.write(settings->pipeline.timeline.context, bytes, size);
    } else {
        progress_hide(self->bar);
        if (to == CHANNEL_SCREEN) {
            settings->pipeline.screen.write(settings->pipeline.screen.context, bytes, size);
        } else if (to == CHANNEL_NOTICE) {
            notice("%.*s", (int)size, bytes);
        } else if (++self->passed_over <= NAMED_LIMIT) {
            notice("passed over %.*s, which is not a capture", (int)size, bytes);
        }
        progress_release(self->bar);
    }
    return !settings->output_failed(settings->context);
}

static void write_screen(void *task, const char *bytes, size_t size) {
    ordered_write(task, CHANNEL_SCREEN, bytes, size);
}

static void write_timeline(void *task, const char *bytes, size_t size) {
    ordered_write(task, CHANNEL_TIMELINE, bytes, size);
}

static void write_notice(void *task, const char *bytes, size_t size) {
    ordered_write(task, CHANNEL_NOTICE, bytes, size);
}

static bool is_abandoned(void *task) {
    return ordered_is_abandoned(task);
}

static void report_problem(offline_batch *self, ordered_task *task, const failure *problem) {
    self->failed++;
    if (self->settings->sources->is_many) {
        write_notice(task, problem->text, strlen(problem->text));
    } else {
        self->only_problem = *problem;
    }
}

static pipeline_settings settings_for(const offline_batch *self, ordered_task *task,
                                      const capture_source *input) {
    pipeline_settings chosen = self->settings->pipeline;
    if (self->settings->sources->is_many) {
        chosen.file = input->name;
        chosen.omit_header = true;
    }
    bool shows_events = chosen.screen.write && !self->settings->summaries;
    chosen.screen = (byte_sink){shows_events ? write_screen : NULL, task};
    chosen.timeline = (byte_sink){chosen.timeline.write ? write_timeline : NULL, task};
    return chosen;
}

static void write_summary(ordered_task *task, const capture_summary *summary, summary_style style) {
    text lines = {0};
    summary_add_capture(&lines, summary, style);
    write_screen(task, lines.bytes, lines.size);
    text_free(&lines);
}

static offline_result read_capture(const offline_batch *self, ordered_task *task,
                                   const capture_source *input, failure *why) {
    const summary_style *style = self->settings->summaries;
    pipeline_settings wanted = settings_for(self, task, input);
    capture_summary summary = {.file = input->name, .layouts = wanted.layouts};
    wanted.session_ended = style ? summary_note_session : NULL;
    wanted.session_context = &summary;
    offline_settings how = {.speed = self->settings->speed,
                            .copy = self->settings->copy,
                            .bar = self->bar,
                            .warnings = {write_notice, task},
                            .should_stop = is_abandoned,
                            .context = task};
    offline_result result = offline_run(input, &wanted, &how, why);
    if (style && result.events) {
        summary.totals = pipeline_totals(result.events);
        summary.problem = result.failed ? why->text : NULL;
        write_summary(task, &summary, *style);
    }
    summary_free(&summary);
    return result;
}

static void work(void *context, ordered_task *task, size_t number) {
    offline_batch *self = context;
    if (os_stop_requested()) {
        return;
    }
    const capture_source *input = &self->settings->sources->items[number];
    failure problem;
    offline_result result = read_capture(self, task, input, &problem);
    if (result.events && self->settings->finished) {
        text lines = {0};
        self->settings->finished(self->settings->context, number, input->name, result.events,
                                 &lines);
        if (lines.size > 0) {
            write_screen(task, lines.bytes, lines.size);
        }
        text_free(&lines);
    }
    pipeline_destroy(result.events);
    if (result.passed_over) {
        ordered_write(task, CHANNEL_PASSED_OVER, input->name, strlen(input->name));
    } else if (result.failed) {
        report_problem(self, task, &problem);
    } else {
        self->read++;
    }
}

static void write_header(byte_sink sink, pipeline_settings settings, output_format format) {
    text header = {0};
    settings.format = format;
    pipeline_add_header(&header, &settings);
    if (sink.write && header.size > 0) {
        sink.write(sink.context, header.bytes, header.size);
    }
    text_free(&header);
}

static void write_headers(const batch_settings *settings) {
    pipeline_settings shared = settings->pipeline;
    shared.file = ""; /* every line will have one */
    write_header(shared.screen, shared, shared.format);
    write_header(shared.timeline, shared, FORMAT_JSONL);
}

static bool conclude(const offline_batch *self, failure *why) {
    const batch_settings *settings = self->settings;
    size_t failed = self->failed;
    if (!settings->sources->is_many && failed > 0) {
        return fail(why, "%s", self->only_problem.text);
    }
    if (self->passed_over > NAMED_LIMIT) {
        notice("passed over %zu files in all that are not captures", self->passed_over);
    }
    /* Ctrl-C is the usual way to leave a pipe or a paced replay. */
    if (os_stop_requested() && !settings->sources->has_pipe && settings->speed == 0) {
        return fail(why, "stopped before the end");
    }
    if (failed > 0) {
        return fail(why, "%zu of %zu files could not be read to the end", failed,
                    failed + self->read);
    }
    return self->read > 0 || os_stop_requested() || fail(why, "no capture was found there");
}

bool batch_run(const batch_settings *settings, failure *why) {
    if (settings->sources->is_many && !settings->summaries) {
        write_headers(settings);
    }
    os_raise_open_file_limit();
    offline_batch self = {.settings = settings};
    self.bar = settings->show_progress ? progress_create(settings->sources) : NULL;
    ordered_settings ordered = {settings->sources->count, settings->jobs, work, deliver, &self};
    bool delivered = ordered_run(&ordered, why);
    progress_destroy(self.bar);
    return delivered && conclude(&self, why);
}
