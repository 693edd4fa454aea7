/* A frame places one set of axes inside another: a body in a landblock, a part in an object. */
#pragma once

#include "physics/math/plane.h"
#include "physics/math/quaternion.h"

typedef struct frame {
    vec3 origin;
    quaternion rotation;
} frame;

#define FRAME_IDENTITY ((frame){{0.0F, 0.0F, 0.0F}, {1.0F, 0.0F, 0.0F, 0.0F}})

/* A point given in the frame's own axes, in its parent's. */
static inline vec3 frame_to_parent(frame placement, vec3 point) {
    return vec3_add(placement.origin, quaternion_rotate(placement.rotation, point));
}

/* A point given in the parent's axes, in the frame's own. */
static inline vec3 frame_to_local(frame placement, vec3 point) {
    return quaternion_unrotate(placement.rotation, vec3_sub(point, placement.origin));
}

/* A plane given in the frame's own axes, in its parent's. */
static inline plane frame_plane_to_parent(frame placement, plane surface) {
    plane turned = {quaternion_rotate(placement.rotation, surface.normal), surface.d};
    return plane_translate(turned, placement.origin);
}

/* `inner`, which is given in the axes of `outer`, in the axes of outer's parent. */
static inline frame frame_combine(frame outer, frame inner) {
    return (frame){frame_to_parent(outer, inner.origin),
                   quaternion_multiply(outer.rotation, inner.rotation)};
}

/* The frame that undoes `placement`: combining the two gives the identity. */
static inline frame frame_inverse(frame placement) {
    return (frame){frame_to_local(placement, VEC3_ZERO), quaternion_inverse(placement.rotation)};
}
