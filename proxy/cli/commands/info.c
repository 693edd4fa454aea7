#include "proxy/cli/offline_options.h"
#include "proxy/cli/standard_output.h"
#include "proxy/run/offline/batch.h"
#include "proxy/support/os/stop.h"

static bool stdout_failed(void *context) {
    (void)context;
    return standard_output_failed();
}

static summary_style choose_style(const arguments *given, const source_list *sources) {
    if (strcmp(arguments_text(given, "format", "text"), "jsonl") == 0) {
        return SUMMARY_JSONL;
    }
    return sources->is_many && !arguments_has(given, "verbose") ? SUMMARY_ROW : SUMMARY_PAGE;
}

static bool summarise(const arguments *given, batch_settings settings, failure *why) {
    source_list sources = options_list_sources(given, arguments_count(given));
    summary_style style = choose_style(given, &sources);
    if (style == SUMMARY_ROW && sources.count > 0) {
        text heading = {0};
        summary_add_heading(&heading);
        standard_output_take(&heading);
    }
    if (sources.has_pipe) {
        os_stop_watch(); /* so that Ctrl-C gives the summary of what has come */
    }
    settings.sources = &sources;
    settings.summaries = &style;
    bool done = batch_run(&settings, why);
    source_list_free(&sources);
    return done;
}

static int run(const arguments *given, failure *why) {
    batch_settings settings = {
        .pipeline = {.count_only = true,
                     .ignore_checksums = arguments_has(given, "ignore-checksums"),
                     .screen = standard_output_sink()},
        .show_progress = !arguments_has(given, "no-progress"),
        .output_failed = stdout_failed};
    if (!options_read_jobs(given, &settings.jobs, why) ||
        !options_read_server_port(given, &settings.pipeline.server_port, why)) {
        return EXIT_TROUBLE;
    }
    catalogue *layouts = catalogue_create();
    settings.pipeline.layouts = layouts;
    bool done = layouts ? summarise(given, settings, why) : fail(why, "out of memory");
    catalogue_destroy(layouts);
    return done ? EXIT_DONE : EXIT_TROUBLE;
}

static const option info_options[] = {
    {"format", "text|jsonl", "print text (the default), or a summary line of JSON for each file",
     0},
    {"verbose", NULL, "give each of several files in full, not as a row of a table", 'v'},
    {"ignore-checksums", NULL, "decode a datagram even when its checksum is wrong", 0},
    {0},
};

const command command_info = {
    .name = "info",
    .summary = "sum up captures: sessions, characters, counts by message and transport health",
    .operands = "FILE...",
    .fewest_operands = 1,
    .most_operands = ANY_NUMBER,
    .description = "Takes the same files, folders and zip archives as replay, and decodes every "
                   "message in them. One capture is described in full, and several as a table.",
    .example = "acscope info play.pcap\nacscope info captures/ old.zip --format jsonl",
    .options = {info_options, server_port_options, batch_options},
    .run = run,
};
