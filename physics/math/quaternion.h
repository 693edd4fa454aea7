/* Rotations, and the compass headings that players read them as.
 *
 * A heading is in degrees: 0 is north (+y) and 90 is east (+x). Angles in radians turn
 * anticlockwise about their axis, so a turn to the right is negative about z. */
#pragma once

#include "physics/math/vec3.h"

/* In the order of the wire and the game's files. */
typedef struct quaternion {
    float w, x, y, z;
} quaternion;

#define QUATERNION_IDENTITY ((quaternion){1.0F, 0.0F, 0.0F, 0.0F})

/* The rotation that applies `second` after `first`. */
static inline quaternion quaternion_multiply(quaternion second, quaternion first) {
    return (quaternion){
        second.w * first.w - second.x * first.x - second.y * first.y - second.z * first.z,
        second.w * first.x + second.x * first.w + second.y * first.z - second.z * first.y,
        second.w * first.y - second.x * first.z + second.y * first.w + second.z * first.x,
        second.w * first.z + second.x * first.y - second.y * first.x + second.z * first.w,
    };
}

/* The opposite of a rotation of unit length. */
static inline quaternion quaternion_inverse(quaternion rotation) {
    return (quaternion){rotation.w, -rotation.x, -rotation.y, -rotation.z};
}

static inline vec3 quaternion_rotate(quaternion rotation, vec3 v) {
    vec3 axis = {rotation.x, rotation.y, rotation.z};
    vec3 swing = vec3_scale(vec3_cross(axis, v), 2.0F);
    return vec3_add(vec3_add_scaled(v, swing, rotation.w), vec3_cross(axis, swing));
}

static inline vec3 quaternion_unrotate(quaternion rotation, vec3 v) {
    return quaternion_rotate(quaternion_inverse(rotation), v);
}

/* `rotation` at unit length; the identity if it is zero or not finite. */
quaternion quaternion_normalize(quaternion rotation);

/* A turn about `turn` by its length in radians: an angular velocity times a duration. */
quaternion quaternion_from_turn(vec3 turn);

/* An upright body that faces `heading`. */
quaternion quaternion_from_heading(float heading);

/* Where the body's forward axis points, in [0, 360). */
float quaternion_heading(quaternion rotation);

/* The heading of a direction's horizontal part, in [0, 360); 0 if it has none. */
float heading_of(vec3 direction);

/* The level unit vector that points along `heading`. */
vec3 heading_direction(float heading);

/* The same heading in [0, 360). */
float heading_wrap(float heading);

/* The shortest turn from `from` to `to`, in (-180, 180]: positive to the right. */
float heading_difference(float to, float from);
