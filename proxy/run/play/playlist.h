/* The messages of one login in a recording, in both directions, whichever servers they crossed. */
#pragma once

#include "proxy/run/play/cue.h"
#include "proxy/support/base/failure.h"

enum { PLAYLIST_NAME_ROOM = 64 };

typedef struct playlist_request {
    const char *path;
    const catalogue *layouts;
    uint32_t session; /* 0 for the login with the most messages */
    int64_t to;       /* 0 for no end */
    uint16_t server_port;
    bool ignore_checksums;
} playlist_request;

typedef struct playlist {
    const char *path;
    cue_list messages;
    uint32_t player;               /* as far as the tracker could tell, or 0 */
    char name[PLAYLIST_NAME_ROOM]; /* likewise, or empty; in ASCII */
    double server_clock;           /* the server's time at `t` 0, in seconds */
} playlist;

/* The caller frees `messages`, also after a failure. */
bool playlist_read(playlist *self, const playlist_request *request, failure *why);

/* A time in the world, from entering to logging off, by indexes of messages. */
typedef struct playlist_stay {
    size_t begin, end;
    size_t start; /* where playing starts: `begin`, unless --from lies well after it */
    int64_t start_t;
    size_t body;           /* the player's own CreateObject; `end` if its entry was not captured */
    size_t login_complete; /* the one that finished entering; likewise */
    uint32_t player;
    bool has_place;
    wire_position place; /* of the player at `start` */
    wire_sequences sequences;
} playlist_stay;

/* The stay that holds `from`, or else the next. False if there is none. */
bool playlist_find_stay(playlist *self, int64_t from, playlist_stay *stay);
