#include "proxy/library/world.h"

#include <stdlib.h>

#include "proxy/support/base/memory.h"

static acscope_world *world_of(gamedata *files, void *portal, void *cell) {
    acscope_world *self = memory_new(1, sizeof *self);
    atomic_init(&self->holders, 1);
    pthread_mutex_init(&self->turn, NULL);
    self->portal = portal;
    self->cell = cell;
    if (!script_world_adopt(&self->scenery, files, library_failure())) {
        acscope_world_close(self);
        return NULL;
    }
    return self;
}

acscope_world *acscope_world_open(const char *dat_folder) {
    if (!dat_folder) {
        fail(library_failure(), "the folder is NULL");
        return NULL;
    }
    return world_of(gamedata_map(dat_folder, library_failure()), NULL, NULL);
}

acscope_world *library_world_adopt(void *portal, size_t portal_size, void *cell, size_t cell_size) {
    gamedata *files = gamedata_borrow(portal, portal_size, cell, cell_size, library_failure());
    return world_of(files, portal, cell);
}

acscope_world *acscope_world_open_memory(const void *portal, size_t portal_size, const void *cell,
                                         size_t cell_size) {
    return library_world_adopt(memory_copy(portal, portal_size), portal_size,
                               memory_copy(cell, cell_size), cell_size);
}

acscope_world *library_world_hold(acscope_world *world) {
    if (world) {
        atomic_fetch_add(&world->holders, 1);
    }
    return world;
}

void acscope_world_close(acscope_world *world) {
    if (world && atomic_fetch_sub(&world->holders, 1) == 1) {
        script_world_close(&world->scenery);
        pthread_mutex_destroy(&world->turn);
        free(world->portal);
        free(world->cell);
        free(world);
    }
}

void library_world_enter(acscope_world *world) {
    if (world) {
        pthread_mutex_lock(&world->turn);
    }
}

void library_world_leave(acscope_world *world) {
    if (world) {
        pthread_mutex_unlock(&world->turn);
    }
}

bool library_world_check(const acscope_world *world, failure *why) {
    return !world || script_world_check(&world->scenery, why);
}
