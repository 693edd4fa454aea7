#include "proxy/run/convert/secrets.h"

#include <stdlib.h>

#include "protocol/bytes.h"
#include "proxy/support/base/memory.h"
#include "proxy/support/base/unicode.h"

static bool is_known(const secrets *self, const text *secret) {
    for (size_t i = 0; i < self->count; i++) {
        if (self->known[i].size == secret->size &&
            memcmp(self->known[i].bytes, secret->bytes, secret->size) == 0) {
            return true;
        }
    }
    return false;
}

void secrets_learn(secrets *self, const uint8_t *cp1252, size_t size) {
    text secret = {0};
    for (size_t i = 0; i < size && cp1252[i] != '\0'; i++) {
        text_add_char(&secret, (char)ascii_lower(cp1252[i]));
    }
    bool is_blank = strspn(text_string(&secret), "* ") == secret.size; /* or already redacted */
    bool is_new = !is_blank && !is_known(self, &secret);
    self->overflowed |= is_new && self->count == SECRET_COUNT_LIMIT;
    if (!is_new || self->overflowed) {
        text_free(&secret);
        return;
    }
    self->known = memory_grow(self->known, &self->capacity, self->count + 1, sizeof secret);
    self->known[self->count++] = secret;
}

void secrets_free(secrets *self) {
    for (size_t i = 0; i < self->count; i++) {
        text_free(&self->known[i]);
    }
    free(self->known);
}

static unsigned letter_at(secret_letters within, size_t index) {
    const uint8_t *at = within.bytes + index * within.width;
    return ascii_lower(within.width == 2 ? load_u16(at) : *at);
}

static bool is_word_letter_at(secret_letters within, size_t index) {
    unsigned letter = index < within.count ? letter_at(within, index) : 0;
    return (letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9');
}

static bool occurs_at(const text *secret, secret_letters within, size_t start) {
    for (size_t i = 0; i < secret->size; i++) {
        if (letter_at(within, start + i) != (uint8_t)secret->bytes[i]) {
            return false;
        }
    }
    return secret->size >= SECRET_SUBSTRING_LENGTH ||
           !((start > 0 && is_word_letter_at(within, start - 1)) ||
             is_word_letter_at(within, start + secret->size));
}

void secrets_blot(const secrets *self, secret_letters within) {
    for (size_t i = 0; i < self->count; i++) {
        const text *secret = &self->known[i];
        for (size_t start = 0; start + secret->size <= within.count; start++) {
            if (occurs_at(secret, within, start)) {
                letters_blot((secret_letters){within.bytes + start * within.width, secret->size,
                                              within.width});
            }
        }
    }
}

void letters_blot(secret_letters all) {
    memset(all.bytes, 0, all.count * all.width);
    for (size_t i = 0; i < all.count; i++) {
        all.bytes[i * all.width] = STAND_IN_LETTER;
    }
}
