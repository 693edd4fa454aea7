#include "proxy/show/inspector/server/progress_stream.h"

#include <event2/buffer.h>
#include <event2/bufferevent.h>
#include <inttypes.h>

#include "proxy/show/inspector/model/page_json.h"
#include "proxy/support/os/clock.h"

/* A closed page is noticed only by writing to it, so progress is repeated this often. */
enum { REPEAT_MICROSECONDS = 2 * MICROSECONDS_PER_SECOND };

/* Each change has the page draw a whole recording again, which must not slow the reading of it. */
enum { READING_PAUSE_MICROSECONDS = 250000 };

void progress_streams_init(progress_streams *self, page_model *model) {
    *self = (progress_streams){.model = model, .run = os_wall_microseconds()};
}

void progress_streams_free(progress_streams *self) {
    text_free(&self->latest);
}

/* libevent leaves an unfinished request to its owner when the peer goes, and frees it itself when
 * the server does. */
static void on_close(struct evhttp_connection *connection, void *context) {
    progress_stream *stream = context;
    (void)connection;
    if (!evhttp_request_get_connection(stream->request)) {
        evhttp_request_free(stream->request);
    }
    *stream = (progress_stream){0};
}

bool progress_streams_add(progress_streams *self, struct evhttp_request *request) {
    for (progress_stream *stream = self->slots; stream < self->slots + PROGRESS_STREAM_LIMIT;
         stream++) {
        if (!stream->request) {
            stream->request = request;
            evhttp_connection_set_closecb(evhttp_request_get_connection(request), on_close, stream);
            evhttp_add_header(evhttp_request_get_output_headers(request), "Content-Type",
                              "text/event-stream");
            evhttp_send_reply_start(request, HTTP_OK, "OK");
            return true;
        }
    }
    return false;
}

static void revise(progress_streams *self) {
    int64_t now = os_monotonic_microseconds();
    bool is_followed = self->model->live || self->model->paced;
    if (!is_followed && self->revision > 0 && now - self->revised < READING_PAUSE_MICROSECONDS) {
        return;
    }
    text fresh = {0};
    text_printf(&fresh, "id:%" PRId64 "\ndata:", self->run);
    page_json_progress(self->model, true, &fresh);
    text_add(&fresh, "\n\n");
    if (strcmp(text_string(&fresh), text_string(&self->latest)) != 0 ||
        now - self->revised >= REPEAT_MICROSECONDS) {
        self->revision++;
        self->revised = now;
    }
    text_free(&self->latest);
    self->latest = fresh;
}

static bool has_backlog(const progress_stream *stream) {
    struct evhttp_connection *connection = evhttp_request_get_connection(stream->request);
    struct bufferevent *socket = evhttp_connection_get_bufferevent(connection);
    return evbuffer_get_length(bufferevent_get_output(socket)) > 0;
}

void progress_streams_update(progress_streams *self) {
    revise(self);
    for (progress_stream *stream = self->slots; stream < self->slots + PROGRESS_STREAM_LIMIT;
         stream++) {
        if (stream->request && stream->revision != self->revision && !has_backlog(stream)) {
            struct evbuffer *chunk = evhttp_request_get_output_buffer(stream->request);
            evbuffer_add(chunk, self->latest.bytes, self->latest.size);
            evhttp_send_reply_chunk(stream->request, chunk);
            stream->revision = self->revision;
        }
    }
}

bool progress_streams_are_open(const progress_streams *self) {
    for (size_t index = 0; index < PROGRESS_STREAM_LIMIT; index++) {
        if (self->slots[index].request) {
            return true;
        }
    }
    return false;
}
