/* Decides one piece of a move, no longer than the body's radius.
 *
 * The trial spot is the piece's goal. Each function moves it until the body fits there and returns
 * true, or gives the piece up and returns false. A body is never brought up to the surface that
 * stops it: the client does not do that either. */
#pragma once

#include "physics/collision/sweep_state.h"

/* For a body in contact: it steps up, slides, steps down and keeps off ledges. */
bool piece_on_ground(sweep_state *state);

/* For a body in the air: it lands, or is stopped. Nothing here pushes it sideways. */
bool piece_in_air(sweep_state *state);
