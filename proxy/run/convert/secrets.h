/* The account names and passwords in a capture, so that they can be found wherever else they turn
 * up: in a character's name, say, or in a message from the server. */
#pragma once

#include "proxy/support/base/text.h"

enum {
    SECRET_COUNT_LIMIT = 4096,
    /* A shorter secret is looked for only as a word of its own, or it would be everywhere. */
    SECRET_SUBSTRING_LENGTH = 4,
    STAND_IN_LETTER = 'x',
};

/* Starts zeroed. */
typedef struct secrets {
    text *known; /* Windows-1252, in lower case */
    size_t count;
    size_t capacity;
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
