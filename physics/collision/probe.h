/* The questions that a sweep puts to one shape, and the answers.
 *
 * A shape only reports geometry: what the body overlaps, and how far it would have to back off to
 * rest on it. What the body does about that is decided elsewhere. All coordinates are those of the
 * landblock in which the sweep began. */
#pragma once

#include "physics/collision/observer.h"
#include "physics/dat/records.h"

/* A body stands on a face while the face is within this share of its radius from its axis. */
#define PROBE_FOOTPRINT 0.5F

/* The body's spheres in place. The first, the lowest, is the one that stands and climbs. */
typedef struct probe_hull {
    sphere spheres[SWEEP_MAX_SPHERES];
    int count;
} probe_hull;

static inline void hull_place(probe_hull *placed, const probe_hull *outline, vec3 feet) {
    placed->count = outline->count;
    for (int which = 0; which < SWEEP_MAX_SPHERES; which++) {
        placed->spheres[which].center = vec3_add(outline->spheres[which].center, feet);
        placed->spheres[which].radius = outline->spheres[which].radius;
    }
}

/* Whether a sphere, taken as the cube around it, reaches a box. */
static inline bool probe_reaches(sphere bounds, const dat_box *box) {
    vec3 at = bounds.center;
    return box->low.x - at.x <= bounds.radius && at.x - box->high.x <= bounds.radius &&
           box->low.y - at.y <= bounds.radius && at.y - box->high.y <= bounds.radius &&
           box->low.z - at.z <= bounds.radius && at.z - box->high.z <= bounds.radius;
}

typedef struct probe {
    sweep_purpose purpose;
    probe_hull body;
    sphere bounds; /* around the body */
    vec3 motion;   /* from the last place where the body was known to fit */
    bool grounded; /* it began this piece in contact */
    bool walking;  /* and on walkable ground */

    /* For SUPPORT, LAND and BENEATH: the least z of a normal that will do. */
    float least_normal_z;

    /* For SUPPORT and LAND. The body looks for a resting place by backing off along `way_back`,
     * which is what remains of a path that it may retrace: the share `path_left` of the whole. */
    vec3 way_back;
    float path_left;
} probe;

/* A face of a mesh, and how the mesh is placed. */
typedef struct placed_face {
    const dat_polygon *face; /* NULL for none */
    frame placement;
    float scale;
} placed_face;

typedef enum probe_answer_kind {
    ANSWER_CLEAR,
    ANSWER_RESTING, /* the body already rests on `ground` */
    ANSWER_LIFT,    /* it would rest on `ground` if moved by `shift` */
    ANSWER_STRUCK,  /* it has moved into a surface with this `normal` */
    ANSWER_GRAZED,  /* it overlaps a face that it is not moving into; `normal` is the face's back */
    ANSWER_BARRED   /* it cannot be here, and the shape offers no way out */
} probe_answer_kind;

/* Members that the kind does not name are left as they were. */
typedef struct probe_answer {
    probe_answer_kind kind;
    sweep_shape shape;
    vec3 normal;

    bool upper;     /* STRUCK, GRAZED: by the second sphere */
    bool climbable; /* STRUCK, GRAZED: a step up is worth trying */

    bool water;
    plane ground;
    bool rounded;
    vec3 shift;
    float path_left;   /* after the shift */
    placed_face floor; /* LIFT by a mesh */
} probe_answer;

/* A mesh in place. */
typedef struct probe_mesh_shape {
    const dat_mesh *mesh;
    frame placement;
    float scale;
    bool hollow; /* being inside it is no overlap: a building's shell, seen from its rooms */
} probe_mesh_shape;

/* The triangle of terrain that is under the body. */
typedef struct probe_terrain_shape {
    plane surface;
    float water_depth;
    bool water;
} probe_terrain_shape;

/* Each returns the kind of its answer and fills in the members that go with it, except `kind` and
 * `shape`. `step_up` is the mover's. */
probe_answer_kind probe_terrain(const probe *asked, const probe_terrain_shape *terrain,
                                probe_answer *out);
probe_answer_kind probe_mesh(const probe *asked, const probe_mesh_shape *shape, probe_answer *out);
probe_answer_kind probe_cylinder(const probe *asked, dat_cylinder cylinder, float step_up,
                                 probe_answer *out);
probe_answer_kind probe_sphere(const probe *asked, sphere ball, float step_up, probe_answer *out);

/* How far past the start of its path a body may be backed off, as a share of the path. So the
 * client climbs polygons up to one and a half times its step height. Both figures are ACE's. */
#define PROBE_OVERRUN_MESH 0.5F
#define PROBE_OVERRUN_OTHER 0.1F

/* Takes the share `retreat` of what is left of a path. False, leaving it be, if that is no retreat
 * at all or overruns the path's start by too much. */
static inline bool probe_spend(float *path_left, float retreat, float overrun) {
    float left = (1.0F - retreat) * *path_left;
    if (left < *path_left && left >= -overrun) {
        *path_left = left;
        return true;
    }
    return false;
}
