/* Runs numbered tasks on several threads, and lets their output out in the order of the numbers.
 *
 * The task whose turn it is writes straight through. Those ahead of it put their output by, in a
 * spool each, and wait only when they are too far ahead or the spools are full. */
#pragma once

#include "proxy/support/files/spool.h"

enum { THREAD_LIMIT = 256, SPOOLED_MEBIBYTE_LIMIT = 1024 };

typedef struct ordered_task ordered_task;

typedef struct ordered_settings {
    size_t task_count;
    unsigned threads; /* the caller's among them; from 1 to THREAD_LIMIT */
    void (*work)(void *context, ordered_task *task, size_t number);
    /* Given each piece of output, by one thread at a time. False stops everything. */
    bool (*deliver)(void *context, uint32_t channel, const char *bytes, size_t size);
    void *context;
} ordered_settings;

/* Returns when every task is done. Fails only if spooled output could not be read back. */
bool ordered_run(const ordered_settings *settings, failure *why);

void ordered_write(ordered_task *task, uint32_t channel, const char *bytes, size_t size);

/* Whether nothing more will be delivered, so that the task may as well end. */
bool ordered_is_abandoned(const ordered_task *task);
