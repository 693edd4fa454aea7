#include "proxy/traffic/record/markers.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>

#include "proxy/support/base/datagram.h"
#include "proxy/support/base/json.h"
#include "proxy/support/base/memory.h"
#include "proxy/support/files/json_members.h"
#include "proxy/support/files/output_file.h"
#include "proxy/support/files/text_file.h"
#include "proxy/support/os/file.h"

/* Seconds. Three thousand years: far beyond any clock, and safe to add as microseconds. */
#define TIME_LIMIT 1e11

static bool check_note(const char *note, failure *why) {
    return strlen(note) <= MARKER_NOTE_LIMIT ||
           fail(why, "the note is longer than %d bytes", MARKER_NOTE_LIMIT);
}

bool marker_list_add(marker_list *list, marker added, failure *why) {
    if (!check_note(added.note, why)) {
        return false;
    }
    if (list->count == MARKER_COUNT_LIMIT) {
        return fail(why, "there are more than %d markers", MARKER_COUNT_LIMIT);
    }
    added.note = memory_copy_string(added.note);
    list->items = memory_grow(list->items, &list->capacity, list->count + 1, sizeof added);
    list->items[list->count++] = added;
    return true;
}

marker *marker_list_find(const marker_list *list, marker wanted) {
    for (size_t index = 0; index < list->count; index++) {
        marker *each = &list->items[index];
        if (each->time == wanted.time && strcmp(each->note, wanted.note) == 0) {
            return each;
        }
    }
    return NULL;
}

void marker_list_remove(marker_list *list, marker *member) {
    free((char *)member->note);
    list->count--;
    memmove(member, member + 1, (size_t)(list->items + list->count - member) * sizeof *member);
}

void marker_list_free(marker_list *list) {
    for (size_t index = 0; index < list->count; index++) {
        free((char *)list->items[index].note);
    }
    free(list->items);
    *list = (marker_list){0};
}

int64_t marker_place(const marker *placed, int64_t origin) {
    return placed->time == MARKER_NO_TIME ? placed->t : placed->time - origin;
}

char *markers_path(const char *recording) {
    if (!recording || strcmp(recording, "-") == 0) {
        return NULL;
    }
    os_path_kind kind = os_path_kind_of(recording);
    if (kind == OS_PATH_FOLDER || kind == OS_PATH_STREAM) {
        return NULL;
    }
    text path = {0};
    text_printf(&path, "%s.markers.jsonl", recording);
    return (char *)text_string(&path);
}

/* What has to come before a new line, if anything: an editor may have left off the last line break.
 * NULL for a file that was saved as UTF-16, which a line of UTF-8 would spoil. */
static const char *separator_for(const char *path) {
    os_mapping old = {0};
    const char *separator = "";
    if (os_file_map(path, &old) && old.size > 0) {
        bool is_wide = old.bytes[0] >= 0xFE || memchr(old.bytes, 0, old.size);
        separator = is_wide ? NULL : old.bytes[old.size - 1] == '\n' ? "" : "\n";
    }
    os_file_unmap(&old);
    return separator;
}

static void add_line(text *out, marker added) {
    json_open_line(out, "marker");
    if (added.time != MARKER_NO_TIME) {
        json_seconds(out, "time", added.time);
    }
    if (added.t != MARKER_NO_TIME) {
        json_seconds(out, "t", added.t);
    }
    json_string(out, "note", added.note);
    text_add(out, "}\n");
}

bool markers_append(const char *path, marker added, failure *why) {
    if (!check_note(added.note, why)) {
        return false;
    }
    const char *separator = separator_for(path);
    if (!separator) {
        return fail(why, "cannot add to %s: save it as UTF-8 first", path);
    }
    text line = {0};
    text_add(&line, separator);
    add_line(&line, added);
    FILE *file = os_file_append(path);
    bool written = (file && os_file_write_direct(file, line.bytes, line.size) == line.size) ||
                   fail(why, "cannot write %s: %s", path, strerror(errno));
    if (file) {
        fclose(file);
    }
    text_free(&line);
    return written;
}

