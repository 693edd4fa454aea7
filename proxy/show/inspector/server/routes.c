#include "proxy/show/inspector/server/routes.h"

#include <event2/http.h>
#include <math.h>

#include "proxy/events/filter/filter.h"
#include "proxy/show/inspector/model/page_json.h"
#include "proxy/show/inspector/model/page_vocabulary.h"
#include "proxy/show/inspector/page/document.h"
#include "proxy/show/inspector/page/three.h"
#include "proxy/show/inspector/server/marking.h"
#include "proxy/support/base/json.h"
#include "proxy/support/base/memory.h"

#define JSON_TYPE "application/json"
#define BINARY_TYPE "application/octet-stream"

enum {
    ROWS_PER_REQUEST = 1000,
    /* Each of these takes a few tens of milliseconds, so that other requests get their turn. */
    SLICE_ROWS = 1 << 20,
    SLICE_DECODED_ROWS = 1 << 15,
    SLICE_BYTES = 4 << 20,
    LANDBLOCK_LIMIT = 0xFFFF,
};

/* Whole numbers up to here are exact as doubles. */
#define EXACT_LIMIT ((uint64_t)1 << 53)

typedef struct call {
    route_request request;
    row_reader *reader;
    page_model *model;
    row_range range; /* pinned */
    route_reply reply;
    failure why;
} call;

static const char *text_parameter(const call *self, const char *name) {
    const char *value = evhttp_find_header(self->request.query, name);
    return value ? value : "";
}

/* An absent parameter is 0. */
static bool parse_whole(call *self, const char *name, const char *given, uint64_t most,
                        uint64_t *value) {
    double number = 0;
    if (given[0] && (!number_parse(given, &number) || number < 0 || number > (double)most ||
                     number != floor(number))) {
        return fail(&self->why, "\"%s\" must be a whole number from 0 to %.0f", name, (double)most);
    }
    *value = (uint64_t)number;
    return true;
}

static bool word_parameter(call *self, const char *name, uint32_t most, uint32_t *value) {
    uint64_t wide = 0;
    bool read = parse_whole(self, name, text_parameter(self, name), most, &wide);
    *value = (uint32_t)wide;
    return read;
}

/* The rows that a slice may cover, from the parameter "from". */
static bool start_slice(call *self, row_range *slice) {
    uint32_t from;
    if (!word_parameter(self, "from", UINT32_MAX, &from)) {
        return false;
    }
    slice->first = from < self->range.first ? self->range.first
                   : from > self->range.end ? self->range.end
                                            : from;
    slice->end =
        self->range.end - slice->first > SLICE_ROWS ? slice->first + SLICE_ROWS : self->range.end;
    self->reply.is_slice = true;
    return true;
}

static bool has_row(const call *self, uint64_t id) {
    return id >= self->range.first && id < self->range.end;
}

static bool get_page(call *self) {
    document_add_start(&self->reply.body);
    document_add_end(&self->reply.body);
    document_add_last(&self->reply.body);
    return true;
}

static bool get_progress(call *self) {
    page_json_progress(self->model, true, &self->reply.body);
    return true;
}

static bool get_catalog(call *self) {
    page_json_catalog(self->model, &self->reply.body);
    return true;
}

static bool get_findings(call *self) {
    uint32_t from;
    if (!word_parameter(self, "from", UINT32_MAX, &from)) {
        return false;
    }
    page_json_findings(self->model, from, &self->reply.body);
    return true;
}

static bool get_markers(call *self) {
    page_json_markers(self->model, &self->reply.body);
    return true;
}

static bool change_markers(call *self, bool (*change)(page_model *, marker, failure *)) {
    const text *posted = self->request.posted;
    marker_list given = {0};
    bool changed = marker_list_parse(&given, posted->bytes, posted->size, &self->why);
    if (changed && (given.count == 0 || given.items[0].t < 0)) {
        changed = fail(&self->why, "a marker needs a \"t\" of 0 or more");
    }
    changed = changed && change(self->model, given.items[0], &self->why);
    marker_list_free(&given);
    return changed && get_markers(self);
}

