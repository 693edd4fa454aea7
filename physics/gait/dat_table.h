/* A gait from the game's files: a motion table, and the root motion of its animations.
 *
 * An animation is read when a body first needs it, so a table belongs to one thread. */
#pragma once

#include "physics/dat/container.h"
#include "physics/gait/table.h"

typedef struct gait_dat gait_dat;

/* Reads motion table `id`. `files` must outlive the result. NULL on failure. */
gait_dat *gait_dat_open(const dat_files *files, uint32_t id, dat_error *error);

/* NULL is allowed. */
void gait_dat_close(gait_dat *source);

const gait_table *gait_dat_table(const gait_dat *source);

/* Why the first animation that could not be read was left out of its motion; or NULL. */
const dat_error *gait_dat_damage(const gait_dat *source);
