/* How a body comes to rest: `unsent-key` for one that stops with its key still down on the wire,
 * and `gait` for one that stops dead. A wall does both, so each is told by what comes next. */
#pragma once

#include "proxy/analysis/compare/judges/leg.h"
#include "proxy/analysis/findings/finding.h"

/* What the MoveToState that ends a leg does to the keys that were moving the body. */
typedef enum key_event {
    KEYS_UNCHANGED, /* there was no MoveToState */
    KEYS_RELEASED,  /* it lets go of one, and presses none */
    KEYS_REPEATED,  /* it says just the same again */
    KEYS_SWAPPED,   /* it lets go of one and presses another at once, which takes two in retail */
    KEYS_ADDED,
} key_event;

/* Starts zeroed. */
typedef struct stops_watch {
    bool is_under_way; /* the last leg ended at full pace */
    bool is_unseen;    /* the last stretch was no leg */

    bool has_halted;         /* it ran true, and then stood while its keys still said to move */
    double halt_time, stood; /* `t`, and seconds until the next MoveToState */
    position halt_place;
    vec3 halt_way;    /* the level unit vector in which it was to go */
    key_event ending; /* what came while it stood */
    bool halt_is_clear, halt_is_crowded, halt_is_straight;
    float set_off; /* metres that it has since gone its old way, after a MoveToState */

    bool swaps_keys;     /* it has been seen to do that while under way, as retail does not */
    int plain_changes;   /* MoveToStates that only pressed keys, or only let go */
    bool explains_stall; /* the latest leg has shown that no wall stopped it */
    int unsent;          /* signs of an unsent release since the last that was sent */

    int dead_stops; /* in a row */
} stops_watch;

void stops_interrupt(stops_watch *self);

/* Whether the body has halted, and the next leg will show if a wall was to blame. */
static inline bool stops_awaits_next(const stops_watch *self) {
    return self->has_halted && self->ending > KEYS_RELEASED;
}

/* Takes each leg in turn. True when `out` holds a finding. */
bool stops_judge_release(stops_watch *self, const leg *seen, key_event ending, finding *out);

/* Takes each leg before the above does. True when `out` holds a finding. */
bool stops_judge_gait(stops_watch *self, const leg *seen, finding *out);
