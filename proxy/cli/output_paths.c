#include "proxy/cli/output_paths.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "proxy/support/os/file.h"
#include "proxy/traffic/capture/file_name.h"
#include "proxy/traffic/capture/source.h"

static bool holds_input(const char *path, const char *input) {
    char *archive = source_archive_of(input);
    bool holds = os_path_same_file(path, archive ? archive : input);
    free(archive);
    return holds;
}

/* A mistyped input must not cost the user an output that --force would replace. */
static bool check_inputs(const arguments *given, failure *why) {
    for (size_t i = 0; i < arguments_count(given); i++) {
        const char *path = arguments_operand(given, i);
        if (strcmp(path, "-") == 0 || source_is_in_archive(path) ||
            os_path_kind_of(path) != OS_PATH_MISSING) {
            return true;
        }
    }
    return !arguments_has(given, "force") || arguments_count(given) == 0 ||
           fail(why, "%s: %s", arguments_operand(given, arguments_count(given) - 1),
                strerror(errno));
}

/* --force must not destroy the input, and two outputs must not share a file. */
static bool check_paths(const arguments *given, failure *why) {
    static const char *const names[] = {"record", "timeline", "report", NULL};
    const char *recording = arguments_text(given, "record", "");
    const char *ending = strstr(recording, ".jsonl");
    if (ending && !strpbrk(ending, "/\\")) {
        return fail(why, "%s: --record writes pcap; --timeline writes JSON Lines", recording);
    }
    if (file_name_format(recording) == CAPTURE_PCAPNG) {
        notice("%s: --record writes classic pcap under any name; `acscope convert` writes pcapng",
               recording);
    }
    for (const char *const *name = names; *name; name++) {
        const char *path = arguments_text(given, *name, NULL);
        for (size_t i = 0; path && i < arguments_count(given); i++) {
            if (holds_input(path, arguments_operand(given, i))) {
                return fail(why, "%s: --%s would overwrite the input", path, *name);
            }
        }
        for (const char *const *other = name + 1; path && *other; other++) {
            const char *other_path = arguments_text(given, *other, "");
            bool is_device = os_path_kind_of(path) == OS_PATH_STREAM;
            if (!is_device &&
                (strcmp(path, other_path) == 0 || os_path_same_file(path, other_path))) {
                return fail(why, "%s: --%s and --%s name the same file", path, *name, *other);
            }
        }
        if (path && !arguments_has(given, "force") && os_path_kind_of(path) == OS_PATH_FILE) {
            return fail(why, "%s exists; give --force to overwrite it", path);
        }
    }
    return true;
}

bool output_paths_check(const arguments *given, failure *why) {
    return check_inputs(given, why) && check_paths(given, why);
}
