#include "proxy/run/offline/read_ahead.h"

#include "proxy/run/offline/offline.h"

/* Bytes: some ten thousand messages. Below this a single pass is quick, and keeps the findings in
 * their places among the messages. */
enum { READ_AHEAD_SIZE = 1 << 20 };

/* The run that follows gives the same warnings and errors. */
static void ignore_warning(void *context, const char *bytes, size_t size) {
    (void)context;
    (void)bytes;
    (void)size;
}

static void read_messages(inspector *page, const capture_source *input,
                          const pipeline_settings *settings) {
    pipeline_settings decoding = {
        .layouts = settings->layouts,
        .server_port = settings->server_port,
        .keep_secrets = settings->keep_secrets,
        .ignore_checksums = settings->ignore_checksums,
        .from = settings->from,
        .to = settings->to,
        .observer = inspector_sink(page),
    };
    failure repeated;
    offline_result result = offline_run(
        input, &decoding, &(offline_settings){.warnings.write = ignore_warning}, &repeated);
    if (result.events) {
        pipeline_destroy(result.events);
        inspector_await_comparison(page);
    }
}

void read_ahead(inspector *page, const char *path, const pipeline_settings *settings) {
    if (!page || !inspector_is_waited_for(page)) {
        return;
    }
    source_list sources = {0};
    source_list_add(&sources, path);
    if (!sources.is_many && sources.count == 1 && !sources.items->is_pipe &&
        sources.items->size >= READ_AHEAD_SIZE) {
        read_messages(page, sources.items, settings);
    }
    source_list_free(&sources);
}
