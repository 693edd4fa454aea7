#include "proxy/analysis/diff/route/route.h"

#include "physics/gait/human.h"
#include "physics/math/trig.h"
#include "proxy/analysis/diff/reading/limits.h"
#include "proxy/support/base/memory.h"

#include <stdlib.h>

/* Seconds by which a key or a report may come at another point of the two bodies' lives. At three
 * quarters of it, our own engine fails on two retail recordings. */
#define SLIP ((float)TOLERANCE_TICK)

enum { MOST_CORNERS = 32 }; /* from which the travel to one pose is compared */

static route_motion motion_between(const route_station *from, const route_station *to) {
    if (to->pose->placed != NULL) {
        return (route_motion){0};
    }
    const float seconds = (float)fmax(to->pose->when.t - from->pose->when.t, TOLERANCE_TICK);
    return (route_motion){
        vec3_scale(vec3_horizontal(vec3_sub(to->place, from->place)), 1 / seconds),
        heading_difference(to->heading, from->heading) / seconds};
}

static float squared(float value) {
    return value * value;
}

static route_motion motion_by_keys(const trajectory *a, const trajectory_action *held) {
    const float turn = action_turns(held) ? held->state.turn.speed : 0.0F;
    return (route_motion){motion_launch_velocity(&held->state, fmaxf(a->run_rate, 1.0F)),
                          (float)trig_degrees(HUMAN_TURN_RATE) * turn};
}

/* An observer is told of keys more often than of places, so the poses do not show every change. */
static void add_unseen_changes(const trajectory *a, const route_station *from, route_station *to) {
    const trajectory_action *held = trajectory_action_at(a, nextafter(to->pose->when.t, -INFINITY));
    for (; held != NULL && held > a->actions && held->when.t > from->pose->when.t; held--) {
        const route_motion before = motion_by_keys(a, held - 1);
        const route_motion after = motion_by_keys(a, held);
        to->unseen_speed += vec3_length_squared(vec3_sub(after.velocity, before.velocity));
        to->unseen_turning += squared(after.turning - before.turning);
    }
}

static void find_corners(diff_route *self) {
    const bool is_sparse = self->a->is_fixture || !trajectory_is_trace(self->a);
    size_t last = 0;
    for (size_t i = 0; i < self->count; i++) {
        route_station *at = &self->stations[i];
        const double t = at->pose->when.t;
        at->previous = at->pose->placed != NULL ? i : last;
        at->is_corner = is_sparse || at->previous == i || i + 1 == self->count ||
                        t - self->stations[last].pose->when.t >= TOLERANCE_HITCH ||
                        at[1].pose->when.t - t >= TOLERANCE_HITCH;
        at->before = motion_between(&self->stations[last], at);
        if (self->a->is_fixture) {
            add_unseen_changes(self->a, &self->stations[last], at);
        }
        last = at->is_corner ? i : last;
    }
    for (size_t i = self->count; i-- > 0;) {
        route_station *at = &self->stations[i];
        at->after = motion_between(at, &self->stations[last]);
        last = at->is_corner ? i : last;
    }
    for (size_t i = 0; i < self->count; i++) {
        route_station *at = &self->stations[i];
        at->turning_so_far = squared(at->after.turning - at->before.turning) +
                             (at->previous != i ? self->stations[at->previous].turning_so_far : 0);
    }
}

diff_route route_make(const trajectory *a, const trajectory *trace, const lineup *lined,
                      float tolerance) {
    diff_route self = {a,
                       trace,
                       lined,
                       tolerance,
                       memory_new(a->pose_count, sizeof(route_station)),
                       a->pose_count};
    for (size_t i = 0; i < self.count; i++) {
        const trajectory_pose *pose = &a->poses[i];
        self.stations[i] =
            (route_station){.pose = pose,
                            .place = position_offset(a->poses->place, pose->place),
                            .heading = position_heading(pose->place),
                            .is_clear = !trajectory_is_placed(a, pose->when.t - TOLERANCE_TIMING,
                                                              pose->when.t + TOLERANCE_TIMING)};
    }
    find_corners(&self);
    return self;
}

