/* The closing table: how well each object was predicted, and what could not be. */
#pragma once

#include "proxy/analysis/compare/results/move_tally.h"
#include "proxy/support/base/id_map.h"
#include "proxy/support/base/text.h"

/* Why a report has no prediction beside it. docs/compare.md explains each. */
typedef enum unscored_reason {
    SCORED,
    UNSCORED_FIRST_REPORT,
    UNSCORED_MOTION_UNKNOWN,
    UNSCORED_RUN_RATE_UNKNOWN,
    UNSCORED_SPEED_UNKNOWN,
    UNSCORED_SERVER_CONTROL,
    UNSCORED_TELEPORT,
    UNSCORED_FORCED,
    UNSCORED_STALE_SEQUENCE,
    UNSCORED_MOUSE_TURNING,
    UNSCORED_FALLING,
    UNSCORED_STICKY,
    UNSCORED_LOST_PACKETS,
    UNSCORED_LONG_GAP,
    UNSCORED_BAD_VALUE,
    UNSCORED_REASON_COUNT,
} unscored_reason;

/* "first-report" and so on. */
const char *unscored_reason_name(unscored_reason reason);

/* Whose reports a row counts. */
typedef struct score_key {
    uint32_t session;
    uint32_t object; /* 0 for a player whom the wire has not named */
    bool by_server;
} score_key;

/* More objects than this share one row, under session 0 and object 0. */
enum { SCOREBOARD_MOST_ROWS = 20000 };

/* Medians and percentiles are exact up to this many samples in a row. Beyond it they come from
 * evenly spaced samples. */
enum { SCOREBOARD_EXACT_SAMPLES = 4096 };

typedef struct score_row score_row;

/* Starts zeroed. */
typedef struct scoreboard {
    id_map by_key;
    score_row **rows; /* in order of first appearance */
    size_t count, capacity;
    id_map players;       /* the session and id of each, as keys */
    uint64_t off_the_map; /* samples that were predicted without game data */
    move_tally moves;
    bool has_game_data;
    bool is_of_a_span; /* and not of the whole capture */
} scoreboard;

/* `name` is the object's, or NULL. `error` is in metres. */
void scoreboard_add_sample(scoreboard *self, score_key key, const char *name, float error,
                           bool is_moving);
void scoreboard_add_unscored(scoreboard *self, score_key key, const char *name,
                             unscored_reason reason);

/* Moves the session's unnamed player to the id that has just been learned. */
void scoreboard_name_player(scoreboard *self, uint32_t session, uint32_t player);

bool scoreboard_is_player(const scoreboard *self, uint32_t session, uint32_t object);

void scoreboard_add_text(const scoreboard *self, text *out);

/* A line of type "score" for each row. `file` may be NULL. */
void scoreboard_add_jsonl(const scoreboard *self, const char *file, text *out);

void scoreboard_free(scoreboard *self);
