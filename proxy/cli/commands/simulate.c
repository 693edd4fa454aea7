#include "proxy/cli/credential.h"
#include "proxy/cli/relay_options.h"
#include "proxy/run/sim/simulation.h"
#include "proxy/support/base/json.h"
#include "proxy/support/os/address.h"
#include "proxy/support/os/stop.h"

enum { LONGEST_DURATION = 7 * 24 * 3600 /* seconds */, USUAL_SEED = 1 };

static bool refuse_together(const arguments *given, const char *one, const char *other,
                            failure *why) {
    return !arguments_has(given, one) || !arguments_has(given, other) ||
           fail(why, "--%s and --%s cannot be used together", one, other);
}

static bool has_client(const arguments *given) {
    return arguments_has(given, "server") || !arguments_has(given, "listen");
}

static bool has_server(const arguments *given) {
    return arguments_has(given, "listen") || !arguments_has(given, "server");
}

/* An option that the sides being run would silently ignore is a mistake. */
static bool check_sides(const arguments *given, failure *why) {
    static const char *const clients_own[] = {"record", "scenario", "delay",    "jitter",
                                              "loss",   "account",  "password", NULL};
    for (const char *const *name = clients_own; *name != NULL; name++) {
        if (!has_client(given) && arguments_has(given, *name)) {
            return fail(why, "--%s is for the client, and --listen alone runs only the server",
                        *name);
        }
    }
    if (!has_server(given) && arguments_has(given, "start")) {
        return fail(why, "--start is for the server, and --server alone runs only the client");
    }
    const char *fault = arguments_text(given, "fault", NULL);
    bool is_servers = fault != NULL && strcmp(fault, finding_kind_name(FINDING_SNAP_BACK)) == 0;
    return fault == NULL || (is_servers ? has_server(given) : has_client(given)) ||
           fail(why, "--fault %s is planted by the %s, which is not being run", fault,
                is_servers ? "server" : "client");
}

static bool check_usage(const arguments *given, failure *why) {
    if (arguments_has(given, "instant") && !arguments_has(given, "record")) {
        return fail(why, "--instant only writes a capture: say where, with --record FILE");
    }
    return refuse_together(given, "instant", "server", why) &&
           refuse_together(given, "instant", "listen", why) &&
           refuse_together(given, "scenario", "script", why) && check_sides(given, why);
}

static bool read_request(const arguments *given, sim_setup_request *request,
                         impairment_settings *link, failure *why) {
    if (!relay_options_read_link(given, link, why)) {
        return false;
    }
    link->seed = arguments_has(given, "seed") ? link->seed : USUAL_SEED;
    *request = (sim_setup_request){
        .scenario = arguments_text(given, "scenario", NULL),
        .script_path = arguments_text(given, "script", NULL),
        .dat_folder = arguments_text(given, "dat", NULL),
        .fault = arguments_text(given, "fault", NULL),
        .start = arguments_text(given, "start", NULL),
        .seed = ~link->seed, /* so that the keys pressed do not follow the datagrams lost */
    };
    return arguments_number(given, "duration", 0.1, LONGEST_DURATION, &request->duration, why);
}

/* Leaves `where` alone if the option was not given. */
static bool read_address(const arguments *given, const char *name, endpoint *where, failure *why) {
    const char *word = arguments_text(given, name, NULL);
    return word == NULL || relay_options_read_address(name, word, USUAL_SERVER_PORT, where, why);
}

static bool open_sockets(simulation *sim, const arguments *given, failure *why) {
    endpoint address = os_address_loopback(0);
    if (has_server(given)) {
        if (!read_address(given, "listen", &address, why) ||
            !simulation_listen(sim, &address, why)) {
            return false;
        }
        notice("the stand-in server is listening on %s and %u", endpoint_format(&address).text,
               address.port + 1U);
    }
    return !has_client(given) ||
           (read_address(given, "server", &address, why) && simulation_connect(sim, address, why));
}

static void add_summary_json(text *out, simulation_summary summary) {
    json_open_line(out, "simulation");
    json_seconds(out, "duration", summary.duration);
    json_integer(out, "datagrams", (int64_t)summary.datagrams);
    json_integer(out, "messages", (int64_t)summary.messages);
    json_integer(out, "lost", (int64_t)summary.lost);
    json_integer(out, "resent", (int64_t)summary.resent);
    json_integer(out, "rejected", (int64_t)summary.rejected);
    text_add(out, "}\n");
}

