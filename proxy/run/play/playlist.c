#include "proxy/run/play/playlist.h"

#include <math.h>
#include <stdlib.h>

#include "proxy/run/offline/offline.h"
#include "proxy/support/base/id_map.h"
#include "proxy/support/base/memory.h"

enum { MEMORY_LIMIT = 1 << 30, LATE_REACH = 512 /* messages */ };

/* What is known of one login. */
typedef struct candidate {
    size_t messages;
    uint32_t player;
    char name[PLAYLIST_NAME_ROOM];
    bool has_clock;
    double server_clock;
} candidate;

typedef struct playlist_reading {
    playlist *into;
    uint32_t wanted_session, wanted_login;
    id_map logins;
    size_t bytes_held;
} playlist_reading;

static candidate *candidate_of(playlist_reading *self, uint32_t login) {
    candidate *found = id_map_get(&self->logins, login);
    if (!found) {
        found = memory_new(1, sizeof *found);
        id_map_put(&self->logins, login, found);
    }
    return found;
}

static void note_clock(void *context, const datagram *seen, const session_placement *where) {
    playlist_reading *self = context;
    candidate *login = candidate_of(self, where->login);
    self->wanted_login = where->session == self->wanted_session ? where->login : self->wanted_login;
    packet parsed;
    if (login->has_clock || packet_parse(&parsed, seen->bytes, seen->size) != PACKET_OK) {
        return;
    }
    byte_reader sync = packet_option(&parsed, PACKET_TIME_SYNC);
    double time = read_f64(&sync);
    login->has_clock = !sync.failed && isfinite(time);
    login->server_clock = login->has_clock ? time - (double)where->t / MICROSECONDS_PER_SECOND : 0;
}

/* Puts the last message, which was resent or overtaken, back where its sender had it. */
static void restore_order(cue_list *list) {
    cue late = list->items[list->count - 1];
    size_t place = list->count - 1;
    for (size_t i = place; i-- > 0 && list->count - i < LATE_REACH;) {
        const cue *each = &list->items[i];
        if (each->session == late.session && each->direction == late.direction &&
            each->sequence - late.sequence < LATE_REACH) {
            place = i;
        }
    }
    late.t = list->items[place].t;
    memmove(list->items + place + 1, list->items + place, (list->count - 1 - place) * sizeof late);
    list->items[place] = late;
}

static bool is_action(const cue *each) {
    return each->size >= 8 && load_u32(each->bytes) == OPCODE_GAME_ACTION;
}

/* Retail often packs the actions of one datagram last first. */
static void sort_last_action(cue_list *list) {
    cue last = list->items[list->count - 1];
    cue *place = &list->items[list->count - 1];
    for (; place > list->items && place[-1].packet == last.packet && is_action(place - 1) &&
           load_u32(place[-1].bytes + 4) > load_u32(last.bytes + 4);
         place--) {
        *place = place[-1];
    }
    *place = last;
}

static void note_player(candidate *login, const event *happened) {
    const known_object *known = object_table_find(happened->objects, happened->object);
    if (!known || !known->is_player) {
        return;
    }
    login->player = login->player ? login->player : known->id;
    if (known->name && known->id == login->player && login->name[0] == '\0') {
        snprintf(login->name, sizeof login->name, "%s", known->name);
        for (char *letter = login->name; *letter; letter++) {
            *letter = (char)((unsigned char)*letter < 0x80 ? *letter : '?');
        }
    }
}

static void keep_message(void *context, const event *happened) {
    playlist_reading *self = context;
    const message *decoded = happened->message;
    if (happened->type != EVENT_MESSAGE || decoded->size == 0 || self->bytes_held > MEMORY_LIMIT) {
        return;
    }
    candidate *login = candidate_of(self, happened->login);
    login->messages++;
    note_player(login, happened);
    if (self->wanted_session != 0 && self->wanted_login != 0 &&
        happened->login != self->wanted_login) {
        return;
    }
    cue_list *list = &self->into->messages;
    self->bytes_held += sizeof(cue) + decoded->size;
    cue *kept = cue_list_copy(list, &(cue){.t = happened->t,
                                           .type = decoded->type,
                                           .direction = happened->direction,
                                           .queue = happened->message_queue,
                                           .object = happened->object,
                                           .session = happened->session,
                                           .login = happened->login,
                                           .packet = happened->packet,
                                           .time = happened->time,
                                           .sequence = happened->message_sequence});
    kept->bytes = memory_copy(decoded->bytes, decoded->size);
    kept->size = decoded->size;
    if (happened->late) {
        restore_order(list);
    } else if (is_action(kept)) {
        sort_last_action(list);
    }
}

static uint32_t busiest_login(const playlist_reading *self, const char *path) {
    uint32_t best = 0;
    size_t most = 0;
    size_t count = 0;
    for (size_t i = 0; i < self->logins.capacity; i++) {
        const candidate *each = self->logins.slots[i].value;
        uint32_t login = (uint32_t)self->logins.slots[i].key;
        count += each && each->messages > 0;
        if (each && (each->messages > most || (each->messages == most && login < best))) {
            best = login;
            most = each->messages;
        }
    }
    if (count > 1) {
        notice("%s has %zu logins; taking the busiest, session %u", path, count, (unsigned)best);
    }
    return best;
}

static bool choose_login(playlist_reading *self, const playlist_request *request, failure *why) {
    if (self->bytes_held > MEMORY_LIMIT) {
        return fail(why, "%s has over 1 GiB of messages: narrow it with --session or --to",
                    request->path);
    }
    uint32_t chosen = request->session ? self->wanted_login : busiest_login(self, request->path);
    if (request->session && !chosen) {
        return fail(why, "%s has no session %u", request->path, (unsigned)request->session);
    }
    const candidate *login = candidate_of(self, chosen);
    playlist *into = self->into;
    into->player = login->player;
    into->server_clock = login->server_clock;
    memcpy(into->name, login->name, sizeof into->name);
    size_t kept = 0;
    for (size_t i = 0; i < into->messages.count; i++) {
        if (into->messages.items[i].login == chosen) {
            into->messages.items[kept++] = into->messages.items[i];
        } else {
            free(into->messages.items[i].bytes);
        }
    }
    into->messages.count = kept;
    return kept > 0 || fail(why, "%s has no message to play%s", request->path,
                            request->to ? " before --to" : "");
}

bool playlist_read(playlist *self, const playlist_request *request, failure *why) {
    *self = (playlist){.path = request->path, .messages.layouts = request->layouts};
    playlist_reading progress = {.into = self, .wanted_session = request->session};
    pipeline_settings settings = {.layouts = request->layouts,
                                  .server_port = request->server_port,
                                  .ignore_checksums = request->ignore_checksums,
                                  .to = request->to,
                                  .observer = {keep_message, &progress},
                                  .datagram_placed = note_clock,
                                  .placement_context = &progress};
    pipeline *events = offline_read(request->path, &settings, NULL, why);
    bool is_read = events && choose_login(&progress, request, why);
    pipeline_destroy(events);
    id_map_free_with_values(&progress.logins);
    return is_read;
}
