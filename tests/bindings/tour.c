/* tour TOWN CAPTURE: calls every function, and prints each result to the bit. The tours in the
 * other languages must print the same. */
#include <stdio.h>
#include <string.h>

#include "proxy/library/acscope.h"

static void print_words(const char *label, const void *words, size_t size) {
    fputs(label, stdout);
    for (size_t at = 0; at < size; at += 4) {
        uint32_t word = 0;
        memcpy(&word, (const char *)words + at, 4);
        printf(" %08x", (unsigned)word);
    }
    putchar('\n');
}

static void print_message(const acscope_body *body, acscope_decoder *decoder, uint32_t tick) {
    const uint8_t *bytes = NULL;
    const char *json = NULL;
    int size = acscope_body_message(body, decoder, &(acscope_stamps){tick, 1, 2, 3, 4}, &bytes);
    if (size > 0) {
        print_words("sent", bytes, (size_t)size);
        acscope_decode(decoder, bytes, (size_t)size, ACSCOPE_FROM_CLIENT, &json);
        puts(json);
        size = acscope_encode(decoder, json, &bytes);
        print_words("encoded", bytes, (size_t)size);
    }
}

static void print_sweep(acscope_body *body) {
    acscope_sweep sweep;
    const acscope_touch *touched = NULL;
    int count = acscope_body_sweep(body, &(acscope_vector){0.5F, 4, 0}, &sweep, &touched);
    print_words("end", &sweep.end, sizeof sweep.end);
    if (sweep.obstacle.shape != ACSCOPE_SHAPE_NONE) {
        print_words("obstacle", &sweep.obstacle, sizeof sweep.obstacle);
    }
    for (int i = 0; i < count; i++) {
        print_words("touched", &touched[i], sizeof *touched);
    }
}

static void give_input(acscope_body *body, acscope_decoder *decoder, uint32_t tick) {
    acscope_keys keys = {.hold_key = ACSCOPE_HOLD_RUN, .forward.command = ACSCOPE_WALK_FORWARD};
    if (tick == 90) {
        keys.sidestep = (acscope_slot){ACSCOPE_SIDESTEP_LEFT, ACSCOPE_HOLD_NONE, 0};
        keys.turn = (acscope_slot){ACSCOPE_TURN_RIGHT, 0, 0.75F};
        keys.style = 0x8000003C;
    }
    if (tick == 0 || tick == 90) {
        acscope_body_set_keys(body, &keys);
    } else if (tick == 120) {
        acscope_body_charge_jump(body);
    } else if (tick == 140) {
        acscope_body_release_jump(body, 250, 1.25F);
    } else if (tick == 200) {
        acscope_body_jump(body, acscope_jump_speed(100, 0, 0.5F));
    } else {
        return;
    }
    print_message(body, decoder, tick);
}

static void walk(acscope_world *world, acscope_decoder *decoder) {
    acscope_pose pose = {0x50500013, 57, 49, 20.005F, 10, 0};
    acscope_body *body = acscope_body_create_in(world, &pose, acscope_run_rate(150, 0.5F));
    acscope_world_close(world);
    for (uint32_t tick = 0; tick < 300; tick++) {
        give_input(body, decoder, tick);
        if (tick % 30 == 10) {
            print_sweep(body);
            acscope_body *copy = acscope_body_copy(body);
            acscope_body_destroy(body);
            body = copy;
        }
        acscope_velocity velocity;
        acscope_body_step(body, 1.0F / 30, &pose);
        acscope_body_velocity(body, &velocity);
        float charge = acscope_body_jump_charge(body);
        print_words("pose", &pose, sizeof pose);
        print_words("velocity", &velocity, sizeof velocity);
        print_words("charge", &charge, sizeof charge);
        print_message(body, decoder, tick);
    }
    acscope_body_pose(body, &pose);
    print_words("last", &pose, sizeof pose);
    acscope_body_step(body, 3, NULL);
    puts(acscope_error());
    acscope_body_destroy(body);
}

int main(int count, char **words) {
    if (count != 3) {
        return 2;
    }
    puts(acscope_version());
    acscope_decoder *decoder = acscope_decoder_create();
    walk(NULL, decoder);
    walk(acscope_world_open(words[1]), decoder);
    const uint8_t *bytes = NULL;
    acscope_encode(decoder, "{\"name\":\"J\xC3\xBCmp\",\"fields\":{}}", &bytes);
    puts(acscope_error());
    acscope_decoder_destroy(decoder);
    acscope_world_open_memory("", 0, "", 0);
    puts(acscope_error());

    const char *json = NULL;
    acscope_capture *capture =
        acscope_capture_open(words[2], ACSCOPE_ALL | ACSCOPE_VERDICT, "t > 1", words[1]);
    while (acscope_capture_next(capture, &json) == 1) {
        puts(json);
    }
    acscope_capture_close(capture);
    return 0;
}
