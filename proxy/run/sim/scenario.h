/* What a simulated player does with the keyboard, and when. */
#pragma once

#include "proxy/game/script/script.h"
#include "proxy/support/base/dice.h"

/* A key event, at so many seconds into a lap. */
typedef struct scenario_cue {
    double at;
    script_input input; /* its tick is not used */
} scenario_cue;

typedef struct scenario_plan {
    const char *name;
    const scenario_cue *cues; /* one lap, played over and over; NULL to wander at random */
    size_t cue_count;
    double lap;        /* seconds */
    double duration;   /* seconds that it lasts unless told otherwise */
    double fault_from; /* the share of the duration that passes before a planted fault begins */
} scenario_plan;

/* The names of the built-in plans, as an option's choices. */
#define SCENARIO_NAMES "tour|w-plus-d|jump|wander"

/* NULL for any other name. */
const scenario_plan *scenario_plan_named(const char *name);

/* The second player's: a few steps, a turn and a standing jump. */
const scenario_plan *scenario_plan_of_companion(void);

/* One lap made of a script's inputs. The caller frees `cues`. */
scenario_plan scenario_plan_of_script(const script *source);

/* A plan being played. */
typedef struct scenario_run {
    const scenario_plan *plan;
    size_t next_cue;
    double lap_start;
    /* For wandering. */
    dice dice;
    position home;
    script_input last;
    double next_choice;
} scenario_run;

scenario_run scenario_begin(const scenario_plan *plan, position home, uint64_t seed);

/* The next input that is due `seconds` into the scenario, if any. A wanderer looks at `player` to
 * find its way back towards home. */
bool scenario_next(scenario_run *self, double seconds, const body *player, script_input *due);
