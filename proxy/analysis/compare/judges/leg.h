/* A leg: what a body did on the ground between two reports, beside the route that its keys gave.
 * The judges walk the route again with a single change, to see whether that reaches the report. */
#pragma once

#include <stddef.h>

#include "proxy/analysis/compare/judges/route.h"
#include "proxy/analysis/compare/judges/span.h"

/* In the order in which they are preferred. The comments say what `amount` is. */
typedef enum change_kind {
    CHANGE_NONE,
    CHANGE_MIRROR,       /* the body faces the negative of the heading that it reports */
    CHANGE_SIDESTEP,     /* metres a second to the right are added */
    CHANGE_PRESS,        /* metres a second ahead are added */
    CHANGE_RELEASE_TURN, /* the turn ends after so many seconds */
    CHANGE_FORWARD_PACE, /* a factor */
    CHANGE_SIDESTEP_PACE,
    CHANGE_BOTH_PACES,
    CHANGE_TURN_PACE,
    CHANGE_TURN_REVERSED,
    CHANGE_TURNED,       /* it faces so many degrees to the right of the heading */
    CHANGE_MIRROR_ABOUT, /* it faces so many degrees less the heading */
    CHANGE_STRAY,        /* as CHANGE_TURNED, by another angle on each leg */
    CHANGE_KIND_COUNT,
} change_kind;

typedef struct change {
    change_kind kind;
    float amount;
} change;

static inline bool change_is_of_turn(change_kind kind) {
    return kind == CHANGE_RELEASE_TURN || kind == CHANGE_TURN_PACE || kind == CHANGE_TURN_REVERSED;
}

/* Whether it says that the body does not face as it reports. A heading may also be frozen. */
static inline bool change_is_of_heading(change made) {
    return made.kind == CHANGE_MIRROR || made.kind >= CHANGE_TURNED ||
           (made.kind == CHANGE_TURN_PACE && fabsf(made.amount) < TOLERANCE_PACE);
}

/* Metres that weigh as much as a degree: a frame of turning is then about a frame of running. */
#define LEG_METRES_A_DEGREE (2.0F * TOLERANCE_FIT / TOLERANCE_TURN_FRAME)

/* Why a healthy client might have left its route. Each is a clause, or NULL. */
typedef struct leg_excuses {
    const char *anything;
    const char *sidestep;
    const char *gait;     /* for speeds and turn rates */
    const char *rate;     /* for speeds */
    const char *obstacle; /* for being held back */
} leg_excuses;

typedef struct leg_fit {
    float error;      /* metres from the report after the time on the wire, with the heading's */
    float shift;      /* seconds longer that the body seems to have lived */
    float miss;       /* metres from the report then */
    bool is_on_route; /* that is as near as healthy play comes */
    bool fits;        /* and the shift is one that timing allows */
} leg_fit;

typedef struct leg {
    double start;  /* `t` of the first report */
    float seconds; /* until the second */
    float timing;  /* seconds by which the body may have lived longer or shorter than that */
    float backlog; /* seconds more, if the first report was itself held up */
    position from;
    float heading, end_heading; /* as reported */
    vec3 moved;                 /* as reported, in world axes */
    route way;

    bool follows_on;   /* from the leg before, so that an error of timing cancels between them */
    bool has_new_keys; /* its first report is a MoveToState */
    bool is_held;      /* an animation of unknown length may have held it back, or nudged it */
    bool by_mouse;     /* its heading changed in a way that the wire does not tell */
    bool is_unsure;    /* a mistimed key may have left it playing another start or stop than ours */
    bool is_clear;     /* the game data has nothing in its way */
    bool is_vouched;   /* the game data hindered our body, which still reached the report */
    float drop; /* metres that it came down, in this leg or just before: it may have flown, and skid
                 */
    bool ends_turn;            /* the second report lets go of the turn key, and presses none */
    bool restates_hold;        /* the second report gives the run key as it was */
    bool changes_hold;         /* or as it was not */
    float sidestep_speed;      /* metres a second that a sidestep key would add */
    float leash_loss;          /* the share of its travel that the leash may have taken */
    float toggled[SLOT_COUNT]; /* the ratio of paces if the run key changed, unreported */
    float
        most_toggled; /* the ratio of speeds then, if the run rate is the highest that it may be */
    leg_excuses excuses;

    leg_fit plain;     /* with no change */
    change_kind named; /* the change that a finding has put it down to */
    float gap;         /* leg_gap, until a finding has accounted for it */
} leg;

/* Where a route leads. */
typedef struct leg_point {
    vec3 travel;  /* level, in world axes */
    float turned; /* degrees to the right, as the client would report them */
    float length; /* metres along the way */
} leg_point;

leg_point leg_walk(const leg *self, change made, float seconds);

/* Degrees to the right of that point at which the leg ended. */
float leg_turn_error(const leg *self, const leg_point *point);

/* Seconds of its `timing` that are the link's doing. */
static inline float leg_noise(const leg *self) {
    return self->timing - (float)TOLERANCE_TIMING;
}

/* Whether it came in a bunch with the report before, so that its time means nothing. */
static inline bool leg_is_bunched(const leg *self) {
    return self->seconds < TOLERANCE_TICK && self->plain.error > TOLERANCE_NUDGE;
}

/* To the bit, which a full circle does not do. */
static inline bool leg_keeps_heading(const leg *self) {
    return self->end_heading == self->heading;
}

/* Whether its keys are up, and it has yet to come to rest. */
static inline bool leg_coasts(const leg *self) {
    return route_speed(&self->way) == 0.0F &&
           leg_walk(self, (change){0}, self->seconds).length > TOLERANCE_FIT;
}

leg_fit leg_try(const leg *self, change made);

/* Seconds' worth of travel that climbing may have cost. */
float leg_climb_loss(const leg *self);

/* Metres by which it ended outside the circle that `seconds` of its route give, or if negative,
 * inside. See flight.h. */
float leg_outside(const leg *self, float seconds);

/* Degrees by which its heading ended outside what timing and the run key allow. Either report may
 * have been held up, but not one whose heading is the same to the bit as the one before. */
float leg_overturn(const leg *self, float backlog);

/* Metres from where it ended to the nearest place that any healthy client could have reached. */
float leg_gap(const leg *self);
