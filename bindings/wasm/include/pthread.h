/* WebAssembly here has one thread, so a lock has nothing to keep out. */
#pragma once

#include <sys/types.h>

static inline int pthread_mutex_lock(pthread_mutex_t *mutex) {
    (void)mutex;
    return 0;
}

#define pthread_mutex_init(mutex, attributes) pthread_mutex_lock(mutex)
#define pthread_mutex_trylock pthread_mutex_lock
#define pthread_mutex_unlock pthread_mutex_lock
#define pthread_mutex_destroy pthread_mutex_lock
