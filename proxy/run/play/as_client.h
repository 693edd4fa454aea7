/* Logs in to a server and plays a client's cues, with that server's ids and stamps. It has no
 * socket and reads no clock. */
#pragma once

#include "proxy/run/play/pacer.h"
#include "proxy/run/play/playlist.h"
#include "proxy/run/sim/sink.h"

typedef struct as_client_settings {
    const cue_list *cues;
    playlist *recorded;
    playlist_stay stay;
    const char *account, *password; /* in Windows-1252 */
    const char *character;          /* UTF-8; NULL for the recorded name, or else the first */
    bool teleports;
    endpoint server; /* its login port */
} as_client_settings;

typedef struct as_client as_client;

/* It borrows what the arguments point to. */
as_client *as_client_create(const as_client_settings *settings, const pacer_controls *controls,
                            endpoint local, datagram_sink sink, int64_t now);
void as_client_destroy(as_client *self); /* accepts NULL */

void as_client_receive(as_client *self, const datagram *in, int64_t now);

/* Sends all that is due. False once it has left the server. */
bool as_client_run(as_client *self, int64_t now);

/* Leaves now. False if it had to give up. */
bool as_client_finish(as_client *self, failure *why);
