#include "proxy/cli/live_run.h"
#include "proxy/cli/relay_options.h"
#include "proxy/support/os/address.h"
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
    if (os_address_is_any(&settings->listen)) {
        snprintf(listen.text, sizeof listen.text, "THIS-MACHINE:%u", settings->listen.port);
    }
    text_printf(&lines, "start the client with: acclient.exe -a ACCOUNT -v PASSWORD -h %s\n",
                listen.text);
    notice("%s", text_string(&lines));
    text_free(&lines);
}

static int run(const arguments *given, failure *why) {
    relay *forwarder = relay_options_open(given, why);
    event_outputs outputs;
    int status = EXIT_TROUBLE;
    if (forwarder && event_outputs_open(&outputs, given, NULL, why)) {
        os_stop_watch();
        announce(forwarder);
        status = live_run(&outputs, relay_source(forwarder), why);
    }
    relay_destroy(forwarder);
    return status;
}

const command command_proxy = {
    .name = "proxy",
    .summary = "relay between game clients and a server, and show what passes",
    .operands = "--server HOST:PORT",
    .description = "Point the client at the proxy instead of the server. Every byte is forwarded "
                   "unchanged, and forwarding never waits for the disk or the screen. Enter sets a "
                   "marker, and Ctrl-C finishes the files and prints a summary.",
    .example = "acscope proxy --server 127.0.0.1:9000 --record session.pcap.zst --compare\n"
               "acscope proxy --server 127.0.0.1:9000 --delay 80 --jitter 20 --loss 2",
    .options = {relay_address_options, relay_link_options, event_options},
    .run = run,
};
