#include "proxy/run/diff/read_side.h"

#include "proxy/analysis/diff/reading/trace.h"
#include "proxy/run/offline/offline.h"
#include "proxy/support/os/file.h"

static bool read_trace(void *context, text_file *lines, failure *why) {
    return trace_read(context, lines, why);
}

bool side_read(diff_side *self, const pipeline_settings *settings, uint32_t object, failure *why) {
    side_listener listener = {self, object, false};
    pipeline_settings listening = *settings;
    listening.observer = (event_sink){side_hear, &listener};
    const offline_result result = offline_run_path(
        self->path, &listening, &(offline_settings){.other_text = {read_trace, self}}, why);
    pipeline_destroy(result.events);
    return !result.failed && (self->is_trace || side_finish(self, why));
}

bool side_add_inputs(diff_side *self, failure *why) {
    static const char poses[] = "poses.jsonl";
    const size_t length = self->is_trace ? strlen(self->path) : 0;
    const int folder = (int)length - (int)strlen(poses);
    if (folder < 0 || strcmp(self->path + folder, poses) != 0 ||
        (folder > 0 && strchr("/\\", self->path[folder - 1]) == NULL) ||
        self->trajectory_count != 1 || !self->trajectories[0]->is_fixture ||
        self->trajectories[0]->action_count > 0) {
        return true;
    }
    text path = {0};
    text_printf(&path, "%.*sinputs.jsonl", folder, self->path);
    bool is_read = os_path_kind_of(text_string(&path)) != OS_PATH_FILE;
    text_file *file = is_read ? NULL : text_file_open(text_string(&path), why);
    is_read |= file != NULL && trace_read_inputs(self, file, text_string(&path), why);
    text_free(&path);
    return is_read;
}
