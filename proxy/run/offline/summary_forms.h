/* What summary.c shares with the files that write each form. */
#pragma once

#include "proxy/run/offline/summary.h"

typedef struct message_count {
    const char *name;
    uint64_t count;
} message_count;

/* The commonest first, up to a count of 0. The caller frees it. */
message_count *summary_count_messages(const capture_summary *summary);

/* Steps through a session's `characters`. False after the last. */
bool summary_next_character(const char **at, const char **name, size_t *size);

void summary_add_json(text *out, const capture_summary *summary);
