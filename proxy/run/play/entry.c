#include "proxy/run/play/entry.h"

#include <stdlib.h>

#include "proxy/run/play/made_up.h"
#include "proxy/run/play/patch.h"
#include "proxy/support/base/id_map.h"
#include "proxy/support/base/memory.h"

/* Where a capture with no position of the player's puts it: Holtburg. */
static const wire_position STAND_IN_PLACE = {0xA9B40019, 84.0F, 7.1F, 94.005F, 1, 0, 0, 0};

/* Of these, only an object's latest matters. */
static const char *const state_names[] = {"UpdatePosition", "UpdateMotion", "SetState",
                                          "ObjDescEvent", NULL};

/* What leaves nothing behind. */
static bool is_fleeting(const cue *each) {
    static const char *const names[] = {"Sound",
                                        "PlayScriptId",
                                        "PlayEffect",
                                        "PlayerTeleport",
                                        "VectorUpdate",
                                        "DeleteObject",
                                        "IdentifyObjectResponse",
                                        "ConfirmationRequest",
                                        NULL};
    static const char *const lasting_chat[] = {"SetTurbineChatChannels", "SetSquelchDb", NULL};
    if (!each->type || each->direction != TO_CLIENT) {
        return true;
    }
    const char *family = each->type->family;
    return cue_is_among(each, names) || strcmp(family, "combat.layout") == 0 ||
           strcmp(family, "patching.layout") == 0 || strcmp(family, "login.layout") == 0 ||
           (strcmp(family, "chat.layout") == 0 && !cue_is_among(each, lasting_chat));
}

const char *entry_player_name(const playlist *recorded, const playlist *lender) {
    return recorded->name[0]           ? recorded->name
           : lender && lender->name[0] ? lender->name
                                       : "Recorded Player";
}

static void place_player(cue_list *out, cue *created, const playlist_stay *stay) {
    const field *physics = field_find(cue_list_decode(out, created).fields, "physics");
    if (stay->has_place) {
        patch_position(created->bytes, field_find(physics, "position"), stay->place);
    }
    patch_integer(created->bytes, physics, "state", MADE_UP_PLAYER_STATE);
    patch_integer(created->bytes, physics, "instance_sequence", stay->sequences.instance);
    patch_integer(created->bytes, physics, "position_sequence", stay->sequences.position);
    patch_integer(created->bytes, physics, "teleport_sequence", stay->sequences.teleport);
    patch_integer(created->bytes, physics, "server_control_sequence",
                  stay->sequences.server_control);
    patch_integer(created->bytes, physics, "force_position_sequence",
                  stay->sequences.force_position);
}

/* Borrowing. */

static uint32_t swap_player(void *context, uint32_t id) {
    const uint32_t *from_and_to = context;
    return id == from_and_to[0] ? from_and_to[1] : id;
}

static cue *borrow(cue_list *out, const cue *original, uint32_t lender_player, uint32_t player) {
    cue *added = cue_list_copy(out, original);
    added->t = out->t;
    added->session = 0;
    message decoded = cue_list_decode(out, added);
    patch_ids(added->bytes, &decoded, swap_player, (uint32_t[]){lender_player, player});
    return added;
}

static const cue *find_description(const playlist *list, const playlist_stay *stay) {
    for (size_t i = stay->begin; i < stay->end; i++) {
        if (cue_is(&list->messages.items[i], "PlayerDescription")) {
            return &list->messages.items[i];
        }
    }
    return NULL;
}

void entry_add_description(cue_list *out, const playlist *recorded, const playlist_stay *stay,
                           playlist *lender) {
    if (find_description(recorded, stay)) {
        return;
    }
    playlist_stay lent;
    const cue *description =
        lender && playlist_find_stay(lender, 0, &lent) ? find_description(lender, &lent) : NULL;
    if (description) {
        borrow(out, description, lent.player, stay->player);
    } else {
        made_up_description(out, stay->player);
    }
}

/* The lender's character and what it carries, but not its surroundings. */
static bool borrow_player(cue_list *out, playlist *lender, const playlist_stay *stay,
                          failure *why) {
    playlist_stay lent;
    if (!playlist_find_stay(lender, 0, &lent) || lent.body == lent.end) {
        return fail(why, "--login: %s does not show a character entering the world", lender->path);
    }
    size_t end = lent.login_complete < lent.end ? lent.login_complete : lent.body + 1;
    for (size_t i = lent.begin; i < end; i++) {
        const cue *each = &lender->messages.items[i];
        wire_message created;
        bool is_carried = cue_is(each, "CreateObject") &&
                          cue_list_read_movement(out, each, &created) && !created.has_position;
        if (i == lent.body) {
            place_player(out, borrow(out, each, lent.player, stay->player), stay);
        } else if (is_carried || cue_is(each, "PlayerCreate") || cue_is(each, "ViewContents")) {
            borrow(out, each, lent.player, stay->player);
        }
    }
    return true;
}

