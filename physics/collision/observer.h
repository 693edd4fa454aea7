/* Lets a caller watch a sweep decide. Watching never changes the result. */
#pragma once

#include "physics/collision/sweep.h"

typedef enum sweep_event_kind {
    SWEEP_EVENT_PIECE,     /* a piece of the move begins; `at` is its goal */
    SWEEP_EVENT_SHAPE,     /* `shape` was tested for `purpose`, or skipped; see `verdict` */
    SWEEP_EVENT_STEP_UP,   /* an attempt to climb `shape` ended; see `succeeded` */
    SWEEP_EVENT_STEP_DOWN, /* a search for lower ground ended; see `succeeded` */
    SWEEP_EVENT_LANDING,   /* an attempt to land on `shape` ended; see `succeeded` */
    SWEEP_EVENT_SLIDE,     /* the body was turned along `shape`; if not `succeeded`, stopped */
    SWEEP_EVENT_CELL,      /* the body passed into shape.cell */
    SWEEP_EVENT_BLOCKED    /* the piece was given up */
} sweep_event_kind;

/* Why a shape was being tested. */
typedef enum sweep_purpose {
    SWEEP_PURPOSE_MOVE,    /* is it in the way? */
    SWEEP_PURPOSE_SUPPORT, /* can the body rest on it, after a step up or down? */
    SWEEP_PURPOSE_LAND,    /* can the falling body come to rest on it? */
    SWEEP_PURPOSE_FIT,     /* does the body overlap it, where it would rest? */
    SWEEP_PURPOSE_BENEATH  /* is it under the middle of the body? */
} sweep_purpose;

typedef enum sweep_verdict {
    SWEEP_VERDICT_CLEAR,
    SWEEP_VERDICT_TOUCHED,
    SWEEP_VERDICT_SKIPPED_SELF,
    SWEEP_VERDICT_SKIPPED_ETHEREAL,
    SWEEP_VERDICT_SKIPPED_PLAYER,     /* players pass through each other */
    SWEEP_VERDICT_SKIPPED_CREATURE,   /* a creature's spheres cannot be stood on */
    SWEEP_VERDICT_SKIPPED_NO_PHYSICS, /* it is only drawn */
    SWEEP_VERDICT_SKIPPED_SUPERSEDED, /* the object collides by another kind of shape */
    SWEEP_VERDICT_SKIPPED_FAR         /* out of the body's reach */
} sweep_verdict;

/* Members that the kind does not use are zero. */
typedef struct sweep_event {
    sweep_event_kind kind;
    vec3 at; /* the body's feet, in the landblock where the sweep began */
    sweep_shape shape;
    sweep_purpose purpose;
    sweep_verdict verdict;
    bool succeeded;
    vec3 normal;
} sweep_event;

/* Each sweep calls `begin`, then `event` any number of times, then `end`. Any may be NULL. The
 * pointers are good only during the call. */
typedef struct sweep_observer {
    void (*begin)(void *context, const sweep_request *request);
    void (*event)(void *context, const sweep_event *event);
    void (*end)(void *context, const sweep_request *request, const sweep_result *result);
    void *context;
} sweep_observer;

/* Lower-case names, as a trace shows them. A skip is named by its reason alone: "ethereal". */
const char *sweep_event_kind_name(sweep_event_kind kind);
const char *sweep_purpose_name(sweep_purpose purpose);
const char *sweep_verdict_name(sweep_verdict verdict);
