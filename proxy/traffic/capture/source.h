/* Turns what a user names (files, folders, archives and "-") into a list of captures. */
#pragma once

#include "proxy/traffic/capture/capture.h"
#include "proxy/traffic/capture/collection.h"

enum { FOLDER_DEPTH_LIMIT = 128 };

typedef struct capture_source {
    char *name;    /* the path, "stdin", or ARCHIVE/MEMBER */
    char *path;    /* what is opened: the file, "-" or the archive */
    char *problem; /* why it cannot be read, when that was already clear; else NULL */
    bool is_pipe;
    bool is_member;
    collection *archive; /* these two are a member's */
    size_t index;
    uint64_t size; /* bytes to be read, or 0 for a pipe */
    bool is_named; /* by the user, and not just found */
} capture_source;

/* Starts zeroed. */
typedef struct source_list {
    capture_source *items;
    size_t count;
    size_t capacity;
    uint64_t size;
    bool has_pipe;
    bool lists_only_files; /* set by the caller: an archive is one item, and nothing is opened */
    collection **archives;
    size_t archive_count;
    bool is_many; /* more than one plain file was named, whatever came of it */
} source_list;

/* Adds a file, the members of an archive, one ARCHIVE/MEMBER, or all that is under a folder.
 * Members and a folder's entries come in byte order of their names. What cannot be listed is added
 * with its problem. Since Windows' shells leave wildcards alone, `*` and `?` in the path's last
 * part are expanded here when no file has that very name. */
void source_list_add(source_list *list, const char *path);
void source_list_free(source_list *list);

/* The archive that `path` leads into, for free(); or NULL if it leads into none. */
char *source_archive_of(const char *path);
bool source_is_in_archive(const char *path);

/* The source's bytes, with any compression taken off. */
byte_stream *source_unpack(const capture_source *input, stream_watcher watcher, failure *why);

/* Takes over `bytes`, which source_unpack gave, and which may be NULL. Otherwise like source_open.
 */
capture *source_read(const capture_source *input, byte_stream *bytes, bool *passed_over,
                     failure *why);

/* On failure, `*passed_over` says that it is only some other kind of file, which was lying among
 * the captures. */
capture *source_open(const capture_source *input, stream_watcher watcher, bool *passed_over,
                     failure *why);
