/* Infers the ground under a body from its reports, for want of game data. */
#pragma once

#include "physics/math/position.h"

/* The plane of the terrain triangle on which a human at `feet` stands, in its landblock. False
 * indoors, and on anything that is not terrain.
 *
 * Terrain vertices are 24 m apart, and below 400 m their heights are multiples of 2 m. That leaves
 * a few hundred walkable planes, and a position is precise enough to lie on just one. */
bool ground_of_terrain(position feet, plane *ground);

/* The plane through `feet` that goes on climbing or falling as the way there did. It is level if
 * that was too short or too steep to have been a ramp. */
plane ground_of_approach(position feet, vec3 approach);
