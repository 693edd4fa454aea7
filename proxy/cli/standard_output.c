#include "proxy/cli/standard_output.h"

#include <stdlib.h>

#include "proxy/os/terminal.h"

bool standard_output_has_colour(void) {
    const char *no_colour = getenv("NO_COLOR");
    const char *terminal = getenv("TERM");
    return os_is_terminal(stdout) && !(no_colour && *no_colour) &&
           !(terminal && strcmp(terminal, "dumb") == 0);
}

void standard_output_take(text *results) {
    fwrite(text_string(results), 1, results->size, stdout);
    text_free(results);
}
