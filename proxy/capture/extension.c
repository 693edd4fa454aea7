#include "proxy/capture/extension.h"

#include <stdbool.h>
#include <string.h>

/* Shortens `*length` when the path ends, there, in `ending`, which is in lower case. */
static bool take_ending(const char *path, size_t *length, const char *ending) {
    size_t size = strlen(ending);
    if (size > *length) {
        return false;
    }
    for (size_t i = 0; i < size; i++) {
        char letter = path[*length - size + i];
        if ((letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter) != ending[i]) {
            return false;
        }
    }
    *length -= size;
    return true;
}

capture_format extension_format(const char *path) {
    size_t length = strlen(path);
    if (!take_ending(path, &length, ".zst")) {
        take_ending(path, &length, ".gz");
    }
    if (take_ending(path, &length, ".pcap") || take_ending(path, &length, ".cap")) {
        return CAPTURE_PCAP;
    }
    if (take_ending(path, &length, ".pcapng")) {
        return CAPTURE_PCAPNG;
    }
    return take_ending(path, &length, ".jsonl") ? CAPTURE_JSONL : CAPTURE_UNNAMED;
}
