#include "proxy/game/gamedata/check.h"
#include "proxy/support/base/memory.h"
#include "tests/support/test_town.h"

#include <criterion/criterion.h>
#include <stdlib.h>

enum { HEADER = 0x140, ROOT_FIELD = HEADER + 32, NODE_COUNT_FIELD = 4 + 62 * 4 };

static test_dat *town;
static dat_error error;

static void build(void) {
    town = test_town();
}

static void clear(void) {
    test_dat_free(town);
}

TestSuite(dat, .init = build, .fini = clear);

static void *load(dat_kind kind, uint32_t id) {
    void *record = dat_load(test_dat_files(town), kind, id, &error);
    cr_assert_not_null(record, "%s", error.cause);
    return record;
}

static void expect_cause(const char *words) {
    cr_expect_not_null(strstr(error.cause, words), "\"%s\" lacks \"%s\"", error.cause, words);
}

static void expect_rejected(dat_kind kind, uint32_t id, const text *bytes, const char *words) {
    cr_assert_null(dat_parse(kind, id, (const uint8_t *)bytes->bytes, bytes->size, &error));
    cr_expect_eq(error.fault, DAT_FAULT_DAMAGED);
    cr_expect_eq(error.record, id);
    expect_cause(words);
}

static void patch(text *bytes, size_t offset, uint32_t value) {
    const size_t size = bytes->size;
    bytes->size = offset;
    put_word(bytes, value);
    bytes->size = size;
}

static uint32_t word_at(const text *bytes, size_t offset) {
    uint32_t word = 0;
    for (size_t i = 0; i < 4; i++) {
        word |= (uint32_t)(uint8_t)bytes->bytes[offset + i] << (8 * i);
    }
    return word;
}

static void keep_problem(void *context, check_trouble trouble, const dat_error *problem) {
    *(check_trouble *)context = trouble;
    error = *problem;
}

static check_trouble only_trouble(void) {
    check_trouble trouble = CHECK_DAMAGED;
    cr_expect_eq(gamedata_check(test_dat_files(town), keep_problem, &trouble).problems, 1);
    return trouble;
}

Test(dat, reads_every_full_layout_to_its_last_byte) {
    check_trouble trouble = CHECK_DAMAGED;
    const check_totals totals = gamedata_check(test_dat_files(town), keep_problem, &trouble);
    cr_expect_eq(totals.problems, 0, "0x%08X: %s", error.record, error.cause);
    for (int kind = 0; kind < DAT_KIND_COUNT; kind++) {
        cr_expect_gt(totals.kinds[kind].records, 0, "%s", dat_kind_name((dat_kind)kind));
        cr_expect_eq(totals.kinds[kind].read, totals.kinds[kind].records);
    }
}

static void cut_everywhere(void *context, const dat_entry *entry) {
    const dat_container *container = context;
    const dat_kind kind = dat_kind_of(container->file, entry->id);
    uint8_t *bytes = dat_container_read(container, entry, &error);
    cr_assert_not_null(bytes);
    size_t accepted = 0;
    /* The last three bytes may be padding, which can be done without. */
    for (size_t size = 0; kind != DAT_KIND_COUNT && size + 3 < entry->size; size++) {
        uint8_t *exact = memory_copy(bytes, size);
        void *record = dat_parse(kind, entry->id, exact, size, &error);
        accepted += record != NULL || error.fault != DAT_FAULT_DAMAGED ? 1 : 0;
        dat_free(record);
        free(exact);
    }
    cr_expect_eq(accepted, 0, "0x%08X", entry->id);
    free(bytes);
}

Test(dat, rejects_a_record_cut_at_any_byte) {
    dat_files files = *test_dat_files(town);
    cr_assert(dat_container_each(&files.portal, 0, ~0U, cut_everywhere, &files.portal, &error));
    cr_assert(dat_container_each(&files.cell, 0, ~0U, cut_everywhere, &files.cell, &error));
}

Test(dat, keeps_a_motion_table_and_its_root_motion) {
    dat_motion_table *table = load(DAT_KIND_MOTION_TABLE, DAT_HUMAN_MOTION_TABLE_ID);
    cr_expect_eq(table->style_defaults[0].command, 0x41000003);
    const dat_motion *turn = dat_motion_find(&table->cycles, 0x003D000D);
    cr_assert_not_null(turn);
    cr_expect(turn->omega.z == -1.5F && turn->traits == DAT_MOTION_ONLY_FROM_DEFAULT);
    cr_expect_null(dat_motion_find(&table->cycles, 0x003D0005));
    const dat_clip stop = table->link_lists[1].motions[0].clips[0];
    cr_expect(stop.high_frame == -1 && stop.frame_rate == 30.0F);

    dat_animation *animation = load(DAT_KIND_ANIMATION, stop.animation);
    cr_expect(animation->frame_count == 10 && animation->root_frames[9].origin.y == 0.08F);
    dat_free(animation);
    dat_free(table);
}

