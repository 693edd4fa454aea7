#include "proxy/analysis/compare/messages/answer.h"

#include "physics/gait/human.h"
#include "physics/math/trig.h"
#include "physics/motion/rates.h"
#include "proxy/game/ace/ace.h"
#include "proxy/game/wire/writing.h"

bool answer_is_called_for(answer_kind kind, const sent_report *sent) {
    report_kind made = sent->report.kind;
    return kind == ANSWER_MOTION ? made != REPORT_POSITION
                                 : (made == REPORT_JUMP) == (kind == ANSWER_VELOCITY);
}

/* ---- Motions ---- */

float answer_run_rate(const wire_movement *relayed, const motion_raw *keys) {
    motion_state slow = motion_relayed_by_ace(keys, 1.0F);
    motion_state fast = motion_relayed_by_ace(keys, 2.0F);
    if (slow.forward.speed == fast.forward.speed && slow.sidestep.speed == fast.sidestep.speed) {
        slow = motion_interpret(keys, 1.0F);
        fast = motion_interpret(keys, 2.0F);
    }
    const wire_motion *state = &relayed->state;
    if (slow.forward.speed != fast.forward.speed && state->forward.command != MOTION_READY) {
        return fabsf(state->forward.speed / slow.forward.speed);
    }
    if (slow.sidestep.speed != fast.sidestep.speed && state->sidestep.command != MOTION_NONE) {
        return fabsf(state->sidestep.speed / slow.sidestep.speed);
    }
    return 0.0F;
}

static bool is_a_step(uint32_t command) {
    return command == MOTION_WALK_FORWARD || command == MOTION_WALK_BACKWARDS ||
           command == MOTION_RUN_FORWARD;
}

/* The speed of an empty slot means nothing, and the stance may stand in either of two places. */
static wire_motion essence_of(const wire_movement *movement) {
    wire_motion state = movement->state;
    if (!(state.flags & WIRE_INTERPRETED_CURRENT_STYLE)) {
        state.current_style = movement->style;
    }
    if (state.current_style == WIRE_INVALID_COMMAND) {
        state.current_style = WIRE_NON_COMBAT;
    }
    state.current_holdkey = 0;
    state.forward.speed = is_a_step(state.forward.command) ? state.forward.speed : 1.0F;
    state.sidestep.speed = state.sidestep.command != MOTION_NONE ? state.sidestep.speed : 1.0F;
    state.turn.speed = state.turn.command != MOTION_NONE ? state.turn.speed : 1.0F;
    return state;
}

static unsigned count_differences(const check_context *context, const wire_movement *given,
                                  const wire_movement *expected, mismatch *found) {
    wire_motion sent = essence_of(given);
    wire_motion wanted = essence_of(expected);
    if (server_traits_kind(&context->link.server) != SERVER_ACE &&
        !is_a_step(sent.forward.command) && sent.forward.command != MOTION_READY) {
        wanted.forward = sent.forward; /* a gesture of the server's own that has yet to end */
    }
    unsigned count = 0;
    for (motion_field which = 0; which < MOTION_FIELD_COUNT; which++) {
        count += check_motions_differ(context, which, false, &sent, &wanted, count ? NULL : found);
    }
    bool has_other_option = (given->options ^ expected->options) & WIRE_OPTION_STANDING_LONG_JUMP;
    if (found && has_other_option) {
        *found = (mismatch){"movement.options", shown_number(given->options),
                            shown_number(expected->options)};
    }
    return count + has_other_option;
}

bool answer_has_walking_turn(const wire_movement *relayed, const client_report *report) {
    motion_raw keys = report->keys;
    keys.turn.hold = MOTION_HOLD_NONE;
    float walking = motion_interpret(&keys, 1.0F).turn.speed;
    return report->kind == REPORT_KEYS && relayed->state.turn.command != MOTION_NONE &&
           fabsf(relayed->state.turn.speed - walking) < 2 * TOLERANCE_FACTOR;
}

/* ACE's shortcut will do, and so will what the client's own physics makes of the keys. So will a
 * turn that the run key has not sped up, which ACE gives the mouse's; echoes.c notes that. */
static unsigned motion_faults(const check_context *context, const wire_movement *given,
                              const client_report *report, mismatch *found) {
    float rate = answer_run_rate(given, &report->keys);
    if (rate < 1.0F - TOLERANCE_FACTOR || rate > RATES_RUN_AT_SKILL_800 + TOLERANCE_FACTOR) {
        rate = fminf(fmaxf(run_rate_value(&context->player->rate), 1.0F), RATES_RUN_AT_SKILL_800);
    }
    wire_movement expected = ace_relayed_movement(report, rate);
    if (answer_has_walking_turn(given, report)) {
        expected.state.turn.speed = given->state.turn.speed;
    }
    unsigned count = count_differences(context, given, &expected, found);
    motion_state state = motion_interpret(&report->keys, rate);
    expected.state = wire_of_state(&state);
    return count > 0 && count_differences(context, given, &expected, NULL) > 0 ? count : 0;
}

