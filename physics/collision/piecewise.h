/* Cuts a move into pieces, aims each by what the last one met, and keeps the score. */
#pragma once

#include "physics/collision/sweep_state.h"
#include "physics/constants.h"

/* The state, with what lasts from one piece to the next. */
typedef struct piecewise_move {
    sweep_state state;
    bool sliding;
    vec3 sliding_normal;
    int stalls;
    int pieces;
} piecewise_move;

/* Whether a move is too small to count as one. */
static inline bool piecewise_is_negligible(vec3 offset) {
    return fabsf(offset.x) <= PHYSICS_EPSILON && fabsf(offset.y) <= PHYSICS_EPSILON &&
           fabsf(offset.z) <= PHYSICS_EPSILON;
}

/* Prepares `move` for a sound request, which must outlive it. False if the body is in no cell. */
bool piecewise_begin(piecewise_move *move, const sweep_request *request);

/* Sweeps through `offset` in `count` pieces. False if not even the first had anywhere to go. */
bool piecewise_travel(piecewise_move *move, vec3 offset, int count);

/* Moves with no sweep: straight through `offset`, and then onto whatever ground is there. */
void piecewise_drift(piecewise_move *move, vec3 offset);

/* Finds the body's cell, and its ground if that is up to `above` higher or `below` lower. */
void piecewise_settle(piecewise_move *move, float above, float below);

sweep_result piecewise_result(const piecewise_move *move);
