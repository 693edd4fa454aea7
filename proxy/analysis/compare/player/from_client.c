/* What the player's client says, and whether the span that each report ends can count. */
#include "physics/gait/human.h"
#include "physics/motion/rates.h"
#include "protocol/transport/ordering.h"
#include "proxy/analysis/compare/player/control.h"
#include "proxy/analysis/compare/player/keys.h"
#include "proxy/analysis/compare/player/moves.h"
#include "proxy/game/retail/retail.h"

/* Seconds. A position that is sent sooner than this was prompted by a tick. */
#define PROMPTED_REPORT (RETAIL_REPORT_INTERVAL - TOLERANCE_TIMING / 2.0)

#define UNDER_WAY 0.6F /* of a pace, by which a body is taken to be in that cycle */

/* Until the client takes up a relocation, it goes on reporting from where it was. */
static unscored_reason follow_relocation(player *self, const client_report *report) {
    player_relocation *moved = &self->relocation;
    unscored_reason taken = SCORED;
    if (self->has_report && report->stamps.teleport != self->stamps.teleport) {
        taken = UNSCORED_TELEPORT;
    } else if (self->has_report && report->stamps.force_position != self->stamps.force_position) {
        taken = UNSCORED_FORCED;
    } else if (moved->has_place && (moved->reason == UNSCORED_FORCED ||
                                    vec3_length(position_offset(moved->place, report->place)) <
                                        MOTION_RUN_SPEED * TOLERANCE_ANIMATION)) {
        taken = moved->reason;
    }
    if (taken != SCORED) {
        *moved = (player_relocation){0};
        return taken;
    }
    unscored_reason pending = moved->reason;
    moved->reason = moved->has_place ? pending : SCORED;
    return pending == SCORED ? SCORED : UNSCORED_STALE_SEQUENCE;
}

static bool needs_run_rate(const player *self) {
    const body *mover = player_body(self);
    motion_state slow = motion_interpret(&mover->keys, 1.0F);
    motion_state fast = motion_interpret(&mover->keys, 2.0F);
    return mover->is_keyed &&
           (slow.forward.speed != fast.forward.speed || slow.sidestep.speed != fast.sidestep.speed);
}

/* Whether the body is not where the last keys that were seen would have taken it. */
static bool has_strayed(const player *self, const client_report *report) {
    course expected = predictor_peek(&self->follower.predictor, follower_now(&self->follower));
    float timing = vec3_length(course_drive(&expected).velocity) * (float)TOLERANCE_TIMING;
    return fit_miss(expected.body.place, report->place) > timing + TOLERANCE_NUDGE;
}

static unscored_reason find_reason(player *self, const client_report *report) {
    unscored_reason relocated = follow_relocation(self, report);
    if (relocated != SCORED) {
        return relocated;
    }
    const server_control *control = &self->control;
    if (control->is_blind ||
        (self->has_report && report->stamps.server_control != self->stamps.server_control &&
         wire_stamp_is_newer(report->stamps.server_control, control->stamp))) {
        return UNSCORED_SERVER_CONTROL;
    }
    if (control->has_stuck) {
        return UNSCORED_STICKY;
    }
    if (self->lost_packets || self->has_strayed) {
        return UNSCORED_LOST_PACKETS;
    }
    if (!self->has_keys && !control->is_active) {
        return UNSCORED_MOTION_UNKNOWN;
    }
    bool takes_time = follower_now(&self->follower) > self->follower.predictor.last.time;
    return self->rate.source == RATE_UNKNOWN && needs_run_rate(self) && takes_time
               ? UNSCORED_RUN_RATE_UNKNOWN
               : SCORED;
}

static const char *find_excuse(const player *self) {
    return self->lost_keys ? "some of the client's datagrams were not seen" : NULL;
}

