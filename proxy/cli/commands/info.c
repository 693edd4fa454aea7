#include <pthread.h>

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

/* The moves of several captures, to which each thread adds. */
typedef struct joint_moves {
    pthread_mutex_t lock;
    move_tally total;
    size_t captures;
} joint_moves;

static void take_moves(void *context, size_t number, const char *name, const pipeline *finished,
                       text *screen) {
    (void)number, (void)name, (void)screen;
    joint_moves *joint = context;
    pthread_mutex_lock(&joint->lock);
    move_tally_merge(&joint->total, &comparer_scores(pipeline_comparer(finished))->moves);
    joint->captures++;
    pthread_mutex_unlock(&joint->lock);
}

static bool list_moves(const arguments *given, batch_settings settings, failure *why) {
    const char *folder = arguments_text(given, "dat", NULL);
    gamedata *files = folder ? gamedata_open(folder, why) : NULL;
    if (folder && !files) {
        return false;
    }
    source_list sources = options_list_sources(given, arguments_count(given));
    if (sources.has_pipe) {
        os_stop_watch();
    }
    joint_moves joint = {.lock = PTHREAD_MUTEX_INITIALIZER};
    settings.pipeline.compare = true;
    settings.pipeline.comparison = (compare_settings){.world = files, .keeps_scores = true};
    settings.pipeline.screen = (byte_sink){0};
    settings.sources = &sources;
    settings.finished = take_moves;
    settings.context = &joint;
    bool done = batch_run(&settings, why);

    text lines = {0};
    if (joint.captures > 0 && choose_style(given, &sources) == SUMMARY_JSONL) {
        move_tally_add_jsonl(&joint.total, &lines);
    } else if (joint.captures > 0) {
        move_tally_add_text(&joint.total, &lines);
    }
    standard_output_take(&lines);
    move_tally_free(&joint.total);
    source_list_free(&sources);
    gamedata_close(files);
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
    bool wants_moves = arguments_has(given, "moves");
    if (arguments_has(given, "dat") && !wants_moves) {
        fail(why, "--dat needs --moves");
        return EXIT_TROUBLE;
    }
    catalogue *layouts = catalogue_create();
    settings.pipeline.layouts = layouts;
    bool done = !layouts      ? fail(why, "out of memory")
                : wants_moves ? list_moves(given, settings, why)
                              : summarise(given, settings, why);
    catalogue_destroy(layouts);
    return done ? EXIT_DONE : EXIT_TROUBLE;
}

static const option info_options[] = {
    {"format", "text|jsonl", "print text (the default), or a summary line of JSON for each file",
     0},
    {"verbose", NULL, "give each of several files in full, not as a row of a table", 'v'},
    {"moves", NULL, "list the player's moves, how well each was predicted, and which are missing",
     0},
    {"dat", "DIR", "with --moves, collide with the world in these game files", 0},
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
                   "message in them. One capture is described in full, and several as a table. "
                   "With --moves, one table of moves takes the place of those.",
    .example = "acscope info play.pcap\nacscope info captures/ old.zip --format jsonl\n"
               "acscope info routine.pcap --moves",
    .options = {info_options, server_port_options, batch_options},
    .run = run,
};
