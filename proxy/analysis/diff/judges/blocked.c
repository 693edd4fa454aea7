/* Cuts a trace into spans for the judge of `blocked`. What was commanded comes from the best source
 * that there is: the targets of its own sweeps, its own keys, or else what the reference did. */
#include "proxy/analysis/compare/judges/blocked.h"
#include "proxy/analysis/diff/judges/judges.h"

/* Long enough to even out whole animation frames. */
#define SPAN_SECONDS (TOLERANCE_HITCH + TOLERANCE_TICK)

/* Seconds after a leg in which a body that is behind should still be going. */
#define CATCH_UP (TOLERANCE_LINK + TOLERANCE_TIMING)

/* Our own body is walked this many metres, to see what is there. Whether a step near the limit can
 * be climbed depends on the stride, so it goes at a walk's, a run's and the trace's own. */
#define PROBE_LENGTH (2.5F * HUMAN_RADIUS)
#define PROBE_SHARE 0.6F /* of the way, below which it was held back too */
#define WALKING_STRIDE (MOTION_WALK_SPEED * PHYSICS_TICK)

typedef struct stalls {
    const judge_case *trace;
    blocked_watch watch;
    finding found;
    double judged_until;
    double together; /* when the trace was last with its reference */
} stalls;

/* What holds back a body that strides on from `request`, if anything does. */
static course_obstacle walk(sweep_request request, vec3 ahead, float stride) {
    const position start = request.from;
    course_obstacle met = {.shape = {.kind = SWEEP_SHAPE_TERRAIN, .cell = start.cell},
                           .normal =
                               request.footing.ground.normal}; /* a climb, unless it hits more */
    const int steps = (int)ceilf(PROBE_LENGTH / stride);
    for (int step = 0; step < steps; step++) {
        request.target = request.from.frame;
        request.target.origin = vec3_add_scaled(request.target.origin, ahead, stride);
        const sweep_result result = sweep(&request);
        met = result.hit ? (course_obstacle){result.shape, result.normal} : met;
        request.from = result.position;
        request.footing = result.footing;
    }
    const float advanced = vec3_dot(position_offset(start, request.from), ahead);
    return advanced < PROBE_SHARE * stride * (float)steps ? met : (course_obstacle){0};
}

/* Sets the span's world, if that has the place, and what in it stops a body there. */
static void probe(const judge_case *self, span *seen) {
    sweep_request request;
    if (!judge_request_at(self, &self->mover, seen->to, &request)) {
        return;
    }
    seen->world = self->world;
    const float own =
        fminf(fmaxf(span_speed(seen) * PHYSICS_TICK, WALKING_STRIDE / 2), PROBE_LENGTH);
    const float strides[] = {own, WALKING_STRIDE, 2 * WALKING_STRIDE};
    for (size_t i = 0; i < 3 && seen->stopper.shape.kind == SWEEP_SHAPE_NONE; i++) {
        seen->stopper = walk(request, vec3_normalize(seen->expected), strides[i]);
    }
}

/* `seen` has its times, its ends and what was expected. */
static void judge_span(stalls *self, span seen, const trajectory_pose *last, vec3 normal) {
    if (!(seen.seconds > 0.0)) {
        return;
    }
    seen.expected = vec3_horizontal(seen.expected);
    seen.moved = position_offset(seen.from, seen.to);
    seen.path = vec3_length(seen.expected);
    seen.drive.velocity = vec3_scale(seen.expected, (float)(1.0 / seen.seconds));
    seen.world = self->trace->world;
    if (span_is_stalled(&seen)) {
        seen.world = NULL;
        probe(self->trace, &seen);
    }
    if (self->watch.stop.shape.kind == SWEEP_SHAPE_NONE && !vec3_is_zero(normal)) {
        self->watch.stop.normal = normal;
    }
    if (blocked_judge(&self->watch, &seen, &self->found)) {
        side_add_finding(self->trace->file, self->trace->body, last->when,
                         finding_details(&self->found));
    }
}

/* The move that was commanded between a pose and the one before it. */
static vec3 commanded(const trajectory *body, const trajectory_pose *pose) {
    const trajectory_action *held = trajectory_action_at(body, pose[-1].when.t);
    if (body->kind == TRAJECTORY_RESOLVE_LOG || held == NULL || held->is_charging) {
        return pose->aim;
    }
    const float rate = body->run_rate > 0.0F ? body->run_rate : 1.0F;
    const motion_state state = motion_interpret(&held->keys, rate);
    const vec3 velocity =
        quaternion_rotate(pose[-1].place.frame.rotation, motion_launch_velocity(&state, rate));
    return vec3_scale(velocity, (float)(pose->when.t - pose[-1].when.t));
}

