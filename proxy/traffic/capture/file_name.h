/* What can be told from a file's name. How a capture is read never depends on it. */
#pragma once

#include <stdbool.h>

typedef enum capture_format {
    CAPTURE_PCAP,
    CAPTURE_PCAPNG,
    CAPTURE_JSONL,
    CAPTURE_UNNAMED,
} capture_format;

/* In `pattern`, `*` is any run of bytes and `?` any one. The case of A to Z does not matter. */
bool file_name_matches(const char *name, const char *pattern);

/* Goes by .pcap, .cap, .pcapng or .jsonl, before any .zst or .gz. */
capture_format file_name_format(const char *path);

/* What follows the last slash or backslash. */
const char *file_name_in(const char *path);
