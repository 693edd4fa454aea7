#include "proxy/support/os/posix.h"

#include "proxy/support/os/process.h"

#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/resource.h>
#ifdef __linux__
#include <sys/syscall.h>
#endif

/* With a standard stream closed, the next file opened would take its number, and printed text would
 * land in a recording. A stand-in opened the wrong way round holds the number and fails as the
 * closed stream would. */
static void reserve_standard_descriptors(void) {
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++) {
        if (fcntl(descriptor, F_GETFD) < 0) {
            (void)open("/dev/null", descriptor == STDIN_FILENO ? O_WRONLY : O_RDONLY);
        }
    }
}

/* NOLINTNEXTLINE(readability-non-const-parameter): Windows replaces both. */
void os_process_init(int *argc, char ***argv) {
    (void)argc;
    (void)argv;
    reserve_standard_descriptors();
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);
}

unsigned os_core_count(void) {
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
        return (unsigned)CPU_COUNT(&allowed);
    }
#endif
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (unsigned)online : 1;
}

bool os_random_bytes(void *bytes, size_t size) {
    FILE *source = fopen("/dev/urandom", "rb");
    if (source == NULL) {
        return false;
    }
    bool filled = fread(bytes, 1, size, source) == size;
    (void)fclose(source);
    return filled;
}

void os_raise_open_file_limit(void) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0) {
        limit.rlim_cur = limit.rlim_max;
        (void)setrlimit(RLIMIT_NOFILE, &limit);
    }
}

void os_thread_give_way(void) {
    sched_yield();
}

#ifdef __linux__

/* The shortest time slice that Linux grants. Since 6.12, a thread that wakes takes the core from
 * one with a longer slice; older kernels ignore it. */
enum { PROMPT_SLICE_NANOSECONDS = 100000 };

/* A client or server that wakes on the same core then seldom waits out a time slice. On a machine
 * with no core to spare, it still leaves the thread a tenth of one; idle priority would not. */
enum { MODEST_NICE = 10 };

/* The kernel's struct sched_attr, which the C library does not declare. */
typedef struct {
    uint32_t size;
    uint32_t policy;
    uint64_t flags;
    int32_t nice;
    uint32_t priority;
    uint64_t runtime;
    uint64_t deadline;
    uint64_t period;
} scheduling;

void os_thread_set_pace(os_thread_pace pace) {
    int nice = getpriority(PRIO_PROCESS, 0);
    scheduling wanted = {
        .size = sizeof wanted,
        .policy = pace == OS_THREAD_PROMPT ? SCHED_OTHER : SCHED_BATCH,
        .nice = pace == OS_THREAD_MODEST && nice < MODEST_NICE ? MODEST_NICE : nice,
        .runtime = pace == OS_THREAD_PROMPT ? PROMPT_SLICE_NANOSECONDS : 0,
    };
    (void)syscall(SYS_sched_setattr, 0, &wanted, 0);
}

#else

void os_thread_set_pace(os_thread_pace pace) {
    (void)pace;
}

#endif
