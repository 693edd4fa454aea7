#include "physics/collision/journey.h"

#include "physics/collision/footing.h"
#include "physics/collision/piece.h"
#include "physics/collision/survey.h"

/* A body whose fall gets nowhere this many times running loses its velocity, and then is given a
 * level floor where it hangs, so that it cannot be stuck for ever. */
enum { STALLS_TO_STOP = 2, STALLS_TO_STAND = 3 };

/* ---- Setting out ---- */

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
    const float corner_reach = 1.42F; /* the square root of 2, rounded up */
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

/* Members are set one by one, because clearing the whole journey costs a tenth of a sweep. */
bool journey_begin(journey *trip, const sweep_request *request) {
    passage *way = &trip->way;
    way->request = request;
    way->safe = (spot){request->from.frame.origin, NULL};
    if (request->world != NULL) {
        world_trim(request->world);
        way->safe.cell = world_find_cell(request->world, request->from.cell);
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

/* True if the body got anywhere. */
static bool advance(passage *way) {
    bool new_cell = way->trial.cell != way->safe.cell;
    bool moved = new_cell || !journey_is_negligible(passage_motion(way));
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
        if (fabsf(height) < passage_radius(way) + PHYSICS_EPSILON) {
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

static bool is_spent(vec3 piece) {
    return vec3_length_squared(piece) < PHYSICS_EPSILON * PHYSICS_EPSILON;
}

bool journey_travel(journey *trip, vec3 offset, int count) {
    vec3 share = vec3_scale(offset, 1.0F / (float)count);
    do {
        vec3 piece = aim(trip, share);
        if (is_spent(piece) && trip->pieces == 0 && trip->way.request->footing.may_yield) {
            /* Nothing else would tell a body that presses squarely on a door that it has opened. */
            trip->sliding = false;
            piece = aim(trip, share);
        }
        if (is_spent(piece)) {
            break;
        }
        take_piece(trip, piece);
    } while (trip->pieces < count && trip->stalls == 0);
    return trip->pieces > 0;
}

void journey_drift(journey *trip, vec3 offset) {
    passage *way = &trip->way;
    const sweep_mover *mover = way->request->mover;
    trip->sliding = false;
    trip->stalls = 0;
    way->trial.feet = vec3_add(way->safe.feet, aim(trip, offset));
    float fallen = fmaxf(-offset.z, 0.0F);
    bool steps_down = way->walking && !way->request->switches.no_step_down;
    bool rests = footing_seek(way, way->walking ? mover->step_up : fallen,
                              steps_down ? mover->step_down : 0.0F);
    if (!rests) {
        survey_locate(way);
    } else if (!way->grounded) {
        passage_hit(way, way->ground.surface.normal);
    }
    advance(way);
    adopt_ground(way);
}

void journey_settle(journey *trip, float above, float below) {
    passage *way = &trip->way;
    way->walking = true; /* so that it feels as far down as a walker would */
    survey_locate(way);
    footing_seek(way, above, below);
    advance(way);
    adopt_ground(way);
}

/* ---- Reporting ---- */

/* Open ground has no cells to follow, so there the cell is that of the point. */
static cell_id final_cell(const passage *way) {
    cell_id cell = passage_cell(way);
    if (way->safe.cell != NULL || cell_is_indoor(cell)) {
        return cell;
    }
    cell_id under = cell_outdoor_at(cell, way->safe.feet.x, way->safe.feet.y);
    return under != CELL_NONE ? under : cell;
}

static sweep_footing final_footing(const journey *trip, vec3 rebase) {
    const passage *way = &trip->way;
    support ground = way->ground.found ? way->ground : (support){0};
    return (sweep_footing){
        .contact = ground.found,
        .walkable = way->walking,
        .water = ground.water,
        .rounded = ground.rounded,
        .ground = plane_translate(ground.surface, rebase),
        .sliding = trip->sliding,
        .may_yield = trip->sliding && way->blamed.shape.object != 0,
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

sweep_result journey_result(const journey *trip) {
    const passage *way = &trip->way;
    cell_id cell = final_cell(way);
    vec3 rebase = cell_block_offset(cell, way->request->from.cell);
    sweep_result result;
    result.status = SWEEP_DONE;
    result.position.cell = cell;
    result.position.frame.origin = vec3_add(way->safe.feet, rebase);
    result.position.frame.rotation = way->request->target.rotation;
    result.footing = final_footing(trip, rebase);
    result.hit = way->hit;
    result.normal = final_normal(way);
    result.shape = way->blamed.shape;
    result.halt = way->halt;
    result.wedged = trip->stalls >= STALLS_TO_STOP;
    result.pieces = trip->pieces;
    return result;
}
