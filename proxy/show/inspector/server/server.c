#include "proxy/show/inspector/server/server.h"

#include <event2/buffer.h>
#include <event2/bufferevent.h>
#include <event2/event.h>
#include <event2/http.h>
#include <event2/listener.h>
#include <inttypes.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "proxy/show/inspector/server/guard.h"
#include "proxy/show/inspector/server/progress_stream.h"
#include "proxy/show/inspector/server/routes.h"
#include "proxy/support/base/memory.h"
#include "proxy/support/os/process.h"
#include "proxy/support/os/socket_support.h"

enum {
    USUAL_PORT = 9180,
    TICK_MICROSECONDS = 50000, /* how often pages hear of progress, and a stop is noticed */
    FAREWELL_TICKS = 60,       /* how long open pages may go on asking at the end */
    IDLE_SECONDS = 60,
    HEADER_LIMIT = 64 << 10, /* bytes: the longest filter, with every byte escaped, and the rest */
    BODY_LIMIT = 32 << 10,   /* bytes: likewise the longest note */
    /* A connection waits on one to four events. No more are accepted past this, which leaves the
     * process sockets for its relay. A browser opens six. */
    WAITING_EVENT_LIMIT = 512,
    STATUS_UNSUPPORTED_MEDIA = 415,
};

struct page_server {
    row_reader reader;
    guard rules;
    progress_streams streams;
    text url;
    struct event_base *base;
    struct evhttp *http;
    struct evconnlistener *listener;
    pthread_t thread;
    bool running;
    atomic_bool stopping;
};

static const char *header_of(struct evhttp_request *request, const char *name) {
    return evhttp_find_header(evhttp_request_get_input_headers(request), name);
}

static void add_common_headers(struct evhttp_request *request) {
    struct evkeyvalq *headers = evhttp_request_get_output_headers(request);
    evhttp_add_header(headers, "Cache-Control", "no-store");
    evhttp_add_header(headers, "Content-Security-Policy", "frame-ancestors 'none'");
    evhttp_add_header(headers, "Cross-Origin-Resource-Policy", "same-origin");
    evhttp_add_header(headers, "Referrer-Policy", "no-referrer");
    evhttp_add_header(headers, "X-Content-Type-Options", "nosniff");
}

static void send_reply(struct evhttp_request *request, route_reply reply) {
    struct evkeyvalq *headers = evhttp_request_get_output_headers(request);
    evhttp_add_header(headers, "Content-Type", reply.content_type);
    if (reply.is_slice) {
        char next[sizeof "4294967295"];
        snprintf(next, sizeof next, "%" PRIu32, reply.next);
        evhttp_add_header(headers, "Acscope-Next", next);
    }
    if (evhttp_request_get_command(request) != EVHTTP_REQ_HEAD) {
        evbuffer_add(evhttp_request_get_output_buffer(request), text_string(&reply.body),
                     reply.body.size);
    }
    text_free(&reply.body);
    evhttp_send_reply(request, reply.status, NULL, NULL);
}

static guard_verdict check_request(const page_server *self, struct evhttp_request *request,
                                   route_request asked) {
    static const char scheme[] = "Bearer ";
    const char *authorization = header_of(request, "Authorization");
    bool has_bearer = authorization && strncmp(authorization, scheme, strlen(scheme)) == 0;
    guarded_request facts = {
        .host = header_of(request, "Host"),
        .origin = header_of(request, "Origin"),
        .fetch_site = header_of(request, "Sec-Fetch-Site"),
        .token =
            has_bearer ? authorization + strlen(scheme) : evhttp_find_header(asked.query, "token"),
        .is_page = strcmp(asked.path, "/") == 0,
    };
    return guard_check(&self->rules, facts);
}

