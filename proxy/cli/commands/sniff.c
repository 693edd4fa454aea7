#include "proxy/cli/live_run.h"
#include "proxy/support/base/json.h"
#include "proxy/support/base/unicode.h"
#include "proxy/support/os/stop.h"
#include "proxy/traffic/capture/sniffer.h"

static const option sniff_options[] = {
    {"interface", "IFACE", "the interface to watch (Linux: all; Windows: loopback)", 'i'},
    {"list", NULL, "name the interfaces, and stop", 0},
    {0},
};

static void add_text_line(void *context, const char *name, const char *description) {
    text *out = context;
    text_printf(out, description[0] ? "%-16s  " : "%s", name);
    text_add_printable(out, description, strlen(description));
    text_add_char(out, '\n');
}

static void add_json_line(void *context, const char *name, const char *description) {
    text *out = context;
    json_open_line(out, "interface");
    json_string(out, "name", name);
    json_string(out, "description", description);
    text_add(out, "}\n");
}

static int list_interfaces(const arguments *given, failure *why) {
    bool as_json = strcmp(arguments_text(given, "format", "text"), "jsonl") == 0;
    text lines = {0};
    bool listed = sniffer_list_interfaces(as_json ? add_json_line : add_text_line, &lines, why);
    fputs(text_string(&lines), stdout);
    text_free(&lines);
    return listed ? EXIT_DONE : EXIT_TROUBLE;
}

static int run(const arguments *given, failure *why) {
    if (arguments_has(given, "list")) {
        return list_interfaces(given, why);
    }
    long long server_port = 0;
    if (!arguments_integer(given, "server-port", 1, UINT16_MAX, &server_port, why)) {
        return EXIT_TROUBLE;
    }
    sniffer *watcher =
        sniffer_create(arguments_text(given, "interface", NULL), (uint16_t)server_port, why);
    event_outputs outputs;
    int status = EXIT_TROUBLE;
    if (watcher && event_outputs_open(&outputs, given, NULL, why)) {
        os_stop_watch();
        notice("watching %s", sniffer_interface(watcher));
        status = live_run(&outputs, sniffer_source(watcher), why);
    }
    sniffer_destroy(watcher);
    return status;
}

const command command_sniff = {
    .name = "sniff",
    .summary = "show the game's traffic on a network interface, without relaying it",
    .operands = "",
    .description = "The client connects to its server as usual, and other traffic is neither shown "
                   "nor recorded. Capturing needs root or CAP_NET_RAW on Linux, and Npcap on "
                   "Windows.",
    .example = "acscope sniff -i lo --server-port 9000 --record session.pcap",
    .options = {sniff_options, event_options},
    .run = run,
};
