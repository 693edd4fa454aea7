#include "proxy/game/gamedata/check.h"

#include "proxy/support/base/id_map.h"

typedef struct checker {
    const dat_files *files;
    dat_file file; /* the one being walked */
    check_listener *listen;
    void *context;
    check_totals totals;
    id_map sought;       /* by file and id: the records that have been looked for */
    id_map environments; /* by id; some hundreds, which every indoor cell draws on */
} checker;

const char *check_trouble_name(check_trouble trouble) {
    static const char *const names[] = {"damaged", "unread", "missing"};
    return names[trouble];
}

static void report(checker *self, check_trouble trouble, const dat_error *error) {
    self->totals.problems++;
    self->listen(self->context, trouble, error);
}

/* `referrer` is NULL for a record that physics needs in any case. */
static void require(checker *self, dat_file file, uint32_t id, const dat_record *referrer) {
    const uint64_t key = (uint64_t)file << 32 | id;
    if (id == 0 || id_map_get(&self->sought, key) != NULL) {
        return;
    }
    dat_entry entry;
    dat_error error;
    const bool found = dat_container_find(
        file == DAT_FILE_CELL ? &self->files->cell : &self->files->portal, id, &entry, &error);
    if (!found || file == DAT_FILE_PORTAL) { /* cells are many, and each is named by few */
        id_map_put(&self->sought, key, self);
    }
    if (found || error.fault != DAT_FAULT_MISSING) {
        return; /* a broken directory is reported by the walk over it */
    }
    if (referrer != NULL) {
        dat_fail(&error, DAT_FAULT_MISSING, file, id, "not in the file, though %s 0x%08X names it",
                 dat_kind_name(dat_kind_of(self->file, referrer->id)), (unsigned)referrer->id);
    }
    report(self, CHECK_MISSING, &error);
}

static void require_all(checker *self, const uint32_t *ids, uint32_t count,
                        const dat_record *referrer) {
    for (uint32_t i = 0; i < count; i++) {
        require(self, DAT_FILE_PORTAL, ids[i], referrer);
    }
}

static void require_statics(checker *self, const dat_static *statics, uint32_t count,
                            const dat_record *referrer) {
    for (uint32_t i = 0; i < count; i++) {
        require(self, DAT_FILE_PORTAL, statics[i].model, referrer);
    }
}

static void require_cells(checker *self, const dat_portal *portals, uint32_t count,
                          const dat_record *referrer) {
    for (uint32_t i = 0; i < count; i++) {
        if (portals[i].other_cell != DAT_PORTAL_NONE) {
            require(self, DAT_FILE_CELL, (referrer->id & 0xFFFF0000U) | portals[i].other_cell,
                    referrer);
        }
    }
}

static void require_clips(checker *self, const dat_motion_list *list, const dat_record *referrer) {
    for (uint32_t i = 0; i < list->count; i++) {
        for (size_t clip = 0; clip < list->motions[i].clip_count; clip++) {
            require(self, DAT_FILE_PORTAL, list->motions[i].clips[clip].animation, referrer);
        }
    }
}

static void follow_region(checker *self, const void *record) {
    const dat_region *region = record;
    for (uint32_t i = 0; i < region->scene_table_count; i++) {
        require_all(self, region->scene_tables[i].ids, region->scene_tables[i].count, record);
    }
}

static void follow_scene(checker *self, const void *record) {
    const dat_scene *scene = record;
    for (uint32_t i = 0; i < scene->object_count; i++) {
        if (!scene->objects[i].made_by_server) {
            require(self, DAT_FILE_PORTAL, scene->objects[i].model, record);
        }
    }
}

static void follow_landblock(checker *self, const void *record) {
    const dat_landblock *land = record;
    if (land->has_info) {
        require(self, DAT_FILE_CELL, (land->record.id & 0xFFFF0000U) | DAT_LANDBLOCK_INFO_SUFFIX,
                record);
    }
}

