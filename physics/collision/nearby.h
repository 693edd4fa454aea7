/* Puts one question to every shape near the body, in the client's order: its own cell and then the
 * others that it reaches; in each, the terrain or walls, then buildings, then the newest object
 * first. The order matters, because the first shape to object is the one that is answered. */
#pragma once

#include "physics/collision/sweep_state.h"

/* The members are those of a probe. */
typedef struct nearby_question {
    sweep_purpose purpose;
    float least_normal_z;
    vec3 way_back;
    float path_left;
    bool lenient; /* pass over whatever cannot be rested on within the path */
} nearby_question;

/* Asks at the trial spot, and gives the first answer that is LIFT, STRUCK or BARRED. Failing those
 * it is the last GRAZED or else CLEAR, and the trial spot takes the cell that the body is now in.
 * Terrain on which the body already rests becomes the state's ground along the way. */
probe_answer_kind nearby_ask(sweep_state *state, const nearby_question *question,
                             probe_answer *found);

/* Whether any shape objects to a FIT or BENEATH question. */
bool nearby_finds(sweep_state *state, sweep_purpose purpose, float least_normal_z);

/* Gives the trial spot the cell that the body is in, if any is, and tests nothing. */
void nearby_locate(sweep_state *state);
