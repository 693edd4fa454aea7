#include "proxy/run/sim/scenario.h"

#include "physics/gait/human.h"
#include "physics/math/trig.h"
#include "proxy/support/base/memory.h"

#define KEYS(at, forward_key, sidestep_key, turn_key)                                              \
    {                                                                                              \
        at, {                                                                                      \
            .kind = SCRIPT_KEYS, .keys.hold = MOTION_HOLD_RUN,                                     \
            .keys.forward.command = (forward_key), .keys.sidestep.command = (sidestep_key),        \
            .keys.turn.command = (turn_key)                                                        \
        }                                                                                          \
    }

/* The bar fills in a second, so a jump's power is how long its key was held. */
#define JUMP(at, held)                                                                             \
    {at, {.kind = SCRIPT_CHARGE}}, {                                                               \
        (at) + (held), {                                                                           \
            .kind = SCRIPT_JUMP, .power = (held)                                                   \
        }                                                                                          \
    }

#define W MOTION_WALK_FORWARD
#define D MOTION_SIDESTEP_RIGHT
#define RIGHT MOTION_TURN_RIGHT
#define LEFT MOTION_TURN_LEFT

/* Every fault has something to spoil here: a long steady run, a sidestep and a standing jump. */
static const scenario_cue tour[] = {
    KEYS(0.3, W, 0, 0), KEYS(1.5, W, D, 0), KEYS(5.0, W, 0, 0), KEYS(5.2, W, 0, RIGHT),
    KEYS(5.9, W, 0, 0), KEYS(6.1, 0, 0, 0), JUMP(6.7, 0.4F),
};

static const scenario_cue w_plus_d[] = {
    KEYS(1.0, W, 0, 0),
    KEYS(3.5, W, D, 0),
    KEYS(7.7, W, 0, 0),
    KEYS(9.2, 0, 0, 0),
};

static const scenario_cue jumps[] = {
    JUMP(1.0, 0.5F),        KEYS(3.5, 0, 0, RIGHT), KEYS(4.2, 0, 0, 0), JUMP(5.0, 0.8F),
    KEYS(8.2, 0, 0, RIGHT), KEYS(8.9, 0, 0, 0),     JUMP(9.5, 0.3F),
};

static const scenario_cue companion[] = {
    KEYS(1.0, W, 0, 0), KEYS(3.2, 0, 0, 0), KEYS(4.3, 0, 0, LEFT),
    KEYS(5.7, 0, 0, 0), JUMP(7.0, 0.5F),
};

const scenario_plan *scenario_plan_named(const char *name) {
    static const scenario_plan plans[] = {
        {"tour", tour, COUNT_OF(tour), .lap = 8.5, .duration = 17.0, .fault_from = 0.5},
        {"w-plus-d", w_plus_d, COUNT_OF(w_plus_d), .lap = 11.0, .duration = 11.0},
        {"jump", jumps, COUNT_OF(jumps), .lap = 12.0, .duration = 12.0},
        {"wander", NULL, 0, .duration = 60.0, .fault_from = 0.5},
    };
    for (size_t i = 0; i < COUNT_OF(plans); i++) {
        if (strcmp(name, plans[i].name) == 0) {
            return &plans[i];
        }
    }
    return NULL;
}

const scenario_plan *scenario_plan_of_companion(void) {
    static const scenario_plan plan = {"companion", companion, COUNT_OF(companion), .lap = 9.5};
    return &plan;
}

scenario_plan scenario_plan_of_script(const script *source) {
    scenario_cue *cues = memory_new(source->input_count + 1, sizeof *cues);
    size_t count = 0;
    for (; count < source->input_count && source->inputs[count].tick <= source->ticks; count++) {
        cues[count] =
            (scenario_cue){source->inputs[count].tick * source->tick, source->inputs[count]};
    }
    double length = (source->ticks + 1.0) * source->tick;
    return (scenario_plan){"script", cues, count, .lap = length, .duration = length};
}

scenario_run scenario_begin(const scenario_plan *plan, position home, uint64_t seed) {
    return (scenario_run){
        .plan = plan, .dice = {seed}, .home = home, .last.keys.hold = MOTION_HOLD_RUN};
}

static bool next_cue(scenario_run *self, double seconds, script_input *due) {
    const scenario_plan *plan = self->plan;
    if (plan->cue_count == 0 || seconds < self->lap_start + plan->cues[self->next_cue].at) {
        return false;
    }
    *due = plan->cues[self->next_cue].input;
    if (++self->next_cue == plan->cue_count) {
        self->next_cue = 0;
        self->lap_start += plan->lap;
    }
    return true;
}

/* Wandering: one key at a time, as a person presses them. */

#define WANDER_RADIUS 50.0F  /* metres from home at which it turns back */
#define HOMEWARD_SLACK 40.0F /* degrees off the way home that it puts up with */

static motion_command either(dice *chance, double share, motion_command likely,
                             motion_command other) {
    return dice_between(chance, 0, 1) < share ? likely : other;
}

/* Each of these changes `self->last`, and returns the seconds until the next choice. */

static double change_any_key(scenario_run *self) {
    motion_raw *keys = &self->last.keys;
    dice *chance = &self->dice;
    double choice = dice_between(chance, 0, 1);
    if (keys->forward.command == MOTION_NONE && choice < 0.8) {
        keys->forward.command = either(chance, 0.85, W, MOTION_WALK_BACKWARDS);
    } else if (choice < 0.2) {
        keys->forward.command = MOTION_NONE;
    } else if (choice < 0.55) {
        keys->turn.command = either(chance, 0.5, LEFT, RIGHT);
        return dice_between(chance, 0.2, 1.2);
    } else if (choice < 0.88) {
        keys->sidestep.command = either(chance, 0.5, D, MOTION_SIDESTEP_LEFT);
    } else {
        self->last.kind = SCRIPT_CHARGE;
        self->last.power = (float)dice_between(chance, 0.15, 1.0);
        return self->last.power;
    }
    return dice_between(chance, 0.6, 3.5);
}

static double choose(scenario_run *self, const body *player) {
    if (self->last.kind == SCRIPT_CHARGE) {
        self->last.kind = SCRIPT_JUMP;
        return dice_between(&self->dice, 2.0, 3.5);
    }
    self->last.kind = SCRIPT_KEYS;
    motion_raw *keys = &self->last.keys;
    if (keys->turn.command != MOTION_NONE || keys->sidestep.command != MOTION_NONE) {
        keys->turn.command = keys->sidestep.command = MOTION_NONE;
        return dice_between(&self->dice, 0.6, 3.0);
    }
    vec3 way_home = position_offset(player->place, self->home);
    float off_course = heading_difference(heading_of(way_home), position_heading(player->place));
    if (vec3_length(way_home) > WANDER_RADIUS && fabsf(off_course) > HOMEWARD_SLACK) {
        keys->turn.command = off_course > 0.0F ? RIGHT : LEFT;
        return fabsf(off_course) / trig_degrees(HUMAN_TURN_RATE * MOTION_RUNNING_TURN_FACTOR);
    }
    return change_any_key(self);
}

bool scenario_next(scenario_run *self, double seconds, const body *player, script_input *due) {
    if (self->plan->cues != NULL) {
        return next_cue(self, seconds, due);
    }
    if (seconds < self->next_choice) {
        return false;
    }
    self->next_choice = seconds + choose(self, player);
    *due = self->last;
    return true;
}
