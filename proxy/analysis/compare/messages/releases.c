#include "proxy/analysis/compare/messages/releases.h"

#include "physics/gait/human.h"
#include "physics/math/trig.h"
#include "proxy/analysis/compare/player/keys.h"
#include "proxy/game/retail/retail.h"

finding *releases_start(check_context *context, const sighted_message *seen) {
    finding *out = check_start(context, FINDING_UNSENT_KEY, FINDING_FAULT, seen);
    field_add_text(&out->tree, "key", "release");
    finding_cause(out, "release");
    return out;
}

void releases_send(check_context *context) {
    check_send(context, "Send a MoveToState when a key comes up too: until then, others see the "
                        "body go on.");
}

static float turn_between(position from, position to) {
    return heading_difference(position_heading(to), position_heading(from));
}

/* Whether the body is where it would be if its keys had come up after `held` seconds. */
static bool stopped_after(const motion_raw *keys, float speed, position from, position to,
                          float held) {
    float rate = (float)trig_degrees(HUMAN_TURN_RATE * motion_interpret(keys, 1.0F).turn.speed);
    if (keys->turn.command != MOTION_NONE) {
        return fabsf(heading_difference(turn_between(from, to), rate * held)) <
               fabsf(rate) * (float)TOLERANCE_HITCH;
    }
    float run = vec3_length(vec3_horizontal(position_offset(from, to)));
    return run > TOLERANCE_NUDGE && run < speed * (held + (float)RETAIL_REPORT_INTERVAL / 2.0F) &&
           fabsf(run - speed * held) < TOLERANCE_COAST + speed * (float)TOLERANCE_TICK;
}

void releases_check(check_context *context, size_t number) {
    sent_report *sent = sent_log_at(&context->log, number);
    const sent_report *before = sent_log_at(&context->log, number - 1);
    const player_span *span = &context->player->last_span;
    if (!before || sent->report.kind != REPORT_POSITION || before->report.kind == REPORT_JUMP) {
        return;
    }
    double held = sent->seen.time - before->seen.time - RETAIL_REPORT_INTERVAL;
    if (held < TOLERANCE_HITCH + check_noise(context) ||
        held > RETAIL_REPORT_INTERVAL + TOLERANCE_HITCH) {
        return;
    }
    const sent_report *keys = sent_log_before(&context->log, number, REPORT_KEYS);
    sent->follows_release =
        keys && !keys->is_malformed && !sent_report_is_idle(keys) && sent->report.has_place &&
        before->report.has_place && before->report.on_ground && !keys->report.long_jump &&
        span->airborne == 0.0 && !context->player->lost_keys &&
        !keys_turn_by_mouse(&keys->report.keys) && context->ordered_at < keys->seen.time &&
        memcmp(&keys->report.stamps, &sent->report.stamps, sizeof(body_stamps)) == 0 &&
        stopped_after(&keys->report.keys, span->speed, before->seen.place, sent->seen.place,
                      (float)(held - TOLERANCE_TICK));
}

/* A body at a wall, whose report the link held up, moves on with its keys or has them let go. */
static bool sets_off_anew(const sent_report *keys, const sent_report *rest,
                          const sent_report *next) {
    if (!keys || next->report.kind != REPORT_KEYS || sent_report_is_idle(next) ||
        !sent_report_has_pose(next, rest->seen.place)) {
        return false;
    }
    const motion_raw *before = &keys->report.keys, *after = &next->report.keys;
    bool keeps_a_step =
        (before->forward.command != MOTION_READY && before->forward.command != MOTION_NONE &&
         before->forward.command == after->forward.command) ||
        (before->sidestep.command != MOTION_NONE &&
         before->sidestep.command == after->sidestep.command);
    return next->is_repeat || !keeps_a_step;
}

void releases_settle(check_context *context, size_t number) {
    const sent_report *sent = sent_log_at(&context->log, number);
    const sent_report *before = sent_log_at(&context->log, number - 1);
    const sent_report *next = sent_log_at(&context->log, number + 1);
    if (!sent->follows_release || !before || check_is_troubled(context, before->seen.time) ||
        check_has_named(context, FINDING_CADENCE, FINDING_FAULT)) {
        return;
    }
    if (next && !sets_off_anew(sent_log_before(&context->log, number, REPORT_KEYS), sent, next)) {
        return;
    }
    double seconds = sent->seen.time - before->seen.time;
    finding *out = releases_start(context, &sent->seen);
    finding_add_seconds(out, "seconds", RETAIL_REPORT_INTERVAL);
    text_printf(&out->summary,
                "The body stopped while the wire still had it moving, and said so %.1f s after its "
                "last report: a second after the stop, as if a MoveToState had gone then. ",
                seconds);
    releases_send(context);
}