void route_free(diff_route *self) {
    free(self->stations);
}

route_change route_unchanged(void) {
    return (route_change){
        .rate = 1.0, .axes = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, .heading_factor = 1};
}

static vec3 changed_place(const diff_route *self, const route_change *change, position place) {
    const vec3 way = vec3_sub(position_offset(self->a->poses->place, place), change->from);
    return vec3_add(change->to,
                    (vec3){vec3_dot(change->axes[0], way), vec3_dot(change->axes[1], way),
                           vec3_dot(change->axes[2], way)});
}

static float heading_at(const trajectory *trace, double t, const trajectory_pose *nearest) {
    const float heading = position_heading(nearest->place);
    const bool is_edge = t < nearest->when.t ? nearest == trace->poses
                                             : nearest + 1 == trace->poses + trace->pose_count;
    const trajectory_pose *other = is_edge               ? nearest
                                   : t < nearest->when.t ? nearest - 1
                                                         : nearest + 1;
    const double seconds = other->when.t - nearest->when.t;
    return seconds == 0.0 ? heading
                          : heading + heading_difference(position_heading(other->place), heading) *
                                          (float)((t - nearest->when.t) / seconds);
}

void route_look(const diff_route *self, route_station *at, const route_change *change) {
    const double t = lineup_time_in_b(self->lined, at->pose->when.t);
    at->t = change->since + (t - change->since) * change->rate + change->late;
    const trajectory_estimate there = trajectory_estimate_at(self->trace, at->t);
    at->their_place = changed_place(self, change, there.place);
    at->their_heading = heading_at(self->trace, at->t, there.nearest);
    if (change->heading_factor != 1.0F || change->heading_offset != 0.0F) {
        at->their_heading = heading_difference(at->their_heading, 0.0F) * change->heading_factor +
                            change->heading_offset;
    }
    /* An engine need not log a body that stands still. */
    const bool is_within = at->t >= self->trace->poses->when.t &&
                           at->t <= self->trace->poses[self->trace->pose_count - 1].when.t;
    at->is_covered = there.gap <= change->rate * TOLERANCE_TICK ||
                     (is_within && (there.seconds <= change->rate * 2 * DIFF_NEAREST_POSE ||
                                    there.speed * there.seconds < TOLERANCE_ROUNDING));
}

float route_height_beyond(const diff_route *self, const route_change *change, double t,
                          float height) {
    float lowest = INFINITY;
    float highest = -INFINITY;
    for (int step = -2; step <= 2; step++) {
        const double then = t + change->rate * step * TOLERANCE_TIMING / 2;
        const float z =
            changed_place(self, change, trajectory_estimate_at(self->trace, then).place).z;
        lowest = fminf(lowest, z);
        highest = fmaxf(highest, z);
    }
    return height - fminf(fmaxf(height, lowest), highest);
}

/* The sum of the squares of some level errors, along any direction, and of some in heading. */
typedef struct spread {
    float xx, xy, yy;
    float turning;
} spread;

static void add_error(spread *sum, vec3 error) {
    sum->xx += error.x * error.x;
    sum->xy += error.x * error.y;
    sum->yy += error.y * error.y;
}

/* An error of `turning` at the start of `way`. */
static void add_turning(spread *sum, float turning, vec3 way) {
    sum->turning += squared(turning);
    add_error(sum, vec3_scale((vec3){way.y, -way.x, 0.0F}, (float)trig_radians(turning)));
}

/* That the two were not looked at in quite the same moment. */
static void add_end(spread *sum, const route_station *at, vec3 way) {
    add_error(sum, at->before.velocity);
    add_error(sum, at->after.velocity);
    add_turning(sum, hypotf(at->before.turning, at->after.turning), way);
}

static vec3 turned_by(vec3 way, float degrees) {
    return quaternion_rotate(quaternion_from_heading(degrees), way);
}

static bool uses_headings(const diff_route *self, const route_change *change) {
    return self->a->has_headings && self->trace->has_headings && !change->ignores_headings;
}

