#include "proxy/support/files/spool.h"

#include <errno.h>

#include "protocol/bytes.h"
#include "proxy/support/os/file.h"

enum {
    RECORD_HEAD_SIZE = 8, /* u32 tag, u32 size */
    MEMORY_BYTES = 64 << 10,
};

static bool move_to_file(spool *self) {
    if (self->file_error) {
        return false;
    }
    self->file = self->file ? self->file : os_file_temporary();
    if (!self->file || os_file_write_direct(self->file, self->recent.bytes, self->recent.size) <
                           self->recent.size) {
        self->file_error = errno ? errno : EIO;
        return false;
    }
    self->file_size += self->recent.size;
    self->recent.size = 0;
    return true;
}

bool spool_add(spool *self, uint32_t tag, const void *bytes, size_t size, failure *why) {
    if (self->recent.size > 0 && self->recent.size + size > MEMORY_BYTES && !move_to_file(self)) {
        return fail(why, "cannot write a temporary file: %s", strerror(self->file_error));
    }
    uint8_t head[RECORD_HEAD_SIZE];
    store_u32(head, tag);
    store_u32(head + 4, (uint32_t)size);
    text_add_bytes(&self->recent, head, sizeof head);
    text_add_bytes(&self->recent, bytes, size);
    return true;
}

static bool drain_file(const spool *self, spool_reader *take, void *context) {
    text record = {0};
    bool good = os_file_seek(self->file, 0);
    for (uint64_t at = 0; good && at < self->file_size;) {
        uint8_t head[RECORD_HEAD_SIZE] = {0};
        good = fread(head, sizeof head, 1, self->file) == 1;
        size_t size = load_u32(head + 4);
        good = good && fread(text_reserve(&record, size), 1, size, self->file) == size;
        if (good) {
            take(context, load_u32(head), (const uint8_t *)record.bytes, size);
        }
        at += sizeof head + size;
    }
    text_free(&record);
    return good;
}

bool spool_drain(spool *self, spool_reader *take, void *context, failure *why) {
    bool good = !self->file || drain_file(self, take, context) ||
                fail(why, "cannot read a temporary file back: %s", strerror(errno));
    for (size_t at = 0; good && at < self->recent.size;) {
        const uint8_t *head = (const uint8_t *)self->recent.bytes + at;
        take(context, load_u32(head), head + RECORD_HEAD_SIZE, load_u32(head + 4));
        at += RECORD_HEAD_SIZE + load_u32(head + 4);
    }
    spool_free(self);
    return good;
}

void spool_free(spool *self) {
    if (self->file) {
        fclose(self->file);
    }
    text_free(&self->recent);
    *self = (spool){0};
}
