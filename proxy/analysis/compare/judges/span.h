/* What the judges are shown: the stretch between two reports of one body. */
#pragma once

#include "proxy/analysis/compare/prediction/course.h"
#include "proxy/analysis/findings/flight.h"

typedef struct span {
    double start;   /* `t` of the first report, in seconds */
    double seconds; /* until the second */
    double slip;    /* how much longer the body seems to have lived, by the fit to the second */
    double noise;   /* seconds that the link adds to the error of timing */
    double backlog; /* seconds by which the first report may have been held up */
    position from, to;
    bool ends_on_ground;

    motion_state motion; /* what was commanded at the start */
    gait_drive drive;    /* the pace that this comes to */
    vec3 moved;          /* as reported, in world axes */
    vec3 expected;       /* in the fitted time with nothing in the way, horizontal */
    float path;          /* metres along the way to `expected` */
    float turned;        /* degrees to the right that it should have turned, in the fitted time */

    bool is_held; /* an animation of unknown length may have held it back, or nudged it */

    world_map *world;         /* NULL without game data for this place */
    bool is_off_data;         /* there is game data, and it has no floor for the body here */
    vec3 predicted;           /* the displacement with the game data in the way */
    course_obstacle obstacle; /* the last thing that the prediction touched */
    course_obstacle stopper;  /* what holds a body back there, if this one was stalled */
    vec3 ground_normal;       /* at the second report; zero when not known */
    float skid;               /* metres that the prediction slid after a landing */
    bool left_ground;         /* the prediction did, with no jump */

    float leash_loss; /* the share of its travel that the leash may have taken */

    /* Each is a clause that turns a fault into a note, or NULL. */
    const char *excuse; /* of anything */

    const char *obstacle_excuse; /* of whether the way was clear */
} span;

/* The first of two clauses that is there. */
static inline const char *excuse_either(const char *first, const char *second) {
    return first ? first : second;
}

/* Metres a second. */
static inline float span_speed(const span *seen) {
    return vec3_length(vec3_horizontal(seen->drive.velocity));
}

static inline bool span_is_obstructed(const span *seen) {
    return seen->obstacle.shape.kind != SWEEP_SHAPE_NONE;
}

/* The reported travel across (x) and along (y) the expected, or the facing if none was expected. */
vec3 span_progress(const span *seen);

/* Metres expected in the time between the reports, as against the fitted time. */
float span_commanded(const span *seen);

/* Metres that the expected path is longer than the straight line between its ends. */
float span_bend(const span *seen);