Test(dat, keeps_a_setup_and_its_mesh) {
    dat_setup *human = load(DAT_KIND_SETUP, DAT_HUMAN_SETUP_ID);
    cr_expect(human->sphere_count == 2 && human->spheres[1].center.z == 1.35F);
    cr_expect(human->step_up == 0.6F && human->step_down == 1.5F);
    dat_free(human);

    dat_gfx_object *crate = load(DAT_KIND_GFX_OBJECT, TOWN_CRATE);
    const dat_bsp_node *node = crate->physics->root;
    for (; !node->leaf; node = node->back) {
        cr_expect(node->front->leaf && !node->front->solid);
        cr_expect_float_eq(plane_distance(node->plane, (vec3){0, 0, 0.5F}), -0.5, 1e-6);
    }
    cr_expect(node->solid && node->polygon_count == 6);
    cr_expect(vec3_equal(node->polygons[5]->plane.normal, VEC3_UP));
    dat_free(crate);
}

Test(dat, reads_a_region_from_before_sky_objects_had_a_script) {
    text *bytes = test_dat_record(town, DAT_FILE_PORTAL, DAT_REGION_ID);
    const char *const weathers[] = {"Sunny", "Rainy day"};
    for (size_t at = 0, found = 0; found < COUNT_OF(weathers); at++) {
        if (memcmp(bytes->bytes + at, weathers[found], strlen(weathers[found])) == 0) {
            char *objects = bytes->bytes + at + 16; /* of which there are three, all filler */
            bytes->size -= 12;
            memmove(objects, objects + 12, (size_t)(bytes->bytes + bytes->size - objects));
            found++;
        }
    }
    dat_region *region = load(DAT_KIND_REGION, DAT_REGION_ID);
    cr_expect(region->record.unread == 0 && region->heights[255] == 510.0F);
    cr_expect_eq(region->scene_tables[1].ids[0], TEST_SCENE);
    dat_free(region);
}

static text *begin_triangle(uint16_t first_vertex_id, float x) {
    text *out = test_dat_begin(town, DAT_FILE_PORTAL, TOWN_CRATE);
    put_word(out, 1);
    put_integer(out, 0, 1);
    put_word(out, 1);
    put_word(out, 3);
    for (uint32_t i = 0; i < 3; i++) {
        put_word(out, i == 0 ? first_vertex_id : i);
        put_vec3(out, (vec3){i == 1 ? x : 0.0F, i == 2 ? 1.0F : 0.0F, 0.0F});
        put_filler(out, 12);
    }
    text_add_unhexed(out, "01 0700 03 04 00000000 00000000 0900 0100 0200", 46);
    return out;
}

static void end_with_leaf(text *out, uint16_t polygon) {
    text_add(out, "FAEL");
    put_filler(out, 24);
    put_word(out, 1);
    put_integer(out, polygon, 2);
    put_filler(out, 12);
}

Test(dat, finds_vertices_and_polygons_by_id) {
    end_with_leaf(begin_triangle(9, 1.0F), 7);
    dat_gfx_object *gfx = load(DAT_KIND_GFX_OBJECT, TOWN_CRATE);
    cr_expect(vec3_equal(gfx->physics->root->polygons[0]->plane.normal, VEC3_UP));
    dat_free(gfx);
}

