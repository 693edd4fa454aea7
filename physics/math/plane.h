/* Planes and spheres, laid out as the game's files store them. */
#pragma once

#include "physics/math/vec3.h"

/* The points p with dot(normal, p) + d = 0. `normal` has unit length and points to the front. */
typedef struct plane {
    vec3 normal;
    float d;
} plane;

typedef struct sphere {
    vec3 center;
    float radius;
} sphere;

static inline plane plane_from_point(vec3 normal, vec3 point) {
    return (plane){normal, -vec3_dot(normal, point)};
}

/* Signed distance from the plane: positive in front. */
static inline float plane_distance(plane surface, vec3 point) {
    return vec3_dot(surface.normal, point) + surface.d;
}

/* The height of the plane above (x, y). The plane must not be vertical. */
static inline float plane_height_at(plane surface, float x, float y) {
    return -(surface.normal.x * x + surface.normal.y * y + surface.d) / surface.normal.z;
}

/* The plane after every point of it has moved by `offset`. */
static inline plane plane_translate(plane surface, vec3 offset) {
    return (plane){surface.normal, surface.d - vec3_dot(surface.normal, offset)};
}

/* Whether two spheres overlap or touch. */
static inline bool sphere_overlaps(sphere a, sphere b) {
    float reach = a.radius + b.radius;
    return vec3_length_squared(vec3_sub(a.center, b.center)) <= reach * reach;
}
