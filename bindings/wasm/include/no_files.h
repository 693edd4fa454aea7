/* Comes before every source. wasi-libc lacks these calls; with no file system they only fail. */
#pragma once

#include <errno.h>

static inline int wasm_not_supported(void) {
    errno = ENOTSUP;
    return -1;
}

#define fchmod(descriptor, mode) wasm_not_supported()
#define mkstemp(path) wasm_not_supported()
