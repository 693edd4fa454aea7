/* Files and folders. Paths are UTF-8 everywhere, so use these in place of fopen, stat and remove.
 * A function that fails returns NULL or false and leaves the cause in errno. Streams are binary,
 * and are closed with fclose. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

typedef enum os_path_kind {
    OS_PATH_MISSING, /* or out of reach: errno says which */
    OS_PATH_FILE,
    OS_PATH_FOLDER,
    OS_PATH_STREAM, /* a pipe or a device */
} os_path_kind;

/* What `path` leads to, following links. */
os_path_kind os_path_kind_of(const char *path);

/* Whether `path` itself is a symbolic link or a junction. */
bool os_path_is_link(const char *path);

/* Tells one file from another, by whatever names they are reached. */
typedef struct os_file_id {
    uint64_t device;
    uint64_t number;
} os_file_id;

bool os_path_id(const char *path, os_file_id *id);

/* False too for a stream that is not on an ordinary file. */
bool os_stream_id(FILE *file, os_file_id *id);

/* Whether both paths exist and lead to one file. */
static inline bool os_path_same_file(const char *first, const char *second) {
    os_file_id one;
    os_file_id other;
    return os_path_id(first, &one) && os_path_id(second, &other) && one.device == other.device &&
           one.number == other.number;
}

/* The size in bytes of an ordinary file. */
bool os_file_size(const char *path, uint64_t *size);

/* Opens for reading, even while another process writes. A folder is refused. */
FILE *os_file_open(const char *path);

/* Creates a file that only its owner can read. An existing file fails with EEXIST, or is emptied if
 * `overwrite` is set. An existing pipe or device is opened either way. Until it is closed, a file
 * is taken: creating it again fails with EBUSY, in any process. */
FILE *os_file_create(const char *path, bool overwrite);

bool os_file_is_taken(const char *path);

/* Opens for writing at the end, creating an owner-only file if there is none. */
FILE *os_file_append(const char *path);

/* An owner-only scratch file, open for writing and reading, that vanishes when it is closed or the
 * process ends. */
FILE *os_file_temporary(void);

/* Moves to `offset` bytes from the start, also beyond 2 GiB. */
bool os_file_seek(FILE *file, uint64_t offset);

/* The next five go straight to the system, past the stream's buffer and without taking its lock. */

/* Returns as soon as there is anything: the number of bytes, 0 at the end, or -1 on failure. */
ptrdiff_t os_file_read_direct(FILE *file, void *bytes, size_t capacity);

/* Whether a read would return at once, as it does from an ordinary file and at the end of a pipe.
 * Waits up to `microseconds` for that. */
bool os_file_wait_readable(FILE *file, int64_t microseconds);

/* Cuts a file back to `size` bytes. */
bool os_file_truncate(FILE *file, uint64_t size);

/* Returns the number of bytes written, which is less than `size` only on failure. */
size_t os_file_write_direct(FILE *file, const void *bytes, size_t size);

/* Writes into an ordinary file at `offset` bytes from its start. */
bool os_file_write_at(FILE *file, uint64_t offset, const void *bytes, size_t size);

bool os_file_remove(const char *path);

/* Replaces `to` if it exists. */
bool os_file_rename(const char *from, const char *to);

typedef struct os_mapping {
    const uint8_t *bytes; /* NULL for an empty file */
    size_t size;
} os_mapping;

/* Maps a whole ordinary file for reading. */
bool os_file_map(const char *path, os_mapping *mapping);

/* Accepts a zeroed mapping, and leaves one. */
void os_file_unmap(os_mapping *mapping);

/* Makes one folder. True also if it is already there. */
bool os_folder_create(const char *path);

typedef struct os_listing {
    char **names; /* without the folder's path, "." or "..", sorted by strcmp */
    size_t count;
} os_listing;

bool os_folder_list(const char *path, os_listing *listing);

/* Accepts a zeroed listing, and leaves one. */
void os_listing_free(os_listing *listing);
