#include "proxy/support/files/json_members.h"

#include <math.h>

#include "proxy/support/base/number.h"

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
