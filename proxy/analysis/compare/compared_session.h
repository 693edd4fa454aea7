/* Everything that the comparison keeps for one session, and which part of it a message is for. */
#pragma once

#include "proxy/analysis/compare/messages/message_checks.h"

/* Beyond this many moving objects, the one heard from longest ago is forgotten. */
enum { COMPARED_SESSION_MOST_REMOTES = 1024 };

/* It must stay where it was made. */
typedef struct compared_session {
    float run_rate; /* the user's, or 0 */
    bool runs_free;
    bool has_entered; /* a PlayerCreate has named the player */
    uint32_t rival;   /* another object that the last echo of a report was about, or 0 */
    position rival_place;
    scene scene;
    player player;
    id_map remotes;
    message_checks checks;
    id_map *players; /* every session that knows its player, by that id */
} compared_session;

void compared_session_init(compared_session *self, scene_data *data, line_writer *out,
                           id_map *players, float run_rate, bool runs_free);
void compared_session_free(compared_session *self);

/* Takes the message or transport event of the line writer's moment. */
void compared_session_accept(compared_session *self, const event *happened);

/* Judges all that was waiting for more. */
void compared_session_finish(compared_session *self);
