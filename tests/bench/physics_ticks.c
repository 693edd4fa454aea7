/* physics_ticks DAT_FOLDER SCRIPT SECONDS
 *
 * Plays a script over and over for that much processor time, and prints ticks a second. */
#include <stdlib.h>
#include <time.h>

#include "proxy/game/gamedata/gamedata.h"
#include "proxy/game/script/player.h"
#include "proxy/support/base/number.h"

static double processor_seconds(void) {
    return (double)clock() / CLOCKS_PER_SEC;
}

static uint32_t play_through(script_player player) {
    while (script_player_step(&player)) {
    }
    return player.tick;
}

static bool measure(const script *inputs, body_kinds *library, world_map *world, double seconds,
                    failure *why) {
    body_def def = body_human_def();
    def.rules = BODY_RULES_ACE;
    dat_error error;
    if (!body_kinds_describe(library, inputs->model, &def, &error)) {
        return fail(why, "the script's setup or motion table cannot be read");
    }
    script_player start;
    if (!script_player_start(&start, inputs, def, (body_surroundings){.world = world}, why)) {
        return false;
    }
    play_through(start); /* loads the cells, as ACE's warm-up did */
    double began = processor_seconds();
    double ticks = 0;
    do {
        ticks += play_through(start);
    } while (processor_seconds() - began < seconds);
    printf("%.0f\n", ticks / (processor_seconds() - began));
    return true;
}

static bool measure_in(const char *folder, const script *inputs, double seconds, failure *why) {
    gamedata *files = gamedata_open(folder, why);
    world_cache *cache = files != NULL ? gamedata_new_cache(files, why) : NULL;
    bool measured = false;
    if (cache != NULL) {
        world_map *world = world_create(cache);
        body_kinds *library = body_kinds_create(gamedata_files(files));
        measured = measure(inputs, library, world, seconds, why);
        body_kinds_destroy(library);
        world_destroy(world);
        world_cache_destroy(cache);
    }
    gamedata_close(files);
    return measured;
}

int main(int count, char **arguments) {
    failure why = {"usage: physics_ticks DAT_FOLDER SCRIPT SECONDS"};
    double seconds = 0;
    script inputs;
    bool measured = false;
    if (count == 4 && number_parse(arguments[3], &seconds) &&
        script_load(&inputs, arguments[2], &why)) {
        measured = measure_in(arguments[1], &inputs, seconds, &why);
        script_free(&inputs);
    }
    if (!measured) {
        notice("%s", why.text);
    }
    return measured ? EXIT_SUCCESS : EXIT_FAILURE;
}
