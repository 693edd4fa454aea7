#include "proxy/analysis/compare/following/judging.h"

#include <stdio.h>

#include "proxy/analysis/compare/following/skidding.h"

void follower_send_if(const follower *self, bool found) {
    if (found) {
        line_writer_add_finding(self->scene->out, self->id);
    }
}

static finding *draft(const follower *self) {
    return &self->scene->out->finding;
}

static bool has_fault(const follower *self, finding_kind kind) {
    return line_writer_has_named(self->scene->out, self->id, kind, FINDING_FAULT);
}

static bool misreports(const follower *self) {
    return has_fault(self, FINDING_RAW_STATE) || has_fault(self, FINDING_CONTACT) ||
           has_fault(self, FINDING_MALFORMED);
}

/* Whether the finding in hand follows from a mistake that is already named. */
static bool follows_from_named(const follower *self) {
    finding_kind kind = draft(self)->kind;
    bool doubts_keys = misreports(self) || has_fault(self, FINDING_CANCELLED_MOVE) ||
                       (kind != FINDING_UNSENT_KEY && has_fault(self, FINDING_UNSENT_KEY));
    switch (kind) {
    case FINDING_SPEED_MISMATCH:
        /* The run rate is learned from the relay. */
        return doubts_keys || (has_fault(self, FINDING_RELAY_MISMATCH) &&
                               !change_is_of_turn(self->cases.culprit.kind));
    case FINDING_UNEXPLAINED:
        return doubts_keys || has_fault(self, FINDING_WRONG_CELL) ||
               (self->cases.stalls > 0 && has_fault(self, FINDING_BLOCKED));
    case FINDING_UNSENT_KEY:
        return doubts_keys || casebook_doubts_heading(&self->cases) ||
               has_fault(self, FINDING_SPEED_MISMATCH);
    case FINDING_BLOCKED:
        return doubts_keys || self->cases.culprit.kind != CHANGE_NONE;
    default:
        return false;
    }
}

/* Of another player, only what its own client's speed could give is worth a note. */
static void send_explanation(const follower *self, bool found) {
    finding_kind kind = draft(self)->kind;
    bool is_telling = !self->is_relayed || kind == FINDING_SPEED_MISMATCH ||
                      kind == FINDING_UNDECLARED_SIDESTEP || kind == FINDING_BLOCKED;
    follower_send_if(self, found && is_telling && !follows_from_named(self));
}

static void send_waiting_stall(follower *self) {
    if (self->has_waiting_stall) {
        self->has_waiting_stall = false;
        blockage_describe(draft(self), &self->waiting_stall);
        send_explanation(self, true);
    }
}

/* Whether a halt was at a wall may show only in the legs after it. A note need not wait for them.
 */
static void judge_stall(follower *self, const span *last, bool is_scored) {
    const stops_watch *stops = &self->stops;
    if (stops->explains_stall) {
        self->has_waiting_stall = false;
        blocked_interrupt(&self->stall);
        return;
    }
    if (is_scored && blocked_judge(&self->stall, last, draft(self))) {
        self->has_waiting_stall = true;
        self->waiting_stall = self->stall.stop;
    }
    if (!stops_awaits_next(stops) &&
        !(stops->has_halted && blockage_is_fault(&self->waiting_stall))) {
        send_waiting_stall(self);
    }
}

void judging_interrupt(follower *self) {
    send_waiting_stall(self);
    blocked_interrupt(&self->stall);
    stops_interrupt(&self->stops);
    self->backlog = TOLERANCE_ANSWER;
    self->last_leg_end = NAN;
}

void follower_expire(follower *self, double time) {
    if (isinf(time)) {
        send_waiting_stall(self);
    }
    send_explanation(self, casebook_expire(&self->cases, time, draft(self)));
}

/* ---- On the ground ---- */

static void remark_on_noise(follower *self) {
    link_noise *link = &self->scene->link;
    if (link_noise_is_measured(link) &&
        link_noise_spread(link) > self->scene->worst_noise + TOLERANCE_TICK / 2.0) {
        char sentence[256];
        self->scene->worst_noise = link_noise_spread(link);
        snprintf(sentence, sizeof sentence,
                 "Times in this capture are uncertain by up to %.2f s, %s. That much more was "
                 "allowed, so a small error of speed takes longer to show.",
                 self->scene->worst_noise, noise_source_words(link->spread.source));
        line_writer_remark(self->scene->out, "link-noise", sentence);
    }
}

/* A leg that keeps to its route is a clock for the link, and shows how late its last report was. */
static void time_leg(follower *self, const stretch *ended, leg *seen) {
    bool is_timed = seen->plain.is_on_route && (!seen->is_held || seen->plain.shift > 0.0F) &&
                    !seen->by_mouse &&
                    (route_speed(&seen->way) > 0.0F || seen->way.pace[SLOT_TURN] != 0.0F);
    if (!self->is_relayed) {
        link_noise_time_stretch(&self->scene->link, seen->seconds,
                                is_timed ? seen->seconds + seen->plain.shift : NAN,
                                ended->seen->by_timer);
        remark_on_noise(self);
    }
    float timing = (float)(TOLERANCE_TIMING + link_noise_spread(&self->scene->link));
    if (timing > seen->timing) {
        seen->timing = timing;
        seen->plain = leg_try(seen, (change){0});
    }
    self->was_mistimed = is_timed && fabsf(seen->plain.shift) > TOLERANCE_HITCH;
    /* The reports behind a late one come in a bunch, so only a long leg shows that none is. */
    double made_up =
        is_timed ? fmax(seen->plain.shift, seen->seconds > TOLERANCE_LINK ? self->backlog : 0.0)
                 : 0.0;
    double lost = is_timed ? fmax(-seen->plain.shift, 0.0) : TOLERANCE_ANSWER;
    self->backlog = fmin(fmax(self->backlog - made_up, 0.0) + lost, TOLERANCE_ANSWER);
}

