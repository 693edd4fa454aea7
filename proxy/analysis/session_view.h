/* Everything that the comparison keeps for one session, and which part of it a message is for. */
#pragma once

#include "proxy/analysis/player/player.h"

/* Beyond this many moving objects, the one heard from longest ago is forgotten. */
enum { SESSION_VIEW_MOST_REMOTES = 1024 };

/* It must stay where it was made. */
typedef struct session_view {
    float run_rate; /* the user's, or 0 */
    bool runs_free;
    scene scene;
    player player;
    id_map remotes;
} session_view;

void session_view_init(session_view *self, atlas *maps, outlet *out, float run_rate,
                       bool runs_free);
void session_view_free(session_view *self);

/* Takes the message of the outlet's moment. */
void session_view_accept(session_view *self, const message *received);
