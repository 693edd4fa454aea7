/* The player's Run and Jump skills and burden, put together from the parts that the wire carries.
 */
#pragma once

#include "protocol/codec/message.h"

/* A character carries a few dozen that bear on movement. Further ones make the figures unknown. */
enum { CHARACTER_MOST_SPELLS = 128 };

typedef struct character_spell {
    uint32_t id; /* the spell and its layer */
    uint32_t category, power;
    uint32_t type, key; /* what it modifies, and how */
    double value;
    bool is_lasting; /* it comes from an item, or is vitae */
} character_spell;

typedef struct character_skill {
    uint32_t start, ranks;
    bool is_specialized;
} character_skill;

/* Starts zeroed. */
typedef struct character {
    bool is_known; /* a PlayerDescription has been seen */
    character_skill strength, quickness, coordination, run, jump;
    int32_t load, carrying_bonus;
    int32_t all_trades, all_skills, specialized_skills; /* augmentations */
    bool is_exhausted;
    character_spell spells[CHARACTER_MOST_SPELLS];
    size_t spell_count;
} character;

typedef struct character_totals {
    unsigned run, jump; /* the skills as they now count */
    float burden;
} character_totals;

/* Takes any message from the server. True if it may have changed the abilities. */
bool character_accept(character *self, const message *received);

/* Only meaningful if `is_known`. */
character_totals character_abilities(const character *self);
