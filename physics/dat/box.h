/* Boxes that are square to their axes. */
#pragma once

#include "physics/math/plane.h"

typedef struct dat_box {
    vec3 low;
    vec3 high;
} dat_box;

/* Holds nothing, and becomes the first point that it is given. */
#define DAT_BOX_EMPTY ((dat_box){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}})

static inline dat_box dat_box_with_sphere(dat_box box, vec3 center, float radius) {
    return (dat_box){{fminf(box.low.x, center.x - radius), fminf(box.low.y, center.y - radius),
                      fminf(box.low.z, center.z - radius)},
                     {fmaxf(box.high.x, center.x + radius), fmaxf(box.high.y, center.y + radius),
                      fmaxf(box.high.z, center.z + radius)}};
}

static inline dat_box dat_box_with_point(dat_box box, vec3 point) {
    return dat_box_with_sphere(box, point, 0.0F);
}

/* `box`, or the origin alone if it is empty. */
static inline dat_box dat_box_or_origin(dat_box box) {
    return box.low.x <= box.high.x ? box : (dat_box){VEC3_ZERO, VEC3_ZERO};
}

/* Bits 0, 1 and 2 of `corner` choose the high side of x, y and z. */
static inline vec3 dat_box_corner(dat_box box, unsigned corner) {
    return (vec3){(corner & 1U) != 0 ? box.high.x : box.low.x,
                  (corner & 2U) != 0 ? box.high.y : box.low.y,
                  (corner & 4U) != 0 ? box.high.z : box.low.z};
}

static inline sphere dat_box_sphere(dat_box box) {
    return (sphere){vec3_lerp(box.low, box.high, 0.5F), 0.5F * vec3_distance(box.low, box.high)};
}

/* 0 inside. */
static inline float dat_box_distance(dat_box box, vec3 point) {
    vec3 nearest = {fminf(fmaxf(point.x, box.low.x), box.high.x),
                    fminf(fmaxf(point.y, box.low.y), box.high.y),
                    fminf(fmaxf(point.z, box.low.z), box.high.z)};
    return vec3_distance(point, nearest);
}
