/* Finds the name that a mistyped word most likely meant. */
#pragma once

#include <stddef.h>

/* Start with only `word` set. */
typedef struct nearest {
    const char *word;
    const char *best; /* NULL until a candidate is near enough; borrowed */
    size_t distance;
} nearest;

void nearest_offer(nearest *search, const char *candidate);
