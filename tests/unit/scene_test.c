/* What a session makes of the objects that it is told of. */
#include "proxy/analysis/compare/following/scene.h"

#include <criterion/criterion.h>

#include "tests/support/test_town.h"

enum { PLAYER = 0x50000001, THING = 0x70000001, MISSING_SETUP = 0x0200F000 };

static test_dat *town;
static scene_data data;
static line_writer lines;
static scene objects;
static int errors;

static void count_error(void *context, const event *line) {
    *(int *)context += line->type == EVENT_ERROR;
}

static void tear_down(void) {
    scene_free(&objects);
    line_writer_free(&lines);
    if (town) {
        id_map_free(&data.complaints);
        body_kinds_destroy(data.bodies);
        world_cache_destroy(data.cache);
        gamedata_close(data.files);
        test_dat_free(town);
    }
}

TestSuite(scene, .fini = tear_down);

static void begin(void) {
    lines = (line_writer){.sink = {.accept = count_error, .context = &errors}};
    scene_init(&objects, &data, &lines);
}

static void begin_in_town(void) {
    failure why;
    town = test_town();
    const text *portal = test_dat_bytes(town, DAT_FILE_PORTAL);
    const text *cell = test_dat_bytes(town, DAT_FILE_CELL);
    data.files = gamedata_borrow(portal->bytes, portal->size, cell->bytes, cell->size, &why);
    data.cache = gamedata_new_cache(data.files, &why);
    data.bodies = body_kinds_create(gamedata_files(data.files));
    begin();
}

/* A CreateObject for something in the house's doorway. */
static wire_message creation(uint32_t setup) {
    return (wire_message){
        .object_id = THING,
        .setup = setup,
        .scale = 1.0F,
        .has_position = true,
        .position = {.cell = TOWN_HALL, .x = 60, .y = 54.15F, .z = TOWN_GROUND, .qw = 1}};
}

static const scene_object *create(wire_message created) {
    scene_create(&objects, &created);
    return scene_find(&objects, created.object_id);
}

Test(scene, a_scale_that_is_beyond_reason_is_taken_as_one) {
    const float given[] = {2, 0.001F, 1000}, taken[] = {2, 1, 1};
    begin();
    for (int i = 0; i < 3; i++) {
        wire_message created = creation(0);
        created.scale = given[i];
        cr_expect_float_eq(create(created)->model.scale, taken[i], 1e-6, "%d", i);
    }
}

Test(scene, an_object_is_nowhere_if_it_is_held_or_has_no_position_that_can_be) {
    wire_message held = creation(0), unplaced = held, impossible = held;
    held.parent_id = PLAYER;
    unplaced.has_position = false;
    impossible.position.x = NAN;
    const wire_message *cases[] = {&held, &unplaced, &impossible};
    begin();
    for (int i = 0; i < 3; i++) {
        cr_expect_eq(create(creation(0))->place.cell, TOWN_HALL);
        cr_expect_eq(create(*cases[i])->place.cell, CELL_NONE, "%d", i);
    }
}

Test(scene, a_creature_that_is_nowhere_is_in_nobodys_way) {
    position corner = position_make(0x00000001, VEC3_ZERO, 0.0F), nowhere = corner;
    nowhere.cell = CELL_NONE;
    begin();
    scene_move(&objects, THING, corner);
    cr_expect(scene_is_crowded(&objects, PLAYER, corner, corner));
    scene_move(&objects, THING, nowhere);
    cr_expect_not(scene_is_crowded(&objects, PLAYER, corner, corner));
}

Test(scene, a_body_that_was_never_described_is_human_if_it_is_a_players) {
    body_def def;
    begin();
    scene_set_state(&objects, PLAYER, 0);
    cr_expect(scene_describe_body(&objects, PLAYER, &def));
    cr_expect_float_eq(def.scale, 1, 1e-6);
    cr_expect(scene_describe_body(&objects, 0, &def), "the player, before the wire names it");
    cr_expect_not(scene_describe_body(&objects, THING, &def));
}

Test(scene, the_game_data_gives_any_body_that_was_described_and_no_other) {
    wire_message door = creation(TOWN_DOOR);
    door.motion_table = TOWN_DOOR_TABLE;
    body_def def;
    begin_in_town();
    cr_expect_not(scene_describe_body(&objects, THING, &def));
    create(door);
    cr_expect(scene_describe_body(&objects, THING, &def));
    cr_expect_eq(errors, 0);
}

Test(scene, a_body_whose_motions_the_game_data_lacks_is_an_error) {
    wire_message door = creation(0);
    door.motion_table = TOWN_DOOR_TABLE + 1;
    body_def def;
    begin_in_town();
    create(door);
    cr_expect_not(scene_describe_body(&objects, THING, &def));
    cr_expect_eq(errors, 1);
}

Test(scene, an_object_with_no_setup_has_no_shape_to_miss) {
    begin_in_town();
    cr_expect_not(create(creation(0))->is_unsure);
    cr_expect_eq(errors, 0);
}

Test(scene, each_missing_record_is_named_once_up_to_a_hundred) {
    begin_in_town();
    create(creation(MISSING_SETUP));
    create(creation(MISSING_SETUP));
    cr_expect_eq(errors, 1);
    for (uint32_t i = 0; i < 150; i++) {
        create(creation(MISSING_SETUP + i));
    }
    cr_expect_eq(errors, 100);
}

Test(scene, only_a_cell_that_the_game_data_lacks_is_an_error) {
    begin_in_town();
    scene_check_data(&objects, TOWN_HALL);
    cr_expect_eq(errors, 0);
    scene_check_data(&objects, TOWN | 0x1FFU);
    cr_expect_eq(errors, 1);
}

static uint32_t count_in_hall(void) {
    return world_server_objects(objects.world, world_find_cell(objects.world, TOWN_HALL)).count;
}

Test(scene, objects_leave_the_world_when_they_are_picked_up_or_the_player_enters_anew) {
    begin_in_town();
    create(creation(TOWN_DOOR));
    cr_expect_eq(count_in_hall(), 1);
    scene_move(&objects, THING, (position){CELL_NONE, FRAME_IDENTITY});
    cr_expect_eq(count_in_hall(), 0);
    create(creation(TOWN_DOOR));
    scene_restart(&objects);
    cr_expect_eq(count_in_hall(), 0);
}

Test(scene, a_full_scene_forgets_the_quarter_that_were_heard_of_longest_ago) {
    begin();
    for (uint32_t id = SCENE_MOST_OBJECTS + 1; id > 0; id--) {
        lines.moment.t++;
        scene_set_state(&objects, id, 0);
    }
    cr_expect_eq(objects.objects.count, SCENE_MOST_OBJECTS / 4 * 3 + 1);
    cr_expect_null(scene_find(&objects, SCENE_MOST_OBJECTS + 1));
    cr_expect(scene_find(&objects, 2) != NULL);
}
