/* Collision geometry as the map draws it: floors and walls, seen from above. */
#pragma once

#include "proxy/support/base/text.h"

typedef struct map_geometry map_geometry;

/* Opens the user's DAT files. */
map_geometry *map_geometry_open(const char *folder, failure *why);
/* Accepts NULL. */
void map_geometry_close(map_geometry *self);

/* Adds a landblock's Geometry (see assets/types.d.ts). It is empty if `self` is NULL or the files
 * lack that landblock. Any thread may call this. */
void map_geometry_json(map_geometry *self, uint16_t landblock, text *out);
