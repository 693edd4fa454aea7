/* A script of timed inputs for one body, as docs/scripts.md describes it: JSON Lines, a header and
 * then inputs. A whole trajectory file is a script too; its output lines are passed over. */
#pragma once

#include "physics/body/kinds.h"
#include "proxy/support/files/text_file.h"

enum { SCRIPT_TICK_LIMIT = 100000000, SCRIPT_INPUT_LIMIT = 1000000 };

/* Limits on the header, each far beyond what the game has. */
#define SCRIPT_LONGEST_TICK 60.0 /* seconds */
#define SCRIPT_HIGHEST_BURDEN 1000.0

typedef enum script_input_kind { SCRIPT_KEYS, SCRIPT_CHARGE, SCRIPT_JUMP } script_input_kind;

typedef struct script_input {
    uint32_t tick; /* it comes before the step from this tick to the next */
    script_input_kind kind;
    motion_raw keys; /* of SCRIPT_KEYS */
    float power;     /* of SCRIPT_JUMP */
} script_input;

typedef enum script_event_kind { SCRIPT_RUN_RATE, SCRIPT_FLOOR, SCRIPT_PLACE } script_event_kind;

/* What happens to the body, as against what its player does. It comes before its tick's inputs. */
typedef struct script_event {
    uint32_t tick;
    script_event_kind kind;
    float run_rate; /* of SCRIPT_RUN_RATE */
    position place; /* of SCRIPT_PLACE, or a point on a SCRIPT_FLOOR */
    vec3 normal;    /* of SCRIPT_FLOOR */
} script_event;

/* What is known of the height at which the body starts. */
typedef enum script_footing {
    SCRIPT_FIND_GROUND, /* no z was given */
    SCRIPT_NEAR_GROUND, /* it stands, if there is ground at z or a step above it */
    SCRIPT_IN_THE_AIR,
} script_footing;

typedef struct script {
    double tick; /* seconds */
    uint32_t ticks;
    bool clocked;     /* a tick only advances the clock, and the body chooses its own steps */
    bool server_jump; /* a jump lets go of the ground first, as a server does */

    body_model model;
    bool edge_slide;
    unsigned run_skill;
    unsigned jump_skill;
    float burden;
    float run_rate; /* 0 when it is to come from the skill */

    position start;
    motion_command style; /* that it starts in; MOTION_NONE for the usual one */
    script_footing footing;
    float ground_height; /* of the level ground that stands in for game data */

    script_input *inputs; /* in order of time */
    size_t input_count;
    script_event *events; /* likewise */
    size_t event_count;

    failure first_doubt; /* about something that is written down and has no effect */
    size_t doubt_count;
} script;

/* No inputs and no ticks, with every default. */
script script_empty(void);

/* A start as it is written down. */
typedef struct script_pose {
    cell_id cell;
    double x, y, z, heading;
    script_footing footing;
} script_pose;

/* Fails for a place that cannot exist. */
bool script_set_start(script *self, script_pose pose, failure *why);

/* Reads to the end of `file`, which errors call `name`. On failure there is nothing to free. */
bool script_read(script *self, text_file *file, const char *name, failure *why);

/* The same for a path, or stdin for "-". */
bool script_load(script *self, const char *path, failure *why);

/* Tells the user, on stderr, of what the script says in vain. */
void script_voice_doubts(const script *self);

void script_free(script *self);
