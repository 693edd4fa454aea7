#include "proxy/game/script/script.h"

#include <stdlib.h>

#include "physics/constants.h"
#include "proxy/game/script/raw_keys.h"
#include "proxy/support/base/memory.h"
#include "proxy/support/base/nearest.h"
#include "proxy/support/files/json_members.h"

/* Limits on the header's figures, each far beyond what the game has. */
#define SHORTEST_TICK 0.001 /* seconds */
#define LOWEST_RUN_RATE 0.01
#define HIGHEST_POWER 1000.0
enum { HIGHEST_SKILL = 1000000 };

/* This index and the next name a landblock's own records, and no cell. */
enum { LANDBLOCK_INFO_INDEX = 0xFFFE };

/* How long a script with no `ticks` goes on after its last input: enough for any jump to end. */
#define TRAILING_SECONDS 3.0

/* Where a script with no start begins: in Holtburg. */
#define USUAL_CELL 0xA9B40019U
#define USUAL_X 84.0F
#define USUAL_Y 7.1F
#define USUAL_GROUND_HEIGHT 94.0F

typedef struct script_reading {
    script *script;
    const char *name;
    size_t line_number;
    size_t capacity, event_capacity;
    uint32_t last_tick;
    size_t lines;
    bool has_ticks;
} script_reading;

script script_empty(void) {
    return (script){
        .tick = 1.0 / PHYSICS_TICK_RATE,
        .edge_slide = true,
        .start = position_make(USUAL_CELL, vec3_make(USUAL_X, USUAL_Y, 0.0F), 0.0F),
        .ground_height = USUAL_GROUND_HEIGHT,
    };
}

static void add_doubt(script_reading *state, const char *what) {
    if (state->script->doubt_count++ == 0) {
        fail(&state->script->first_doubt, "%s:%zu: %s", state->name, state->line_number, what);
    }
}

static void doubt_unknown_keys(script_reading *state, const cJSON *object, const char *const *known,
                               const char *where) {
    nearest meant = {.word = member_first_unknown(object, known)};
    if (meant.word == NULL) {
        return;
    }
    for (; *known != NULL; known++) {
        nearest_offer(&meant, *known);
    }
    failure what;
    fail(&what, "\"%.40s\" means nothing in %s, and is ignored", meant.word, where);
    if (meant.best != NULL) {
        fail(&what, "%s; did you mean \"%s\"?", what.text, meant.best);
    }
    add_doubt(state, what.text);
}

/* Outdoors the coordinates decide the cell. A point on a boundary belongs to either, so there the
 * given one stands. */
static bool correct_cell(position *start, failure *why) {
    vec3 origin = start->frame.origin;
    if (cell_index(start->cell) >= LANDBLOCK_INFO_INDEX) {
        return fail(why,
                    "0x%08X names a landblock, not a cell: end it in 0001 for a start outdoors",
                    (unsigned)start->cell);
    }
    if (cell_is_indoor(start->cell)) {
        return true;
    }
    if (!cell_is_outdoor(start->cell)) {
        return fail(why,
                    "0x%08X is not a cell: its last four digits must be 0001 to 0040 outdoors, "
                    "or from 0100 indoors",
                    (unsigned)start->cell);
    }
    if (cell_outdoor_at(start->cell, origin.x, origin.y) == CELL_NONE) {
        return fail(why, "it lies beyond the edge of the world");
    }
    if (start->cell !=
        cell_outdoor_at(start->cell, origin.x - PHYSICS_EPSILON, origin.y - PHYSICS_EPSILON)) {
        *start = position_moved(*start, VEC3_ZERO);
    }
    return true;
}

bool script_set_start(script *self, script_pose pose, failure *why) {
    double largest = fmax(fmax(fabs(pose.x), fabs(pose.y)), fmax(fabs(pose.z), fabs(pose.heading)));
    if (largest > PHYSICS_FARTHEST) {
        return fail(why, "a coordinate or heading is beyond %.0f", PHYSICS_FARTHEST);
    }
    vec3 origin = {(float)pose.x, (float)pose.y, (float)pose.z};
    self->start = position_make(pose.cell, origin, (float)pose.heading);
    self->footing = pose.footing;
    if (pose.footing != SCRIPT_FIND_GROUND) {
        float under_feet = origin.z - PHYSICS_FOOT_CLEARANCE;
        self->ground_height =
            pose.footing == SCRIPT_IN_THE_AIR ? fminf(0.0F, under_feet) : under_feet;
    }
    return correct_cell(&self->start, why) &&
           (pose.footing != SCRIPT_FIND_GROUND || !cell_is_indoor(pose.cell) ||
            fail(why, "0x%08X is an indoor cell, so the start needs its \"z\"",
                 (unsigned)pose.cell));
}

