#include "proxy/cli/standard_output.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "proxy/support/os/terminal.h"

bool standard_output_has_colour(void) {
    const char *no_colour = getenv("NO_COLOR");
    const char *terminal = getenv("TERM");
    return os_is_terminal(stdout) && !(no_colour && *no_colour) &&
           !(terminal && strcmp(terminal, "dumb") == 0);
}

unsigned standard_output_width(void) {
    return os_terminal_width(stdout);
}

static atomic_int first_error;

static void write_through(void *context, const char *bytes, size_t size) {
    (void)context;
    if (first_error == 0 && (fwrite(bytes, 1, size, stdout) != size || fflush(stdout) != 0)) {
        first_error = errno != 0 ? errno : EIO;
    }
}

byte_sink standard_output_sink(void) {
    return (byte_sink){write_through, NULL};
}

bool standard_output_failed(void) {
    return first_error != 0;
}

bool standard_output_finish(void) {
    write_through(NULL, "", 0);
    int error = first_error != 0 ? first_error : ferror(stdout) ? EIO : 0;
    /* Windows gives EINVAL for a pipe whose reader has left. */
    if (error != 0 && error != EPIPE && error != EINVAL) {
        notice("cannot write the output: %s", strerror(error));
    }
    return error == 0;
}

void standard_output_take(text *results) {
    write_through(NULL, text_string(results), results->size);
    text_free(results);
}