static const char *find_gait_excuse(const player *self) {
    const predictor *ahead = &self->follower.predictor;
    const body *mover = &ahead->at_fix.body;
    if (!self->has_known_gait) {
        return "this body's gait is not the human's, and needs --dat";
    }
    bool keeps_running =
        mover->gait.substate.command == MOTION_RUN_FORWARD && !gait_is_linking(&mover->gait);
    bool is_measured = keeps_running || (player_body(self)->motion.style == MOTION_NON_COMBAT &&
                                         !keys_hold_posture(&self->keys));
    return is_measured || mover->def.gait != gait_human()
               ? NULL
               : "the gait of stances and postures is partly assumed without --dat";
}

/* What else the body's speed may have been with no word on the wire. */
static void add_other_paces(const player *self, follower_report *seen) {
    gait_drive held = course_drive(&self->follower.predictor.course);
    float speed = vec3_length(held.velocity);
    if (speed == 0.0F && held.omega == 0.0F) {
        return;
    }
    motion_raw toggled = run_key_toggled(player_body(self)->keys);
    gait_drive other = keys_drive(self, &toggled);
    seen->toggled_speed = speed > 0.0F ? vec3_length(other.velocity) / speed : 0.0F;
    seen->toggled_turn = held.omega != 0.0F ? other.omega / held.omega : 0.0F;
}

/* Before its timer is due, retail sends a position on the tick that brings a new cell or plane. */
static reported_pose fix_of(player *self, const client_report *report, double now) {
    const reported_pose *last = &self->follower.predictor.last;
    bool is_prompted = report->kind == REPORT_POSITION && now - self->timer_start < PROMPTED_REPORT;
    return (reported_pose){.time = now,
                           .place = report->place,
                           .on_ground = report->on_ground,
                           .phase = tick_tracker_see(&self->ticks, now, is_prompted),
                           .new_plane = is_prompted && report->place.cell == last->place.cell};
}

static follower_report sight(player *self, const client_report *report, double now, vec3 moved) {
    follower_report seen = {
        .fix = fix_of(self, report, now),
        .reason = find_reason(self, report),
        .keys = report->kind == REPORT_KEYS ? &report->keys : NULL,
        .by_timer = report->kind == REPORT_POSITION,
        .is_ordered = self->control.is_active,
        .ignores_heading = self->control.is_active,
        .may_slide = self->may_slide,
        .is_controlled = self->control.is_active && !self->control.has_moved &&
                         keys_speed(self, &self->keys) == 0.0F,
        .is_mouse_turn = keys_turn_by_mouse(&self->keys),
        .starts_turn = report->keys.turn.command != MOTION_NONE,
        .leash_loss = leash_most_loss(&self->follower.predictor.leash, vec3_length(moved),
                                      cell_is_indoor(report->place.cell)),
        .excuse = find_excuse(self),
        .gait_excuse = find_gait_excuse(self),
        .rate_excuse = needs_run_rate(self) ? run_rate_excuse(&self->rate) : NULL,
    };
    add_other_paces(self, &seen);
    return seen;
}

/* With no word from the server, an earlier run is all that there is to go on. It also shows
 * which is right, where the server's word and the skills differ. */
static void learn_from_run(player *self, vec3 moved, double seconds) {
    const body *mover = &self->follower.predictor.at_fix.body;
    float off_course = heading_difference(heading_of(moved), position_heading(mover->place));
    bool was_running = mover->motion.forward.command == MOTION_RUN_FORWARD &&
                       needs_run_rate(self) && !gait_is_linking(&mover->gait);
    if (was_running && seconds > KEYS_STEADY_SPAN && fabsf(off_course) < TOLERANCE_TURN_FRAME) {
        run_rate_observe(&self->rate, vec3_length(vec3_horizontal(moved)) / mover->def.scale,
                         seconds);
    }
}

