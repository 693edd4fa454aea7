#include "physics/collision/nearby.h"

#include "physics/constants.h"

/* Metres by which a body must clear its cell's sides for no other cell to be in question. */
#define CELL_MARGIN 0.02F

typedef struct ask_round {
    sweep_state *state;
    probe asked;
    bool lenient;
    probe_answer *found;
    bool grazed;
    probe_answer graze;
    cell_id cell; /* the one being searched */
} ask_round;

/* ---- One shape ---- */

static inline sweep_shape shape_of(const ask_round *round, sweep_shape_kind kind,
                                   const struct world_object *object, uint32_t index) {
    vec3 origin = vec3_add(object->frame.origin, cell_block_offset(round->cell, object->cell));
    return (sweep_shape){kind, round->cell, object->id, object->model_id, (int)index, origin};
}

static void name_the_cell(const ask_round *round, sweep_shape_kind kind) {
    round->found->shape = (sweep_shape){.kind = kind, .cell = round->cell};
}

static inline void tell(const ask_round *round, sweep_shape shape, sweep_verdict verdict) {
    if (state_is_watched(round->state)) {
        vec3 normal = verdict == SWEEP_VERDICT_TOUCHED ? round->found->normal : VEC3_ZERO;
        state_tell(round->state, (sweep_event){.kind = SWEEP_EVENT_SHAPE,
                                               .shape = shape,
                                               .purpose = round->asked.purpose,
                                               .verdict = verdict,
                                               .normal = normal});
    }
}

/* A lenient question is never stopped, and never lets the body sink into terrain. */
static probe_answer_kind forgive(probe_answer_kind kind, sweep_shape_kind shape,
                                 const probe_answer *found) {
    if (shape == SWEEP_SHAPE_TERRAIN) {
        return kind == ANSWER_BARRED ? ANSWER_LIFT : kind;
    }
    return kind == ANSWER_LIFT && found->path_left >= -PHYSICS_EPSILON ? kind : ANSWER_CLEAR;
}

/* Most answers are CLEAR, and only an observer cares whose they were. */
static bool is_worth_hearing(const ask_round *round, probe_answer_kind kind) {
    return kind != ANSWER_CLEAR || state_is_watched(round->state);
}

/* Deals with the answer of the shape that `found` names. True if that ends the asking. */
static inline bool hear(ask_round *round, probe_answer_kind kind) {
    const sweep_shape *shape = &round->found->shape;
    if (state_is_watched(round->state)) {
        tell(round, *shape, kind == ANSWER_CLEAR ? SWEEP_VERDICT_CLEAR : SWEEP_VERDICT_TOUCHED);
    }
    if (round->lenient) {
        kind = forgive(kind, shape->kind, round->found);
    }
    if (kind == ANSWER_CLEAR) {
        return false;
    }
    round->found->kind = kind;
    if (kind == ANSWER_RESTING) {
        state_rest_on(round->state, round->found, round->asked.purpose);
        return false;
    }
    if (kind == ANSWER_GRAZED) {
        round->grazed = true;
        round->graze = *round->found;
        return false;
    }
    return true;
}

static bool bar(ask_round *round, sweep_shape_kind kind) {
    round->found->normal = vec3_normalize(vec3_negate(round->asked.motion));
    name_the_cell(round, kind);
    return hear(round, ANSWER_BARRED);
}

/* What to add to a point in the landblock of `cell` to have it in the sweep's. */
static vec3 block_offset(const ask_round *round, cell_id cell) {
    return cell_block_offset(round->state->request->from.cell, cell);
}

/* The body's bounds in the coordinates of a landblock that begins at `offset`. */
static sphere bounds_in(const ask_round *round, vec3 offset) {
    return (sphere){vec3_sub(round->asked.bounds.center, offset), round->asked.bounds.radius};
}

/* ---- One object ---- */

static sweep_shape_kind kind_of(const struct world_object *object) {
    switch (object->shape) {
    case WORLD_SHAPE_MESH:
        return object->source == WORLD_BUILDING ? SWEEP_SHAPE_BUILDING : SWEEP_SHAPE_BSP;
    case WORLD_SHAPE_CYLINDERS:
        return SWEEP_SHAPE_CYLINDER;
    case WORLD_SHAPE_SPHERES:
        return SWEEP_SHAPE_SPHERE;
    default:
        return SWEEP_SHAPE_DRAWN_ONLY;
    }
}

