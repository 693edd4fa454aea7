#include "proxy/script/stage.h"

bool stage_open(stage *self, const char *folder, failure *why) {
    *self = (stage){0};
    if (folder == NULL) {
        return true;
    }
    self->files = gamedata_open(folder, why);
    self->cache = self->files != NULL ? gamedata_new_cache(self->files, why) : NULL;
    if (self->cache == NULL) {
        stage_close(self);
        return false;
    }
    self->world = world_create(self->cache);
    self->kinds = body_kinds_create(gamedata_files(self->files));
    if (self->world == NULL || self->kinds == NULL) {
        stage_close(self);
        return fail(why, "out of memory");
    }
    return true;
}

void stage_close(stage *self) {
    body_kinds_destroy(self->kinds);
    if (self->world != NULL) {
        world_destroy(self->world);
    }
    if (self->cache != NULL) {
        world_cache_destroy(self->cache);
    }
    gamedata_close(self->files);
    *self = (stage){0};
}

bool stage_describe_body(stage *self, body_model model, body_def *def, failure *why) {
    *def = body_human_def();
    dat_error cause;
    return self->kinds == NULL || body_kinds_describe(self->kinds, model, def, &cause) ||
           gamedata_explain(self->files, &cause, why);
}

bool stage_check_cell(const stage *self, uint32_t cell, failure *why) {
    if (self->world == NULL || world_find_cell(self->world, cell) != NULL) {
        return true;
    }
    const dat_error cause = world_cell_error(self->world, cell);
    gamedata_explain(self->files, &cause, why);
    return fail(why, "cannot start in cell 0x%08X: %s", (unsigned)cell, why->text);
}

bool stage_check(const stage *self, failure *why) {
    if (self->files == NULL) {
        return true;
    }
    const dat_error *damage = world_damage(self->world);
    if (damage == NULL) {
        damage = body_kinds_damage(self->kinds);
    }
    return damage == NULL || gamedata_explain(self->files, damage, why);
}
