/* Finds where in a playlist the player is in the world. */
#include "proxy/run/play/playlist.h"

#define STAND_IN_PLAYER 0x5FFFFFFFU /* for a capture that never names its player */

static const char *const lobby_names[] = {"CharacterList", "EnterWorldServerReady",
                                          "CharacterLogOffResponse", NULL};
static const char *const entry_names[] = {"PlayerDescription", "PlayerCreate", NULL};

static bool is_of_world(const cue *each) {
    return each->type && (each->type->envelope != ENVELOPE_NONE || each->object != 0) &&
           strcmp(each->type->family, "login.layout") != 0;
}

static bool find_bounds(const cue_list *list, int64_t from, playlist_stay *stay) {
    bool is_in_world = false;
    size_t i = 0;
    for (; i < list->count; i++) {
        const cue *each = &list->items[i];
        if (cue_is_among(each, lobby_names)) {
            if (is_in_world && each->t >= from) {
                break;
            }
            is_in_world = false;
            stay->begin = i + 1;
        } else if (!is_in_world) {
            is_in_world = stay->begin == 0 ? is_of_world(each)
                                           : cue_is_among(each, entry_names) ||
                                                 (each->type && each->type->is_movement);
        }
    }
    stay->end = i;
    return is_in_world && list->items[list->count - 1].t >= from;
}

static void find_entry(const cue_list *list, playlist_stay *stay) {
    stay->body = stay->login_complete = stay->end;
    bool is_created = false;
    for (size_t i = stay->begin; i < stay->end && stay->login_complete == stay->end; i++) {
        const cue *each = &list->items[i];
        if (cue_is(each, "PlayerCreate") && !is_created) {
            is_created = true;
            stay->player = each->object;
        } else if (cue_is(each, "CreateObject") && is_created && each->object == stay->player &&
                   stay->body == stay->end) {
            stay->body = i;
        } else if (cue_is(each, "PlayerTeleport")) {
            return;
        } else if (cue_is(each, "LoginComplete")) {
            stay->login_complete = i;
        }
    }
}

static void take_stamps(playlist_stay *stay, const wire_message *sent, direction way) {
    wire_sequences *kept = &stay->sequences;
    if (sent->opcode == WIRE_CREATE_OBJECT) {
        *kept = sent->sequences;
    } else if (way == TO_SERVER || sent->opcode == WIRE_UPDATE_POSITION) {
        kept->instance = sent->sequences.instance;
        kept->teleport = sent->sequences.teleport;
        kept->force_position = sent->sequences.force_position;
        kept->server_control =
            way == TO_SERVER ? sent->sequences.server_control : kept->server_control;
        kept->position =
            way == TO_SERVER ? kept->position : (uint16_t)(sent->sequences.position - 1);
    }
}

/* The last place before the start, or else the first after it. */
static void find_place(cue_list *list, playlist_stay *stay) {
    for (size_t i = stay->begin; i < stay->end && !(stay->has_place && i >= stay->start); i++) {
        const cue *each = &list->items[i];
        bool is_own = each->direction == TO_SERVER ? each->type && each->type->is_movement
                                                   : each->object == stay->player;
        wire_message sent;
        if (is_own && cue_list_read_movement(list, each, &sent) && sent.has_position) {
            stay->has_place = true;
            stay->place = sent.position;
            take_stamps(stay, &sent, each->direction);
        }
    }
}

bool playlist_find_stay(playlist *self, int64_t from, playlist_stay *stay) {
    cue_list *list = &self->messages;
    *stay = (playlist_stay){.player = self->player ? self->player : STAND_IN_PLAYER};
    if (!find_bounds(list, from, stay)) {
        return false;
    }
    find_entry(list, stay);
    stay->start = stay->begin;
    stay->start_t = list->items[stay->begin].t;
    size_t entered = stay->login_complete < stay->end ? stay->login_complete : stay->body;
    if (from > list->items[stay->body < stay->end ? entered : stay->begin].t) {
        stay->start_t = from;
        while (stay->start < stay->end && list->items[stay->start].t < from) {
            stay->start++;
        }
    }
    find_place(list, stay);
    return true;
}
