#include "proxy/cli/output_paths.h"

#include <stdlib.h>
#include <string.h>

#include "proxy/support/base/memory.h"
#include "proxy/support/files/overwriting.h"
#include "proxy/support/os/file.h"
#include "proxy/traffic/capture/source.h"
#include "proxy/traffic/record/markers.h"
#include "proxy/traffic/record/recorder.h"

/* `acscope replay . > found.txt` finds its own output, and passes over it. */
static bool is_worth_reading(const capture_source *input) {
    if (input->is_named) {
        return true;
    }
    bool passed_over;
    failure cause;
    capture_close(source_open(input, (stream_watcher){0}, &passed_over, &cause));
    uint64_t size = 0;
    return !passed_over && os_file_size(input->path, &size) && size > 0;
}

static void list_game_files(const char *folder, source_list *inputs) {
    text pattern = {0};
    text_printf(&pattern, "%s/*.dat", folder);
    source_list_add(inputs, text_string(&pattern));
    text_free(&pattern);
}

/* How many of the operands, from the first, name files to read. */
static size_t count_inputs(const arguments *given) {
    static const char *const take_words[] = {"decode", "fields", "manual", "world"};
    const char *name = arguments_command(given);
    for (size_t i = 0; i < COUNT_OF(take_words); i++) {
        if (strcmp(name, take_words[i]) == 0) {
            return 0;
        }
    }
    return arguments_count(given) - (strcmp(name, "convert") == 0);
}

bool output_paths_spare_inputs(const arguments *given, failure *why) {
    static const char *const read_options[] = {"script", "login"};
    source_list inputs = {.lists_only_files = true};
    for (size_t i = 0; i < count_inputs(given); i++) {
        source_list_add(&inputs, arguments_operand(given, i));
    }
    for (size_t i = 0; i < COUNT_OF(read_options); i++) {
        if (arguments_has(given, read_options[i])) {
            source_list_add(&inputs, arguments_text(given, read_options[i], ""));
        }
    }
    if (arguments_has(given, "dat")) {
        list_game_files(arguments_text(given, "dat", ""), &inputs);
    }
    bool is_safe = true;
    for (const capture_source *input = inputs.items;
         inputs.count > 0 && input < inputs.items + inputs.count; input++) {
        overwriting_spare_input(input->path);
        char *markers = markers_path(input->path);
        if (markers) {
            overwriting_spare_input(markers);
        }
        free(markers);
        if (overwriting_is_redirected_to(input->path) && is_worth_reading(input)) {
            is_safe = fail(why, "%s is both read and redirected to", input->name);
        }
    }
    source_list_free(&inputs);
    return is_safe;
}

/* A mistyped input must not cost the user an output that --force would replace. */
static bool check_inputs(const arguments *given, failure *why) {
    source_list inputs = {.lists_only_files = true};
    for (size_t i = 0; arguments_has(given, "force") && i < arguments_count(given); i++) {
        source_list_add(&inputs, arguments_operand(given, i));
    }
    size_t missing = 0;
    for (size_t i = 0; i < inputs.count; i++) {
        missing += inputs.items[i].problem != NULL;
    }
    bool has_input =
        missing == 0 || missing < inputs.count || fail(why, "%s", inputs.items[0].problem);
    source_list_free(&inputs);
    return has_input;
}

/* Whether two paths would lead to one file, which need not exist yet. */
static bool is_same_place(const char *first, const char *second) {
    text folders[2] = {0};
    text_printf(&folders[0], "%.*s.", (int)(file_name_in(first) - first), first);
    text_printf(&folders[1], "%.*s.", (int)(file_name_in(second) - second), second);
    bool is_same = strcmp(first, second) == 0 || os_path_same_file(first, second) ||
                   (strcmp(file_name_in(first), file_name_in(second)) == 0 &&
                    os_path_same_file(text_string(&folders[0]), text_string(&folders[1])));
    text_free(&folders[0]);
    text_free(&folders[1]);
    return is_same && os_path_kind_of(first) != OS_PATH_STREAM;
}

static bool belongs_to_recording(const char *path, const char *recording, bool rotates) {
    text part = {0};
    recorder_add_likest_part_path(&part, recording, rotates ? path : "");
    char *markers = markers_path(text_string(&part));
    bool belongs = is_same_place(path, recording) || is_same_place(path, text_string(&part)) ||
                   (markers && is_same_place(path, markers));
    free(markers);
    text_free(&part);
    return belongs;
}

static bool check_recording(const recorder_settings *recording, failure *why) {
    const char *ending = strstr(recording->path, ".jsonl");
    if (ending && !strpbrk(ending, "/\\")) {
        return fail(why, "%s: --record writes pcap; --timeline writes JSON Lines", recording->path);
    }
    if (file_name_format(recording->path) == CAPTURE_PCAPNG) {
        notice("%s: --record writes classic pcap under any name; `acscope convert` writes pcapng",
               recording->path);
    }
    return recorder_check(recording, why);
}

/* All are checked before the first is opened, so that one refusal empties no other. */
static bool check_outputs(const arguments *given, failure *why) {
    static const char *const names[] = {"timeline", "report"};
    bool rotates = arguments_has(given, "rotate-size") || arguments_has(given, "rotate-time");
    recorder_settings recording = {.path = arguments_text(given, "record", NULL),
                                   .force = arguments_has(given, "force"),
                                   .rotate_bytes = rotates};
    const char *earlier = NULL;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const char *path = arguments_text(given, names[i], NULL);
        if (path && recording.path && belongs_to_recording(path, recording.path, rotates)) {
            return fail(why, "%s: --record and --%s name the same file", path, names[i]);
        }
        if (path && earlier && is_same_place(path, earlier)) {
            return fail(why, "%s: --%s and --%s name the same file", path, names[0], names[i]);
        }
        if (path && !overwriting_check(path, recording.force, why)) {
            return false;
        }
        earlier = path;
    }
    return !recording.path || check_recording(&recording, why);
}

bool output_paths_check(const arguments *given, failure *why) {
    return check_inputs(given, why) && check_outputs(given, why);
}
