/* Reads a capture, decodes a message and steps a body through libacscope.
 *
 *     cc oracle.c $(pkg-config --cflags --libs acscope) -o oracle && ./oracle session.pcap */
#include <acscope.h>
#include <stdio.h>

static int print_sidesteps(const char *path) {
    acscope_capture *capture = acscope_capture_open(path, 0, "motion.sidestep_command", NULL);
    const char *json = NULL;
    int status = capture ? 1 : -1;
    while (capture && (status = acscope_capture_next(capture, &json)) == 1) {
        puts(json);
    }
    acscope_capture_close(capture);
    return status;
}

static int print_teleport(void) {
    const uint8_t bytes[] = {0x51, 0xF7, 0, 0, 7, 0, 0, 0};
    acscope_decoder *decoder = acscope_decoder_create();
    const char *json = NULL;
    int status =
        decoder ? acscope_decode(decoder, bytes, sizeof bytes, ACSCOPE_FROM_SERVER, &json) : -1;
    if (status == 0) {
        puts(json);
    }
    acscope_decoder_destroy(decoder);
    return status;
}

static int print_two_seconds_of_running(void) {
    acscope_pose pose = {.cell = 0xA9B40019, .x = 84, .y = 7.1F, .z = 94.005F};
    acscope_keys keys = {.hold_key = ACSCOPE_HOLD_RUN, .forward.command = ACSCOPE_WALK_FORWARD};
    acscope_body *body = acscope_body_create(&pose, acscope_run_rate(200, 0), NULL);
    int status = body ? acscope_body_set_keys(body, &keys) : -1;
    for (int tick = 0; tick < 60 && status == 0; tick++) {
        status = acscope_body_step(body, 1.0F / 30, &pose);
    }
    printf("{\"x\":%.3f,\"y\":%.3f}\n", pose.x, pose.y);
    acscope_body_destroy(body);
    return status;
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fputs("usage: oracle CAPTURE\n", stderr);
        return 2;
    }
    if (print_sidesteps(argv[1]) != 0 || print_teleport() != 0 ||
        print_two_seconds_of_running() != 0) {
        fprintf(stderr, "%s\n", acscope_error());
        return 1;
    }
    return 0;
}