static float heading_error(const route_station *at) {
    return heading_difference(at->their_heading, at->heading);
}

/* A tolerance below the usual one shrinks every allowance, so that 0 asks for the same bits. */
static float strictness(const diff_route *self) {
    return fminf(self->tolerance / DIFF_TOLERANCE, 1.0F);
}

/* `out` has its errors. `loose` is a further allowance, in metres. */
static bool is_beyond(const diff_route *self, spread sum, float loose, route_verdict *out) {
    const float slip =
        strictness(self) * SLIP * (self->a->kind == TRAJECTORY_OBSERVED ? 2.0F : 1.0F);
    out->allowed =
        strictness(self) * TOLERANCE_TURN_FRAME + slip * sqrtf(sum.turning) + TOLERANCE_ROUNDING;
    if (fabsf(out->turned) > out->allowed) {
        out->fault = ROUTE_HEADING;
        return true;
    }
    const float distance = vec3_length(vec3_horizontal(out->error));
    const vec3 way = distance > 0.0F ? vec3_scale(out->error, 1.0F / distance) : VEC3_ZERO;
    const float along =
        sum.xx * way.x * way.x + 2 * sum.xy * way.x * way.y + sum.yy * way.y * way.y;
    out->allowed = self->tolerance + strictness(self) * loose + slip * sqrtf(fmaxf(along, 0.0F));
    out->fault = distance > out->allowed ? ROUTE_TRAVEL : ROUTE_KEPT;
    return out->fault != ROUTE_KEPT;
}

static bool strays_since(const diff_route *self, const route_station *at, const route_station *from,
                         spread sum, bool with_headings, route_verdict *out) {
    const vec3 way = vec3_sub(at->place, from->place);
    vec3 their_way = vec3_sub(at->their_place, from->their_place);
    add_end(&sum, from, way);
    if (with_headings) {
        their_way = turned_by(their_way, -heading_error(from));
    } else {
        add_turning(&sum, sqrtf(from->turning_so_far), way);
    }
    *out = (route_verdict){
        .since = from,
        .error = vec3_sub(their_way, way),
        .turned = with_headings ? heading_difference(heading_error(at), heading_error(from)) : 0};
    return is_beyond(self, sum, 0.0F, out);
}

route_verdict route_judge(const diff_route *self, const route_station *at,
                          const route_change *change) {
    const bool with_headings = uses_headings(self, change);
    const route_verdict apart = {.error = vec3_sub(at->their_place, at->place),
                                 .turned = with_headings ? heading_error(at) : 0.0F};
    route_verdict found = apart;
    spread sum = {0};
    add_end(&sum, at, VEC3_ZERO);
    const route_station *from = at;
    for (int i = 0; i < MOST_CORNERS; i++) {
        if (from == &self->stations[from->previous]) {
            /* A body that is placed may have been in another stride. */
            found = apart;
            if (is_beyond(self, sum, from->pose->placed != NULL ? TOLERANCE_COAST : 0.0F, &found)) {
                return found;
            }
            break;
        }
        sum.xx += from->unseen_speed;
        sum.yy += from->unseen_speed;
        add_turning(&sum, sqrtf(from->unseen_turning),
                    vec3_sub(at->place, self->stations[from->previous].place));
        from = &self->stations[from->previous];
        if (from->is_covered && from->is_clear &&
            strays_since(self, at, from, sum, with_headings, &found)) {
            return found;
        }
        add_error(&sum, vec3_sub(from->after.velocity, from->before.velocity));
        add_turning(&sum, from->after.turning - from->before.turning,
                    vec3_sub(at->place, from->place));
    }
    /* Whoever is a little to one side may be as much higher, on the steepest ground. */
    found = apart;
    found.error.z = -route_height_beyond(self, change, at->t, at->place.z);
    found.allowed = self->tolerance + vec3_length(vec3_horizontal(apart.error)) * DIFF_STEEPEST;
    found.fault = fabsf(found.error.z) > found.allowed ? ROUTE_HEIGHT : ROUTE_KEPT;
    return found;
}
