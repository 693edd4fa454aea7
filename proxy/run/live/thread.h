/* Starting a thread, which like allocation does not fail: a live run needs five, and a system that
 * cannot give them ends the program with a message. */
#pragma once

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "proxy/support/base/failure.h"

static inline pthread_t thread_start(void *(*body)(void *), void *context) {
    pthread_t thread;
    int error = pthread_create(&thread, NULL, body, context);
    if (error != 0) {
        notice("cannot start a thread: %s", strerror(error));
        exit(2);
    }
    return thread;
}
