#include "proxy/support/base/nearest.h"

#include <stdbool.h>
#include <string.h>

enum { LENGTH_LIMIT = 96 };

static bool same_letter(char a, char b) {
    return (a | 0x20) == (b | 0x20);
}

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

/* Insertions, deletions, changes and swaps of neighbours, ignoring case. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length) {
    size_t rows[3][LENGTH_LIMIT + 1] = {{0}};
    for (size_t i = 0; i <= a_length; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i + 2) % 3];
        const size_t *two_above = rows[(i + 1) % 3];
        for (size_t j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                row[j] = i + j;
                continue;
            }
            row[j] = smaller(smaller(above[j], row[j - 1]) + 1,
                             above[j - 1] + !same_letter(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
                same_letter(a[i - 2], b[j - 1])) {
                row[j] = smaller(row[j], two_above[j - 2] + 1);
            }
        }
    }
    return rows[a_length % 3][b_length];
}

void nearest_offer(nearest *search, const char *candidate) {
    size_t word_length = strlen(search->word);
    size_t length = strlen(candidate);
    if (word_length > LENGTH_LIMIT || length > LENGTH_LIMIT) {
        return;
    }
    size_t reach = 1 + word_length / 3;
    bool is_part = word_length >= 3 && strstr(candidate, search->word);
    if (!is_part && (length > word_length + reach || word_length > length + reach)) {
        return;
    }
    size_t distance = edit_distance(search->word, word_length, candidate, length);
    if (is_part) {
        distance = smaller(distance, 1 + (length - word_length) / 8);
    }
    bool near_enough = is_part || distance <= reach;
    if (near_enough && (!search->best || distance < search->distance)) {
        search->best = candidate;
        search->distance = distance;
    }
}
