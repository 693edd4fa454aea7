#include "proxy/support/os/listing.h"

#include <stdlib.h>
#include <string.h>

/* The array doubles whenever its count reaches a power of two, so it needs no stored capacity. */
static bool make_room(os_listing *listing) {
    size_t count = listing->count;
    if ((count & (count - 1)) != 0) {
        return true;
    }
    char **names = realloc(listing->names, (count == 0 ? 1 : count * 2) * sizeof *names);
    if (names == NULL) {
        return false;
    }
    listing->names = names;
    return true;
}

bool os_listing_add(os_listing *listing, const char *name) {
    if (strcmp(name, ".") == 0 || strcmp(name, "..") == 0) {
        return true;
    }
    size_t size = strlen(name) + 1;
    char *copy = make_room(listing) ? malloc(size) : NULL;
    if (copy == NULL) {
        return false;
    }
    listing->names[listing->count++] = memcpy(copy, name, size);
    return true;
}

static int compare_names(const void *first, const void *second) {
    return strcmp(*(char *const *)first, *(char *const *)second);
}

void os_listing_sort(os_listing *listing) {
    if (listing->count > 1) {
        qsort(listing->names, listing->count, sizeof *listing->names, compare_names);
    }
}

void os_listing_free(os_listing *listing) {
    for (size_t i = 0; i < listing->count; i++) {
        free(listing->names[i]);
    }
    free(listing->names);
    *listing = (os_listing){0};
}
