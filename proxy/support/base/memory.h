/* Allocation that does not fail: every size in the program is bounded, so running out of memory
 * ends it with a message. */
#pragma once

#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* Zeroed room for `count` items. */
void *memory_new(size_t count, size_t size) __attribute__((returns_nonnull));
void *memory_resize(void *old, size_t count, size_t size) __attribute__((returns_nonnull));
void *memory_copy(const void *bytes, size_t size) __attribute__((returns_nonnull));
char *memory_copy_string(const char *string) __attribute__((returns_nonnull));

/* Returns `items`, moved if need be, with room for at least `needed` of them. */
void *memory_grow(void *items, size_t *capacity, size_t needed, size_t size);
