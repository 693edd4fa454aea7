/* Brings a client into the world of a recording that began there, or is played from its middle. */
#pragma once

#include "proxy/run/play/playlist.h"

/* Adds the player, whatever else exists at the stay's start, and a wait for LoginComplete. What the
 * recording lacks of the player comes from `lender`, which may be NULL, or is made up. */
bool entry_add(cue_list *out, playlist *recorded, const playlist_stay *stay, playlist *lender,
               failure *why);

/* Adds a PlayerDescription, unless the stay has its own. */
void entry_add_description(cue_list *out, const playlist *recorded, const playlist_stay *stay,
                           playlist *lender);

const char *entry_player_name(const playlist *recorded, const playlist *lender);
