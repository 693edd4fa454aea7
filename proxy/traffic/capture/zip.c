#include "proxy/traffic/capture/zip.h"

#include <errno.h>
#include <stdlib.h>
#include <zlib.h>

#include "protocol/bytes.h"
#include "proxy/support/base/memory.h"
#include "proxy/support/base/unicode.h"
#include "proxy/support/os/file.h"
#include "proxy/traffic/capture/decompress.h"

enum {
    LOCAL_MAGIC = 0x04034B50,
    ENTRY_MAGIC = 0x02014B50,
    END_MAGIC = 0x06054B50,
    END64_MAGIC = 0x06064B50,
    LOCATOR64_MAGIC = 0x07064B50,
};

enum {
    LOCAL_SIZE = 30,
    ENTRY_SIZE = 46,
    END_SIZE = 22,
    END64_SIZE = 56,
    LOCATOR64_SIZE = 20,
    TAIL_SIZE = LOCATOR64_SIZE + END_SIZE + UINT16_MAX, /* the last is the longest comment */
};

enum { METHOD_STORED = 0, METHOD_DEFLATE = 8, METHOD_ZSTD = 93 };
enum { FLAG_ENCRYPTED = 0x1, EXTRA_ZIP64 = 1 };

typedef struct zip_directory {
    uint64_t offset;
    uint64_t size;
} zip_directory;

static bool read_at(FILE *file, uint64_t offset, uint8_t *bytes, size_t size) {
    return offset <= INT64_MAX && os_file_seek(file, offset) && fread(bytes, 1, size, file) == size;
}

bool zip_is_archive(const char *path) {
    FILE *file = os_file_open(path);
    if (!file) {
        return false;
    }
    uint8_t magic[4];
    bool is_zip = read_at(file, 0, magic, sizeof magic) &&
                  (load_u32(magic) == LOCAL_MAGIC || load_u32(magic) == END_MAGIC);
    fclose(file);
    return is_zip;
}

static bool read_end_record(FILE *archive, const uint8_t *tail, size_t at, zip_directory *found,
                            failure *why) {
    const uint8_t *end = tail + at;
    if (at >= LOCATOR64_SIZE && load_u32(end - LOCATOR64_SIZE) == LOCATOR64_MAGIC) {
        uint8_t end64[END64_SIZE];
        if (!read_at(archive, load_u64(end - LOCATOR64_SIZE + 8), end64, sizeof end64) ||
            load_u32(end64) != END64_MAGIC) {
            return fail(why, "its ZIP64 record is damaged");
        }
        *found = (zip_directory){load_u64(end64 + 48), load_u64(end64 + 40)};
        return true;
    }
    *found = (zip_directory){load_u32(end + 16), load_u32(end + 12)};
    return load_u16(end + 4) == 0 || fail(why, "it is one part of a split archive; join it first");
}

static bool find_directory(FILE *archive, uint64_t archive_size, zip_directory *found,
                           failure *why) {
    size_t size = archive_size < TAIL_SIZE ? (size_t)archive_size : TAIL_SIZE;
    uint8_t *tail = memory_new(TAIL_SIZE, 1);
    size_t end = read_at(archive, archive_size - size, tail, size) ? size : 0;
    while (end >= END_SIZE && load_u32(tail + end - END_SIZE) != END_MAGIC) {
        end--;
    }
    bool good = end >= END_SIZE ? read_end_record(archive, tail, end - END_SIZE, found, why)
                                : fail(why, "it is cut short, and its list of files is missing; "
                                            "zip -FF can recover what is there");
    free(tail);
    return good;
}

/* A 32-bit field that is all ones has its real value here, in this order. */
static void read_zip64_fields(byte_reader extras, zip_member *member) {
    while (read_remaining(&extras) > 0 && !extras.failed) {
        uint16_t id = read_u16(&extras);
        size_t size = read_u16(&extras);
        const uint8_t *bytes = read_bytes(&extras, size);
        if (!bytes || id != EXTRA_ZIP64) {
            continue;
        }
        byte_reader values = read_from(bytes, size);
        uint64_t *fields[] = {&member->size, &member->packed_size, &member->header_offset};
        for (size_t i = 0; i < COUNT_OF(fields); i++) {
            *fields[i] = *fields[i] == UINT32_MAX ? read_u64(&values) : *fields[i];
        }
    }
}

/* Old archivers wrote names in the machine's own code page, without saying which. What is not
 * UTF-8 becomes U+FFFD. */
static const char *clean_name(text *name, const uint8_t *bytes, size_t size) {
    name->size = 0;
    const char *end = (const char *)bytes + size;
    for (const char *at = (const char *)bytes; at < end;) {
        uint32_t letter = unicode_next(&at, end);
        text_add_code_point(name, letter == '\\' ? '/' : letter ? letter : UNICODE_REPLACEMENT);
    }
    return text_string(name);
}

