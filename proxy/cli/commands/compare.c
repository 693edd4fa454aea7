#include "proxy/analysis/compare/results/scoreboard.h"
#include "proxy/analysis/export/export.h"
#include "proxy/cli/event_options.h"
#include "proxy/cli/offline_options.h"
#include "proxy/cli/standard_output.h"
#include "proxy/run/offline/offline.h"
#include "proxy/run/offline/read_ahead.h"

/* The findings that --fail-on names. */
typedef struct tripwire {
    bool any_fault;
    bool kinds[FINDING_KIND_COUNT];
} tripwire;

static bool is_word(const char *start, size_t length, const char *word) {
    return length == strlen(word) && memcmp(start, word, length) == 0;
}

static bool add_to_tripwire(tripwire *wire, const char *word, size_t length, failure *why) {
    if (is_word(word, length, "fault")) {
        wire->any_fault = true;
        return true;
    }
    for (finding_kind kind = 0; kind < FINDING_KIND_COUNT; kind++) {
        if (is_word(word, length, finding_kind_name(kind))) {
            wire->kinds[kind] = true;
            return true;
        }
    }
    fail(why, "--fail-on does not know \"%.*s\"; it takes fault", (int)length, word);
    for (finding_kind kind = 0; kind < FINDING_KIND_COUNT; kind++) {
        fail(why, "%s, %s", why->text, finding_kind_name(kind));
    }
    return false;
}

static bool read_tripwire(const arguments *given, tripwire *wire, failure *why) {
    const char *list = NULL;
    for (size_t i = 0; (list = arguments_nth(given, "fail-on", i)) != NULL; i++) {
        do {
            size_t length = strcspn(list, ",");
            if (!add_to_tripwire(wire, list, length, why)) {
                return false;
            }
            list += length;
        } while (*list++ == ',');
    }
    return true;
}

static bool is_tripped(const tripwire *wire, const scoreboard *scores) {
    for (finding_kind kind = 0; kind < FINDING_KIND_COUNT; kind++) {
        bool has_fault = scores->findings[kind][FINDING_FAULT] > 0;
        bool has_note = scores->findings[kind][FINDING_NOTE] > 0;
        if ((has_fault && wire->any_fault) || ((has_fault || has_note) && wire->kinds[kind])) {
            return true;
        }
    }
    return false;
}

/* Whether the output is the command's own, and not a selection that a table would spoil. */
static bool wants_table(const pipeline_settings *settings) {
    return settings->screen.write && !settings->filter && !settings->columns;
}

static void configure(pipeline_settings *settings, const arguments *given) {
    compare_settings *comparison = &settings->comparison;
    bool is_brief = settings->format == FORMAT_TEXT && !settings->columns &&
                    !arguments_has(given, "samples") && !arguments_has(given, "free-run");
    if (!arguments_has(given, "all")) {
        settings->selection = is_brief ? SELECT_FINDINGS : SELECT_COMPARISON;
    }
    settings->compare = true;
    comparison->free_run = arguments_has(given, "free-run");
    comparison->keeps_scores = wants_table(settings);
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
    if (!arguments_integer(given, "session", 1, UINT32_MAX, &session, why)) {
        return NULL;
    }
    return exporter_create(&(export_settings){.folder = arguments_text(given, "export", NULL),
                                              .source = arguments_operand(given, 0),
                                              .force = arguments_has(given, "force"),
                                              .from = comparison->from,
                                              .to = comparison->to,
                                              .session = (uint32_t)session,
                                              .run_rate = comparison->run_rate},
                           why);
}

static void print_table(const scoreboard *scores, output_format format) {
    text table = {0};
    if (format == FORMAT_JSONL) {
        scoreboard_add_jsonl(scores, &table);
    } else {
        scoreboard_add_text(scores, &table);
    }
    standard_output_take(&table);
}

static int compare_file(const arguments *given, event_outputs *outputs, const tripwire *wire,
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
    const scoreboard *scores = comparer_scores(pipeline_comparer(finished));
    if (wants_table(&settings)) {
        print_table(scores, settings.format);
    }
    int status = is_tripped(wire, scores) ? EXIT_MATCHED : EXIT_DONE;
    pipeline_destroy(finished);
    return exporter_close(fixture, why) ? status : EXIT_TROUBLE;
}

static int run(const arguments *given, failure *why) {
    tripwire wire = {0};
    int64_t from = 0;
    int64_t to = 0;
    event_outputs outputs;
    if (arguments_has(given, "session") && !arguments_has(given, "export")) {
        fail(why, "--session needs --export; to see one session, use --filter 'session == N'");
        return EXIT_TROUBLE;
    }
    if (!read_tripwire(given, &wire, why) || !options_read_span(given, &from, &to, why) ||
        !event_outputs_open(&outputs, given, arguments_operand(given, 0), why)) {
        return EXIT_TROUBLE;
    }
    configure(&outputs.settings, given);
    outputs.settings.comparison.from = from;
    outputs.settings.comparison.to = to;
    int status = compare_file(given, &outputs, &wire, why);

    const char *report = arguments_text(given, "report", NULL);
    if (report && status != EXIT_TROUBLE &&
        !inspector_write_report(outputs.inspector, report, arguments_has(given, "force"), why)) {
        status = EXIT_TROUBLE;
    }
    return event_outputs_close(&outputs, why) ? status : EXIT_TROUBLE;
}

static const option compare_options[] = {
    {"fail-on", "KIND", "exit 1 on a finding of this kind, or on any fault for 'fault'", 0},
    {"samples", NULL, "list every sample and unscored span in text, as JSONL does", 0},
    {"free-run", NULL, "do not start again from each report, so that drift adds up", 0},
    {"report", "OUT.html", "write the inspector page as one file", 0},
    {"export", "DIR", "write the player's inputs and poses as a fixture for another engine", 0},
    {"session", "N", "the session to export", 0},
    {"trace", NULL, "add a JSON line for each collision sweep", 0},
    {"no-sweep", NULL, "let nothing block or deflect a body", 0},
    {"no-step-down", NULL, "do not follow ground that drops away", 0},
    {"no-edge-slide", NULL, "walk off a ledge in place of sliding along it", 0},
    {0},
};

const command command_compare = {
    .name = "compare",
    .summary = "set predicted positions beside reported ones, and say why they part",
    .operands = "FILE",
    .fewest_operands = 1,
    .most_operands = 1,
    .description =
        "It prints the findings, and then a table of how well each object was predicted. "
        "The kinds of finding are undeclared-sidestep, airborne-drift, blocked, "
        "speed-mismatch, snap-back, cadence and sequence. A fault is something that a "
        "healthy retail client could not have done; the rest are notes.",
    .example = "acscope compare pcaps/w-plus-d-undeclared.pcap\n"
               "acscope compare session.pcap --dat ~/ac --report session.html\n"
               "acscope compare session.pcap --fail-on fault --quiet",
    .options = {compare_options, span_options, event_options},
    .run = run,
};
