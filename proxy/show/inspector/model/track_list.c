#include "proxy/show/inspector/model/track_list.h"

#include <stdlib.h>

#include "proxy/support/base/json.h"
#include "proxy/support/base/memory.h"

static uint64_t key_of(uint32_t session, uint32_t object) {
    return (uint64_t)session << 32 | object;
}

static bool has_session(const track_list *self, uint32_t session) {
    return self->sessions[session / 8] >> session % 8 & 1;
}

static void note_session(track_list *self, uint32_t session) {
    if (session > self->last_session) {
        self->last_session = session;
    }
    if (session > 0 && session < TRACK_LIST_SESSION_LIMIT && !has_session(self, session)) {
        self->sessions[session / 8] |= (uint8_t)(1 << session % 8);
        self->revision++;
    }
}

static track_entry *give_name(track_list *self, track_entry *entry, const char *name) {
    size_t size = strnlen(name, TRACK_LIST_NAME_LIMIT);
    entry = memory_resize(entry, 1, sizeof *entry + size + 1);
    memcpy(entry->name, name, size);
    entry->name[size] = '\0';
    id_map_put(&self->entries, key_of(entry->session, entry->object), entry);
    self->revision += entry->has_records;
    return entry;
}

static track_entry *add_entry(track_list *self, uint32_t session, uint32_t object) {
    track_entry *entry = memory_new(1, sizeof *entry + 1);
    entry->number = (uint32_t)self->entries.count + 1;
    entry->session = session;
    entry->object = object;
    id_map_put(&self->entries, key_of(session, object), entry);
    return entry;
}

/* A client's movement is the player's, even in a capture that never says which object that is. */
static bool is_own_movement(const event *happened) {
    const message *said = happened->message;
    return said && said->type && said->type->is_movement && happened->direction == TO_SERVER;
}

/* Once the player's id is known, it carries on the track that was begun without one. */
static void adopt_unnamed_player(track_list *self, track_entry *player) {
    track_entry *unnamed = id_map_get(&self->entries, key_of(player->session, 0));
    if (unnamed && unnamed != player && !unnamed->is_adopted) {
        player->earlier = unnamed->number;
        player->has_records = true;
        unnamed->is_adopted = true;
    }
}

track_entry *track_list_note(track_list *self, uint32_t session, const event *happened) {
    note_session(self, session);
    bool is_own = is_own_movement(happened);
    track_entry *entry = id_map_get(&self->entries, key_of(session, happened->object));
    if (!happened->object && !is_own) {
        bool is_scored = happened->type == EVENT_SAMPLE || happened->type == EVENT_UNSCORED ||
                         happened->type == EVENT_FINDING;
        return is_scored ? entry : NULL;
    }
    if (!entry && self->entries.count == TRACK_LIST_OBJECT_LIMIT) {
        return NULL;
    }
    entry = entry ? entry : add_entry(self, session, happened->object);
    const known_object *known = object_table_find(happened->objects, happened->object);
    if (known && known->name && known->name[0] && !entry->name[0]) {
        entry = give_name(self, entry, known->name);
    }
    if (!entry->is_player && (is_own || (known && known->is_player))) {
        entry->is_player = true;
        adopt_unnamed_player(self, entry);
        self->revision++;
    }
    return entry;
}

void track_list_note_records(track_list *self, track_entry *entry) {
    self->revision += !entry->has_records;
    entry->has_records = true;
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

void track_list_json(const track_list *self, text *out) {
    json_open(out, "sessions", '[');
    for (uint32_t session = 1; session <= self->last_session && session < TRACK_LIST_SESSION_LIMIT;
         session++) {
        if (has_session(self, session)) {
            json_integer(out, NULL, session);
        }
    }
    text_add_char(out, ']');
    json_open(out, "tracks", '[');
    for (size_t slot = 0; slot < self->entries.capacity; slot++) {
        const track_entry *entry = self->entries.slots[slot].value;
        if (entry && entry->has_records && !entry->is_adopted) {
            add_track(entry, out);
        }
    }
    text_add_char(out, ']');
}

void track_list_free(track_list *self) {
    for (size_t slot = 0; slot < self->entries.capacity; slot++) {
        free(self->entries.slots[slot].value);
    }
    id_map_free(&self->entries);
}
