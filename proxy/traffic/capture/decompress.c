#include "proxy/traffic/capture/decompress.h"

#include <stdlib.h>

#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include "protocol/bytes.h"
#include "proxy/support/base/memory.h"
#include "proxy/traffic/capture/file_kind.h"

typedef struct zstd_layer {
    byte_stream *packed;
    ZSTD_DStream *decoder;
    bool inside_frame;
    bool holds_output; /* the decoder may have more to give without being fed */
} zstd_layer;

bool stream_is_zstd(byte_stream *packed) {
    const uint8_t *magic = stream_peek(packed, 4);
    return magic && (load_u32(magic) == ZSTD_MAGICNUMBER ||
                     (load_u32(magic) & ZSTD_MAGIC_SKIPPABLE_MASK) == ZSTD_MAGIC_SKIPPABLE_START);
}

static void fail_zstd(byte_stream *self, size_t code) {
    self->state = STREAM_FAILED;
    if (ZSTD_getErrorCode(code) == ZSTD_error_frameParameter_windowTooLarge) {
        fail(&self->problem,
             "its zstd window is over the limit of %d MiB; pipe it in from zstd -dc --long=31",
             1 << (ZSTD_WINDOW_LIMIT_BITS - 20));
    } else {
        fail(&self->problem, "its zstd data is damaged (%s)", ZSTD_getErrorName(code));
    }
}

static size_t supply_unzstd(byte_stream *self, uint8_t *bytes, size_t capacity) {
    zstd_layer *layer = self->supplier.context;
    byte_stream *packed = layer->packed;
    if (!layer->decoder) {
        return stream_fail(self, "there is no memory to unpack it");
    }
    ZSTD_outBuffer out = {bytes, capacity, 0};
    while (out.pos == 0 && self->state == STREAM_FLOWING) {
        if (!layer->holds_output && !stream_peek(packed, 1)) {
            return stream_end_with(self, packed, layer->inside_frame ? STREAM_CUT : STREAM_ENDED);
        }
        ZSTD_inBuffer in = {packed->window + packed->at, stream_available(packed), 0};
        size_t result = ZSTD_decompressStream(layer->decoder, &out, &in);
        packed->at += in.pos;
        layer->inside_frame = result != 0;
        layer->holds_output = layer->inside_frame && out.pos == out.size;
        if (ZSTD_isError(result)) {
            fail_zstd(self, result);
        }
    }
    return out.pos;
}

static void release_unzstd(void *context) {
    zstd_layer *layer = context;
    ZSTD_freeDStream(layer->decoder);
    stream_close(layer->packed);
    free(layer);
}

byte_stream *stream_unzstd(byte_stream *packed) {
    zstd_layer *layer = memory_new(1, sizeof *layer);
    layer->packed = packed;
    layer->decoder = ZSTD_createDStream();
    if (layer->decoder) {
        ZSTD_DCtx_setParameter(layer->decoder, ZSTD_d_windowLogMax, ZSTD_WINDOW_LIMIT_BITS);
    }
    return stream_create((stream_supplier){supply_unzstd, release_unzstd, layer});
}

typedef struct zlib_layer {
    byte_stream *packed;
    z_stream decoder;
    bool member_ended;
    bool holds_output;
} zlib_layer;

bool stream_is_gzip(byte_stream *packed) {
    return stream_starts_with(packed, "\x1F\x8B", 2);
}

/* Like gzip itself, this ignores padding after the last member. */
static bool start_next_member(zlib_layer *layer) {
    layer->member_ended = false;
    return stream_is_gzip(layer->packed) && inflateReset(&layer->decoder) == Z_OK;
}

static void inflate_some(byte_stream *self, zlib_layer *layer) {
    byte_stream *packed = layer->packed;
    z_stream *decoder = &layer->decoder;
    decoder->next_in = packed->window + packed->at;
    decoder->avail_in = (uInt)stream_available(packed);
    int result = inflate(decoder, Z_NO_FLUSH);
    packed->at = packed->end - decoder->avail_in;
    layer->member_ended = result == Z_STREAM_END;
    layer->holds_output = !layer->member_ended && decoder->avail_out == 0;
    if (result != Z_OK && result != Z_STREAM_END && result != Z_BUF_ERROR) {
        self->state = STREAM_FAILED;
        fail(&self->problem, "its gzip data is damaged (%s)",
             decoder->msg ? decoder->msg : zError(result));
    }
}

static size_t supply_inflated(byte_stream *self, uint8_t *bytes, size_t capacity) {
    zlib_layer *layer = self->supplier.context;
    layer->decoder.next_out = bytes;
    layer->decoder.avail_out = (uInt)capacity;
    while (layer->decoder.avail_out == capacity && self->state == STREAM_FLOWING) {
        if (layer->member_ended && !start_next_member(layer)) {
            self->state = STREAM_ENDED;
        } else if (!layer->holds_output && !stream_peek(layer->packed, 1)) {
            stream_end_with(self, layer->packed, STREAM_CUT);
        } else {
            inflate_some(self, layer);
        }
    }
    return capacity - layer->decoder.avail_out;
}

static void release_inflated(void *context) {
    zlib_layer *layer = context;
    inflateEnd(&layer->decoder);
    stream_close(layer->packed);
    free(layer);
}

byte_stream *stream_gunzip(byte_stream *packed) {
    enum { GZIP_WRAPPED = MAX_WBITS + 16 }; /* zlib's own spelling */
    zlib_layer *layer = memory_new(1, sizeof *layer);
    layer->packed = packed;
    byte_stream *self = stream_create((stream_supplier){supply_inflated, release_inflated, layer});
    if (inflateInit2(&layer->decoder, GZIP_WRAPPED) != Z_OK) {
        stream_fail(self, "there is no memory to unpack it");
    }
    return self;
}

byte_stream *stream_unpack(byte_stream *bytes, byte_stream *(*unpack_other)(byte_stream *)) {
    for (int depth = 0; depth < COMPRESSION_DEPTH_LIMIT; depth++) {
        file_kind kind = file_magic_of(bytes).kind;
        if (kind == KIND_ZSTD) {
            bytes = stream_unzstd(bytes);
        } else if (kind == KIND_GZIP) {
            bytes = stream_gunzip(bytes);
        } else if (kind == KIND_OTHER_COMPRESSION && unpack_other) {
            bytes = unpack_other(bytes);
        }
    }
    return bytes;
}
