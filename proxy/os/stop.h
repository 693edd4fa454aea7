/* The user's request to stop: SIGINT, SIGTERM or SIGHUP; on Windows Ctrl-C, Ctrl-Break, closing the
 * console, logging off or shutting down. */
#pragma once

#include <stdbool.h>

/* From now on a request to stop only sets the flag below, and interrupts no read or write. The
 * caller polls it, finishes its files and returns from main(); a closing Windows console waits for
 * that. A request that is repeated three seconds or more after the first ends the process. */
void os_stop_watch(void);

/* Cheap, and safe on any thread. */
bool os_stop_requested(void);
