/* A world, as the library's bodies and captures share it. Each function accepts NULL, which is
 * level ground. */
#pragma once

#include <pthread.h>
#include <stdatomic.h>

#include "proxy/game/script/script_world.h"
#include "proxy/library/export.h"

struct acscope_world {
    atomic_uint holders;
    pthread_mutex_t turn; /* over `scenery`, whose caches fill as bodies move */
    script_world scenery;
    void *portal, *cell; /* the files' bytes, if they are not mapped */
};

/* Like acscope_world_open_memory, but takes over bytes from malloc, also on failure. */
acscope_world *library_world_adopt(void *portal, size_t portal_size, void *cell, size_t cell_size);

/* Keeps the world open until a matching acscope_world_close, and returns it. */
acscope_world *library_world_hold(acscope_world *world);

/* Anything that moves or makes a body comes between these two. */
void library_world_enter(acscope_world *world);
void library_world_leave(acscope_world *world);

/* Fails if a record that some body has needed so far is damaged or missing. Enter first. */
bool library_world_check(const acscope_world *world, failure *why);
