#include "proxy/support/files/overwriting.h"

#include <string.h>

#include "proxy/support/base/digest.h"
#include "proxy/support/base/id_map.h"
#include "proxy/support/os/file.h"

static id_map inputs; /* a set */
static bool reads_a_pipe;

/* 0 for anything but an ordinary file. */
static uint64_t key_of_stream(FILE *file) {
    os_file_id id;
    return os_stream_id(file, &id) ? digest_add(DIGEST_START, &id, sizeof id) : 0;
}

static uint64_t key_of_path(const char *path) {
    if (strcmp(path, "-") == 0) {
        return key_of_stream(stdin);
    }
    os_file_id id;
    bool is_ordinary = os_path_kind_of(path) == OS_PATH_FILE && os_path_id(path, &id);
    return is_ordinary ? digest_add(DIGEST_START, &id, sizeof id) : 0;
}

void overwriting_spare_input(const char *path) {
    uint64_t key = key_of_path(path);
    id_map_put(&inputs, key, &inputs);
    reads_a_pipe |= key == 0 && (strcmp(path, "-") == 0 || os_path_kind_of(path) == OS_PATH_STREAM);
}

bool overwriting_may_feed_input(const char *path) {
    uint64_t size = 0;
    return reads_a_pipe && strcmp(path, "-") != 0 && os_path_kind_of(path) == OS_PATH_FILE &&
           os_file_size(path, &size) && size > 0;
}

bool overwriting_is_redirected_to(const char *path) {
    uint64_t key = key_of_path(path);
    return key != 0 && (key == key_of_stream(stdout) || key == key_of_stream(stderr));
}

bool overwriting_check(const char *path, bool force, failure *why) {
    uint64_t key = strcmp(path, "-") == 0 ? 0 : key_of_path(path);
    if (key == 0) {
        return true;
    }
    if (id_map_get(&inputs, key)) {
        return fail(
            why, "%s is among the files being read, so writing it would overwrite the input", path);
    }
    if (os_file_is_taken(path)) {
        return fail(why, "%s is already being written, by this or another acscope", path);
    }
    if (strcmp(path, "/dev/stdout") != 0 && overwriting_is_redirected_to(path)) {
        return fail(why, "%s is where stdout or stderr goes, so it cannot be written as well",
                    path);
    }
    return force || fail(why, "%s already exists; --force overwrites it", path);
}