/* A form on another site can post, but not with this type. */
static route_reply answer_post(page_server *self, struct evhttp_request *request,
                               route_request asked) {
    static const char json[] = "application/json";
    const char *type = header_of(request, "Content-Type");
    if (!type || evutil_ascii_strncasecmp(type, json, strlen(json)) != 0) {
        return routes_refusal(STATUS_UNSUPPORTED_MEDIA, "Send application/json.");
    }
    struct evbuffer *input = evhttp_request_get_input_buffer(request);
    text posted = {0};
    text_add_bytes(&posted, evbuffer_pullup(input, -1), evbuffer_get_length(input));
    text_string(&posted);
    asked.posted = &posted;
    route_reply reply = routes_answer(&self->reader, asked);
    text_free(&posted);
    return reply;
}

static void on_request(struct evhttp_request *request, void *context) {
    page_server *self = context;
    const struct evhttp_uri *uri = evhttp_request_get_evhttp_uri(request);
    const char *path = evhttp_uri_get_path(uri);
    const char *query_text = evhttp_uri_get_query(uri);
    struct evkeyvalq query;
    bool is_readable = evhttp_parse_query_str(query_text ? query_text : "", &query) == 0;
    route_request asked = {.path = path ? path : "", .query = &query};
    enum evhttp_cmd_type method = evhttp_request_get_command(request);
    guard_verdict verdict = check_request(self, request, asked);

    add_common_headers(request);
    if (verdict.status) {
        send_reply(request, routes_refusal(verdict.status, verdict.reason));
    } else if (!is_readable) {
        send_reply(request, routes_refusal(HTTP_BADREQUEST, "Each parameter must be NAME=VALUE."));
    } else if (method == EVHTTP_REQ_POST) {
        send_reply(request, answer_post(self, request, asked));
    } else if (method != EVHTTP_REQ_GET || strcmp(asked.path, "/api/events") != 0) {
        send_reply(request, routes_answer(&self->reader, asked));
    } else if (!progress_streams_add(&self->streams, request)) {
        send_reply(request, routes_refusal(HTTP_SERVUNAVAIL, "Too many pages are open."));
    }
    evhttp_clear_headers(&query);
}

static bool is_crowded(const page_server *self) {
    return event_base_get_num_events(self->base, EVENT_BASE_COUNT_ADDED) >= WAITING_EVENT_LIMIT;
}

static struct bufferevent *on_connection(struct event_base *base, void *context) {
    page_server *self = context;
    if (is_crowded(self)) {
        evconnlistener_disable(self->listener);
    }
    struct bufferevent *connection = bufferevent_socket_new(base, -1, 0);
    if (connection) {
        bufferevent_setwatermark(connection, EV_READ, 0, HEADER_LIMIT + BODY_LIMIT);
    }
    return connection;
}

/* Out of sockets, most likely. The next tick tries again. */
static void on_accept_error(struct evconnlistener *listener, void *context) {
    (void)context;
    evconnlistener_disable(listener);
}

static void serve_for_a_tick(page_server *self) {
    const struct timeval tick = {.tv_usec = TICK_MICROSECONDS};
    progress_streams_update(&self->streams);
    event_base_loopexit(self->base, &tick);
    event_base_dispatch(self->base);
    if (!is_crowded(self)) {
        evconnlistener_enable(self->listener);
    }
}

/* At the end each page is told so. It fetches what it still lacks, and then closes its stream. */
static void *run_server(void *context) {
    page_server *self = context;
    page_model *model = self->reader.model;
    os_thread_set_pace(OS_THREAD_PATIENT);
    while (!self->stopping) {
        serve_for_a_tick(self);
    }
    pthread_mutex_lock(&model->lock);
    model->closing = true;
    pthread_mutex_unlock(&model->lock);
    for (int tick = 0; tick < FAREWELL_TICKS && progress_streams_are_open(&self->streams); tick++) {
        serve_for_a_tick(self);
    }
    return NULL;
}