/* The most that the body was told to move, in metres a second. */
static float commanded_speed(const player *self) {
    motion_raw run = keys_running_ahead(self);
    if (self->rate.source == RATE_UNKNOWN && (needs_run_rate(self) || self->control.is_active)) {
        return MOTION_RUN_SPEED * rates_run_by_ace(UINT32_MAX, 0.0F);
    }
    if (self->control.is_active) {
        return PLAYER_CHARGE_SPEED * keys_speed(self, &run);
    }
    return vec3_length(course_drive(&self->follower.predictor.course).velocity);
}

/* Shows the report to the follower, and looks for what the wire leaves unsaid in its span. */
static follower_outcome follow(player *self, const follower_report *seen, vec3 moved) {
    const predictor *ahead = &self->follower.predictor;
    double now = seen->fix.time;
    double seconds = now - ahead->last.time;
    float expected = seen->is_ordered ? predictor_peek(ahead, now).travelled : 0.0F;
    course start = ahead->has_rival ? ahead->rival : ahead->at_fix;
    run_key_span keyed = {.start = &start,
                          .seconds = now - ahead->clock,
                          .knows_rate = self->rate.source != RATE_UNKNOWN,
                          .keys = seen->keys};
    bool is_keyed = ahead->is_steady && !seen->is_ordered && body_is_on_ground(&start.body);

    self->follower.is_judged =
        !seen->is_ordered || (seen->is_controlled && self->follower.jump.is_open);
    follower_outcome result = follower_see(&self->follower, seen);
    result.matched &= !seen->is_ordered;
    keyed.matched = result.matched;
    if (is_keyed && result.reason == SCORED && !result.is_jump) {
        run_key_follow(&self->run_key, &self->follower, &keyed);
    } else {
        self->run_key = (run_key_watch){0};
    }
    follower_set_run_rate(&self->follower, run_rate_value(&self->rate));
    control_follow(self, moved, expected, seconds);
    return result;
}

static void see_position(player *self, const client_report *report, double now) {
    bool is_first = !self->follower.predictor.has_fix;
    vec3 moved = is_first ? VEC3_ZERO : position_offset(player_last_place(self), report->place);
    double seconds = now - self->follower.predictor.last.time;
    float commanded = commanded_speed(self);
    if (scene_is_hidden(self->follower.scene, self->follower.id, now - seconds)) {
        follower_expect_delay(&self->follower, now);
    }
    self->has_strayed |= self->lost_keys && !is_first && has_strayed(self, report);
    follower_report seen = sight(self, report, now, moved);
    learn_from_run(self, moved, seconds);
    player_extend_way(self);
    move_set moves = moves_in_hand(self);
    follower_outcome result = follow(self, &seen, moved);
    if (!is_first && seconds > 0.0) {
        moves_count(self, moves, &result);
    }

    bool was_moved = result.reason == UNSCORED_TELEPORT || result.reason == UNSCORED_FORCED ||
                     result.reason == UNSCORED_STALE_SEQUENCE || is_first;
    self->last_span = (player_span){commanded, result.matched, was_moved || result.is_jump,
                                    result.is_jump, was_moved ? INFINITY : result.airborne};
    server_view_report(&self->view, now, report->place,
                       is_first || result.reason == UNSCORED_TELEPORT || !player_is_computed(self));
    if (was_moved) {
        self->speed = 0.0F;
    } else if (seconds > PHYSICS_TICK) {
        self->speed = vec3_length(vec3_horizontal(moved)) / (float)seconds;
    }
    self->may_slide &= !result.matched || self->keys.sidestep.command != MOTION_NONE;
    if (report->kind != REPORT_JUMP) {
        report_log_add(&self->reports, now, report->place);
        self->timer_start = now;
    }
    self->lost_packets = false;
}

/* The first keys of a capture, or after some were lost, find a body under way. Its pace says which
 * cycle it is in. */
static void take_over(player *self) {
    motion_raw was = keys_running_ahead(self);
    if (self->speed < UNDER_WAY * keys_speed(self, &was)) {
        was.hold = MOTION_HOLD_NONE;
    }
    if (self->speed < UNDER_WAY * keys_speed(self, &was)) {
        was.forward.command = MOTION_NONE;
    }
    keys_press_long_ago(self, &was);
}

