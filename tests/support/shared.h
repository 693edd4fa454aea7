/* The reference data that conformance tests read in place. Without it, each of these skips the
 * calling test and says so. */
#pragma once

#include <cjson/cJSON.h>
#include <stddef.h>
#include <stdint.h>

/* The path of `name` in the reference folder. Valid until the next call. */
const char *shared_path(const char *name);

/* The whole file, followed by a NUL. The caller frees it. */
uint8_t *shared_read(const char *name, size_t *size);

/* An array with an item for each line of a JSONL file. The caller deletes it. */
cJSON *shared_read_lines(const char *name);
