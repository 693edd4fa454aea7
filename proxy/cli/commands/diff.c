#include "proxy/analysis/diff/diff.h"

#include "proxy/cli/command.h"
#include "proxy/cli/event_outputs.h"
#include "proxy/cli/offline_options.h"
#include "proxy/cli/output_paths.h"
#include "proxy/game/gamedata/gamedata.h"
#include "proxy/run/diff/read_side.h"
#include "proxy/support/base/number.h"

static void write_out(void *context, const char *bytes, size_t size) {
    fwrite(bytes, 1, size, context);
}

static bool read_wishes(const arguments *given, choice_wishes *wishes, failure *why) {
    long long a = 0;
    long long b = 0;
    long long object = 0;
    if (!arguments_integer(given, "session-a", 1, UINT32_MAX, &a, why) ||
        !arguments_integer(given, "session-b", 1, UINT32_MAX, &b, why) ||
        !arguments_integer(given, "object", 1, UINT32_MAX, &object, why)) {
        return false;
    }
    *wishes =
        (choice_wishes){(uint32_t)object, {(uint32_t)a, (uint32_t)b}, arguments_has(given, "own")};
    if (wishes->own_players && wishes->object != 0) {
        return fail(why, "--own and --object each choose the bodies; give one of them");
    }
    if (arguments_count(given) == 1) {
        return !(arguments_has(given, "from") || arguments_has(given, "to") || a != 0) ||
               fail(why, "--from, --to and --session-a choose a part of A, and there is none");
    }
    return strcmp(arguments_operand(given, SIDE_A), "-") != 0 ||
           strcmp(arguments_operand(given, SIDE_B), "-") != 0 ||
           fail(why, "only one of A and B can be stdin");
}

static bool read_settings(const arguments *given, diff_settings *settings, failure *why) {
    double tolerance = DIFF_TOLERANCE;
    int64_t from = 0;
    int64_t to = 0;
    const bool is_read =
        arguments_number(given, "tolerance", 0, PHYSICS_FARTHEST, &tolerance, why) &&
        options_read_span(given, &from, &to, why) && read_wishes(given, &settings->wishes, why);
    settings->tolerance = (float)tolerance;
    settings->from = (double)from / MICROSECONDS_PER_SECOND;
    settings->to = (double)to / MICROSECONDS_PER_SECOND;
    return is_read;
}

static bool check_outputs(const arguments *given, failure *why) {
    if (arguments_has(given, "scrub") && !arguments_has(given, "report") &&
        !arguments_has(given, "ui")) {
        return fail(why, "--scrub needs --report or --ui; `acscope convert` scrubs a recording");
    }
    return output_paths_check(given, why);
}

static bool read_sides(const arguments *given, const diff_settings *settings, gamedata *files,
                       diff_side sides[SIDE_COUNT], failure *why) {
    pipeline_settings reading = {
        .layouts = settings->layouts, .compare = true, .comparison.world = files};
    long long port = 0;
    if (!arguments_integer(given, "server-port", 1, UINT16_MAX, &port, why)) {
        return false;
    }
    reading.server_port = (uint16_t)port;
    const size_t first = SIDE_COUNT - arguments_count(given);
    for (size_t i = first; i < SIDE_COUNT; i++) {
        sides[i].path = arguments_operand(given, i - first);
        if (!side_read(&sides[i], &reading, settings->wishes.object, why)) {
            return false;
        }
    }
    if (first == SIDE_B && !sides[SIDE_B].is_trace) {
        return fail(why,
                    "%s is a recording: give a second file, or judge it with `acscope compare`",
                    side_name(&sides[SIDE_B]));
    }
    return side_add_inputs(&sides[SIDE_A], why);
}

/* Leaves `*page` NULL if none is wanted. */
static bool open_page(const arguments *given, const diff_side sides[SIDE_COUNT],
                      diff_settings *settings, inspector **page, failure *why) {
    if (!arguments_has(given, "ui") && !arguments_has(given, "report")) {
        return true;
    }
    const inspector_settings wanted = {
        .layouts = settings->layouts,
        .title = "diff",
        .dat_folder = arguments_text(given, "dat", NULL),
        .sides = {sides[SIDE_A].path != NULL ? side_name(&sides[SIDE_A]) : "none",
                  side_name(&sides[SIDE_B])},
        .scrub = arguments_has(given, "scrub")};
    *page = inspector_create(&wanted, why);
    settings->page = *page != NULL ? inspector_sink(*page) : (event_sink){0};
    return *page != NULL;
}

static bool show_page(const arguments *given, inspector *page, const char *summary, failure *why) {
    inspector_tell(page, summary);
    inspector_finish(page);
    const char *report = arguments_text(given, "report", NULL);
    const char *address = arguments_text(given, "ui", NULL);
    if ((report != NULL &&
         !inspector_write_report(page, report, arguments_has(given, "force"), why)) ||
        (address != NULL && !inspector_serve(page, address, why))) {
        return false;
    }
    if (address != NULL) {
        event_outputs_serve_until_stopped();
    }
    return true;
}

