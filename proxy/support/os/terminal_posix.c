#include "proxy/support/os/posix.h"

#include "proxy/support/os/terminal.h"

#include <poll.h>
#include <string.h>
#include <sys/ioctl.h>

/* The longest line that a Linux terminal holds. */
enum { TERMINAL_LINE_BYTES = 4096 };

bool os_is_terminal(FILE *stream) {
    return isatty(fileno(stream)) == 1;
}

unsigned os_terminal_width(FILE *stream) {
    struct winsize size = {0};
    return ioctl(fileno(stream), TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}

const char *os_terminal_curses_driver(void) {
    return NULL;
}

FILE *os_terminal_open_keyboard(void) {
    return fopen("/dev/tty", "r");
}

/* A background process that read its terminal would be suspended. */
static bool has_typed_input(void) {
    struct pollfd input = {.fd = STDIN_FILENO, .events = POLLIN};
    return tcgetpgrp(STDIN_FILENO) == getpgrp() && poll(&input, 1, 0) == 1;
}

bool os_terminal_take_line(char *line, size_t capacity) {
    char typed[TERMINAL_LINE_BYTES];
    ssize_t size = has_typed_input() ? read(STDIN_FILENO, typed, sizeof typed - 1) : 0;
    if (size <= 0 || typed[size - 1] != '\n') {
        return false;
    }
    typed[size] = '\0';
    (void)snprintf(line, capacity, "%.*s", (int)strcspn(typed, "\r\n"), typed);
    return true;
}
