/* The client's latest reports in the order of their numbers, and what each was answered with. */
#pragma once

#include "protocol/transport/ordering.h"
#include "proxy/game/wire/reading.h"

/* Enough for the time that an answer is waited for, at 30 reports a second. */
enum { SENT_LOG_SIZE = 128 };

/* Who can be told of the player: its own client, and the first few others in the capture. */
enum { AUDIENCE_SENDER, AUDIENCE_LIMIT = 4 };

typedef enum answer_kind {
    ANSWER_MOTION,
    ANSWER_POSITION,
    ANSWER_VELOCITY,
    ANSWER_KINDS
} answer_kind;

/* The most that has been heard of one answer to a report. */
typedef enum answer_state {
    ANSWER_AWAITED,
    ANSWER_FOLLOWED, /* one of its kind came soon after, which was to another report */
    ANSWER_DOUBTED,  /* one came that fits no report, or that fits a report of the same tick */
    ANSWER_GIVEN,
} answer_state;

/* When and where a message was seen. */
typedef struct sighted_message {
    const char *name;
    double time;
    uint64_t packet;
    position place;
    size_t spare; /* bytes left over after its layout */
    bool is_from_client;
} sighted_message;

typedef struct sent_report {
    client_report report;
    sighted_message seen;
    bool is_repeat;           /* a MoveToState that changes nothing */
    bool is_malformed;        /* a fault was found in it, so no answer to it can be called wrong */
    bool follows_release;     /* it came when and where it would after a MoveToState with no key */
    bool is_out_of_reach;     /* of the report before, at any speed */
    bool is_taken_for_order;  /* its motion came back marked as the server's own */
    const char *unanswerable; /* a clause that says why no answer can be expected, or NULL */
    uint8_t answers[AUDIENCE_LIMIT][ANSWER_KINDS]; /* answer_state */
    float run_speeds[AUDIENCE_LIMIT];              /* of the RunForward that each was told, or 0 */
    bool is_in_earshot[AUDIENCE_LIMIT];            /* they heard of the player soon after */
} sent_report;

/* Starts zeroed. Reports are numbered from 0, and the last SENT_LOG_SIZE are kept. */
typedef struct sent_log {
    sent_report reports[SENT_LOG_SIZE];
    size_t count;
    size_t settled; /* how many have been judged for the last time */
} sent_log;

static inline size_t sent_log_first(const sent_log *self) {
    return self->count > SENT_LOG_SIZE ? self->count - SENT_LOG_SIZE : 0;
}

/* NULL if it is not kept. */
static inline sent_report *sent_log_at(sent_log *self, size_t number) {
    bool is_kept = number >= sent_log_first(self) && number < self->count;
    return is_kept ? &self->reports[number % SENT_LOG_SIZE] : NULL;
}

/* Adds it last or, if it `was_overtaken`, where its order number belongs. Returns its number. */
size_t sent_log_add(sent_log *self, const sent_report *sent, bool was_overtaken);

/* The nearest of that kind before report `number`, or NULL. */
sent_report *sent_log_before(sent_log *self, size_t number, report_kind kind);

/* The nearest before it that has a position, or NULL. */
sent_report *sent_log_placed_before(sent_log *self, size_t number);

/* Nothing more is expected for that audience, of the reports so far. */
void sent_log_excuse(sent_log *self, size_t audience);

/* Whether it is a MoveToState whose keys neither move nor turn the body. */
bool sent_report_is_idle(const sent_report *sent);

bool sent_report_is_at(const sent_report *sent, position place);
bool sent_report_has_pose(const sent_report *sent, position place); /* and faces the same way */
bool sent_log_has_place(sent_log *self, position place);

/* Whether any report that is kept was made within that many metres. */
bool sent_log_is_near(sent_log *self, position place, float metres);