/* Two players pass through each other unless they could fight, or one is impenetrable. */
static bool are_peaceful_players(uint32_t mover, uint32_t other) {
    bool mover_is_player = (mover & WORLD_TRAIT_PLAYER) != 0 || (mover & WORLD_TRAIT_CREATURE) == 0;
    return mover_is_player && (other & WORLD_TRAIT_PLAYER) != 0 &&
           (mover & other & (WORLD_TRAIT_PK | WORLD_TRAIT_PK_LITE)) == 0 &&
           ((mover | other) & WORLD_TRAIT_IMPENETRABLE) == 0;
}

/* Why a nearby object takes no part, or SWEEP_VERDICT_CLEAR if it does. */
static sweep_verdict excuse(const ask_round *round, const struct world_object *object) {
    const sweep_mover *mover = round->state->request->mover;
    sweep_purpose purpose = round->asked.purpose;
    if (object->source == WORLD_FROM_SERVER && object->id == mover->id) {
        return SWEEP_VERDICT_SKIPPED_SELF;
    }
    if ((object->state & (WORLD_STATE_ETHEREAL | WORLD_STATE_MISSILE)) != 0) {
        return SWEEP_VERDICT_SKIPPED_ETHEREAL;
    }
    if (object->shape == WORLD_SHAPE_NONE) {
        return SWEEP_VERDICT_SKIPPED_NO_PHYSICS;
    }
    if (are_peaceful_players(mover->traits, object->traits)) {
        return SWEEP_VERDICT_SKIPPED_PLAYER;
    }
    if (object->shape == WORLD_SHAPE_SPHERES &&
        (object->traits & (WORLD_TRAIT_CREATURE | WORLD_TRAIT_PLAYER)) != 0 &&
        (purpose == SWEEP_PURPOSE_SUPPORT || purpose == SWEEP_PURPOSE_LAND)) {
        return SWEEP_VERDICT_SKIPPED_CREATURE;
    }
    return SWEEP_VERDICT_CLEAR;
}

static probe_answer_kind ask_part(const ask_round *round, const struct world_object *object,
                                  const struct world_part *part, vec3 offset) {
    if (!sphere_overlaps(bounds_in(round, offset), part->bounds)) {
        return ANSWER_CLEAR;
    }
    probe_mesh_shape shape = {
        .mesh = part->mesh,
        .placement = {vec3_add(part->frame.origin, offset), part->frame.rotation},
        .scale = part->scale,
        .hollow = object->source == WORLD_BUILDING && round->state->near_rooms,
    };
    return probe_mesh(&round->asked, &shape, round->found);
}

static probe_answer_kind ask_shape(const ask_round *round, const struct world_object *object,
                                   uint32_t index, vec3 offset) {
    float step_up = round->state->request->mover->step_up;
    if (object->shape == WORLD_SHAPE_CYLINDERS) {
        dat_cylinder cylinder = object->cylinders[index];
        cylinder.base = vec3_add(cylinder.base, offset);
        return probe_cylinder(&round->asked, cylinder, step_up, round->found);
    }
    if (object->shape == WORLD_SHAPE_SPHERES) {
        sphere ball = object->spheres[index];
        ball.center = vec3_add(ball.center, offset);
        return probe_sphere(&round->asked, ball, step_up, round->found);
    }
    return ask_part(round, object, &object->meshes[index], offset);
}

static void tell_of_unused(const ask_round *round, const struct world_object *object,
                           sweep_shape_kind kind, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        tell(round, shape_of(round, kind, object, i), SWEEP_VERDICT_SKIPPED_SUPERSEDED);
    }
}

/* Tells of what a solid object has besides the shapes that it collides by. */
static void tell_of_the_rest(const ask_round *round, const struct world_object *object) {
    tell_of_unused(round, object, SWEEP_SHAPE_BSP, object->unused_meshes);
    tell_of_unused(round, object, SWEEP_SHAPE_CYLINDER, object->unused_cylinders);
    tell_of_unused(round, object, SWEEP_SHAPE_SPHERE, object->unused_spheres);
    for (uint32_t i = 0; i < object->drawn_count; i++) {
        tell(round, shape_of(round, SWEEP_SHAPE_DRAWN_ONLY, object, object->drawn[i].index),
             SWEEP_VERDICT_SKIPPED_NO_PHYSICS);
    }
}

