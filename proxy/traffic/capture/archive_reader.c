#include "proxy/traffic/capture/archive_reader.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <locale.h>
#include <pthread.h>
#include <stdlib.h>
#include <wchar.h>

#include "proxy/support/base/memory.h"
#include "proxy/support/base/unicode.h"
#include "proxy/support/os/file.h"

/* What follows a jump is often only a header, so little is read at first. */
enum { FIRST_READ_SIZE = 1 << 10, READ_SIZE = 64 << 10 };

struct archive_reader {
    struct archive *library;
    struct archive_entry *entry;
    const void *block; /* what is left of the entry's latest */
    size_t block_size;
    uint64_t block_end; /* its place in the entry */
    FILE *file;
    uint64_t file_size;
    uint64_t offset;
    bool has_jumped;
    byte_stream *packed; /* in place of a file */
    uint8_t buffer[READ_SIZE];
};

static la_ssize_t read_file(struct archive *library, void *context, const void **bytes) {
    archive_reader *self = context;
    size_t wanted = self->has_jumped ? FIRST_READ_SIZE : READ_SIZE;
    bool is_placed = !self->has_jumped || os_file_seek(self->file, self->offset);
    size_t size = is_placed ? fread(self->buffer, 1, wanted, self->file) : 0;
    if (!is_placed || ferror(self->file)) {
        archive_set_error(library, errno, "%s", strerror(errno));
        return ARCHIVE_FATAL;
    }
    self->has_jumped = false;
    self->offset += size;
    *bytes = self->buffer;
    return (la_ssize_t)size;
}

static la_int64_t seek_file(struct archive *library, void *context, la_int64_t offset, int whence) {
    (void)library;
    archive_reader *self = context;
    uint64_t base = whence == SEEK_SET ? 0 : whence == SEEK_CUR ? self->offset : self->file_size;
    if (base + (uint64_t)offset > INT64_MAX) {
        return ARCHIVE_FATAL;
    }
    self->offset = base + (uint64_t)offset;
    self->has_jumped = true;
    return (la_int64_t)self->offset;
}

/* Stopping at the end lets libarchive notice an archive that is cut short. */
static la_int64_t skip_file(struct archive *library, void *context, la_int64_t count) {
    archive_reader *self = context;
    uint64_t left = self->offset < self->file_size ? self->file_size - self->offset : 0;
    count = (uint64_t)count < left ? count : (la_int64_t)left;
    seek_file(library, self, count, SEEK_CUR);
    return count;
}

static la_ssize_t read_packed(struct archive *library, void *context, const void **bytes) {
    (void)library;
    archive_reader *self = context;
    *bytes = self->buffer;
    return (la_ssize_t)stream_read(self->packed, self->buffer, READ_SIZE);
}

/* libarchive drops a name that the locale cannot spell. Windows has no such locale, nor need. */
static void spell_in_utf8(void) {
    (void)setlocale(LC_CTYPE, "C.UTF-8");
}

static archive_reader *create(void) {
    archive_reader *self = memory_new(1, sizeof *self);
    self->library = archive_read_new();
    archive_read_support_filter_xz(self->library);
    archive_read_support_filter_bzip2(self->library);
    archive_read_support_filter_lz4(self->library);
    return self;
}

static bool explain(const archive_reader *self, failure *why) {
    const char *cause = archive_error_string(self->library);
    if (archive_read_has_encrypted_entries(self->library) > 0) {
        return fail(why, "it is encrypted; unpack the archive first");
    }
    return fail(why, "%.*s", cause ? (int)strcspn(cause, "\n") : INT16_MAX,
                cause ? cause : "it is damaged or cut short");
}

archive_reader *archive_reader_open(const char *path, failure *why) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, spell_in_utf8);
    archive_reader *self = create();
    struct archive *library = self->library;
    archive_read_support_filter_gzip(library);
    archive_read_support_filter_zstd(library);
    archive_read_support_format_zip(library);
    archive_read_support_format_7zip(library);
    archive_read_support_format_tar(library);
    archive_read_support_format_rar(library);
    archive_read_support_format_rar5(library);
    archive_read_set_seek_callback(library, seek_file);
    self->file = os_file_open(path);
    bool is_open =
        (self->file && os_file_size(path, &self->file_size)) || fail(why, "%s", strerror(errno));
    if (is_open &&
        archive_read_open2(library, self, NULL, read_file, skip_file, NULL) < ARCHIVE_WARN) {
        is_open = explain(self, why);
    }
    if (!is_open) {
        archive_reader_close(self);
    }
    return is_open ? self : NULL;
}

