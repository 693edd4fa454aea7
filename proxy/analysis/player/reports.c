/* What the player's client says: its keys, its positions and its jumps. */
#include "physics/motion/rates.h"
#include "proxy/analysis/player/player.h"

/* Seconds. */
#define EARLY_REPORT 0.95  /* sooner than this, a tick prompted it and not the timer */
#define STEADY_SPAN 0.5    /* over which a pace can be read */
#define CROSSING_TIME 1.0  /* for which a report can cross the server's message on the wire */
#define NEW_LOGIN 3.0      /* that leaving the world and entering again takes, at the least */
#define STRAY_PATIENCE 0.2 /* by which an echo can seem to come before its report */

#define ARRIVAL_REACH                                                                              \
    10.0F                 /* metres from where the server put it, by which a body has gone there */
#define CHARGE_SPEED 1.5F /* the factor on running at which a server moves a body fastest */
#define SAME_PACE 0.1F    /* as a ratio */
#define UNDER_WAY 0.6F    /* of a pace, by which a body is taken to be in that cycle */
#define STRAIGHT_ON 2.0F  /* degrees between heading and travel */
#define SAME_JUMP 0.05    /* as a ratio of launch speeds */

static outlet *outlet_of(const player *self) {
    return self->follower.scene->out;
}

static const body *body_of(const player *self) {
    return &self->follower.predictor.course.body;
}

static void send_if(const player *self, bool found) {
    if (found) {
        outlet_finding(outlet_of(self), self->follower.id);
    }
}

void player_init(player *self, scene *stage, float run_rate, bool runs_free) {
    *self = (player){
        .rate = {.source = run_rate > 0.0F ? RATE_FROM_USER : RATE_UNKNOWN, .value = run_rate}};
    body_def def;
    self->has_known_gait = scene_describe_body(stage, 0, &def);
    def.run_rate = run_rate_value(&self->rate);
    follower_init(&self->follower, stage, 0, &def, runs_free);
}

void player_become(player *self, uint32_t id) {
    outlet *out = outlet_of(self);
    if (self->follower.id == 0) {
        scoreboard_name_player(&out->scores, out->moment.session, id);
        scene_remove(self->follower.scene, 0);
    }
    body_def def;
    self->follower.id = id;
    self->has_known_gait = scene_describe_body(self->follower.scene, id, &def);
    follower_reshape(&self->follower, &def);
}

void player_lose_packets(player *self) {
    self->lost_packets = true;
    self->lost_keys = true;
}

void player_hand_over(player *self) {
    self->control.is_active = self->control.has_moved = true;
    self->control.is_idle = false;
}

void player_expire(player *self, double time) {
    send_if(self, cadence_expire(&self->cadence, time, &outlet_of(self)->finding));
    if (self->stray.is_waiting && time - self->stray.time > STRAY_PATIENCE) {
        player_settle_stray(self);
    }
}

/* ---- Keys ---- */

static void press(course *runner, const void *keys) {
    body_set_keys(&runner->body, keys);
}

static void press_long_ago(course *runner, const void *keys) {
    body_set_keys(&runner->body, keys);
    gait_drop_links(&runner->body.gait);
}

static gait_drive drive_with(const player *self, const motion_raw *keys) {
    course trial = {.body = *body_of(self)};
    body_set_keys(&trial.body, keys);
    return course_drive(&trial);
}

static float speed_with(const player *self, const motion_raw *keys) {
    return vec3_length(drive_with(self, keys).velocity);
}

static motion_raw running_ahead(const player *self) {
    return (motion_raw){
        .hold = MOTION_HOLD_RUN, .style = self->keys.style, .forward.command = MOTION_WALK_FORWARD};
}

/* The keys take over a body that something unseen was moving. Its pace says which cycle it is in.
 */
static void take_over(player *self) {
    motion_raw was = running_ahead(self);
    if (self->speed < UNDER_WAY * speed_with(self, &was)) {
        was.hold = MOTION_HOLD_NONE;
    }
    if (self->speed < UNDER_WAY * speed_with(self, &was)) {
        was.forward.command = MOTION_NONE;
    }
    predictor_apply(&self->follower.predictor, press_long_ago, &was);
    if (self->control.has_moved) {
        /* Retail ends the server's order with a stop before it obeys the key. */
        predictor_apply(&self->follower.predictor, press, &(motion_raw){.style = was.style});
    }
}

