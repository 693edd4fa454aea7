/* The model's lists as the page reads them. Each function adds one JSON value, in the shape that
 * assets/types.d.ts gives it, and may be called on any thread. */
#pragma once

#include "proxy/show/inspector/model/page_model.h"

void page_json_progress(page_model *self, bool writable, text *out);
void page_json_catalog(page_model *self, text *out);
void page_json_findings(page_model *self, size_t from, text *out);
void page_json_checks(page_model *self, text *out);
void page_json_markers(page_model *self, text *out);
