/* The records of the cell file.
 *
 *   landblock    has info, 81 terrain words, 81 height indexes, padding
 *   its info     indoor cell count, statics, building count, flags, buildings, [restrictions]
 *   building     model, frame, leaf count, portals
 *   indoor cell  flags, its id again, three counts, surfaces, environment, room, frame, portals,
 *                visible cells, [statics], [restriction] */
#include "physics/dat/layouts.h"

#define ENVIRONMENT_ID_BASE 0x0D000000U

enum {
    INFO_HAS_RESTRICTIONS = 0x1,
    CELL_HAS_STATICS = 0x2,
    CELL_HAS_RESTRICTION = 0x8,
    STATIC_BYTES = DAT_WORD + DAT_FRAME_BYTES,
    PORTAL_BYTES = 8,
    RESTRICTION_BYTES = 8,
    SHORT_BYTES = 2,
};

void dat_read_landblock(dat_reader *reader, void *record) {
    dat_landblock *landblock = record;
    landblock->has_info = dat_read_u32(reader) != 0;
    for (size_t i = 0; i < DAT_LAND_VERTICES; i++) {
        landblock->terrain[i] = dat_read_u16(reader);
    }
    for (size_t i = 0; i < DAT_LAND_VERTICES; i++) {
        landblock->heights[i] = dat_read_u8(reader);
    }
    dat_align(reader);
}

static dat_static read_static(dat_reader *reader) {
    dat_static placed = {.model = dat_read_u32(reader)};
    placed.frame = dat_read_frame(reader);
    return placed;
}

static const dat_static *read_statics(dat_reader *reader, uint32_t *count) {
    *count = dat_read_count(reader, STATIC_BYTES);
    dat_static *statics = dat_new(reader, *count, sizeof *statics);
    for (uint32_t i = 0; i < *count && dat_reading(reader); i++) {
        statics[i] = read_static(reader);
    }
    return statics;
}

static void read_building(dat_reader *reader, dat_building *building) {
    building->shell = read_static(reader);
    dat_skip(reader, 1, DAT_WORD);
    building->portal_count = dat_read_count(reader, PORTAL_BYTES);
    dat_portal *portals = dat_new(reader, building->portal_count, sizeof *portals);
    for (uint32_t i = 0; i < building->portal_count && dat_reading(reader); i++) {
        dat_skip(reader, 1, SHORT_BYTES); /* flags */
        portals[i].other_cell = dat_read_u16(reader);
        portals[i].other_portal = dat_read_u16(reader);
        dat_skip(reader, dat_read_u16(reader), SHORT_BYTES); /* the cells seen through it */
        dat_align(reader);
    }
    building->portals = portals;
}

void dat_read_landblock_info(dat_reader *reader, void *record) {
    dat_landblock_info *info = record;
    info->indoor_cell_count = dat_read_u32(reader);
    info->statics = read_statics(reader, &info->static_count);
    info->building_count = dat_fit(reader, dat_read_u16(reader), STATIC_BYTES);
    const uint16_t flags = dat_read_u16(reader);
    dat_building *buildings = dat_new(reader, info->building_count, sizeof *buildings);
    for (uint32_t i = 0; i < info->building_count && dat_reading(reader); i++) {
        read_building(reader, &buildings[i]);
    }
    info->buildings = buildings;
    if ((flags & INFO_HAS_RESTRICTIONS) != 0) {
        const uint16_t count = dat_read_u16(reader);
        dat_skip(reader, 1, SHORT_BYTES); /* hash buckets */
        dat_skip(reader, count, RESTRICTION_BYTES);
    }
}

static void read_portals(dat_reader *reader, dat_indoor_cell *cell) {
    dat_portal *portals = dat_new(reader, cell->portal_count, sizeof *portals);
    for (uint32_t i = 0; i < cell->portal_count && dat_reading(reader); i++) {
        dat_skip(reader, 1, SHORT_BYTES); /* flags */
        portals[i].polygon = dat_read_u16(reader);
        portals[i].other_cell = dat_read_u16(reader);
        portals[i].other_portal = dat_read_u16(reader);
    }
    cell->portals = portals;
}

void dat_read_indoor_cell(dat_reader *reader, void *record) {
    dat_indoor_cell *cell = record;
    const uint32_t flags = dat_read_u32(reader);
    dat_skip(reader, 1, DAT_WORD);
    const uint8_t surface_count = dat_read_u8(reader);
    cell->portal_count = dat_read_u8(reader);
    const uint16_t visible_count = dat_read_u16(reader);
    dat_skip(reader, surface_count, SHORT_BYTES);
    cell->environment = ENVIRONMENT_ID_BASE | dat_read_u16(reader);
    cell->room = dat_read_u16(reader);
    cell->frame = dat_read_frame(reader);
    read_portals(reader, cell);
    dat_skip(reader, visible_count, SHORT_BYTES);
    if ((flags & CELL_HAS_STATICS) != 0) {
        cell->statics = read_statics(reader, &cell->static_count);
    }
    if ((flags & CELL_HAS_RESTRICTION) != 0) {
        dat_skip(reader, 1, DAT_WORD);
    }
}

const dat_room *dat_room_of(const dat_indoor_cell *cell, const dat_environment *environment,
                            dat_error *error) {
    const dat_room *room = NULL;
    for (uint32_t i = 0; i < environment->room_count && room == NULL; i++) {
        room = environment->rooms[i].id == cell->room ? &environment->rooms[i] : NULL;
    }
    if (room == NULL) {
        dat_fail(error, DAT_FAULT_DAMAGED, DAT_FILE_CELL, cell->record.id,
                 "environment 0x%08X has no room %u", (unsigned)cell->environment,
                 (unsigned)cell->room);
        return NULL;
    }
    for (uint32_t i = 0; i < cell->portal_count; i++) {
        if (dat_polygon_find(room->drawn, room->drawn_count, cell->portals[i].polygon) == NULL) {
            dat_fail(error, DAT_FAULT_DAMAGED, DAT_FILE_CELL, cell->record.id,
                     "a portal names polygon %u, which its room lacks", cell->portals[i].polygon);
            return NULL;
        }
    }
    return room;
}
