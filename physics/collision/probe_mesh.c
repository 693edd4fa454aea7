/* A mesh meets a body face by face, in the order of its tree. Whatever part of a face is touched,
 * even an edge, the normal is the face's own. */
#include "physics/collision/probe.h"

#include "physics/collision/face.h"
#include "physics/constants.h"

/* ---- Finding the faces that a sphere touches ---- */

typedef struct face_search {
    const dat_bsp_node *pending[DAT_BSP_MAX_DEPTH + 2];
    size_t pending_count;
    const dat_polygon *const *faces; /* what is left of the current leaf */
    uint32_t face_count;
} face_search;

static void postpone(face_search *search, const dat_bsp_node *node) {
    if (node != NULL && (!node->leaf || node->polygon_count > 0)) {
        search->pending[search->pending_count++] = node;
    }
}

static void search_begin(face_search *search, const dat_mesh *mesh, sphere ball) {
    search->pending_count = 0;
    search->faces = NULL;
    search->face_count = 0;
    postpone(search, probe_reaches(ball, &mesh->box) ? mesh->root : NULL);
}

static void open_node(face_search *search, const dat_bsp_node *node, sphere ball) {
    if (!sphere_overlaps(node->bounds, ball)) {
        return;
    }
    if (node->leaf) {
        search->faces = node->polygons;
        search->face_count = node->polygon_count;
        return;
    }
    float distance = plane_distance(node->plane, ball.center);
    float reach = ball.radius - PHYSICS_EPSILON;
    if (distance < reach) {
        postpone(search, node->back);
    }
    if (distance > -reach) {
        postpone(search, node->front);
    }
}

/* The next face that `ball` touches, or NULL. The ball may move between calls. */
static inline const dat_polygon *search_next(face_search *search, sphere ball) {
    while (search->face_count > 0 || search->pending_count > 0) {
        if (search->face_count == 0) {
            open_node(search, search->pending[--search->pending_count], ball);
            continue;
        }
        const dat_polygon *face = *search->faces++;
        search->face_count--;
        if (face_touches(face, ball)) {
            return face;
        }
    }
    return NULL;
}

static bool center_is_in_solid(const dat_mesh *mesh, sphere ball) {
    const dat_bsp_node *node = mesh->root;
    while (node != NULL && !node->leaf) {
        if (!sphere_overlaps(node->bounds, ball)) {
            return false;
        }
        node = plane_distance(node->plane, ball.center) < 0.0F ? node->back : node->front;
    }
    return node != NULL && node->solid && node->polygon_count > 0;
}

/* ---- Between the landblock's coordinates and the mesh's ---- */

static inline sphere local_sphere(const probe_mesh_shape *shape, sphere ball) {
    float shrink = 1.0F / shape->scale;
    return (sphere){vec3_scale(frame_to_local(shape->placement, ball.center), shrink),
                    ball.radius * shrink};
}

static vec3 local_direction(const probe_mesh_shape *shape, vec3 direction) {
    return quaternion_unrotate(shape->placement.rotation, direction);
}

static vec3 outer_normal(const probe_mesh_shape *shape, const dat_polygon *face) {
    return quaternion_rotate(shape->placement.rotation, face->plane.normal);
}

static plane outer_plane(const probe_mesh_shape *shape, const dat_polygon *face) {
    plane scaled = {face->plane.normal, face->plane.d * shape->scale};
    return frame_plane_to_parent(shape->placement, scaled);
}

/* ---- The questions ---- */

/* The first face that a sphere is moving into, or failing that the last that it touches. */
typedef struct meeting {
    const dat_polygon *face;
    bool head_on;
} meeting;

static meeting meet(const probe *asked, const probe_mesh_shape *shape, int which) {
    sphere ball = local_sphere(shape, asked->body.spheres[which]);
    meeting met = {NULL, false};
    face_search search;
    search_begin(&search, shape->mesh, ball);
    for (const dat_polygon *face; !met.head_on && (face = search_next(&search, ball));) {
        met.face = face;
        met.head_on = vec3_dot(local_direction(shape, asked->motion), face->plane.normal) < 0.0F;
    }
    return met;
}

static probe_answer_kind report(const probe_mesh_shape *shape, meeting met, bool upper,
                                probe_answer *out) {
    vec3 normal = outer_normal(shape, met.face);
    out->normal = met.head_on ? normal : vec3_negate(normal);
    out->upper = upper;
    out->climbable = !upper;
    return met.head_on ? ANSWER_STRUCK : ANSWER_GRAZED;
}

