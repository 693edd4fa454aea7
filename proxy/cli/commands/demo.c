#include "proxy/cli/live_run.h"
#include "proxy/run/sim/simulation.h"
#include "proxy/support/os/address.h"
#include "proxy/support/os/file.h"
#include "proxy/support/os/stop.h"
#include "proxy/traffic/relay/relay.h"

enum { WORD_LIMIT = 16, NAMES_TRIED = 10000 };

typedef struct demonstration {
    const arguments *given;
    const char *fault;
    sim_setup players;
    text recording; /* its path */
} demonstration;

/* A gap between the steps, once all that came before has been shown. */
static void end_step(void) {
    fflush(stdout);
    fputc('\n', stderr);
}

/* Without --record, the first of acscope-demo.pcap, acscope-demo-2.pcap and so on that is free. */
static bool begin_recording(demonstration *self, event_outputs *outputs, failure *why) {
    if (outputs->recorder != NULL) {
        text_add(&self->recording, recorder_path(outputs->recorder));
        return true;
    }
    text_add(&self->recording, "acscope-demo.pcap");
    for (int number = 2; number <= NAMES_TRIED && !arguments_has(self->given, "force") &&
                         os_path_kind_of(text_string(&self->recording)) != OS_PATH_MISSING;
         number++) {
        self->recording.size = 0;
        text_printf(&self->recording, "acscope-demo-%d.pcap", number);
    }
    recorder_settings settings = {.path = text_string(&self->recording),
                                  .force = arguments_has(self->given, "force")};
    outputs->recorder = recorder_create(&settings, why);
    return outputs->recorder != NULL ||
           fail(why, "%s; --record FILE puts the recording elsewhere", why->text);
}

static void introduce(demonstration *self, const relay_settings *route) {
    notice(
        "1 of 3, live: a scripted client plays for %.0f s through the proxy on %s, against a "
        "stand-in server on %s.\nIt runs one lap correctly, and the second with a planted fault: "
        "%s.",
        self->players.client.duration, endpoint_format(&route->listen).text,
        endpoint_format(&route->server).text, self->fault);
}

static bool play_through(demonstration *self, simulation *sim, relay *forwarder, failure *why) {
    event_outputs outputs;
    if (!simulation_connect(sim, relay_settings_of(forwarder)->listen, why) ||
        !event_outputs_open(&outputs, self->given, NULL, why)) {
        return false;
    }
    bool is_done = begin_recording(self, &outputs, why);
    if (is_done) {
        os_stop_watch();
        introduce(self, relay_settings_of(forwarder));
        live_settings settings = live_run_settings(&outputs, relay_source(forwarder));
        live *watching = live_start(&settings);
        is_done = simulation_run(sim, 0, why);
        is_done = live_finish(watching, why) && is_done;
    }
    return event_outputs_close(&outputs, why) && is_done;
}

static bool play_live(demonstration *self, failure *why) {
    simulation *sim = simulation_create(&(simulation_settings){.setup = &self->players});
    relay_settings route = {.listen = os_address_loopback(0), .server = os_address_loopback(0)};
    relay *forwarder =
        simulation_listen(sim, &route.server, why) ? relay_create(&route, why) : NULL;
    bool is_done = forwarder != NULL && play_through(self, sim, forwarder, why);
    relay_destroy(forwarder);
    simulation_destroy(sim);
    return is_done;
}

/* Shows a command line and runs it. `words` ends with NULL, and is followed by the recording and by
 * those of the user's options that bear on it. */
static int run_on_recording(demonstration *self, const char *const *words) {
    static const char *const passed_on[][2] = {{"format", "--format"}, {"dat", "--dat"}};
    const char *line[WORD_LIMIT] = {words[0], text_string(&self->recording)};
    int count = 2;
    for (words++; *words != NULL; words++) {
        line[count++] = *words;
    }
    for (size_t i = 0; i < sizeof passed_on / sizeof *passed_on; i++) {
        if (arguments_has(self->given, passed_on[i][0])) {
            line[count++] = passed_on[i][1];
            line[count++] = arguments_text(self->given, passed_on[i][0], "");
        }
    }
    fputs("$ acscope", stderr);
    for (int i = 0; i < count; i++) {
        fprintf(stderr, strchr(line[i], ' ') != NULL ? " \"%s\"" : " %s", line[i]);
    }
    fputc('\n', stderr);
    return command_run(count, line);
}

static bool replay(demonstration *self, failure *why) {
    end_step();
    notice("2 of 3, replay: which keys did the client say that it held?");
    const char *const words[] = {"replay", "--filter", "name == MoveToState", NULL};
    return run_on_recording(self, words) == EXIT_DONE ||
           fail(why, "the recording could not be replayed");
}

static bool compare_laps(demonstration *self, failure *why) {
    char lap[16];
    snprintf(lap, sizeof lap, "%g", self->players.client.role.fault.from);
    end_step();
    notice("3 of 3, compare: predicted against reported positions. First, the clean lap.");
    const char *const clean[] = {"compare", "--to", lap, "--fail-on", "fault", NULL};
    if (run_on_recording(self, clean) != EXIT_DONE) {
        return fail(why, "the comparison did not pass the clean lap");
    }
    end_step();
    notice("and now the lap with the fault.");
    const char *const faulty[] = {"compare", "--from", lap, "--fail-on", self->fault, NULL};
    if (run_on_recording(self, faulty) != EXIT_MATCHED) {
        return fail(why, "the comparison did not catch the planted fault");
    }
    end_step();
    notice("the planted fault was caught: %s. To look at it in a browser:\nacscope replay %s --ui",
           self->fault, text_string(&self->recording));
    return true;
}

static int run(const arguments *given, failure *why) {
    if (strcmp(arguments_text(given, "record", ""), "-") == 0 ||
        arguments_has(given, "rotate-size") || arguments_has(given, "rotate-time")) {
        fail(why, "the demo replays its recording, which must be one file");
        return EXIT_TROUBLE;
    }
    demonstration self = {
        .given = given,
        .fault = arguments_text(given, "fault", finding_kind_name(FINDING_UNDECLARED_SIDESTEP)),
    };
    sim_setup_request request = {.fault = self.fault,
                                 .dat_folder = arguments_text(given, "dat", NULL)};
    if (!sim_setup_open(&self.players, &request, why)) {
        return EXIT_TROUBLE;
    }
    bool is_done = play_live(&self, why) &&
                   (os_stop_requested() || (replay(&self, why) && compare_laps(&self, why)));
    sim_setup_close(&self.players);
    text_free(&self.recording);
    return is_done ? EXIT_DONE : EXIT_TROUBLE;
}

static const option options[] = {
    {"fault", SIM_FAULT_NAMES, "the fault to plant (default: undeclared-sidestep)", 0},
    {0},
};

const command command_demo = {
    .name = "demo",
    .summary = "watch a simulated session through the real proxy, then replay and compare it",
    .description = "It needs no game, no server and no files, uses free loopback ports, and takes "
                   "about 20 seconds. The recording is left in the current folder as "
                   "acscope-demo.pcap, or under the next free number.",
    .example = "acscope demo\n"
               "acscope demo --fault airborne-drift --ui",
    .options = {options, event_options},
    .run = run,
};
