#include "proxy/traffic/capture/capture.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

#include "proxy/support/base/memory.h"
#include "proxy/traffic/capture/container.h"
#include "proxy/traffic/capture/decompress.h"

enum { COMPRESSION_DEPTH_LIMIT = 3 };

static const capture_container *const containers[] = {&pcap_container, &pcapng_container,
                                                      &jsonl_container, NULL};

/* Files that may well hold captures, in a form that is not read here. */
static const struct {
    size_t offset;
    const char *magic;
    const char *advice;
} wrappers[] = {
    {0, "PK\x03\x04",
     "a zip archive, which only replay, info and convert read, and only as a file"},
    {0, "7z\xBC\xAF\x27\x1C", "a 7-Zip archive; unpack it first"},
    {0, "Rar!\x1A\x07", "a RAR archive; unpack it first"},
    {0, "\3757zXZ", "compressed with xz; pipe it in from xz -dc"},
    {4, "1AY&SY", "compressed with bzip2; pipe it in from bzip2 -dc"},
    {0, "\x04\x22\x4D\x18", "compressed with LZ4; pipe it in from lz4 -dc"},
    {257, "ustar", "a tar archive; unpack it first"},
    {0, "GMBU", "a Network Monitor capture; save it as pcapng with Wireshark"},
};

static byte_stream *unpack(byte_stream *bytes) {
    for (int depth = 0; depth < COMPRESSION_DEPTH_LIMIT; depth++) {
        if (stream_is_zstd(bytes)) {
            bytes = stream_unzstd(bytes);
        } else if (stream_is_gzip(bytes)) {
            bytes = stream_gunzip(bytes);
        }
    }
    return bytes;
}

static const capture_container *recognise(byte_stream *bytes) {
    for (size_t i = 0; containers[i]; i++) {
        if (containers[i]->recognises(bytes)) {
            return containers[i];
        }
    }
    return NULL;
}

/* Says why no container fits, and returns whether that is only because its kind is unknown. */
static bool explain_refusal(const capture *self, failure *why) {
    byte_stream *bytes = self->bytes;
    for (size_t i = 0; i < COUNT_OF(wrappers); i++) {
        size_t size = strlen(wrappers[i].magic);
        const uint8_t *start = stream_peek(bytes, wrappers[i].offset + size);
        if (start && memcmp(start + wrappers[i].offset, wrappers[i].magic, size) == 0) {
            return fail(why, "%s is %s", self->name, wrappers[i].advice);
        }
    }
    if (stream_is_zstd(bytes) || stream_is_gzip(bytes)) {
        return fail(why, "%s is compressed more than %d times over, which is the limit", self->name,
                    COMPRESSION_DEPTH_LIMIT);
    }
    if (bytes->state == STREAM_FAILED) {
        return fail(why, "cannot read %s: %s", self->name, bytes->problem.text);
    }
    if (bytes->state == STREAM_CUT) {
        return fail(why, "%s is cut short before its first packet", self->name);
    }
    if (bytes->supplied == 0) {
        fail(why, "%s is empty", self->name);
    } else {
        fail(why,
             "%s is not a capture: it starts like neither a pcap, a pcapng nor a recording with "
             "one JSON object on each line",
             self->name);
    }
    return true;
}

capture *capture_from_stream(const char *name, byte_stream *bytes, capture_refusal *refusal,
                             failure *why) {
    capture *self = memory_new(1, sizeof *self);
    self->name = memory_copy_string(name);
    self->bytes = unpack(bytes);
    self->format = recognise(self->bytes);
    if (self->format && self->format->start(self, why)) {
        return self;
    }
    if (self->format) {
        *refusal = REFUSED_OTHER_JSON;
    } else {
        *refusal = explain_refusal(self, why) ? REFUSED_UNKNOWN : REFUSED_UNREADABLE;
    }
    capture_close(self);
    return NULL;
}

capture *capture_open(const char *path, failure *why) {
    byte_stream *bytes = stream_open(path, (stream_watcher){0});
    if (!bytes) {
        fail(why, "cannot open %s: %s", path, strerror(errno));
        return NULL;
    }
    capture_refusal refusal;
    return capture_from_stream(strcmp(path, "-") == 0 ? "stdin" : path, bytes, &refusal, why);
}

void capture_close(capture *self) {
    if (!self) {
        return;
    }
    if (self->format) {
        self->format->release(self->state);
    }
    stream_close(self->bytes);
    free(self->name);
    free(self);
}

static capture_status warn_of_unread_frames(const capture *self, failure *why) {
    if (self->unknown_link_frames > 0) {
        bool all = self->unknown_link_frames == self->frames;
        fail(why,
             "%s: %" PRIu64 " of its %" PRIu64 " frames have link type %" PRIu32 ", which is not "
             "Ethernet, loopback, raw IP or Linux cooked, and were not read",
             self->name, self->unknown_link_frames, self->frames, self->unknown_link);
        return all ? CAPTURE_FAILED : CAPTURE_CUT;
    }
    if (self->shortened_frames > 0) {
        fail(why,
             "%s: %" PRIu64 " of its UDP datagrams lack their ends, from too short a snapshot "
             "length or from being split into IP fragments, which are not joined",
             self->name, self->shortened_frames);
        return CAPTURE_CUT;
    }
    return CAPTURE_END;
}

capture_status capture_next(capture *self, datagram *next, failure *why) {
    capture_status status = self->format->next(self, next, why);
    return status == CAPTURE_END ? warn_of_unread_frames(self, why) : status;
}