static bool post_marker(call *self) {
    return change_markers(self, marking_add);
}

static bool post_marker_removal(call *self) {
    return change_markers(self, marking_remove);
}

static bool get_checks(call *self) {
    page_json_checks(self->model, &self->reply.body);
    return true;
}

static bool get_vocabulary(call *self) {
    page_vocabulary words = {0};
    page_vocabulary_json(&words, self->model->layouts, &self->reply.body);
    page_vocabulary_free(&words);
    return true;
}

static bool get_three(call *self) {
    three_add_script(&self->reply.body);
    return true;
}

static bool get_track(call *self) {
    uint32_t track;
    row_range slice;
    if (!word_parameter(self, "id", UINT32_MAX, &track) || !start_slice(self, &slice)) {
        return false;
    }
    uint32_t id = slice.first;
    for (; id < slice.end && self->reply.body.size < SLICE_BYTES; id++) {
        if (history_row_at(self->model->rows, id)->track == track) {
            row_reader_add_records(self->reader, id, &self->reply.body);
        }
    }
    self->reply.next = id;
    return true;
}

typedef struct search {
    uint32_t session; /* 0 for any, and likewise the next */
    uint32_t track;
    row_listing listing;
    filter *test; /* or NULL */
} search;

static bool read_search(call *self, search *wanted) {
    const char *expression = text_parameter(self, "filter");
    if (!word_parameter(self, "session", UINT32_MAX, &wanted->session) ||
        !word_parameter(self, "track", UINT32_MAX, &wanted->track)) {
        return false;
    }
    wanted->listing = strcmp(text_parameter(self, "scope"), "movement") == 0 ? LISTED_ALWAYS
                      : expression[0]                                        ? LISTED_BY_FILTER
                                                                             : LISTED_WITH_ALL;
    wanted->test =
        expression[0] ? filter_compile(expression, self->model->layouts, &self->why) : NULL;
    return wanted->test || !expression[0];
}

static bool is_in_scope(const search *wanted, const history_row *row) {
    return row->listing <= wanted->listing && (!wanted->track || row->track == wanted->track) &&
           (!wanted->session || !row->session || row->session == wanted->session);
}

static bool get_match(call *self) {
    row_range slice;
    search wanted;
    if (!start_slice(self, &slice) || !read_search(self, &wanted)) {
        return false;
    }
    uint32_t id = slice.first;
    for (size_t decoded = 0; id < slice.end && decoded < SLICE_DECODED_ROWS; id++) {
        if (!is_in_scope(&wanted, history_row_at(self->model->rows, id))) {
            continue;
        }
        decoded += wanted.test != NULL;
        if (!wanted.test || filter_matches(wanted.test, row_reader_load(self->reader, id))) {
            uint8_t bytes[sizeof id];
            store_u32(bytes, id);
            text_add_bytes(&self->reply.body, bytes, sizeof bytes);
        }
    }
    self->reply.next = id;
    if (wanted.test) {
        filter_destroy(wanted.test);
    }
    return true;
}

static bool get_rows(call *self) {
    text *out = &self->reply.body;
    const char *list = text_parameter(self, "ids");
    json_open(out, NULL, '[');
    for (size_t count = 0; *list; count++) {
        char item[sizeof "4294967295" + 1];
        size_t size = strcspn(list, ",");
        uint64_t id = 0;
        snprintf(item, sizeof item, "%.*s", (int)size, list);
        list += size + (list[size] == ',');
        if (count == ROWS_PER_REQUEST) {
            return fail(&self->why, "\"ids\" may list at most %d rows", ROWS_PER_REQUEST);
        }
        if (!parse_whole(self, "ids", item, UINT32_MAX, &id)) {
            return false;
        }
        if (has_row(self, id)) {
            row_reader_load(self->reader, (uint32_t)id);
            json_open(out, NULL, '{');
            row_reader_add_line(self->reader, (uint32_t)id, out);
            text_add_char(out, '}');
        }
    }
    text_add_char(out, ']');
    return true;
}