/* On the ground, a face that the body moves into counts before one that it only overlaps. In the
 * air there is no difference. */
static probe_answer_kind find_obstruction(const probe *asked, const probe_mesh_shape *shape,
                                          probe_answer *out) {
    meeting met[SWEEP_MAX_SPHERES] = {{NULL, false}, {NULL, false}};
    for (int which = 0; which < asked->body.count; which++) {
        met[which] = meet(asked, shape, which);
        if (met[which].face != NULL && (met[which].head_on || !asked->grounded)) {
            met[which].head_on = true;
            return report(shape, met[which], which > 0, out);
        }
    }
    if (met[1].face != NULL) {
        return report(shape, met[1], true, out);
    }
    if (met[0].face != NULL && asked->body.count > 1) {
        return report(shape, met[0], false, out);
    }
    return ANSWER_CLEAR;
}

/* Backs the lower sphere off each level enough face in turn, to the face's plane. */
static probe_answer_kind find_perch(const probe *asked, const probe_mesh_shape *shape,
                                    probe_answer *out) {
    sphere ball = local_sphere(shape, asked->body.spheres[0]);
    vec3 up = local_direction(shape, VEC3_UP);
    vec3 way_back = vec3_scale(local_direction(shape, asked->way_back), 1.0F / shape->scale);
    float path_left = asked->path_left;
    float retreat = 0.0F;
    const dat_polygon *perch = NULL;
    face_search search;
    search_begin(&search, shape->mesh, ball);
    for (const dat_polygon *face; (face = search_next(&search, ball));) {
        float rise = vec3_dot(way_back, face->plane.normal);
        if (vec3_dot(up, face->plane.normal) <= asked->least_normal_z || rise <= PHYSICS_EPSILON) {
            continue;
        }
        float share = (ball.radius - plane_distance(face->plane, ball.center)) / rise;
        if (probe_spend(&path_left, share, PROBE_OVERRUN_MESH)) {
            ball.center = vec3_add_scaled(ball.center, way_back, share);
            retreat += share;
            perch = face;
        }
    }
    if (perch == NULL) {
        return ANSWER_CLEAR;
    }
    out->ground = outer_plane(shape, perch);
    out->normal = out->ground.normal;
    out->water = false;
    out->rounded = false;
    out->shift = vec3_scale(asked->way_back, retreat);
    out->path_left = path_left;
    out->floor = (placed_face){perch, shape->placement, shape->scale};
    return ANSWER_LIFT;
}

static probe_answer_kind find_overlap(const probe *asked, const probe_mesh_shape *shape,
                                      probe_answer *out) {
    for (int which = 0; which < asked->body.count; which++) {
        sphere ball = local_sphere(shape, asked->body.spheres[which]);
        face_search search;
        search_begin(&search, shape->mesh, ball);
        const dat_polygon *face = search_next(&search, ball);
        if (face != NULL || (!shape->hollow && center_is_in_solid(shape->mesh, ball))) {
            out->normal = face != NULL ? outer_normal(shape, face) : VEC3_ZERO;
            return ANSWER_BARRED;
        }
    }
    return ANSWER_CLEAR;
}

static probe_answer_kind find_floor_beneath(const probe *asked, const probe_mesh_shape *shape,
                                            probe_answer *out) {
    sphere ball = local_sphere(shape, asked->body.spheres[0]);
    vec3 up = local_direction(shape, VEC3_UP);
    face_search search;
    search_begin(&search, shape->mesh, ball);
    for (const dat_polygon *face; (face = search_next(&search, ball));) {
        if (vec3_dot(up, face->plane.normal) > asked->least_normal_z &&
            face_is_beneath(face, ball.center, up, ball.radius * PROBE_FOOTPRINT)) {
            out->normal = outer_normal(shape, face);
            return ANSWER_BARRED;
        }
    }
    return ANSWER_CLEAR;
}

probe_answer_kind probe_mesh(const probe *asked, const probe_mesh_shape *shape, probe_answer *out) {
    if (!probe_reaches(local_sphere(shape, asked->bounds), &shape->mesh->box)) {
        return ANSWER_CLEAR;
    }
    switch (asked->purpose) {
    case SWEEP_PURPOSE_MOVE:
        return find_obstruction(asked, shape, out);
    case SWEEP_PURPOSE_FIT:
        return find_overlap(asked, shape, out);
    case SWEEP_PURPOSE_BENEATH:
        return find_floor_beneath(asked, shape, out);
    default:
        return find_perch(asked, shape, out);
    }
}
