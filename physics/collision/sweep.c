/* Checks a request, and answers those that need no pieces. */
#include "physics/collision/sweep.h"

#include "physics/collision/piecewise.h"

/* A move of more pieces than this is refused: 1.9 km for a human, against 10 m at top speed. */
#define MOST_PIECES 4096.0F

/* Metres: the bounds of a mover's radius. The second also bounds its steps, and how far
 * sweep_settle() looks above or below. */
#define SMALLEST_RADIUS 0.001F
#define LONGEST_REACH 1000.0F

/* A rotation's squared length is 1, give or take the rounding of whoever made it. */
#define LARGEST_ROTATION_SQUARED 2.0F

/* The cosine above which two directions count as one: a quarter of a degree. */
#define SAME_DIRECTION 0.99999F

static bool is_in_range(vec3 point) {
    return vec3_length_squared(point) <= PHYSICS_FARTHEST * PHYSICS_FARTHEST;
}

static bool is_sound_mover(const sweep_mover *mover) {
    if (mover->sphere_count < 1 || mover->sphere_count > SWEEP_MAX_SPHERES) {
        return false;
    }
    bool sound = fabsf(mover->step_up) <= LONGEST_REACH && fabsf(mover->step_down) <= LONGEST_REACH;
    for (int which = 0; which < mover->sphere_count; which++) {
        sphere ball = mover->spheres[which];
        sound = sound && is_in_range(ball.center) && ball.radius >= SMALLEST_RADIUS &&
                ball.radius <= LONGEST_REACH;
    }
    return sound;
}

static bool is_sound_frame(frame placement) {
    quaternion turn = placement.rotation;
    float size = turn.w * turn.w + vec3_length_squared(vec3_make(turn.x, turn.y, turn.z));
    return is_in_range(placement.origin) && size <= LARGEST_ROTATION_SQUARED;
}

static inline bool is_sound_start(const sweep_request *request) {
    return is_sound_mover(request->mover) && is_in_range(request->from.frame.origin) &&
           (request->world != NULL ||
            (is_in_range(request->open_ground.normal) && isfinite(request->open_ground.d)));
}

static sweep_result unmoved(const sweep_request *request, sweep_status status) {
    sweep_result result = {
        .status = status, .position = request->from, .footing = request->footing};
    if (status != SWEEP_BAD_INPUT) {
        result.position.frame.rotation = request->target.rotation;
    }
    return result;
}

/* A landing leaves the body pressed against the slope that it landed on. In ACE, one that then
 * heads exactly uphill is refused for ever, although a hair off that line it loses one step and
 * goes on. Here it goes on in both cases. */
static sweep_result refusal(const sweep_request *request) {
    sweep_result result = unmoved(request, SWEEP_REFUSED);
    sweep_footing *footing = &result.footing;
    vec3 downhill = vec3_normalize(vec3_horizontal(footing->ground.normal));
    if (footing->contact && vec3_dot(downhill, footing->sliding_normal) > SAME_DIRECTION) {
        result.status = SWEEP_DONE;
        footing->sliding = false;
        footing->sliding_normal = VEC3_ZERO;
    } else {
        result.normal = footing->sliding ? footing->sliding_normal : footing->ground.normal;
    }
    return result;
}

static sweep_result run(const sweep_request *request) {
    if (!is_sound_start(request) || !is_sound_frame(request->target)) {
        return unmoved(request, SWEEP_BAD_INPUT);
    }
    vec3 offset = vec3_sub(request->target.origin, request->from.frame.origin);
    if (piecewise_is_negligible(offset)) {
        return unmoved(request, SWEEP_STILL);
    }
    /* Most moves are well within one piece, and need no root to tell. */
    float radius = request->mover->spheres[0].radius;
    float radii =
        vec3_length_squared(offset) < 0.9F * radius * radius ? 1.0F : vec3_length(offset) / radius;
    if (radii > MOST_PIECES) {
        return unmoved(request, SWEEP_BAD_INPUT);
    }
    piecewise_move move;
    if (!piecewise_begin(&move, request)) {
        return unmoved(request, SWEEP_NO_CELL);
    }
    if (request->switches.no_sweep) {
        piecewise_drift(&move, offset);
    } else if (!piecewise_travel(&move, offset, radii <= 1.0F ? 1 : (int)ceilf(radii))) {
        return refusal(request);
    }
    return piecewise_result(&move);
}

sweep_result sweep(const sweep_request *request) {
    const sweep_observer *observer = request->observer;
    if (observer == NULL) {
        return run(request);
    }
    if (observer->begin != NULL) {
        observer->begin(observer->context, request);
    }
    sweep_result result = run(request);
    if (observer->end != NULL) {
        observer->end(observer->context, request, &result);
    }
    return result;
}

static float settle_reach(float metres) {
    return metres > 0.0F ? fminf(metres, LONGEST_REACH) : 0.0F;
}

sweep_result sweep_settle(const sweep_request *request, float above, float below) {
    sweep_request placing = {.world = request->world,
                             .open_ground = request->open_ground,
                             .mover = request->mover,
                             .from = request->from,
                             .target = request->from.frame};
    if (!is_sound_start(&placing) || !is_sound_frame(placing.target)) {
        return unmoved(&placing, SWEEP_BAD_INPUT);
    }
    placing.from = position_moved(placing.from, VEC3_ZERO);
    piecewise_move move;
    if (!piecewise_begin(&move, &placing)) {
        return unmoved(&placing, SWEEP_NO_CELL);
    }
    piecewise_settle(&move, settle_reach(above), settle_reach(below));
    return piecewise_result(&move);
}
