/* Finding something to stand on, straight above or below the trial spot. Each search moves the
 * trial spot and sets the state's ground and floor as it goes, whether or not it succeeds. */
#pragma once

#include "physics/collision/sweep_state.h"

/* Lifts the body onto what it has run into. Puts the trial spot back if it fails. */
bool footing_step_up(sweep_state *state, const probe_answer *struck);

/* Lowers the body onto ground that has dropped away, as far as the mover may step down. */
bool footing_step_down(sweep_state *state);

/* Finds the face that the body stood on before this piece, as the state's floor. */
void footing_recall_floor(sweep_state *state);

/* Rests the body on whatever is up to `above` higher or `below` lower, ignoring all that is in the
 * way. Puts the trial spot back if there is nothing. */
bool footing_seek(sweep_state *state, float above, float below);

/* Whether the mover keeps to its floor at a drop. */
bool footing_minds_ledges(const sweep_state *state);
