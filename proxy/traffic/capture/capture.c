#include "proxy/traffic/capture/capture.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

#include "proxy/support/base/memory.h"
#include "proxy/traffic/capture/container.h"
#include "proxy/traffic/capture/decompress.h"
#include "proxy/traffic/capture/file_kind.h"

static capture_refusal refuse_unknown(const char *name, const byte_stream *bytes, failure *why) {
    if (bytes->state == STREAM_FAILED) {
        fail(why, "cannot read %s: %s", name, bytes->problem.text);
    } else if (bytes->state == STREAM_CUT) {
        fail(why, "%s is cut short before its first packet", name);
    } else if (bytes->supplied == 0) {
        fail(why, "%s is empty", name);
    } else {
        fail(why,
             "%s is not a capture: it starts like neither a pcap, a pcapng nor a recording with "
             "one JSON object on each line",
             name);
    }
    bool is_whole = bytes->state != STREAM_FAILED && bytes->state != STREAM_CUT;
    return is_whole ? REFUSED_UNKNOWN : REFUSED_UNREADABLE;
}

static capture_refusal refuse(const char *name, byte_stream *bytes, file_kind kind, failure *why) {
    const char *what = file_magic_of(bytes).name;
    switch (kind) {
    case KIND_TIMELINE:
        fail(why,
             "%s holds events, as a timeline does, and not datagrams: give the recording that it "
             "was made from",
             name);
        return REFUSED_OTHER_JSON;
    case KIND_OTHER_JSON:
        fail(why,
             "%s is not a recording: its first line is not a whole JSON object with \"t\", "
             "\"dir\" and \"data\"; an engine's trace is for `acscope diff`",
             name);
        return REFUSED_OTHER_JSON;
    case KIND_ARCHIVE:
        fail(why,
             "%s is %s; unpack it first. Only the command line opens one, and not on a pipe or "
             "inside another",
             name, what);
        return REFUSED_UNREADABLE;
    case KIND_ZSTD:
    case KIND_GZIP:
        fail(why, "%s is compressed more than %d times over, which is the limit", name,
             COMPRESSION_DEPTH_LIMIT);
        return REFUSED_UNREADABLE;
    case KIND_OTHER_COMPRESSION:
        fail(why, "%s is %s; unpack it first", name, what);
        return REFUSED_UNREADABLE;
    case KIND_FOREIGN_CAPTURE:
        fail(why, "%s is %s; save it as pcapng with Wireshark", name, what);
        return REFUSED_UNREADABLE;
    default:
        return refuse_unknown(name, bytes, why);
    }
}

capture *capture_from_unpacked(const char *name, byte_stream *bytes, capture_refusal *refusal,
                               failure *why) {
    file_kind kind = file_kind_of(bytes);
    const capture_container *format = kind == KIND_PCAP        ? &pcap_container
                                      : kind == KIND_PCAPNG    ? &pcapng_container
                                      : kind == KIND_RECORDING ? &jsonl_container
                                                               : NULL;
    if (!format) {
        *refusal = refuse(name, bytes, kind, why);
        stream_close(bytes);
        return NULL;
    }
    capture opened = {.name = memory_copy_string(name),
                      .bytes = bytes,
                      .format = format,
                      .state = memory_new(1, format->state_size)};
    return memory_copy(&opened, sizeof opened);
}

capture *capture_from_stream(const char *name, byte_stream *bytes, capture_refusal *refusal,
                             failure *why) {
    return capture_from_unpacked(name, stream_unpack(bytes, NULL), refusal, why);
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
    self->format->release(self->state);
    stream_close(self->bytes);
    free(self->name);
    free(self);
}

static capture_status warn_of_unread_frames(const capture *self, failure *why) {
    if (self->unknown_link_frames > 0) {
        bool all = self->unknown_link_frames == self->frames;
        fail(why,
             "%s: %" PRIu64 " of its %" PRIu64 " frames have link type %" PRIu32 ", which is not "
             "Ethernet, 802.11, PPP, loopback, raw IP or Linux cooked, and were not read",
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
