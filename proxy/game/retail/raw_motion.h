/* How the retail client writes its keys. */
#pragma once

#include "protocol/movement/movement.h"

/* What retail sends for the keys that any client's raw state stands for: that state itself, if
 * retail could have sent it. `stance` is the one that the server ordered, or 0 if it is unknown. */
wire_motion retail_raw_motion(const wire_motion *given, uint32_t stance);
