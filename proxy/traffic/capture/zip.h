/* Zip archives (PKWARE's APPNOTE 6.3), ZIP64 included. Members are read in place, so several
 * threads may each read their own. */
#pragma once

#include "proxy/traffic/capture/stream.h"

typedef struct zip_member {
    uint64_t header_offset;
    uint64_t packed_size;
    uint64_t size;
    uint32_t crc;
    uint16_t method;
    bool encrypted;
} zip_member;

/* Whether the ordinary file at `path` starts like a zip archive. */
bool zip_is_archive(const char *path);

/* `name` is UTF-8, with forward slashes, and is valid during the call. */
typedef void zip_visitor(void *context, const char *name, const zip_member *member);

/* Visits each file in an archive of `size` bytes. On failure, those before the damage have been
 * visited, and `why` holds the cause without the archive's name. */
bool zip_list(FILE *archive, uint64_t size, zip_visitor *visit, void *context, failure *why);

/* The member's unpacked bytes. Takes over `archive`. Whatever is wrong with the member shows as a
 * failure of the stream. */
byte_stream *zip_open_member(FILE *archive, const zip_member *member, stream_watcher watcher);
