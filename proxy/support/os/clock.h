/* Clocks, in microseconds. */
#pragma once

#include <stdint.h>

/* Unix time. It steps when the system's clock is set. */
int64_t os_wall_microseconds(void);

/* Time since an arbitrary start. It never steps or runs backwards. */
int64_t os_monotonic_microseconds(void);

/* Sleeps for at least `duration`; returns at once if that is not positive. */
void os_sleep_microseconds(int64_t duration);
