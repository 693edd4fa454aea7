/* The server's hold on the player's body: its motions, walk-tos and turn-tos, and how the keys take
 * the body back. Private to the player. */
#pragma once

#include "proxy/analysis/compare/player/player.h"

/* Takes an UpdateMotion that is not autonomous. */
void control_begin(player *self, const server_motion *update);

/* Whether a MoveToState was sent before the client had the server's latest motion. That motion then
 * has the last word, and the keys wait for it to end. */
bool control_is_crossed(const player *self, const client_report *report);

/* The keys that wait have changed. */
void control_hold_keys(player *self);

/* A key is pressed. */
void control_end(player *self);

/* Brings the body into step with a span of `seconds` in which it `moved`, and was predicted to
 * travel `expected` metres. */
void control_follow(player *self, vec3 moved, float expected, double seconds);
