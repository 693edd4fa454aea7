#include "proxy/game/ace/lobby.h"

enum { CHARACTER_SLOTS = 11 };

void lobby_add_character_list(field_tree *fields, uint32_t id, const char *name) {
    field_add_integer(fields, "status", 0);
    field_open_list(fields, "characters");
    field_open_record(fields, NULL);
    field_add_id(fields, "character_id", id);
    field_add_text(fields, "name", name);
    field_add_integer(fields, "seconds_until_deletion", 0);
    field_close(fields);
    field_close(fields);
    field_add_integer(fields, "slots", CHARACTER_SLOTS);
    field_add_bool(fields, "turbine_chat", true);
    field_add_bool(fields, "throne_of_destiny", true);
}
