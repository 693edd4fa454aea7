/* Three-dimensional vectors, passed by value.
 *
 * Physics works in 32-bit floats, as the client does. Only operations that IEEE 754 rounds exactly
 * are used, so that, with fused multiply-add off, every platform gives the same bits.
 * World axes are x east, y north, z up; body axes are x right, y forward, z up. */
#pragma once

#include <math.h>
#include <stdbool.h>

typedef struct vec3 {
    float x, y, z;
} vec3;

#define VEC3_ZERO ((vec3){0.0F, 0.0F, 0.0F})
#define VEC3_UP ((vec3){0.0F, 0.0F, 1.0F})

static inline vec3 vec3_make(float x, float y, float z) {
    return (vec3){x, y, z};
}

static inline vec3 vec3_add(vec3 a, vec3 b) {
    return (vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline vec3 vec3_sub(vec3 a, vec3 b) {
    return (vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline vec3 vec3_negate(vec3 v) {
    return (vec3){-v.x, -v.y, -v.z};
}

static inline vec3 vec3_scale(vec3 v, float factor) {
    return (vec3){v.x * factor, v.y * factor, v.z * factor};
}

/* base + direction * factor */
static inline vec3 vec3_add_scaled(vec3 base, vec3 direction, float factor) {
    return vec3_add(base, vec3_scale(direction, factor));
}

/* `from` at fraction 0, `to` at fraction 1. */
static inline vec3 vec3_lerp(vec3 from, vec3 to, float fraction) {
    return vec3_add_scaled(from, vec3_sub(to, from), fraction);
}

static inline float vec3_dot(vec3 a, vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline vec3 vec3_cross(vec3 a, vec3 b) {
    return (vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline float vec3_length_squared(vec3 v) {
    return vec3_dot(v, v);
}

static inline float vec3_length(vec3 v) {
    return sqrtf(vec3_length_squared(v));
}

static inline float vec3_distance(vec3 a, vec3 b) {
    return vec3_length(vec3_sub(a, b));
}

/* The part of `v` in the XY plane. */
static inline vec3 vec3_horizontal(vec3 v) {
    return (vec3){v.x, v.y, 0.0F};
}

/* The unit vector along `v`, or zero when `v` has no length. */
static inline vec3 vec3_normalize(vec3 v) {
    float length = vec3_length(v);
    return length > 0.0F ? (vec3){v.x / length, v.y / length, v.z / length} : VEC3_ZERO;
}

/* `v` without its part along the unit vector `normal`. */
static inline vec3 vec3_reject(vec3 v, vec3 normal) {
    return vec3_add_scaled(v, normal, -vec3_dot(v, normal));
}

static inline bool vec3_equal(vec3 a, vec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static inline bool vec3_is_zero(vec3 v) {
    return vec3_equal(v, VEC3_ZERO);
}

static inline bool vec3_is_finite(vec3 v) {
    return isfinite(v.x) && isfinite(v.y) && isfinite(v.z);
}
