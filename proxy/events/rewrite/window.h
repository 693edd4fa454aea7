/* Edits a capture's messages in the datagrams where they lie. Datagrams wait in a window until
 * their messages are known, and leave in the order and with the times that they came with. */
#pragma once

#include "proxy/events/rewrite/splicer.h"

/* How far apart, in a capture's bytes, the pieces of one message may lie. */
enum { WINDOW_BYTES = 8 << 20 };

typedef struct window_settings {
    const catalogue *layouts;
    uint16_t server_port;
    /* Must give each message to the splicer. */
    void (*decide)(void *context, splicer *into, const event *happened);
    /* As in splicer_fallback, or NULL. */
    void (*fallback)(void *context, uint8_t *data, const fragment *piece, direction way);
    /* Is given every datagram, with the label that it came with. */
    void (*accept)(void *context, const datagram *edited, const session_placement *label);
    void *context;
} window_settings;

typedef struct edit_window edit_window;

edit_window *window_create(const window_settings *settings);

/* A `label` with a session says that the datagram is the game's. Without one the window works that
 * out, and lets other traffic through untouched. */
void window_feed(edit_window *self, const datagram *seen, session_placement label);

/* Lets out what is waiting, and frees the window. */
void window_close(edit_window *self);
