#include "proxy/analysis/diff/differences/actions.h"

#include "physics/math/trig.h"
#include "proxy/game/script/command_json.h"
#include "proxy/support/base/json.h"

#define SAME_FACTOR (10 * TOLERANCE_FACTOR) /* of a speed factor, which a run rate multiplies */
#define SAME_VELOCITY (SAME_FACTOR * MOTION_RUN_SPEED) /* metres a second */

/* Radians by which a heading may be out of date at a jump. */
#define STALE_TURN ((float)trig_radians(2 * TOLERANCE_TURN_FRAME))

enum { SLOT_COUNT = 3, DECIMALS = 3 };

static const char *const command_fields[SLOT_COUNT] = {"forward_command", "sidestep_command",
                                                       "turn_command"};
static const char *const speed_fields[SLOT_COUNT] = {"forward_speed", "sidestep_speed",
                                                     "turn_speed"};

static motion_slot slot_of(const motion_state *state, size_t slot) {
    const motion_slot slots[SLOT_COUNT] = {state->forward, state->sidestep, state->turn};
    return slots[slot].command == MOTION_READY ? (motion_slot){0} : slots[slot];
}

/* The run rate that a relayed state implies. Keys alone say nothing of it. */
static float implied_rate(const motion_state *relayed, const motion_state *at_rate_one) {
    const bool goes_forward = slot_of(at_rate_one, 0).command != MOTION_NONE;
    const motion_slot seen = slot_of(relayed, goes_forward ? 0 : 1);
    const motion_slot own = slot_of(at_rate_one, goes_forward ? 0 : 1);
    const float rate = seen.command == own.command && own.speed != 0 ? seen.speed / own.speed : 1;
    return rate > 0.0F ? rate : 1.0F;
}

static motion_state state_of(const trajectory *body, const trajectory_action *action,
                             const trajectory *other_body, const trajectory_action *other) {
    motion_state state = action->state;
    if (body->kind != TRAJECTORY_OBSERVED && other_body->kind == TRAJECTORY_OBSERVED) {
        state = motion_interpret(&action->keys, implied_rate(&other->state, &action->state));
    }
    if (action->is_charging) {
        state.forward = motion_at_rest().forward;
        state.sidestep = motion_at_rest().sidestep;
    }
    return state;
}

/* `out->values` are set, as JSON that also reads well as text. */
static void report_values(diff_report *out, const char *field) {
    text_printf(&out->summary, "%s: ", field);
    for (size_t i = 0; i < SIDE_COUNT; i++) {
        const char *value = out->values[i].size > 0 ? text_string(&out->values[i]) : "absent";
        for (; *value != '\0'; value++) {
            text_add_bytes(&out->summary, value, *value != '"' ? 1 : 0);
        }
        text_add(&out->summary, i == SIDE_A ? " in A, " : " in B");
    }
    const bool in_both = out->values[SIDE_A].size > 0 && out->values[SIDE_B].size > 0;
    report_difference(out, in_both ? DIFFERENCE_VALUE : DIFFERENCE_FIELD, field);
}

static void compare_commands(diff_report *out, const char *field, motion_command a,
                             motion_command b) {
    if (a == b) {
        return;
    }
    for (size_t i = 0; i < SIDE_COUNT; i++) {
        const motion_command command = i == SIDE_A ? a : b;
        if (command != MOTION_NONE) {
            json_command(&out->values[i], NULL, command);
        }
    }
    report_values(out, field);
}

static void compare_states(diff_report *out, const motion_state *a, const motion_state *b) {
    compare_commands(out, "current_style", a->style, b->style);
    for (size_t slot = 0; slot < SLOT_COUNT; slot++) {
        const motion_slot in_a = slot_of(a, slot);
        const motion_slot in_b = slot_of(b, slot);
        compare_commands(out, command_fields[slot], in_a.command, in_b.command);
        if (in_a.command == in_b.command && in_a.command != MOTION_NONE &&
            fabsf(in_a.speed - in_b.speed) > SAME_FACTOR) {
            json_rounded(&out->values[SIDE_A], NULL, in_a.speed, DECIMALS);
            json_rounded(&out->values[SIDE_B], NULL, in_b.speed, DECIMALS);
            report_values(out, speed_fields[slot]);
        }
    }
}

