/* Taking a request to stop: the part of stop.h that is the same on every system. */
#ifndef PROXY_OS_STOP_REQUEST_H
#define PROXY_OS_STOP_REQUEST_H

#include <stdbool.h>

/* Notes a request. False if an earlier one has waited so long that the process should now end.
 * Safe in a signal handler. */
bool os_stop_take_request(void);

#endif
