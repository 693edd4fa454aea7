#include "proxy/show/tui/journal.h"

#include <stdlib.h>

#include "proxy/show/terminal/terminal.h"
#include "proxy/support/base/memory.h"

enum { JOURNAL_BYTES = 256 << 20, ROWS_AT_A_TIME = 20000 };

void journal_init(journal *self, const catalogue *layouts) {
    *self = (journal){.layouts = layouts, .events = history_create(JOURNAL_BYTES)};
}

void journal_free(journal *self) {
    for (journal_gauge gauge = 0; gauge < GAUGE_COUNT; gauge++) {
        free(self->gauges[gauge].ids);
    }
    for (size_t i = 0; i < self->cause_count; i++) {
        text_free(&self->causes[i].words);
    }
    free(self->listed.ids);
    filter_destroy(self->chosen);
    field_tree_free(&self->revived.tree);
    history_destroy(self->events);
}

void journal_add(void *context, const event *happened) {
    journal *self = context;
    if (happened->link && happened->link->has_round_trip) {
        self->link.round_trip = happened->link->round_trip;
    }
    history_append(self->events, happened, (history_row){.at = happened->t}, NULL);
}

size_t journal_rows_upto(const journal_rows *rows, uint32_t id) {
    size_t low = 0;
    size_t high = rows->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        low = rows->ids[middle] <= id ? middle + 1 : low;
        high = rows->ids[middle] <= id ? high : middle;
    }
    return low;
}

static void add_row(const journal *self, journal_rows *rows, uint32_t id) {
    if (rows->count == rows->capacity && self->range.first > 0) {
        size_t dropped = journal_rows_upto(rows, self->range.first - 1);
        rows->count -= dropped;
        for (size_t i = 0; i < rows->count; i++) {
            rows->ids[i] = rows->ids[i + dropped];
        }
    }
    rows->ids = memory_grow(rows->ids, &rows->capacity, rows->count + 1, sizeof *rows->ids);
    rows->ids[rows->count++] = id;
}

static const known_object *find_object(const void *context, uint32_t id) {
    const known_object *own = &((const journal *)context)->revived.object;
    return own->id == id && id != 0 ? own : NULL;
}

const event *journal_event(journal *self, uint32_t id) {
    if (id < self->range.first || id >= self->range.end) {
        return NULL;
    }
    self->objects = (object_table){find_object, self};
    event *happened = history_revive(self->events, id, self->layouts, &self->revived);
    happened->objects = &self->objects;
    happened->link = NULL;
    return happened;
}

const event *journal_gauge_at(journal *self, journal_gauge gauge, uint32_t id) {
    const event *happened = journal_event(self, id);
    uint32_t login = happened ? happened->login : 0;
    const journal_rows *rows = &self->gauges[gauge];
    size_t upto = journal_rows_upto(rows, id);
    for (size_t back = 1; back <= upto && back <= ROWS_AT_A_TIME; back++) {
        happened = journal_event(self, rows->ids[upto - back]);
        if (!happened || login == 0 || happened->login == login) {
            return happened;
        }
    }
    return NULL;
}

static void index_message(journal *self, const event *happened, uint32_t id) {
    const field *fields = happened->message->fields;
    const message_type *type = happened->message->type;
    self->link.messages++;
    if (!type || !type->is_movement) {
        return;
    }
    if (happened->direction == TO_SERVER && field_find(fields, "motion")) {
        add_row(self, &self->gauges[GAUGE_SENT], id);
    }
    if (happened->direction == TO_SERVER && field_find(fields, "position")) {
        add_row(self, &self->gauges[GAUGE_POSITION], id);
    }
    if (self->revived.object.is_player && field_find(fields, "movement")) {
        add_row(self, &self->gauges[GAUGE_RELAYED], id);
    }
}

static void index_finding(journal *self, const event *happened, uint32_t id) {
    journal_cause seen = {.id = field_integer(field_find(happened->details, "cause_id"), 0),
                          .is_fault = event_detail_is(happened, "severity", "fault")};
    size_t at = 0;
    while (at < self->cause_count && self->causes[at].id != seen.id) {
        at++;
    }
    if (at == JOURNAL_MOST_CAUSES) {
        return;
    }
    if (at == self->cause_count) {
        for (self->cause_count++; at > 0 && seen.is_fault && !self->causes[at - 1].is_fault; at--) {
            self->causes[at] = self->causes[at - 1];
        }
        pen words = {.out = &seen.words};
        pen_field(&words, field_find(happened->details, "kind"), 0);
        text_add(&seen.words, ": ");
        pen_field(&words, field_find(happened->details, "summary"), 0);
        self->causes[at] = seen;
    }
    self->causes[at].count++;
    self->causes[at].row = id;
}

static void index_row(journal *self, const event *happened, uint32_t id) {
    if (happened->type == EVENT_MESSAGE) {
        index_message(self, happened, id);
    } else if (happened->type == EVENT_FINDING || happened->type == EVENT_REPEAT) {
        index_finding(self, happened, id);
    } else if (event_detail_is(happened, "source", "client")) {
        add_row(self, &self->gauges[GAUGE_ERROR], id);
    }
    self->link.errors += happened->type == EVENT_ERROR;
    self->link.gaps += event_detail_is(happened, "kind", "gap");
    self->link.resent += event_detail_is(happened, "kind", "retransmission");
}

static bool is_listed(const journal *self, const event *happened) {
    if (self->chosen) {
        return filter_matches(self->chosen, happened);
    }
    if (happened->type != EVENT_MESSAGE) {
        return self->shows_all || terminal_is_news(happened);
    }
    return self->shows_all || (happened->message->type && happened->message->type->is_movement);
}

bool journal_catch_up(journal *self) {
    self->range = history_pin(self->events);
    self->listed_to = self->listed_to > self->range.first ? self->listed_to : self->range.first;
    for (int i = 0; i < ROWS_AT_A_TIME && self->listed_to < self->range.end; i++) {
        uint32_t id = self->listed_to++;
        const event *happened = journal_event(self, id);
        if (id >= self->indexed) {
            index_row(self, happened, id);
            self->indexed = id + 1;
        }
        if (is_listed(self, happened)) {
            add_row(self, &self->listed, id);
        }
    }
    return self->listed_to == self->range.end;
}

void journal_release(journal *self) {
    history_unpin(self->events);
}

void journal_choose(journal *self, filter *chosen, bool shows_all) {
    if (chosen != self->chosen) {
        filter_destroy(self->chosen);
    }
    self->chosen = chosen;
    self->shows_all = shows_all;
    self->listed.count = 0;
    self->listed_to = 0;
}
