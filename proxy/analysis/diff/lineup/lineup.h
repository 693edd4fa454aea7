/* Lines two trajectories up. Their clocks say nothing about each other, so it goes by their inputs,
 * or else by where the body was. */
#pragma once

#include "proxy/analysis/diff/reading/trajectory.h"

typedef enum lineup_pairing {
    PAIR_ALONE, /* one of the two is NULL */
    PAIR_MATCHED,
    PAIR_SWAPPED,       /* the first of two changes that came in opposite orders */
    PAIR_SWAPPED_AFTER, /* the second, after which the two agree again */
} lineup_pairing;

typedef struct lineup_pair {
    lineup_pairing kind;
    const trajectory_action *a;
    const trajectory_action *b;
} lineup_pair;

/* Two times that are taken to be the same moment. */
typedef struct lineup_anchor {
    double a;
    double b;
} lineup_anchor;

/* Starts zeroed. With no anchors, the trajectories could not be lined up. */
typedef struct lineup {
    lineup_pair *pairs; /* every action of both, in order; none if it went by place */
    size_t pair_count, pair_capacity;
    lineup_anchor *anchors;
    size_t anchor_count, anchor_capacity;
    double score; /* of a lineup by place: higher is surer */
} lineup;

/* The likeliest matching of the two trajectories' actions. Either may begin or end before the
 * other. */
void lineup_by_inputs(lineup *self, const trajectory *a, const trajectory *b);

/* For a trace with no inputs: the one shift in time that best lays it over A's poses. */
void lineup_by_place(lineup *self, const trajectory *a, const trajectory *trace);

void lineup_add_anchor(lineup *self, lineup_anchor anchor);

/* A time on one trajectory's clock, on the other's. There must be an anchor. */
double lineup_time_in_b(const lineup *self, double t);
double lineup_time_in_a(const lineup *self, double t);

/* The same, but never going back: the time between two anchors is stretched to fit. */
double lineup_stretch_to_a(const lineup *self, double t);

void lineup_free(lineup *self);

/* The time from a matched pair of actions, for as long as both sides go on from it. */
typedef struct lineup_leg {
    const lineup_pair *pair;
    double seconds;
} lineup_leg;
