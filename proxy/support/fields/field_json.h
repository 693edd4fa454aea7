/* A message's fields from JSON: the reverse of json_field() in base/json.h. */
#pragma once

#include <cjson/cJSON.h>

#include "protocol/field.h"
#include "proxy/support/base/failure.h"

/* Builds `tree` from `object`, taking each field's kind and names from `shape`, which is what
 * catalogue_describe() gives. Text and bytes are kept in `room`, which has two bytes for each of
 * the JSON's own. Returns the root; or NULL, with the path of the field at fault. */
const field *field_json_read(const cJSON *object, const field *shape, field_tree *tree,
                             uint8_t *room, failure *why);
