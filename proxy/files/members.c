#include "proxy/files/members.h"

#include "proxy/base/number.h"

/* In one object: far more than a script has, and few enough to set each beside the others. */
enum { KEYS_COMPARED = 64 };

/* {"tick":0,05} is what a program that prints in a European locale writes. */
static bool has_decimal_comma_near(const text_line *line, size_t at) {
    for (size_t i = at > 2 ? at - 2 : 1; i <= at && i + 1 < line->size; i++) {
        const char *comma = line->utf8 + i;
        if (*comma == ',' && strchr("0123456789", comma[-1]) && strchr("0123456789", comma[1])) {
            return true;
        }
    }
    return false;
}

static bool explain_bad_json(const text_line *line, const char *stop, failure *why) {
    size_t at = stop != NULL ? (size_t)(stop - line->utf8) : 0;
    const char *hint = "each line must be one whole JSON object";
    if (has_decimal_comma_near(line, at)) {
        hint = "write decimals with a point, not a comma";
    } else if (!line->ended && line->utf8[line->size - 1] != '}') {
        hint = "the file seems to be cut off";
    }
    return fail(why, "not JSON at column %zu: %s", at + 1, hint);
}

cJSON *member_parse_line(const text_line *line, failure *why) {
    const char *stop = NULL;
    cJSON *parsed = cJSON_ParseWithLengthOpts(line->utf8, line->size + 1, &stop, true);
    if (parsed == NULL) {
        explain_bad_json(line, stop, why);
    } else if (!cJSON_IsObject(parsed)) {
        fail(why, "each line must be one JSON object");
        cJSON_Delete(parsed);
        return NULL;
    }
    return parsed;
}

const cJSON *member_find(const cJSON *object, const char *key) {
    const cJSON *item = cJSON_GetObjectItemCaseSensitive(object, key);
    return cJSON_IsNull(item) ? NULL : item;
}

const char *member_first_unknown(const cJSON *object, const char *const *known) {
    const cJSON *item = NULL;
    cJSON_ArrayForEach (item, object) {
        const char *const *name = known;
        while (*name != NULL && strcmp(*name, item->string) != 0) {
            name++;
        }
        if (*name == NULL) {
            return item->string;
        }
    }
    return NULL;
}

bool member_refuse_repeats(const cJSON *object, failure *why) {
    size_t count = 0;
    for (const cJSON *item = object->child; item != NULL && count++ < KEYS_COMPARED;
         item = item->next) {
        if (cJSON_GetObjectItemCaseSensitive(object, item->string) != item) {
            return fail(why, "\"%.40s\" is given twice", item->string);
        }
        if (cJSON_IsObject(item) && !member_refuse_repeats(item, why)) {
            return false;
        }
    }
    return true;
}

bool member_number(const cJSON *object, const char *key, double least, double most, double *value,
                   failure *why) {
    const cJSON *item = member_find(object, key);
    if (item == NULL) {
        return true;
    }
    if (!cJSON_IsNumber(item)) {
        return fail(why, "\"%s\" must be a number, with no quotes and a point for decimals", key);
    }
    if (!(item->valuedouble >= least && item->valuedouble <= most)) {
        return fail(why, "\"%s\" must be from %.9g to %.9g, not %.9g", key, least, most,
                    item->valuedouble);
    }
    *value = item->valuedouble;
    return true;
}

bool member_float(const cJSON *object, const char *key, double least, double most, float *value,
                  failure *why) {
    double number = *value;
    bool is_read = member_number(object, key, least, most, &number, why);
    *value = (float)number;
    return is_read;
}

bool member_whole(const cJSON *object, const char *key, uint32_t most, uint32_t *value,
                  failure *why) {
    double number = *value;
    if (!member_number(object, key, 0, most, &number, why)) {
        return false;
    }
    if (number != floor(number)) {
        return fail(why, "\"%s\" must be a whole number, not %.9g", key, number);
    }
    *value = (uint32_t)number;
    return true;
}

bool member_flag(const cJSON *object, const char *key, bool *value, failure *why) {
    const cJSON *item = member_find(object, key);
    if (item == NULL) {
        return true;
    }
    bool is_bit = cJSON_IsNumber(item) && (item->valuedouble == 0 || item->valuedouble == 1);
    if (!is_bit && !cJSON_IsBool(item)) {
        return fail(why, "\"%s\" must be true or false", key);
    }
    *value = is_bit ? item->valuedouble == 1 : cJSON_IsTrue(item);
    return true;
}

static bool parse_id(const char *string, uint32_t *id) {
    double number = 0;
    bool is_hex = string[0] == '0' && (string[1] == 'x' || string[1] == 'X');
    if (!is_hex || !number_parse(string, &number) || number > UINT32_MAX) {
        return false;
    }
    *id = (uint32_t)number;
    return true;
}

bool member_id(const cJSON *object, const char *key, uint32_t *value, failure *why) {
    const cJSON *item = member_find(object, key);
    if (item == NULL || cJSON_IsNumber(item)) {
        return member_whole(object, key, UINT32_MAX, value, why);
    }
    if (!cJSON_IsString(item) || !parse_id(item->valuestring, value)) {
        return fail(why, "\"%s\" must be 0x and up to eight hex digits, in quotes", key);
    }
    return true;
}

/* Raw motion states. */

typedef struct named {
    const char *name;
    uint32_t value;
} named;

/* What one member of a raw state may say: one of these names, or a number with these bits set. */
typedef struct vocabulary {
    const named *names;
    uint32_t class_bits;
    const char *described;
} vocabulary;

