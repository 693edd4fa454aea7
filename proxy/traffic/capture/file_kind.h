/* The one place that tells what a file is: by its magic number, or else by its first line. */
#pragma once

#include "proxy/traffic/capture/stream.h"

typedef enum file_kind {
    KIND_UNKNOWN,
    KIND_PCAP,
    KIND_PCAPNG,
    KIND_FOREIGN_CAPTURE,
    KIND_ZSTD,
    KIND_GZIP,
    KIND_OTHER_COMPRESSION,
    KIND_ARCHIVE,
    /* These are text, and come last. */
    KIND_RECORDING,
    KIND_TIMELINE,
    KIND_OTHER_JSON,
    KIND_NEARLY_JSON, /* it starts with a list, a comment or a Markdown fence */
} file_kind;

typedef struct file_magic {
    file_kind kind;
    const char *name; /* such as "a zip archive" */
} file_magic;

/* Both look at the first bytes without taking them, and wait for no more of a pipe than its first
 * line or record. */
file_magic file_magic_of(byte_stream *bytes);
file_kind file_kind_of(byte_stream *bytes);
