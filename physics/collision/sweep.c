/* Cuts a move into pieces, aims each by what the last one met, and keeps the score. */
#include "physics/collision/sweep.h"

#include "physics/collision/footing.h"
#include "physics/collision/piece.h"
#include "physics/collision/survey.h"
#include "physics/constants.h"

/* A move of more pieces than this is refused: 1.9 km for a human, against 10 m at top speed. */
#define MOST_PIECES 4096.0F

/* Metres from the landblock's corner, and in size. The whole world is 49 km across. */
#define FARTHEST_COORDINATE 100000.0F

/* Metres that sweep_settle() looks above or below, at most. */
#define LONGEST_SETTLE 1000.0F

/* The cosine above which two directions count as one: a quarter of a degree. */
#define SAME_DIRECTION 0.99999F

/* A body whose fall gets nowhere this many times running loses its velocity, and then is given a
 * level floor where it hangs, so that it cannot be stuck for ever. */
enum { STALLS_TO_STOP = 2, STALLS_TO_STAND = 3 };

/* A passage, with what lasts from one piece to the next. */
typedef struct journey {
    passage way;
    bool sliding;
    vec3 sliding_normal;
    int stalls;
    int pieces;
} journey;

/* ---- Setting out ---- */

static bool is_in_range(vec3 point) {
    return vec3_length_squared(point) <= FARTHEST_COORDINATE * FARTHEST_COORDINATE;
}

static bool is_sound_mover(const sweep_mover *mover) {
    if (mover->sphere_count < 1 || mover->sphere_count > SWEEP_MAX_SPHERES) {
        return false;
    }
    bool sound = is_in_range(vec3_make(mover->step_up, mover->step_down, 0.0F));
    for (int which = 0; which < mover->sphere_count; which++) {
        sphere ball = mover->spheres[which];
        sound = sound && is_in_range(ball.center) && ball.radius > PHYSICS_EPSILON &&
                ball.radius <= FARTHEST_COORDINATE;
    }
    return sound;
}

static bool is_sound_frame(frame placement) {
    quaternion turn = placement.rotation;
    return is_in_range(placement.origin) && fabsf(turn.w) <= 2.0F &&
           vec3_length_squared(vec3_make(turn.x, turn.y, turn.z)) <= 2.0F;
}

static bool is_sound_start(const sweep_request *request) {
    return is_sound_mover(request->mover) && is_in_range(request->from.frame.origin) &&
           (request->world != NULL ||
            (is_in_range(request->open_ground.normal) && isfinite(request->open_ground.d)));
}

static void shape_outline(passage *way) {
    quaternion rotation = way->request->target.rotation;
    const sweep_mover *mover = way->request->mover;
    bool upright = rotation.x == 0.0F && rotation.y == 0.0F;
    way->outline.count = mover->sphere_count;
    for (int which = 0; which < SWEEP_MAX_SPHERES; which++) {
        sphere ball = mover->spheres[which < mover->sphere_count ? which : 0];
        bool stays_on_axis = upright && ball.center.x == 0.0F && ball.center.y == 0.0F;
        ball.center = stays_on_axis ? ball.center : quaternion_rotate(rotation, ball.center);
        way->outline.spheres[which] = ball;
    }
    /* Against a cylinder's rim a sphere acts as a cylinder, whose corners reach further. */
    const float corner_reach = 1.42F;
    sphere lower = way->outline.spheres[0];
    sphere upper = way->outline.spheres[1];
    float widest = lower.radius > upper.radius ? lower.radius : upper.radius;
    way->bounds = (sphere){vec3_lerp(lower.center, upper.center, 0.5F),
                           vec3_distance(lower.center, upper.center) / 2 + widest * corner_reach};
}

/* A body whose velocity leads away from its ground is in the air from the start. */
static void take_footing(journey *trip, const sweep_footing *footing, vec3 velocity) {
    passage *way = &trip->way;
    way->before = (support){footing->contact, footing->water, footing->rounded, footing->ground};
    way->grounded =
        footing->contact && vec3_dot(velocity, footing->ground.normal) <= PHYSICS_EPSILON;
    way->walking = way->grounded && footing->walkable;
    way->ground = way->before;
    way->ground.found = way->grounded;
    trip->sliding = footing->sliding;
    trip->sliding_normal = footing->sliding_normal;
    trip->stalls = footing->stalls;
}

/* False if the body is in no cell. Members are set one by one because clearing the whole journey
 * first costs a tenth of a sweep. */
static bool set_out(journey *trip, const sweep_request *request) {
    passage *way = &trip->way;
    way->request = request;
    way->safe = (spot){request->from.frame.origin, NULL};
    if (request->world != NULL) {
        world_trim(request->world);
        way->safe.cell = world_cell(request->world, request->from.cell);
    }
    way->trial = way->safe;
    way->near_rooms = false;
    way->floor.face = NULL;
    way->hit = false;
    way->hit_normal = VEC3_ZERO;
    way->blamed = (obstacle){0};
    way->halt = false;
    trip->pieces = 0;
    shape_outline(way);
    take_footing(trip, &request->footing, request->velocity);
    return request->world == NULL || way->safe.cell != NULL;
}

