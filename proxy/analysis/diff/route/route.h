/* The route that A took, with where a trace was at each of its poses.
 *
 * Two healthy bodies that are given the same keys do not stay together: each takes a key up to a
 * tick early or late, which moves it by that time's worth of the change in its velocity, and turns
 * all that follows by that time's worth of the change in its turning. So the travel to each pose is
 * compared from each of the poses before it, and may differ by those errors in between, added as
 * independent ones are. They are worked out from A alone, so that a wild trace earns nothing. */
#pragma once

#include "proxy/analysis/diff/lineup/lineup.h"

typedef struct route_motion {
    vec3 velocity; /* level */
    float turning; /* degrees a second */
} route_motion;

/* Places count from A's first pose. */
typedef struct route_station {
    const trajectory_pose *pose;
    vec3 place;
    float heading;
    route_motion before, after; /* the means of the legs on either side */
    float turning_so_far;       /* the sum of the squares of its changes, since it was placed */
    float unseen_speed,
        unseen_turning; /* likewise of keys that changed, with no pose, since the last */
    size_t previous;    /* the last corner before it; its own index where the route begins */
    bool is_corner;     /* one of those that travel is measured from: few in a dense A */
    bool is_clear;      /* neither it nor a pose within a moment of it was placed */

    /* The trace, at the same moment. */
    bool is_covered;
    double t;
    vec3 their_place;
    float their_heading;
} route_station;

/* How a trace is to be read, to see whether one change brings it onto the route. */
typedef struct route_change {
    double
        since; /* the trace's clock runs at `rate` from this time, and is then `late` seconds on */
    double rate;
    double late;
    vec3 axes[3]; /* a place is `to` and, of its way from `from`, this much along each axis */
    vec3 from, to;
    float heading_factor, heading_offset;
    bool ignores_headings;
} route_change;

typedef struct diff_route {
    const trajectory *a;
    const trajectory *trace;
    const lineup *lined;
    float tolerance;         /* metres */
    route_station *stations; /* one for each of A's poses */
    size_t count;
} diff_route;

typedef enum route_fault { ROUTE_KEPT, ROUTE_TRAVEL, ROUTE_HEIGHT, ROUTE_HEADING } route_fault;

typedef struct route_verdict {
    route_fault fault;
    const route_station *since; /* the nearest from which it shows; NULL if only its place does */
    vec3 error;                 /* the trace less A, in world axes */
    float turned;               /* likewise, in degrees */
    float allowed;              /* metres, or degrees for a heading */
} route_verdict;

/* Both have poses, and `lined` an anchor. */
diff_route route_make(const trajectory *a, const trajectory *trace, const lineup *lined,
                      float tolerance);
void route_free(diff_route *self);

route_change route_unchanged(void);

/* Finds where the trace was at a station. */
void route_look(const diff_route *self, route_station *at, const route_change *change);

/* The stations up to `at` must have been looked at. It must be covered and clear. */
route_verdict route_judge(const diff_route *self, const route_station *at,
                          const route_change *change);

/* Metres by which `height`, which counts from A's first pose, is above the trace all the while
 * around `t`, or below it if negative. */
float route_height_beyond(const diff_route *self, const route_change *change, double t,
                          float height);
