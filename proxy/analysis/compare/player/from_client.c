/* What the player's client says, and whether the span that each report ends can count. */
#include "physics/motion/rates.h"
#include "proxy/analysis/compare/player/control.h"
#include "proxy/analysis/compare/player/keys.h"
#include "proxy/game/retail/retail.h"

/* Seconds. */
#define EARLY_REPORT (0.95 * RETAIL_REPORT_INTERVAL) /* sooner, a tick prompted it */
#define NEW_LOGIN 3.0 /* that leaving the world and entering again takes, at the least */

/* Metres from where the server put it, by which a body has gone there. */
#define ARRIVAL_REACH 10.0F
#define CHARGE_SPEED 1.5F /* the factor on running at which a server moves a body fastest */
#define STRAIGHT_ON 2.0F  /* degrees between heading and travel */

/* ---- Counters ---- */

static bool is_before(uint32_t order, uint32_t other) {
    return order - other >= 0x80000000U;
}

static void check_counters(player *self, const client_report *report, double now) {
    const struct {
        const char *name;
        uint16_t from, to;
    } counters[] = {
        {"instance_sequence", self->stamps.instance, report->stamps.instance},
        {"server_control_sequence", self->stamps.server_control, report->stamps.server_control},
        {"teleport_sequence", self->stamps.teleport, report->stamps.teleport},
        {"force_position_sequence", self->stamps.force_position, report->stamps.force_position},
    };
    sequence_regression seen = {NULL, self->order, report->order, true, report->place};
    if (is_before(report->order, self->order)) {
        seen.counter = "order_sequence";
    }
    for (size_t i = 0; i < sizeof counters / sizeof *counters && !seen.counter; i++) {
        if (wire_stamp_is_newer(counters[i].from, counters[i].to)) {
            seen = (sequence_regression){counters[i].name, counters[i].from, counters[i].to, true,
                                         seen.place};
        }
    }
    if (seen.counter) {
        follower_send_if(&self->follower,
                         sequence_judge(&self->regressions, now, &seen,
                                        &follower_lines(&self->follower)->finding));
    }
}

/* ---- Positions ---- */

