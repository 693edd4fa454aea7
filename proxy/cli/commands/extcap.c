/* Wireshark's extcap interface, as its manual page extcap(4) describes it. */
#include "proxy/cli/arguments.h"
#include "proxy/cli/live_run.h"
#include "proxy/cli/relay_options.h"
#include "proxy/support/base/memory.h"
#include "proxy/support/os/stop.h"

#define INTERFACE_NAME "acscope"

extern const command command_proxy;

static const option extcap_options[] = {
    {"extcap-interfaces", NULL, "list the one interface", 0},
    {"extcap-dlts", NULL, "give its link type", 0},
    {"extcap-config", NULL, "list its settings", 0},
    {"extcap-interface", "NAME", "the interface in question: " INTERFACE_NAME, 0},
    {"extcap-version", "[VERSION]", "Wireshark's version, which makes no difference", 0},
    {"extcap-capture-filter", "FILTER", "refused unless empty: use a display filter", 0},
    {"capture", NULL, "run the proxy until the reader of --fifo goes away", 0},
    {"fifo", "PATH", "the pipe to write the capture to", 0},
    {"dat", "DIR", "for findings, collide with the world in these game files", 0},
    {"no-comments", NULL, "write a plain pcap, without messages and findings as comments", 0},
    {"keep-secrets", NULL, "leave passwords in the capture", 0},
    {0},
};

static const char INTERFACES[] =
    "extcap {version=" ACSCOPE_VERSION "}\n"
    "interface {value=" INTERFACE_NAME "}{display=Asheron's Call through the acscope proxy}\n";

static const char LINK_TYPES[] = "dlt {number=1}{name=EN10MB}{display=Ethernet}\n";

static const char SETTINGS[] =
    "arg {number=0}{call=--server}{display=Game server}{type=string}{default=127.0.0.1:9000}"
    "{tooltip=The server's address and login port}\n"
    "arg {number=1}{call=--listen}{display=Listen on}{type=string}{default=127.0.0.1:9100}"
    "{tooltip=Start the client with -h and this address}\n"
    "arg {number=2}{call=--allow}{display=Allowed networks}{type=string}"
    "{tooltip=Needed to listen beyond loopback, such as 192.168.1.0/24}\n"
    "arg {number=3}{call=--delay}{display=Delay each way (ms)}{type=string}{default=0}\n"
    "arg {number=4}{call=--jitter}{display=Jitter (ms)}{type=string}{default=0}\n"
    "arg {number=5}{call=--loss}{display=Loss each way (percent)}{type=string}{default=0}\n"
    "arg {number=6}{call=--keep-secrets}{display=Keep passwords}{type=boolflag}{default=false}\n"
    "arg {number=7}{call=--dat}{display=Folder of the DAT files}{type=string}"
    "{tooltip=Lets findings take the world into account}\n"
    "arg {number=8}{call=--no-comments}{display=No packet "
    "comments}{type=boolflag}{default=false}\n";

static const char NO_FILTERS[] = "capture filters are not supported; use a display filter";

/* The same capture as words for `acscope proxy`. Wireshark leaves out a setting that is at its
 * default, and passes one that the user has cleared as an empty value. */
static arguments *as_proxy_arguments(const arguments *given, failure *why) {
    static const char *const passed[] = {"--server", "--listen", "--allow", "--delay",
                                         "--jitter", "--loss",   "--seed",  "--dat"};
    const char *words[4 + 2 * COUNT_OF(passed)] = {"--quiet", "--server", "127.0.0.1"};
    int count = 3;
    for (size_t i = 0; i < COUNT_OF(passed); i++) {
        const char *value = arguments_text(given, passed[i] + strlen("--"), "");
        if (value[0] != '\0') {
            words[count++] = passed[i];
            words[count++] = value;
        }
    }
    if (arguments_has(given, "keep-secrets")) {
        words[count++] = "--keep-secrets";
    }
    return arguments_parse(&command_proxy, count, words, why);
}

static int relay_into(recorder *pipe, bool annotates, const arguments *given, failure *why) {
    event_outputs outputs;
    if (!event_outputs_open(&outputs, given, NULL, why)) {
        return EXIT_TROUBLE;
    }
    relay *forwarder = relay_options_open(given, why);
    bool complete = false;
    if (forwarder) {
        os_stop_watch();
        live_settings settings = live_run_settings(&outputs, relay_source(forwarder));
        settings.recorder = pipe;
        settings.annotates = annotates;
        settings.serves_reader = true;
        live *running = live_start(&settings);
        live_wait(running);
        complete = live_finish(running, why);
    }
    relay_destroy(forwarder);
    event_outputs_close(&outputs, why);
    return complete ? EXIT_DONE : EXIT_TROUBLE;
}

static int capture(const arguments *given, failure *why) {
    if (!arguments_has(given, "fifo")) {
        fail(why, "--capture needs --fifo");
        return EXIT_TROUBLE;
    }
    /* The pipe is opened first, because Wireshark reports a failure only after it has been. */
    bool annotates = !arguments_has(given, "no-comments");
    recorder_settings settings = {.path = arguments_text(given, "fifo", ""),
                                  .format = annotates ? CAPTURE_PCAPNG : CAPTURE_PCAP};
    recorder *pipe = recorder_create(&settings, why);
    arguments *translated = pipe ? as_proxy_arguments(given, why) : NULL;
    int status = translated ? relay_into(pipe, annotates, translated, why) : EXIT_TROUBLE;
    if (translated) {
        arguments_destroy(translated);
    }
    failure reader_left; /* which is how a capture ordinarily ends */
    recorder_close(pipe, &reader_left);
    return status;
}

static int run(const arguments *given, failure *why) {
    const char *chosen = arguments_text(given, "extcap-interface", INTERFACE_NAME);
    bool has_filter = arguments_text(given, "extcap-capture-filter", "")[0] != '\0';
    if (strcmp(chosen, INTERFACE_NAME) != 0) {
        fail(why, "there is no interface \"%s\", only " INTERFACE_NAME, chosen);
        return EXIT_TROUBLE;
    }
    if (arguments_has(given, "capture")) {
        if (has_filter) {
            fail(why, "%s", NO_FILTERS);
            return EXIT_TROUBLE;
        }
        return capture(given, why);
    }
    if (arguments_has(given, "extcap-dlts")) {
        fputs(LINK_TYPES, stdout);
    } else if (arguments_has(given, "extcap-config")) {
        fputs(SETTINGS, stdout);
    } else if (has_filter) { /* any line on stdout marks the filter as invalid */
        puts(NO_FILTERS);
    } else if (!arguments_has(given, "extcap-capture-filter")) {
        fputs(INTERFACES, stdout);
    }
    return EXIT_DONE;
}

const command command_extcap = {
    .name = "extcap",
    .summary = "offer the proxy to Wireshark as a capture interface",
    .operands = "",
    .description = "Link or copy acscope into Wireshark's extcap folder, and Wireshark runs this "
                   "itself. Starting a capture on the interface \"acscope\" starts the proxy.",
    .example = "acscope extcap --extcap-interfaces",
    .options = {extcap_options, relay_address_options, relay_link_options},
    .run = run,
};
