/* Geometry of one flat convex face. Everything is in the face's own coordinates. */
#pragma once

#include "physics/dat/records.h"

/* Whether the sphere sinks into the face, from either side, by more than the tolerance. */
bool face_touches(const dat_polygon *face, sphere ball);

/* Whether `point`, dropped along `up` onto the face's plane, comes within `margin` of the face. */
bool face_is_beneath(const dat_polygon *face, vec3 point, vec3 up, float margin);

/* Finds the first edge that `point`, dropped along `up`, lies beyond, and gives that edge's unit
 * normal, which lies in the plane and points into the face. False if the point is over the face. */
bool face_edge_passed(const dat_polygon *face, vec3 point, vec3 up, vec3 *inward);
