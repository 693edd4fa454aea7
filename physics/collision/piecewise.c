#include "physics/collision/piecewise.h"

#include "physics/collision/footing.h"
#include "physics/collision/nearby.h"
#include "physics/collision/piece.h"

/* A body whose fall gets nowhere this many times running loses its velocity, and then is given a
 * level floor where it hangs, so that it cannot be stuck for ever. */
enum { STALLS_TO_STOP = 2, STALLS_TO_STAND = 3 };

/* ---- Setting out ---- */

/* An upright body's turning leaves a sphere on its axis exactly where it is. */
static inline sphere turned(sphere ball, quaternion rotation) {
    bool upright = rotation.x == 0.0F && rotation.y == 0.0F;
    if (!upright || ball.center.x != 0.0F || ball.center.y != 0.0F) {
        ball.center = quaternion_rotate(rotation, ball.center);
    }
    return ball;
}

static void shape_outline(sweep_state *state) {
    quaternion rotation = state->request->target.rotation;
    const sweep_mover *mover = state->request->mover;
    sphere lower = turned(mover->spheres[0], rotation);
    sphere upper = turned(mover->spheres[mover->sphere_count - 1], rotation);
    state->outline = (probe_hull){{lower, upper}, mover->sphere_count};
    /* Against a cylinder's rim a sphere acts as a cylinder, whose corners reach further. */
    const float corner_reach = 1.42F; /* the square root of 2, rounded up */
    float widest = lower.radius > upper.radius ? lower.radius : upper.radius;
    state->bounds = (sphere){vec3_lerp(lower.center, upper.center, 0.5F),
                             vec3_distance(lower.center, upper.center) / 2 + widest * corner_reach};
}

/* A body whose velocity leads away from its ground is in the air from the start. */
static void take_footing(piecewise_move *move, const sweep_footing *footing, vec3 velocity) {
    sweep_state *state = &move->state;
    state->before =
        (sweep_support){footing->contact, footing->water, footing->rounded, footing->ground};
    state->grounded =
        footing->contact && vec3_dot(velocity, footing->ground.normal) <= PHYSICS_EPSILON;
    state->walking = state->grounded && footing->walkable;
    state->ground =
        (sweep_support){state->grounded, footing->water, footing->rounded, footing->ground};
    move->sliding = footing->sliding;
    move->sliding_normal = footing->sliding_normal;
    move->stalls = footing->stalls;
}

/* Members are set one by one, because clearing the whole struct costs a tenth of a sweep. */
bool piecewise_begin(piecewise_move *move, const sweep_request *request) {
    sweep_state *state = &move->state;
    const world_cell *cell = NULL;
    if (request->world != NULL) {
        world_trim(request->world);
        cell = world_find_cell(request->world, request->from.cell);
    }
    state->request = request;
    state->safe = (sweep_spot){request->from.frame.origin, cell};
    state->trial = (sweep_spot){request->from.frame.origin, cell};
    state->near_rooms = false;
    state->floor.face = NULL;
    state->hit = false;
    state->hit_normal = VEC3_ZERO;
    state->blamed = (sweep_obstacle){0};
    state->halt = false;
    move->pieces = 0;
    shape_outline(state);
    take_footing(move, &request->footing, request->velocity);
    return request->world == NULL || cell != NULL;
}

/* ---- Aiming a piece ---- */