static bool visit_entry(byte_stream *entries, text *name, zip_visitor *visit, void *context) {
    const uint8_t *entry = stream_peek(entries, ENTRY_SIZE);
    if (!entry || load_u32(entry) != ENTRY_MAGIC) {
        return false;
    }
    size_t name_size = load_u16(entry + 28);
    size_t extras_size = load_u16(entry + 30);
    entry = stream_take(entries, ENTRY_SIZE + name_size + extras_size + load_u16(entry + 32));
    if (!entry) {
        return false;
    }
    zip_member member = {.encrypted = load_u16(entry + 8) & FLAG_ENCRYPTED,
                         .method = load_u16(entry + 10),
                         .crc = load_u32(entry + 16),
                         .packed_size = load_u32(entry + 20),
                         .size = load_u32(entry + 24),
                         .header_offset = load_u32(entry + 42)};
    read_zip64_fields(read_from(entry + ENTRY_SIZE + name_size, extras_size), &member);
    const char *cleaned = clean_name(name, entry + ENTRY_SIZE, name_size);
    if (name->size > 0 && cleaned[name->size - 1] != '/') {
        visit(context, cleaned, &member);
    }
    return true;
}

/* A stretch of the archive. */
typedef struct zip_slice {
    FILE *archive;
    bool owns_archive;
    uint64_t size;
    stream_watcher watcher;
} zip_slice;

static size_t supply_slice(byte_stream *self, uint8_t *bytes, size_t capacity) {
    const zip_slice *slice = self->supplier.context;
    uint64_t left = slice->size - self->supplied;
    size_t size = fread(bytes, 1, left < capacity ? (size_t)left : capacity, slice->archive);
    if (ferror(slice->archive)) {
        return stream_fail(self, strerror(errno));
    }
    if (size == 0) {
        self->state = left == 0 ? STREAM_ENDED : STREAM_CUT;
    } else if (slice->watcher.bytes_read) {
        slice->watcher.bytes_read(slice->watcher.context, size);
    }
    return size;
}

static void release_slice(void *context) {
    zip_slice *slice = context;
    if (slice->owns_archive) {
        fclose(slice->archive);
    }
    free(slice);
}

static byte_stream *open_slice(zip_slice slice, uint64_t offset) {
    byte_stream *self = stream_create(
        (stream_supplier){supply_slice, release_slice, memory_copy(&slice, sizeof slice)});
    if (offset > INT64_MAX || !os_file_seek(slice.archive, offset)) {
        stream_fail(self, "it lies outside the archive");
    }
    return self;
}

bool zip_list(FILE *archive, uint64_t size, zip_visitor *visit, void *context, failure *why) {
    zip_directory directory = {0};
    if (!find_directory(archive, size, &directory, why)) {
        return false;
    }
    byte_stream *entries =
        open_slice((zip_slice){.archive = archive, .size = directory.size}, directory.offset);
    text name = {0};
    bool good = true;
    while (good && stream_offset(entries) < directory.size) {
        good = visit_entry(entries, &name, visit, context);
    }
    text_free(&name);
    stream_close(entries);
    return good || fail(why, "its list of files is damaged");
}

/* Holds a member's unpacked bytes to the size and CRC that the directory gives. */
typedef struct zip_check {
    byte_stream *unpacked;
    zip_member member;
    uLong crc;
} zip_check;

static size_t supply_checked(byte_stream *self, uint8_t *bytes, size_t capacity) {
    zip_check *check = self->supplier.context;
    size_t size = stream_read(check->unpacked, bytes, capacity);
    check->crc = crc32(check->crc, bytes, (uInt)size);
    if (self->supplied + size > check->member.size) {
        return stream_fail(self, "it unpacks to more bytes than the archive says it holds");
    }
    if (size == 0) {
        stream_end_with(self, check->unpacked, STREAM_ENDED);
    }
    if (self->state == STREAM_ENDED && check->crc != check->member.crc) {
        stream_fail(self, "its bytes do not match the archive's checksum");
    }
    return size;
}

static void release_checked(void *context) {
    zip_check *check = context;
    stream_close(check->unpacked);
    free(check);
}

static byte_stream *open_packed(FILE *archive, const zip_member *member, stream_watcher watcher) {
    uint8_t header[LOCAL_SIZE] = {0};
    bool found = read_at(archive, member->header_offset, header, sizeof header) &&
                 load_u32(header) == LOCAL_MAGIC;
    uint64_t offset =
        member->header_offset + LOCAL_SIZE + load_u16(header + 26) + load_u16(header + 28);
    byte_stream *packed =
        open_slice((zip_slice){archive, true, member->packed_size, watcher}, offset);
    if (!found) {
        stream_fail(packed, "it is not where the archive's list of files says");
    } else if (member->encrypted) {
        stream_fail(packed, "it is encrypted; unpack the archive first");
    }
    return packed;
}

byte_stream *zip_open_member(FILE *archive, const zip_member *member, stream_watcher watcher) {
    byte_stream *bytes = open_packed(archive, member, watcher);
    if (member->method == METHOD_DEFLATE) {
        bytes = stream_inflate(bytes);
    } else if (member->method == METHOD_ZSTD) {
        bytes = stream_unzstd(bytes);
    } else if (member->method != METHOD_STORED && bytes->state != STREAM_FAILED) {
        bytes->state = STREAM_FAILED;
        fail(&bytes->problem,
             "it is packed by zip method %u, and only store, deflate and zstd are read; unpack the "
             "archive first",
             member->method);
    }
    zip_check check = {bytes, *member, 0};
    return stream_create(
        (stream_supplier){supply_checked, release_checked, memory_copy(&check, sizeof check)});
}
