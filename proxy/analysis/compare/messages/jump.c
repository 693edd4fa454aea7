#include "proxy/analysis/compare/messages/jump.h"

#include "physics/motion/rates.h"
#include "proxy/analysis/compare/messages/releases.h"
#include "proxy/game/retail/retail.h"

static void check_form(check_context *context, const sent_report *jump) {
    if (jump->report.has_place || jump->is_malformed) {
        return;
    }
    mismatch found = {"position", shown_words("absent"), shown_words("the body's position")};
    check_start_mismatch(context, FINDING_JUMP_FORM, FINDING_NOTE, &jump->seen, &found);
    check_send(context, "It goes between the velocity and the stamps, for 56 bytes. GDLE drops a "
                        "Jump without it. ACE wants 32 bytes, and uses the first 16.");
}

/* The charge is on the wire only for a standing long jump. */
static bool has_wrong_extent(check_context *context, size_t number, mismatch *found) {
    const sent_report *jump = sent_log_at(&context->log, number);
    const sent_report *charge = NULL;
    const sent_report *before = sent_log_at(&context->log, --number);
    for (; before && (before->report.kind == REPORT_POSITION || before->report.long_jump);
         before = sent_log_at(&context->log, --number)) {
        charge = before->report.long_jump ? before : charge;
    }
    if (!charge || check_is_troubled(context, charge->seen.time) ||
        check_has_named(context, FINDING_CONTACT, FINDING_FAULT)) {
        return false;
    }
    float expected =
        retail_jump_extent(jump->seen.time - charge->seen.time, charge->report.keys.style);
    *found = (mismatch){"extent", shown_number(jump->report.extent), shown_number(expected)};
    return fabsf(jump->report.extent - expected) > TOLERANCE_HITCH + check_noise(context);
}

/* False if the Jump is at fault. */
static bool check_power(jump_watch *self, check_context *context, size_t number) {
    const sent_report *jump = sent_log_at(&context->log, number);
    float extent = jump->report.extent;
    float rise = jump->report.velocity.z;
    float least = rates_jump_speed(0, 0.0F, 1.0F);
    float most = fmaxf(rates_jump_speed(UINT32_MAX, 0.0F, extent), least);
    mismatch found = {"extent", shown_number(extent), shown_words("0.001 to 1")};
    finding_severity severity = FINDING_FAULT;
    const char *advice = "It is the share of the jump bar that has filled, which takes a second. "
                         "Both servers charge stamina by it.";
    if (extent >= 0.0F && extent <= 1.0F + TOLERANCE_FACTOR) {
        if (rise < least * (1.0F - TOLERANCE_PACE) || rise > most * (1.0F + TOLERANCE_PACE)) {
            found = (mismatch){"velocity.z", shown_number(rise), shown_words("")};
            snprintf(found.expected.text, sizeof found.expected.text, "%.2f to %.2f", (double)least,
                     (double)most);
            advice = "No skill gives that at this extent: it is the square root of 19.6 times the "
                     "height, which is at least 0.35 m. Both servers relay it unchecked.";
        } else {
            /* One stall is enough to part a Jump from its charge. */
            bool is_odd = has_wrong_extent(context, number, &found);
            self->odd_extents = is_odd ? self->odd_extents + 1 : 0;
            if (self->odd_extents < 2) {
                return true;
            }
            severity = FINDING_NOTE;
        }
    }
    check_start_mismatch(context, FINDING_JUMP_LAUNCH, severity, &jump->seen, &found);
    check_send(context, advice);
    return severity == FINDING_NOTE;
}

static vec3 launch_of(const motion_raw *keys, float rate) {
    motion_state state = motion_interpret(keys, rate);
    return motion_launch_velocity(&state, rate);
}

static bool is_near(vec3 a, vec3 b) {
    return vec3_distance(a, b) <= TOLERANCE_PACE * fmaxf(vec3_length(b), MOTION_SIDESTEP_SPEED);
}

/* Where the run rate is in doubt, any will do. The run key may have changed unannounced. */
static bool keys_give(const check_context *context, motion_raw keys, vec3 sent) {
    const run_rate *rate = &context->player->rate;
    bool is_misrelayed = context->has_odd_rate || context->has_low_rate ||
                         run_rate_value(rate) > RATES_RUN_AT_SKILL_800 ||
                         check_has_named(context, FINDING_RELAY_MISMATCH, FINDING_NOTE);
    bool is_in_doubt = run_rate_excuse(rate) || (rate->source != RATE_FROM_USER && is_misrelayed);
    float least = is_in_doubt ? 1.0F : run_rate_value(rate);
    float most = is_in_doubt ? RATES_RUN_AT_SKILL_800 : least;
    for (keys.hold = MOTION_HOLD_NONE; keys.hold <= MOTION_HOLD_RUN; keys.hold++) {
        float tried = least;
        while (tried <= most * (1.0F + TOLERANCE_PACE / 2)) {
            if (is_near(sent, launch_of(&keys, tried))) {
                return true;
            }
            tried *= 1.0F + TOLERANCE_PACE;
        }
    }
    return false;
}

static bool has_added_sidestep(const check_context *context, motion_raw keys, vec3 sent) {
    bool was_empty = keys.sidestep.command == MOTION_NONE;
    keys.sidestep.command = sent.x > 0.0F ? MOTION_SIDESTEP_RIGHT : MOTION_SIDESTEP_LEFT;
    return was_empty && keys_give(context, keys, sent);
}

/* Whether the body had lost more ground than a start and a late report cost. */
static bool had_halted(check_context *context, size_t number, float speed) {
    const sent_report *jump = sent_log_at(&context->log, number);
    const sent_report *before = sent_log_placed_before(&context->log, number);
    if (!before || !jump->report.has_place) {
        return false;
    }
    double seconds = jump->seen.time - before->seen.time - TOLERANCE_HITCH - check_noise(context);
    return vec3_length(position_offset(before->seen.place, jump->seen.place)) <
           speed * seconds - TOLERANCE_COAST;
}

