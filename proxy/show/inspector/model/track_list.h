/* The sessions and objects that events have been about. An object that has moved is a track, which
 * the page's picker offers; of the others only the name is kept. Starts zeroed. */
#pragma once

#include "proxy/events/timeline/event.h"
#include "proxy/support/base/id_map.h"

/* Days of busy play meet a few hundred thousand objects, and a fraction of them move. */
enum {
    TRACK_LIST_OBJECT_LIMIT = 1 << 20,
    TRACK_LIST_SESSION_LIMIT = 1 << 16,
    TRACK_LIST_NAME_LIMIT = 256
};

typedef struct track_entry {
    uint32_t number;  /* from 1: the id of its track */
    uint32_t earlier; /* the player's track from before its id was known, or 0 */
    uint32_t session;
    uint32_t object;
    bool is_player;
    bool has_records;
    bool is_adopted; /* it is another's `earlier` */
    char name[];     /* the first that it was given, or empty */
} track_entry;

typedef struct track_list {
    id_map entries;
    uint8_t sessions[TRACK_LIST_SESSION_LIMIT / 8]; /* a bit for each that has had a row */
    uint32_t last_session;
    uint32_t revision; /* rises whenever track_list_json would change */
} track_list;

/* Notes the event's session and object, and returns the object's entry: NULL if it has none, or the
 * list is full. The entry is valid until the next call. */
track_entry *track_list_note(track_list *self, uint32_t session, const event *happened);
void track_list_note_records(track_list *self, track_entry *entry);

const track_entry *track_list_find(const track_list *self, uint32_t session, uint32_t object);

/* Adds the members "sessions" and "tracks". */
void track_list_json(const track_list *self, text *out);

void track_list_free(track_list *self);
