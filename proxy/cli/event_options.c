#include "proxy/cli/event_options.h"

#include "proxy/cli/standard_output.h"
#include "proxy/game/gamedata/gamedata.h"
#include "proxy/support/base/number.h"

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
    {"tui", NULL, "watch in a full-screen view of the terminal", 0},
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
    text *joined = &outputs->filter_source;
    bool are_several = arguments_nth(given, "filter", 1) != NULL;
    for (size_t i = 0; arguments_nth(given, "filter", i); i++) {
        text_printf(joined, are_several ? "%s(%s)" : "%s%s", i > 0 ? " && " : "",
                    arguments_nth(given, "filter", i));
    }
    bool is_wanted = arguments_has(given, "filter");
    if (is_wanted) {
        outputs->settings.filter = outputs->filter =
            filter_compile(text_string(joined), outputs->layouts, why);
    }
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
    settings->screen_width = standard_output_width;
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
    /* The page and the full-screen view show predictions, so they imply them. */
    settings->compare = arguments_has(given, "compare") || arguments_has(given, "ui") ||
                        arguments_has(given, "tui");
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

static bool read_recording(const arguments *given, recorder_settings *recording, failure *why) {
    recording->path = arguments_text(given, "record", NULL);
    recording->force = arguments_has(given, "force");
    double rotate_bytes = 0;
    if (!read_quantity(given, "rotate-size", "kmg", (const double[]){0x1p10, 0x1p20, 0x1p30},
                       &rotate_bytes, why)) {
        return false;
    }
    recording->rotate_bytes = (uint64_t)rotate_bytes;
    return read_quantity(given, "rotate-time", "smh", (const double[]){1, 60, 3600},
                         &recording->rotate_seconds, why);
}

bool event_options_read(const arguments *given, event_outputs *outputs,
                        recorder_settings *recording, failure *why) {
    return read_recording(given, recording, why) && read_view(outputs, given, why) &&
           read_analysis(outputs, given, why);
}
