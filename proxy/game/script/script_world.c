#include "proxy/game/script/script_world.h"

bool script_world_open(script_world *self, const char *folder, failure *why) {
    *self = (script_world){0};
    return folder == NULL || script_world_adopt(self, gamedata_map(folder, why), why);
}

bool script_world_adopt(script_world *self, gamedata *files, failure *why) {
    *self = (script_world){.files = files};
    self->cache = self->files != NULL ? gamedata_new_cache(self->files, why) : NULL;
    if (self->cache == NULL) {
        script_world_close(self);
        return false;
    }
    self->world = world_create(self->cache);
    self->kinds = body_kinds_create(gamedata_files(self->files));
    if (self->world == NULL || self->kinds == NULL) {
        script_world_close(self);
        return fail(why, "out of memory");
    }
    return true;
}

void script_world_close(script_world *self) {
    body_kinds_destroy(self->kinds);
    if (self->world != NULL) {
        world_destroy(self->world);
    }
    if (self->cache != NULL) {
        world_cache_destroy(self->cache);
    }
    gamedata_close(self->files);
    *self = (script_world){0};
}

bool script_world_describe_body(script_world *self, body_model model, body_def *def, failure *why) {
    *def = body_human_def();
    dat_error cause;
    return self->kinds == NULL || body_kinds_describe(self->kinds, model, def, &cause) ||
           gamedata_explain(self->files, &cause, why);
}

bool script_world_check_cell(const script_world *self, uint32_t cell, failure *why) {
    if (self->world == NULL || world_find_cell(self->world, cell) != NULL) {
        return true;
    }
    const dat_error cause = world_cell_error(self->world, cell);
    gamedata_explain(self->files, &cause, why);
    return fail(why, "cannot start in cell 0x%08X: %s", (unsigned)cell, why->text);
}

bool script_world_check(const script_world *self, failure *why) {
    if (self->files == NULL) {
        return true;
    }
    const dat_error *damage = world_damage(self->world);
    if (damage == NULL) {
        damage = body_kinds_damage(self->kinds);
    }
    return damage == NULL || gamedata_explain(self->files, damage, why);
}
