#include "proxy/support/os/posix.h"

#include "proxy/support/os/clock.h"

#include <time.h>

static int64_t read_clock(clockid_t clock) {
    struct timespec now = {0};
    (void)clock_gettime(clock, &now);
    return (int64_t)now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

int64_t os_wall_microseconds(void) {
    return read_clock(CLOCK_REALTIME);
}

int64_t os_monotonic_microseconds(void) {
#ifdef CLOCK_BOOTTIME
    return read_clock(CLOCK_BOOTTIME); /* counts through a suspend, as on Windows */
#else
    return read_clock(CLOCK_MONOTONIC);
#endif
}

void os_sleep_microseconds(int64_t duration) {
    if (duration <= 0) {
        return;
    }
    struct timespec left = {.tv_sec = duration / 1000000, .tv_nsec = duration % 1000000 * 1000};
    while (nanosleep(&left, &left) != 0 && errno == EINTR) {
    }
}
