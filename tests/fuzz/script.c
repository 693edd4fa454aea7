/* Reads any bytes as a script, and plays the start of whatever is accepted. */
#include <stdlib.h>

#include "proxy/game/script/player.h"

enum { TICKS_PLAYED = 200 };

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static void play(const script *source) {
    script_player player;
    failure why;
    if (!script_player_start(&player, source, body_human_def(), (body_surroundings){0}, &why)) {
        return;
    }
    while (player.tick < TICKS_PLAYED && script_player_step(&player)) {
        if (!vec3_is_finite(player.body.place.frame.origin) ||
            !vec3_is_finite(player.body.velocity)) {
            abort();
        }
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    text_file *file = text_file_from_memory("fuzz", bytes, size);
    script source;
    failure why;
    if (script_read(&source, file, "fuzz", &why)) {
        play(&source);
        script_free(&source);
    }
    text_file_close(file);
    return 0;
}
