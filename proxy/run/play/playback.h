/* Runs one side of a recording on UDP sockets, as a live source: what it sends and receives is
 * shown and recorded like the proxy's traffic. */
#pragma once

#include "proxy/run/pipeline/pipeline.h"
#include "proxy/run/play/as_client.h"
#include "proxy/run/play/as_server.h"
#include "proxy/show/tui/tui.h"
#include "proxy/traffic/relay/allow_list.h"

typedef struct playback playback;

/* These borrow what their settings point to. */

/* Binds two ports. Port 0 asks for a free pair, which is written back. `server->controls` is set
 * here. */
playback *playback_as_server(const as_server *server, endpoint *listen, const allow_list *allowed,
                             failure *why);

/* It hears no host but the server. */
playback *playback_as_client(const as_client_settings *client, failure *why);

void playback_destroy(playback *self); /* accepts NULL */

typedef struct playback_settings {
    double speed;
    rewriter *editing; /* or NULL */
    pipeline *judge;   /* or NULL; it is fed every datagram, on the source's thread */
    bool takes_keys;   /* os_keys_begin has succeeded */
    const tui *screen; /* or NULL; if there is one, it has the keys */
} playback_settings;

live_source playback_source(playback *self, playback_settings settings);
