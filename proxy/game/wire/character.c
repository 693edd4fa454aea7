/* The formulas are ACE's. A skill is an attribute term, a starting bonus and ranks, and then what
 * spells, vitae and augmentations make of that. */
#include "proxy/game/wire/character.h"

#include <math.h>

#include "physics/motion/rates.h"

#define GREATEST_STAT 100000.0 /* far above any real one */

enum { STRENGTH = 1, QUICKNESS = 3, COORDINATION = 4, MAX_STAMINA = 3, STAMINA = 4 };
enum { JUMP = 22, RUN = 24, SPECIALIZED = 3 };
enum {
    LOAD = 5,
    CARRYING_BONUS = 230,
    ALL_TRADES = 326,
    SPECIALIZED_SKILLS = 344,
    ALL_SKILLS = 365
};
enum { ALL_TRADES_POINTS = 5, SPECIALIZED_POINTS = 2 };

/* Bits of a spell's modifier type. */
enum {
    OF_ATTRIBUTE = 0x1,
    OF_SKILL = 0x10,
    OF_EVERY_ONE = 0x2000,
    MULTIPLIES = 0x4000,
    OF_COMBAT_SKILLS = 0x30000,
    VITAE = 0x800000,
    BENEFICIAL = 0x2000000,
};

static uint32_t integer_at(const field *record, const char *path) {
    return (uint32_t)field_integer(field_find(record, path), 0);
}

/* ---- Spells ---- */

static bool modifies(const character_spell *cast, uint32_t kind, uint32_t key) {
    return (cast->type & kind) && !(cast->type & OF_COMBAT_SKILLS) &&
           (cast->key == key || (cast->type & (OF_EVERY_ONE | VITAE)));
}

static void remove_spell_at(character *self, size_t index) {
    self->spells[index] = self->spells[--self->spell_count];
}

static uint32_t spell_id(const field *record) {
    return integer_at(record, "spell") << 16 | integer_at(record, "layer");
}

static void remove_spell(character *self, const field *record) {
    for (size_t i = self->spell_count; i-- > 0;) {
        if (self->spells[i].id == spell_id(record)) {
            remove_spell_at(self, i);
        }
    }
}

static void add_spell(character *self, const field *record) {
    character_spell cast = {spell_id(record),
                            integer_at(record, "category"),
                            integer_at(record, "power"),
                            integer_at(record, "modifier.type"),
                            integer_at(record, "modifier.key"),
                            field_number(field_find(record, "modifier.value"), 0.0),
                            field_number(field_find(record, "duration"), 0.0) < 0.0};
    remove_spell(self, record);
    bool matters = modifies(&cast, OF_SKILL, RUN) || modifies(&cast, OF_SKILL, JUMP) ||
                   modifies(&cast, OF_ATTRIBUTE, STRENGTH) ||
                   modifies(&cast, OF_ATTRIBUTE, QUICKNESS) ||
                   modifies(&cast, OF_ATTRIBUTE, COORDINATION);
    if (!matters || !isfinite(cast.value)) {
        return;
    }
    if (self->spell_count == CHARACTER_MOST_SPELLS) {
        self->is_known = false;
        return;
    }
    self->spells[self->spell_count++] = cast;
}

static void purge_spells(character *self, bool spare_beneficial) {
    for (size_t i = self->spell_count; i-- > 0;) {
        const character_spell *cast = &self->spells[i];
        if (!cast->is_lasting && !(spare_beneficial && (cast->type & BENEFICIAL))) {
            remove_spell_at(self, i);
        }
    }
}

/* Of the spells in one category, only the most powerful counts. */
static bool is_surpassed(const character *self, size_t index) {
    const character_spell *cast = &self->spells[index];
    for (size_t i = 0; i < self->spell_count; i++) {
        const character_spell *other = &self->spells[i];
        if (other->category == cast->category &&
            (other->power > cast->power || (other->power == cast->power && i > index))) {
            return true;
        }
    }
    return false;
}

static double enchanted(const character *self, uint32_t kind, uint32_t key, double base) {
    double bonus = 0.0;
    for (size_t i = 0; i < self->spell_count; i++) {
        const character_spell *cast = &self->spells[i];
        if (!modifies(cast, kind, key) || is_surpassed(self, i)) {
            continue;
        }
        if (cast->type & MULTIPLIES) {
            base *= cast->value;
        } else {
            bonus += cast->value;
        }
    }
    return base + bonus;
}

/* ---- Totals ---- */

static unsigned whole(double value) {
    return (unsigned)fmin(fmax(value + 0.5, 0.0), GREATEST_STAT);
}

static unsigned attribute_now(const character *self, uint32_t key, character_skill stat) {
    return whole(enchanted(self, OF_ATTRIBUTE, key, (double)stat.start + stat.ranks));
}

static unsigned skill_now(const character *self, uint32_t key, character_skill stat,
                          double from_attributes) {
    double base = (double)whole(from_attributes) + stat.start + stat.ranks + self->all_skills;
    double augmented =
        (double)self->all_trades * ALL_TRADES_POINTS +
        (stat.is_specialized ? (double)self->specialized_skills * SPECIALIZED_POINTS : 0.0);
    return self->is_exhausted ? 0 : whole(enchanted(self, OF_SKILL, key, base) + augmented);
}

character_totals character_abilities(const character *self) {
    unsigned strength = attribute_now(self, STRENGTH, self->strength);
    unsigned quickness = attribute_now(self, QUICKNESS, self->quickness);
    unsigned coordination = attribute_now(self, COORDINATION, self->coordination);
    return (character_totals){
        .run = skill_now(self, RUN, self->run, quickness),
        .jump = skill_now(self, JUMP, self->jump, (strength + coordination) / 2.0),
        .burden =
            rates_burden((float)self->load, rates_capacity(strength, whole(self->carrying_bonus))),
    };
}