static bool read_start(script *self, const cJSON *given, failure *why) {
    if (!cJSON_IsObject(given)) {
        return fail(why, "it must be an object with cell, x, y, z and heading");
    }
    script_pose pose = {.cell = USUAL_CELL, .x = USUAL_X, .y = USUAL_Y};
    bool on_ground = true;
    double most = PHYSICS_FARTHEST;
    if (!member_id(given, "cell", &pose.cell, why) ||
        !member_number(given, "x", -most, most, &pose.x, why) ||
        !member_number(given, "y", -most, most, &pose.y, why) ||
        !member_number(given, "z", -most, most, &pose.z, why) ||
        !member_number(given, "heading", -most, most, &pose.heading, why) ||
        !member_flag(given, "ground", &on_ground, why)) {
        return false;
    }
    if (member_find(given, "z") != NULL) {
        pose.footing = on_ground ? SCRIPT_NEAR_GROUND : SCRIPT_IN_THE_AIR;
    }
    return script_set_start(self, pose, why);
}

static bool read_character(script *self, const cJSON *header, failure *why) {
    uint32_t run_skill = 0;
    uint32_t jump_skill = 0;
    bool is_read = member_whole(header, "run_skill", HIGHEST_SKILL, &run_skill, why) &&
                   member_whole(header, "jump_skill", HIGHEST_SKILL, &jump_skill, why) &&
                   member_float(header, "burden", 0, SCRIPT_HIGHEST_BURDEN, &self->burden, why) &&
                   member_float(header, "run_rate", LOWEST_RUN_RATE, MOTION_FACTOR_LIMIT,
                                &self->run_rate, why) &&
                   member_id(header, "setup", &self->model.setup, why) &&
                   member_id(header, "motion_table", &self->model.motion_table, why) &&
                   member_flag(header, "edge_slide", &self->edge_slide, why);
    self->run_skill = run_skill;
    self->jump_skill = jump_skill;
    return is_read;
}

static bool read_timing(script *self, const cJSON *header, failure *why) {
    if (!member_flag(header, "clocked", &self->clocked, why)) {
        return false;
    }
    double longest = self->clocked ? SCRIPT_LONGEST_TICK : PHYSICS_STALL;
    return member_number(header, "tick", SHORTEST_TICK, longest, &self->tick, why) &&
           member_whole(header, "ticks", SCRIPT_TICK_LIMIT, &self->ticks, why) &&
           member_flag(header, "server_jump", &self->server_jump, why);
}

static const char *const header_keys[] = {
    "scenario",   "world",      "seed",    "tick",          "ticks", "clocked", "server_jump",
    "run_skill",  "jump_skill", "burden",  "run_rate",      "setup", "place",   "motion_table",
    "edge_slide", "start",      "comment", "ground_height", "style", NULL,
};

static const char *const start_keys[] = {"cell",    "x",      "y",       "z",
                                         "heading", "ground", "comment", NULL};

/* Recorded trajectories and exported fixtures add `launch` and `packet`, as labels. */
static const char *const input_keys[] = {"k",        "t",       "charge", "raw",
                                         "jump",     "comment", "launch", "packet",
                                         "run_rate", "floor",   "place",  NULL};

static bool read_header(script_reading *state, const cJSON *header, failure *why) {
    script *self = state->script;
    doubt_unknown_keys(state, header, header_keys, "the header");
    state->has_ticks = member_find(header, "ticks") != NULL;

    const char *pose_key = member_find(header, "start") != NULL ? "start" : "place";
    const cJSON *pose = member_find(header, pose_key);
    if (pose != NULL && !read_start(self, pose, why)) {
        return fail(why, "in \"%s\", %s", pose_key, why->text);
    }
    doubt_unknown_keys(state, pose, start_keys, "the start");
    return raw_keys_read_style(header, &self->style, why) && read_timing(self, header, why) &&
           read_character(self, header, why) &&
           member_float(header, "ground_height", -PHYSICS_FARTHEST, PHYSICS_FARTHEST,
                        &self->ground_height, why);
}

