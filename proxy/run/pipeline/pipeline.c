#include "proxy/run/pipeline/pipeline.h"

#include <stdlib.h>

#include "proxy/analysis/findings/verdict_forms.h"
#include "proxy/events/timeline/event_json.h"
#include "proxy/events/timeline/tracker.h"
#include "proxy/show/terminal/terminal.h"
#include "proxy/support/base/memory.h"

enum { BATCH_SIZE = 1 << 16 }; /* bytes of lines that wait before a sink is given them */

struct pipeline {
    pipeline_settings settings;
    tracker *sessions;
    comparer *comparison;
    terminal_view terminal;
    text screen;
    text timeline;
    field_tree marker;
};

static bool is_selected(const pipeline_settings *settings, pipeline_selection chosen,
                        const event *happened) {
    if (settings->filter) {
        return filter_matches(settings->filter, happened);
    }
    switch (happened->type) {
    case EVENT_MESSAGE: {
        const message_type *type = happened->message->type;
        return chosen == SELECT_ALL || (chosen == SELECT_MOVEMENT && type && type->is_movement);
    }
    case EVENT_TRANSPORT:
        return chosen == SELECT_ALL || chosen == SELECT_MOVEMENT;
    case EVENT_SAMPLE:
    case EVENT_UNSCORED:
    case EVENT_REPEAT:
        return chosen < SELECT_FINDINGS;
    case EVENT_FINDING:
        return chosen != SELECT_ERRORS;
    default:
        return true;
    }
}

static char separator_of(const pipeline_settings *settings) {
    return settings->format == FORMAT_CSV ? ',' : '\t';
}

/* Beside the messages, a repeat is left out, and so on a terminal is a sample with nothing to say.
 */
static void add_as_text(pipeline *self, const event *happened) {
    const pipeline_settings *settings = &self->settings;
    if (self->screen.size == 0 && settings->screen_width) {
        self->terminal.width = settings->screen_width();
    }
    bool is_log = !settings->filter && settings->selection == SELECT_MOVEMENT;
    bool is_sifted = is_log && (self->terminal.width > 0 || happened->type == EVENT_REPEAT);
    if (!is_sifted || terminal_is_news(happened)) {
        terminal_view_add(&self->terminal, &self->screen, happened);
    }
}

static void add_to_screen(pipeline *self, const event *happened) {
    const pipeline_settings *settings = &self->settings;
    if (!settings->columns && settings->format == FORMAT_TEXT) {
        add_as_text(self, happened);
    } else if (!settings->columns) {
        event_json(&self->screen, happened);
    } else if (happened->type == EVENT_TRANSPORT && !settings->filter) {
        return; /* it would be a row of empty cells */
    } else if (settings->format == FORMAT_JSONL) {
        columns_add_json(&self->screen, settings->columns, happened);
    } else {
        columns_add_row(&self->screen, settings->columns, happened, separator_of(settings));
    }
}

static void hand_over(text *lines, byte_sink sink) {
    if (lines->size > 0 && sink.write) {
        sink.write(sink.context, lines->bytes, lines->size);
        lines->size = 0;
    }
}

void pipeline_flush(pipeline *self) {
    hand_over(&self->screen, self->settings.screen);
    hand_over(&self->timeline, self->settings.timeline);
}

static void show(void *context, const event *happened) {
    pipeline *self = context;
    const pipeline_settings *settings = &self->settings;
    if (happened->t < settings->from || (settings->to != 0 && happened->t > settings->to)) {
        return;
    }
    event_send(settings->observer, happened);
    if (settings->screen.write && is_selected(settings, settings->selection, happened)) {
        add_to_screen(self, happened);
    }
    pipeline_selection kept =
        settings->selection >= SELECT_FINDINGS ? SELECT_COMPARISON : settings->selection;
    if (settings->timeline.write && is_selected(settings, kept, happened)) {
        event_json(&self->timeline, happened);
    }
    if (self->screen.size + self->timeline.size >= BATCH_SIZE) {
        pipeline_flush(self);
    }
}

