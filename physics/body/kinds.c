#include "physics/body/kinds.h"

#include <stdlib.h>

#include "physics/dat/records.h"
#include "physics/gait/dat_table.h"

/* Metres. What the client sweeps for a setup that has no spheres. */
#define STAND_IN_RADIUS 0.1F

typedef struct shelved {
    struct shelved *next;
    uint32_t id;
    gait_dat *source;
} shelved;

struct body_kinds {
    const dat_files *files;
    shelved *tables;
};

body_kinds *body_kinds_create(const dat_files *files) {
    body_kinds *kinds = calloc(1, sizeof *kinds);
    if (kinds != NULL) {
        kinds->files = files;
    }
    return kinds;
}

void body_kinds_destroy(body_kinds *kinds) {
    while (kinds != NULL && kinds->tables != NULL) {
        shelved *table = kinds->tables;
        kinds->tables = table->next;
        gait_dat_close(table->source);
        free(table);
    }
    free(kinds);
}

static const gait_table *table_with_id(body_kinds *kinds, uint32_t id, dat_error *error) {
    for (const shelved *known = kinds->tables; known != NULL; known = known->next) {
        if (known->id == id) {
            return gait_dat_table(known->source);
        }
    }
    gait_dat *source = gait_dat_open(kinds->files, id, error);
    if (source == NULL) {
        return NULL;
    }
    shelved *table = malloc(sizeof *table);
    if (table == NULL) {
        gait_dat_close(source);
        dat_fail(error, DAT_FAULT_MEMORY, DAT_FILE_PORTAL, id, "out of memory");
        return NULL;
    }
    *table = (shelved){kinds->tables, id, source};
    kinds->tables = table;
    return gait_dat_table(source);
}

static void take_shape(sweep_mover *mover, const dat_setup *setup, float scale) {
    mover->spheres[0] = (sphere){{0.0F, 0.0F, STAND_IN_RADIUS}, STAND_IN_RADIUS};
    mover->sphere_count = 1;
    for (uint32_t i = 0; i < setup->sphere_count && i < SWEEP_MAX_SPHERES; i++) {
        const sphere *given = &setup->spheres[i];
        mover->spheres[i] = (sphere){vec3_scale(given->center, scale), given->radius * scale};
        mover->sphere_count = (int)i + 1;
    }
    mover->step_up = setup->step_up * scale;
    mover->step_down = setup->step_down * scale;
}

static uint32_t id_or(uint32_t id, uint32_t otherwise) {
    return id != 0 ? id : otherwise;
}

bool body_kinds_describe(body_kinds *kinds, body_model model, body_def *def, dat_error *error) {
    dat_setup *setup =
        dat_load(kinds->files, DAT_KIND_SETUP, id_or(model.setup, DAT_HUMAN_SETUP_ID), error);
    if (setup == NULL) {
        return false;
    }
    uint32_t usual_table = id_or(setup->default_motion_table, DAT_HUMAN_MOTION_TABLE_ID);
    const gait_table *table = table_with_id(kinds, id_or(model.motion_table, usual_table), error);
    if (table != NULL) {
        def->gait = table;
        def->scale = isfinite(model.scale) && model.scale > 0.0F ? model.scale : 1.0F;
        take_shape(&def->mover, setup, def->scale);
    }
    dat_free(setup);
    return table != NULL;
}

const dat_error *body_kinds_damage(const body_kinds *kinds) {
    for (const shelved *table = kinds->tables; table != NULL; table = table->next) {
        const dat_error *damage = gait_dat_damage(table->source);
        if (damage != NULL) {
            return damage;
        }
    }
    return NULL;
}
