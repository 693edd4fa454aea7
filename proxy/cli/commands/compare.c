#include <pthread.h>

#include "proxy/analysis/export/export.h"
#include "proxy/analysis/findings/verdict_forms.h"
#include "proxy/cli/event_options.h"
#include "proxy/cli/offline_options.h"
#include "proxy/cli/standard_output.h"
#include "proxy/cli/verdict_options.h"
#include "proxy/run/offline/batch.h"
#include "proxy/run/offline/read_ahead.h"

static void configure(pipeline_settings *settings, const arguments *given,
                      const source_list *sources) {
    compare_settings *comparison = &settings->comparison;
    bool is_brief = settings->format == FORMAT_TEXT && !settings->columns &&
                    !arguments_has(given, "samples") && !arguments_has(given, "free-run");
    /* The verdict gives each finding, but not its evidence, and a pipe's may be long in coming. */
    bool can_wait = !settings->verbose && !sources->has_pipe;
    if (!arguments_has(given, "all")) {
        settings->selection = !is_brief  ? SELECT_COMPARISON
                              : can_wait ? SELECT_ERRORS
                                         : SELECT_FINDINGS;
    }
    settings->compare = true;
    comparison->free_run = arguments_has(given, "free-run");
    comparison->keeps_scores = verdict_is_shown(settings);
    comparison->switches = (sweep_switches){.no_sweep = arguments_has(given, "no-sweep"),
                                            .no_step_down = arguments_has(given, "no-step-down"),
                                            .no_edge_slide = arguments_has(given, "no-edge-slide")};
    if (arguments_has(given, "trace")) {
        comparison->trace = settings->screen;
    }
}

static void send_to_both(void *context, const event *happened) {
    const event_sink *sinks = context;
    event_send(sinks[0], happened);
    event_send(sinks[1], happened);
}

static exporter *open_export(const arguments *given, const compare_settings *comparison,
                             failure *why) {
    long long session = 0;
    long long object = 0;
    if (!arguments_integer(given, "session", 1, UINT32_MAX, &session, why) ||
        !arguments_integer(given, "object", 1, UINT32_MAX, &object, why)) {
        return NULL;
    }
    return exporter_create(&(export_settings){.folder = arguments_text(given, "export", NULL),
                                              .source = arguments_operand(given, 0),
                                              .force = arguments_has(given, "force"),
                                              .from = comparison->from,
                                              .to = comparison->to,
                                              .session = (uint32_t)session,
                                              .object = (uint32_t)object},
                           why);
}

static int compare_file(const arguments *given, event_outputs *outputs, const fail_on *wanted,
                        failure *why) {
    pipeline_settings settings = outputs->settings;
    exporter *fixture = NULL;
    event_sink observers[2] = {settings.observer};
    if (arguments_has(given, "export")) {
        fixture = open_export(given, &settings.comparison, why);
        if (!fixture) {
            return EXIT_TROUBLE;
        }
        observers[1] = exporter_sink(fixture);
        settings.observer = (event_sink){send_to_both, observers};
    } else {
        settings.from = settings.comparison.from;
        settings.to = settings.comparison.to;
    }
    read_ahead(outputs->inspector, arguments_operand(given, 0), &settings);
    pipeline *finished =
        offline_read(arguments_operand(given, 0), &settings, outputs->recorder, why);
    if (!finished) {
        exporter_close(fixture, &(failure){0});
        return EXIT_TROUBLE;
    }
    const comparer *comparison = pipeline_comparer(finished);
    if (verdict_is_shown(&settings)) {
        verdict_print(comparer_verdict(comparison), comparer_scores(comparison), settings.format);
    }
    int status = fail_on_status(wanted, comparer_verdict(comparison), why);
    pipeline_destroy(finished);
    return exporter_close(fixture, why) ? status : EXIT_TROUBLE;
}

/* The verdict on several captures, to which each thread adds. */
typedef struct joint_verdict {
    const pipeline_settings *settings;
    pthread_mutex_t lock;
    verdict total;
    size_t unchecked; /* captures in which there was nothing at all to check */
    text unchecked_name;
} joint_verdict;

static void take_verdict(void *context, size_t number, const char *name, const pipeline *finished,
                         text *screen) {
    joint_verdict *joint = context;
    const comparer *comparison = pipeline_comparer(finished);
    const verdict *reached = comparer_verdict(comparison);
    pthread_mutex_lock(&joint->lock);
    verdict_merge(&joint->total, reached, number);
    if (!verdict_has_checked(reached, false) && joint->unchecked++ == 0) {
        text_add(&joint->unchecked_name, name);
    }
    pthread_mutex_unlock(&joint->lock);
    if (!verdict_is_shown(joint->settings)) {
        return;
    }
    if (joint->settings->format == FORMAT_JSONL) {
        verdict_add_remarks_jsonl(reached, name, screen);
        scoreboard_add_jsonl(comparer_scores(comparison), name, screen);
    } else if (verdict_has_checked(reached, true) || reached->cause_count > 0) {
        text_printf(screen, "%s: ", name);
        verdict_add_counts(reached, "; ", screen);
    } else {
        text_printf(screen, "%s: no movement to check\n", name);
    }
}

static bool output_failed(void *context) {
    (void)context;
    return standard_output_failed();
}