static int compare_files(const arguments *given, diff_settings *settings, gamedata *files,
                         failure *why) {
    diff_side sides[SIDE_COUNT] = {0};
    diff_outcome outcome = {0};
    inspector *page = NULL;
    bool is_done = read_sides(given, settings, files, sides, why) &&
                   open_page(given, sides, settings, &page, why) &&
                   diff_sides(sides, settings, &outcome, why);
    if (is_done && outcome.is_unjudged) {
        is_done = fail(why, "%s", text_string(&outcome.summary));
    }
    if (is_done && !arguments_has(given, "quiet")) {
        fflush(stdout);
        notice("%s", text_string(&outcome.summary));
    }
    if (is_done && settings->world != NULL && world_damage(settings->world) != NULL) {
        is_done = gamedata_explain(files, world_damage(settings->world), why);
    }
    side_free(&sides[SIDE_A]);
    side_free(&sides[SIDE_B]);
    is_done =
        is_done && (page == NULL || show_page(given, page, text_string(&outcome.summary), why));
    inspector_destroy(page);
    text_free(&outcome.summary);
    if (!is_done) {
        return EXIT_TROUBLE;
    }
    return outcome.differs ? EXIT_MATCHED : EXIT_DONE;
}

static int run(const arguments *given, failure *why) {
    const bool is_stdout_taken = strcmp(arguments_text(given, "report", ""), "-") == 0;
    diff_settings settings = {.as_json =
                                  strcmp(arguments_text(given, "format", "text"), "text") != 0,
                              .shows_all = arguments_has(given, "all"),
                              .out = {write_out, is_stdout_taken ? stderr : stdout}};
    if (!read_settings(given, &settings, why) || !check_outputs(given, why)) {
        return EXIT_TROUBLE;
    }
    gamedata *files = NULL;
    gamedata_world place = {0};
    if (arguments_has(given, "dat")) {
        files = gamedata_open(arguments_text(given, "dat", ""), why);
        if (files == NULL || !gamedata_world_open(&place, files, why)) {
            gamedata_close(files);
            return EXIT_TROUBLE;
        }
    }
    catalogue *layouts = catalogue_create();
    settings.layouts = layouts;
    settings.world = place.world;
    const int status = layouts != NULL ? compare_files(given, &settings, files, why)
                                       : (fail(why, "out of memory"), EXIT_TROUBLE);
    catalogue_destroy(layouts);
    gamedata_world_close(&place);
    gamedata_close(files);
    return status;
}

static const option options[] = {
    {"format", "text|jsonl", "how to print the differences", 0},
    {"all", NULL, "list every matched action, and a difference each time that it recurs", 0},
    {"dat", "DIR", "the game's DAT files, for findings and to run a resolve log's sweeps again", 0},
    {"tolerance", "METRES", "how far paths may part, before allowing for timing (default 0.2)", 0},
    {"from", "SECONDS", "compare only what A has from this t", 0},
    {"to", "SECONDS", "and until this t", 0},
    {"object", "ID", "the body to follow in both files", 0},
    {"own", NULL, "compare each recording's own player, even if B observed A's", 0},
    {"session-a", "N", "the session of A, in place of its busiest", 0},
    {"session-b", "N", "the session of B", 0},
    {"server-port", "N", "the server's login port, when it cannot be worked out", 0},
    {"ui", "[ADDR:PORT]", "serve a page with both sides on one clock, on loopback unless told", 0},
    {"report", "OUT.html", "write that page as one file", 0},
    {"scrub", NULL, "keep names and paths out of the page, so that it can be published", 0},
    {"force", NULL, "overwrite the report if it exists", 0},
    {"quiet", NULL, "leave out the closing summary on stderr", 0},
    {0},
};

const command command_diff = {
    .name = "diff",
    .summary = "say what a recording or another engine's trace does differently from a reference",
    .operands = "[A] B",
    .fewest_operands = 1,
    .most_operands = 2,
    .description =
        "Lines A and B up by their input changes, and reports fields, values, order, cadence and "
        "where the paths part. If B observed A's player, it compares the two views of that body. "
        "B may also be a trace: pose lines as predict writes them, or acdream's resolve log. With "
        "no A, the trace is judged by itself. "
        "Exits with 1 if anything differs or little of A could be compared, and prints nothing on "
        "stdout otherwise.",
    .example = "acscope diff pcaps/w-plus-d.pcap pcaps/w-plus-d-undeclared.pcap\n"
               "acscope diff fixture/poses.jsonl engine.jsonl --report diff.html\n"
               "acscope diff retail.pcap resolve.jsonl --dat game",
    .options = {options},
    .run = run,
};