static void follow_info(checker *self, const void *record) {
    const dat_landblock_info *info = record;
    require_statics(self, info->statics, info->static_count, record);
    for (uint32_t i = 0; i < info->building_count; i++) {
        require_statics(self, &info->buildings[i].shell, 1, record);
        require_cells(self, info->buildings[i].portals, info->buildings[i].portal_count, record);
    }
}

static void follow_indoor_cell(checker *self, const void *record) {
    const dat_indoor_cell *cell = record;
    require(self, DAT_FILE_PORTAL, cell->environment, record);
    require_statics(self, cell->statics, cell->static_count, record);
    require_cells(self, cell->portals, cell->portal_count, record);
    const dat_environment *environment = id_map_get(&self->environments, cell->environment);
    dat_error error;
    if (environment != NULL && dat_room_of(cell, environment, &error) == NULL) {
        report(self, CHECK_DAMAGED, &error);
    }
}

static void follow_setup(checker *self, const void *record) {
    const dat_setup *setup = record;
    require_all(self, setup->parts, setup->part_count, record);
}

static void follow_motion_table(checker *self, const void *record) {
    const dat_motion_table *table = record;
    require_clips(self, &table->cycles, record);
    require_clips(self, &table->modifiers, record);
    for (uint32_t i = 0; i < table->link_list_count; i++) {
        require_clips(self, &table->link_lists[i], record);
    }
}

/* Each looks for the records that one of its kind names. */
static void (*const followers[DAT_KIND_COUNT])(checker *self, const void *record) = {
    [DAT_KIND_REGION] = follow_region,
    [DAT_KIND_SCENE] = follow_scene,
    [DAT_KIND_LANDBLOCK] = follow_landblock,
    [DAT_KIND_LANDBLOCK_INFO] = follow_info,
    [DAT_KIND_INDOOR_CELL] = follow_indoor_cell,
    [DAT_KIND_SETUP] = follow_setup,
    [DAT_KIND_MOTION_TABLE] = follow_motion_table,
};

static void check_entry(void *context, const dat_entry *entry) {
    checker *self = context;
    const dat_kind kind = dat_kind_of(self->file, entry->id);
    if (kind == DAT_KIND_COUNT) {
        return;
    }
    check_tally *tally = &self->totals.kinds[kind];
    tally->records++;
    tally->bytes += entry->size;
    dat_error error;
    dat_record *record = dat_load_entry(self->files, kind, entry, &error);
    if (record == NULL) {
        report(self, CHECK_DAMAGED, &error);
        return;
    }
    if (record->unread > 0) {
        dat_fail(&error, DAT_FAULT_DAMAGED, self->file, entry->id,
                 "the last %u of its %u bytes were not read", (unsigned)record->unread,
                 (unsigned)record->size);
        report(self, CHECK_UNREAD, &error);
    } else {
        tally->read++;
    }
    if (followers[kind] != NULL) {
        followers[kind](self, record);
    }
    if (kind == DAT_KIND_ENVIRONMENT) {
        id_map_put(&self->environments, entry->id, record);
    } else {
        dat_free(record);
    }
}

static void check_file(checker *self, const dat_container *container) {
    self->file = container->file;
    dat_error error;
    if (!dat_container_each(container, 0, UINT32_MAX, check_entry, self, &error)) {
        report(self, CHECK_DAMAGED, &error);
    }
}

check_totals gamedata_check(const dat_files *files, check_listener *listen, void *context) {
    checker self = {.files = files, .listen = listen, .context = context};
    require(&self, DAT_FILE_PORTAL, DAT_HUMAN_SETUP_ID, NULL);
    require(&self, DAT_FILE_PORTAL, DAT_HUMAN_MOTION_TABLE_ID, NULL);
    require(&self, DAT_FILE_PORTAL, DAT_REGION_ID, NULL);
    check_file(&self, &files->portal);
    check_file(&self, &files->cell);
    for (size_t i = 0; i < self.environments.capacity; i++) {
        dat_free(self.environments.slots[i].value);
    }
    id_map_free(&self.environments);
    id_map_free(&self.sought);
    return self.totals;
}