static void judge_by_own_commands(stalls *self) {
    const trajectory *body = self->trace->body;
    const trajectory_pose *first = body->poses;
    vec3 expected = VEC3_ZERO;
    vec3 normal = VEC3_ZERO;
    for (size_t i = 1; i <= body->pose_count; i++) {
        const trajectory_pose *last = &body->poses[i - 1];
        const bool goes_on = i < body->pose_count && !last[1].follows_break &&
                             last->footing == FOOTING_GROUND && last[1].footing == FOOTING_GROUND;
        if (!goes_on || last->when.t - first->when.t >= SPAN_SECONDS) {
            judge_span(self,
                       (span){.start = first->when.t,
                              .seconds = last->when.t - first->when.t,
                              .from = first->place,
                              .to = last->place,
                              .expected = expected},
                       last, normal);
            first = goes_on ? last : last + 1;
            expected = normal = VEC3_ZERO;
        }
        if (goes_on) {
            expected = vec3_add(expected, commanded(body, last + 1));
            normal = vec3_is_zero(last[1].normal) ? normal : last[1].normal;
        }
    }
}

/* Judges the trace from where it was last judged until `end`, as if told to go at `velocity`. */
static void judge_until(stalls *self, double end, vec3 velocity) {
    const trajectory *body = self->trace->body;
    const double start = self->judged_until;
    const trajectory_estimate last = trajectory_estimate_at(body, end);
    if (end > start && last.gap < SPAN_SECONDS) {
        judge_span(self,
                   (span){.start = start,
                          .seconds = end - start,
                          .from = trajectory_estimate_at(body, start).place,
                          .to = last.place,
                          .expected = vec3_scale(velocity, (float)(end - start))},
                   last.nearest, VEC3_ZERO);
    }
    self->judged_until = fmax(start, end);
}

static bool is_near(const judge_case *trace, double t, position place) {
    return vec3_length(position_offset(trajectory_estimate_at(trace->body, t).place, place)) <
           fmaxf(DIFF_TOGETHER, trace->tolerance);
}

/* A body that had stalled before the reference arrived at `goal` is still meant to be on its way.
 * One that stopped with the reference is not. */
static void judge_closely(stalls *self, double ends, position goal, vec3 velocity) {
    const trajectory *body = self->trace->body;
    const blockage *stop = &self->watch.stop;
    while (
        self->judged_until + TOLERANCE_TIMING <= fmin(ends + CATCH_UP, body->ends) &&
        !is_near(self->trace, self->judged_until, goal) &&
        (self->judged_until < ends || (stop->seconds > 0.0 && stop->since < ends - SPAN_SECONDS))) {
        judge_until(self, self->judged_until + TOLERANCE_TIMING, velocity);
    }
}

/* The stretch between two poses of the reference, or as much of it as the trace has. Only if the
 * trace is left behind is it looked at closely, since the reference's own pace within it is
 * unknown. */
static void judge_leg(stalls *self, const trajectory_pose *from, const trajectory_pose *to) {
    const trajectory *body = self->trace->body;
    const double seconds = to->when.t - from->when.t;
    const double begins = lineup_time_in_b(self->trace->lined, from->when.t);
    const double ends = begins + seconds;
    const vec3 velocity = vec3_scale(position_offset(from->place, to->place), (float)(1 / seconds));
    if (begins < body->poses[0].when.t || is_near(self->trace, begins, from->place)) {
        self->together = begins;
    }
    /* Once the two have long been apart, where the reference goes commands nothing. */
    if (begins - self->together > 2 * TRAJECTORY_LONGEST_LEG || seconds > TRAJECTORY_LONGEST_LEG ||
        trajectory_is_placed(self->trace->reference, from->when.t, to->when.t)) {
        return;
    }
    self->judged_until = fmax(self->judged_until, fmax(begins, body->poses[0].when.t));
    if (ends <= body->ends && !is_near(self->trace, ends, to->place)) {
        judge_closely(self, ends, to->place, velocity);
    }
    judge_until(self, fmin(ends, body->ends), velocity);
}

static void judge_by_reference(stalls *self) {
    const trajectory *reference = self->trace->reference;
    const trajectory_pose *from = reference->poses;
    for (size_t i = 1; i < reference->pose_count; i++) {
        const trajectory_pose *to = &reference->poses[i];
        if (to->when.t - from->when.t >= SPAN_SECONDS) {
            judge_leg(self, from, to);
            from = to;
        }
    }
}

void judge_stalls(const judge_case *self) {
    stalls state = {.trace = self, .judged_until = -INFINITY, .together = -INFINITY};
    if (self->body->kind == TRAJECTORY_RESOLVE_LOG ||
        (self->body->has_keys && self->body->has_headings)) {
        judge_by_own_commands(&state);
    } else if (self->reference != NULL) {
        judge_by_reference(&state);
    }
    finding_free(&state.found);
}