/* ---- Messages ---- */

static character_skill read_trained(const field *record) {
    return (character_skill){integer_at(record, "init_level"), integer_at(record, "ranks"),
                             integer_at(record, "training") == SPECIALIZED};
}

/* These give `spare` for a stat that movement does not use. */
static character_skill *attribute_of(character *self, uint32_t key, character_skill *spare) {
    if (key == STRENGTH || key == QUICKNESS) {
        return key == STRENGTH ? &self->strength : &self->quickness;
    }
    return key == COORDINATION ? &self->coordination : spare;
}

static character_skill *skill_of(character *self, uint32_t key, character_skill *spare) {
    if (key == RUN) {
        return &self->run;
    }
    return key == JUMP ? &self->jump : spare;
}

static void set_skill(character *self, const field *entry) {
    character_skill spare;
    *skill_of(self, integer_at(entry, "key"), &spare) = read_trained(field_find(entry, "skill"));
}

static void set_integer(character *self, const field *entry) {
    const struct {
        uint32_t key;
        int32_t *value;
    } known[] = {{LOAD, &self->load},
                 {CARRYING_BONUS, &self->carrying_bonus},
                 {ALL_TRADES, &self->all_trades},
                 {ALL_SKILLS, &self->all_skills},
                 {SPECIALIZED_SKILLS, &self->specialized_skills}};
    for (size_t i = 0; i < sizeof known / sizeof *known; i++) {
        if (known[i].key == integer_at(entry, "key")) {
            *known[i].value = (int32_t)integer_at(entry, "value");
        }
    }
}

static void for_each(character *self, const field *fields, const char *path,
                     void (*take)(character *, const field *)) {
    const field *list = field_find(fields, path);
    if (list) {
        FIELD_EACH (item, list) {
            take(self, item);
        }
    }
}

static void describe(character *self, const field *fields) {
    *self = (character){
        .is_known = field_find(fields, "quickness") && field_find(fields, "skills"),
        .strength = read_trained(field_find(fields, "strength")),
        .quickness = read_trained(field_find(fields, "quickness")),
        .coordination = read_trained(field_find(fields, "coordination")),
        .is_exhausted = field_integer(field_find(fields, "stamina.current"), 1) == 0,
    };
    for_each(self, fields, "ints", set_integer);
    for_each(self, fields, "skills", set_skill);
    for_each(self, fields, "enchantments.multiplicative", add_spell);
    for_each(self, fields, "enchantments.additive", add_spell);
    add_spell(self, field_find(fields, "enchantments.vitae"));
}

static bool accept_event(character *self, uint32_t opcode, const field *fields) {
    switch (opcode) {
    case 0x0013: /* PlayerDescription */
        describe(self, fields);
        return true;
    case 0x02C2: /* UpdateEnchantment */
        add_spell(self, field_find(fields, "enchantment"));
        return true;
    case 0x02C4: /* UpdateMultipleEnchantments */
        for_each(self, fields, "enchantments", add_spell);
        return true;
    case 0x02C3: /* RemoveEnchantment */
    case 0x02C7: /* DispelEnchantment */
        remove_spell(self, fields);
        return true;
    case 0x02C5: /* RemoveMultipleEnchantments */
    case 0x02C8: /* DispelMultipleEnchantments */
        for_each(self, fields, "enchantments", remove_spell);
        return true;
    case 0x02C6: /* PurgeEnchantments */
    case 0x0312: /* PurgeBadEnchantments */
        purge_spells(self, opcode == 0x0312);
        return true;
    default:
        return false;
    }
}

static void set_stamina(character *self, const field *fields, const char *path) {
    uint32_t key = integer_at(fields, "key");
    if (key == STAMINA || key == MAX_STAMINA) {
        self->is_exhausted = integer_at(fields, path) == 0;
    }
}

static bool accept_property(character *self, uint32_t opcode, const field *fields) {
    character_skill spare;
    switch (opcode) {
    case 0x02CD: /* PrivateUpdateInt */
    case 0x01D1: /* PrivateRemoveInt */
        set_integer(self, fields);
        return true;
    case 0x02DD: /* PrivateUpdateSkill */
        set_skill(self, fields);
        return true;
    case 0x02DF: /* PrivateUpdateSkillLevel */
        skill_of(self, integer_at(fields, "key"), &spare)->ranks = integer_at(fields, "ranks");
        return true;
    case 0x02E1: /* PrivateUpdateSkillTraining */
        skill_of(self, integer_at(fields, "key"), &spare)->is_specialized =
            integer_at(fields, "training") == SPECIALIZED;
        return true;
    case 0x02E3: /* PrivateUpdateAttribute */
        *attribute_of(self, integer_at(fields, "key"), &spare) =
            read_trained(field_find(fields, "attribute"));
        return true;
    case 0x02E5: /* PrivateUpdateAttributeLevel */
        attribute_of(self, integer_at(fields, "key"), &spare)->ranks = integer_at(fields, "ranks");
        return true;
    case 0x02E7: /* PrivateUpdateVital */
        set_stamina(self, fields, "vital.current");
        return true;
    case 0x02E9: /* PrivateUpdateVitalLevel */
        set_stamina(self, fields, "current");
        return true;
    default:
        return false;
    }
}

bool character_accept(character *self, const message *received) {
    return received->envelope == ENVELOPE_EVENT
               ? accept_event(self, received->opcode, received->fields)
               : accept_property(self, received->opcode, received->fields);
}