static void judge_on_ground(follower *self, const stretch *ended, const span *last) {
    leg seen = measure_leg(self, ended, last);
    follower_send_if(self, stops_judge_gait(&self->stops, &seen, draft(self)));
    if (self->stops.dead_stops > 0) {
        seen.way = route_without_links(seen.way);
    }
    seen.plain = leg_try(&seen, (change){0});
    time_leg(self, ended, &seen);
    self->last_leg_end = ended->seen->fix.time;
    self->last_hold = ended->start.body.keys.hold;

    send_explanation(
        self, stops_judge_release(&self->stops, &seen, measure_key_event(ended), draft(self)));
    /* No wall stops a turn. */
    judge_stall(self, last, ended->reason == SCORED && leg_overturn(&seen, seen.backlog) == 0.0F);
    send_explanation(self, casebook_add(&self->cases, &seen, draft(self)));
}

/* ---- In the air ---- */

static void judge_in_air(follower *self, const stretch *ended, const span *last) {
    if (last->is_held || ended->seen->is_controlled) {
        self->jump.flight.slack = TOLERANCE_NUDGE;
    }
    /* A body that takes off while pressed against a shape may slide along it for one more tick. */
    self->jump.flight.is_obstructed |=
        self->jump.flight.speed > 0.0F &&
        follower_holder_at(self, last->from).shape.kind != SWEEP_SHAPE_NONE;
    bool is_found = airborne_drift_judge(&self->jump, last, draft(self));
    bool follows = has_fault(self, FINDING_JUMP_LAUNCH) ||
                   ((self->cases.culprit.kind != CHANGE_NONE || self->cases.has_open_gap ||
                     has_fault(self, FINDING_UNSENT_KEY)) &&
                    self->jump.flight.speed > 0.0F);
    follower_send_if(self, is_found && !follows);
}

/* ---- Which ---- */

static const char *why_not_judged(const follower *self, const stretch *ended) {
    const follower_report *seen = ended->seen;
    /* The mouse cannot move a body that jumps on the spot, and nor can a spell or a stance. */
    bool stays = self->jump.is_open && ended->told->predicted.travelled < TOLERANCE_NUDGE;
    if (seen->is_controlled) {
        return stays ? NULL : "the server was moving the body";
    }
    if (seen->excuse && !self->is_relayed) {
        return "datagrams were lost or overtaken";
    }
    if (misreports(self)) {
        return "its keys or its contact byte are at fault";
    }
    if (self->is_falling) {
        return "it was falling";
    }
    switch (ended->reason) {
    case SCORED:
        return NULL;
    case UNSCORED_MOUSE_TURNING:
        return self->jump.is_open && !stays ? "the mouse turned it in the air" : NULL;
    case UNSCORED_RUN_RATE_UNKNOWN:
        return self->jump.is_open ? "the run rate was not known" : NULL;
    case UNSCORED_LOST_PACKETS:
    case UNSCORED_STALE_SEQUENCE:
        return "datagrams were lost or overtaken";
    case UNSCORED_SERVER_CONTROL:
    case UNSCORED_STICKY:
        return "the server was moving the body";
    case UNSCORED_LONG_GAP:
        return "it went unreported for too long";
    default:
        return "its keys were not known";
    }
}

/* Returns why it could not be, or NULL. */
static const char *judge(follower *self, const stretch *ended) {
    const char *why = why_not_judged(self, ended);
    if (why) {
        self->jump.flight.jump.excuse = "part of it could not be predicted";
        /* Nor is it known what start or stop it is now playing. */
        self->playing_until = fmax(self->playing_until, ended->seen->fix.time + TOLERANCE_LINK);
        return why;
    }
    span last = measure_span(self, ended);
    if (last.stopper.shape.kind != SWEEP_SHAPE_NONE) {
        self->holder = last.stopper;
        self->held_at = last.to;
    }
    bool has_skidded = skidding_see(self, ended, &last);
    if (self->jump.is_open) {
        judge_in_air(self, ended, &last);
        judging_interrupt(self);
        return NULL;
    }
    if (!ended->is_steady) {
        return "an animation or a new run rate began part of the way";
    }
    if (!last.ends_on_ground || !skidding_is_over(self, ended, &last) || has_skidded) {
        return "it was in the air, or may still have been skidding";
    }
    judge_on_ground(self, ended, &last);
    return NULL;
}

void judging_run(follower *self, const stretch *ended) {
    const course *predicted = &ended->told->predicted;
    bool is_jump = self->jump.is_open;
    position place = ended->seen->fix.place;
    bool is_at_rest = !is_jump && predicted->travelled == 0.0F && predicted->turned == 0.0F &&
                      course_is_idle(predicted) &&
                      vec3_length(position_offset(ended->last.place, place)) < TOLERANCE_ROUNDING;
    self->is_relayed = ended->seen->cause != CAUSE_CLIENT;
    const char *why = is_at_rest ? NULL : judge(self, ended);
    if (why || is_at_rest) {
        judging_interrupt(self);
    }
    self->has_new_keys = ended->seen->keys != NULL;
    if (!is_at_rest && !self->is_relayed) {
        line_writer_count_check(self->scene->out, is_jump ? CHECK_FLIGHT : CHECK_PATH, why);
    }
}