static bool search_object(ask_round *round, const struct world_object *object, vec3 offset) {
    sweep_shape_kind kind = kind_of(object);
    sweep_verdict verdict = excuse(round, object);
    if (verdict != SWEEP_VERDICT_CLEAR) {
        tell(round, shape_of(round, kind, object, 0), verdict);
        return false;
    }
    if (state_is_watched(round->state)) {
        tell_of_the_rest(round, object);
    }
    for (uint32_t index = 0; index < object->shape_count; index++) {
        probe_answer_kind reply = ask_shape(round, object, index, offset);
        if (!is_worth_hearing(round, reply)) {
            continue;
        }
        uint32_t part = object->shape == WORLD_SHAPE_MESH ? object->meshes[index].index : index;
        round->found->shape = shape_of(round, kind, object, part);
        if (hear(round, reply)) {
            return true;
        }
    }
    return false;
}

static inline bool reaches(const ask_round *round, const struct world_object *object) {
    if (cell_landblock(object->cell) == cell_landblock(round->state->request->from.cell)) {
        return probe_reaches(round->asked.bounds, &object->box);
    }
    return probe_reaches(bounds_in(round, block_offset(round, object->cell)), &object->box);
}

static bool search_objects(ask_round *round, struct world_objects objects) {
    for (uint32_t i = objects.count; i-- > 0;) {
        const struct world_object *object = objects.items[i];
        if (reaches(round, object)) {
            if (search_object(round, object, block_offset(round, object->cell))) {
                return true;
            }
        } else if (state_is_watched(round->state)) {
            tell(round, shape_of(round, kind_of(object), object, 0), SWEEP_VERDICT_SKIPPED_FAR);
        }
    }
    return false;
}

/* Most lists are empty, and are not worth a call. */
static inline bool search_any(ask_round *round, struct world_objects objects) {
    return objects.count > 0 && search_objects(round, objects);
}

/* In the same order. An observer is told of the far ones too. */
static inline bool search_solids(ask_round *round, const world_cell *cell) {
    const world_objects solids = cell->solids;
    if (solids.count == 0 || solids.count > WORLD_STRIP_BOXES || state_is_watched(round->state)) {
        return search_any(round, solids);
    }
    for (uint64_t near = world_strips_near(&cell->solid_strips, round->asked.bounds); near != 0;) {
        const int last = WORLD_STRIP_BOXES - 1 - __builtin_clzll(near);
        const struct world_object *object = solids.items[last];
        if (reaches(round, object) &&
            search_object(round, object, block_offset(round, object->cell))) {
            return true;
        }
        near ^= UINT64_C(1) << last;
    }
    return false;
}

/* ---- One cell ---- */

static inline bool ask_terrain(ask_round *round, const probe_terrain_shape *terrain) {
    probe_answer_kind reply = probe_terrain(&round->asked, terrain, round->found);
    name_the_cell(round, SWEEP_SHAPE_TERRAIN);
    return hear(round, reply);
}

static bool search_land(ask_round *round, const world_cell *cell) {
    vec3 offset = block_offset(round, cell->id);
    vec3 point = vec3_sub(round->asked.body.spheres[0].center, offset);
    const dat_polygon *triangle = world_terrain_under(cell, point);
    if (triangle == NULL) {
        return false;
    }
    if (cell->open_sea && bar(round, SWEEP_SHAPE_DEEP_SEA)) {
        return true;
    }
    bool water = cell->water != WORLD_DRY;
    probe_terrain_shape terrain = {plane_translate(triangle->plane, offset),
                                   water ? world_water_depth(cell, point) : 0.0F, water};
    return ask_terrain(round, &terrain);
}

static bool search_room(ask_round *round, const world_cell *cell) {
    probe_mesh_shape shape = {&cell->room->physics, cell->frame, 1.0F, false};
    shape.placement.origin = vec3_add(shape.placement.origin, block_offset(round, cell->id));
    probe_answer_kind reply = probe_mesh(&round->asked, &shape, round->found);
    round->found->shape = (sweep_shape){.kind = SWEEP_SHAPE_CELL,
                                        .cell = cell->id,
                                        .model = cell->environment_id,
                                        .index = (int)cell->room->id,
                                        .origin = cell->frame.origin};
    return hear(round, reply);
}

