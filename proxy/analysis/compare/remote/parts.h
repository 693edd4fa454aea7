/* Inside remote/: what reading motions and reading positions share. */
#pragma once

#include "proxy/analysis/compare/remote/remote.h"

/* Seconds within which two messages come of one report: ACE sends them up to 16 ms apart. */
#define SAME_INSTANT (1.5 * TOLERANCE_TICK)

static inline bool remote_is_player(const remote *self) {
    return is_player_id(self->follower.id);
}

/* Whether a message is older than one already taken. */
bool remote_is_stale(uint16_t *latest, uint16_t sequence, bool is_late);

/* A new instance of the object counts its messages afresh. */
void remote_note_instance(remote *self, uint16_t instance);

void remote_obey(remote *self, const server_motion *update, double time);

/* Obeys the motion that was held back, if there is one. */
void remote_release_held(remote *self);

/* These are for the MoveTo or TurnTo in force. */
void remote_find_target(remote *self);
void remote_steer(remote *self);