void archive_reader_close(archive_reader *self) {
    if (!self) {
        return;
    }
    archive_read_free(self->library);
    if (self->file) {
        fclose(self->file);
    }
    stream_close(self->packed);
    free(self);
}

archive_step archive_reader_step(archive_reader *self, failure *why) {
    self->block_end = self->block_size = 0;
    for (;;) {
        int status = archive_read_next_header(self->library, &self->entry);
        if (status == ARCHIVE_EOF) {
            return STEP_TO_END;
        }
        if (status != ARCHIVE_OK && status != ARCHIVE_WARN) {
            explain(self, why);
            return STEP_FAILED;
        }
        if (archive_entry_filetype(self->entry) == AE_IFREG &&
            !archive_entry_hardlink(self->entry)) {
            return STEP_TO_FILE;
        }
    }
}

/* Old archivers wrote names in the machine's own code page, without saying which. What is not
 * UTF-8 becomes U+FFFD. */
void archive_reader_add_name(const archive_reader *self, text *out) {
    size_t start = out->size;
    const wchar_t *wide = archive_entry_pathname_w(self->entry);
    if (wide && sizeof *wide == 2) {
        text_add_utf16le(out, (const uint8_t *)wide, 2 * wcslen(wide));
    } else {
        const char *at = archive_entry_pathname(self->entry);
        at = at ? at : "?";
        for (const char *end = at + strlen(at); at < end;) {
            text_add_code_point(out, unicode_next(&at, end));
        }
    }
    char *name = (char *)text_string(out) + start;
    for (char *slash = name; (slash = strchr(slash, '\\')) != NULL;) {
        *slash = '/';
    }
    if (strncmp(name, "./", 2) == 0) { /* as `tar c .` writes them */
        out->size -= 2;
        memmove(name, name + 2, out->size - start);
    }
}

uint64_t archive_reader_size(const archive_reader *self) {
    la_int64_t size = archive_entry_size(self->entry);
    return size > 0 ? (uint64_t)size : 0;
}

ptrdiff_t archive_reader_read(archive_reader *self, uint8_t *bytes, size_t capacity, failure *why) {
    /* libarchive copies until the room is full, and drops what it has if it then meets damage. So
     * its blocks are taken one at a time. */
    while (self->block_size == 0) {
        la_int64_t offset;
        int status =
            archive_read_data_block(self->library, &self->block, &self->block_size, &offset);
        if (status != ARCHIVE_OK) {
            self->block_size = 0;
            return status == ARCHIVE_EOF || explain(self, why) ? 0 : -1;
        }
        if (self->block_size > 0 && (uint64_t)offset != self->block_end) {
            self->block_size = 0;
            fail(why, "it is stored as a sparse file; unpack the archive first");
            return -1;
        }
        self->block_end += self->block_size;
    }
    size_t size = self->block_size < capacity ? self->block_size : capacity;
    memcpy(bytes, self->block, size);
    self->block = (const uint8_t *)self->block + size;
    self->block_size -= size;
    return (ptrdiff_t)size;
}

bool archive_reader_is_solid(const archive_reader *self) {
    int format = archive_format(self->library) & ARCHIVE_FORMAT_BASE_MASK;
    return archive_filter_count(self->library) > 1 ||
           (format != ARCHIVE_FORMAT_ZIP && format != ARCHIVE_FORMAT_TAR);
}

static size_t supply_unpacked(byte_stream *out, uint8_t *bytes, size_t capacity) {
    archive_reader *self = out->supplier.context;
    failure why = {""};
    bool is_open = self->entry ||
                   (archive_read_open(self->library, self, NULL, read_packed, NULL) == ARCHIVE_OK
                        ? archive_reader_step(self, &why) == STEP_TO_FILE
                        : explain(self, &why));
    ptrdiff_t size = is_open ? archive_reader_read(self, bytes, capacity, &why) : -1;
    if (size > 0) {
        return (size_t)size;
    }
    if (size == 0 || self->packed->state == STREAM_FAILED) {
        return stream_end_with(out, self->packed, STREAM_ENDED);
    }
    fail(&why, "its compressed data is damaged or cut short (%s)", why.text);
    return stream_fail(out, why.text);
}

static void release_unpacked(void *context) {
    archive_reader_close(context);
}

byte_stream *archive_reader_unpack(byte_stream *packed) {
    archive_reader *self = create();
    self->packed = packed;
    archive_read_support_format_raw(self->library);
    return stream_create((stream_supplier){supply_unpacked, release_unpacked, self});
}
