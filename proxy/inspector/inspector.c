#include "proxy/inspector/inspector.h"

#include <inttypes.h>
#include <stdlib.h>

#include "proxy/base/memory.h"
#include "proxy/files/output_file.h"
#include "proxy/inspector/report/report.h"
#include "proxy/inspector/server/server.h"
#include "proxy/offline/offline.h"

/* Bytes: some ten thousand messages. Below this a single pass is quick, and keeps the findings in
 * their places among the messages. */
enum { READ_AHEAD_SIZE = 1 << 20 };

struct inspector {
    page_model model;
    page_server *server; /* or NULL */
};

inspector *inspector_create(const inspector_settings *settings, failure *why) {
    inspector *self = memory_new(1, sizeof *self);
    if (!page_model_open(&self->model, settings, why)) {
        free(self);
        return NULL;
    }
    return self;
}

void inspector_destroy(inspector *self) {
    if (self) {
        page_server_stop(self->server);
        page_model_close(&self->model);
        free(self);
    }
}

static void accept_event(void *context, const event *happened) {
    page_model_accept(context, happened);
}

event_sink inspector_sink(inspector *self) {
    return (event_sink){accept_event, &self->model};
}

bool inspector_serve(inspector *self, const char *address, failure *why) {
    self->server = page_server_start(&self->model, address, why);
    if (self->server) {
        notice("the inspector is at %s", page_server_url(self->server));
    }
    return self->server != NULL;
}

/* The run that follows gives the same warnings and errors. */
static void ignore_warning(void *context, const char *bytes, size_t size) {
    (void)context;
    (void)bytes;
    (void)size;
}

static void read_messages(inspector *self, const capture_source *input,
                          const pipeline_settings *settings) {
    pipeline_settings decoding = {
        .layouts = settings->layouts,
        .server_port = settings->server_port,
        .keep_secrets = settings->keep_secrets,
        .ignore_checksums = settings->ignore_checksums,
        .from = settings->from,
        .to = settings->to,
        .observer = inspector_sink(self),
    };
    failure repeated;
    offline_result result = offline_run(
        input, &decoding, &(offline_settings){.warnings.write = ignore_warning}, &repeated);
    if (result.events) {
        pipeline_destroy(result.events);
        page_model_await_comparison(&self->model);
    }
}

void inspector_read_ahead(inspector *self, const char *path, const pipeline_settings *settings) {
    if (!self || !self->server || self->model.paced) {
        return;
    }
    source_list sources = {0};
    source_list_add(&sources, path);
    if (!sources.is_many && sources.count == 1 && !sources.items->is_pipe &&
        sources.items->size >= READ_AHEAD_SIZE) {
        read_messages(self, sources.items, settings);
    }
    source_list_free(&sources);
}

void inspector_set_recording(inspector *self, const char *recording) {
    page_model_set_recording(&self->model, recording);
}

void inspector_finish(inspector *self) {
    uint64_t dropped = page_model_finish(&self->model);
    if (dropped > 0) {
        notice("the inspector dropped %" PRIu64 " events to keep within its memory limit", dropped);
    }
}

bool inspector_write_report(inspector *self, const char *path, bool force, failure *why) {
    page_model_finish(&self->model);
    output_file *file = output_file_create(path, force, why);
    if (!file) {
        return false;
    }
    report_write(&self->model, output_file_sink(file));
    return output_file_close(file, why);
}
