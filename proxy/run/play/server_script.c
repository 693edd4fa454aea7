#include <stdlib.h>

#include "proxy/run/play/entry.h"
#include "proxy/run/play/made_up.h"
#include "proxy/run/play/scripts.h"
#include "proxy/support/base/memory.h"

/* Microseconds. A client that does not finish its teleports is not waited for without end. */
enum { TELEPORT_PATIENCE = 10000000, ECHO_REACH = 500000 };

enum { ECHO_SEARCH = 256 }; /* messages */

/* Answers to what the viewer has not asked, and patches, which would change its data files. */
static const char *const withheld_names[] = {
    "CharacterCreateResponse", "CharacterDeleteResponse", "DddBegin", "DddData", "DddError", NULL};

static void add_entering(cue_list *out) {
    cue_list_wait(out, "EnterWorldRequest", 0);
    cue_list_begin(out);
    cue_list_add(out, "EnterWorldServerReady");
    cue_list_wait(out, "EnterWorld", 0);
}

static void add_at_lobby(cue_list *out, const cue *each) {
    if (cue_is(each, "DddInterrogationResponse")) {
        cue_list_wait(out, each->type->name, 0);
    } else if (each->direction == TO_CLIENT && !cue_is_among(each, withheld_names)) {
        cue_list_copy(out, each)->t = out->t;
    }
}

static bool lists_player(cue_list *out, const cue *each, uint32_t player) {
    const field *characters = cue_is(each, "CharacterList")
                                  ? field_find(cue_list_decode(out, each).fields, "characters")
                                  : NULL;
    if (characters) {
        FIELD_EACH (character, characters) {
            if (field_integer(field_find(character, "character_id"), 0) == player) {
                return true;
            }
        }
    }
    return false;
}

/* Returns whether it is the recording's own. With a lender, that must be all that retail needs. */
static bool add_lobby(cue_list *out, const playlist *recorded, const playlist_stay *stay,
                      const playlist *lender) {
    const cue *items = recorded->messages.items;
    size_t end = 0;
    bool has_player = false;
    bool has_interrogation = false;
    for (; end < stay->begin && !cue_is(&items[end], "EnterWorldServerReady") &&
           !cue_is(&items[end], "CharacterLogOffResponse");
         end++) {
        has_player |= lists_player(out, &items[end], stay->player);
        has_interrogation |= cue_is(&items[end], "DddInterrogation");
    }
    if (!has_player || (lender && !has_interrogation)) {
        made_up_lobby(out, stay->player, entry_player_name(recorded, lender));
        return false;
    }
    for (size_t i = 0; i < end; i++) {
        add_at_lobby(out, &items[i]);
    }
    return true;
}

/* For --follow: a position from the server for a report that the recording has no answer to. */
static void add_missing_echo(cue_list *out, const cue_list *list, size_t index, uint32_t player) {
    const cue *report = &list->items[index];
    for (size_t i = index + 1;
         i < list->count && i < index + ECHO_SEARCH && list->items[i].t - report->t < ECHO_REACH;
         i++) {
        if (list->items[i].object == player && cue_is(&list->items[i], "UpdatePosition")) {
            return;
        }
    }
    wire_message sent;
    if (cue_list_read_movement(out, report, &sent) && sent.has_position &&
        sent.opcode != WIRE_JUMP) {
        wire_message update = wire_message_default(WIRE_UPDATE_POSITION);
        update.object_id = player;
        update.position = sent.position;
        update.contact = sent.contact;
        update.sequences = sent.sequences;
        update.flags = wire_position_flags(&update);
        cue_list_add_movement(out, &update);
    }
}

typedef struct progress {
    bool is_in_world;
    bool has_arrived; /* the client has had to say LoginComplete since entering */
    uint32_t player;
} progress;

static void add_from_client(cue_list *out, const cue_list *list, size_t index, progress *so_far,
                            bool follows) {
    const cue *each = &list->items[index];
    if (cue_is(each, "LoginComplete")) {
        cue_list_wait(out, "LoginComplete", so_far->has_arrived ? TELEPORT_PATIENCE : 0);
        so_far->has_arrived = true;
    } else if (follows && each->type && each->type->is_movement) {
        add_missing_echo(out, list, index, so_far->player);
    }
}

