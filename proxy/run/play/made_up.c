#include "proxy/run/play/made_up.h"

#include "physics/dat/records.h"
#include "proxy/game/ace/lobby.h"
#include "proxy/support/base/memory.h"

/* As ACE describes a player. */
enum { HUMAN_CLASS = 1, CREATURE_ITEM_TYPE = 0x10, PLAYER_BEHAVIOR = 0x1C, CREATURE_WEENIE = 10 };
enum { HAS_ATTRIBUTES = 0x1, ALL_ATTRIBUTES = 0x1FF, ATTRIBUTE_LEVEL = 100, VITAL_LEVEL = 50 };
/* The optional parts of the options that ACE always sends, and that some clients count on. */
enum { USUAL_OPTIONS = 0x460, SPELL_BARS = 8, ALL_SPELLS = 0x3FFF };

static void add_character_list(cue_list *out, uint32_t player, const char *name) {
    field_tree *fields = cue_list_begin(out);
    lobby_add_character_list(fields, player, name);
    field_add_text(fields, "account", "viewer");
    cue_list_add(out, "CharacterList");
}

void made_up_lobby(cue_list *out, uint32_t player, const char *name) {
    add_character_list(out, player, name);

    field_tree *fields = cue_list_begin(out);
    field_add_integer(fields, "connections", 1);
    field_add_integer(fields, "max_connections", -1);
    field_add_text(fields, "name", "acscope playback");
    cue_list_add(out, "ServerName");

    fields = cue_list_begin(out);
    field_add_integer(fields, "region", 1);
    field_add_integer(fields, "name_language", 1);
    field_add_integer(fields, "product", 1);
    field_open_list(fields, "languages");
    field_add_integer(fields, NULL, 0);
    field_add_integer(fields, NULL, 1);
    cue_list_add(out, "DddInterrogation");

    cue_list_wait(out, "DddInterrogationResponse", 0);
    cue_list_begin(out);
    cue_list_add(out, "DddEnd");
}

void made_up_description(cue_list *out, uint32_t player) {
    enum { FIRST_VITAL = 6 };
    static const char *const attributes[] = {"strength",     "endurance", "quickness",
                                             "coordination", "focus",     "self",
                                             "health",       "stamina",   "mana"};
    field_tree *fields = cue_list_begin(out);
    field_add_id(fields, "recipient_id", player);
    field_add_integer(fields, "property_flags", 0);
    field_add_integer(fields, "weenie_type", CREATURE_WEENIE);
    field_add_integer(fields, "quality_flags", HAS_ATTRIBUTES);
    field_add_bool(fields, "has_health", true);
    field_add_integer(fields, "attribute_flags", ALL_ATTRIBUTES);
    for (size_t i = 0; i < COUNT_OF(attributes); i++) {
        field_open_record(fields, attributes[i]);
        field_add_integer(fields, "ranks", 0);
        field_add_integer(fields, "init_level", i < FIRST_VITAL ? ATTRIBUTE_LEVEL : 0);
        field_add_integer(fields, "experience", 0);
        field_add_integer(fields, "current", VITAL_LEVEL);
        field_close(fields);
    }
    field_open_record(fields, "options");
    field_add_integer(fields, "flags", USUAL_OPTIONS);
    field_add_integer(fields, "options1", 0);
    field_add_integer(fields, "spellbook_filters", ALL_SPELLS);
    field_add_integer(fields, "options2", 0);
    field_open_list(fields, "spell_bars");
    for (int i = 0; i < SPELL_BARS; i++) {
        field_open_record(fields, NULL);
        field_close(fields);
    }
    cue_list_add(out, "PlayerDescription");
}

void made_up_body(cue_list *out, uint32_t id, const char *name, wire_position place,
                  wire_sequences sequences) {
    wire_message created = wire_message_default(WIRE_CREATE_OBJECT);
    created.object_id = id;
    created.sequences = sequences;
    created.flags = WIRE_PHYSICS_POSITION | WIRE_PHYSICS_SETUP | WIRE_PHYSICS_MOTION_TABLE;
    created.state = MADE_UP_PLAYER_STATE;
    created.position = place;
    created.setup = DAT_HUMAN_SETUP_ID;
    created.motion_table = DAT_HUMAN_MOTION_TABLE_ID;
    created.name = (wire_text){(const uint8_t *)name, (uint32_t)strlen(name)};
    created.weenie_class = HUMAN_CLASS;
    created.item_type = CREATURE_ITEM_TYPE;
    created.behavior = PLAYER_BEHAVIOR;
    cue_list_add_movement(out, &created);
}
