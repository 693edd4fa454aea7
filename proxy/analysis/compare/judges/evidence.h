/* Weighs one kind of change against a body's latest legs: how much of their error it explains, and
 * whether healthy play could have given those legs all the same. */
#pragma once

#include "proxy/analysis/compare/judges/leg.h"

enum { EVIDENCE_MOST_LEGS = 64 };

typedef struct evidence {
    change made;
    uint64_t members; /* a bit for each leg that it explains, and the keys alone do not */
    int count;        /* of those */
    int presses;      /* runs of them that do not follow on from another */
    float explained;  /* metres of their error that it takes away, and less if it is far-fetched */
    bool is_round;    /* its amount is one that a mistake gives, and not just whatever fits */
    bool is_proven;   /* no wall, slope or timing could have given them */

    double since, until;
    position place;
    float seconds;
    float commanded;    /* metres, or for a change of pace that slot's own units */
    vec3 progress;      /* metres to the right (x) and ahead (y), as against the route */
    float aside;        /* metres that were added, whichever way */
    route_slot slot;    /* that a change of pace shows in, on the latest leg */
    float pace;         /* of that slot, a second */
    const char *excuse; /* why a healthy client might have done it, as a clause; or NULL */
} evidence;

/* `legs` are oldest first. The evidence reaches back from the last of them, and has no members
 * unless the change explains that one. */
evidence evidence_weigh(change_kind kind, const leg *legs, int count);

/* The slot whose pace the change is to, or SLOT_COUNT. */
route_slot change_slot(change_kind kind);
