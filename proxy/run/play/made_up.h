/* What a client needs to enter the world, for a recording that lacks it. */
#pragma once

#include "proxy/run/play/playlist.h"

/* The character list, and the exchange about data files. */
void made_up_lobby(cue_list *out, uint32_t player, const char *name);

/* An ordinary character with no skills or belongings. */
void made_up_description(cue_list *out, uint32_t player);

/* A human, standing. */
void made_up_body(cue_list *out, uint32_t id, const char *name, wire_position place,
                  wire_sequences sequences);

/* The physics state of a player who has arrived: ReportCollisions, Gravity and EdgeSlide. */
#define MADE_UP_PLAYER_STATE 0x00400408U
