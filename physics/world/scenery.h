/* Inside physics/world: the trees and rocks that the client scatters over the land by itself. */
#pragma once

#include "physics/world/model.h"

typedef struct world_scatter {
    const dat_landblock *land;
    const world_cell *cells; /* its 64 outdoor cells */
    uint64_t built_on;       /* a bit for each cell that holds a building's origin */

    /* These two return false to stop. `place` is offered every candidate, which it should keep only
     * if world_scenery_fits(). */
    bool (*place)(void *context, uint32_t model, frame placement, float scale);
    bool (*unreadable)(void *context, const dat_error *error);
    void *context;
} world_scatter;

/* False if it was stopped. */
bool world_scatter_scenery(world_cache *cache, const world_scatter *scatter);

/* Whether the model, before it is scaled, stays clear of the landblock's edges. */
bool world_scenery_fits(const world_model *model, frame placement);