static void print_summary(const arguments *given, simulation_summary summary) {
    text out = {0};
    if (strcmp(arguments_text(given, "format", "text"), "jsonl") == 0) {
        add_summary_json(&out, summary);
    } else {
        text_printf(&out,
                    "simulated %.1f s: %llu datagrams, %llu messages; %llu lost, %llu resent, "
                    "%llu rejected\n",
                    (double)summary.duration / MICROSECONDS_PER_SECOND,
                    (unsigned long long)summary.datagrams, (unsigned long long)summary.messages,
                    (unsigned long long)summary.lost, (unsigned long long)summary.resent,
                    (unsigned long long)summary.rejected);
    }
    bool stdout_is_taken = strcmp(arguments_text(given, "record", ""), "-") == 0;
    fputs(text_string(&out), stdout_is_taken ? stderr : stdout);
    text_free(&out);
}

/* Closes the recorder, or discards it if the simulation never began. */
static bool simulate(const arguments *given, const simulation_settings *settings, double duration,
                     failure *why) {
    simulation *sim = simulation_create(settings);
    bool is_instant = arguments_has(given, "instant");
    os_stop_watch();
    if (!is_instant && !open_sockets(sim, given, why)) {
        recorder_discard(settings->recorder);
        simulation_destroy(sim);
        return false;
    }
    bool has_run = is_instant
                       ? simulation_run_virtual(sim, why)
                       : simulation_run(sim, (int64_t)(duration * MICROSECONDS_PER_SECOND), why);
    bool is_done = recorder_close(settings->recorder, why) && has_run;
    if (is_done) {
        print_summary(given, simulation_summarize(sim));
    }
    simulation_destroy(sim);
    return is_done;
}

static int run(const arguments *given, failure *why) {
    sim_setup_request request;
    sim_setup players;
    credential account;
    credential password;
    simulation_settings settings = {.setup = &players};
    if (!check_usage(given, why) || !read_request(given, &request, &settings.link, why) ||
        !credential_read(&account, "account", arguments_text(given, "account", SIM_CREDENTIAL),
                         why) ||
        !credential_read(&password, "password", arguments_text(given, "password", SIM_CREDENTIAL),
                         why) ||
        !sim_setup_open(&players, &request, why)) {
        return EXIT_TROUBLE;
    }
    if (!has_client(given)) {
        players.server.game.fault.from = 0; /* it cannot know how long a client will play */
    }
    players.client.account = account.cp1252;
    players.client.password = password.cp1252;
    recorder_settings recording = {.path = arguments_text(given, "record", NULL),
                                   .force = arguments_has(given, "force")};
    if (recording.path != NULL) {
        settings.recorder = recorder_create(&recording, why);
    }
    bool is_done = (recording.path == NULL || settings.recorder != NULL) &&
                   simulate(given, &settings, request.duration, why);
    sim_setup_close(&players);
    return is_done ? EXIT_DONE : EXIT_TROUBLE;
}

static const option play_options[] = {
    {"scenario", SCENARIO_NAMES, "what the player does (default: tour)", 0},
    {"script", "FILE", "play this `predict` script instead", 0},
    {"duration", "SECONDS", "play for this long, repeating the scenario", 0},
    {"fault", SIM_FAULT_NAMES, "plant a fault for `compare` to find", 0},
    {"dat", "DIR", "move through these game files' world, with their gait", 0},
    {"start", "CELL,X,Y[,Z[,HEADING]]", "where the players enter the world", 0},
    {0},
};

static const option wiring_options[] = {
    {"listen", "ADDR:PORT", "run the server here; by itself, run no client", 0},
    {"server", "HOST:PORT", "run the client against this; by itself, run no server", 0},
    {"account", "NAME", "the client's account (default: simulated)", 0},
    {"password", "WORD", "its password, which is never recorded", 0},
    {"instant", NULL, "use a virtual clock and no sockets: write the capture at once", 0},
    {"record", "FILE", "record the client's datagrams as a pcap; .zst compresses", 0},
    {"force", NULL, "overwrite an existing recording", 0},
    {"format", "text|jsonl", "how to print the summary", 0},
    {0},
};

const command command_simulate = {
    .name = "simulate",
    .summary = "run a scripted client, a stand-in server, or both",
    .description = "They speak the game's protocol over UDP, and acscope's physics moves the "
                   "players. With neither --listen nor --server, both run on free loopback ports. "
                   "With both options, the client can reach the server through a proxy.",
    .example = "acscope simulate --instant --fault undeclared-sidestep --record bad.pcap\n"
               "acscope simulate --listen 127.0.0.1:9000 --server 127.0.0.1:9100\n"
               "acscope simulate --instant --scenario wander --duration 3600 --record hour.pcap",
    .options = {play_options, wiring_options, relay_link_options},
    .run = run,
};