static bool is_posture(motion_command forward) {
    return forward != MOTION_NONE && forward != MOTION_READY && forward != MOTION_WALK_FORWARD &&
           forward != MOTION_WALK_BACKWARDS && forward != MOTION_RUN_FORWARD;
}

static void obey_keys(player *self, const client_report *report, double now) {
    server_control *control = &self->control;
    const motion_raw *keys = &report->keys;
    bool has_crossed = control->is_active && now - control->since < CROSSING_TIME &&
                       stamp_is_newer(control->stamp, report->stamps.server_control);
    bool is_unseen = control->is_active || !self->has_keys;
    if (is_posture(self->keys.forward.command) ||
        (self->has_keys && self->keys.style != keys->style) ||
        (control->is_active && !control->is_idle) || (!self->has_keys && report->on_ground)) {
        follower_expect_delay(&self->follower, now);
    }
    self->keys = *keys;
    self->keys_order = report->order;
    self->keys_time = now;
    self->long_jump = report->long_jump;
    self->has_keys = true;
    self->lost_keys = false;
    self->may_slide |= keys->sidestep.command != MOTION_NONE && keys->turn.command != MOTION_NONE;
    if (has_crossed) {
        return;
    }
    if (is_unseen) {
        take_over(self);
    }
    control->is_active = false;
    follower_set_long_jump(&self->follower, report->long_jump);
    predictor_apply(&self->follower.predictor, press, keys);
    follower_act(&self->follower, now, &report->actions);
}

/* A key that was held all along takes the body back once the server's animations end. */
static void resume_held_keys(player *self, double seconds) {
    if (!self->control.is_active || !self->control.is_idle || seconds < STEADY_SPAN ||
        outlet_now(outlet_of(self)) - seconds < self->control.since) {
        return;
    }
    float held = speed_with(self, &self->keys);
    if (held > 0.0F && fabsf(self->speed - held) < SAME_PACE * held) {
        self->control.is_active = false;
        predictor_apply(&self->follower.predictor, press_long_ago, &self->keys);
    }
}

static bool slots_match(motion_raw_slot a, motion_raw_slot b) {
    return a.command == b.command && a.hold == b.hold && a.speed == b.speed;
}

static bool repeats_keys(const player *self, const client_report *report) {
    const motion_raw *keys = &report->keys;
    return report->kind == REPORT_KEYS && report->actions.count == 0 &&
           report->long_jump == self->long_jump && keys->hold == self->keys.hold &&
           keys->style == self->keys.style && slots_match(keys->forward, self->keys.forward) &&
           slots_match(keys->sidestep, self->keys.sidestep) &&
           slots_match(keys->turn, self->keys.turn);
}

/* ---- Jumps ---- */

/* Only a note: the formula for the Jump skill is in the game's files, and is assumed here. */
static void check_jump_speed(player *self, const client_report *report) {
    abilities able = character_abilities(&self->sheet);
    double expected = rates_jump_speed(able.jump, able.burden, report->extent);
    if (!self->sheet.is_known || !(expected > 0.0)) {
        return;
    }
    double ratio = report->velocity.z / expected;
    bool was_noted = self->jump_was_noted;
    self->jump_was_noted = fabs(ratio - 1.0) > SAME_JUMP;
    if (was_noted || !self->jump_was_noted) {
        return;
    }
    finding *out = &outlet_of(self)->finding;
    finding_start(out, FINDING_SPEED_MISMATCH, FINDING_NOTE, body_of(self)->place);
    finding_add_seconds(out, "since", outlet_now(outlet_of(self)));
    field_add_text(&out->tree, "slot", "jump");
    finding_add_ratio(out, "ratio", ratio);
    finding_add_ratio(out, "commanded_speed", expected);
    finding_add_ratio(out, "reported_speed", report->velocity.z);
    field_add_integer(&out->tree, "skill", able.jump);
    finding_add_ratio(out, "burden", able.burden);
    text_printf(&out->summary,
                "The jump left the ground at %.2f m/s, where a Jump skill of %u and a burden of "
                "%.2f give %.2f. Check how the client works out the skill and the jump's height.",
                (double)report->velocity.z, able.jump, (double)able.burden, expected);
    send_if(self, true);
}