static bool get_detail(call *self) {
    text *out = &self->reply.body;
    uint32_t id;
    if (!word_parameter(self, "id", UINT32_MAX, &id)) {
        return false;
    }
    if (!has_row(self, id)) {
        text_add(out, "null");
        return true;
    }
    row_reader_load(self->reader, id);
    json_open(out, NULL, '{');
    row_reader_add_detail(self->reader, out);
    json_key(out, "spans");
    row_reader_add_spans(self->reader, out);
    text_add_char(out, '}');
    return true;
}

static bool get_locate(call *self) {
    uint64_t at = 0;
    if (!parse_whole(self, "microseconds", text_parameter(self, "microseconds"), EXACT_LIMIT,
                     &at)) {
        return false;
    }
    text_add_unsigned(&self->reply.body,
                      history_locate(self->model->rows,
                                     page_model_ordered(self->model, self->range), (int64_t)at));
    return true;
}

static bool get_geometry(call *self) {
    uint32_t landblock;
    if (!word_parameter(self, "landblock", LANDBLOCK_LIMIT, &landblock)) {
        return false;
    }
    map_geometry_json(self->model->ground, (uint16_t)landblock, &self->reply.body);
    return true;
}

static const struct route {
    const char *path;
    const char *content_type;
    bool (*get)(call *self);
    bool (*post)(call *self);
} routes[] = {
    {"/", "text/html; charset=utf-8", get_page, NULL},
    {"/api/progress", JSON_TYPE, get_progress, NULL},
    {"/api/catalog", JSON_TYPE, get_catalog, NULL},
    {"/api/findings", JSON_TYPE, get_findings, NULL},
    {"/api/markers", JSON_TYPE, get_markers, post_marker},
    {"/api/markers/remove", JSON_TYPE, get_markers, post_marker_removal},
    {"/api/checks", JSON_TYPE, get_checks, NULL},
    {"/api/vocabulary", JSON_TYPE, get_vocabulary, NULL},
    {"/api/three", "text/plain; charset=utf-8", get_three, NULL},
    {"/api/track", BINARY_TYPE, get_track, NULL},
    {"/api/match", BINARY_TYPE, get_match, NULL},
    {"/api/rows", JSON_TYPE, get_rows, NULL},
    {"/api/detail", JSON_TYPE, get_detail, NULL},
    {"/api/locate", JSON_TYPE, get_locate, NULL},
    {"/api/geometry", JSON_TYPE, get_geometry, NULL},
};

route_reply routes_refusal(int status, const char *reason) {
    route_reply reply = {.status = status, .content_type = "text/plain; charset=utf-8"};
    text_printf(&reply.body, "%s\n", reason);
    return reply;
}

static route_reply follow(const struct route *route, row_reader *reader, route_request request) {
    if (request.posted && !route->post) {
        return routes_refusal(HTTP_BADMETHOD, "This can only be read.");
    }
    call made = {.request = request, .reader = reader, .model = reader->model};
    made.reply = (route_reply){.status = HTTP_OK, .content_type = route->content_type};
    made.range = history_pin(made.model->rows);
    bool answered = (request.posted ? route->post : route->get)(&made);
    history_unpin(made.model->rows);
    if (answered) {
        return made.reply;
    }
    text_free(&made.reply.body);
    return routes_refusal(HTTP_BADREQUEST, made.why.text);
}

route_reply routes_answer(row_reader *reader, route_request request) {
    for (size_t index = 0; index < COUNT_OF(routes); index++) {
        if (strcmp(request.path, routes[index].path) == 0) {
            return follow(&routes[index], reader, request);
        }
    }
    return routes_refusal(HTTP_NOTFOUND, "There is no such page.");
}
