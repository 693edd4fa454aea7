#include "proxy/cli/live_run.h"

#include "proxy/support/os/terminal.h"

live_settings live_run_settings(const event_outputs *outputs, live_source source) {
    return (live_settings){.source = source,
                           .pipeline = outputs->settings,
                           .recorder = outputs->recorder,
                           .timeline = outputs->timeline,
                           .inspector = outputs->inspector,
                           .tui = outputs->tui};
}

int live_run(event_outputs *outputs, live_source source, failure *why) {
    if (os_is_terminal(stdin) && !outputs->tui) {
        notice("Enter sets a marker, with any note typed before it; Ctrl-C stops");
    }
    live_settings settings = live_run_settings(outputs, source);
    settings.enter_sets_marker = true;
    live *running = live_start(&settings);
    live_wait(running);
    failure losses;
    bool complete = live_finish(running, &losses);
    if (!complete) {
        notice("%s", losses.text);
    }
    return event_outputs_close(outputs, why) && complete ? EXIT_DONE : EXIT_TROUBLE;
}