/* False if the Jump is at fault. */
static bool check_direction(jump_watch *self, check_context *context, size_t number,
                            const motion_raw *keys) {
    const sent_report *jump = sent_log_at(&context->log, number);
    const run_rate *rate = &context->player->rate;
    vec3 sent = vec3_horizontal(jump->report.velocity);
    if (keys_give(context, *keys, sent)) {
        self->follows_keys |= !vec3_is_zero(sent);
        return true;
    }
    vec3 expected = launch_of(keys, run_rate_value(rate));
    expected.z = jump->report.velocity.z;
    mismatch found = {"velocity", shown_vector(jump->report.velocity), shown_vector(expected)};
    finding_severity severity = FINDING_FAULT;
    const char *advice =
        "Others see the jump that is sent. Its x is 1.25 times the sidestep's "
        "speed and its y 3.12 or 4 times the forward speed, in all at most 4 times "
        "the run rate.";
    if (keys_give(context, *keys, quaternion_unrotate(jump->seen.place.frame.rotation, sent))) {
        advice = "That is in world axes. Both servers turn it by the heading, so others see the "
                 "jump go astray. Send x to the body's right, and y ahead.";
    } else if (check_has_named(context, FINDING_UNSENT_KEY, FINDING_NOTE) ||
               check_has_named(context, FINDING_UNDECLARED_SIDESTEP, FINDING_FAULT) ||
               check_has_named(context, FINDING_SPEED_MISMATCH, FINDING_FAULT)) {
        return true;
    } else if (vec3_is_zero(sent) &&
               !check_has_named(context, FINDING_JUMP_LAUNCH, FINDING_FAULT) &&
               (self->follows_keys ||
                had_halted(context, number, vec3_length(vec3_horizontal(expected))))) {
        text_add(&releases_start(context, &jump->seen)->summary,
                 "The body jumped on the spot while the wire still had it moving. ");
        releases_send(context);
        return true;
    } else if (has_added_sidestep(context, *keys, sent)) {
        severity = FINDING_NOTE;
        advice = "That is the launch of a sidestep which the last MoveToState left out.";
    }
    check_start_mismatch(context, FINDING_JUMP_LAUNCH, severity, &jump->seen, &found);
    check_send(context, advice);
    return severity == FINDING_NOTE;
}

/* A charge ends in a Jump, unless the player thinks better of it or the server steps in. A second
 * one with the same keys shows that the first has ended. */
static bool has_ended_charge(const sent_report *charge, const sent_report *sent) {
    return charge->report.long_jump && (!sent->report.long_jump || sent->is_repeat) &&
           sent->seen.time - charge->seen.time > TOLERANCE_TIMING;
}

/* A body that only loses the ground has no upward speed. */
static bool has_risen(const sent_report *before, const sent_report *sent) {
    vec3 moved = position_offset(before->seen.place, sent->seen.place);
    return !sent->report.on_ground && moved.z > TOLERANCE_FIT &&
           (!before->report.on_ground || vec3_length(vec3_horizontal(moved)) < TOLERANCE_FIT);
}

void jump_check_unsent(jump_watch *self, check_context *context, size_t number) {
    const sent_report *sent = sent_log_at(&context->log, number);
    const sent_report *keys = sent_log_before(&context->log, number, REPORT_KEYS);
    if (sent->report.kind != REPORT_KEYS || sent->is_malformed || !keys || keys->is_malformed ||
        memcmp(&keys->report.stamps, &sent->report.stamps, sizeof(body_stamps)) != 0 ||
        sent_log_before(&context->log, context->log.count, REPORT_JUMP) ||
        check_is_troubled(context, keys->seen.time) ||
        check_has_named(context, FINDING_CONTACT, FINDING_FAULT)) {
        return;
    }
    bool is_seen = has_risen(sent_log_at(&context->log, number - 1), sent);
    if (!is_seen &&
        (!has_ended_charge(keys, sent) || ++self->unsent < (context->link.is_whole ? 1U : 2U))) {
        return;
    }
    finding *out =
        check_start(context, FINDING_JUMP_FORM, FINDING_NOTE, is_seen ? &sent->seen : &keys->seen);
    finding_add_mismatch(out, "name", "nothing", "Jump");
    check_send(context, is_seen ? "The body rose into the air, and the client sent no Jump. Nobody "
                                  "else sees it."
                                : "The client charged a jump and sent no Jump. Unless the jump was "
                                  "called off, nobody else sees it.");
}

void jump_check(jump_watch *self, check_context *context, size_t number, bool keys_are_lost) {
    sent_report *jump = sent_log_at(&context->log, number);
    const sent_report *keys = sent_log_before(&context->log, number, REPORT_KEYS);
    const char *unchecked = NULL;
    check_form(context, jump);
    if (jump->is_malformed || (jump->report.extent == 0.0F && jump->report.velocity.z == 0.0F)) {
        unchecked = "they held no launch, or an impossible value";
    } else if (!check_power(self, context, number)) {
        jump->is_malformed = true;
    } else if (keys_are_lost) {
        unchecked = CHECK_LINK_TROUBLE;
    } else if (!keys || keys->is_malformed) {
        unchecked = "the keys that were held are not known";
    } else if (keys->report.stamps.server_control != jump->report.stamps.server_control) {
        unchecked = "the server had taken over from the keys";
    } else {
        jump->is_malformed = !check_direction(self, context, number, &keys->report.keys);
    }
    line_writer_count_check(context->out, CHECK_JUMP, unchecked);
}
