/* Reads the members of the JSON object on a line. An absent or null member leaves the value alone;
 * one of the wrong kind fails, with a sentence that names it. */
#pragma once

#include <cjson/cJSON.h>

#include "proxy/support/files/text_file.h"

/* The line's object, which the caller deletes; or NULL, with the column and the likely cause. */
cJSON *member_parse_line(const text_line *line, failure *why);

/* NULL if it is absent or null. */
const cJSON *member_find(const cJSON *object, const char *key);

/* The first key of `object` that is not in `known`, which ends with NULL; or NULL. */
const char *member_first_unknown(const cJSON *object, const char *const *known);

/* Fails if `object`, or an object inside it, has one key twice: there is no telling which is meant.
 */
bool member_refuse_repeats(const cJSON *object, failure *why);

bool member_number(const cJSON *object, const char *key, double least, double most, double *value,
                   failure *why);
bool member_float(const cJSON *object, const char *key, double least, double most, float *value,
                  failure *why);
bool member_whole(const cJSON *object, const char *key, uint32_t most, uint32_t *value,
                  failure *why);

/* true, false, 1 or 0. */
bool member_flag(const cJSON *object, const char *key, bool *value, failure *why);

/* A 32-bit id: "0xA9B40019", or a plain number. */
bool member_id(const cJSON *object, const char *key, uint32_t *value, failure *why);
