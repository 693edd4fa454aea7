#include <stdlib.h>

#include "proxy/cli/credential.h"
#include "proxy/cli/live_run.h"
#include "proxy/cli/offline_options.h"
#include "proxy/cli/relay_options.h"
#include "proxy/cli/rewrite_options.h"
#include "proxy/cli/verdict_options.h"
#include "proxy/run/play/playback.h"
#include "proxy/run/play/scripts.h"
#include "proxy/support/base/memory.h"
#include "proxy/support/os/address.h"
#include "proxy/support/os/keys.h"
#include "proxy/support/os/stop.h"

#define PASSWORD_VARIABLE "ACSCOPE_PASSWORD"

/* All that a run holds. Starts zeroed. */
typedef struct production {
    catalogue *layouts;
    playlist recorded, lender;
    cue_list cues;
    int64_t from;
    double speed;
    rule_list rules;
    playback *playing;
    endpoint listen;
    credential account, password;
} production;

static bool check_side(const arguments *given, bool is_server, failure *why) {
    static const char *const servers_own[] = {"listen", "allow", "login", "follow", NULL};
    static const char *const clients_own[] = {"server",   "account",    "password", "character",
                                              "teleport", "iterations", "fail-on",  NULL};
    if (!arguments_has(given, "as")) {
        return fail(why, "say which side to play: --as server, or --as client");
    }
    for (const char *const *name = is_server ? clients_own : servers_own; *name; name++) {
        if (arguments_has(given, *name)) {
            return fail(why, "--%s is for --as %s", *name, is_server ? "client" : "server");
        }
    }
    return true;
}

static bool read_recordings(production *self, const arguments *given, failure *why) {
    playlist_request request = {.path = arguments_operand(given, 0),
                                .layouts = self->layouts,
                                .ignore_checksums = arguments_has(given, "ignore-checksums")};
    long long session = 0;
    if (!arguments_number(given, "speed", 0.01, 10000, &self->speed, why) ||
        !arguments_integer(given, "session", 1, UINT32_MAX, &session, why) ||
        !options_read_span(given, &self->from, &request.to, why)) {
        return false;
    }
    request.session = (uint32_t)session;
    const char *lender = arguments_text(given, "login", NULL);
    return options_read_server_port(given, &request.server_port, why) &&
           playlist_read(&self->recorded, &request, why) &&
           (!lender ||
            playlist_read(&self->lender,
                          &(playlist_request){.path = lender, .layouts = self->layouts}, why));
}

static bool prepare_server(production *self, const arguments *given, failure *why) {
    allow_list allowed = {0};
    server_script_request request = {.follows = arguments_has(given, "follow"),
                                     .lender =
                                         arguments_has(given, "login") ? &self->lender : NULL};
    if (!relay_options_read_allowed(given, &allowed, why) ||
        !relay_options_read_address("listen", arguments_text(given, "listen", "127.0.0.1"),
                                    USUAL_SERVER_PORT, &self->listen, why) ||
        !read_recordings(self, given, why)) {
        return false;
    }
    request.from = self->from;
    as_server server = {.cues = &self->cues,
                        .server_clock = self->recorded.server_clock,
                        .follows = request.follows};
    if (server_script_write(&self->cues, &self->recorded, &request, why)) {
        self->playing = playback_as_server(&server, &self->listen, &allowed, why);
    }
    return self->playing != NULL;
}

static bool read_iterations(const char *word, uint32_t *iterations, failure *why) {
    const char *at = word;
    for (size_t i = 0; i < CLIENT_SCRIPT_DATA_FILES; i++) {
        char *end = NULL;
        unsigned long number = strtoul(at, &end, 10);
        if (number < 2 || number > INT32_MAX ||
            *end != (i + 1 < CLIENT_SCRIPT_DATA_FILES ? ',' : '\0')) {
            return fail(why, "--iterations takes three numbers, such as 2072,982,994, not \"%s\"",
                        word);
        }
        iterations[i] = (uint32_t)number;
        at = end + 1;
    }
    return true;
}

