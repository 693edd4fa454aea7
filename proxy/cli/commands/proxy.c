#include "proxy/cli/live_run.h"
#include "proxy/cli/relay_options.h"
#include "proxy/cli/rewrite_options.h"
#include "proxy/events/rewrite/in_flight.h"
#include "proxy/support/os/stop.h"

static void announce(const relay *forwarder) {
    const relay_settings *settings = relay_settings_of(forwarder);
    endpoint_name listen = endpoint_format(&settings->listen);
    const impairment_settings *link = &settings->link;
    text lines = {0};
    text_printf(&lines, "listening on %s and %u, for the server at %s\n", listen.text,
                settings->listen.port + 1U, endpoint_format(&settings->server).text);
    if (impairment_is_wanted(link)) {
        text_printf(&lines, "each way: %g ms of delay, %g ms of jitter, %g%% loss\n",
                    (double)link->delay / 1000, (double)link->jitter / 1000, link->loss * 100);
    }
    notice("%s", text_string(&lines));
    text_free(&lines);
    relay_options_invite(&settings->listen);
}

static int run(const arguments *given, failure *why) {
    rule_list rules = {0};
    in_flight *editing = NULL;
    relay *forwarder =
        rewrite_options_read(given, &rules, why) ? relay_options_open(given, why) : NULL;
    if (forwarder && rules.count > 0) {
        editing = in_flight_create(&rules, relay_settings_of(forwarder)->server.port);
        relay_set_editor(forwarder, in_flight_editor(editing));
    }
    event_outputs outputs;
    int status = EXIT_TROUBLE;
    if (forwarder && event_outputs_open(&outputs, given, NULL, why)) {
        os_stop_watch();
        announce(forwarder);
        inspector_set_address(outputs.inspector,
                              endpoint_format(&relay_settings_of(forwarder)->listen).text);
        status = live_run(&outputs, relay_source(forwarder), why);
    }
    relay_destroy(forwarder);
    in_flight_destroy(editing);
    rewrite_options_free(&rules);
    return status;
}

const command command_proxy = {
    .name = "proxy",
    .summary = "relay between game clients and a server, and show what passes",
    .operands = "--server HOST:PORT",
    .description = "Point the client at the proxy instead of the server. Every byte is forwarded "
                   "unchanged unless --rewrite asks, and forwarding never waits for the disk or "
                   "the screen. Enter sets a "
                   "marker, and Ctrl-C finishes the files and prints a summary.",
    .example = "acscope proxy --server 127.0.0.1:9000 --record session.pcap.zst --compare\n"
               "acscope proxy --server 127.0.0.1:9000 --delay 80 --jitter 20 --loss 2",
    .options = {relay_address_options, relay_link_options, rewrite_options, event_options},
    .run = run,
};
