/* An account or a password from the command line. */
#pragma once

#include "proxy/support/base/failure.h"

enum { LONGEST_CREDENTIAL = 60 }; /* characters */

typedef struct credential {
    char cp1252[LONGEST_CREDENTIAL + 1]; /* as the wire has it */
} credential;

/* `word` is the UTF-8 value of the option `name`. An error never quotes it. */
bool credential_read(credential *self, const char *name, const char *word, failure *why);
