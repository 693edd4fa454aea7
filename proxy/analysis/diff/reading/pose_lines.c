/* A trace in the form that `predict` reads and writes: a header, inputs and poses, of which only
 * the poses are needed. */
#include "physics/motion/rates.h"
#include "proxy/analysis/diff/reading/trace_reader.h"
#include "proxy/game/script/raw_keys.h"
#include "proxy/game/script/script.h"
#include "proxy/support/files/json_members.h"

#define LATEST 1.0e11 /* seconds; Unix time fits */

static bool read_velocity(const cJSON *line, const char *key, bool *given, vec3 *velocity,
                          failure *why) {
    const cJSON *list = member_find(line, key);
    *given = list != NULL;
    float parts[3] = {0};
    for (int i = 0; *given && i < 3; i++) {
        const cJSON *part = cJSON_IsArray(list) ? cJSON_GetArrayItem(list, i) : NULL;
        if (part == NULL || !cJSON_IsNumber(part) ||
            !(fabs(part->valuedouble) <= PHYSICS_FARTHEST)) {
            return fail(why, "\"%s\" must be three numbers, such as [0,9.5,0]", key);
        }
        parts[i] = (float)part->valuedouble;
    }
    *velocity = (vec3){parts[0], parts[1], parts[2]};
    return true;
}

static bool read_footing(const cJSON *line, trajectory_footing *footing, failure *why) {
    bool on_ground = false;
    bool is_steep = false;
    if (!member_flag(line, "ground", &on_ground, why) ||
        !member_flag(line, "steep", &is_steep, why)) {
        return false;
    }
    if (on_ground || is_steep) {
        *footing = on_ground ? FOOTING_GROUND : FOOTING_STEEP;
    } else {
        *footing = member_find(line, "ground") != NULL ? FOOTING_AIR : FOOTING_UNKNOWN;
    }
    return true;
}

static bool add_pose(trajectory *body, const cJSON *line, trajectory_moment when, failure *why) {
    trajectory_pose pose = {.when = when, .follows_break = trace_has_paused(body, when)};
    const double far = PHYSICS_FARTHEST;
    cell_id cell = CELL_NONE;
    vec3 origin = VEC3_ZERO;
    float heading = 0.0F;
    if (!trace_require(line, (const char *const[]){"cell", "x", "y", "z", NULL}, why) ||
        !member_id(line, "cell", &cell, why) ||
        !member_float(line, "x", -far, far, &origin.x, why) ||
        !member_float(line, "y", -far, far, &origin.y, why) ||
        !member_float(line, "z", -far, far, &origin.z, why) ||
        !member_float(line, "heading", -far, far, &heading, why) ||
        !read_footing(line, &pose.footing, why) ||
        !read_velocity(line, "v", &pose.has_velocity, &pose.velocity, why)) {
        return false;
    }
    pose.place = position_make(cell, origin, heading);
    pose.placed = member_find(line, "placed") != NULL ? "placed" : NULL;
    pose.follows_break |= pose.placed != NULL;
    body->is_fixture |= member_find(line, "packet") != NULL;
    body->has_headings |= member_find(line, "heading") != NULL;
    trajectory_add_pose(body, pose);
    return true;
}

/* As in a script, a line's inputs act in the order charge, keys, jump. Only a body at rest can
 * begin a standing long jump. */
static bool add_inputs(trajectory *body, const cJSON *line, trajectory_moment when, failure *why) {
    trajectory_action action = {.when = when, .state = motion_at_rest()};
    const trajectory_action *last = trajectory_action_at(body, when.t);
    if (last != NULL) {
        action.keys = last->keys;
        action.state = last->state;
        action.is_charging = last->is_charging;
    }
    bool charges = false;
    const cJSON *raw = member_find(line, "raw");
    if (!member_flag(line, "charge", &charges, why) ||
        (raw != NULL && !raw_keys_read(raw, &action.keys, why))) {
        return false;
    }
    action.is_charging |=
        charges && motion_is_stationary(&action.state) && action.state.turn.command == MOTION_NONE;
    action.state = motion_interpret(&action.keys, 1.0F);
    if (charges || raw != NULL) {
        trajectory_add_action(body, action);
    }
    if (member_find(line, "jump") == NULL) {
        return true;
    }
    action.is_jump = true;
    action.is_charging = false;
    if (!read_velocity(line, "launch", &action.has_velocity, &action.velocity, why)) {
        return false;
    }
    action.extent = (float)fmin(fmax(member_find(line, "jump")->valuedouble, 0.0), 1.0);
    trajectory_add_action(body, action);
    return true;
}