/* ---- Positions ---- */

static unsigned position_faults(position given, const sent_report *sent, mismatch *found) {
    position place = sent->report.place;
    float heading = position_heading(given);
    bool is_there = sent_report_is_at(sent, given);
    if (given.cell == place.cell && sent_report_has_pose(sent, given)) {
        return 0;
    }
    if (found && !is_there) {
        *found = (mismatch){"position", shown_vector(position_origin_in(given, place.cell)),
                            shown_vector(place.frame.origin)};
    } else if (found && given.cell != place.cell) {
        *found = (mismatch){"position.cell", shown_id(given.cell), shown_id(place.cell)};
    } else if (found) {
        *found = (mismatch){"position.heading", shown_number(heading),
                            shown_number(position_heading(place))};
    }
    return is_there ? 1 : 2;
}

/* ---- Jumps ---- */

/* A server turns the launch by the heading that it has for the body. ACE's is that of one of the
 * last reports, and a server that computes the player is some way into any turn. */
static bool is_turned_rightly(check_context *context, size_t number, float turned) {
    const sent_report *jump = sent_log_at(&context->log, number);
    const sent_report *keys = sent_log_before(&context->log, number, REPORT_KEYS);
    float heading = position_heading(jump->seen.place);
    float least = 0.0F;
    float most = 0.0F;
    bool was_turning = !keys || keys->report.keys.turn.command != MOTION_NONE;
    double unseen = TOLERANCE_HITCH + check_noise(context);
    for (size_t back = 1; back <= 2; back++) {
        const sent_report *sent = sent_log_at(&context->log, number - back);
        if (!sent) {
            break;
        }
        float off = heading_difference(position_heading(sent->seen.place), heading);
        least = fminf(least, off);
        most = fmaxf(most, off);
        was_turning |= sent->report.keys.turn.command != MOTION_NONE &&
                       jump->seen.time - sent->seen.time < TOLERANCE_LINK;
        unseen += back == 1 && !jump->report.has_place ? jump->seen.time - sent->seen.time : 0.0;
        bool is_taken = server_traits_kind(&context->link.server) == SERVER_ACE &&
                        sent->answers[AUDIENCE_SENDER][ANSWER_POSITION] == ANSWER_GIVEN &&
                        jump->seen.time - sent->seen.time > TOLERANCE_TIMING + check_noise(context);
        if (is_taken ||
            jump->seen.time - sent->seen.time > TOLERANCE_HITCH + check_noise(context)) {
            break;
        }
    }
    float rate = (float)trig_degrees(HUMAN_TURN_RATE * MOTION_RUNNING_TURN_FACTOR);
    float slack = 2 * TOLERANCE_TURN_FRAME + (was_turning ? rate * (float)unseen : 0.0F);
    return fabsf(heading_difference(turned, heading + (least + most) / 2)) <=
           (most - least) / 2 + slack;
}

static bool velocity_fits(check_context *context, vec3 given, size_t number, mismatch *found) {
    const sent_report *jump = sent_log_at(&context->log, number);
    vec3 launch = jump->report.velocity;
    float speed = vec3_length(vec3_horizontal(launch));
    float slack = TOLERANCE_PACE * MOTION_SIDESTEP_SPEED;
    if (fabsf(given.z - launch.z) < slack &&
        fabsf(vec3_length(vec3_horizontal(given)) - speed) < slack &&
        (speed < slack || jump->seen.place.cell == CELL_NONE ||
         is_turned_rightly(context, number, heading_of(given) - heading_of(launch)))) {
        return true;
    }
    if (found) {
        *found = (mismatch){"velocity", shown_vector(given),
                            shown_vector(ace_relayed_velocity(&jump->report, jump->seen.place))};
    }
    return false;
}

unsigned answer_faults(check_context *context, const answer *given, size_t number,
                       mismatch *found) {
    const sent_report *sent = sent_log_at(&context->log, number);
    switch (given->kind) {
    case ANSWER_MOTION:
        return motion_faults(context, &given->movement, &sent->report, found);
    case ANSWER_POSITION:
        return position_faults(given->seen.place, sent, found);
    default:
        return !velocity_fits(context, given->velocity, number, found);
    }
}
