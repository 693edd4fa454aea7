#include "proxy/traffic/capture/source.h"

#include <errno.h>
#include <stdlib.h>

#include "proxy/support/base/memory.h"
#include "proxy/support/os/file.h"
#include "proxy/traffic/capture/archive_reader.h"
#include "proxy/traffic/capture/decompress.h"
#include "proxy/traffic/capture/file_kind.h"
#include "proxy/traffic/capture/file_name.h"

static bool is_separator(char letter) {
    return letter == '/' || letter == '\\';
}

/* macOS leaves a "._NAME" beside each file that it puts in a zip or on a shared disk. */
static bool is_named_like_a_capture(const char *path) {
    const char *slash = strrchr(path, '/');
    return file_name_format(path) != CAPTURE_UNNAMED &&
           strncmp(slash ? slash + 1 : path, "._", 2) != 0;
}

static capture_source *add_source(source_list *list, const char *name, const char *path,
                                  uint64_t size) {
    list->items = memory_grow(list->items, &list->capacity, list->count + 1, sizeof *list->items);
    list->size += size;
    list->items[list->count] = (capture_source){
        .name = memory_copy_string(name), .path = memory_copy_string(path), .size = size};
    return &list->items[list->count++];
}

static void add_problem(source_list *list, const char *path, const char *cause) {
    failure why;
    fail(&why, "cannot read %s: %s", path, cause);
    add_source(list, path, path, 0)->problem = memory_copy_string(why.text);
}

/* Such as "a zip archive", or NULL. A tar shows itself only inside its compression. */
static const char *kind_of_archive(const char *path) {
    byte_stream *bytes = stream_open(path, (stream_watcher){0});
    bytes = bytes ? stream_unpack(bytes, archive_reader_unpack) : NULL;
    file_magic magic = bytes ? file_magic_of(bytes) : (file_magic){0};
    stream_close(bytes);
    return magic.kind == KIND_ARCHIVE ? magic.name : NULL;
}

static int compare_members(const void *first, const void *second) {
    const capture_source *a = first;
    const capture_source *b = second;
    int order = strcmp(a->name, b->name);
    return order ? order : (a->index > b->index) - (a->index < b->index);
}

/* Members that are named one after another share their archive. */
static collection *open_archive(source_list *list, const char *path) {
    const capture_source *last = list->count > 0 ? &list->items[list->count - 1] : NULL;
    if (last && last->archive && strcmp(last->path, path) == 0) {
        return last->archive;
    }
    list->archives = (collection **)memory_resize((void *)list->archives, list->archive_count + 1,
                                                  sizeof(void *));
    return list->archives[list->archive_count++] = collection_open(path);
}

/* `wanted` is the one ARCHIVE/MEMBER to add, or NULL for all. */
static void add_archive(source_list *list, const char *path, const char *wanted) {
    list->is_many |= !wanted;
    collection *archive = open_archive(list, path);
    size_t first = list->count;
    for (size_t i = 0; i < collection_count(archive); i++) {
        const char *name = collection_name(archive, i);
        if (!wanted || strcmp(wanted, name) == 0) {
            capture_source *added = add_source(list, name, path, collection_size(archive, i));
            added->is_member = true;
            added->is_named = wanted != NULL;
            added->archive = archive;
            added->index = i;
        }
    }
    if (list->count > first) {
        qsort(list->items + first, list->count - first, sizeof *list->items, compare_members);
    }
    if (wanted && list->count > first) {
        return;
    }
    if (collection_problem(archive)) {
        const char *kind = kind_of_archive(path);
        failure why;
        fail(&why, "%s (it is %s)", collection_problem(archive), kind ? kind : "an archive");
        add_problem(list, path, why.text);
    } else if (wanted) {
        add_problem(list, wanted, "the archive has no file of that name");
    }
}

typedef struct open_folder {
    const char *path;
    const struct open_folder *parent;
    int depth;
} open_folder;

static void add_path(source_list *list, const char *path, const open_folder *parent);

static bool leads_back(const char *path, const open_folder *parent) {
    while (parent && !os_path_same_file(path, parent->path)) {
        parent = parent->parent;
    }
    return parent != NULL;
}

static void add_folder(source_list *list, const char *path, const open_folder *parent) {
    list->is_many = true;
    open_folder here = {path, parent, parent ? parent->depth + 1 : 1};
    os_listing entries = {0};
    if (here.depth > FOLDER_DEPTH_LIMIT) {
        failure why;
        fail(&why, "it lies more than %d folders deep, the limit", FOLDER_DEPTH_LIMIT);
        add_problem(list, path, why.text);
    } else if (!leads_back(path, parent) && !os_folder_list(path, &entries)) {
        add_problem(list, path, strerror(errno));
    }
    const char *separator = is_separator(path[strlen(path) - 1]) ? "" : "/";
    text child = {0};
    for (size_t i = 0; i < entries.count; i++) {
        child.size = 0;
        text_printf(&child, "%s%s%s", path, separator, entries.names[i]);
        add_path(list, text_string(&child), &here);
    }
    text_free(&child);
    os_listing_free(&entries);
}

