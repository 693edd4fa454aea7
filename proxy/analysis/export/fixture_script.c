#include "proxy/analysis/export/fixture_script.h"

#include "physics/constants.h"
#include "physics/motion/rates.h"
#include "proxy/game/script/command_json.h"
#include "proxy/support/base/datagram.h"
#include "proxy/support/base/json.h"

enum { HIGHEST_SKILL = 5000 };

#define SAME_SPEED 0.001F /* metres a second; a point of skill is worth more at any real level */

static int64_t tick_at(int64_t microseconds) {
    return (microseconds * PHYSICS_TICK_RATE + MICROSECONDS_PER_SECOND / 2) /
           MICROSECONDS_PER_SECOND;
}

void export_add_pose(text *out, position place, bool on_ground) {
    json_id(out, "cell", place.cell);
    json_f32(out, "x", place.frame.origin.x);
    json_f32(out, "y", place.frame.origin.y);
    json_f32(out, "z", place.frame.origin.z);
    json_f32(out, "heading", position_heading(place));
    json_integer(out, "ground", on_ground);
}

static void add_hold(text *out, const char *key, motion_hold hold) {
    if (hold != MOTION_HOLD_UNSET) {
        json_string(out, key, hold == MOTION_HOLD_RUN ? "Run" : "None");
    }
}

static void add_slot(text *out, const char *key, const char *hold_key, const char *speed_key,
                     motion_raw_slot slot) {
    if (slot.command == MOTION_NONE || slot.command == MOTION_READY) {
        return;
    }
    json_command(out, key, slot.command);
    add_hold(out, hold_key, slot.hold);
    if (slot.speed != 0.0F && slot.speed != 1.0F && isfinite(slot.speed)) {
        json_f32(out, speed_key,
                 fminf(fmaxf(slot.speed, -MOTION_FACTOR_LIMIT), MOTION_FACTOR_LIMIT));
    }
}

static void begin_line(fixture_script *self, export_moment when) {
    json_open(&self->lines, NULL, '{');
    json_integer(&self->lines, "k", tick_at(when.t));
    json_seconds(&self->lines, "t", when.t);
    json_integer(&self->lines, "packet", (int64_t)when.packet);
    self->count++;
}

static void add_keys(fixture_script *self, export_moment when, const motion_raw *keys) {
    text *out = &self->lines;
    begin_line(self, when);
    json_open(out, "raw", '{');
    add_hold(out, "hold", keys->hold);
    if (keys->style != MOTION_NONE && keys->style != MOTION_NON_COMBAT) {
        json_id(out, "style", keys->style);
    }
    add_slot(out, "forward", "forward_hold", "forward_speed", keys->forward);
    add_slot(out, "sidestep", "sidestep_hold", "sidestep_speed", keys->sidestep);
    add_slot(out, "turn", "turn_hold", "turn_speed", keys->turn);
    text_add(out, "}}\n");
}

static void add_charge(fixture_script *self, export_moment when) {
    begin_line(self, when);
    json_bool(&self->lines, "charge", true);
    text_add(&self->lines, "}\n");
}

static void add_jump(fixture_script *self, export_moment when, const client_report *jump) {
    const float extent = fminf(fmaxf(jump->extent, 0.0F), 1.0F);
    begin_line(self, when);
    json_f32(&self->lines, "jump", extent);
    json_open(&self->lines, "launch", '[');
    json_f32(&self->lines, NULL, jump->velocity.x);
    json_f32(&self->lines, NULL, jump->velocity.y);
    json_f32(&self->lines, NULL, jump->velocity.z);
    text_add(&self->lines, "]}\n");
    if (jump->velocity.z > self->jump_speed) {
        self->jump_speed = jump->velocity.z;
        self->jump_extent = extent;
    }
}

void fixture_script_add(fixture_script *self, export_moment when, const client_report *report,
                        const export_player *before) {
    const bool is_first = !self->has_start;
    if (is_first) {
        self->has_start = true;
        self->start = report->place;
        self->starts_on_ground = report->on_ground || report->kind == REPORT_JUMP;
    }
    const bool is_keys = report->kind == REPORT_KEYS;
    const bool charges = is_keys ? report->long_jump : before->is_charging;
    if (charges && (is_first || !before->is_charging)) {
        add_charge(self, when);
    }
    if (is_keys || is_first) {
        add_keys(self, when, is_keys ? &report->keys : &before->keys);
    }
    if (report->kind == REPORT_JUMP) {
        add_jump(self, when, report);
    }
}

/* The least skill at which a character with no burden jumps as the player did. */
static unsigned jump_skill_of(const fixture_script *self) {
    unsigned skill = 0;
    while (skill < HIGHEST_SKILL &&
           rates_jump_speed(skill, 0.0F, self->jump_extent) < self->jump_speed - SAME_SPEED) {
        skill++;
    }
    return skill;
}

void fixture_script_add_header(text *out, const fixture_script *self, const export_player *player,
                               int64_t ends, float run_rate) {
    json_open(out, NULL, '{');
    json_key(out, "tick");
    text_add_f64(out, 1.0 / PHYSICS_TICK_RATE);
    json_integer(out, "ticks", tick_at(ends) + 1);
    if (run_rate > 0.0F) {
        json_f32(out, "run_rate", run_rate);
    }
    if (self->jump_speed > 0.0F) {
        json_integer(out, "jump_skill", jump_skill_of(self));
    }
    if (player->setup != 0) {
        json_id(out, "setup", player->setup);
    }
    if (player->motion_table != 0) {
        json_id(out, "motion_table", player->motion_table);
    }
    json_open(out, "start", '{');
    export_add_pose(out, self->start, self->starts_on_ground);
    text_add(out, "}}\n");
}