/* ---- Aiming a piece ---- */

/* Uphill the piece is projected onto the ground; downhill it keeps its length in XY. */
static vec3 along_ground(vec3 piece, vec3 normal) {
    if (vec3_dot(piece, normal) <= 0.0F) {
        return vec3_reject(piece, normal);
    }
    if (fabsf(normal.z) > PHYSICS_EPSILON) {
        piece.z = -vec3_dot(vec3_horizontal(piece), normal) / normal.z;
    }
    return piece;
}

static vec3 along_crease(vec3 piece, vec3 first_normal, vec3 second_normal) {
    vec3 crease = vec3_cross(first_normal, second_normal);
    if (vec3_length(crease) < PHYSICS_EPSILON) {
        return VEC3_ZERO;
    }
    crease = vec3_normalize(crease);
    return vec3_scale(crease, vec3_dot(crease, piece));
}

/* Takes from a piece whatever leads into the ground, or into what the body is pressed against. */
static vec3 aim(journey *trip, vec3 piece) {
    const support *ground = &trip->way.ground;
    trip->sliding = trip->sliding && vec3_dot(piece, trip->sliding_normal) < 0.0F;
    if (!ground->found) {
        return trip->sliding ? vec3_reject(piece, trip->sliding_normal) : piece;
    }
    return trip->sliding ? along_crease(piece, ground->surface.normal, trip->sliding_normal)
                         : along_ground(piece, ground->surface.normal);
}

/* On sloping terrain the lower sphere cuts into the ground, since only its lowest point rests
 * there. A piece starts from the height at which it would not, and steps down at its end. */
static float clearance(const passage *way) {
    const support *ground = &way->ground;
    if (!ground->found || ground->water || ground->rounded || way->request->switches.no_step_down) {
        return 0.0F;
    }
    float radius = passage_radius(way);
    float sunk = radius - plane_distance(ground->surface, passage_center(way, way->safe.feet));
    bool worth_lifting = sunk > PHYSICS_EPSILON && sunk < radius * ground->surface.normal.z;
    return worth_lifting ? sunk / ground->surface.normal.z : 0.0F;
}

/* ---- After a piece ---- */

static bool is_negligible(vec3 offset) {
    return fabsf(offset.x) <= PHYSICS_EPSILON && fabsf(offset.y) <= PHYSICS_EPSILON &&
           fabsf(offset.z) <= PHYSICS_EPSILON;
}

/* True if the body got anywhere. */
static bool advance(passage *way) {
    bool new_cell = way->trial.cell != way->safe.cell;
    bool moved = new_cell || !is_negligible(passage_motion(way));
    way->safe = way->trial;
    if (new_cell) {
        passage_tell(way,
                     (sweep_event){.kind = SWEEP_EVENT_CELL, .shape.cell = way->safe.cell->id});
    }
    return moved;
}

/* Leaves the body where it was, on the ground that it had. True if it stands there. */
static bool stay(passage *way) {
    bool stands = false;
    way->trial = way->safe;
    if (way->before.found) {
        way->halt = true;
        float height = plane_distance(way->before.surface, passage_center(way, way->safe.feet));
        /* A wader's sphere may be any way under its ground. */
        if (way->before.water || fabsf(height) < passage_radius(way) + PHYSICS_EPSILON) {
            way->ground = way->before;
            stands = way->walking;
        }
    }
    if (!way->hit) {
        passage_hit(way, VEC3_UP);
    }
    passage_tell_outcome(way, SWEEP_EVENT_BLOCKED, false, &way->blamed.shape, way->blamed.normal);
    return stands;
}

static void count_stall(journey *trip) {
    passage *way = &trip->way;
    if (++trip->stalls < STALLS_TO_STAND) {
        return;
    }
    vec3 sole = vec3_add_scaled(passage_center(way, way->safe.feet), VEC3_UP, -passage_radius(way));
    way->ground = (support){true, false, false, plane_from_point(VEC3_UP, sole)};
    if (!way->grounded) {
        passage_hit(way, VEC3_UP);
    }
}

static void adopt_ground(passage *way) {
    way->grounded = way->ground.found;
    way->walking = way->grounded && way->ground.surface.normal.z >= PHYSICS_WALKABLE_Z;
    way->before = way->ground;
}

static void take_piece(journey *trip, vec3 piece) {
    passage *way = &trip->way;
    way->trial.feet.z += clearance(way);
    way->trial.feet = vec3_add(way->trial.feet, piece);
    way->ground.found = false;
    trip->pieces++;
    if (passage_is_watched(way)) {
        passage_tell(way, (sweep_event){.kind = SWEEP_EVENT_PIECE});
    }

    bool taken = way->grounded ? piece_on_ground(way) : piece_in_air(way);
    bool untroubled = taken ? advance(way) : stay(way);

    trip->sliding = way->hit;
    if (way->hit) {
        vec3 sideways = vec3_horizontal(way->hit_normal);
        bool level = vec3_length(sideways) < PHYSICS_EPSILON;
        trip->sliding_normal = level ? VEC3_ZERO : vec3_normalize(sideways);
    }
    if (untroubled) {
        trip->stalls = 0;
    } else {
        count_stall(trip);
    }
    adopt_ground(way);
}

