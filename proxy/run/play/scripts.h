/* Turns a playlist into the cues of one side. */
#pragma once

#include "proxy/run/play/playlist.h"

typedef struct server_script_request {
    int64_t from;
    playlist *lender; /* for --login, or NULL */
    bool follows;
} server_script_request;

/* `out` starts as an empty list. */
bool server_script_write(cue_list *out, playlist *recorded, const server_script_request *request,
                         failure *why);

enum { CLIENT_SCRIPT_DATA_FILES = 3 };

typedef struct client_script_request {
    int64_t from;
    bool teleports;
    const uint32_t *iterations; /* of the portal, cell and language files; or NULL */
} client_script_request;

/* `stay` gets where it starts. */
bool client_script_write(cue_list *out, playlist *recorded, const client_script_request *request,
                         playlist_stay *stay, failure *why);

/* "@teleloc ...", or nothing for a place that cannot be. The caller frees it. */
char *client_script_teleloc(wire_position place);
