#include "proxy/run/convert/convert.h"

#include <stdlib.h>

#include "proxy/cli/offline_options.h"
#include "proxy/cli/rewrite_options.h"
#include "proxy/support/base/memory.h"
#include "proxy/support/base/number.h"
#include "proxy/support/os/file.h"
#include "proxy/support/os/stop.h"
#include "proxy/support/os/terminal.h"

static bool add_session(convert_settings *settings, const char *digits, size_t size, failure *why) {
    char *word = memcpy(memory_new(size + 1, 1), digits, size);
    double number = 0;
    bool good = (number_parse(word, &number) && number >= 1 && number <= UINT32_MAX &&
                 number == (uint32_t)number) ||
                fail(why, "--session takes numbers from 1, as info shows them, not \"%s\"", word);
    free(word);
    if (good) {
        settings->sessions = memory_resize(settings->sessions, settings->session_count + 1,
                                           sizeof *settings->sessions);
        settings->sessions[settings->session_count++] = (uint32_t)number;
    }
    return good;
}

static bool read_sessions(const arguments *given, convert_settings *settings, failure *why) {
    const char *list;
    for (size_t use = 0; (list = arguments_nth(given, "session", use)) != NULL; use++) {
        do {
            size_t size = strcspn(list, ",");
            if (!add_session(settings, list, size, why)) {
                return false;
            }
            list += size;
        } while (*list++ == ',');
    }
    return true;
}

static bool read_format(const arguments *given, recorder_settings *output, failure *why) {
    const char *name = arguments_text(given, "format", NULL);
    bool is_stdout = strcmp(output->path, "-") == 0;
    if (name) {
        output->format = strcmp(name, "jsonl") == 0    ? CAPTURE_JSONL
                         : strcmp(name, "pcapng") == 0 ? CAPTURE_PCAPNG
                                                       : CAPTURE_PCAP;
    } else if (is_stdout || os_path_kind_of(output->path) == OS_PATH_STREAM) {
        output->format = arguments_has(given, "annotate") ? CAPTURE_PCAPNG : CAPTURE_PCAP;
    } else {
        output->format = file_name_format(output->path);
    }
    if (output->format == CAPTURE_UNNAMED) {
        return fail(why,
                    "cannot tell the format of %s: end its name in .pcap, .pcapng or .jsonl, with "
                    ".zst or .gz to compress it, or give --format",
                    output->path);
    }
    if (output->format != CAPTURE_PCAPNG && arguments_has(given, "annotate")) {
        return fail(why, "%s: --annotate writes comments, which only a .pcapng can hold",
                    output->path);
    }
    return !is_stdout || output->format == CAPTURE_JSONL || !os_is_terminal(stdout) ||
           fail(why, "a capture is not written to a terminal; name a file or pipe it on");
}

static bool read_settings(const arguments *given, convert_settings *settings, failure *why) {
    settings->output.path = arguments_operand(given, arguments_count(given) - 1);
    settings->output.force = arguments_has(given, "force");
    settings->annotate = arguments_has(given, "annotate");
    settings->scrub = arguments_has(given, "scrub");
    settings->keep_secrets = arguments_has(given, "keep-secrets");
    settings->quiet = arguments_has(given, "quiet");
    if (settings->scrub && settings->keep_secrets) {
        return fail(why, "--scrub removes what --keep-secrets keeps; give only one of them");
    }
    const char *game_files = arguments_text(given, "dat", NULL);
    if (game_files && !settings->annotate) {
        return fail(why, "--dat is only for the findings of --annotate");
    }
    settings->world = game_files ? gamedata_open(game_files, why) : NULL;
    return (!game_files || settings->world) &&
           options_read_span(given, &settings->from, &settings->to, why) &&
           options_read_server_port(given, &settings->server_port, why) &&
           rewrite_options_read(given, &settings->rules, why) &&
           read_sessions(given, settings, why) && read_format(given, &settings->output, why);
}

static int run(const arguments *given, failure *why) {
    convert_settings settings = {0};
    bool done = read_settings(given, &settings, why);
    if (done) {
        source_list sources = options_list_sources(given, arguments_count(given) - 1);
        os_stop_watch();
        done = convert(&sources, &settings, why);
        source_list_free(&sources);
    }
    gamedata_close(settings.world);
    rewrite_options_free(&settings.rules);
    free(settings.sessions);
    return done ? EXIT_DONE : EXIT_TROUBLE;
}

static const option convert_options[] = {
    {"session", "N[,N...]", "keep only these sessions, numbered as info shows them", 0},
    {"scrub", NULL, "replace accounts, passwords, addresses and chat, so that it can be published",
     0},
    {"annotate", NULL, "put each packet's messages and findings in its comment, for Wireshark", 0},
    {"dat", "DIR", "for those findings, collide with the world in these game files", 0},
    {"format", "pcap|pcapng|jsonl", "the format of OUT (default: by its name)", 0},
    {"keep-secrets", NULL, "keep the password in a login", 0},
    {"force", NULL, "overwrite OUT if it exists", 0},
    {"quiet", NULL, "print only warnings and errors", 'q'},
    {0},
};

const command command_convert = {
    .name = "convert",
    .summary = "cut, merge, scrub, rewrite or annotate captures, or change their format",
    .operands = "IN... OUT",
    .fewest_operands = 2,
    .most_operands = ANY_NUMBER,
    .description = "Writes the game's datagrams, and no other traffic, to OUT: a .pcap, .pcapng or "
                   ".jsonl, with .zst or .gz to compress it, or - for stdout. Several inputs, "
                   "folders and archives are merged by time.",
    .example = "acscope convert play.pcapng bug.pcap --from 60 --to 75 --scrub\n"
               "acscope convert play.pcap play.pcapng --annotate\n"
               "acscope convert parts/ whole.pcap.zst",
    .options = {convert_options, rewrite_options, span_options, server_port_options},
    .run = run,
};
