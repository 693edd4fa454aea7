#include "proxy/game/script/pose_line.h"

#include "proxy/support/base/json.h"

enum { TIME_DECIMALS = 7 };

static double seconds_played(const script_player *player) {
    return player->tick * player->script->tick;
}

static bool is_on_steep_face(const body *mover) {
    return mover->footing.contact && !mover->footing.walkable;
}

static bool was_refused(const body_report *report) {
    return report->status != SWEEP_DONE && report->status != SWEEP_STILL;
}

/* Adding zero turns -0 into 0. */
static void add_number(text *out, const char *key, float value) {
    json_f32(out, key, value + 0.0F);
}

void pose_line_add_json(text *out, const script_player *player) {
    const body *mover = &player->body;
    json_open(out, NULL, '{');
    json_integer(out, "k", player->tick);
    json_rounded(out, "t", seconds_played(player), TIME_DECIMALS);
    json_id(out, "cell", mover->place.cell);
    add_number(out, "x", mover->place.frame.origin.x);
    add_number(out, "y", mover->place.frame.origin.y);
    add_number(out, "z", mover->place.frame.origin.z);
    add_number(out, "heading", position_heading(mover->place));
    json_integer(out, "ground", body_is_on_ground(mover));
    if (is_on_steep_face(mover)) {
        json_integer(out, "steep", 1);
    }
    if (!vec3_is_zero(mover->velocity)) {
        json_open(out, "v", '[');
        add_number(out, NULL, mover->velocity.x);
        add_number(out, NULL, mover->velocity.y);
        add_number(out, NULL, mover->velocity.z);
        text_add_char(out, ']');
    }
    if (was_refused(&player->report)) {
        json_integer(out, "refused", 1);
    }
    if (player->was_placed) {
        json_integer(out, "placed", 1);
    }
    text_add(out, "}\n");
}

void pose_line_add_titles(text *out) {
    text_printf(out, "%6s %8s  %-10s %9s %9s %9s %8s %7s  %s\n", "k", "t", "cell", "x", "y", "z",
                "heading", "speed", "on");
}

static const char *footing_name(const body *mover) {
    if (body_is_on_ground(mover)) {
        return "ground";
    }
    return is_on_steep_face(mover) ? "steep" : "air";
}

static void add_event(text *out, const script_player *player) {
    const body_report *report = &player->report;
    sweep_shape shape = player->body.struck;
    if (report->landed) {
        text_add(out, ", landed");
    } else if (report->obstructed) {
        text_printf(out, ", %s %s", was_refused(report) ? "pressed against" : "hit",
                    sweep_shape_kind_name(shape.kind));
        if (shape.model != 0) {
            text_printf(out, " 0x%08X", (unsigned)shape.model);
        }
    } else if (was_refused(report)) {
        text_printf(out, ", not moved: %s", sweep_status_name(report->status));
    }
}

void pose_line_add_row(text *out, const script_player *player) {
    const body *mover = &player->body;
    vec3 origin = mover->place.frame.origin;
    text_printf(out, "%6u %8.3f  0x%08X %9.4f %9.4f %9.4f %8.2f %7.2f  %s", (unsigned)player->tick,
                seconds_played(player), (unsigned)mover->place.cell, origin.x, origin.y, origin.z,
                position_heading(mover->place), player->report.travelled / player->script->tick,
                footing_name(mover));
    add_event(out, player);
    text_add_char(out, '\n');
}