Test(dat, rejects_geometry_that_does_not_hang_together) {
    const struct {
        uint16_t vertex, polygon;
        float x;
        const char *cause;
    } cases[] = {{8, 7, 1.0F, "names a vertex"},
                 {1, 7, 1.0F, "same id"},
                 {9, 0, 1.0F, "names a polygon"},
                 {9, 7, NAN, "not finite"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        text *bytes = begin_triangle(cases[i].vertex, cases[i].x);
        end_with_leaf(bytes, cases[i].polygon);
        expect_rejected(DAT_KIND_GFX_OBJECT, TOWN_CRATE, bytes, cases[i].cause);
    }
}

static text *tree_of_depth(int depth) {
    text *out = begin_triangle(9, 1.0F);
    for (int i = 1; i < depth; i++) {
        text_add(out, "nnPB");
        put_filler(out, 16);
    }
    end_with_leaf(out, 7);
    put_filler(out, (size_t)16 * (size_t)(depth - 1));
    return out;
}

Test(dat, bounds_the_depth_of_a_tree) {
    expect_rejected(DAT_KIND_GFX_OBJECT, TOWN_CRATE, tree_of_depth(DAT_BSP_MAX_DEPTH + 1), "deep");
    tree_of_depth(DAT_BSP_MAX_DEPTH);
    dat_free(load(DAT_KIND_GFX_OBJECT, TOWN_CRATE));
}

Test(dat, rejects_a_wild_count_a_wrong_id_and_an_unknown_hook) {
    const uint32_t id = 0x03000001;
    text *bytes = test_dat_record(town, DAT_FILE_PORTAL, id);
    expect_rejected(DAT_KIND_ANIMATION, id + 1, bytes, "its own id");
    patch(bytes, 16 + 28 + 4, 27);
    expect_rejected(DAT_KIND_ANIMATION, id, bytes, "hook");
    patch(bytes, 8, UINT32_MAX);
    expect_rejected(DAT_KIND_ANIMATION, id, bytes, "count");
}

static void count_entry(void *context, const dat_entry *entry) {
    (void)entry;
    ++*(size_t *)context;
}

Test(dat, finds_every_id_in_a_deep_directory_and_no_other) {
    for (uint32_t i = 0; i < 600; i += 2) {
        test_dat_begin(town, DAT_FILE_PORTAL, 0x06000000 + i);
    }
    const dat_container *portal = &test_dat_files(town)->portal;
    for (uint32_t i = 0; i < 600; i++) {
        dat_entry entry;
        cr_assert_eq(dat_container_find(portal, 0x06000000 + i, &entry, &error), i % 2 == 0);
        size_t count = 0;
        cr_assert(
            dat_container_each(portal, 0x06000000, 0x06000000 + i, count_entry, &count, &error));
        cr_assert_eq(count, i / 2 + 1);
    }
    cr_expect_eq(error.fault, DAT_FAULT_MISSING);
}

static bool opens(const text *bytes, size_t size, dat_file file) {
    dat_container container;
    return dat_container_open(&container, file, (const uint8_t *)bytes->bytes, size, &error);
}

Test(dat, says_what_is_wrong_with_a_header) {
    text *bytes = test_dat_bytes(town, DAT_FILE_PORTAL);
    cr_expect_not(opens(bytes, 10, DAT_FILE_PORTAL));
    expect_cause("too few");
    cr_expect_not(opens(bytes, bytes->size - 1, DAT_FILE_PORTAL));
    expect_cause("cut short");
    cr_expect_not(opens(bytes, bytes->size, DAT_FILE_CELL));
    expect_cause("not a cell file");
    const struct {
        size_t offset;
        uint32_t value;
        const char *cause;
    } cases[] = {{word_at(bytes, ROOT_FIELD) + NODE_COUNT_FIELD, 62, "claims 62 entries"},
                 {ROOT_FIELD, 0xFFFFFF00, "past the end"},
                 {HEADER + 4, 4, "block size"},
                 {HEADER, 0, "not a DAT file"},
                 {0x12C, 0x5442, "Throne of Destiny"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        patch(bytes, cases[i].offset, cases[i].value);
        cr_expect_not(opens(bytes, bytes->size, DAT_FILE_PORTAL));
        expect_cause(cases[i].cause);
    }
}

Test(dat, comes_to_the_end_of_a_directory_that_loops) {
    text *bytes = test_dat_bytes(town, DAT_FILE_CELL);
    const uint32_t root = word_at(bytes, ROOT_FIELD);
    patch(bytes, root + 4, root);
    cr_expect_eq(only_trouble(), CHECK_DAMAGED);
    expect_cause("directory");
}

Test(dat, names_the_record_whose_chain_breaks) {
    dat_entry entry;
    cr_assert(dat_container_find(&test_dat_files(town)->portal, TOWN_HOUSE, &entry, &error));
    patch(test_dat_bytes(town, DAT_FILE_PORTAL), entry.offset, 0);
    cr_expect_eq(only_trouble(), CHECK_DAMAGED);
    cr_expect_eq(error.record, TOWN_HOUSE);
    expect_cause("ends after 1020");
}

Test(dat, check_reports_bytes_left_over) {
    put_word(test_dat_record(town, DAT_FILE_CELL, TOWN_HALL), 0);
    cr_expect_eq(only_trouble(), CHECK_UNREAD);
    cr_expect(error.record == TOWN_HALL && error.file == DAT_FILE_CELL);
    expect_cause("the last 4 of");
}

Test(dat, check_reports_a_missing_record_once) {
    test_dat_remove(town, DAT_FILE_PORTAL, TOWN_BUSH);
    cr_expect_eq(only_trouble(), CHECK_MISSING);
    cr_expect_eq(error.record, TOWN_BUSH);
    expect_cause("setup 0x02000010 names it");
}

Test(dat, check_reports_a_cell_whose_room_is_not_in_its_environment) {
    test_dat_indoor_cell(
        town,
        &(dat_indoor_cell){.record.id = TOWN_BACK_ROOM, .environment = TOWN_ROOMS, .room = 5});
    cr_expect_eq(only_trouble(), CHECK_DAMAGED);
    expect_cause("has no room 5");
}
