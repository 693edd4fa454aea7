#include "proxy/game/retail/retail.h"

#define DUAL_WIELD_COMBAT 0x80000046U
#define LEAST_JUMP_EXTENT 0.001

static bool is_same_key(motion_raw_slot a, motion_raw_slot b) {
    float a_speed = a.speed != 0.0F ? a.speed : 1.0F;
    float b_speed = b.speed != 0.0F ? b.speed : 1.0F;
    return a.command == b.command &&
           (a.command == MOTION_NONE || (a.hold == b.hold && a_speed == b_speed));
}

static motion_command stance_of(const motion_raw *keys) {
    return keys->style != MOTION_NONE ? keys->style : MOTION_NON_COMBAT;
}

bool retail_is_key_event(const motion_raw *before, const motion_raw *after) {
    return stance_of(before) != stance_of(after) || !is_same_key(before->forward, after->forward) ||
           !is_same_key(before->sidestep, after->sidestep) ||
           !is_same_key(before->turn, after->turn);
}

float retail_jump_extent(double seconds_held, motion_command style) {
    double seconds_to_fill = style == DUAL_WIELD_COMBAT ? 0.8 : 1.0;
    return (float)fmin(fmax(seconds_held / seconds_to_fill, LEAST_JUMP_EXTENT), 1.0);
}

static client_report report_of(report_kind kind, const body *player) {
    bool on_ground = kind == REPORT_JUMP || body_is_on_ground(player);
    return (client_report){kind, .has_place = true, .place = player->place, .on_ground = on_ground};
}

client_report retail_report_keys(retail_client *self, const body *player, double now) {
    client_report report = report_of(REPORT_KEYS, player);
    report.keys = player->keys;
    report.has_turn_speed = player->keys.turn.speed != 1.0F;
    report.long_jump = player->long_jump;
    self->reported_at = now;
    return report;
}

client_report retail_report_jump(const body *player, float extent) {
    client_report report = report_of(REPORT_JUMP, player);
    report.extent = extent;
    report.velocity = motion_launch_velocity(&player->motion, player->def.run_rate);
    report.velocity.z = player->velocity.z;
    return report;
}

bool retail_report_position(retail_client *self, const body *player, double now,
                            client_report *report) {
    plane ground = player->footing.ground;
    frame pose = player->place.frame;
    frame before = self->place.frame;
    bool has_new_footing = player->place.cell != self->place.cell ||
                           vec3_distance(ground.normal, self->ground.normal) > PHYSICS_EPSILON ||
                           fabsf(ground.d - self->ground.d) > PHYSICS_EPSILON;
    bool has_moved = !vec3_equal(pose.origin, before.origin) ||
                     pose.rotation.w != before.rotation.w || pose.rotation.z != before.rotation.z;
    bool is_overdue = has_moved && now - self->reported_at > RETAIL_REPORT_INTERVAL;
    if (!body_is_on_ground(player) || !(self->was_forced || is_overdue || has_new_footing)) {
        return false;
    }
    *self = (retail_client){now, player->place, ground, false};
    *report = report_of(REPORT_POSITION, player);
    return true;
}
