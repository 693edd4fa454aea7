/* Sends a list of cues down a channel at the recorded pace, and waits where they say. */
#pragma once

#include "proxy/events/rewrite/rewriter.h"
#include "proxy/events/timeline/objects.h"
#include "proxy/run/play/cue.h"
#include "proxy/support/base/tap.h"

/* What the user has asked of a playback. */
typedef struct pacer_controls {
    double speed;
    bool is_paused;
    unsigned skips;    /* to the next teleport, so far */
    rewriter *editing; /* NULL without --rewrite */
    const tap *out;    /* for what the user is told */
} pacer_controls;

typedef struct pacer_role {
    /* Fits a message to this connection. `message` starts as a copy of the cue's bytes. */
    void (*adapt)(void *context, const cue *next, text *message);
    /* A wait has run out of patience, and playing goes on; or one with no end has grown long. */
    void (*is_overdue)(void *context, const cue *wait);
    void *context;
    uint32_t backlog_limit; /* datagrams that may be unacknowledged */
} pacer_role;

typedef struct pacer {
    const cue_list *cues;
    channel *link;
    const pacer_controls *controls;
    pacer_role role;
    size_t next;
    size_t hurry_until; /* the cues before this go without regard to time */
    int64_t t;          /* of the recording */
    int64_t now;
    int64_t held_since; /* by a wait or the backlog; 0 when not */
    bool is_overdue;
    int64_t nudge_due;
    unsigned nudges_left;
    unsigned skips;
    uint32_t order; /* of the last action or event */
    uint64_t sent;
    bool *heard; /* by message type, since it was last waited for */
    text outgoing;
    object_store objects; /* these two are for the rules */
    field_tree tree;
} pacer;

void pacer_init(pacer *self, const cue_list *cues, channel *link, const pacer_controls *controls,
                pacer_role role);
void pacer_free(pacer *self);

/* Says whether a message of that name has come, for the next wait for one. */
void pacer_hear(pacer *self, const char *name, bool has_come);

/* Shows it a message from the other end, so that rules can name the objects in it. */
void pacer_learn(pacer *self, const message *decoded);

void pacer_run(pacer *self, int64_t now);

/* Sends one that is not next in the list. */
void pacer_send(pacer *self, const cue *which);

/* The first cue of that name from `from` on, or the count of cues. */
size_t pacer_find(const pacer *self, size_t from, const char *name);

void pacer_go_to(pacer *self, size_t index);

static inline bool pacer_has_ended(const pacer *self) {
    return self->next == self->cues->count;
}
