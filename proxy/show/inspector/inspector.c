#include "proxy/show/inspector/inspector.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>

#include "proxy/show/inspector/report/report.h"
#include "proxy/show/inspector/server/server.h"
#include "proxy/support/base/memory.h"
#include "proxy/support/files/output_file.h"

struct inspector {
    page_model model;
    sweep_observer watcher;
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

static void accept_verdict(void *context, const char *lines, size_t size) {
    page_model_accept_verdict(context, lines, size);
}

byte_sink inspector_verdict_sink(inspector *self) {
    return (byte_sink){accept_verdict, &self->model};
}

static void accept_sweep(void *context, const sweep_request *request, const sweep_result *result) {
    sweep_log_add(context, request, result);
}

const sweep_observer *inspector_sweep_watcher(inspector *self) {
    self->watcher = (sweep_observer){.end = accept_sweep, .context = &self->model.sweeps};
    return self->model.ground ? &self->watcher : NULL;
}

bool inspector_serve(inspector *self, const char *address, failure *why) {
    self->server = page_server_start(&self->model, address, why);
    if (self->server) {
        notice("the inspector is at %s", page_server_url(self->server));
    }
    return self->server != NULL;
}

bool inspector_is_waited_for(const inspector *self) {
    return self->server && !self->model.paced;
}

void inspector_await_comparison(inspector *self) {
    page_model_await_comparison(&self->model);
}

void inspector_tell(inspector *self, const char *sentence) {
    pthread_mutex_lock(&self->model.lock);
    finding_list_remark(&self->model.findings, sentence, self->model.scrub);
    pthread_mutex_unlock(&self->model.lock);
}

void inspector_notice(inspector *self, const char *format, ...) {
    failure sentence;
    va_list values;
    va_start(values, format);
    vsnprintf(sentence.text, sizeof sentence.text, format, values);
    va_end(values);
    if (self) {
        page_model_tell(&self->model, sentence.text);
    }
    notice("%s", sentence.text);
}

void inspector_set_address(inspector *self, const char *address) {
    if (self) {
        pthread_mutex_lock(&self->model.lock);
        free(self->model.address);
        self->model.address = memory_copy_string(address);
        pthread_mutex_unlock(&self->model.lock);
    }
}

void inspector_add_recording(inspector *self, const char *path, int64_t time) {
    if (self) {
        page_model_add_recording(&self->model, path, time);
    }
}

void inspector_relay_markers(inspector *self, marker_sink sink) {
    if (self) {
        pthread_mutex_lock(&self->model.lock);
        self->model.marker_relay = sink;
        pthread_mutex_unlock(&self->model.lock);
    }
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
