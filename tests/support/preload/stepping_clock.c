/* Loaded with LD_PRELOAD: while the file named by STEPPING_CLOCK_FILE exists, this process's wall
 * clock is an hour behind. The machine's clock is not touched. */
#include <stdlib.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

enum { STEP_SECONDS = 3600 };

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): libc's are reserved. */
int clock_gettime(clockid_t clock, struct timespec *now) {
    int result = (int)syscall(SYS_clock_gettime, clock, now);
    const char *trigger = getenv("STEPPING_CLOCK_FILE");
    if ((clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE) && trigger &&
        access(trigger, F_OK) == 0) {
        now->tv_sec -= STEP_SECONDS;
    }
    return result;
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): libc's are reserved. */
int gettimeofday(struct timeval *restrict now, void *restrict zone) {
    (void)zone;
    struct timespec precise;
    int result = clock_gettime(CLOCK_REALTIME, &precise);
    *now = (struct timeval){precise.tv_sec, precise.tv_nsec / 1000};
    return result;
}
