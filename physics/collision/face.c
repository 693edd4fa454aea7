#include "physics/collision/face.h"

#include "physics/constants.h"

typedef struct edge {
    vec3 start;
    vec3 span;
} edge;

/* The edge that arrives at a corner. */
static inline edge edge_to(const dat_polygon *face, unsigned corner) {
    vec3 start = face->vertices[(corner == 0 ? face->vertex_count : corner) - 1];
    return (edge){start, vec3_sub(face->vertices[corner], start)};
}

/* Not of unit length. */
static vec3 edge_inward(const dat_polygon *face, edge side) {
    return vec3_cross(face->plane.normal, side.span);
}

static bool is_beyond(const dat_polygon *face, edge side, vec3 point) {
    return vec3_dot(vec3_sub(point, side.start), edge_inward(face, side)) < 0.0F;
}

static float edge_distance_squared(edge side, vec3 point) {
    vec3 offset = vec3_sub(point, side.start);
    float along = vec3_dot(offset, side.span);
    float length_squared = vec3_length_squared(side.span);
    if (along >= length_squared) {
        offset = vec3_sub(offset, side.span);
    } else if (along > 0.0F) {
        offset = vec3_add_scaled(offset, side.span, -along / length_squared);
    }
    return vec3_length_squared(offset);
}

/* Whether a disc in the face's plane overlaps the face. */
static bool overlaps_disc(const dat_polygon *face, vec3 center, float radius_squared) {
    bool inside = true;
    for (unsigned corner = 0; corner < face->vertex_count; corner++) {
        edge side = edge_to(face, corner);
        if (is_beyond(face, side, center)) {
            if (edge_distance_squared(side, center) <= radius_squared) {
                return true;
            }
            inside = false;
        }
    }
    return inside;
}

/* False if `up` runs along the plane. */
static bool drop_onto(const dat_polygon *face, vec3 up, vec3 *point) {
    float tilt = vec3_dot(face->plane.normal, up);
    if (fabsf(tilt) < PHYSICS_EPSILON) {
        return false;
    }
    *point = vec3_add_scaled(*point, up, -plane_distance(face->plane, *point) / tilt);
    return true;
}

bool face_touches(const dat_polygon *face, sphere ball) {
    float distance = plane_distance(face->plane, ball.center);
    float reach = ball.radius - PHYSICS_EPSILON;
    if (fabsf(distance) > reach || vec3_is_zero(face->plane.normal)) {
        return false;
    }
    vec3 foot = vec3_add_scaled(ball.center, face->plane.normal, -distance);
    return overlaps_disc(face, foot, reach * reach - distance * distance);
}

bool face_is_beneath(const dat_polygon *face, vec3 point, vec3 up, float margin) {
    return drop_onto(face, up, &point) && overlaps_disc(face, point, margin * margin);
}

bool face_edge_passed(const dat_polygon *face, vec3 point, vec3 up, vec3 *inward) {
    if (!drop_onto(face, up, &point)) {
        return false;
    }
    for (unsigned corner = 0; corner < face->vertex_count; corner++) {
        edge side = edge_to(face, corner);
        if (is_beyond(face, side, point)) {
            *inward = vec3_normalize(edge_inward(face, side));
            return true;
        }
    }
    return false;
}