static void show_and_compare(void *context, const event *happened) {
    pipeline *self = context;
    show(self, happened);
    if (happened->type == EVENT_MESSAGE || happened->type == EVENT_TRANSPORT) {
        comparer_accept(self->comparison, happened);
    }
}

void pipeline_add_header(text *out, const pipeline_settings *settings) {
    if (settings->columns && settings->format != FORMAT_JSONL) {
        columns_add_header(out, settings->columns, settings->file, separator_of(settings));
    } else if (!settings->columns && settings->format == FORMAT_JSONL) {
        event_json_header(out);
    }
}

pipeline *pipeline_create(const pipeline_settings *settings) {
    pipeline *self = memory_new(1, sizeof *self);
    self->settings = *settings;
    self->terminal.layouts = settings->layouts;
    self->terminal.colour = settings->colour;
    self->terminal.verbose = settings->verbose;
    if (settings->compare) {
        compare_settings *comparison = &self->settings.comparison;
        if (comparison->trace.write) {
            comparison->trace = text_sink(&self->screen); /* to stay in order with the samples */
        }
        bool is_on_screen =
            settings->screen.write && (settings->filter || settings->selection < SELECT_FINDINGS);
        comparison->omits_samples =
            !is_on_screen && !settings->observer.accept && !settings->timeline.write;
        self->comparison = comparer_create(comparison, (event_sink){show, self});
    }
    self->sessions = tracker_create(&(tracker_settings){
        .layouts = settings->layouts,
        .file = settings->file,
        .server_port = settings->server_port,
        .keep_secrets = settings->keep_secrets,
        .ignore_checksums = settings->ignore_checksums,
        .count_only = settings->count_only && !settings->compare,
        .out = {settings->compare ? show_and_compare : show, self},
        .session_ended = settings->session_ended,
        .session_context = settings->session_context,
        .datagram_placed = settings->datagram_placed,
        .placement_context = settings->placement_context,
    });
    if (settings->screen.write && !settings->omit_header) {
        pipeline_add_header(&self->screen, settings);
    }
    if (settings->timeline.write && !settings->omit_header) {
        event_json_header(&self->timeline);
    }
    return self;
}

void pipeline_destroy(pipeline *self) {
    if (!self) {
        return;
    }
    if (self->comparison) {
        comparer_destroy(self->comparison);
    }
    tracker_destroy(self->sessions);
    terminal_view_free(&self->terminal);
    text_free(&self->screen);
    text_free(&self->timeline);
    field_tree_free(&self->marker);
    free(self);
}

uint32_t pipeline_feed(pipeline *self, const datagram *seen) {
    return tracker_feed(self->sessions, seen);
}

void pipeline_mark(pipeline *self, int64_t time, const char *note) {
    field_tree_start(&self->marker);
    field_add_text(&self->marker, "note", note);
    show(self, &(event){.type = EVENT_MARKER,
                        .time = time,
                        .t = tracker_t_of(self->sessions, time),
                        .direction = DIRECTION_UNKNOWN,
                        .file = self->settings.file,
                        .details = field_tree_finish(&self->marker)});
}

static void hand_over_verdict(const pipeline *self) {
    text lines = {0};
    verdict_add_jsonl(comparer_verdict(self->comparison), &lines);
    verdict_add_remarks_jsonl(comparer_verdict(self->comparison), self->settings.file, &lines);
    hand_over(&lines, self->settings.verdict);
    text_free(&lines);
}

void pipeline_finish(pipeline *self) {
    if (self->comparison) {
        comparer_finish(self->comparison);
    }
    tracker_finish(self->sessions);
    if (self->comparison && self->settings.verdict.write) {
        hand_over_verdict(self);
    }
    pipeline_flush(self);
}

const capture_totals *pipeline_totals(const pipeline *self) {
    return tracker_totals(self->sessions);
}

comparer *pipeline_comparer(const pipeline *self) {
    return self->comparison;
}