static const vocabulary holds = {
    (const named[]){{"Invalid", MOTION_HOLD_UNSET},
                    {"None", MOTION_HOLD_NONE},
                    {"Run", MOTION_HOLD_RUN},
                    {NULL, 0}},
    0,
    "Run, None or Invalid",
};

static const vocabulary forwards = {
    (const named[]){{"Invalid", MOTION_NONE},
                    {"Ready", MOTION_READY},
                    {"WalkForward", MOTION_WALK_FORWARD},
                    {"WalkBackwards", MOTION_WALK_BACKWARDS},
                    {"RunForward", MOTION_RUN_FORWARD},
                    {"Dead", 0x40000011U},
                    {"Crouch", 0x41000012U},
                    {"Sitting", 0x41000013U},
                    {"Sleeping", 0x41000014U},
                    {"Falling", 0x40000015U},
                    {NULL, 0}},
    0x40000000U,
    "WalkForward, WalkBackwards, RunForward, Ready or another substate's number",
};

static const vocabulary sidesteps = {
    (const named[]){{"Invalid", MOTION_NONE},
                    {"SideStepRight", MOTION_SIDESTEP_RIGHT},
                    {"SideStepLeft", MOTION_SIDESTEP_LEFT},
                    {NULL, 0}},
    0,
    "SideStepRight or SideStepLeft",
};

static const vocabulary turns = {
    (const named[]){{"Invalid", MOTION_NONE},
                    {"TurnRight", MOTION_TURN_RIGHT},
                    {"TurnLeft", MOTION_TURN_LEFT},
                    {NULL, 0}},
    0,
    "TurnRight or TurnLeft",
};

static const vocabulary styles = {
    (const named[]){{"Invalid", MOTION_NONE},
                    {"HandCombat", 0x8000003CU},
                    {"NonCombat", MOTION_NON_COMBAT},
                    {"SwordCombat", 0x8000003EU},
                    {"BowCombat", 0x8000003FU},
                    {"SwordShieldCombat", 0x80000040U},
                    {"CrossbowCombat", 0x80000041U},
                    {"SlingCombat", 0x80000043U},
                    {"TwoHandedSwordCombat", 0x80000044U},
                    {"TwoHandedStaffCombat", 0x80000045U},
                    {"DualWieldCombat", 0x80000046U},
                    {"ThrownWeaponCombat", 0x80000047U},
                    {"Magic", 0x80000049U},
                    {"AtlatlCombat", 0x8000013BU},
                    {"ThrownShieldCombat", 0x8000013CU},
                    {NULL, 0}},
    0x80000000U,
    "a stance such as NonCombat or Magic, or its number",
};

static bool read_word(const cJSON *raw, const char *key, const vocabulary *words, uint32_t *value,
                      failure *why) {
    const cJSON *item = member_find(raw, key);
    if (item == NULL) {
        return true;
    }
    const char *given = cJSON_IsString(item) ? item->valuestring : "";
    uint32_t number = 0;
    failure not_a_number;
    bool is_number = member_id(raw, key, &number, &not_a_number);
    for (const named *word = words->names; word->name != NULL; word++) {
        if (is_number ? number == word->value : strcmp(given, word->name) == 0) {
            *value = word->value;
            return true;
        }
    }
    if (is_number && (number & words->class_bits) != 0) {
        *value = number;
        return true;
    }
    return *given != '\0'
               ? fail(why, "\"%s\" must be %s, not \"%.40s\"", key, words->described, given)
               : fail(why, "\"%s\" must be %s", key, words->described);
}

static bool read_hold(const cJSON *raw, const char *key, motion_hold *hold, failure *why) {
    uint32_t value = MOTION_HOLD_UNSET;
    bool is_read = read_word(raw, key, &holds, &value, why);
    *hold = (motion_hold)value;
    return is_read;
}

/* `keys` names the slot's command, hold key and speed. */
static bool read_slot(const cJSON *raw, const char *const keys[3], const vocabulary *commands,
                      motion_raw_slot *slot, failure *why) {
    return read_word(raw, keys[0], commands, &slot->command, why) &&
           read_hold(raw, keys[1], &slot->hold, why) &&
           member_float(raw, keys[2], -MOTION_FACTOR_LIMIT, MOTION_FACTOR_LIMIT, &slot->speed, why);
}

bool member_read_keys(const cJSON *raw, motion_raw *keys, failure *why) {
    static const char *const known[] = {
        "forward", "forward_hold", "forward_speed", "sidestep", "sidestep_hold", "sidestep_speed",
        "turn",    "turn_hold",    "turn_speed",    "hold",     "style",         NULL,
    };
    if (!cJSON_IsObject(raw)) {
        return fail(why, "\"raw\" must be an object, such as {\"forward\":\"WalkForward\"}");
    }
    const char *unknown = member_first_unknown(raw, known);
    if (unknown != NULL) {
        return fail(why,
                    "\"raw\" has no key \"%.40s\": it takes hold, style, forward, sidestep and "
                    "turn, and the last three with _hold or _speed",
                    unknown);
    }
    *keys = (motion_raw){0};
    return read_hold(raw, "hold", &keys->hold, why) &&
           read_word(raw, "style", &styles, &keys->style, why) &&
           read_slot(raw, known, &forwards, &keys->forward, why) &&
           read_slot(raw, known + 3, &sidesteps, &keys->sidestep, why) &&
           read_slot(raw, known + 6, &turns, &keys->turn, why);
}
