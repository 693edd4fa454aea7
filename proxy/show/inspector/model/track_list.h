/* The sessions and objects that events have been about. Each object is a track, which the page's
 * picker offers. Starts zeroed. */
#pragma once

#include "proxy/events/timeline/event.h"
#include "proxy/support/base/id_map.h"
#include "proxy/support/base/text.h"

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
    bool has_moved;
    bool is_adopted; /* it is another's `earlier` */
    char name[];     /* the first that it was given, or empty */
} track_entry;

typedef struct track_session {
    bool is_seen;
    bool has_ended;
    int64_t from, to; /* on the axis */
    const char *file; /* or NULL */
} track_session;

typedef struct track_list {
    id_map entries;
    track_session *sessions; /* by number */
    size_t session_count, session_capacity;
    uint32_t last_session;
    uint32_t revision; /* rises whenever track_list_json would change */
    bool is_diff;      /* each session has one body, whatever its events call it */
} track_list;

static inline bool event_is_of_comparison(event_type type) {
    return type == EVENT_SAMPLE || type == EVENT_UNSCORED || type == EVENT_FINDING ||
           type == EVENT_REPEAT;
}

/* `file` is borrowed. */
void track_list_note_session(track_list *self, uint32_t session, const event *happened, int64_t at,
                             const char *file);
void track_list_end_sessions(track_list *self);

/* Notes the event's object, and returns the number of its track: 0 if it has none, or the list is
 * full. */
uint32_t track_list_note(track_list *self, uint32_t session, const event *happened);

const track_entry *track_list_find(const track_list *self, uint32_t session, uint32_t object);

/* Adds the members "sessions", "spans", "tracks" and "still". */
void track_list_json(const track_list *self, text *out);

void track_list_free(track_list *self);
