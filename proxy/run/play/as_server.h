/* Plays a server's cues to each of a host's clients, from the start. */
#pragma once

#include "proxy/run/play/pacer.h"
#include "proxy/run/sim/host.h"

/* What all the clients share. */
typedef struct as_server {
    const cue_list *cues;
    const pacer_controls *controls;
    double server_clock; /* as the playlist has it */
    bool follows;        /* the viewer's body is led along the recorded player's way */
} as_server;

host_game as_server_game(as_server *self);
