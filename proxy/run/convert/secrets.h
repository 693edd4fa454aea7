/* The account names and passwords in a capture, so that they can be found wherever else they turn
 * up: in a character's name, say, or in a message from the server. */
#pragma once

#include "proxy/support/base/id_map.h"
#include "proxy/support/base/text.h"

enum {
    SECRET_LETTER_LIMIT = 1 << 20, /* over all secrets: some 50,000 logins */
    SECRET_PIECE_LENGTH = 256,     /* a longer secret is looked for piece by piece */
    /* A shorter secret is looked for only as a word of its own, or it would be everywhere. */
    SECRET_SUBSTRING_LENGTH = 4,
    STAND_IN_LETTER = 'x',
};

/* Starts zeroed. */
typedef struct secrets {
    /* By digest, every beginning of a secret, in lower-case Windows-1252. A search therefore takes
     * no longer for there being many. */
    id_map beginnings;
    bool overflowed;
} secrets;

/* Characters in a message: a byte each, or two for UTF-16. */
typedef struct secret_letters {
    uint8_t *bytes;
    size_t count;
    size_t width;
} secret_letters;

void secrets_learn(secrets *self, const uint8_t *cp1252, size_t size);
void secrets_free(secrets *self);

/* Overwrites every secret in `within`, whatever its letter case. */
void secrets_blot(const secrets *self, secret_letters within);

/* Overwrites all of them. */
void letters_blot(secret_letters all);
