/* A verdict as text and as JSONL. `file` is the capture's name when several are read, or NULL. */
#pragma once

#include "proxy/analysis/findings/verdict.h"

/* A paragraph for each cause, worst first, and then what was checked and what could not be.
 * Sentences are wrapped to `width` columns, unless that is 0. */
void verdict_add_text(const verdict *self, size_t width, text *out);

/* "faults: facing 3, cadence 1", the `separator`, and the same for notes. */
void verdict_add_counts(const verdict *self, const char *separator, text *out);

/* Lines of type "cause" and "check". */
void verdict_add_jsonl(const verdict *self, text *out);

/* Lines of type "remark". */
void verdict_add_remarks_jsonl(const verdict *self, const char *file, text *out);
