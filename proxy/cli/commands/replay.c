#include "proxy/cli/event_options.h"
#include "proxy/cli/offline_options.h"
#include "proxy/cli/standard_output.h"
#include "proxy/run/offline/batch.h"
#include "proxy/run/offline/read_ahead.h"
#include "proxy/support/os/stop.h"

static const double SLOWEST_SPEED = 0.001;
static const double FASTEST_SPEED = 1e6;

/* Finds what would fail anyway, before an output file is made or emptied. */
static bool check_sources(const source_list *sources, failure *why) {
    if (sources->is_many || sources->items[0].is_pipe) {
        return true;
    }
    bool passed_over;
    capture *trial = source_open(sources->items, (stream_watcher){0}, &passed_over, why);
    capture_close(trial);
    return trial != NULL;
}

static bool output_failed(void *context) {
    const event_outputs *outputs = context;
    failure kept; /* by the file, which reports it when it is closed */
    return standard_output_failed() ||
           (outputs->timeline && !output_file_check(outputs->timeline, &kept));
}

static bool replay(const arguments *given, batch_settings settings, int64_t from, int64_t to,
                   failure *why) {
    event_outputs outputs;
    if (!event_outputs_open(&outputs, given, arguments_operand(given, 0), why)) {
        return false;
    }
    settings.pipeline = outputs.settings;
    settings.pipeline.from = from;
    settings.pipeline.to = to;
    settings.copy = outputs.recorder;
    settings.show_progress = settings.speed == 0 && !arguments_has(given, "quiet") &&
                             !arguments_has(given, "no-progress");
    settings.output_failed = output_failed;
    settings.context = &outputs;
    bool is_serial = settings.speed > 0 || outputs.recorder || outputs.settings.observer.accept;
    settings.jobs = is_serial ? 1 : settings.jobs;
    if (is_serial || outputs.timeline || settings.sources->has_pipe) {
        os_stop_watch(); /* otherwise there is nothing to finish, and Ctrl-C may simply end it */
    }
    if (!settings.sources->is_many && settings.speed == 0) {
        read_ahead(outputs.inspector, arguments_operand(given, 0), &settings.pipeline);
    }
    bool read = batch_run(&settings, why);
    if (!read && settings.sources->is_many) {
        notice("%s", why->text); /* so that closing goes on to serve the page for the others */
        *why = (failure){""};
    }
    return event_outputs_close(&outputs, why) && read;
}

static int run(const arguments *given, failure *why) {
    batch_settings settings = {0};
    int64_t from;
    int64_t to;
    if (!options_read_span(given, &from, &to, why) ||
        !options_read_jobs(given, &settings.jobs, why) ||
        !arguments_number(given, "speed", SLOWEST_SPEED, FASTEST_SPEED, &settings.speed, why)) {
        return EXIT_TROUBLE;
    }
    source_list sources = options_list_sources(given, arguments_count(given));
    bool done = check_sources(&sources, why);
    sources.is_many |= arguments_has(given, "with-filename");
    settings.sources = &sources;
    done = done && replay(given, settings, from, to, why);
    source_list_free(&sources);
    return done ? EXIT_DONE : EXIT_TROUBLE;
}

static const option replay_options[] = {
    {"speed", "N", "keep the capture's pace, N times as fast (default: no waiting)", 0},
    {"with-filename", NULL, "put the file's name on each line even when there is only one", 'H'},
    {0},
};

const command command_replay = {
    .name = "replay",
    .summary = "show the timeline of captures, or search folders of them",
    .operands = "FILE...",
    .fewest_operands = 1,
    .most_operands = ANY_NUMBER,
    .description =
        "Each FILE is a pcap, a pcapng or a JSONL recording, plain or compressed; "
        "or a folder or archive (zip, 7z, tar, RAR) of those; or - for stdin. Several are read on "
        "all cores and "
        "shown in order, each line with its file's name. One that cannot be read is reported, and "
        "the rest go on.",
    .example = "acscope replay play.pcap --from 12 --to 20 -v\n"
               "acscope replay captures/ --filter 'name == Jump' --format jsonl\n"
               "tcpdump -U -w - udp | acscope replay -",
    .options = {replay_options, span_options, batch_options, event_options},
    .run = run,
};
