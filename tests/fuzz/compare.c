/* Messages straight into the comparison, in the test town or with no game data. The first byte
 * picks the settings. Each message is then a control byte, a u16 size and its bytes. */
#include <stdlib.h>

#include "proxy/analysis/compare/comparer.h"
#include "proxy/analysis/compare/results/scoreboard.h"
#include "proxy/events/timeline/event_json.h"
#include "proxy/game/gamedata/gamedata.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

enum { MOST_MESSAGES = 64 };

static void write_line(void *context, const event *happened) {
    text *line = context;
    line->size = 0;
    event_json(line, happened);
}

static gamedata *town(void) {
    static gamedata *files;
    const char *build = getenv("ACSCOPE_BUILD");
    if (!files && build) {
        text folder = {0};
        text_printf(&folder, "%s/tests/town", build);
        files = gamedata_open(text_string(&folder), &(failure){0});
        text_free(&folder);
    }
    return files;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const int64_t steps[] = {0, 7000, 35000, 200000, 1001000, 3000000, 9000000, 100000000};
    static catalogue *layouts;
    layouts = layouts ? layouts : catalogue_create();
    byte_reader input = read_from(data, size);
    uint8_t mode = read_u8(&input);
    text line = {0};
    field_tree tree = {0};
    comparer *comparison = comparer_create(&(compare_settings){.world = mode & 1 ? town() : NULL,
                                                               .free_run = mode & 2,
                                                               .keeps_scores = true},
                                           (event_sink){write_line, &line});
    event happened = {.type = EVENT_MESSAGE, .session = 1};
    while (!input.failed && happened.packet++ < MOST_MESSAGES) {
        uint8_t control = read_u8(&input);
        size_t length = read_u16(&input);
        const uint8_t *bytes = read_bytes(&input, length);
        if (bytes) {
            happened.direction = control & 1 ? TO_CLIENT : TO_SERVER;
            happened.late = control & 2;
            happened.t += steps[control >> 2 & 7];
            message decoded =
                message_decode(layouts, bytes, length, happened.direction, MESSAGE_ON_WIRE, &tree);
            happened.message = &decoded;
            comparer_accept(comparison, &happened);
        }
    }
    comparer_finish(comparison);
    scoreboard_add_text(comparer_scores(comparison), &line);
    comparer_destroy(comparison);
    field_tree_free(&tree);
    text_free(&line);
    return 0;
}
