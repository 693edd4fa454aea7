/* The builder itself, and the container. */
#include "tests/support/test_dat.h"

#include "proxy/support/base/memory.h"

#include <stdlib.h>

enum {
    HEADER_OFFSET = 0x140,
    FIRST_BLOCK = 0x400,
    NODE_CHILDREN = 62,
    NODE_BYTES = 1716,
    ENTRIES_USED = 3, /* of 61, so that a few records make a deep directory */
    MAX_WORLDS = 8,
};

typedef struct stored_record {
    uint32_t id;
    text *bytes;
} stored_record;

typedef struct stored_file {
    stored_record *records; /* by id */
    size_t count;
    size_t capacity;
    size_t block_size;
    text packed;
} stored_file;

struct test_dat {
    stored_file portal;
    stored_file cell;
    dat_files files;
    world_cache *cache;
    world_map *worlds[MAX_WORLDS];
    size_t world_count;
};

void put_integer(text *out, uint32_t value, size_t size) {
    for (size_t i = 0; i < size; i++) {
        text_add_char(out, (char)(value >> (8 * i)));
    }
}

void put_word(text *out, uint32_t value) {
    put_integer(out, value, 4);
}

void put_float(text *out, float value) {
    uint32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    put_word(out, bits);
}

void put_vec3(text *out, vec3 point) {
    put_float(out, point.x);
    put_float(out, point.y);
    put_float(out, point.z);
}

void put_sphere(text *out, sphere ball) {
    put_vec3(out, ball.center);
    put_float(out, ball.radius);
}

void put_frame(text *out, frame placement) {
    put_vec3(out, placement.origin);
    put_float(out, placement.rotation.w);
    put_vec3(out, (vec3){placement.rotation.x, placement.rotation.y, placement.rotation.z});
}

void put_padding(text *out) {
    put_integer(out, 0, (4 - out->size % 4) % 4);
}

void put_filler(text *out, size_t size) {
    memset(text_reserve(out, size), 0xCD, size);
    out->size += size;
}

static stored_file *file_of(test_dat *dat, dat_file file) {
    return file == DAT_FILE_CELL ? &dat->cell : &dat->portal;
}

static size_t rank_of(const stored_file *stored, uint32_t id) {
    size_t rank = 0;
    while (rank < stored->count && stored->records[rank].id < id) {
        rank++;
    }
    return rank;
}

text *test_dat_record(test_dat *dat, dat_file file, uint32_t id) {
    stored_file *stored = file_of(dat, file);
    const size_t rank = rank_of(stored, id);
    if (rank == stored->count || stored->records[rank].id != id) {
        stored->records = memory_grow(stored->records, &stored->capacity, stored->count + 1,
                                      sizeof(stored_record));
        memmove(stored->records + rank + 1, stored->records + rank,
                (stored->count++ - rank) * sizeof(stored_record));
        stored->records[rank] = (stored_record){id, memory_new(1, sizeof(text))};
    }
    return stored->records[rank].bytes;
}

text *test_dat_begin(test_dat *dat, dat_file file, uint32_t id) {
    text *out = test_dat_record(dat, file, id);
    out->size = 0;
    put_word(out, id);
    return out;
}

void test_dat_remove(test_dat *dat, dat_file file, uint32_t id) {
    text *bytes = test_dat_record(dat, file, id);
    text_free(bytes);
    free(bytes);
    stored_file *stored = file_of(dat, file);
    const size_t rank = rank_of(stored, id);
    memmove(stored->records + rank, stored->records + rank + 1,
            (--stored->count - rank) * sizeof(stored_record));
}

/* The last block goes first, so that every chain runs backwards through the file. */
static uint32_t pack_chain(stored_file *stored, const text *bytes) {
    const size_t payload = stored->block_size - 4;
    uint32_t next = 0;
    for (size_t block = (bytes->size + payload - 1) / payload; block > 0; block--) {
        const size_t start = (block - 1) * payload;
        const size_t size = bytes->size - start < payload ? bytes->size - start : payload;
        const uint32_t offset = (uint32_t)stored->packed.size;
        put_word(&stored->packed, next);
        text_add_bytes(&stored->packed, bytes->bytes + start, size);
        put_filler(&stored->packed, payload - size);
        next = offset;
    }
    return next;
}

static void pack_entry(stored_file *stored, const stored_record *record, text *entries) {
    put_word(entries, 0x00020000); /* version 2, not compressed */
    put_word(entries, record->id);
    put_word(entries, pack_chain(stored, record->bytes));
    put_word(entries, (uint32_t)record->bytes->size);
    put_filler(entries, 8);
}

