/* Included first by each POSIX file: asks the C library for all that it has. */
#pragma once

#ifndef _GNU_SOURCE
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier) */
#endif

#include <errno.h>
#include <unistd.h>

/* Closes `descriptor` on a failure path, where errno must keep the first cause. */
static inline void os_close_keeping_errno(int descriptor) {
    int cause = errno;
    close(descriptor);
    errno = cause;
}
