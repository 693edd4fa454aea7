/* Taking a request to stop: the part of stop.h that is the same on every system. */
#pragma once

#include <stdbool.h>

/* Notes a request. False if an earlier one has waited so long that the process should now end.
 * Safe in a signal handler. */
bool os_stop_take_request(void);
