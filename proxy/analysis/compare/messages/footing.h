/* What a report says of where the body stands: `wrong-cell`, `contact`, and `facing` for a rotation
 * that no upright body has. */
#pragma once

#include "proxy/analysis/compare/messages/context.h"

/* Starts zeroed. */
typedef struct footing_watch {
    unsigned grounded_flights; /* jumps in a row with a report from the ground in mid-flight */
    position entry;            /* the first report from the indoor cell that the body is in */
} footing_watch;

/* Whether an outdoor position is in its cell, or at its edge. */
bool footing_is_in_outdoor_cell(position place);

/* Takes report `number` as it arrives. */
void footing_check(footing_watch *self, check_context *context, const wire_message *given,
                   size_t number);

/* Takes it again, when the reports after it can show whether it was made in the air. */
void footing_settle(footing_watch *self, check_context *context, size_t number);
