/* What any client makes of the messages at the character screen. */
#pragma once

#include "protocol/codec/message.h"
#include "proxy/support/base/failure.h"

enum { LOBBY_ACCOUNT_ROOM = 256 };

typedef struct lobby_choice {
    uint32_t character;
    char account[LOBBY_ACCOUNT_ROOM]; /* as the server spells it, which ACE demands back */
} lobby_choice;

/* From a CharacterList. `name` is UTF-8, in either case and with or without an administrator's "+";
 * NULL takes the first. `why` gets a clause about the server. */
bool lobby_choose(const message *list, const char *name, lobby_choice *chosen, failure *why);

/* Whether the server is turning the client away. If so, `why` gets a clause with its reason. */
bool lobby_is_refusal(const message *decoded, bool is_in_world, failure *why);
