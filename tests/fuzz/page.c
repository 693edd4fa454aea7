/* Reads any text as what a browser sends: a URL, a Host header and a posted marker. */
#include <event2/http.h>
#include <stdlib.h>

#include "proxy/show/inspector/server/guard.h"
#include "proxy/show/inspector/server/routes.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static const catalogue *layouts;

/* The text is also the one message that the page has, so that the routes have a row to show. */
static void add_row(page_model *model, const uint8_t *bytes, size_t size, direction way) {
    field_tree tree = {0};
    message said = message_decode(layouts, bytes, size, way, MESSAGE_ON_WIRE, &tree);
    page_model_accept(model,
                      &(event){.session = 1, .object = 1, .direction = way, .message = &said});
    field_tree_free(&tree);
}

static void ask(row_reader *reader, const char *path, const char *query_text, const text *posted) {
    struct evkeyvalq query;
    if (evhttp_parse_query_str(query_text, &query) == 0) {
        route_reply reply = routes_answer(reader, (route_request){path, &query, posted});
        text_free(&reply.body);
    }
    evhttp_clear_headers(&query);
}

static void check_guard(const char *given) {
    guard rules = {.token = "0123456789abcdef0123456789abcdef"};
    guarded_request request = {.host = given, .origin = NULL, .token = ""};
    if (guard_check(&rules, request).status == 0) {
        abort();
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static const char *const paths[] = {"/api/track",  "/api/match",  "/api/rows",
                                        "/api/detail", "/api/locate", "/api/findings"};
    layouts = layouts ? layouts : catalogue_create();
    page_model model = {0};
    failure why;
    page_model_open(&model, &(inspector_settings){.layouts = layouts}, &why);
    add_row(&model, bytes, size, TO_SERVER);
    add_row(&model, bytes, size, TO_CLIENT);

    row_reader reader = {.model = &model};
    text given = {0};
    text_add_bytes(&given, bytes, size);
    check_guard(text_string(&given));
    for (size_t index = 0; index < sizeof paths / sizeof *paths; index++) {
        ask(&reader, paths[index], given.bytes, NULL);
    }
    ask(&reader, "/api/rows", "ids=0,1", NULL);
    ask(&reader, "/api/detail", "id=0", NULL);
    ask(&reader, "/api/detail", "id=1", NULL);
    ask(&reader, "/api/markers", "", &given);

    text_free(&given);
    row_reader_free(&reader);
    page_model_close(&model);
    return 0;
}