static uint32_t pack_node(stored_file *stored, size_t first, size_t count) {
    const bool leaf = count <= 2 * ENTRIES_USED;
    const size_t entry_count = leaf ? count : ENTRIES_USED;
    const size_t share = leaf ? 0 : (count - ENTRIES_USED) / (ENTRIES_USED + 1);
    text node = {0};
    text entries = {0};
    size_t next = first;
    for (size_t i = 0; i < entry_count; i++, next += share + 1) {
        put_word(&node, leaf ? 0 : pack_node(stored, next, share));
        pack_entry(stored, &stored->records[next + share], &entries);
    }
    put_word(&node, leaf ? 0 : pack_node(stored, next, first + count - next));
    put_filler(&node, (size_t)4 * NODE_CHILDREN - node.size);
    put_word(&node, (uint32_t)entry_count);
    text_add_bytes(&node, entries.bytes, entries.size);
    put_filler(&node, NODE_BYTES - node.size);
    const uint32_t offset = pack_chain(stored, &node);
    text_free(&node);
    text_free(&entries);
    return offset;
}

text *test_dat_bytes(test_dat *dat, dat_file file) {
    stored_file *stored = file_of(dat, file);
    if (stored->packed.size > 0) {
        return &stored->packed;
    }
    put_filler(&stored->packed, FIRST_BLOCK);
    const uint32_t root = pack_node(stored, 0, stored->count);
    const size_t size = stored->packed.size;
    const uint32_t header[] = {
        0x5442, (uint32_t)stored->block_size, (uint32_t)size, file, 0, 0, 0, 0, root};
    stored->packed.size = HEADER_OFFSET;
    for (size_t i = 0; i < COUNT_OF(header); i++) {
        put_word(&stored->packed, header[i]);
    }
    stored->packed.size = size;
    return &stored->packed;
}

static void insist(bool sound, const char *cause) {
    if (!sound) {
        notice("the test's DAT files cannot be used: %s", cause);
        abort();
    }
}

static void open_file(test_dat *dat, dat_file file, dat_container *container) {
    const text *bytes = test_dat_bytes(dat, file);
    dat_error error = {0};
    insist(dat_container_open(container, file, (const uint8_t *)bytes->bytes, bytes->size, &error),
           error.cause);
}

const dat_files *test_dat_files(test_dat *dat) {
    open_file(dat, DAT_FILE_PORTAL, &dat->files.portal);
    open_file(dat, DAT_FILE_CELL, &dat->files.cell);
    return &dat->files;
}

world_map *test_dat_world(test_dat *dat) {
    dat_error error = {0};
    if (dat->cache == NULL) {
        dat->cache = world_cache_create(test_dat_files(dat), WORLD_DEFAULT_CACHE_BYTES, &error);
    }
    insist(dat->cache != NULL, error.cause);
    insist(dat->world_count < MAX_WORLDS, "too many worlds");
    dat->worlds[dat->world_count] = world_create(dat->cache);
    return dat->worlds[dat->world_count++];
}

static void add_region(test_dat *dat) {
    const dat_id_list tables[] = {{0, NULL}, {1, (const uint32_t[]){TEST_SCENE}}};
    const dat_id_list types[] = {{1, (const uint32_t[]){UINT32_MAX}},
                                 {2, (const uint32_t[]){0, 1}}};
    dat_region region = {.record.id = DAT_REGION_ID,
                         .scene_table_count = COUNT_OF(tables),
                         .scene_tables = tables,
                         .terrain_type_count = COUNT_OF(types),
                         .terrain_types = types};
    for (size_t i = 0; i < DAT_HEIGHT_COUNT; i++) {
        region.heights[i] = 2.0F * (float)i;
    }
    test_dat_region(dat, &region);
    test_dat_scene(dat, &(dat_scene){.record.id = TEST_SCENE});
}

static void add_human(test_dat *dat) {
    const uint32_t body = 0x01000001;
    const sphere spheres[] = {{{0.0F, 0.0F, 0.475F}, 0.48F}, {{0.0F, 0.0F, 1.35F}, 0.48F}};
    test_dat_boxes(dat, body, &(dat_box){{-0.3F, -0.2F, 0.0F}, {0.3F, 0.2F, 1.8F}}, 1, false);
    test_dat_setup(dat, &(dat_setup){.record.id = DAT_HUMAN_SETUP_ID,
                                     .part_count = 1,
                                     .parts = &body,
                                     .sphere_count = COUNT_OF(spheres),
                                     .spheres = spheres,
                                     .height = 1.835F,
                                     .radius = 0.48F,
                                     .step_up = 0.6F,
                                     .step_down = 1.5F});
}

test_dat *test_dat_new(void) {
    test_dat *dat = memory_new(1, sizeof *dat);
    dat->portal.block_size = 1024;
    dat->cell.block_size = 256;
    put_filler(test_dat_record(dat, DAT_FILE_PORTAL, 0xFFFF0001), 12); /* the list of patches */
    put_filler(test_dat_record(dat, DAT_FILE_CELL, 0xFFFF0001), 12);
    add_region(dat);
    add_human(dat);
    return dat;
}

static void free_file(stored_file *stored) {
    for (size_t i = 0; i < stored->count; i++) {
        text_free(stored->records[i].bytes);
        free(stored->records[i].bytes);
    }
    free(stored->records);
    text_free(&stored->packed);
}

void test_dat_free(test_dat *dat) {
    for (size_t i = 0; i < dat->world_count; i++) {
        world_destroy(dat->worlds[i]);
    }
    world_cache_destroy(dat->cache);
    free_file(&dat->portal);
    free_file(&dat->cell);
    free(dat);
}
