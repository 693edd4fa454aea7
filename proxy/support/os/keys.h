/* Single keys from the terminal, without waiting for Enter. */
#pragma once

#include <stdbool.h>

/* False if standard input is not a terminal that this process has in the foreground. Otherwise
 * keys are no longer echoed, until os_keys_end. Ctrl-C still works. */
bool os_keys_begin(void);

/* The next ASCII key, or 0 if none waits. Never blocks. */
char os_keys_take(void);

void os_keys_end(void);