/* `any_port` says whether another port will do. */
static bool parse_address(const char *address, endpoint *where, bool *any_port, failure *why) {
    const char *port = address + (address[0] == ':');
    bool is_port_alone = port[strspn(port, "0123456789")] == '\0';
    text whole = {0};
    if (is_port_alone) {
        text_printf(&whole, "127.0.0.1%s%s", port[0] ? ":" : "", port);
    } else {
        text_add(&whole, address);
    }
    bool parsed = os_address_parse(text_string(&whole), USUAL_PORT, where, why) ||
                  fail(why, "--ui: %s", why->text);
    *any_port = address[0] == '\0';
    text_free(&whole);
    return parsed;
}

static bool listen_at(page_server *self, endpoint *where, failure *why) {
    native_address native;
    socklen_t size = os_address_to_native(where, &native);
    unsigned options = LEV_OPT_CLOSE_ON_FREE | LEV_OPT_CLOSE_ON_EXEC | LEV_OPT_REUSEABLE;
    self->listener =
        evconnlistener_new_bind(self->base, NULL, NULL, options, -1, &native.any, (int)size);
    if (!self->listener) {
        return fail(why, "--ui: cannot listen on %s: %s", endpoint_format(where).text,
                    os_socket_error());
    }
    if (getsockname((native_socket)evconnlistener_get_fd(self->listener), &native.any, &size) ==
        0) {
        *where = os_address_from_native(&native.any);
    }
    return true;
}

static bool start_listening(page_server *self, const char *address, failure *why) {
    endpoint where;
    bool any_port;
    if (!parse_address(address, &where, &any_port, why)) {
        return false;
    }
    failure taken;
    if (any_port && !listen_at(self, &where, &taken)) {
        where.port = 0;
    }
    if (!self->listener && !listen_at(self, &where, why)) {
        return false;
    }
    if (!evhttp_bind_listener(self->http, self->listener)) {
        evconnlistener_free(self->listener);
        return fail(why, "--ui: out of memory");
    }
    evconnlistener_set_error_cb(self->listener, on_accept_error);
    if (!guard_init(&self->rules, address, &where, why)) {
        return false;
    }
    endpoint shown = os_address_is_any(&where) ? os_address_loopback(where.port) : where;
    text_printf(&self->url, "http://%s/%s%s", endpoint_format(&shown).text,
                self->rules.token[0] ? "?token=" : "", self->rules.token);
    text_string(&self->url);
    return true;
}

static bool start_http(page_server *self, failure *why) {
    self->base = event_base_new();
    self->http = self->base ? evhttp_new(self->base) : NULL;
    if (!self->http) {
        return fail(why, "--ui: cannot start the HTTP server: %s", os_socket_error());
    }
    evhttp_set_allowed_methods(self->http, EVHTTP_REQ_GET | EVHTTP_REQ_HEAD | EVHTTP_REQ_POST);
    evhttp_set_max_headers_size(self->http, HEADER_LIMIT);
    evhttp_set_max_body_size(self->http, BODY_LIMIT);
    evhttp_set_timeout(self->http, IDLE_SECONDS);
    evhttp_set_bevcb(self->http, on_connection, self);
    evhttp_set_gencb(self->http, on_request, self);
    return true;
}

page_server *page_server_start(page_model *model, const char *address, failure *why) {
    page_server *self = memory_new(1, sizeof *self);
    self->reader.model = model;
    progress_streams_init(&self->streams, model);
    self->running = start_http(self, why) && start_listening(self, address, why) &&
                    (pthread_create(&self->thread, NULL, run_server, self) == 0 ||
                     fail(why, "--ui: cannot start a thread"));
    if (!self->running) {
        page_server_stop(self);
        return NULL;
    }
    return self;
}

const char *page_server_url(const page_server *self) {
    return self->url.bytes;
}

void page_server_stop(page_server *self) {
    if (!self) {
        return;
    }
    self->stopping = true;
    if (self->running) {
        pthread_join(self->thread, NULL);
    }
    if (self->http) {
        evhttp_free(self->http);
    }
    if (self->base) {
        event_base_free(self->base);
    }
    progress_streams_free(&self->streams);
    row_reader_free(&self->reader);
    text_free(&self->url);
    free(self);
}