static void compare_jumps(diff_report *out, const lineup_pair *pair) {
    const trajectory *a = out->trajectories[SIDE_A];
    const trajectory *b = out->trajectories[SIDE_B];
    if (!pair->a->has_velocity || !pair->b->has_velocity) {
        return;
    }
    vec3 launches[SIDE_COUNT] = {pair->a->velocity, pair->b->velocity};
    float tolerance = SAME_VELOCITY;
    if ((a->kind == TRAJECTORY_OBSERVED) != (b->kind == TRAJECTORY_OBSERVED)) {
        const size_t own = a->kind == TRAJECTORY_OBSERVED ? SIDE_B : SIDE_A;
        launches[own] =
            trajectory_launch_in_world(out->trajectories[own], own == SIDE_A ? pair->a : pair->b);
        tolerance += STALE_TURN * vec3_length(vec3_horizontal(launches[own]));
    }
    if (!(vec3_distance(launches[SIDE_A], launches[SIDE_B]) > tolerance)) {
        return;
    }
    for (size_t i = 0; i < SIDE_COUNT; i++) {
        report_json_vector(&out->values[i], NULL, launches[i]);
    }
    report_values(out, "velocity");
}

void diff_motions(diff_report *out, const lineup_pair *pair) {
    if (pair->a->is_jump) {
        compare_jumps(out, pair);
        return;
    }
    const motion_state a =
        state_of(out->trajectories[SIDE_A], pair->a, out->trajectories[SIDE_B], pair->b);
    const motion_state b =
        state_of(out->trajectories[SIDE_B], pair->b, out->trajectories[SIDE_A], pair->a);
    compare_states(out, &a, &b);
    if (pair->a->is_charging != pair->b->is_charging) {
        json_bool(&out->values[SIDE_A], NULL, pair->a->is_charging);
        json_bool(&out->values[SIDE_B], NULL, pair->b->is_charging);
        report_values(out, "standing_long_jump");
    }
}

/* Adds the names of the fields that the action changes, to a sentence and to a JSON array. */
static void list_changes(diff_report *out, const char *key, const trajectory_action *action) {
    static const char *const names[] = {"forward_command", "sidestep_command",   "turn_command",
                                        "current_style",   "standing_long_jump", "jump"};
    const size_t start = out->summary.size;
    json_open(&out->evidence, key, '[');
    for (size_t part = 0; part < sizeof names / sizeof *names; part++) {
        if ((action->change >> 8 * part & 0xFFU) != 0) {
            text_printf(&out->summary, "%s%s", out->summary.size > start ? ", " : "", names[part]);
            json_string(&out->evidence, NULL, names[part]);
        }
    }
    text_add(&out->summary, out->summary.size > start ? "" : "a speed");
    text_add_char(&out->evidence, ']');
}

void diff_lone_action(diff_report *out, const lineup_pair *pair) {
    const trajectory_action *action = pair->a != NULL ? pair->a : pair->b;
    text_printf(&out->summary, "only %s has this %s", pair->a != NULL ? "A" : "B",
                action->is_jump ? "" : "change of ");
    list_changes(out, "changes", action);
    report_difference(out, pair->a != NULL ? DIFFERENCE_MISSING : DIFFERENCE_EXTRA, NULL);
}

void diff_swap(diff_report *out, const lineup_pair *first) {
    text_add(&out->summary, "A has ");
    list_changes(out, "first_in_a", first->a);
    text_add(&out->summary, " before ");
    list_changes(out, "first_in_b", first->b);
    text_add(&out->summary, ", and B has it after");
    report_difference(out, DIFFERENCE_ORDER, NULL);
}
