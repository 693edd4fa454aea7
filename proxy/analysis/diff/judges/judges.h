/* Gives a trace the findings that `compare` gives a recording, and runs its sweeps again. */
#pragma once

#include "physics/body/body.h"
#include "proxy/analysis/diff/lineup/lineup.h"
#include "proxy/analysis/diff/reading/limits.h"
#include "proxy/analysis/diff/report/report.h"

typedef struct judge_case {
    diff_side *file;        /* is given the findings */
    const trajectory *body; /* which has poses */
    const trajectory
        *reference;      /* what it should have done; NULL if it is not lined up with anything */
    const lineup *lined; /* with `reference` as A */
    world_map *world;    /* NULL without game data */
    sweep_mover mover;
    float tolerance; /* metres by which it may leave its reference */
} judge_case;

/* The shape of the trace's setup, or else the human's. `world` may be NULL. */
sweep_mover judge_mover(world_map *world, const trajectory *body);

/* `airborne-drift`. Returns how many jumps it judged. */
size_t judge_flights(const judge_case *self);

/* `blocked`. */
void judge_stalls(const judge_case *self);

typedef struct judge_sweep_totals {
    size_t sweeps;
    size_t replayed; /* those that begin in a cell which the game data has */
    size_t differing;
} judge_sweep_totals;

/* Runs each sweep of a resolve log in our physics, and reports the first that ends elsewhere. */
void replay_sweeps(const judge_case *self, diff_report *out, judge_sweep_totals *totals);

/* ---- For the judges ---- */

/* A request to sweep `mover` from `place`, settled on the ground if there is any near its feet.
 * False if the game data has no such cell. It points to `mover`. */
bool judge_request_at(const judge_case *self, const sweep_mover *mover, position place,
                      sweep_request *request);
