#include <stdlib.h>

#include "proxy/analysis/findings/finding.h"
#include "proxy/game/wire/reading.h"
#include "proxy/run/play/patch.h"
#include "proxy/run/play/scripts.h"
#include "proxy/support/base/memory.h"

/* Microseconds. */
enum {
    COURTESY = 1000000, /* for what some servers never send */
    TELEPORT_PATIENCE = 5000000,
    LOG_OFF_PATIENCE = 10000000, /* ACE takes 6 s */
    ENTERING_PATIENCE = 30000000,
};

/* The last of retail's, which ACE asks for: portal, cell and language. */
static const uint32_t FINAL_ITERATIONS[CLIENT_SCRIPT_DATA_FILES] = {2072, 982, 994};

char *client_script_teleloc(wire_position place) {
    position known;
    finding words = {0};
    if (read_position(place, &known, &(failure){0})) {
        finding_start(&words, FINDING_SNAP_BACK, FINDING_NOTE, known);
    }
    char *teleloc = memory_copy_string(text_string(&words.teleloc));
    finding_free(&words);
    return teleloc;
}

static void add_bare(cue_list *out, const char *name) {
    cue_list_begin(out);
    cue_list_add(out, name);
}

static void add_iterations(cue_list *out, const uint32_t *iterations) {
    field_tree *fields = cue_list_begin(out);
    field_add_integer(fields, "language", 1);
    field_open_list(fields, "files");
    for (int64_t i = 0; i < CLIENT_SCRIPT_DATA_FILES; i++) {
        field_open_record(fields, NULL);
        field_add_integer(fields, "file_type", i > 0);
        field_add_integer(fields, "file", i + 1);
        field_add_integer(fields, "total", iterations[i]);
        field_open_list(fields, "iterations");
        field_add_integer(fields, NULL, -(int64_t)iterations[i]);
        field_add_integer(fields, NULL, 1);
        field_close(fields);
        field_close(fields);
    }
    field_close(fields);
    field_open_list(fields, "unkeyed_files");
    field_close(fields);
    field_add_integer(fields, "flags", 0);
    cue_list_add(out, "DddInterrogationResponse");
}

static void add_lobby(cue_list *out, const cue_list *list, const uint32_t *iterations) {
    size_t recorded = 0;
    while (recorded < list->count && !cue_is(&list->items[recorded], "DddInterrogationResponse")) {
        recorded++;
    }
    cue_list_wait(out, "DddInterrogation", COURTESY);
    if (recorded < list->count && !iterations) {
        cue_list_copy(out, &list->items[recorded])->t = out->t;
    } else {
        add_iterations(out, iterations ? iterations : FINAL_ITERATIONS);
    }
    cue_list_wait(out, "DddEnd", COURTESY);
    add_bare(out, "DddEnd");
    cue_list_wait(out, "CharacterList", ENTERING_PATIENCE);
}

/* The character and the account are filled in when it is sent. */
static void add_entering(cue_list *out) {
    out->is_prompt = true;
    add_bare(out, "EnterWorldRequest");
    cue_list_wait(out, "EnterWorldServerReady", ENTERING_PATIENCE);
    field_tree *fields = cue_list_begin(out);
    field_add_id(fields, "character_id", 0);
    field_add_text(fields, "account", "");
    cue_list_add(out, "EnterWorld");
    cue_list_wait(out, "CreateObject", ENTERING_PATIENCE);
}

static void add_leaving(cue_list *out) {
    out->is_prompt = true;
    cue_list_wait(out, "CharacterLogOffResponse", LOG_OFF_PATIENCE);
    cue_list_wait(out, "CharacterList", COURTESY);
}

static void add_teleport(cue_list *out, wire_position place) {
    add_bare(out, "LoginComplete");
    char *teleloc = client_script_teleloc(place);
    field_add_text(cue_list_begin(out), "text", teleloc);
    cue_list_add(out, "Talk");
    free(teleloc);
    cue_list_wait(out, "PlayerTeleport", TELEPORT_PATIENCE);
}

/* The keys that were down at the start. */
static void add_held_keys(cue_list *out, const cue_list *list, const playlist_stay *stay) {
    for (size_t i = stay->start; i-- > stay->begin;) {
        if (cue_is(&list->items[i], "MoveToState")) {
            cue *added = cue_list_copy(out, &list->items[i]);
            added->t = out->t;
            patch_position(added->bytes, field_find(cue_list_decode(out, added).fields, "position"),
                           stay->place);
            return;
        }
    }
}

/* Nothing of the character screen is repeated: it could make or delete a character. */
static bool is_repeated(const cue *each) {
    return each->direction == TO_SERVER &&
           (!each->type || each->type->envelope == ENVELOPE_ACTION ||
            cue_is(each, "CharacterLogOff") ||
            (strcmp(each->type->family, "login.layout") != 0 &&
             strcmp(each->type->family, "patching.layout") != 0));
}

/* Returns whether it ends in the world. */
static bool add_play(cue_list *out, const cue_list *list, size_t start) {
    bool is_in_world = true;
    out->is_prompt = false;
    for (size_t i = start; i < list->count; i++) {
        const cue *each = &list->items[i];
        out->t = each->t;
        if (!is_in_world && cue_is(each, "PlayerCreate")) {
            add_entering(out);
            is_in_world = true;
            out->is_prompt = false;
        } else if (is_in_world && cue_is(each, "PlayerTeleport")) {
            cue_list_wait(out, "PlayerTeleport", TELEPORT_PATIENCE);
        } else if (is_in_world && is_repeated(each)) {
            cue_list_copy(out, each);
            is_in_world = !cue_is(each, "CharacterLogOff");
            if (!is_in_world) {
                add_leaving(out);
            }
        }
    }
    return is_in_world;
}

static bool has_action(const cue_list *list, size_t start) {
    while (start < list->count && !cue_has_envelope(&list->items[start], OPCODE_GAME_ACTION)) {
        start++;
    }
    return start < list->count;
}

bool client_script_write(cue_list *out, playlist *recorded, const client_script_request *request,
                         playlist_stay *stay, failure *why) {
    const cue_list *list = &recorded->messages;
    if (!playlist_find_stay(recorded, request->from, stay) || !has_action(list, stay->start)) {
        return fail(why, "%s has no action of a client's%s", recorded->path,
                    request->from ? " from --from on" : "");
    }
    if (request->teleports && !stay->has_place) {
        return fail(why, "--teleport: %s never says where the player is", recorded->path);
    }
    out->is_prompt = true;
    out->t = stay->start == stay->begin && stay->body < stay->end ? list->items[stay->body].t
                                                                  : stay->start_t;
    add_lobby(out, list, request->iterations);
    add_entering(out);
    if (request->teleports) {
        add_teleport(out, stay->place);
    }
    if (stay->login_complete == stay->end || stay->login_complete < stay->start) {
        add_bare(out, "LoginComplete");
    }
    add_held_keys(out, list, stay);
    if (add_play(out, list, stay->start)) {
        cue_list_wait(out, "CharacterLogOffResponse", COURTESY); /* time for the last answers */
        field_add_id(cue_list_begin(out), "character_id", stay->player);
        cue_list_add(out, "CharacterLogOff");
        add_leaving(out);
    }
    return true;
}
