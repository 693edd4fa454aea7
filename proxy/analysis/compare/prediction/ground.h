/* Infers the ground under a body, and a wall beside it, from its reports, for want of game data. */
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

/* The plane of a usual flight of stairs, which the body has just begun to climb by `approach`. */
plane ground_of_stairs(position feet, vec3 approach);

/* The normal of the wall that a body met if it was `meant` to go one way and `went` another; zero
 * if no wall explains that. A wall takes away the part of a step that leads into it. */
vec3 ground_wall_met(vec3 meant, vec3 went);
