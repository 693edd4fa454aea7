/* Works the player's body by the keys that its client reports. Private to the player. */
#pragma once

#include "proxy/analysis/compare/player/player.h"

#define KEYS_STEADY_SPAN (5.0 * TOLERANCE_TIMING) /* seconds over which a pace can be read */

void keys_press(player *self, const motion_raw *keys);

/* Keys do nothing in portal space. They act from when the server shows the body again. */
void keys_leave_portal(player *self);

void keys_jump(player *self, const client_report *report, double now);

/* Puts the body in the cycle that these keys lead to. */
void keys_press_long_ago(player *self, const motion_raw *keys);

bool keys_are_down(const motion_raw *keys);

/* Whether the forward slot holds sitting, an emote or the like. */
bool keys_hold_posture(const motion_raw *keys);

/* Whether the turn is at a speed of its own, which changes with no report. */
bool keys_turn_by_mouse(const motion_raw *keys);

motion_raw keys_running_ahead(const player *self);

/* The pace that the body would keep with these keys, and its speed in metres a second. */
gait_drive keys_drive(const player *self, const motion_raw *keys);
float keys_speed(const player *self, const motion_raw *keys);
