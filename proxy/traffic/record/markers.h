/* Markers: notes that a user pins to moments, kept beside a recording in FILE.markers.jsonl. */
#pragma once

#include "proxy/support/base/text.h"

enum {
    MARKER_NOTE_LIMIT = 4096, /* bytes */
    MARKER_COUNT_LIMIT = 10000,
};

/* A file that was written by hand may give either time alone. */
#define MARKER_NO_TIME INT64_MIN

typedef struct marker {
    int64_t time; /* Unix time, microseconds */
    int64_t t;    /* microseconds since the recording's first datagram */
    const char *note;
} marker;

/* Starts zeroed, and owns its notes. */
typedef struct marker_list {
    marker *items;
    size_t count;
    size_t capacity;
} marker_list;

/* Adds a copy. Fails at either limit. */
bool marker_list_add(marker_list *list, marker added, failure *why);
/* Adds the marker that one line of the file gives. A NUL follows the line's `size` bytes. */
bool marker_list_parse(marker_list *list, const char *json, size_t size, failure *why);
/* The first with the same `time` and note, or NULL. */
marker *marker_list_find(const marker_list *list, marker wanted);
void marker_list_remove(marker_list *list, marker *member);
void marker_list_free(marker_list *list);

/* Where a marker falls in a capture whose first datagram came at Unix time `origin`. Unix time is
 * preferred, since it still holds in a rotated or cut recording. */
int64_t marker_place(const marker *placed, int64_t origin);

/* The file that keeps a recording's markers, for free(); NULL when `recording` is NULL, "-", a
 * folder or a pipe. */
char *markers_path(const char *recording);

/* Adds one line to that file with a single write, so threads and processes may share it. */
bool markers_append(const char *path, marker added, failure *why);

/* Takes out every line with that note and that `time`, or with that `t` if the line has no `time`.
 * The other lines stay as they are, even those that cannot be read. */
bool markers_remove(const char *path, marker removed, failure *why);

/* Adds a file's markers to `list`; a missing file has none. Lines that cannot be read are passed
 * over, and then the result is false and `why` tells of the first. */
bool markers_load(const char *path, marker_list *list, failure *why);