static void jump(player *self, const client_report *report, double now) {
    self->long_jump = false;
    if (vec3_is_zero(report->velocity)) {
        follower_set_long_jump(&self->follower, false);
        return;
    }
    check_jump_speed(self, report);
    quaternion facing = body_of(self)->place.frame.rotation;
    follower_launch(&self->follower, now, quaternion_rotate(facing, report->velocity));
}

/* ---- Counters ---- */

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
    regression seen = {NULL, self->order, report->order, true, report->place};
    if ((int32_t)(report->order - self->order) < 0) {
        seen.counter = "order_sequence";
    }
    for (size_t i = 0; i < sizeof counters / sizeof *counters && !seen.counter; i++) {
        if (stamp_is_newer(counters[i].from, counters[i].to)) {
            seen =
                (regression){counters[i].name, counters[i].from, counters[i].to, true, seen.place};
        }
    }
    if (seen.counter) {
        send_if(self, sequence_judge(&self->regressions, now, &seen, &outlet_of(self)->finding));
    }
}

/* ---- Positions ---- */

/* Until the client takes up a relocation, it goes on reporting from where it was. */
static unscored_reason follow_relocation(player *self, const client_report *report) {
    relocation *moved = &self->relocation;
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
        *moved = (relocation){0};
        return taken;
    }
    unscored_reason pending = moved->reason;
    moved->reason = moved->has_place ? pending : SCORED;
    return pending == SCORED ? SCORED : UNSCORED_STALE_SEQUENCE;
}

static bool needs_run_rate(const player *self) {
    motion_state slow = motion_interpret(&self->keys, 1.0F);
    motion_state fast = motion_interpret(&self->keys, 2.0F);
    return slow.forward.speed != fast.forward.speed || slow.sidestep.speed != fast.sidestep.speed;
}

static unscored_reason find_reason(player *self, const client_report *report) {
    unscored_reason relocated = follow_relocation(self, report);
    if (relocated != SCORED) {
        return relocated;
    }
    if (self->control.is_active ||
        (self->has_report && report->stamps.server_control != self->stamps.server_control &&
         stamp_is_newer(report->stamps.server_control, self->control.stamp))) {
        return UNSCORED_SERVER_CONTROL;
    }
    if (self->lost_packets) {
        return UNSCORED_LOST_PACKETS;
    }
    if (!self->has_keys) {
        return UNSCORED_MOTION_UNKNOWN;
    }
    return self->rate.source == RATE_UNKNOWN && needs_run_rate(self) ? UNSCORED_RUN_RATE_UNKNOWN
                                                                     : SCORED;
}

static const char *find_doubt(const player *self) {
    if (self->lost_keys) {
        return "some of the client's datagrams were not seen";
    }
    return self->may_slide ? "retail goes on sliding after a sidestep and a turn are held together"
                           : NULL;
}

static const char *find_pace_doubt(const player *self) {
    const body *mover = body_of(self);
    if (!self->has_known_gait) {
        return "this body's gait is not the human's, and needs --dat";
    }
    if (!self->follower.predictor.world && mover->motion.style != MOTION_NON_COMBAT) {
        return "the speeds of combat stances are not known without --dat";
    }
    return needs_run_rate(self) ? run_rate_doubt(&self->rate) : NULL;
}

/* What else the body's speed may have been with no word on the wire. */
static void add_other_paces(const player *self, sighting *seen) {
    gait_drive held = course_drive(&self->follower.predictor.course);
    float speed = vec3_length(held.velocity);
    if (speed == 0.0F && held.omega == 0.0F) {
        return;
    }
    motion_raw toggled = self->keys;
    toggled.hold = toggled.hold == MOTION_HOLD_RUN ? MOTION_HOLD_NONE : MOTION_HOLD_RUN;
    gait_drive other = drive_with(self, &toggled);
    seen->toggled_speed = speed > 0.0F ? vec3_length(other.velocity) / speed : 0.0F;
    seen->toggled_turn = held.omega != 0.0F ? other.omega / held.omega : 0.0F;
}

