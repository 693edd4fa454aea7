#include "proxy/run/convert/secrets.h"

#include "protocol/bytes.h"
#include "proxy/support/base/digest.h"
#include "proxy/support/base/unicode.h"

/* What a beginning is mapped to. */
static char whole_secret;
static char only_a_beginning;

static uint64_t digest_letter(uint64_t digest, unsigned letter) {
    return digest_add(digest, &(uint16_t){(uint16_t)letter}, sizeof(uint16_t));
}

static void learn_piece(secrets *self, const uint8_t *cp1252, size_t size) {
    self->overflowed |= self->beginnings.count + size > SECRET_LETTER_LIMIT;
    uint64_t digest = DIGEST_START;
    for (size_t i = 0; i < size && !self->overflowed; i++) {
        digest = digest_letter(digest, ascii_lower(cp1252[i]));
        if (i + 1 == size || !id_map_get(&self->beginnings, digest)) {
            id_map_put(&self->beginnings, digest,
                       i + 1 == size ? &whole_secret : &only_a_beginning);
        }
    }
}

void secrets_learn(secrets *self, const uint8_t *cp1252, size_t size) {
    size_t length = 0;
    bool is_blank = true; /* or already redacted */
    for (; length < size && cp1252[length] != '\0'; length++) {
        is_blank &= cp1252[length] == '*' || cp1252[length] == ' ';
    }
    size_t piece = length < SECRET_PIECE_LENGTH ? length : SECRET_PIECE_LENGTH;
    for (size_t at = 0; at < length && !is_blank; at += piece) {
        learn_piece(self, cp1252 + (at + piece <= length ? at : length - piece), piece);
    }
}

void secrets_free(secrets *self) {
    id_map_free(&self->beginnings);
}

static unsigned letter_at(secret_letters within, size_t index) {
    const uint8_t *at = within.bytes + index * within.width;
    return ascii_lower(within.width == 2 ? load_u16(at) : *at);
}

static bool is_word_letter_at(secret_letters within, size_t index) {
    unsigned letter = index < within.count ? letter_at(within, index) : 0;
    return (letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9');
}

/* Where the longest secret that begins at `start` ends, or 0. */
static size_t secret_end(const secrets *self, secret_letters within, size_t start, bool in_word) {
    size_t end = 0;
    uint64_t digest = DIGEST_START;
    for (size_t at = start; at < within.count; at++) {
        digest = digest_letter(digest, letter_at(within, at));
        const char *found = id_map_get(&self->beginnings, digest);
        if (!found) {
            break;
        }
        bool is_word = !in_word && !is_word_letter_at(within, at + 1);
        if (found == &whole_secret && (is_word || at + 1 - start >= SECRET_SUBSTRING_LENGTH)) {
            end = at + 1;
        }
    }
    return end;
}

/* A letter is overwritten only once it has been searched from, so secrets may overlap. */
void secrets_blot(const secrets *self, secret_letters within) {
    size_t blot_until = 0;
    bool in_word = false;
    for (size_t at = 0; at < within.count; at++) {
        size_t end = secret_end(self, within, at, in_word);
        blot_until = end > blot_until ? end : blot_until;
        in_word = is_word_letter_at(within, at);
        if (at < blot_until) {
            letters_blot((secret_letters){within.bytes + at * within.width, 1, within.width});
        }
    }
}

void letters_blot(secret_letters all) {
    memset(all.bytes, 0, all.count * all.width);
    for (size_t i = 0; i < all.count; i++) {
        all.bytes[i * all.width] = STAND_IN_LETTER;
    }
}
