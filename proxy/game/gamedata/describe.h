/* A model or a place in plain words, for `world show` and `world at`. */
#pragma once

#include "physics/collision/sweep.h"
#include "physics/world/world.h"
#include "proxy/support/base/text.h"

/* A Setup or a GfxObj: its parts, and which of them collide. */
bool describe_model(const dat_files *files, uint32_t id, text *out, dat_error *error);

/* What is at a point, and whether a body of that shape can stand there. The cell may be a
 * landblock, 0xXXYYFFFF. */
bool describe_place(world_map *world, const sweep_mover *mover, position place, text *out,
                    dat_error *error);
