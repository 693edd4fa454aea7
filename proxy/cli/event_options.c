#include "proxy/cli/event_options.h"

#include <errno.h>

#include "proxy/base/number.h"
#include "proxy/cli/standard_output.h"
#include "proxy/gamedata/gamedata.h"
#include "proxy/os/clock.h"
#include "proxy/os/file.h"
#include "proxy/os/stop.h"

static const char DEFAULT_COLUMNS[] = "t,session,packet,dir,type,name,object,object.name";

const option event_options[] = {
    {"format", "text|jsonl|csv", "how events are printed", 0},
    {"fields", "KEY,KEY", "print a table of these keys", 0},
    {"filter", "EXPR", "show the events that match, such as 'name == Jump && t > 12'", 0},
    {"all", NULL, "show every message, not only movement", 'a'},
    {"verbose", NULL, "show each event's field tree, with its bytes and defaults", 'v'},
    {"quiet", NULL, "print no events", 'q'},
    {"record", "FILE", "write the datagrams to FILE.pcap or FILE.pcap.zst", 0},
    {"rotate-size", "SIZE", "start a new recording after SIZE bytes, such as 100M", 0},
    {"rotate-time", "TIME", "start a new recording after TIME seconds, or such as 30m or 1h", 0},
    {"timeline", "FILE", "write the events shown to FILE.jsonl or FILE.jsonl.zst", 0},
    {"force", NULL, "overwrite files that exist", 0},
    {"keep-secrets", NULL, "record and show the login's password", 0},
    {"compare", NULL, "set predicted positions beside reported ones, and report findings", 0},
    {"dat", "DIR", "collide with the world in these game files", 0},
    {"run-rate", "N", "the player's run rate, in place of the one learned from the wire", 0},
    {"ui", "[ADDR:PORT]", "serve the inspector page, on loopback unless told", 0},
    {"server-port", "N", "the server's login port, when it cannot be worked out", 0},
    {"ignore-checksums", NULL, "decode a datagram even when its checksum is wrong", 0},
    {0},
};

/* A positive number, which one of `units` may follow. */
static bool read_quantity(const arguments *given, const char *name, const char *units,
                          const double *scales, double *value, failure *why) {
    char number[64];
    const char *word = arguments_text(given, name, NULL);
    if (!word) {
        return true;
    }
    size_t length = strspn(word, "0123456789.");
    const char *unit = word[length] ? strchr(units, word[length] | 0x20) : NULL;
    snprintf(number, sizeof number, "%.*s", (int)length, word);
    if (!number_parse(number, value) || *value <= 0 || *value > 1e9 * 1e3 ||
        (word[length] && (!unit || word[length + 1]))) {
        return fail(why, "--%s takes a positive number, which %c, %c or %c may follow, not \"%s\"",
                    name, units[0], units[1], units[2], word);
    }
    *value = unit ? *value * scales[unit - units] : *value;
    *value = *value < 1e18 ? *value : 1e18;
    return arguments_has(given, "record") || fail(why, "--%s needs --record", name);
}

/* Each --filter must hold. */
static bool read_filter(event_outputs *outputs, const arguments *given, failure *why) {
    bool are_several = arguments_nth(given, "filter", 1) != NULL;
    text joined = {0};
    for (size_t i = 0; arguments_nth(given, "filter", i); i++) {
        text_printf(&joined, are_several ? "%s(%s)" : "%s%s", i > 0 ? " && " : "",
                    arguments_nth(given, "filter", i));
    }
    bool is_wanted = arguments_has(given, "filter");
    if (is_wanted) {
        outputs->settings.filter = outputs->filter =
            filter_compile(text_string(&joined), outputs->layouts, why);
    }
    text_free(&joined);
    return !is_wanted || outputs->filter;
}

static bool read_view(event_outputs *outputs, const arguments *given, failure *why) {
    pipeline_settings *settings = &outputs->settings;
    const char *format = arguments_text(given, "format", "text");
    settings->format = strcmp(format, "jsonl") == 0 ? FORMAT_JSONL
                       : strcmp(format, "csv") == 0 ? FORMAT_CSV
                                                    : FORMAT_TEXT;
    settings->selection = arguments_has(given, "all") ? SELECT_ALL : SELECT_MOVEMENT;
    settings->verbose = arguments_has(given, "verbose");
    settings->colour = standard_output_has_colour();

    if (!read_filter(outputs, given, why)) {
        return false;
    }
    const char *keys =
        arguments_text(given, "fields", settings->format == FORMAT_CSV ? DEFAULT_COLUMNS : NULL);
    if (keys) {
        settings->columns = outputs->columns = columns_create(keys, outputs->layouts, why);
    }
    return !keys || outputs->columns;
}

