#include "physics/world/terrain.h"

/* Metres that feet sink: in a flooded cell, and by a wet or a dry corner of a shore. From ACE. */
#define DEEP_WATER_DEPTH 0.9F
#define SHALLOW_WATER_DEPTH 0.45F
#define SHORE_DEPTH 0.1F

#define ROAD_HALF_WIDTH 5.0F /* metres */

/* A cell's corners, as bit numbers: 2 x east + north. */
enum { SW, NW, SE, NE, CORNER_COUNT, ALL_CORNERS = 0xF };

enum { FIRST_WATER_TYPE = 16, LAST_WATER_TYPE = 20, ROAD_BITS = 0x3 };

/* Anticlockwise. Indexed by whether the cut runs from south-west to north-east. */
static const uint8_t triangle_corners[2][2][3] = {{{SW, SE, NW}, {NE, NW, SE}},
                                                  {{SW, SE, NE}, {SW, NE, NW}}};

static int corner_vertex(int index, unsigned corner) {
    return (index / CELLS_PER_SIDE + (int)(corner >> 1)) * DAT_LAND_SIDE_VERTICES +
           index % CELLS_PER_SIDE + (int)(corner & 1U);
}

static vec3 corner_offset(unsigned corner) {
    return (vec3){(float)(corner >> 1) * CELL_SIZE, (float)(corner & 1U) * CELL_SIZE, 0.0F};
}

static bool is_water(uint16_t terrain) {
    return world_terrain_type(terrain) >= FIRST_WATER_TYPE &&
           world_terrain_type(terrain) <= LAST_WATER_TYPE;
}

static bool is_road(uint16_t terrain) {
    return (terrain & ROAD_BITS) != 0;
}

static unsigned corners_where(const dat_landblock *land, int index, bool (*test)(uint16_t)) {
    unsigned corners = 0;
    for (unsigned corner = 0; corner < CORNER_COUNT; corner++) {
        corners |= test(land->terrain[corner_vertex(index, corner)]) ? 1U << corner : 0U;
    }
    return corners;
}

/* The client's hash of a cell's place in the world. It wraps at 32 bits. */
static bool is_cut_sw_to_ne(cell_id cell) {
    const uint32_t x = (uint32_t)cell_world_column(cell);
    const uint32_t y = (uint32_t)cell_world_row(cell);
    return (214614067U * x * y + 1813693831U * y - 1109124029U * x - 1369149221U) >> 31 != 0;
}

static void make_cell(const dat_region *region, const dat_landblock *land, int index,
                      vec3 *vertices, world_cell *cell) {
    cell->id = (land->record.id & 0xFFFF0000U) | (uint32_t)(index + 1);
    cell->frame = FRAME_IDENTITY;
    cell->cut_sw_to_ne = is_cut_sw_to_ne(cell->id);
    for (uint16_t half = 0; half < 2; half++, vertices += 3) {
        for (size_t i = 0; i < 3; i++) {
            const unsigned corner = triangle_corners[cell->cut_sw_to_ne][half][i];
            vertices[i] = vec3_add(world_cell_corner(cell->id), corner_offset(corner));
            vertices[i].z = region->heights[land->heights[corner_vertex(index, corner)]];
        }
        cell->terrain[half] = (dat_polygon){.plane = dat_polygon_plane(vertices, 3),
                                            .vertices = vertices,
                                            .vertex_count = 3,
                                            .id = half};
    }
    cell->wet_corners = (uint8_t)corners_where(land, index, is_water);
    if (cell->wet_corners != 0) {
        cell->water = cell->wet_corners == ALL_CORNERS ? WORLD_ALL_WATER : WORLD_PARTLY_WATER;
    }
}

bool world_make_land(world_cache *cache, const dat_landblock *land, world_cell *cells) {
    vec3(*vertices)[6] = dat_arena_take(&cache->arena, WORLD_OUTDOOR_CELLS, sizeof *vertices);
    if (vertices == NULL) {
        return false;
    }
    bool open_sea = true;
    for (int i = 0; i < WORLD_OUTDOOR_CELLS; i++) {
        make_cell(cache->region, land, i, vertices[i], &cells[i]);
        open_sea = open_sea && cells[i].water == WORLD_ALL_WATER;
    }
    for (int i = 0; i < WORLD_OUTDOOR_CELLS; i++) {
        cells[i].open_sea = open_sea;
    }
    return true;
}

int world_land_index(vec3 point) {
    if (!(point.x >= 0.0F && point.x < LANDBLOCK_SIZE && point.y >= 0.0F &&
          point.y < LANDBLOCK_SIZE)) {
        return -1;
    }
    return (int)point.x / (int)CELL_SIZE * CELLS_PER_SIDE + (int)point.y / (int)CELL_SIZE;
}

float world_water_depth(const world_cell *cell, vec3 point) {
    if (cell->water != WORLD_PARTLY_WATER) {
        return cell->water == WORLD_ALL_WATER ? DEEP_WATER_DEPTH : 0.0F;
    }
    const vec3 at = vec3_sub(point, world_cell_corner(cell->id));
    const unsigned nearest =
        (at.x >= CELL_SIZE / 2.0F ? 2U : 0U) + (at.y >= CELL_SIZE / 2.0F ? 1U : 0U);
    return (cell->wet_corners & 1U << nearest) != 0 ? SHALLOW_WATER_DEPTH : SHORE_DEPTH;
}

static bool has_both(unsigned corners, unsigned first, unsigned second) {
    return (corners & 1U << first) != 0 && (corners & 1U << second) != 0;
}

/* A road runs along each edge whose ends are both road. Two opposite corners alone make it cross
 * the cell, and one alone makes it end. */
bool world_on_road(const dat_landblock *land, vec3 point) {
    const int index = world_land_index(point);
    const unsigned roads = corners_where(land, index, is_road);
    const vec3 at = vec3_sub(point, world_cell_corner((cell_id)index + 1));
    if (roads == (1U << SW | 1U << NE)) {
        return fabsf(at.x - at.y) < ROAD_HALF_WIDTH;
    }
    if (roads == (1U << NW | 1U << SE)) {
        return fabsf(at.x + at.y - CELL_SIZE) < ROAD_HALF_WIDTH;
    }
    for (unsigned corner = 0; corner < CORNER_COUNT; corner++) {
        if (roads == 1U << corner) {
            const vec3 from_corner = vec3_sub(at, corner_offset(corner));
            return fabsf(from_corner.x) + fabsf(from_corner.y) < ROAD_HALF_WIDTH;
        }
    }
    return roads == ALL_CORNERS || (has_both(roads, SW, NW) && at.x < ROAD_HALF_WIDTH) ||
           (has_both(roads, SE, NE) && at.x > CELL_SIZE - ROAD_HALF_WIDTH) ||
           (has_both(roads, SW, SE) && at.y < ROAD_HALF_WIDTH) ||
           (has_both(roads, NW, NE) && at.y > CELL_SIZE - ROAD_HALF_WIDTH);
}
