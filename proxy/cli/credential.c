#include "proxy/cli/credential.h"

#include <string.h>

#include "proxy/support/base/unicode.h"

bool credential_read(credential *self, const char *name, const char *word, failure *why) {
    *self = (credential){0};
    const char *at = word;
    const char *end = at + strlen(at);
    for (size_t length = 0; at < end; length++) {
        if (length == LONGEST_CREDENTIAL) {
            return fail(why, "--%s may have at most %d characters", name, LONGEST_CREDENTIAL);
        }
        uint8_t byte = 0;
        if (!unicode_to_cp1252(unicode_next(&at, end), &byte)) {
            return fail(why, "character %zu of --%s is not in Windows-1252, the game's alphabet",
                        length + 1, name);
        }
        self->cp1252[length] = (char)byte;
    }
    return true;
}