/* Takes a MoveToState's keys, and with them the body, if the server had it. */
static void obey_keys(player *self, const client_report *report, double now) {
    const server_control *control = &self->control;
    const motion_raw *keys = &report->keys;
    bool is_unseen = (!self->has_keys || self->has_strayed) && !control->is_active;
    if (keys_hold_posture(&self->keys) || (self->has_keys && self->keys.style != keys->style) ||
        (control->is_active && !control->is_idle) ||
        (!self->has_keys && !self->follower.scene->is_complete)) {
        follower_expect_delay(&self->follower, now);
    }
    self->keys = *keys;
    self->keys_order = report->order;
    self->keys_time = now;
    self->long_jump = report->long_jump;
    self->has_keys = true;
    self->lost_packets |= self->has_strayed; /* it has yet to stop whatever it was doing */
    self->lost_keys = self->has_strayed = false;
    self->may_slide |= keys->sidestep.command != MOTION_NONE && keys->turn.command != MOTION_NONE;
    if (control_is_crossed(self, report)) {
        control_hold_keys(self);
        return;
    }
    if (is_unseen) {
        take_over(self);
    }
    control_end(self);
    self->in_portal = scene_is_hidden(self->follower.scene, self->follower.id, now);
    if (self->in_portal) {
        keys_press_long_ago(self, &(motion_raw){.style = keys->style});
        return;
    }
    follower_set_long_jump(&self->follower, report->long_jump);
    keys_press(self, keys);
    follower_act(&self->follower, now, &report->actions);
}

/* Its position is out of date, but its keys may still be the newest. */
static void take_overtaken(player *self, const client_report *report, double now) {
    if (report->has_place) {
        line_writer_add_unscored(follower_lines(&self->follower), self->follower.id, CAUSE_CLIENT,
                                 UNSCORED_STALE_SEQUENCE, &report->place);
        report_log_add(&self->reports, now, report->place);
    }
    if (report->kind == REPORT_KEYS && ordering_is_before(self->keys_order, report->order)) {
        obey_keys(self, report, now);
    }
    self->follower.is_falling |= report->kind == REPORT_JUMP;
    follower_expect_delay(&self->follower, now);
}

void player_report(player *self, const client_report *report, bool is_late) {
    double now = follower_now(&self->follower);
    /* Retail packs the actions of one datagram in any order. */
    uint64_t packet = follower_lines(&self->follower)->moment.packet;
    bool is_shuffled = self->has_report && packet == self->packet;
    self->packet = packet;
    if (self->has_report && is_late && ordering_is_before(report->order, self->order)) {
        take_overtaken(self, report, now);
        return;
    }
    /* A character's first report is made in the air. */
    bool is_new_login = now - self->timer_start > TOLERANCE_ANIMATION &&
                        (report->stamps.instance != self->stamps.instance ||
                         (!report->on_ground && ordering_is_before(report->order, self->order)));
    if (self->has_report && is_new_login) {
        self->relocation = (player_relocation){UNSCORED_TELEPORT, true, report->place};
        self->has_server_stamps = self->has_server_position = false;
    }
    if (report->has_place) {
        see_position(self, report, now);
    } else {
        predictor_advance(&self->follower.predictor, now);
    }
    self->has_report = true;
    self->order =
        is_shuffled && ordering_is_before(report->order, self->order) ? self->order : report->order;
    self->stamps = report->stamps;
    bool is_outdated =
        is_shuffled && self->has_keys && ordering_is_before(report->order, self->keys_order);
    if (report->kind == REPORT_KEYS && !is_outdated) {
        obey_keys(self, report, now);
    } else if (report->kind == REPORT_JUMP) {
        if (!vec3_is_zero(report->velocity)) {
            moves_launch(self, report->velocity);
        }
        keys_jump(self, report, now);
    }
}
