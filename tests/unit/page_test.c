#include <criterion/criterion.h>
#include <pthread.h>
#include <stdatomic.h>

#include "proxy/show/inspector/model/page_json.h"
#include "proxy/show/inspector/model/row_reader.h"
#include "tests/support/test_messages.h"

enum { SMALL_LIMIT = 1 << 20, MANY_EVENTS = 50000 };

static void open_model(page_model *model) {
    inspector_settings settings = {.layouts = test_catalogue(), .memory_limit = SMALL_LIMIT};
    failure why;
    *model = (page_model){0};
    cr_assert(page_model_open(model, &settings, &why));
}

/* An event whose details say which it was. */
static void send_numbered(page_model *model, event_type type, uint32_t number) {
    field_tree tree = {0};
    field_tree_start(&tree);
    field_add_text(&tree, "kind", "blocked");
    field_open_list(&tree, "numbers");
    field_add_integer(&tree, NULL, number);
    event sent = {.type = type, .t = number, .details = field_tree_finish(&tree)};
    page_model_accept(model, &sent);
    field_tree_free(&tree);
}

static void send_many(page_model *model) {
    for (uint32_t number = 0; number < MANY_EVENTS; number++) {
        send_numbered(model, EVENT_TRANSPORT, number);
    }
}

static bool is_intact(row_reader *reader, uint32_t id) {
    const event *kept = row_reader_load(reader, id);
    const field *numbers = field_find(kept->details, "numbers");
    return numbers && numbers->span == 2 && numbers[1].value.i == kept->t;
}

Test(page, past_the_memory_limit_the_oldest_rows_go_and_are_counted) {
    page_model model;
    open_model(&model);
    send_numbered(&model, EVENT_FINDING, 0);
    send_many(&model);

    row_range kept = history_range(model.rows);
    cr_assert_eq(kept.end, MANY_EVENTS + 1);
    cr_assert_lt((kept.end - kept.first) * sizeof(event), SMALL_LIMIT);
    cr_assert_gt(kept.end - kept.first, 1000);
    cr_assert_eq(page_model_finish(&model), kept.first);

    text said = {0};
    text expected = {0};
    text_printf(&expected, "%u events were dropped", kept.first);
    page_json_progress(&model, true, &said);
    page_json_findings(&model, 0, &said);
    cr_assert(strstr(text_string(&said), text_string(&expected)), "%s", said.bytes);
    cr_assert(strstr(said.bytes, "\"kind\":\"blocked\""), "a finding outlives its row");
    text_free(&said);
    text_free(&expected);
    page_model_close(&model);
}

Test(page, a_reader_that_never_lets_go_costs_rows_but_neither_time_nor_memory) {
    page_model model;
    open_model(&model);
    history_pin(model.rows);
    send_many(&model);

    row_range kept = history_range(model.rows);
    cr_assert_eq(kept.first, 0);
    cr_assert_lt(kept.end * sizeof(event), 2 * SMALL_LIMIT);
    cr_assert_eq(page_model_finish(&model), MANY_EVENTS - kept.end);

    history_unpin(model.rows);
    send_numbered(&model, EVENT_TRANSPORT, MANY_EVENTS);
    cr_assert_eq(history_range(model.rows).end, kept.end + 1);
    page_model_close(&model);
}

typedef struct watcher {
    row_reader reader;
    atomic_bool stop;
    size_t damaged;
} watcher;

static void *watch_both_ends(void *context) {
    watcher *self = context;
    while (!self->stop) {
        row_range range = history_pin(self->reader.model->rows);
        self->damaged += !is_intact(&self->reader, range.first);
        self->damaged += !is_intact(&self->reader, range.end - 1);
        history_unpin(self->reader.model->rows);
    }
    return NULL;
}

Test(page, rows_stay_whole_for_a_reader_while_others_come_and_go) {
    page_model model;
    open_model(&model);
    send_numbered(&model, EVENT_TRANSPORT, 0);
    watcher watching = {.reader.model = &model};
    pthread_t thread;
    cr_assert_eq(pthread_create(&thread, NULL, watch_both_ends, &watching), 0);
    send_many(&model);
    watching.stop = true;
    pthread_join(thread, NULL);
    cr_assert_eq(watching.damaged, 0);
    row_reader_free(&watching.reader);
    page_model_close(&model);
}

Test(page, a_moment_is_located_at_the_last_row_not_after_it) {
    page_model model;
    open_model(&model);
    static const uint32_t times[] = {10, 20, 20, 30};
    for (size_t index = 0; index < 4; index++) {
        send_numbered(&model, EVENT_TRANSPORT, times[index]);
    }
    row_range range = history_range(model.rows);
    cr_assert_eq(history_locate(model.rows, range, 0), 0);
    cr_assert_eq(history_locate(model.rows, range, 19), 0);
    cr_assert_eq(history_locate(model.rows, range, 20), 2);
    cr_assert_eq(history_locate(model.rows, range, 99), 3);
    page_model_close(&model);
}
