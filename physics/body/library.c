#include "physics/body/library.h"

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

struct body_library {
    const dat_files *files;
    shelved *tables;
};

body_library *body_library_create(const dat_files *files) {
    body_library *library = calloc(1, sizeof *library);
    if (library != NULL) {
        library->files = files;
    }
    return library;
}

void body_library_destroy(body_library *library) {
    while (library != NULL && library->tables != NULL) {
        shelved *table = library->tables;
        library->tables = table->next;
        gait_dat_close(table->source);
        free(table);
    }
    free(library);
}

static const gait_table *table_with_id(body_library *library, uint32_t id, dat_error *error) {
    for (const shelved *known = library->tables; known != NULL; known = known->next) {
        if (known->id == id) {
            return gait_dat_table(known->source);
        }
    }
    gait_dat *source = gait_dat_open(library->files, id, error);
    if (source == NULL) {
        return NULL;
    }
    shelved *table = malloc(sizeof *table);
    if (table == NULL) {
        gait_dat_close(source);
        dat_fail(error, DAT_FAULT_MEMORY, DAT_FILE_PORTAL, id, "out of memory");
        return NULL;
    }
    *table = (shelved){library->tables, id, source};
    library->tables = table;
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

bool body_library_describe(body_library *library, body_model model, body_def *def,
                           dat_error *error) {
    dat_setup *setup =
        dat_load(library->files, DAT_KIND_SETUP, id_or(model.setup, DAT_HUMAN_SETUP_ID), error);
    if (setup == NULL) {
        return false;
    }
    uint32_t usual_table = id_or(setup->default_motion_table, DAT_HUMAN_MOTION_TABLE_ID);
    const gait_table *table = table_with_id(library, id_or(model.motion_table, usual_table), error);
    if (table != NULL) {
        def->gait = table;
        def->scale = isfinite(model.scale) && model.scale > 0.0F ? model.scale : 1.0F;
        take_shape(&def->mover, setup, def->scale);
    }
    dat_free(setup);
    return table != NULL;
}

const dat_error *body_library_damage(const body_library *library) {
    for (const shelved *table = library->tables; table != NULL; table = table->next) {
        const dat_error *damage = gait_dat_damage(table->source);
        if (damage != NULL) {
            return damage;
        }
    }
    return NULL;
}
