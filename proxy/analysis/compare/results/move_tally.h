/* Which moves the players made, and how well each was predicted: the table of `info --moves`. */
#pragma once

#include <stdint.h>

#include "proxy/support/base/text.h"

/* docs/key-routine.md makes each of them. */
typedef enum move_kind {
    /* One key, running and then walking, in the order of move_of_key(). */
    MOVE_FIRST_KEY,
    MOVE_STOP = MOVE_FIRST_KEY + 12,
    MOVE_AUTORUN,
    MOVE_RUN_KEY,
    /* Two keys of different slots, in the order of move_of_pair(). */
    MOVE_FIRST_PAIR,
    MOVE_THREE_KEYS = MOVE_FIRST_PAIR + 12,
    MOVE_MOUSE_TURN,
    MOVE_JUMP_STANDING,
    MOVE_JUMP_LONG,
    MOVE_JUMP_RUNNING,
    MOVE_JUMP_WALKING,
    MOVE_JUMP_BACKWARD,
    MOVE_JUMP_SIDEWAYS,
    MOVE_JUMP_TURNING,
    MOVE_STANCE_UNARMED,
    MOVE_STANCE_MELEE,
    MOVE_STANCE_MISSILE,
    MOVE_STANCE_MAGIC,
    MOVE_ACTION,
    MOVE_WALK_TO,
    MOVE_TURN_TO,
    MOVE_KIND_COUNT,
} move_kind;

typedef uint64_t move_set;

static inline move_set move_bit(unsigned kind) {
    return (move_set)1 << kind;
}

/* Two for each slot. */
typedef enum move_key {
    MOVE_KEY_FORWARD,
    MOVE_KEY_BACKWARD,
    MOVE_KEY_SIDESTEP_LEFT,
    MOVE_KEY_SIDESTEP_RIGHT,
    MOVE_KEY_TURN_LEFT,
    MOVE_KEY_TURN_RIGHT,
} move_key;

static inline move_set move_of_key(move_key key, bool runs) {
    return move_bit(MOVE_FIRST_KEY + 2 * key + !runs);
}

/* `first` is of the earlier slot. */
static inline move_set move_of_pair(move_key first, move_key second) {
    return move_bit(MOVE_FIRST_PAIR +
                    (first <= MOVE_KEY_BACKWARD ? 4 * first + second - 2 : 2 * first + second));
}

typedef struct move_row move_row;

/* Starts zeroed. */
typedef struct move_tally {
    move_row *rows[MOVE_KIND_COUNT]; /* NULL for a move that has not been made */
} move_tally;

/* Each of these moves is made once more. */
void move_tally_begin(move_tally *self, move_set moves);

/* A report ends a span of these moves. The errors are in metres and degrees. */
void move_tally_add_sample(move_tally *self, move_set moves, float xy, float heading);
void move_tally_add_unscored(move_tally *self, move_set moves);

void move_tally_merge(move_tally *self, const move_tally *other);

/* A row for each move that was made, and then the names of the rest. */
void move_tally_add_text(const move_tally *self, text *out);

/* A line of type "move" for every move, made or not. */
void move_tally_add_jsonl(const move_tally *self, text *out);

void move_tally_free(move_tally *self);
