/* A motion state on one line, with its three slots side by side. */
#pragma once

#include "proxy/show/terminal/pen.h"

enum { MOTION_SLOTS = 3, MOTION_PARTS = 5 }; /* forward, sidestep, turn; hold key, style */

/* What a body's last motion state was, for showing what changed. Starts zeroed: at rest. */
typedef struct motion_memory {
    uint32_t fingerprints[MOTION_PARTS];
} motion_memory;

/* Such as "WalkForward/Run x1.5". Adds nothing when the wire has none of the slot's fields. */
void motion_line_add_slot(pen *line, const field *state, size_t slot);

/* `state` is a raw or an interpreted motion state. With `memory`, the slots are aligned and what
 * changed is highlighted, or starred when there is no colour. */
void motion_line_add(pen *line, const field *state, motion_memory *memory);