static bool read_header(trace_reader *self, const cJSON *line, failure *why) {
    uint32_t skill = 0;
    float burden = 0.0F;
    if (!member_number(line, "tick", 0, SCRIPT_LONGEST_TICK, &self->tick, why) ||
        !member_id(line, "object", &self->object, why) ||
        !member_id(line, "setup", &self->setup, why) ||
        !member_whole(line, "run_skill", UINT32_MAX, &skill, why) ||
        !member_float(line, "burden", 0, SCRIPT_HIGHEST_BURDEN, &burden, why)) {
        return false;
    }
    if (self->takes_only_inputs) {
        uint32_t ticks = 0;
        trajectory *body = self->into->trajectories[0];
        const bool is_read = member_whole(line, "ticks", SCRIPT_TICK_LIMIT, &ticks, why);
        body->ends = fmax(body->ends, ticks * self->tick);
        return is_read;
    }
    self->run_rate = member_find(line, "run_skill") != NULL ? rates_run(skill, burden) : 0.0F;
    if (!member_float(line, "run_rate", 0, MOTION_FACTOR_LIMIT, &self->run_rate, why)) {
        return false;
    }
    const cJSON *start = member_find(line, "start");
    trajectory_moment when;
    trajectory *body =
        !self->takes_only_inputs && cJSON_IsObject(start) && member_find(start, "z") != NULL
            ? trace_trajectory(self, TRAJECTORY_POSE_LINES, self->object, 0.0, &when)
            : NULL;
    return body == NULL || add_pose(body, start, when, why) ||
           fail(why, "in \"start\", %s", why->text);
}

static bool read_time(const trace_reader *self, const cJSON *line, double *seconds, failure *why) {
    if (member_find(line, "t") != NULL) {
        return member_number(line, "t", -LATEST, LATEST, seconds, why);
    }
    if (member_find(line, "k") == NULL) {
        return fail(why, "it needs its time: \"t\" in seconds, or \"k\" in ticks");
    }
    const bool is_read = member_number(line, "k", 0, LATEST, seconds, why);
    *seconds *= self->tick;
    return is_read;
}

static bool has_any(const cJSON *line, const char *first, const char *second, const char *third) {
    return member_find(line, first) || member_find(line, second) || member_find(line, third);
}

/* A script's other inputs and acscope's other lines have a meaning, though none that matters here.
 */
static void pass_over(trace_reader *self, const cJSON *line) {
    if (!has_any(line, "type", "comment", "drive") &&
        !has_any(line, "place", "floor", "run_rate")) {
        self->unused_line = self->unused_count++ == 0 ? self->line : self->unused_line;
    }
}

bool pose_line_read(trace_reader *self, const cJSON *line, failure *why) {
    static const char *const numbers[] = {"t", "k", "cell", "x", "y", "z", "heading", "jump", NULL};
    if (!trace_refuse_nulls(line, numbers, why) || !member_refuse_repeats(line, why)) {
        return false;
    }
    const bool is_pose = has_any(line, "x", "y", "z") ||
                         (member_find(line, "cell") != NULL && member_find(line, "type") == NULL);
    if (!is_pose && !has_any(line, "raw", "jump", "charge")) {
        if (has_any(line, "k", "t", "type") || has_any(line, "time", "pos", "position")) {
            pass_over(self, line);
            return true;
        }
        return read_header(self, line, why);
    }
    double seconds = 0.0;
    uint32_t object = self->object;
    if (!read_time(self, line, &seconds, why) || !member_id(line, "object", &object, why)) {
        return false;
    }
    if (self->takes_only_inputs) {
        trajectory *body = self->into->trajectories[0];
        const trajectory_action *last = trajectory_action_at(body, INFINITY);
        const trajectory_moment when = {fmax(seconds, last != NULL ? last->when.t : seconds),
                                        self->line};
        body->ends = fmax(body->ends, when.t);
        return add_inputs(body, line, when, why);
    }
    trajectory_moment when;
    trajectory *body = trace_trajectory(self, TRAJECTORY_POSE_LINES, object, seconds, &when);
    if (body == NULL) {
        return true;
    }
    body->run_rate = self->run_rate;
    body->setup = self->setup;
    return (!is_pose || add_pose(body, line, when, why)) && add_inputs(body, line, when, why);
}