static void add_pipe(source_list *list, const char *name, const char *path) {
    capture_source *added = add_source(list, name, path, 0);
    list->has_pipe = added->is_pipe = added->is_named = true;
}

/* A pipe or device is read only if the user named it. */
static void add_path(source_list *list, const char *path, const open_folder *parent) {
    os_path_kind kind = os_path_kind_of(path);
    uint64_t size = 0;
    if (kind == OS_PATH_FOLDER) {
        add_folder(list, path, parent);
    } else if (kind == OS_PATH_STREAM) {
        if (!parent) {
            add_pipe(list, path, path);
        }
    } else if (kind == OS_PATH_MISSING || !os_file_size(path, &size)) {
        add_problem(list, path, strerror(errno));
    } else if (!list->lists_only_files && kind_of_archive(path)) {
        add_archive(list, path, NULL);
    } else if (!parent || !file_name_matches(path, "*.markers.jsonl")) {
        add_source(list, path, path, size)->is_named = !parent;
    }
}

static void add_stdin(source_list *list) {
    for (size_t i = 0; i < list->count; i++) {
        if (strcmp(list->items[i].path, "-") == 0) {
            add_problem(list, "stdin", "it is named twice");
            return;
        }
    }
    add_pipe(list, "stdin", "-");
}

static void add_matches(source_list *list, const char *pattern) {
    size_t start = strlen(pattern);
    while (start > 0 && !is_separator(pattern[start - 1])) {
        start--;
    }
    text path = {0};
    text_add_bytes(&path, pattern, start);
    os_listing entries = {0};
    os_folder_list(start > 0 ? text_string(&path) : ".", &entries);
    bool found = false;
    for (size_t i = 0; i < entries.count; i++) {
        if (file_name_matches(entries.names[i], pattern + start)) {
            path.size = start;
            text_add(&path, entries.names[i]);
            add_path(list, text_string(&path), NULL);
            found = true;
        }
    }
    list->is_many |= found;
    if (!found) {
        add_problem(list, pattern, "no file's name matches it");
    }
    os_listing_free(&entries);
    text_free(&path);
}

char *source_archive_of(const char *path) {
    char *archive = memory_copy_string(path);
    bool is_member = false;
    for (char *slash;
         os_path_kind_of(archive) == OS_PATH_MISSING && (slash = strrchr(archive, '/'));) {
        *slash = '\0';
        is_member = os_path_kind_of(archive) == OS_PATH_FILE && kind_of_archive(archive);
    }
    if (!is_member) {
        free(archive);
    }
    return is_member ? archive : NULL;
}

bool source_is_in_archive(const char *path) {
    char *archive = source_archive_of(path);
    bool is_member = archive != NULL;
    free(archive);
    return is_member;
}

void source_list_add(source_list *list, const char *path) {
    list->is_many |= list->count > 0;
    char *archive = source_archive_of(path);
    if (strcmp(path, "-") == 0) {
        add_stdin(list);
    } else if (archive && list->lists_only_files) {
        add_path(list, archive, NULL);
    } else if (archive) {
        add_archive(list, archive, path);
    } else if (strpbrk(path, "*?") && os_path_kind_of(path) == OS_PATH_MISSING) {
        add_matches(list, path);
    } else {
        add_path(list, path, NULL);
    }
    free(archive);
}

void source_list_free(source_list *list) {
    for (size_t i = 0; i < list->count; i++) {
        free(list->items[i].name);
        free(list->items[i].path);
        free(list->items[i].problem);
    }
    for (size_t i = 0; i < list->archive_count; i++) {
        collection_close(list->archives[i]);
    }
    free((void *)list->archives);
    free(list->items);
    *list = (source_list){0};
}

byte_stream *source_unpack(const capture_source *input, stream_watcher watcher, failure *why) {
    if (input->problem) {
        fail(why, "%s", input->problem);
        return NULL;
    }
    byte_stream *bytes = input->is_member ? collection_stream(input->archive, input->index, watcher)
                                          : stream_open(input->path, watcher);
    if (!bytes) {
        fail(why, "cannot read %s: %s", input->name, strerror(errno));
        return NULL;
    }
    return stream_unpack(bytes, archive_reader_unpack);
}

capture *source_read(const capture_source *input, byte_stream *bytes, bool *passed_over,
                     failure *why) {
    capture_refusal refusal = REFUSED_UNREADABLE;
    capture *opened = bytes ? capture_from_unpacked(input->name, bytes, &refusal, why) : NULL;
    *passed_over =
        !input->is_named && (refusal == REFUSED_OTHER_JSON ||
                             (refusal == REFUSED_UNKNOWN && !is_named_like_a_capture(input->name)));
    return opened;
}

capture *source_open(const capture_source *input, stream_watcher watcher, bool *passed_over,
                     failure *why) {
    return source_read(input, source_unpack(input, watcher, why), passed_over, why);
}
