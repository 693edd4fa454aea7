/* What a file's name says of its format. Reading never depends on it. */
#pragma once

typedef enum capture_format {
    CAPTURE_PCAP,
    CAPTURE_PCAPNG,
    CAPTURE_JSONL,
    CAPTURE_UNNAMED,
} capture_format;

/* Goes by .pcap, .cap, .pcapng or .jsonl, in either case, before any .zst or .gz. */
capture_format extension_format(const char *path);
