/* The user's request to stop: SIGINT, SIGTERM or SIGHUP; on Windows Ctrl-C, Ctrl-Break, closing the
 * console, logging off or shutting down. */
#pragma once

#include <stdbool.h>

/* One request often arrives twice (`timeout` signals the child, then its group), and people press
 * Ctrl-C twice. Neither may cut a file short, so a repeat within this time is ignored. */
enum { OS_STOP_REPEAT_MICROSECONDS = 3000000 };

/* From now on a request to stop only sets the flag below, and interrupts no read or write. The
 * caller polls it, finishes its files and returns from main(); a closing Windows console waits for
 * that. A later repeat ends the process. */
void os_stop_watch(void);

/* Cheap, and safe on any thread. */
bool os_stop_requested(void);