static bool search_cell(ask_round *round, const world_cell *cell) {
    round->cell = cell->id;
    return (cell->indoors ? search_room(round, cell) : search_land(round, cell)) ||
           search_any(round, cell->buildings) ||
           search_any(round, world_server_objects(round->state->request->world, cell)) ||
           search_solids(round, cell) ||
           (state_is_watched(round->state) && search_any(round, cell->drawn));
}

/* ---- Every cell ---- */

static bool is_well_inside(const ask_round *round, const world_cell *cell) {
    if (cell->indoors || cell->portal_count > 0) {
        return false;
    }
    cell_id start = round->state->request->from.cell;
    int column = cell_world_column(cell->id) - cell_landblock_x(start) * CELLS_PER_SIDE;
    int row = cell_world_row(cell->id) - cell_landblock_y(start) * CELLS_PER_SIDE;
    sphere bounds = round->asked.bounds;
    float room = CELL_SIZE / 2 - bounds.radius - CELL_MARGIN;
    return fabsf(bounds.center.x - ((float)column + 0.5F) * CELL_SIZE) < room &&
           fabsf(bounds.center.y - ((float)row + 0.5F) * CELL_SIZE) < room;
}

static void find_cells(const sweep_state *state, struct world_touched *touched) {
    cell_id from = state->trial.cell->id;
    vec3 feet = vec3_add(state->trial.feet, cell_block_offset(from, state->request->from.cell));
    probe_hull body;
    hull_place(&body, &state->outline, feet);
    world_find_cells(state->request->world, from, body.spheres, (size_t)body.count, touched);
}

static bool search_neighbours(ask_round *round, const world_cell *own) {
    struct world_touched touched;
    find_cells(round->state, &touched);
    round->state->near_rooms = touched.indoors;
    for (uint32_t i = 0; i < touched.count; i++) {
        if (touched.cells[i] != own && search_cell(round, touched.cells[i])) {
            return true;
        }
    }
    if (touched.home != NULL) {
        round->state->trial.cell = touched.home;
        return false;
    }
    round->cell = own->id;
    return round->asked.purpose != SWEEP_PURPOSE_BENEATH && bar(round, SWEEP_SHAPE_VOID);
}

static bool search_world(ask_round *round) {
    const world_cell *own = round->state->trial.cell;
    if (search_cell(round, own)) {
        return true;
    }
    if (is_well_inside(round, own)) {
        round->state->near_rooms = false;
        return false;
    }
    return search_neighbours(round, own);
}

static bool search_open_ground(ask_round *round) {
    const sweep_request *request = round->state->request;
    probe_terrain_shape terrain = {request->open_ground, 0.0F, false};
    round->cell = request->from.cell;
    return terrain.surface.normal.z > PHYSICS_EPSILON && ask_terrain(round, &terrain);
}

static void pose(probe *asked, const sweep_state *state, const nearby_question *question) {
    asked->purpose = question->purpose;
    hull_place(&asked->body, &state->outline, state->trial.feet);
    asked->bounds =
        (sphere){vec3_add(state->bounds.center, state->trial.feet), state->bounds.radius};
    asked->motion = state_motion(state);
    asked->grounded = state->grounded;
    asked->walking = state->walking;
    asked->least_normal_z = question->least_normal_z;
    asked->way_back = question->way_back;
    asked->path_left = question->path_left;
}

probe_answer_kind nearby_ask(sweep_state *state, const nearby_question *question,
                             probe_answer *found) {
    ask_round round;
    round.state = state;
    round.lenient = question->lenient;
    round.found = found;
    round.grazed = false;
    pose(&round.asked, state, question);
    if (state->trial.cell != NULL ? search_world(&round) : search_open_ground(&round)) {
        return found->kind;
    }
    if (round.grazed) {
        *found = round.graze;
        return ANSWER_GRAZED;
    }
    return ANSWER_CLEAR;
}

bool nearby_finds(sweep_state *state, sweep_purpose purpose, float least_normal_z) {
    nearby_question question = {.purpose = purpose, .least_normal_z = least_normal_z};
    probe_answer found;
    return nearby_ask(state, &question, &found) != ANSWER_CLEAR;
}

void nearby_locate(sweep_state *state) {
    if (state->trial.cell != NULL) {
        struct world_touched touched;
        find_cells(state, &touched);
        state->trial.cell = touched.home != NULL ? touched.home : state->trial.cell;
    }
}