/* Before its timer is due, retail sends a position on the tick that brings a new cell or plane. */
static fix fix_of(player *self, const client_report *report, double now) {
    const fix *last = &self->follower.predictor.last;
    bool is_prompted = report->kind == REPORT_POSITION && now - self->timer_start < EARLY_REPORT;
    return (fix){.time = now,
                 .place = report->place,
                 .on_ground = report->on_ground,
                 .phase = tick_tracker_see(&self->ticks, now, is_prompted),
                 .new_plane = is_prompted && report->place.cell == last->place.cell};
}

static sighting sight(player *self, const client_report *report, double now, vec3 moved) {
    const motion_raw_slot *turn = &self->keys.turn;
    sighting seen = {
        .fix = fix_of(self, report, now),
        .reason = find_reason(self, report),
        .is_controlled = self->control.is_active && !self->control.has_moved &&
                         speed_with(self, &self->keys) == 0.0F,
        .is_mouse_turn = turn->command != MOTION_NONE &&
                         (turn->hold != MOTION_HOLD_UNSET || turn->speed != 1.0F),
        .starts_turn = report->keys.turn.command != MOTION_NONE,
        .leash_loss = leash_pay_out(&self->leash, self->follower.predictor.last.time, now,
                                    vec3_length(moved), cell_is_indoor(report->place.cell)),
        .doubt = find_doubt(self),
        .pace_doubt = find_pace_doubt(self),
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
    if (self->rate.source <= RATE_FROM_REPORTS && was_running && seconds > STEADY_SPAN &&
        fabsf(off_course) < STRAIGHT_ON) {
        run_rate_observe(&self->rate, vec3_length(vec3_horizontal(moved)) / mover->def.scale,
                         seconds);
    }
}

/* The most that the body was told to move, in metres a second. */
static float commanded_speed(const player *self) {
    motion_raw run = running_ahead(self);
    if (self->rate.source == RATE_UNKNOWN && (needs_run_rate(self) || self->control.is_active)) {
        return MOTION_RUN_SPEED * rates_run_by_ace(UINT32_MAX, 0.0F);
    }
    if (self->control.is_active) {
        return CHARGE_SPEED * speed_with(self, &run);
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
                             .repeats_keys = repeats_keys(self, report),
                             .speed = commanded_speed(self),
                             .doubt = self->lost_packets ? find_doubt(self) : NULL};

    sighting seen = sight(self, report, now, moved);
    learn_from_run(self, moved, seconds);
    verdict result = follower_see(&self->follower, &seen);

    bool was_moved = result.reason == UNSCORED_TELEPORT || result.reason == UNSCORED_FORCED ||
                     result.reason == UNSCORED_STALE_SEQUENCE || is_first;
    timing.is_prompted = was_moved || result.is_jump;
    timing.as_commanded = result.matched;
    timing.airborne = was_moved ? INFINITY : result.airborne;
    send_if(self, cadence_judge(&self->cadence, &timing, &outlet_of(self)->finding));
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
    resume_held_keys(self, seconds);
}

/* Its position is out of date, but its keys may still be the newest. */
static void take_overtaken(player *self, const client_report *report, double now) {
    if (report->has_place) {
        outlet_unscored(outlet_of(self), self->follower.id, CAUSE_CLIENT, UNSCORED_STALE_SEQUENCE,
                        &report->place);
        report_log_add(&self->reports, now, report->place);
    }
    if (report->kind == REPORT_KEYS && (int32_t)(report->order - self->keys_order) > 0) {
        obey_keys(self, report, now);
    }
    self->follower.is_falling |= report->kind == REPORT_JUMP;
    follower_expect_delay(&self->follower, now);
}

void player_report(player *self, const client_report *report, bool is_late) {
    double now = outlet_now(outlet_of(self));
    if (self->has_report && is_late && (int32_t)(report->order - self->order) < 0) {
        take_overtaken(self, report, now);
        return;
    }
    bool is_new_login =
        report->stamps.instance != self->stamps.instance && now - self->timer_start > NEW_LOGIN;
    if (self->has_report && is_new_login) {
        self->relocation = (relocation){UNSCORED_TELEPORT, true, report->place};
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
        obey_keys(self, report, now);
    } else if (report->kind == REPORT_JUMP) {
        jump(self, report, now);
    }
}
