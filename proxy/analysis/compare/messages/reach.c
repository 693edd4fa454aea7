#include "proxy/analysis/compare/messages/reach.h"

#include "physics/motion/rates.h"

/* Metres a second: a charge with a sidestep, or the last jump. */
static float top_speed(check_context *context, size_t number) {
    const run_rate *rate = &context->player->rate;
    float most = fmaxf(run_rate_value(rate), run_rate_excuse(rate) ? RATES_RUN_AT_SKILL_800 : 1.0F);
    float speed = PLAYER_CHARGE_SPEED * MOTION_RUN_SPEED * most +
                  MOTION_SIDESTEP_SPEED * MOTION_SIDESTEP_FACTOR_LIMIT;
    const sent_report *jump = sent_log_before(&context->log, number, REPORT_JUMP);
    return fmaxf(speed * fmaxf(player_body(context->player)->def.scale, 1.0F),
                 jump ? vec3_length(jump->report.velocity) : 0.0F);
}

void reach_check(check_context *context, size_t number) {
    sent_report *sent = sent_log_at(&context->log, number);
    const sent_report *before = sent_log_placed_before(&context->log, number);
    if (!before || !sent->report.has_place || isinf(context->player->last_span.airborne) ||
        context->teleported_at > before->seen.time - check_patience(context)) {
        return;
    }
    vec3 moved = position_offset(before->seen.place, sent->seen.place);
    /* A slide turns height into distance. */
    float gained = 2.0F * fmaxf(-moved.z, 0.0F) + TOLERANCE_COAST;
    moved.z = fmaxf(moved.z, 0.0F);
    double seconds = sent->seen.time - before->seen.time + TOLERANCE_ANSWER + check_noise(context);
    sent->is_out_of_reach = vec3_length(moved) > gained + top_speed(context, number) * seconds;
}

void reach_settle(check_context *context, size_t number) {
    const sent_report *sent = sent_log_at(&context->log, number);
    const sent_report *before =
        sent->is_out_of_reach ? sent_log_placed_before(&context->log, number) : NULL;
    if (!before || check_is_troubled(context, before->seen.time) || check_has_any_fault(context) ||
        context->player->follower.cases.has_open_gap) {
        return;
    }
    vec3 moved = position_offset(before->seen.place, sent->seen.place);
    finding *out = check_start(context, FINDING_UNEXPLAINED, FINDING_FAULT, &sent->seen);
    finding_add_metres(out, "distance", vec3_length(moved));
    finding_add_vector(out, "offset", moved);
    text_printf(&out->summary, "The body moved %.0f m in %.1f s, with no teleport. ",
                (double)vec3_length(moved), sent->seen.time - before->seen.time);
    check_send(context, "No run, jump or order of the server's is so fast. Look for a position "
                        "that is set at once to a target, or that is in another landblock.");
}
