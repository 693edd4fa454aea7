#include "proxy/support/os/posix.h"

#include "proxy/support/os/keys.h"

#include <poll.h>
#include <termios.h>

static struct termios usual;
static bool is_raw;

/* A background process that touched its terminal would be suspended. */
static bool is_in_foreground(void) {
    return tcgetpgrp(STDIN_FILENO) == getpgrp();
}

bool os_keys_begin(void) {
    if (!is_in_foreground() || tcgetattr(STDIN_FILENO, &usual) != 0) {
        return false;
    }
    struct termios raw = usual;
    raw.c_lflag &= ~(tcflag_t)(ICANON | ECHO);
    raw.c_cc[VMIN] = 1;
    raw.c_cc[VTIME] = 0;
    is_raw = tcsetattr(STDIN_FILENO, TCSANOW, &raw) == 0;
    return is_raw;
}

char os_keys_take(void) {
    struct pollfd input = {.fd = STDIN_FILENO, .events = POLLIN};
    char key = 0;
    if (is_raw && poll(&input, 1, 0) == 1 && is_in_foreground() &&
        read(STDIN_FILENO, &key, 1) != 1) {
        key = 0;
    }
    return key;
}

void os_keys_end(void) {
    if (is_raw && is_in_foreground()) {
        tcsetattr(STDIN_FILENO, TCSANOW, &usual);
    }
    is_raw = false;
}