/* `k` counts ticks. Without it, `t` is seconds, to the nearest tick. */
static bool read_moment(const script *self, const cJSON *line, uint32_t *tick, failure *why) {
    if (member_find(line, "k") != NULL) {
        return member_whole(line, "k", SCRIPT_TICK_LIMIT, tick, why);
    }
    if (member_find(line, "t") == NULL) {
        return fail(why, "an input needs its time: \"k\" in ticks, or \"t\" in seconds");
    }
    double seconds = 0;
    if (!member_number(line, "t", 0, SCRIPT_TICK_LIMIT * self->tick, &seconds, why)) {
        return false;
    }
    *tick = (uint32_t)(seconds / self->tick + 0.5);
    return true;
}

static bool make_room(script_reading *state, uint32_t tick, failure *why) {
    if (tick < state->last_tick) {
        return fail(why, "inputs must be in order of time, and tick %u comes after tick %u",
                    (unsigned)tick, (unsigned)state->last_tick);
    }
    state->last_tick = tick;
    return state->script->input_count + state->script->event_count < SCRIPT_INPUT_LIMIT ||
           fail(why, "a script may have at most %d inputs", SCRIPT_INPUT_LIMIT);
}

static bool add_input(script_reading *state, script_input input, failure *why) {
    script *self = state->script;
    if (!make_room(state, input.tick, why)) {
        return false;
    }
    if (input.power > 1.0F) {
        add_doubt(state, "a jump's power is from 0 to 1, so this one is played as 1");
    }
    self->inputs = memory_grow(self->inputs, &state->capacity, self->input_count + 1, sizeof input);
    self->inputs[self->input_count++] = input;
    return true;
}

/* A pose with its height, in the form of a start. */
static bool read_place(const cJSON *line, const char *key, position *place, failure *why) {
    script scratch = script_empty();
    const bool is_read = read_start(&scratch, member_find(line, key), why) &&
                         (scratch.footing != SCRIPT_FIND_GROUND || fail(why, "\"z\" is missing"));
    *place = scratch.start;
    return is_read || fail(why, "in \"%s\", %s", key, why->text);
}

static bool read_floor(const cJSON *line, script_event *event, failure *why) {
    const cJSON *floor = member_find(line, "floor");
    const double steepest = 1.0 / PHYSICS_LANDING_Z;
    vec3 rise = {0.0F, 0.0F, -1.0F};
    const bool is_read = read_place(line, "floor", &event->place, why) &&
                         member_float(floor, "rise_x", -steepest, steepest, &rise.x, why) &&
                         member_float(floor, "rise_y", -steepest, steepest, &rise.y, why);
    event->normal = vec3_normalize(vec3_negate(rise));
    return is_read;
}

static bool read_event(script_reading *state, const cJSON *line, script_event event, failure *why) {
    static const char *const keys[] = {"run_rate", "floor", "place"};
    script *self = state->script;
    if (member_find(line, keys[event.kind]) == NULL) {
        return true;
    }
    const bool is_read = event.kind == SCRIPT_FLOOR ? read_floor(line, &event, why)
                         : event.kind == SCRIPT_PLACE
                             ? read_place(line, "place", &event.place, why)
                             : member_float(line, "run_rate", LOWEST_RUN_RATE, MOTION_FACTOR_LIMIT,
                                            &event.run_rate, why);
    if (!is_read || !make_room(state, event.tick, why)) {
        return false;
    }
    self->events =
        memory_grow(self->events, &state->event_capacity, self->event_count + 1, sizeof event);
    self->events[self->event_count++] = event;
    return true;
}

