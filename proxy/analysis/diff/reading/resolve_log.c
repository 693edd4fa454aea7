/* acdream's resolve log: a line for each sweep, with its input, its result and the body around it.
 */
#include "proxy/analysis/diff/reading/trace_reader.h"
#include "proxy/support/files/json_members.h"

#define LATEST_MILLISECONDS 1.0e14
#define LARGEST_SIZE 100.0 /* metres, for a radius or a step */

enum { MOVER_EDGE_SLIDE = 0x200 };

typedef struct resolve_line {
    double seconds;
    uint32_t entity;
    trajectory_sweep swept;
    vec3 target;
    trajectory_pose result;
    bool has_heading;
} resolve_line;

static bool read_vector(const cJSON *owner, const char *key, vec3 *vector, failure *why) {
    const cJSON *given = member_find(owner, key);
    const double far = PHYSICS_FARTHEST;
    return given == NULL ||
           (trace_require(given, (const char *const[]){"x", "y", "z", NULL}, why) &&
            member_float(given, "x", -far, far, &vector->x, why) &&
            member_float(given, "y", -far, far, &vector->y, why) &&
            member_float(given, "z", -far, far, &vector->z, why)) ||
           fail(why, "in \"%s\", %s", key, why->text);
}

static bool read_input(const cJSON *input, resolve_line *out, failure *why) {
    trajectory_sweep *swept = &out->swept;
    uint32_t flags = MOVER_EDGE_SLIDE;
    const bool is_read =
        trace_require(input, (const char *const[]){"currentPos", "targetPos", "cellId", NULL},
                      why) &&
        read_vector(input, "currentPos", &swept->from.frame.origin, why) &&
        read_vector(input, "targetPos", &out->target, why) &&
        member_id(input, "cellId", &swept->from.cell, why) &&
        member_float(input, "sphereRadius", 0, LARGEST_SIZE, &swept->radius, why) &&
        member_float(input, "stepUpHeight", 0, LARGEST_SIZE, &swept->step_up, why) &&
        member_float(input, "stepDownHeight", 0, LARGEST_SIZE, &swept->step_down, why) &&
        member_flag(input, "isOnGround", &swept->on_ground, why) &&
        member_id(input, "moverFlags", &flags, why) &&
        member_id(input, "movingEntityId", &out->entity, why);
    swept->edge_slide = (flags & MOVER_EDGE_SLIDE) != 0;
    return is_read || fail(why, "in \"input\", %s", why->text);
}

static bool read_result(const cJSON *result, resolve_line *out, failure *why) {
    trajectory_pose *pose = &out->result;
    pose->place.cell = out->swept.from.cell;
    bool on_ground = out->swept.on_ground;
    bool has_normal = false;
    const bool is_read =
        trace_require(result, (const char *const[]){"position", NULL}, why) &&
        read_vector(result, "position", &pose->place.frame.origin, why) &&
        member_id(result, "cellId", &pose->place.cell, why) &&
        member_flag(result, "isOnGround", &on_ground, why) &&
        member_flag(result, "collisionNormalValid", &has_normal, why) &&
        (!has_normal || read_vector(result, "collisionNormal", &pose->normal, why));
    pose->footing = on_ground ? FOOTING_GROUND : FOOTING_AIR;
    return is_read || fail(why, "in \"result\", %s", why->text);
}

static bool read_body_before(const cJSON *body, resolve_line *out, failure *why) {
    const cJSON *orientation = member_find(body, "orientation");
    vec3 axis = VEC3_ZERO;
    float w = 1.0F;
    const bool is_read =
        read_vector(body, "velocity", &out->result.velocity, why) &&
        read_vector(body, "orientation", &axis, why) &&
        member_float(orientation, "w", -PHYSICS_FARTHEST, PHYSICS_FARTHEST, &w, why);
    out->result.has_velocity = member_find(body, "velocity") != NULL;
    out->has_heading = orientation != NULL;
    out->swept.from.frame.rotation = out->result.place.frame.rotation =
        quaternion_normalize((quaternion){w, axis.x, axis.y, axis.z});
    return is_read || fail(why, "in \"bodyBefore\", %s", why->text);
}

/* Off the ground, and touching a face that is too steep to stand on. */
static bool read_body_after(const cJSON *body, resolve_line *out, failure *why) {
    bool has_contact = false;
    vec3 normal = VEC3_UP;
    if (!member_flag(body, "contactPlaneValid", &has_contact, why) ||
        !read_vector(member_find(body, "contactPlane"), "normal", &normal, why)) {
        return fail(why, "in \"bodyAfter\", %s", why->text);
    }
    out->result.ground_normal = has_contact ? vec3_normalize(normal) : VEC3_ZERO;
    if (out->result.footing == FOOTING_AIR && has_contact && normal.z < PHYSICS_WALKABLE_Z) {
        out->result.footing = FOOTING_STEEP;
    }
    return true;
}