/* False if not even the first piece had anywhere to go. */
static bool travel(journey *trip, vec3 offset, int count) {
    vec3 share = vec3_scale(offset, 1.0F / (float)count);
    do {
        vec3 piece = aim(trip, share);
        if (vec3_length_squared(piece) < PHYSICS_EPSILON * PHYSICS_EPSILON) {
            break;
        }
        take_piece(trip, piece);
    } while (trip->pieces < count && trip->stalls == 0);
    return trip->pieces > 0;
}

/* The move with no sweep: straight to the target, and then onto whatever ground is there. */
static void drift(journey *trip, vec3 offset) {
    passage *way = &trip->way;
    const sweep_mover *mover = way->request->mover;
    trip->sliding = false;
    trip->stalls = 0;
    way->trial.feet = vec3_add(way->safe.feet, aim(trip, offset));
    float fallen = fmaxf(-offset.z, 0.0F);
    bool steps_down = way->walking && !way->request->switches.no_step_down;
    bool rests = footing_seek(way, way->walking ? mover->step_up : fallen,
                              steps_down ? fminf(mover->step_down, LONGEST_SETTLE) : 0.0F);
    if (!rests) {
        survey_locate(way);
    } else if (!way->grounded) {
        passage_hit(way, way->ground.surface.normal);
    }
    advance(way);
    adopt_ground(way);
}

/* ---- Reporting ---- */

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

static void arrive(const passage *way, position *place) {
    cell_id start = way->request->from.cell;
    place->cell = passage_cell(way);
    place->frame.origin = vec3_add(way->safe.feet, cell_block_offset(place->cell, start));
    place->frame.rotation = way->request->target.rotation;
    if (way->safe.cell == NULL) {
        *place = position_moved(*place, VEC3_ZERO);
    }
}

static sweep_footing final_footing(const journey *trip, cell_id cell) {
    const passage *way = &trip->way;
    support ground = way->ground.found ? way->ground : (support){0};
    return (sweep_footing){
        .contact = ground.found,
        .walkable = way->walking,
        .water = ground.water,
        .rounded = ground.rounded,
        .ground = plane_translate(ground.surface, cell_block_offset(cell, way->request->from.cell)),
        .sliding = trip->sliding,
        .sliding_normal = trip->sliding ? trip->sliding_normal : VEC3_ZERO,
        .stalls = trip->stalls % STALLS_TO_STAND,
    };
}

/* A stop with no surface of its own counts as a level one. A walker does not bounce, so there the
 * caller is better served by the normal of what was really in the way. */
static vec3 final_normal(const passage *way) {
    bool walked = way->request->footing.walkable && way->walking;
    return walked && !vec3_is_zero(way->blamed.normal) ? way->blamed.normal : way->hit_normal;
}

static sweep_result outcome(const journey *trip) {
    const passage *way = &trip->way;
    sweep_result result;
    result.status = SWEEP_DONE;
    arrive(way, &result.position);
    result.footing = final_footing(trip, result.position.cell);
    result.hit = way->hit;
    result.normal = final_normal(way);
    result.shape = way->blamed.shape;
    result.halt = way->halt;
    result.wedged = trip->stalls >= STALLS_TO_STOP;
    result.pieces = trip->pieces;
    return result;
}

static sweep_result run(const sweep_request *request) {
    if (!is_sound_start(request) || !is_sound_frame(request->target)) {
        return unmoved(request, SWEEP_BAD_INPUT);
    }
    vec3 offset = vec3_sub(request->target.origin, request->from.frame.origin);
    if (is_negligible(offset)) {
        return unmoved(request, SWEEP_STILL);
    }
    float radii = vec3_length(offset) / request->mover->spheres[0].radius;
    if (radii > MOST_PIECES) {
        return unmoved(request, SWEEP_BAD_INPUT);
    }
    journey trip;
    if (!set_out(&trip, request)) {
        return unmoved(request, SWEEP_NO_CELL);
    }
    if (request->switches.no_sweep) {
        drift(&trip, offset);
    } else if (!travel(&trip, offset, radii <= 1.0F ? 1 : (int)ceilf(radii))) {
        return refusal(request);
    }
    return outcome(&trip);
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
    return metres > 0.0F ? fminf(metres, LONGEST_SETTLE) : 0.0F;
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
    journey trip;
    if (!set_out(&trip, &placing)) {
        return unmoved(&placing, SWEEP_NO_CELL);
    }
    passage *way = &trip.way;
    way->walking = true;
    survey_locate(way);
    footing_seek(way, settle_reach(above), settle_reach(below));
    advance(way);
    adopt_ground(way);
    return outcome(&trip);
}
