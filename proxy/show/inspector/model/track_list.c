#include "proxy/show/inspector/model/track_list.h"

#include <stdlib.h>

#include "proxy/support/base/json.h"
#include "proxy/support/base/memory.h"

static uint64_t key_of(uint32_t session, uint32_t object) {
    return (uint64_t)session << 32 | object;
}

void track_list_note_session(track_list *self, uint32_t session, const event *happened, int64_t at,
                             const char *file) {
    self->last_session = session > self->last_session ? session : self->last_session;
    if (session == 0 || session >= TRACK_LIST_SESSION_LIMIT) {
        return;
    }
    self->sessions =
        memory_grow(self->sessions, &self->session_capacity, session + 1, sizeof *self->sessions);
    while (self->session_count <= session) {
        self->sessions[self->session_count++] = (track_session){0};
    }
    track_session *noted = &self->sessions[session];
    if (!noted->is_seen) {
        *noted = (track_session){.is_seen = true, .from = at, .file = file};
        self->revision++;
    }
    /* A session may be given up long after its last datagram. */
    if (event_ends_session(happened)) {
        noted->has_ended = true;
        self->revision++;
    } else if (at > noted->to) {
        noted->to = at;
    }
}

void track_list_end_sessions(track_list *self) {
    for (size_t session = self->session_count; session > 0; session--) {
        self->sessions[session - 1].has_ended = true;
    }
    self->revision++;
}

static track_entry *give_name(track_list *self, track_entry *entry, const char *name) {
    size_t size = strnlen(name, TRACK_LIST_NAME_LIMIT);
    entry = memory_resize(entry, 1, sizeof *entry + size + 1);
    memcpy(entry->name, name, size);
    entry->name[size] = '\0';
    id_map_put(&self->entries, key_of(entry->session, entry->object), entry);
    self->revision++;
    return entry;
}

static track_entry *add_entry(track_list *self, uint32_t session, uint32_t object) {
    track_entry *entry = memory_new(1, sizeof *entry + 1);
    entry->number = (uint32_t)self->entries.count + 1;
    entry->session = session;
    entry->object = object;
    id_map_put(&self->entries, key_of(session, object), entry);
    self->revision++;
    return entry;
}

static bool is_movement(const event *happened) {
    const message *said = happened->message;
    return said && said->type && said->type->is_movement;
}

/* Once the player's id is known, it carries on the track that was begun without one. */
static void adopt_unnamed_player(track_list *self, track_entry *player) {
    track_entry *unnamed = id_map_get(&self->entries, key_of(player->session, 0));
    if (unnamed && unnamed != player && !unnamed->is_adopted) {
        player->earlier = unnamed->number;
        unnamed->is_adopted = true;
    }
}

uint32_t track_list_note(track_list *self, uint32_t session, const event *happened) {
    /* A client's movement is the player's, even if the capture never says which object that is. */
    bool is_own = self->is_diff || (is_movement(happened) && happened->direction == TO_SERVER);
    uint32_t object = self->is_diff ? 0 : happened->object;
    track_entry *entry = id_map_get(&self->entries, key_of(session, object));
    if (!object && !is_own) {
        return entry && event_is_of_comparison(happened->type) ? entry->number : 0;
    }
    if (!entry && self->entries.count == TRACK_LIST_OBJECT_LIMIT) {
        return 0;
    }
    entry = entry ? entry : add_entry(self, session, object);
    const known_object *known = object_table_find(happened->objects, happened->object);
    if (known && known->name && known->name[0] && !entry->name[0]) {
        entry = give_name(self, entry, known->name);
    }
    if (!entry->is_player && (is_own || (known && known->is_player))) {
        entry->is_player = true;
        adopt_unnamed_player(self, entry);
        self->revision++;
    }
    if (!entry->has_moved && (entry->is_player || is_movement(happened))) {
        entry->has_moved = true;
        self->revision++;
    }
    return entry->number;
}

const track_entry *track_list_find(const track_list *self, uint32_t session, uint32_t object) {
    return id_map_get(&self->entries, key_of(session, object));
}

static void add_track(const track_entry *entry, text *out) {
    json_open(out, NULL, '{');
    json_integer(out, "id", entry->number);
    json_integer(out, "earlier", entry->earlier);
    json_integer(out, "session", entry->session);
    json_id(out, "object", entry->object);
    json_string(out, "name", entry->name);
    json_bool(out, "player", entry->is_player);
    text_add_char(out, '}');
}

static void add_tracks(const track_list *self, const char *key, bool has_moved, text *out) {
    json_open(out, key, '[');
    for (size_t slot = 0; slot < self->entries.capacity; slot++) {
        const track_entry *entry = self->entries.slots[slot].value;
        if (entry && entry->has_moved == has_moved && !entry->is_adopted) {
            add_track(entry, out);
        }
    }
    text_add_char(out, ']');
}

static void add_span(const track_session *session, size_t number, text *out) {
    json_open(out, NULL, '{');
    json_integer(out, "session", (int64_t)number);
    json_string(out, "file", session->file ? session->file : "");
    json_seconds(out, "from", session->from);
    if (session->has_ended) {
        json_seconds(out, "to", session->to);
    }
    text_add_char(out, '}');
}

void track_list_json(const track_list *self, text *out) {
    text spans = {0};
    json_open(out, "sessions", '[');
    for (size_t number = 1; number < self->session_count; number++) {
        if (self->sessions[number].is_seen) {
            json_integer(out, NULL, (int64_t)number);
            add_span(&self->sessions[number], number, &spans);
        }
    }
    text_printf(out, "],\"spans\":[%s]", text_string(&spans));
    text_free(&spans);
    add_tracks(self, "tracks", true, out);
    add_tracks(self, "still", false, out);
}

void track_list_free(track_list *self) {
    for (size_t slot = 0; slot < self->entries.capacity; slot++) {
        free(self->entries.slots[slot].value);
    }
    id_map_free(&self->entries);
    free(self->sessions);
}