static bool read_time(const cJSON *object, const char *key, int64_t *microseconds, failure *why) {
    double seconds = 0;
    if (!member_number(object, key, -TIME_LIMIT, TIME_LIMIT, &seconds, why)) {
        return false;
    }
    *microseconds =
        member_find(object, key) ? llround(seconds * MICROSECONDS_PER_SECOND) : MARKER_NO_TIME;
    return true;
}

static bool read_members(const cJSON *object, marker_list *list, failure *why) {
    const char *type = cJSON_GetStringValue(member_find(object, "type"));
    if (type && strcmp(type, "marker") != 0) {
        return strcmp(type, "header") == 0 || fail(why, "\"type\" must be \"marker\"");
    }
    const cJSON *note = member_find(object, "note");
    if (note && !cJSON_IsString(note)) {
        return fail(why, "\"note\" must be text");
    }
    marker found = {.note = note ? note->valuestring : ""};
    if (!read_time(object, "time", &found.time, why) || !read_time(object, "t", &found.t, why)) {
        return false;
    }
    if (found.time == MARKER_NO_TIME && found.t == MARKER_NO_TIME) {
        return fail(why, "a marker needs \"t\" or \"time\"");
    }
    return marker_list_add(list, found, why);
}

bool marker_list_parse(marker_list *list, const char *json, size_t size, failure *why) {
    cJSON *object = strlen(json) == size ? cJSON_ParseWithOpts(json, NULL, true) : NULL;
    bool read = cJSON_IsObject(object) ? read_members(object, list, why)
                                       : fail(why, "this is not a JSON object");
    cJSON_Delete(object);
    return read;
}

bool markers_load(const char *path, marker_list *list, failure *why) {
    if (os_path_kind_of(path) == OS_PATH_MISSING) {
        return true;
    }
    text_file *file = text_file_open(path, why);
    if (!file) {
        return false;
    }
    bool sound = true;
    text_line line;
    failure cause;
    text_file_status status;
    while ((status = text_file_next(file, &line, &cause)) == TEXT_FILE_LINE) {
        if (!marker_list_parse(list, line.utf8, line.size, &cause) && sound) {
            sound = fail(why, "%s:%zu: %s", path, line.number, cause.text);
        }
    }
    if (status == TEXT_FILE_FAILED && sound) {
        sound = fail(why, "%s", cause.text);
    }
    text_file_close(file);
    return sound;
}

static bool is_line_of(text_line line, marker wanted) {
    marker_list given = {0};
    failure unreadable;
    bool is_same = marker_list_parse(&given, line.utf8, line.size, &unreadable) &&
                   given.count > 0 && strcmp(given.items->note, wanted.note) == 0 &&
                   (given.items->time == MARKER_NO_TIME ? given.items->t == wanted.t
                                                        : given.items->time == wanted.time);
    marker_list_free(&given);
    return is_same;
}

/* The old file stays whole until the new one is. */
static bool replace_file(const char *path, const text *content, failure *why) {
    text draft = {0};
    text_printf(&draft, "%s.new", path);
    output_file *file = output_file_create(text_string(&draft), true, why);
    if (file) {
        output_file_write(file, content->bytes, content->size);
    }
    bool is_replaced = file && output_file_close(file, why) &&
                       (os_file_rename(draft.bytes, path) ||
                        fail(why, "cannot write %s: %s", path, strerror(errno)));
    if (file && !is_replaced) {
        os_file_remove(draft.bytes);
    }
    text_free(&draft);
    return is_replaced;
}

bool markers_remove(const char *path, marker removed, failure *why) {
    if (os_path_kind_of(path) == OS_PATH_MISSING) {
        return true;
    }
    text_file *file = text_file_open(path, why);
    if (!file) {
        return false;
    }
    text kept = {0};
    text_line line;
    text_file_status status;
    bool was_there = false;
    while ((status = text_file_next(file, &line, why)) == TEXT_FILE_LINE) {
        if (is_line_of(line, removed)) {
            was_there = true;
        } else {
            text_add_bytes(&kept, line.utf8, line.size);
            text_add_char(&kept, '\n');
        }
    }
    text_file_close(file);
    bool is_done = status == TEXT_FILE_END && (!was_there || replace_file(path, &kept, why));
    text_free(&kept);
    return is_done;
}
