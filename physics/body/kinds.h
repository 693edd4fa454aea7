/* Kinds of body from the game's files: a setup gives the shape, and a motion table the gait.
 *
 * A `body_kinds` keeps each motion table that it has read, and belongs to one thread. It must
 * outlive every body made from it. */
#pragma once

#include "physics/body/body.h"
#include "physics/dat/container.h"

typedef struct body_kinds body_kinds;

/* `files` must outlive it. NULL when out of memory. */
body_kinds *body_kinds_create(const dat_files *files);

/* NULL is allowed. */
void body_kinds_destroy(body_kinds *kinds);

/* What a CreateObject says of a body's looks. */
typedef struct body_model {
    uint32_t setup;        /* 0 for the human's */
    uint32_t motion_table; /* 0 for the setup's own, or else the human's */
    float scale;           /* 0 for 1 */
} body_model;

/* Sets the gait, shape, step heights and scale in `def`, and leaves the rest of it alone. If a
 * record cannot be read, it changes nothing. */
bool body_kinds_describe(body_kinds *kinds, body_model model, body_def *def, dat_error *error);

/* Why an animation that some body needed could not be read; or NULL. */
const dat_error *body_kinds_damage(const body_kinds *kinds);
