#include "physics/dat/records.h"

#include "physics/dat/layouts.h"

#include <inttypes.h>
#include <stdlib.h>

/* Every container lists its patches under this id. */
#define ITERATION_ID 0xFFFF0001U

typedef struct record_layout {
    const char *name;
    dat_file file;
    uint8_t id_prefix; /* the top byte of the ids in the portal file */
    size_t struct_size;
    void (*read)(dat_reader *reader, void *record);
} record_layout;

#define LAYOUT(name, file, id_prefix)                                                              \
    { #name, file, id_prefix, sizeof(dat_##name), dat_read_##name }

static const record_layout layouts[DAT_KIND_COUNT] = {
    [DAT_KIND_REGION] = LAYOUT(region, DAT_FILE_PORTAL, 0x13),
    [DAT_KIND_SCENE] = LAYOUT(scene, DAT_FILE_PORTAL, 0x12),
    [DAT_KIND_LANDBLOCK] = LAYOUT(landblock, DAT_FILE_CELL, 0),
    [DAT_KIND_LANDBLOCK_INFO] = LAYOUT(landblock_info, DAT_FILE_CELL, 0),
    [DAT_KIND_INDOOR_CELL] = LAYOUT(indoor_cell, DAT_FILE_CELL, 0),
    [DAT_KIND_ENVIRONMENT] = LAYOUT(environment, DAT_FILE_PORTAL, 0x0D),
    [DAT_KIND_SETUP] = LAYOUT(setup, DAT_FILE_PORTAL, 0x02),
    [DAT_KIND_GFX_OBJECT] = LAYOUT(gfx_object, DAT_FILE_PORTAL, 0x01),
    [DAT_KIND_MOTION_TABLE] = LAYOUT(motion_table, DAT_FILE_PORTAL, 0x09),
    [DAT_KIND_ANIMATION] = LAYOUT(animation, DAT_FILE_PORTAL, 0x03),
};

static dat_kind kind_in_cell_file(uint32_t id) {
    if (id == ITERATION_ID || !cell_is_indoor(id)) {
        return DAT_KIND_COUNT;
    }
    if (cell_index(id) == DAT_LANDBLOCK_SUFFIX) {
        return DAT_KIND_LANDBLOCK;
    }
    return cell_index(id) == DAT_LANDBLOCK_INFO_SUFFIX ? DAT_KIND_LANDBLOCK_INFO
                                                       : DAT_KIND_INDOOR_CELL;
}

dat_kind dat_kind_of(dat_file file, uint32_t id) {
    if (file == DAT_FILE_CELL) {
        return kind_in_cell_file(id);
    }
    for (int kind = 0; kind < DAT_KIND_COUNT; kind++) {
        if (layouts[kind].file == file && layouts[kind].id_prefix == id >> 24) {
            return kind != DAT_KIND_REGION || id == DAT_REGION_ID ? (dat_kind)kind : DAT_KIND_COUNT;
        }
    }
    return DAT_KIND_COUNT;
}

const char *dat_kind_name(dat_kind kind) {
    return kind < DAT_KIND_COUNT ? layouts[kind].name : "record";
}

void *dat_parse(dat_kind kind, uint32_t id, const uint8_t *bytes, size_t size, dat_error *error) {
    const record_layout *layout = &layouts[kind];
    dat_arena arena = {0};
    dat_reader reader = {.bytes = bytes, .size = size, .arena = &arena};
    if (dat_read_u32(&reader) != id) {
        dat_reject(&reader, "it does not begin with its own id");
    }
    dat_record *record = dat_new(&reader, 1, layout->struct_size);
    if (record != NULL) {
        layout->read(&reader, record);
    }
    if (record == NULL || !dat_reading(&reader)) {
        dat_arena_free(&arena);
        dat_fail(error, reader.fault, layout->file, id, "%s (at byte %zu of %zu)", reader.cause,
                 reader.fault_offset, size);
        return NULL;
    }
    *record = (dat_record){id, (uint32_t)size, (uint32_t)(size - reader.offset), arena};
    return record;
}

static const dat_container *container_of(const dat_files *files, dat_kind kind) {
    return layouts[kind].file == DAT_FILE_CELL ? &files->cell : &files->portal;
}

void *dat_load_entry(const dat_files *files, dat_kind kind, const dat_entry *entry,
                     dat_error *error) {
    uint8_t *bytes = dat_container_read(container_of(files, kind), entry, error);
    void *record = bytes == NULL ? NULL : dat_parse(kind, entry->id, bytes, entry->size, error);
    free(bytes);
    return record;
}

void *dat_load(const dat_files *files, dat_kind kind, uint32_t id, dat_error *error) {
    if (dat_kind_of(layouts[kind].file, id) != kind) {
        dat_fail(error, DAT_FAULT_MISSING, layouts[kind].file, id,
                 "0x%08" PRIX32 " is not the id of any %s", id, layouts[kind].name);
        return NULL;
    }
    dat_entry entry;
    return dat_container_find(container_of(files, kind), id, &entry, error)
               ? dat_load_entry(files, kind, &entry, error)
               : NULL;
}

void dat_free(void *record) {
    if (record != NULL) {
        dat_arena_free(&((dat_record *)record)->arena);
    }
}