/* Uphill the piece is projected onto the ground; downhill it keeps its length in XY. */
static inline vec3 along_ground(vec3 piece, vec3 normal) {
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
static inline vec3 aim(piecewise_move *move, vec3 piece) {
    const sweep_support *ground = &move->state.ground;
    move->sliding = move->sliding && vec3_dot(piece, move->sliding_normal) < 0.0F;
    if (!ground->found) {
        return move->sliding ? vec3_reject(piece, move->sliding_normal) : piece;
    }
    return move->sliding ? along_crease(piece, ground->surface.normal, move->sliding_normal)
                         : along_ground(piece, ground->surface.normal);
}

/* On sloping terrain the lower sphere cuts into the ground, since only its lowest point rests
 * there. A piece starts from the height at which it would not, and steps down at its end. */
static float clearance(const sweep_state *state) {
    const sweep_support *ground = &state->ground;
    if (!ground->found || ground->water || ground->rounded ||
        state->request->switches.no_step_down) {
        return 0.0F;
    }
    float radius = state_radius(state);
    float sunk = radius - plane_distance(ground->surface, state_center(state, state->safe.feet));
    bool worth_lifting = sunk > PHYSICS_EPSILON && sunk < radius * ground->surface.normal.z;
    return worth_lifting ? sunk / ground->surface.normal.z : 0.0F;
}

/* ---- After a piece ---- */

/* True if the body got anywhere. */
static bool advance(sweep_state *state) {
    bool new_cell = state->trial.cell != state->safe.cell;
    bool moved = new_cell || !piecewise_is_negligible(state_motion(state));
    state->safe = state->trial;
    if (new_cell) {
        state_tell(state,
                   (sweep_event){.kind = SWEEP_EVENT_CELL, .shape.cell = state->safe.cell->id});
    }
    return moved;
}

/* Leaves the body where it was, on the ground that it had. True if it stands there. */
static bool stay(sweep_state *state) {
    bool stands = false;
    state->trial = state->safe;
    if (state->before.found) {
        state->halt = true;
        float height = plane_distance(state->before.surface, state_center(state, state->safe.feet));
        if (fabsf(height) < state_radius(state) + PHYSICS_EPSILON) {
            state->ground = state->before;
            stands = state->walking;
        }
    }
    if (!state->hit) {
        state_hit(state, VEC3_UP);
    }
    state_tell_outcome(state, SWEEP_EVENT_BLOCKED, false, &state->blamed.shape,
                       state->blamed.normal);
    return stands;
}

static void count_stall(piecewise_move *move) {
    sweep_state *state = &move->state;
    if (++move->stalls < STALLS_TO_STAND) {
        return;
    }
    vec3 sole =
        vec3_add_scaled(state_center(state, state->safe.feet), VEC3_UP, -state_radius(state));
    state->ground = (sweep_support){true, false, false, plane_from_point(VEC3_UP, sole)};
    if (!state->grounded) {
        state_hit(state, VEC3_UP);
    }
}

static void adopt_ground(sweep_state *state) {
    state->grounded = state->ground.found;
    state->walking = state->grounded && state->ground.surface.normal.z >= PHYSICS_WALKABLE_Z;
    state->before = state->ground;
}

static void take_piece(piecewise_move *move, vec3 piece) {
    sweep_state *state = &move->state;
    state->trial.feet.z += clearance(state);
    state->trial.feet = vec3_add(state->trial.feet, piece);
    state->ground.found = false;
    move->pieces++;
    if (state_is_watched(state)) {
        state_tell(state, (sweep_event){.kind = SWEEP_EVENT_PIECE});
    }

    bool taken = state->grounded ? piece_on_ground(state) : piece_in_air(state);
    bool untroubled = taken ? advance(state) : stay(state);

    move->sliding = state->hit;
    if (state->hit) {
        vec3 sideways = vec3_horizontal(state->hit_normal);
        bool level = vec3_length(sideways) < PHYSICS_EPSILON;
        move->sliding_normal = level ? VEC3_ZERO : vec3_normalize(sideways);
    }
    if (untroubled) {
        move->stalls = 0;
    } else {
        count_stall(move);
    }
    adopt_ground(state);
}

static bool is_spent(vec3 piece) {
    return vec3_length_squared(piece) < PHYSICS_EPSILON * PHYSICS_EPSILON;
}

bool piecewise_travel(piecewise_move *move, vec3 offset, int count) {
    vec3 share = count == 1 ? offset : vec3_scale(offset, 1.0F / (float)count);
    do {
        vec3 piece = aim(move, share);
        if (is_spent(piece) && move->pieces == 0 && move->state.request->footing.may_yield) {
            /* Nothing else would tell a body that presses squarely on a door that it has opened. */
            move->sliding = false;
            piece = aim(move, share);
        }
        if (is_spent(piece)) {
            break;
        }
        take_piece(move, piece);
    } while (move->pieces < count && move->stalls == 0);
    return move->pieces > 0;
}

void piecewise_drift(piecewise_move *move, vec3 offset) {
    sweep_state *state = &move->state;
    const sweep_mover *mover = state->request->mover;
    move->sliding = false;
    move->stalls = 0;
    state->trial.feet = vec3_add(state->safe.feet, aim(move, offset));
    float fallen = fmaxf(-offset.z, 0.0F);
    bool steps_down = state->walking && !state->request->switches.no_step_down;
    bool rests = footing_seek(state, state->walking ? mover->step_up : fallen,
                              steps_down ? mover->step_down : 0.0F);
    if (!rests) {
        nearby_locate(state);
    } else if (!state->grounded) {
        state_hit(state, state->ground.surface.normal);
    }
    advance(state);
    adopt_ground(state);
}

void piecewise_settle(piecewise_move *move, float above, float below) {
    sweep_state *state = &move->state;
    state->walking = true; /* so that it feels as far down as a walker would */
    nearby_locate(state);
    footing_seek(state, above, below);
    advance(state);
    adopt_ground(state);
}

/* ---- Reporting ---- */

/* Open ground has no cells to follow, so there the cell is that of the point. */
static cell_id final_cell(const sweep_state *state) {
    cell_id cell = state_cell(state);
    if (state->safe.cell != NULL || cell_is_indoor(cell)) {
        return cell;
    }
    cell_id under = cell_outdoor_at(cell, state->safe.feet.x, state->safe.feet.y);
    return under != CELL_NONE ? under : cell;
}

static sweep_footing final_footing(const piecewise_move *move, vec3 rebase) {
    const sweep_state *state = &move->state;
    sweep_support ground = state->ground.found ? state->ground : (sweep_support){0};
    return (sweep_footing){
        .contact = ground.found,
        .walkable = state->walking,
        .water = ground.water,
        .rounded = ground.rounded,
        .ground = plane_translate(ground.surface, rebase),
        .sliding = move->sliding,
        .may_yield = move->sliding && state->blamed.shape.object != 0,
        .sliding_normal = move->sliding ? move->sliding_normal : VEC3_ZERO,
        .stalls = move->stalls % STALLS_TO_STAND,
    };
}

/* A stop with no surface of its own counts as a level one. A walker does not bounce, so there the
 * caller is better served by the normal of what was really in the way. */
static vec3 final_normal(const sweep_state *state) {
    bool walked = state->request->footing.walkable && state->walking;
    return walked && !vec3_is_zero(state->blamed.normal) ? state->blamed.normal : state->hit_normal;
}

sweep_result piecewise_result(const piecewise_move *move) {
    const sweep_state *state = &move->state;
    cell_id cell = final_cell(state);
    vec3 rebase = cell_block_offset(cell, state->request->from.cell);
    sweep_result result;
    result.status = SWEEP_DONE;
    result.position.cell = cell;
    result.position.frame.origin = vec3_add(state->safe.feet, rebase);
    result.position.frame.rotation = state->request->target.rotation;
    result.footing = final_footing(move, rebase);
    result.hit = state->hit;
    result.normal = final_normal(state);
    result.shape = state->blamed.shape;
    result.halt = state->halt;
    result.wedged = move->stalls >= STALLS_TO_STOP;
    result.pieces = move->pieces;
    return result;
}
