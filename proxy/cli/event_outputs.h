/* The files, the page and the pipeline settings of a command that shows events. */
#pragma once

#include "proxy/cli/command.h"
#include "proxy/run/pipeline/pipeline.h"
#include "proxy/show/inspector/inspector.h"
#include "proxy/show/tui/tui.h"
#include "proxy/support/files/output_file.h"
#include "proxy/traffic/record/recorder.h"

typedef struct event_outputs {
    /* Ready for pipeline_create. `screen` writes to stdout (unless --quiet), `timeline` to its
     * file and `observer` to the page; a caller may put its own queue in front of any of them. */
    pipeline_settings settings;
    recorder *recorder;    /* or NULL. The caller feeds it */
    output_file *timeline; /* or NULL */
    inspector *inspector;  /* or NULL. Made for --ui, which it is already serving, and --report */
    tui *tui;              /* or NULL */
    event_sink page;       /* the inspector's, when both watch */
    text filter_source;
    catalogue *layouts; /* these four are what `settings` borrows */
    filter *filter;
    columns *columns;
    gamedata *game_files;
    bool serves_after_end;
    bool is_offline;
} event_outputs;

/* `source` is the capture being read, or NULL when live. On failure nothing is left open and no
 * file is left behind. */
bool event_outputs_open(event_outputs *outputs, const arguments *given, const char *source,
                        failure *why);

/* Finishes the files. Offline with --ui, then serves the page until the user stops it. Returns
 * false when any write failed. */
bool event_outputs_close(event_outputs *outputs, failure *why);

/* Keeps a page up until Ctrl-C. */
void event_outputs_serve_until_stopped(void);
