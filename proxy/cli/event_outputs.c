#include "proxy/cli/event_outputs.h"

#include "proxy/cli/event_options.h"
#include "proxy/cli/output_paths.h"
#include "proxy/cli/standard_output.h"
#include "proxy/game/gamedata/gamedata.h"
#include "proxy/support/os/clock.h"
#include "proxy/support/os/stop.h"

static bool open_page(event_outputs *outputs, const arguments *given, const char *source,
                      failure *why) {
    if (arguments_has(given, "scrub") && !arguments_has(given, "report")) {
        return fail(why, "--scrub needs --report; `acscope convert --scrub` scrubs a capture");
    }
    const char *address = arguments_text(given, "ui", NULL);
    if (!address && !arguments_has(given, "report")) {
        return true;
    }
    const char *recording = source ? source : arguments_text(given, "record", NULL);
    inspector_settings page = {
        .layouts = outputs->layouts,
        .title = source ? source : "live",
        .dat_folder = arguments_text(given, "dat", NULL),
        .recording = recording && strcmp(recording, "-") != 0 ? recording : NULL,
        .live = !source,
        .paced = arguments_has(given, "speed"),
        .scrub = arguments_has(given, "scrub"),
    };
    outputs->inspector = inspector_create(&page, why);
    if (!outputs->inspector) {
        return false;
    }
    outputs->settings.observer = inspector_sink(outputs->inspector);
    outputs->settings.verdict = inspector_verdict_sink(outputs->inspector);
    outputs->settings.comparison.watcher = inspector_sweep_watcher(outputs->inspector);
    outputs->serves_after_end = address && source;
    return !address || inspector_serve(outputs->inspector, address, why);
}

static void show_in_both(void *context, const event *happened) {
    const event_outputs *outputs = context;
    event_send(outputs->page, happened);
    event_send(tui_sink(outputs->tui), happened);
}

static bool open_tui(event_outputs *outputs, const arguments *given, const char *source,
                     failure *why) {
    static const char *const clashes[][2] = {{"format", NULL}, {"fields", NULL},  {"quiet", NULL},
                                             {"record", "-"},  {"timeline", "-"}, {NULL, NULL}};
    if (!arguments_has(given, "tui")) {
        return true;
    }
    for (size_t i = 0; clashes[i][0]; i++) {
        const char *value = arguments_text(given, clashes[i][0], NULL);
        if (value && (!clashes[i][1] || strcmp(value, clashes[i][1]) == 0)) {
            return fail(why, "--tui and --%s both decide what stdout shows", clashes[i][0]);
        }
    }
    outputs->tui = tui_open(&(tui_settings){.layouts = outputs->layouts,
                                            .source = source,
                                            .filter = text_string(&outputs->filter_source),
                                            .shows_all = arguments_has(given, "all"),
                                            .colour = outputs->settings.colour},
                            why);
    outputs->page = outputs->settings.observer;
    outputs->settings.observer = (event_sink){show_in_both, outputs};
    outputs->is_offline = source != NULL;
    outputs->serves_after_end = false;
    return outputs->tui != NULL;
}

static bool open_files(event_outputs *outputs, const arguments *given,
                       const recorder_settings *recording, failure *why) {
    const char *timeline = arguments_text(given, "timeline", NULL);
    if (timeline) {
        outputs->timeline = output_file_create(timeline, recording->force, why);
        if (!outputs->timeline) {
            return false;
        }
        outputs->settings.timeline = output_file_sink(outputs->timeline);
    }
    bool stdout_is_taken = (timeline && strcmp(timeline, "-") == 0) ||
                           (recording->path && strcmp(recording->path, "-") == 0);
    if (!arguments_has(given, "quiet") && !stdout_is_taken && !outputs->tui) {
        outputs->settings.screen = standard_output_sink();
    }
    if (recording->path) {
        outputs->recorder = recorder_create(recording, why);
    }
    return !recording->path || outputs->recorder;
}

static void release(event_outputs *outputs) {
    tui_close(outputs->tui, outputs->is_offline);
    text_free(&outputs->filter_source);
    if (outputs->inspector) {
        inspector_destroy(outputs->inspector);
    }
    gamedata_close(outputs->game_files);
    columns_destroy(outputs->columns);
    filter_destroy(outputs->filter);
    catalogue_destroy(outputs->layouts);
    *outputs = (event_outputs){0};
}

bool event_outputs_open(event_outputs *outputs, const arguments *given, const char *source,
                        failure *why) {
    *outputs = (event_outputs){.layouts = catalogue_create()};
    outputs->settings.layouts = outputs->layouts;
    if (!outputs->layouts) {
        return fail(why, "out of memory");
    }
    recorder_settings recording = {0};
    bool opened = event_options_read(given, outputs, &recording, why) &&
                  output_paths_check(given, why) && open_page(outputs, given, source, why) &&
                  open_tui(outputs, given, source, why) &&
                  open_files(outputs, given, &recording, why);
    if (!opened) {
        output_file_discard(outputs->timeline);
        outputs->is_offline = false;
        release(outputs);
    }
    return opened;
}

void event_outputs_serve_until_stopped(void) {
    enum { POLL_MICROSECONDS = 50000 };
    fflush(stdout);
    os_stop_watch();
    notice("the page stays up until Ctrl-C");
    while (!os_stop_requested()) {
        os_sleep_microseconds(POLL_MICROSECONDS);
    }
}

bool event_outputs_close(event_outputs *outputs, failure *why) {
    bool had_failed = why->text[0] != '\0';
    bool timeline_is_whole = output_file_close(outputs->timeline, why);
    bool recording_is_whole = recorder_close(outputs->recorder, why);
    if (outputs->inspector) {
        inspector_finish(outputs->inspector);
    }
    if (outputs->serves_after_end && !had_failed) {
        event_outputs_serve_until_stopped();
    }
    outputs->is_offline &= !had_failed;
    release(outputs);
    return timeline_is_whole && recording_is_whole;
}