static bool read_analysis(event_outputs *outputs, const arguments *given, failure *why) {
    pipeline_settings *settings = &outputs->settings;
    long long server_port = 0;
    if (!arguments_integer(given, "server-port", 1, UINT16_MAX, &server_port, why) ||
        !arguments_number(given, "run-rate", 0.1, 100, &settings->comparison.run_rate, why)) {
        return false;
    }
    settings->server_port = (uint16_t)server_port;
    settings->keep_secrets = arguments_has(given, "keep-secrets");
    settings->ignore_checksums = arguments_has(given, "ignore-checksums");
    /* The page plots predictions, so it implies them. */
    settings->compare = arguments_has(given, "compare") || arguments_has(given, "ui");
    bool compares = settings->compare || strcmp(arguments_command(given), "compare") == 0;
    if (!compares && outputs->filter && filter_is_about_comparison(outputs->filter)) {
        notice("the filter asks about samples or findings, and there are none without --compare");
    }
    const char *folder = arguments_text(given, "dat", NULL);
    if (folder) {
        settings->comparison.world = outputs->game_files = gamedata_open(folder, why);
    }
    return !folder || outputs->game_files;
}

/* A mistyped input must not cost the user an output that --force would replace. */
static bool check_inputs(const arguments *given, failure *why) {
    for (size_t i = 0; i < arguments_count(given); i++) {
        const char *path = arguments_operand(given, i);
        if (strcmp(path, "-") == 0 || os_path_kind_of(path) != OS_PATH_MISSING) {
            return true;
        }
    }
    return !arguments_has(given, "force") || arguments_count(given) == 0 ||
           fail(why, "%s: %s", arguments_operand(given, arguments_count(given) - 1),
                strerror(errno));
}

/* --force must not destroy the input, and two outputs must not share a file. */
static bool check_paths(const arguments *given, failure *why) {
    static const char *const names[] = {"record", "timeline", "report", NULL};
    const char *recording = arguments_text(given, "record", "");
    const char *ending = strstr(recording, ".jsonl");
    if (ending && !strpbrk(ending, "/\\")) {
        return fail(why, "%s: --record writes pcap; --timeline writes JSON Lines", recording);
    }
    for (const char *const *name = names; *name; name++) {
        const char *path = arguments_text(given, *name, NULL);
        for (size_t i = 0; path && i < arguments_count(given); i++) {
            if (os_path_same_file(path, arguments_operand(given, i))) {
                return fail(why, "%s: --%s would overwrite the input", path, *name);
            }
        }
        for (const char *const *other = name + 1; path && *other; other++) {
            const char *other_path = arguments_text(given, *other, "");
            bool is_device = os_path_kind_of(path) == OS_PATH_STREAM;
            if (!is_device &&
                (strcmp(path, other_path) == 0 || os_path_same_file(path, other_path))) {
                return fail(why, "%s: --%s and --%s name the same file", path, *name, *other);
            }
        }
        if (path && !arguments_has(given, "force") && os_path_kind_of(path) == OS_PATH_FILE) {
            return fail(why, "%s exists; give --force to overwrite it", path);
        }
    }
    return true;
}

static bool open_page(event_outputs *outputs, const arguments *given, const char *source,
                      failure *why) {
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
    };
    outputs->inspector = inspector_create(&page, why);
    if (!outputs->inspector) {
        return false;
    }
    outputs->settings.observer = inspector_sink(outputs->inspector);
    outputs->serves_after_end = address && source;
    return !address || inspector_serve(outputs->inspector, address, why);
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
    if (!arguments_has(given, "quiet") && !stdout_is_taken) {
        outputs->settings.screen = standard_output_sink();
    }
    if (recording->path) {
        outputs->recorder = recorder_create(recording, why);
    }
    return !recording->path || outputs->recorder;
}

static void release(event_outputs *outputs) {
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
    recorder_settings recording = {.path = arguments_text(given, "record", NULL),
                                   .force = arguments_has(given, "force")};
    double rotate_bytes = 0;
    bool opened = read_quantity(given, "rotate-size", "kmg",
                                (const double[]){0x1p10, 0x1p20, 0x1p30}, &rotate_bytes, why) &&
                  read_quantity(given, "rotate-time", "smh", (const double[]){1, 60, 3600},
                                &recording.rotate_seconds, why);
    recording.rotate_bytes = opened ? (uint64_t)rotate_bytes : 0;
    opened = opened && read_view(outputs, given, why) && read_analysis(outputs, given, why) &&
             check_inputs(given, why) && check_paths(given, why) &&
             open_page(outputs, given, source, why) && open_files(outputs, given, &recording, why);
    if (!opened) {
        output_file_discard(outputs->timeline);
        release(outputs);
    }
    return opened;
}

static void serve_until_stopped(void) {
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
        serve_until_stopped();
    }
    release(outputs);
    return timeline_is_whole && recording_is_whole;
}
