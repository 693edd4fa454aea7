#include "proxy/traffic/capture/file_name.h"

#include <stdio.h>

#include "proxy/support/base/memory.h"
#include "proxy/support/base/unicode.h"

bool file_name_matches(const char *name, const char *pattern) {
    const char *after_star = NULL;
    const char *star_end = NULL; /* in `name`, where the last star's run stops for now */
    while (*name != '\0') {
        if (*pattern == '*') {
            after_star = ++pattern;
            star_end = name;
        } else if (*pattern == '?' ||
                   ascii_lower((uint8_t)*pattern) == ascii_lower((uint8_t)*name)) {
            pattern++;
            name++;
        } else if (after_star) {
            pattern = after_star;
            name = ++star_end;
        } else {
            return false;
        }
    }
    while (*pattern == '*') {
        pattern++;
    }
    return *pattern == '\0';
}

capture_format file_name_format(const char *path) {
    static const char *const compressions[] = {"", ".zst", ".gz"};
    static const struct {
        const char *extension;
        capture_format format;
    } kinds[] = {{"pcap", CAPTURE_PCAP},
                 {"cap", CAPTURE_PCAP},
                 {"pcapng", CAPTURE_PCAPNG},
                 {"jsonl", CAPTURE_JSONL}};
    for (size_t kind = 0; kind < COUNT_OF(kinds); kind++) {
        for (size_t i = 0; i < COUNT_OF(compressions); i++) {
            char pattern[16];
            snprintf(pattern, sizeof pattern, "*.%s%s", kinds[kind].extension, compressions[i]);
            if (file_name_matches(path, pattern)) {
                return kinds[kind].format;
            }
        }
    }
    return CAPTURE_UNNAMED;
}

const char *file_name_in(const char *path) {
    const char *name = path;
    for (const char *at = path; *at; at++) {
        name = *at == '/' || *at == '\\' ? at + 1 : name;
    }
    return name;
}
