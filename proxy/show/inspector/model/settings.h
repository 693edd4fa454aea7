/* What the inspector is looking at. */
#pragma once

#include "protocol/codec/message.h"

typedef struct inspector_settings {
    const catalogue *layouts;
    const char *title;
    const char *dat_folder; /* or NULL */
    const char *recording;  /* markers are kept beside this file; may be NULL */
    /* For a diff, the names of A and B. Their events are those of sessions 1 and 2, and each is
     * about one body. A trace's line is a sample with `pose`, `motion` or `velocity`. */
    const char *sides[2];
    bool live;
    bool paced; /* a recording read at a set speed, which the page follows as if it were live */
    bool scrub; /* keep no account, name, chat, note, address or path */
    size_t memory_limit; /* bytes, past which the oldest events go; 0 for the usual 1 GiB */
} inspector_settings;

/* Takes a marker that the user set on a live page, at a Unix time. A zeroed one is switched off. */
typedef struct marker_sink {
    void (*accept)(void *context, int64_t time, const char *note);
    void *context;
} marker_sink;
