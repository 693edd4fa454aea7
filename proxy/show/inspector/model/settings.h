/* What the inspector is looking at. */
#pragma once

#include "protocol/codec/message.h"

typedef struct inspector_settings {
    const catalogue *layouts;
    const char *title;
    const char *dat_folder; /* or NULL */
    const char *recording;  /* markers are kept beside this file; may be NULL */
    bool live;
    bool paced; /* a recording read at a set speed, which the page follows as if it were live */
    size_t memory_limit; /* bytes, past which the oldest events go; 0 for the usual 1 GiB */
} inspector_settings;