static int compare_files(const arguments *given, const source_list *sources, unsigned jobs,
                         const event_outputs *outputs, const fail_on *wanted, failure *why) {
    joint_verdict joint = {.settings = &outputs->settings, .lock = PTHREAD_MUTEX_INITIALIZER};
    batch_settings batch = {.sources = sources,
                            .pipeline = outputs->settings,
                            .copy = outputs->recorder,
                            .show_progress = !arguments_has(given, "quiet") &&
                                             !arguments_has(given, "no-progress"),
                            .finished = take_verdict,
                            .output_failed = output_failed,
                            .context = &joint};
    batch.pipeline.from = batch.pipeline.comparison.from;
    batch.pipeline.to = batch.pipeline.comparison.to;
    batch.jobs = outputs->recorder || outputs->settings.observer.accept ? 1 : jobs;
    bool is_whole = batch_run(&batch, why);
    if (verdict_is_shown(joint.settings)) {
        fputs(joint.settings->format == FORMAT_TEXT ? "\n" : "", stdout);
        verdict_print(&joint.total, NULL, joint.settings->format);
    }
    int status = is_whole ? fail_on_status(wanted, &joint.total, why) : EXIT_TROUBLE;
    if (status == EXIT_DONE && joint.unchecked > 0 && arguments_has(given, "fail-on")) {
        status = EXIT_TROUBLE;
        fail(why, "there was nothing to check in %s%s, so this is no pass",
             text_string(&joint.unchecked_name), joint.unchecked > 1 ? " and others" : "");
    }
    text_free(&joint.unchecked_name);
    verdict_free(&joint.total);
    return status;
}

static int compare_sources(const arguments *given, const source_list *sources, failure *why) {
    fail_on wanted = {0};
    int64_t from = 0;
    int64_t to = 0;
    unsigned jobs = 0;
    event_outputs outputs;
    bool is_one = sources->count == 1 && arguments_count(given) == 1;
    if (arguments_has(given, "session") && !arguments_has(given, "export")) {
        fail(why, "--session needs --export; to see one session, use --filter 'session == N'");
        return EXIT_TROUBLE;
    }
    if (arguments_has(given, "object") && !arguments_has(given, "export")) {
        fail(why, "--object needs --export; to see one body, use --filter 'object == ID'");
        return EXIT_TROUBLE;
    }
    if (arguments_has(given, "export") && !is_one) {
        fail(why, "--export takes one capture, and there are %zu", sources->count);
        return EXIT_TROUBLE;
    }
    if (!fail_on_read(given, &wanted, why) || !options_read_span(given, &from, &to, why) ||
        !options_read_jobs(given, &jobs, why) ||
        !event_outputs_open(&outputs, given, arguments_operand(given, 0), why)) {
        return EXIT_TROUBLE;
    }
    configure(&outputs.settings, given, sources);
    outputs.settings.comparison.from = from;
    outputs.settings.comparison.to = to;
    int status = is_one ? compare_file(given, &outputs, &wanted, why)
                        : compare_files(given, sources, jobs, &outputs, &wanted, why);

    const char *report = arguments_text(given, "report", NULL);
    if (report && status != EXIT_TROUBLE &&
        !inspector_write_report(outputs.inspector, report, arguments_has(given, "force"), why)) {
        status = EXIT_TROUBLE;
    }
    return event_outputs_close(&outputs, why) ? status : EXIT_TROUBLE;
}

static int run(const arguments *given, failure *why) {
    source_list sources = options_list_sources(given, arguments_count(given));
    int status = compare_sources(given, &sources, why);
    source_list_free(&sources);
    return status;
}

static const option compare_options[] = {
    {"samples", NULL, "list every sample and unscored span in text, as JSONL does", 0},
    {"free-run", NULL, "do not start again from each report, so that drift adds up", 0},
    {"report", "OUT.html", "write the inspector page as one file", 0},
    {"scrub", NULL, "leave accounts, names, chat, addresses and paths out of the report", 0},
    {"export", "DIR", "write the player's inputs and poses as a fixture for another engine", 0},
    {"session", "N", "the session to export", 0},
    {"object", "ID", "the body to export, in place of the session's own player", 0},
    {"trace", NULL, "add a JSON line for each collision sweep", 0},
    {"no-sweep", NULL, "let nothing block or deflect a body", 0},
    {"no-step-down", NULL, "do not follow ground that drops away", 0},
    {"no-edge-slide", NULL, "walk off a ledge in place of sliding along it", 0},
    {0},
};

const command command_compare = {
    .name = "compare",
    .summary = "name the mistakes that a client or a server made",
    .operands = "FILE...",
    .fewest_operands = 1,
    .most_operands = ANY_NUMBER,
    .description =
        "It checks each movement message against what retail or ACE would have sent, and each "
        "position against a prediction. It prints each cause once, worst first, then what was and "
        "was not checked, then how well each object was predicted. A fault is something that "
        "healthy play could not give; the rest are notes. Several files, folders or archives are "
        "read on all cores, and get one verdict.",
    .example = "acscope compare pcaps/w-plus-d-undeclared.pcap\n"
               "acscope compare session.pcap --dat ~/ac --report session.html\n"
               "acscope compare captures/ --fail-on fault",
    .options = {verdict_options, compare_options, span_options, batch_options, event_options},
    .run = run,
};