/* Catching up. */

/* Indexes are from 1, and 0 for none. */
typedef struct thing {
    size_t reset; /* its last CreateObject or DeleteObject */
    size_t latest[COUNT_OF(state_names)];
    bool is_met, has_place;
    wire_position place;
    wire_sequences sequences;
} thing;

static thing *thing_of(id_map *things, uint32_t id) {
    thing *found = id_map_get(things, id);
    if (!found) {
        found = memory_new(1, sizeof *found);
        id_map_put(things, id, found);
    }
    return found;
}

static size_t state_index(const cue *each) {
    size_t index = 0;
    while (state_names[index] && !cue_is(each, state_names[index])) {
        index++;
    }
    return index;
}

static void note_place(cue_list *out, thing *which, const cue *each) {
    wire_message update;
    if (cue_is(each, "UpdatePosition") && cue_list_read_movement(out, each, &update)) {
        which->has_place = true;
        which->place = update.position;
        which->sequences = update.sequences;
        which->sequences.position--;
    }
}

static void survey(cue_list *out, id_map *things, const cue_list *list, const playlist_stay *stay) {
    for (size_t i = stay->begin; i < stay->end; i++) {
        const cue *each = &list->items[i];
        if (each->direction != TO_CLIENT || each->object == 0) {
            continue;
        }
        thing *which = thing_of(things, each->object);
        bool is_reset = cue_is(each, "CreateObject") || cue_is(each, "DeleteObject");
        if (i >= stay->start) {
            if (!which->has_place && !which->is_met) {
                note_place(out, which, each);
            }
            which->is_met |= is_reset;
        } else if (is_reset) {
            *which = (thing){.reset = i + 1, .is_met = true};
        } else {
            which->latest[state_index(each)] = i + 1;
            note_place(out, which, each);
        }
    }
}

static bool still_matters(const thing *which, const cue *each, size_t index,
                          const playlist_stay *stay) {
    size_t state = state_index(each);
    if (state_names[state] && which->latest[state] != index + 1) {
        return false;
    }
    if (each->object != stay->player) {
        return each->type->envelope != ENVELOPE_NONE || index + 1 >= which->reset;
    }
    if (cue_is(each, "PlayerCreate") || cue_is(each, "CreateObject")) {
        return stay->body < stay->end && index <= stay->body;
    }
    return !cue_is(each, "UpdatePosition") && !cue_is(each, "PositionAndMovement");
}

static void add_history(cue_list *out, id_map *things, const cue_list *list,
                        const playlist_stay *stay) {
    for (size_t i = stay->begin; i < stay->start; i++) {
        const cue *each = &list->items[i];
        const thing *which = thing_of(things, each->object);
        if (is_fleeting(each) || !still_matters(which, each, i, stay)) {
            continue;
        }
        cue *added = cue_list_copy(out, each);
        added->t = out->t;
        if (i == stay->body) {
            place_player(out, added, stay);
        } else if (cue_is(each, "CreateObject") && which->has_place) {
            patch_position(added->bytes,
                           field_find(cue_list_decode(out, added).fields, "physics.position"),
                           which->place);
        }
    }
}

/* Those that move though the capture began too late to see them created. */
static void add_strangers(cue_list *out, id_map *things, const cue_list *list,
                          const playlist_stay *stay) {
    for (size_t i = stay->begin; i < stay->end; i++) {
        uint32_t id = list->items[i].object;
        thing *which = id_map_get(things, id);
        if (which && which->has_place && which->reset == 0 && id != stay->player) {
            char name[PLAYLIST_NAME_ROOM];
            snprintf(name, sizeof name, "Object %08X", (unsigned)id);
            made_up_body(out, id, name, which->place, which->sequences);
            which->has_place = false;
        }
    }
}

bool entry_add(cue_list *out, playlist *recorded, const playlist_stay *stay, playlist *lender,
               failure *why) {
    entry_add_description(out, recorded, stay, lender);
    bool has_body = stay->body < stay->end;
    if (!has_body && lender && !borrow_player(out, lender, stay, why)) {
        return false;
    }
    if (!has_body && !lender) {
        wire_message announced = wire_message_default(WIRE_PLAYER_CREATE);
        announced.object_id = stay->player;
        cue_list_add_movement(out, &announced);
        made_up_body(out, stay->player, entry_player_name(recorded, NULL),
                     stay->has_place ? stay->place : STAND_IN_PLACE, stay->sequences);
    }
    id_map things = {0};
    survey(out, &things, &recorded->messages, stay);
    if (!has_body) {
        add_strangers(out, &things, &recorded->messages, stay);
    }
    add_history(out, &things, &recorded->messages, stay);
    id_map_free_with_values(&things);
    cue_list_wait(out, "LoginComplete", 0);
    return true;
}