/* Until the client takes up a relocation, it goes on reporting from where it was. */
static unscored_reason follow_relocation(player *self, const client_report *report) {
    player_relocation *moved = &self->relocation;
    unscored_reason taken = SCORED;
    if (self->has_report && report->stamps.teleport != self->stamps.teleport) {
        taken = UNSCORED_TELEPORT;
    } else if (self->has_report && report->stamps.force_position != self->stamps.force_position) {
        taken = UNSCORED_FORCED;
    } else if (moved->has_place &&
               (moved->reason == UNSCORED_FORCED ||
                vec3_length(position_offset(moved->place, report->place)) < ARRIVAL_REACH)) {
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
    if (self->lost_packets) {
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
    if (!self->has_known_gait) {
        return "this body's gait is not the human's, and needs --dat";
    }
    const motion_state *motion = &player_body(self)->motion;
    bool is_usual = motion->style == MOTION_NON_COMBAT && !keys_hold_posture(&self->keys);
    return is_usual || self->follower.predictor.world
               ? NULL
               : "the speeds of stances and postures are not known without --dat";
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
    bool is_prompted = report->kind == REPORT_POSITION && now - self->timer_start < EARLY_REPORT;
    return (reported_pose){.time = now,
                           .place = report->place,
                           .on_ground = report->on_ground,
                           .phase = tick_tracker_see(&self->ticks, now, is_prompted),
                           .new_plane = is_prompted && report->place.cell == last->place.cell};
}

static follower_report sight(player *self, const client_report *report, double now, vec3 moved) {
    const motion_raw_slot *turn = &self->keys.turn;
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
        .is_mouse_turn = turn->command != MOTION_NONE &&
                         (turn->hold != MOTION_HOLD_UNSET || turn->speed != 1.0F),
        .starts_turn = report->keys.turn.command != MOTION_NONE,
        .leash_loss = leash_advance(&self->leash, self->follower.predictor.last.time, now,
                                    vec3_length(moved), cell_is_indoor(report->place.cell)),
        .excuse = find_excuse(self),
        .gait_excuse = find_gait_excuse(self),
        .rate_excuse = needs_run_rate(self) ? run_rate_excuse(&self->rate) : NULL,
    };
    add_other_paces(self, &seen);
    return seen;
}

/* With no word from the server, an earlier run is all that there is to go on. */
static void learn_from_run(player *self, vec3 moved, double seconds) {
    const body *mover = &self->follower.predictor.at_fix.body;
    float off_course = heading_difference(heading_of(moved), position_heading(mover->place));
    bool was_running = mover->motion.forward.command == MOTION_RUN_FORWARD &&
                       needs_run_rate(self) && !gait_is_linking(&mover->gait);
    if (self->rate.source <= RATE_FROM_REPORTS && was_running && seconds > KEYS_STEADY_SPAN &&
        fabsf(off_course) < STRAIGHT_ON) {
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
        return CHARGE_SPEED * keys_speed(self, &run);
    }
    return vec3_length(course_drive(&self->follower.predictor.course).velocity);
}

static void see_position(player *self, const client_report *report, double now) {
    bool is_first = !self->follower.predictor.has_fix;
    vec3 moved = is_first ? VEC3_ZERO : position_offset(player_last_place(self), report->place);
    double seconds = now - self->follower.predictor.last.time;
    cadence_report timing = {.kind = report->kind,
                             .time = now,
                             .place = report->place,
                             .repeats_keys = keys_are_repeated(self, report),
                             .speed = commanded_speed(self),
                             .excuse = self->lost_packets ? find_excuse(self) : NULL};

    if (scene_is_hidden(self->follower.scene, self->follower.id, now - seconds)) {
        follower_expect_delay(&self->follower, now);
    }
    follower_report seen = sight(self, report, now, moved);
    learn_from_run(self, moved, seconds);
    float expected =
        self->control.is_active ? predictor_peek(&self->follower.predictor, now).travelled : 0.0F;
    self->follower.is_judged =
        !seen.is_ordered || (seen.is_controlled && self->follower.jump.is_open);
    player_extend_way(self);
    const predictor *ahead = &self->follower.predictor;
    course start = ahead->has_rival ? ahead->rival : ahead->at_fix;
    run_key_span keyed = {&start, now - ahead->clock, false, seen.keys};
    bool is_keyed = ahead->is_steady && !seen.is_ordered && body_is_on_ground(&start.body);
    follower_outcome result = follower_see(&self->follower, &seen);
    keyed.matched = result.matched;
    if (is_keyed && result.reason == SCORED && !result.is_jump) {
        run_key_follow(&self->run_key, &self->follower, &keyed);
    } else {
        self->run_key = (run_key_watch){0};
    }

    bool was_moved = result.reason == UNSCORED_TELEPORT || result.reason == UNSCORED_FORCED ||
                     result.reason == UNSCORED_STALE_SEQUENCE || is_first;
    server_view_report(&self->view, now, report->place, is_first || result.reason == UNSCORED_TELEPORT);
    timing.is_prompted = was_moved || result.is_jump;
    if (result.is_jump) {
        timing.excuse =
            excuse_either(timing.excuse, "it jumped, and may have found no footing for long");
    }
    timing.as_commanded = result.matched && !seen.is_ordered;
    timing.airborne = was_moved ? INFINITY : result.airborne;
    self->last_span = (player_span){timing.speed, timing.as_commanded, timing.is_prompted,
                                    result.is_jump, timing.airborne};
    follower_send_if(&self->follower, cadence_judge(&self->cadence, &timing,
                                                    &follower_lines(&self->follower)->finding));
    if (was_moved) {
        self->leash = (leash){0};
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

    follower_set_run_rate(&self->follower, run_rate_value(&self->rate));
    control_follow(self, moved, expected, seconds);
}

/* Its position is out of date, but its keys may still be the newest. */
static void take_overtaken(player *self, const client_report *report, double now) {
    if (report->has_place) {
        line_writer_add_unscored(follower_lines(&self->follower), self->follower.id, CAUSE_CLIENT,
                                 UNSCORED_STALE_SEQUENCE, &report->place);
        report_log_add(&self->reports, now, report->place);
    }
    if (report->kind == REPORT_KEYS && is_before(self->keys_order, report->order)) {
        keys_obey(self, report, now);
    }
    self->follower.is_falling |= report->kind == REPORT_JUMP;
    follower_expect_delay(&self->follower, now);
}

void player_report(player *self, const client_report *report, bool is_late) {
    double now = follower_now(&self->follower);
    /* Retail packs the actions of one datagram in any order. */
    bool is_shuffled = is_late || now == self->report_time;
    self->report_time = now;
    if (self->has_report && is_shuffled && is_before(report->order, self->order)) {
        take_overtaken(self, report, now);
        return;
    }
    /* A character's first report is made in the air. */
    bool is_new_login = now - self->timer_start > NEW_LOGIN &&
                        (report->stamps.instance != self->stamps.instance ||
                         (!report->on_ground && is_before(report->order, self->order)));
    if (self->has_report && is_new_login) {
        self->relocation = (player_relocation){UNSCORED_TELEPORT, true, report->place};
        self->has_server_stamps = self->has_server_position = false;
    } else if (self->has_report) {
        check_counters(self, report, now);
    }
    if (report->has_place) {
        see_position(self, report, now);
    } else {
        predictor_advance(&self->follower.predictor, now);
        self->cadence.has_last = false;
    }
    self->has_report = true;
    self->order = report->order;
    self->stamps = report->stamps;
    if (report->kind == REPORT_KEYS) {
        keys_obey(self, report, now);
    } else if (report->kind == REPORT_JUMP) {
        keys_jump(self, report, now);
    }
}