static void add_play(cue_list *out, const cue_list *list, const playlist_stay *stay,
                     bool has_arrived, bool follows) {
    progress so_far = {true, has_arrived, stay->player};
    out->is_prompt = !has_arrived;
    for (size_t i = stay->start; i < list->count; i++) {
        const cue *each = &list->items[i];
        bool is_replaced = stay->body == stay->end && i < stay->end &&
                           (cue_is(each, "PlayerCreate") || i == stay->login_complete);
        out->t = each->t;
        if (is_replaced || cue_is_among(each, withheld_names)) {
            continue;
        }
        if (cue_is(each, "EnterWorldServerReady")) {
            out->is_prompt = true;
            add_entering(out);
            so_far = (progress){true, false, so_far.player};
        } else if (each->direction == TO_SERVER) {
            add_from_client(out, list, i, &so_far, follows);
        } else {
            cue_list_copy(out, each);
            so_far.player = cue_is(each, "PlayerCreate") ? each->object : so_far.player;
            so_far.is_in_world &= !cue_is(each, "CharacterLogOffResponse");
            out->is_prompt = !so_far.is_in_world;
        }
    }
}

/* Turbine's servers send events out of order, and a client holds them until their turn. Here they
 * are numbered as they leave, so they must leave in that turn. */

typedef struct numbered {
    uint32_t order;
    size_t index;
    cue event;
} numbered;

static int by_order(const void *first, const void *second) {
    const numbered *a = first;
    const numbered *b = second;
    return a->order != b->order ? (a->order > b->order) - (a->order < b->order)
                                : (a->index > b->index) - (a->index < b->index);
}

/* Events that were made up or borrowed have no session, and stay where they are. */
static bool is_recorded_event(const cue *each) {
    return each->session != 0 && cue_has_envelope(each, OPCODE_GAME_EVENT);
}

static void sort_events(cue *items, size_t count) {
    numbered *events = memory_new(count + 1, sizeof *events);
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        if (is_recorded_event(&items[i])) {
            events[found++] = (numbered){load_u32(items[i].bytes + 8), i, items[i]};
        }
    }
    qsort(events, found, sizeof *events, by_order);
    for (size_t i = 0, next = 0; i < count; i++) {
        if (is_recorded_event(&items[i])) {
            cue slot = items[i];
            items[i] = events[next++].event;
            items[i].t = slot.t;
            items[i].is_prompt = slot.is_prompt;
        }
    }
    free(events);
}

static void sort_events_by_stay(cue_list *out) {
    for (size_t begin = 0, i = 1; i <= out->count; i++) {
        if (i == out->count || cue_is(&out->items[i], "EnterWorld") ||
            cue_is(&out->items[i], "CharacterLogOffResponse")) {
            sort_events(out->items + begin, i - begin);
            begin = i;
        }
    }
}

bool server_script_write(cue_list *out, playlist *recorded, const server_script_request *request,
                         failure *why) {
    const cue_list *list = &recorded->messages;
    playlist_stay stay;
    out->is_prompt = true;
    if (!playlist_find_stay(recorded, request->from, &stay)) {
        for (size_t i = 0; i < list->count && request->from == 0; i++) {
            add_at_lobby(out, &list->items[i]);
        }
        return out->count > 0 ||
               fail(why, "%s has no play%s", recorded->path,
                    request->from ? " from --from on" : ", and no message from a server");
    }
    out->t = stay.start_t;
    bool is_own_lobby = add_lobby(out, recorded, &stay, request->lender);
    add_entering(out);
    bool is_own_entry = stay.body < stay.end && stay.start == stay.begin;
    if (!is_own_entry && !entry_add(out, recorded, &stay, request->lender, why)) {
        return false;
    }
    if (is_own_entry && (!is_own_lobby || request->lender)) {
        entry_add_description(out, recorded, &stay, request->lender);
    }
    add_play(out, list, &stay, !is_own_entry, request->follows);
    sort_events_by_stay(out);
    return true;
}
