/* What `predict` prints for each tick. */
#pragma once

#include "proxy/game/script/player.h"

/* A trajectory file's output line for the tick just played. */
void pose_line_add_json(text *out, const script_player *player);

/* The same as a row of a table, which also says what the body met. */
void pose_line_add_titles(text *out);
void pose_line_add_row(text *out, const script_player *player);
