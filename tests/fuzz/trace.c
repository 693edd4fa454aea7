/* A trace is read, and set beside a small reference and beside itself, in a world with a wall. */
#include "proxy/analysis/diff/reading/trace.h"
#include "proxy/analysis/diff/diff.h"
#include "tests/support/test_town.h"

static const char reference[] =
    "{\"run_rate\":2,\"start\":{\"cell\":\"0x5050003D\",\"x\":185,\"y\":97,\"z\":20.005}}\n"
    "{\"t\":0.5,\"raw\":{\"hold\":\"Run\",\"forward\":\"WalkForward\"}}\n"
    "{\"t\":0.5,\"cell\":\"0x5050003D\",\"x\":185,\"y\":97,\"z\":20.005,\"heading\":0}\n"
    "{\"t\":1.5,\"cell\":\"0x5050003D\",\"x\":185,\"y\":105,\"z\":20.005,\"heading\":0}\n"
    "{\"t\":1.5,\"raw\":{},\"jump\":1,\"launch\":[0,0,4]}\n"
    "{\"t\":2.5,\"cell\":\"0x5050003D\",\"x\":185,\"y\":105,\"z\":20.005,\"heading\":0}\n";

static void ignore(void *context, const event *happened) {
    (void)context;
    (void)happened;
}

static void compare(world_map *world, const uint8_t *a, size_t a_size, const uint8_t *b,
                    size_t b_size) {
    diff_side sides[SIDE_COUNT] = {{.path = "a"}, {.path = "b"}};
    text out = {0};
    diff_outcome outcome = {0};
    failure why;
    const diff_settings settings = {.world = world,
                                    .tolerance = DIFF_TOLERANCE,
                                    .page = {ignore, NULL},
                                    .as_json = b_size % 2 == 0,
                                    .shows_all = true,
                                    .out = text_sink(&out)};
    if (trace_read(&sides[SIDE_B], text_file_from_memory("b", b, b_size), &why) &&
        trace_read(&sides[SIDE_A], text_file_from_memory("a", a, a_size), &why)) {
        diff_sides(sides, &settings, &outcome, &why);
    }
    text_free(&outcome.summary);
    text_free(&out);
    side_free(&sides[SIDE_A]);
    side_free(&sides[SIDE_B]);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static world_map *world;
    static test_dat *town;
    if (town == NULL) {
        town = test_town();
        world = test_dat_world(town);
    }
    compare(world, (const uint8_t *)reference, sizeof reference - 1, bytes, size);
    compare(NULL, bytes, size, bytes, size);
    return 0;
}
