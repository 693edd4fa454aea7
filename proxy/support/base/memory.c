#include "proxy/support/base/memory.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void *or_exit(void *memory) {
    if (!memory) {
        fputs("acscope: out of memory\n", stderr);
        exit(2);
    }
    return memory;
}

void *memory_new(size_t count, size_t size) {
    return or_exit(calloc(count ? count : 1, size));
}

void *memory_resize(void *old, size_t count, size_t size) {
    return or_exit(count > SIZE_MAX / size ? NULL : realloc(old, (count ? count : 1) * size));
}

void *memory_copy(const void *bytes, size_t size) {
    void *copy = memory_resize(NULL, size, 1);
    return size ? memcpy(copy, bytes, size) : copy;
}

char *memory_copy_string(const char *string) {
    return memory_copy(string, strlen(string) + 1);
}

void *memory_grow(void *items, size_t *capacity, size_t needed, size_t size) {
    if (needed <= *capacity) {
        return items;
    }
    *capacity = needed > *capacity * 2 ? needed : *capacity * 2;
    return memory_resize(items, *capacity, size);
}