static bool read_time(const cJSON *line, double *seconds, failure *why) {
    const bool is_stamped = member_find(line, "timestampMs") != NULL;
    const char *key = is_stamped || member_find(line, "tick") == NULL ? "timestampMs" : "tick";
    const bool is_read =
        trace_refuse_nulls(line, (const char *const[]){"timestampMs", NULL}, why) &&
        trace_require(line, (const char *const[]){key, NULL}, why) &&
        member_number(line, key, 0, LATEST_MILLISECONDS, seconds, why);
    *seconds /= is_stamped ? 1000.0 : PHYSICS_TICK_RATE;
    return is_read;
}

static float whole_landblocks(float metres) {
    return LANDBLOCK_SIZE * floorf(metres / LANDBLOCK_SIZE + 0.5F);
}

/* An engine may count from one landblock for a whole neighbourhood. Outdoors the cell shows which,
 * and it is taken to be the same indoors, unless the body has been sent far away. */
static position in_own_landblock(trace_reader *self, position place) {
    enum { NEIGHBOURHOOD = 16 }; /* landblocks */
    vec3 *point = &place.frame.origin;
    if (cell_is_outdoor(place.cell)) {
        const int index = cell_index(place.cell) - 1;
        const int column = index / CELLS_PER_SIDE;
        const vec3 excess = {
            whole_landblocks(point->x - ((float)column + 0.5F) * CELL_SIZE),
            whole_landblocks(point->y - ((float)(index % CELLS_PER_SIDE) + 0.5F) * CELL_SIZE),
            0.0F};
        self->origin = cell_outdoor_at(place.cell, CELL_SIZE - excess.x, CELL_SIZE - excess.y);
        *point = vec3_sub(*point, excess);
    } else if (self->origin != CELL_NONE) {
        const vec3 excess = cell_block_offset(self->origin, place.cell);
        const vec3 own = vec3_sub(*point, excess);
        const vec3 middle = {LANDBLOCK_SIZE / 2.0F, LANDBLOCK_SIZE / 2.0F, point->z};
        if (vec3_length(excess) < NEIGHBOURHOOD * LANDBLOCK_SIZE &&
            vec3_distance(own, middle) < vec3_distance(*point, middle)) {
            *point = own;
        }
    }
    return place;
}

/* The sweep's start is a pose of its own, unless the last sweep ended there. */
static void add_start(trajectory *body, const resolve_line *line, trajectory_moment when) {
    const trajectory_pose *last = body->pose_count > 0 ? &body->poses[body->pose_count - 1] : NULL;
    const bool has_paused = trace_has_paused(body, when);
    if (last != NULL && !has_paused &&
        vec3_length(position_offset(last->place, line->swept.from)) < TOLERANCE_ROUNDING) {
        return;
    }
    const bool is_held = last != NULL && !has_paused && last->footing != FOOTING_GROUND;
    when.t = fmax(when.t - PHYSICS_TICK, last != NULL ? last->when.t : -INFINITY);
    trajectory_add_pose(body, (trajectory_pose){.when = when,
                                                .place = line->swept.from,
                                                .footing = line->swept.on_ground && !is_held
                                                               ? FOOTING_GROUND
                                                               : FOOTING_AIR,
                                                .follows_break = has_paused});
}

bool resolve_line_read(trace_reader *self, const cJSON *line, failure *why) {
    resolve_line read = {0};
    if (!trace_require(line, (const char *const[]){"input", "result", NULL}, why) ||
        !read_time(line, &read.seconds, why) ||
        !read_input(member_find(line, "input"), &read, why) ||
        !read_result(member_find(line, "result"), &read, why) ||
        !read_body_before(member_find(line, "bodyBefore"), &read, why) ||
        !read_body_after(member_find(line, "bodyAfter"), &read, why)) {
        return false;
    }
    trajectory *body = trace_trajectory(self, TRAJECTORY_RESOLVE_LOG, read.entity, read.seconds,
                                        &read.result.when);
    if (body == NULL) {
        return true;
    }
    const vec3 aim = vec3_sub(read.target, read.swept.from.frame.origin);
    read.result.aim = vec3_sub(aim, (vec3){whole_landblocks(aim.x), whole_landblocks(aim.y), 0.0F});
    read.result.has_aim = true;
    read.swept.from = in_own_landblock(self, read.swept.from);
    read.result.place = in_own_landblock(self, read.result.place);
    body->has_headings |= read.has_heading;
    add_start(body, &read, read.result.when);
    read.swept.result = body->pose_count;
    trajectory_add_pose(body, read.result);
    trajectory_add_sweep(body, read.swept);
    return true;
}
