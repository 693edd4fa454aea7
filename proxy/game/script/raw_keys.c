#include "proxy/game/script/raw_keys.h"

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

bool raw_keys_read(const cJSON *raw, motion_raw *keys, failure *why) {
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

bool raw_keys_read_style(const cJSON *object, motion_command *style, failure *why) {
    return read_word(object, "style", &styles, style, why);
}