static bool prepare_client(production *self, const arguments *given, failure *why) {
    const char *server = arguments_text(given, "server", NULL);
    const char *account = arguments_text(given, "account", NULL);
    const char *password = arguments_text(given, "password", getenv(PASSWORD_VARIABLE));
    const char *listed = arguments_text(given, "iterations", NULL);
    if (!server || !account || !password) {
        return fail(why, "--as client needs %s",
                    !server    ? "--server HOST:PORT"
                    : !account ? "--account"
                               : "--password, or " PASSWORD_VARIABLE " in the environment");
    }
    uint32_t iterations[CLIENT_SCRIPT_DATA_FILES];
    as_client_settings client = {.cues = &self->cues,
                                 .recorded = &self->recorded,
                                 .account = self->account.cp1252,
                                 .password = self->password.cp1252,
                                 .character = arguments_text(given, "character", NULL),
                                 .teleports = arguments_has(given, "teleport")};
    if (!relay_options_read_address("server", server, USUAL_SERVER_PORT, &client.server, why) ||
        !credential_read(&self->account, "account", account, why) ||
        !credential_read(&self->password, "password", password, why) ||
        (listed && !read_iterations(listed, iterations, why)) ||
        !read_recordings(self, given, why)) {
        return false;
    }
    client_script_request request = {self->from, client.teleports, listed ? iterations : NULL};
    if (client_script_write(&self->cues, &self->recorded, &request, &client.stay, why)) {
        self->playing = playback_as_client(&client, why);
    }
    return self->playing != NULL;
}

/* Returns whether it was all played and written. */
static bool perform(production *self, event_outputs *outputs, pipeline *judge, failure *why) {
    rewriter editing = {.rules = &self->rules};
    playback_settings how = {.speed = self->speed,
                             .editing = self->rules.count > 0 ? &editing : NULL,
                             .judge = judge,
                             .takes_keys = !outputs->tui && os_keys_begin(),
                             .screen = outputs->tui};
    if (how.takes_keys) {
        notice("space pauses, %sCtrl-C stops", judge ? "" : "t skips to the next teleport, ");
    }
    live_settings settings = live_run_settings(outputs, playback_source(self->playing, how));
    live *running = live_start(&settings);
    live_wait(running);
    if (how.takes_keys) {
        os_keys_end();
    }
    bool is_complete = live_finish(running, why);
    if (how.editing) {
        text summary = {0};
        rewriter_add_summary(&editing, &summary);
        notice("%s", text_string(&summary));
        text_free(&summary);
    }
    rewriter_free(&editing);
    return is_complete;
}

static int play_server(production *self, event_outputs *outputs, failure *why) {
    notice("playing %s as the server, listening on %s and %u", self->recorded.path,
           endpoint_format(&self->listen).text, self->listen.port + 1U);
    relay_options_invite(&self->listen);
    return perform(self, outputs, NULL, why) ? EXIT_DONE : EXIT_TROUBLE;
}

/* The recorded client's own faults are left out unless --fail-on names them: they are not the
 * server's, and any --speed but 1 would give it some. */
static int give_verdict(const verdict *whole, const fail_on *wanted, const pipeline_settings *shown,
                        failure *why) {
    verdict answers = *whole;
    answers.causes = memory_new(whole->cause_count + 1, sizeof *answers.causes);
    answers.cause_count = 0;
    bool asks_of_client = false;
    for (size_t i = 0; i < whole->cause_count; i++) {
        const verdict_cause *each = &whole->causes[i];
        if (each->blame != BLAME_CLIENT || wanted->kinds[each->kind]) {
            asks_of_client |= each->blame == BLAME_CLIENT;
            answers.causes[answers.cause_count++] = *each;
        }
    }
    for (verdict_topic topic = CHECK_RAW_STATE; topic < CHECK_MOTION_RELAY && !asks_of_client;
         topic++) {
        answers.checks[topic] = (verdict_check){0};
    }
    if (verdict_is_shown(shown)) {
        verdict_print(&answers, NULL, shown->format);
    }
    int status = fail_on_status(wanted, &answers, why);
    free(answers.causes);
    return status;
}

