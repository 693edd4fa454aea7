/* Cuts a move into pieces, aims each by what the last one met, and keeps the score. */
#pragma once

#include "physics/collision/passage.h"
#include "physics/constants.h"

/* A passage, with what lasts from one piece to the next. */
typedef struct journey {
    passage way;
    bool sliding;
    vec3 sliding_normal;
    int stalls;
    int pieces;
} journey;

/* Whether a move is too small to count as one. */
static inline bool journey_is_negligible(vec3 offset) {
    return fabsf(offset.x) <= PHYSICS_EPSILON && fabsf(offset.y) <= PHYSICS_EPSILON &&
           fabsf(offset.z) <= PHYSICS_EPSILON;
}

/* Prepares `trip` for a sound request, which must outlive it. False if the body is in no cell. */
bool journey_begin(journey *trip, const sweep_request *request);

/* Sweeps through `offset` in `count` pieces. False if not even the first had anywhere to go. */
bool journey_travel(journey *trip, vec3 offset, int count);

/* Moves with no sweep: straight through `offset`, and then onto whatever ground is there. */
void journey_drift(journey *trip, vec3 offset);

/* Finds the body's cell, and its ground if that is up to `above` higher or `below` lower. */
void journey_settle(journey *trip, float above, float below);

sweep_result journey_result(const journey *trip);
