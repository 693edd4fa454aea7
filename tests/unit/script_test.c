#include <criterion/criterion.h>

#include "proxy/game/script/player.h"

static bool read_text(script *read, const char *content, failure *why) {
    text_file *file = text_file_from_memory("s.jsonl", (const uint8_t *)content, strlen(content));
    bool is_read = script_read(read, file, "s.jsonl", why);
    text_file_close(file);
    return is_read;
}

static script read_good(const char *content) {
    script read;
    failure why;
    cr_assert(read_text(&read, content, &why), "%s", why.text);
    return read;
}

static body play_to_the_end(const char *content) {
    script source = read_good(content);
    script_player player;
    failure why;
    cr_assert(
        script_player_start(&player, &source, body_human_def(), (body_surroundings){0}, &why));
    while (script_player_step(&player)) {
    }
    script_free(&source);
    return player.body;
}

Test(script, outputs_are_passed_over_and_inputs_kept_in_order) {
    script read = read_good("{\"ticks\":9,\"run_skill\":200}\n"
                            "{\"k\":1,\"cell\":\"0x20200025\",\"x\":1,\"y\":2}\n"
                            "{\"k\":3,\"raw\":{\"hold\":\"Run\",\"turn\":\"TurnLeft\"}}\n"
                            "{\"k\":3,\"drive\":[0,0,2.25]}\n"
                            "{\"comment\":\"half a second in\"}\n"
                            "{\"t\":0.5,\"jump\":0.25,\"launch\":[0,0,9]}\n");
    cr_expect_eq(read.ticks, 9);
    cr_expect_eq(read.doubt_count, 0);
    cr_assert_eq(read.input_count, 2);
    cr_expect_eq(read.inputs[0].tick, 3);
    cr_expect_eq(read.inputs[0].keys.hold, MOTION_HOLD_RUN);
    cr_expect_eq(read.inputs[0].keys.turn.command, MOTION_TURN_LEFT);
    cr_expect_eq(read.inputs[1].tick, 15);
    cr_expect_eq(read.inputs[1].power, 0.25F);
    script_free(&read);
}

Test(script, with_no_header_it_runs_three_seconds_past_its_last_input) {
    script read = read_good("{\"k\":10,\"jump\":1}");
    cr_expect_eq(read.ticks, 100);
    script_free(&read);
}

Test(script, the_cell_follows_the_coordinates) {
    script read = read_good("{\"start\":{\"cell\":\"0x20200001\",\"x\":200,\"y\":30}}");
    cr_expect_eq(read.start.cell, 0x21200002);
    cr_expect_eq(read.start.frame.origin.x, 8.0F);
    script_free(&read);
}

Test(script, what_is_written_in_vain_is_pointed_out) {
    static const char *const cases[][2] = {
        {"{\"runskill\":200}", "did you mean \"run_skill\"?"},
        {"{\"start\":{\"headng\":90}}", "\"headng\" means nothing in the start"},
        {"{}\n{\"k\":1,\"raw\":{},\"jmup\":1}", "s.jsonl:2: \"jmup\" means nothing in an input"},
        {"{\"run_skill\":200,\"k\":0,\"raw\":{}}", "\"run_skill\" means nothing in an input"},
        {"{\"k\":0,\"jump\":50}", "played as 1"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        script read = read_good(cases[i][0]);
        cr_expect_eq(read.doubt_count, 1, "%s", cases[i][0]);
        cr_expect(strstr(read.first_doubt.text, cases[i][1]) != NULL, "%s", read.first_doubt.text);
        script_free(&read);
    }
}

Test(script, rests_and_stances_go_by_the_names_that_the_timeline_gives_them) {
    script read =
        read_good("{\"k\":0,\"raw\":{\"forward\":\"Crouch\",\"style\":\"AtlatlCombat\"}}");
    cr_expect_eq(read.inputs[0].keys.forward.command, 0x41000012U);
    cr_expect_eq(read.inputs[0].keys.style, 0x8000013BU);
    script_free(&read);
}

Test(script, a_start_in_the_air_falls_to_the_stated_ground) {
    body fallen = play_to_the_end("{\"ground_height\":20,\"start\":{\"z\":30,\"ground\":0}}");
    cr_expect(body_is_on_ground(&fallen));
    cr_expect_float_eq(fallen.place.frame.origin.z, 20.005, 0.001);
}

Test(script, a_charge_makes_a_standing_long_jump) {
    body jumper =
        play_to_the_end("{\"ticks\":31}\n"
                        "{\"k\":0,\"charge\":true,\"raw\":{\"forward\":\"WalkForward\"}}\n"
                        "{\"k\":30,\"jump\":1}");
    cr_expect_float_eq(jumper.place.frame.origin.y, 7.1 + 3.12 / 30, 0.001);
}

Test(script, each_mistake_is_named_with_its_line) {
    static const char *const cases[][2] = {
        {"", "s.jsonl: not a script"},
        {"{}\n{\"k\":1,\"jump\":0,5}\n", "s.jsonl:2: not JSON at column"},
        {"{\"tick\":0,05}\n", "with a point, not a comma"},
        {"{\"tick\":\"0,05\"}\n", "\"tick\" must be a number"},
        {"{}\n{\"k\":1,\"raw\":{\"hol", "cut off"},
        {"[1]", "one JSON object"},
        {"{\"tick\":0}", "\"tick\" must be from 0.001 to 2"},
        {"{\"ticks\":1e12}", "\"ticks\" must be from 0 to 100000000"},
        {"{\"k\":1.5,\"jump\":1}", "whole number"},
        {"{\"jump\":1}", "needs its time"},
        {"{\"k\":2,\"jump\":1}\n\n{\"k\":1,\"jump\":1}", "s.jsonl:3: inputs must be in order"},
        {"{\"k\":1,\"raw\":{\"foward\":\"WalkForward\"}}", "no key \"foward\""},
        {"{\"k\":1,\"raw\":{\"turn\":\"Left\"}}", "TurnRight or TurnLeft, not \"Left\""},
        {"{\"k\":1,\"keys\":{}}", "neither an input"},
        {"{}\n{}", "only one"},
        {"{\"k\":1,\"raw\":{\"hold\":\"Run\",\"hold\":\"None\"}}", "\"hold\" is given twice"},
        {"{\"start\":{\"cell\":\"0xA9B4FFFF\",\"z\":0}}", "names a landblock"},
        {"{\"start\":{\"cell\":\"0xA9B4\"}}", "0x0000A9B4 is an indoor cell"},
        {"{\"start\":{\"cell\":\"0xA9B40050\"}}", "0xA9B40050 is not a cell"},
        {"{\"start\":{\"cell\":\"0x00000001\",\"x\":-5}}", "edge of the world"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        script read;
        failure why;
        cr_assert_not(read_text(&read, cases[i][0], &why), "%s", cases[i][0]);
        cr_expect(strstr(why.text, cases[i][1]) != NULL, "%s gave: %s", cases[i][0], why.text);
    }
}