/* One line may hold several inputs. They act in the order of a standing long jump. */
static bool read_inputs(script_reading *state, const cJSON *line, failure *why) {
    script_input input = {.kind = SCRIPT_CHARGE};
    bool charges = false;
    doubt_unknown_keys(state, line, input_keys, "an input");
    if (!read_moment(state->script, line, &input.tick, why) ||
        !member_flag(line, "charge", &charges, why) || (charges && !add_input(state, input, why))) {
        return false;
    }
    for (script_event_kind kind = SCRIPT_RUN_RATE; kind <= SCRIPT_PLACE; kind++) {
        if (!read_event(state, line, (script_event){.tick = input.tick, .kind = kind}, why)) {
            return false;
        }
    }
    const cJSON *raw = member_find(line, "raw");
    input.kind = SCRIPT_KEYS;
    if (raw != NULL && !(raw_keys_read(raw, &input.keys, why) && add_input(state, input, why))) {
        return false;
    }
    input.kind = SCRIPT_JUMP;
    return member_find(line, "jump") == NULL ||
           (member_float(line, "jump", 0, HIGHEST_POWER, &input.power, why) &&
            add_input(state, input, why));
}

static bool has_any(const cJSON *line, const char *const *keys) {
    for (; *keys != NULL; keys++) {
        if (member_find(line, *keys) != NULL) {
            return true;
        }
    }
    return false;
}

static bool read_object(script_reading *state, const cJSON *line, failure *why) {
    bool is_timed = has_any(line, (const char *const[]){"k", "t", NULL});
    if (cJSON_IsNull(cJSON_GetObjectItemCaseSensitive(line, "jump")) ||
        (!is_timed && (cJSON_HasObjectItem(line, "k") || cJSON_HasObjectItem(line, "t")))) {
        return fail(why, "its time or power is null, which is how many programs write NaN");
    }
    if (has_any(line, (const char *const[]){"raw", "jump", "charge", NULL}) ||
        (is_timed && !has_any(line, (const char *const[]){"cell", "drive", "type", NULL}) &&
         has_any(line, (const char *const[]){"run_rate", "floor", "place", NULL}))) {
        state->lines++;
        return read_inputs(state, line, why);
    }
    if (is_timed ? has_any(line, (const char *const[]){"cell", "drive", "type", NULL})
                 : member_find(line, "type") != NULL) {
        return true;
    }
    if (member_find(line, "comment") != NULL &&
        member_first_unknown(line, (const char *const[]){"comment", "k", "t", NULL}) == NULL) {
        return true;
    }
    if (is_timed) {
        return fail(why,
                    "this is neither an input (raw, jump, charge) nor an output (cell, drive)");
    }
    if (state->lines++ > 0) {
        return fail(why, "a header must come first, and a script has only one");
    }
    return read_header(state, line, why);
}

static bool read_line(script_reading *state, const text_line *line, failure *why) {
    cJSON *parsed = member_parse_line(line, why);
    bool is_read =
        parsed != NULL && member_refuse_repeats(parsed, why) && read_object(state, parsed, why);
    cJSON_Delete(parsed);
    return is_read;
}

static bool read_lines(script_reading *state, text_file *file, failure *why) {
    text_line line;
    text_file_status status;
    while ((status = text_file_next(file, &line, why)) == TEXT_FILE_LINE) {
        state->line_number = line.number;
        if (!read_line(state, &line, why)) {
            return fail(why, "%s:%zu: %s", state->name, line.number, why->text);
        }
    }
    if (status == TEXT_FILE_END && state->lines == 0) {
        return fail(why, "%s: not a script: it has no header and no inputs", state->name);
    }
    return status == TEXT_FILE_END;
}

bool script_read(script *self, text_file *file, const char *name, failure *why) {
    *self = script_empty();
    script_reading state = {.script = self, .name = name};
    if (!read_lines(&state, file, why)) {
        script_free(self);
        return false;
    }
    if (!state.has_ticks) {
        self->ticks = state.last_tick + (uint32_t)ceil(TRAILING_SECONDS / self->tick - 1e-6);
    }
    return true;
}

bool script_load(script *self, const char *path, failure *why) {
    text_file *file = text_file_open(path, why);
    if (file == NULL) {
        return false;
    }
    bool is_read = script_read(self, file, strcmp(path, "-") == 0 ? "stdin" : path, why);
    text_file_close(file);
    return is_read;
}

void script_voice_doubts(const script *self) {
    if (self->doubt_count == 1) {
        notice("%s", self->first_doubt.text);
    } else if (self->doubt_count > 1) {
        notice("%s (the first of %zu such places)", self->first_doubt.text, self->doubt_count);
    }
}

void script_free(script *self) {
    free(self->inputs);
    free(self->events);
    self->inputs = NULL;
    self->events = NULL;
    self->input_count = self->event_count = 0;
}
