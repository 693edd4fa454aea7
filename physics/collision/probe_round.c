/* Cylinders and spheres. Their normals are taken from where the body last fitted, not from where
 * it overlaps them, so that a deep overlap cannot turn a normal round. */
#include "physics/collision/probe.h"

#include "physics/constants.h"

enum { NO_SPHERE = -1 };

static probe_answer_kind strike(vec3 away, int which, bool climbable, probe_answer *out) {
    out->normal = vec3_normalize(away);
    out->upper = which > 0;
    out->climbable = which == 0 && climbable;
    return vec3_length(away) < PHYSICS_EPSILON ? ANSWER_BARRED : ANSWER_STRUCK;
}

/* The lower sphere comes to rest after the share `retreat` of its way back. */
static probe_answer_kind perch(const probe *asked, float retreat, vec3 normal, probe_answer *out) {
    out->normal = normal;
    out->path_left = asked->path_left;
    if (!probe_spend(&out->path_left, retreat, PROBE_OVERRUN_OTHER)) {
        return ANSWER_BARRED;
    }
    if (normal.z <= asked->least_normal_z) {
        return ANSWER_CLEAR;
    }
    sphere lower = asked->body.spheres[0];
    out->shift = vec3_scale(asked->way_back, retreat);
    vec3 touch = vec3_add_scaled(vec3_add(lower.center, out->shift), normal, -lower.radius);
    out->ground = plane_from_point(normal, touch);
    out->water = false;
    out->rounded = true;
    return ANSWER_LIFT;
}

/* ---- Cylinders: the body's spheres count as cylinders too, so the rim is square ---- */

static bool within_girth(dat_cylinder cylinder, vec3 center, float radius) {
    float reach = cylinder.radius - PHYSICS_EPSILON + radius;
    return vec3_length_squared(vec3_horizontal(vec3_sub(center, cylinder.base))) <= reach * reach;
}

static int sphere_in_cylinder(const probe_hull *body, dat_cylinder cylinder) {
    float half_height = cylinder.height / 2;
    float radius = body->spheres[0].radius;
    for (int which = 0; which < body->count; which++) {
        sphere ball = body->spheres[which];
        float from_middle = fabsf(half_height - (ball.center.z - cylinder.base.z));
        if (from_middle <= ball.radius - PHYSICS_EPSILON + half_height &&
            within_girth(cylinder, ball.center, radius)) {
            return which;
        }
    }
    return NO_SPHERE;
}

/* How far the lower sphere must rise to rest on top. */
static float cylinder_rise(const probe *asked, dat_cylinder cylinder) {
    sphere lower = asked->body.spheres[0];
    return cylinder.height + lower.radius - (lower.center.z - cylinder.base.z);
}

/* Outwards if the sphere came from the side; otherwise the normal of the end that it came at. */
static vec3 away_from_cylinder(const probe *asked, dat_cylinder cylinder, int which) {
    vec3 before = vec3_sub(asked->body.spheres[which].center, asked->motion);
    if (!within_girth(cylinder, before, asked->body.spheres[0].radius)) {
        return vec3_horizontal(vec3_sub(before, cylinder.base));
    }
    return asked->motion.z <= 0.0F ? VEC3_UP : vec3_negate(VEC3_UP);
}

static probe_answer_kind perch_on_cylinder(const probe *asked, dat_cylinder cylinder,
                                           probe_answer *out) {
    if (fabsf(asked->way_back.z) < PHYSICS_EPSILON) {
        return ANSWER_BARRED;
    }
    sphere lower = asked->body.spheres[0];
    float retreat = cylinder_rise(asked, cylinder) / asked->way_back.z;
    vec3 level_with_top = vec3_add_scaled(lower.center, asked->way_back, retreat);
    if (!within_girth(cylinder, level_with_top, lower.radius)) {
        return ANSWER_CLEAR;
    }
    return perch(asked, retreat, VEC3_UP, out);
}

probe_answer_kind probe_cylinder(const probe *asked, dat_cylinder cylinder, float step_up,
                                 probe_answer *out) {
    int which = sphere_in_cylinder(&asked->body, cylinder);
    if (which == NO_SPHERE) {
        return ANSWER_CLEAR;
    }
    vec3 away = away_from_cylinder(asked, cylinder, which);
    if (asked->purpose == SWEEP_PURPOSE_MOVE) {
        return strike(away, which, cylinder_rise(asked, cylinder) <= step_up, out);
    }
    out->normal = vec3_normalize(away);
    if (asked->purpose == SWEEP_PURPOSE_FIT || asked->purpose == SWEEP_PURPOSE_BENEATH) {
        return ANSWER_BARRED;
    }
    return perch_on_cylinder(asked, cylinder, out);
}

/* ---- Spheres ---- */

static int sphere_in_sphere(const probe_hull *body, sphere ball) {
    float reach = body->spheres[0].radius + ball.radius - PHYSICS_EPSILON;
    for (int which = 0; which < body->count; which++) {
        vec3 apart = vec3_sub(body->spheres[which].center, ball.center);
        if (vec3_length_squared(apart) <= reach * reach) {
            return which;
        }
    }
    return NO_SPHERE;
}

/* Solves |apart + retreat * way_back| = reach for the root at which the body comes out. */
static probe_answer_kind perch_on_sphere(const probe *asked, sphere ball, probe_answer *out) {
    sphere lower = asked->body.spheres[0];
    vec3 apart = vec3_sub(lower.center, ball.center);
    float reach = lower.radius + ball.radius;
    float length_squared = vec3_length_squared(asked->way_back);
    bool falling = asked->purpose == SWEEP_PURPOSE_LAND;
    if (length_squared < (falling ? PHYSICS_EPSILON : PHYSICS_EPSILON * PHYSICS_EPSILON)) {
        return ANSWER_BARRED;
    }
    float closing = -vec3_dot(asked->way_back, apart);
    float discriminant =
        closing * closing - (vec3_length_squared(apart) - reach * reach) * length_squared;
    if (discriminant < 0.0F) {
        return ANSWER_CLEAR;
    }
    float retreat = (closing + sqrtf(discriminant)) / length_squared;
    vec3 normal = vec3_scale(vec3_add_scaled(apart, asked->way_back, retreat), 1.0F / reach);
    return perch(asked, retreat, normal, out);
}

probe_answer_kind probe_sphere(const probe *asked, sphere ball, float step_up, probe_answer *out) {
    int which = sphere_in_sphere(&asked->body, ball);
    if (which == NO_SPHERE) {
        return ANSWER_CLEAR;
    }
    sphere lower = asked->body.spheres[0];
    vec3 away = vec3_sub(vec3_sub(asked->body.spheres[which].center, asked->motion), ball.center);
    if (asked->purpose == SWEEP_PURPOSE_MOVE) {
        float rise = lower.radius + ball.radius - (lower.center.z - ball.center.z);
        return strike(away, which, rise <= step_up, out);
    }
    out->normal = vec3_normalize(away);
    if (asked->purpose == SWEEP_PURPOSE_FIT || asked->purpose == SWEEP_PURPOSE_BENEATH) {
        return ANSWER_BARRED;
    }
    return perch_on_sphere(asked, ball, out);
}