static int play_client(production *self, event_outputs *outputs, const fail_on *wanted,
                       failure *why) {
    compare_settings comparison = outputs->settings.comparison;
    comparison.trace = (byte_sink){0}; /* these two belong to the thread that shows events */
    comparison.watcher = NULL;
    pipeline *judge = pipeline_create(
        &(pipeline_settings){.layouts = self->layouts, .compare = true, .comparison = comparison});
    bool is_played = perform(self, outputs, judge, why);
    pipeline_finish(judge);
    int status = is_played ? give_verdict(comparer_verdict(pipeline_comparer(judge)), wanted,
                                          &outputs->settings, why)
                           : EXIT_TROUBLE;
    pipeline_destroy(judge);
    return status;
}

static int run(const arguments *given, failure *why) {
    bool is_server = strcmp(arguments_text(given, "as", ""), "server") == 0;
    production self = {.layouts = catalogue_create(), .speed = 1};
    self.cues.layouts = self.layouts;
    fail_on wanted = {0};
    event_outputs outputs;
    int status = EXIT_TROUBLE;
    if ((self.layouts || fail(why, "out of memory")) && check_side(given, is_server, why) &&
        fail_on_read(given, &wanted, why) && rewrite_options_read(given, &self.rules, why) &&
        (is_server ? prepare_server : prepare_client)(&self, given, why) &&
        event_outputs_open(&outputs, given, NULL, why)) {
        outputs.settings.server_port = 0; /* --server-port is about the recording */
        os_stop_watch();
        status = is_server ? play_server(&self, &outputs, why)
                           : play_client(&self, &outputs, &wanted, why);
        status = event_outputs_close(&outputs, why) ? status : EXIT_TROUBLE;
    }
    playback_destroy(self.playing);
    cue_list_free(&self.cues);
    cue_list_free(&self.recorded.messages);
    cue_list_free(&self.lender.messages);
    rewrite_options_free(&self.rules);
    catalogue_destroy(self.layouts);
    return status;
}

static const option play_options[] = {
    {"as", "server|client", "the side to play", 0},
    {"speed", "N", "play N times as fast as it was recorded", 0},
    {"session", "N", "play the login that has this session (default: the busiest)", 0},
    {"listen", "ADDR:PORT",
     "as server: where clients log in (127.0.0.1:9000); port 0 picks a free pair", 0},
    {"allow", "CIDR", "as server: who may connect; needed to listen beyond loopback", 0},
    {"login", "FILE", "as server: borrow this recording's character, if FILE has no login", 0},
    {"follow", NULL, "as server: lead the viewer's body where the recorded player went", 0},
    {"server", "HOST:PORT", "as client: the server's login port", 0},
    {"account", "NAME", "as client: the account", 0},
    {"password", "WORD", "as client: its password (default: $" PASSWORD_VARIABLE ")", 0},
    {"character", "NAME", "as client: whom to play (default: the recorded name, else the first)",
     0},
    {"teleport", NULL, "as client: first go to where the recording began, by @teleloc", 0},
    {"iterations", "PORTAL,CELL,LANGUAGE", "as client: those of the server's data files", 0},
    {0},
};

const command command_play = {
    .name = "play",
    .summary = "play one side of a recording to a real client or server",
    .operands = "FILE --as server|client",
    .fewest_operands = 1,
    .most_operands = 1,
    .description =
        "As the server, it lets any client log in with any password and sends it the "
        "recorded messages at the recorded pace, from the start at each login. As the "
        "client, it logs in, sends the recorded actions, and ends with the verdict on "
        "the server's answers. Space pauses; as the server, t skips to the next teleport.",
    .example =
        "acscope play jump.pcap --as server --from 95 --follow\n"
        "acscope play jump.pcap --as client --server 127.0.0.1:9000 --account dev --fail-on fault",
    .options = {play_options, span_options, verdict_options, rewrite_options, event_options},
    .run = run,
};
