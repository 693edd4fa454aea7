#include "proxy/support/files/compressor.h"

#define ZLIB_CONST
#include <stdlib.h>
#include <strings.h>
#include <zlib.h>
#include <zstd.h>

#include "proxy/support/base/memory.h"

/* zstd's default of 3 makes recordings a few percent smaller, for half as much time again. */
enum { ZSTD_LEVEL = 1 };

enum { GZIP_WINDOW_BITS = 15 + 16 /* 32 KiB, in gzip's wrapping */, GZIP_MEMORY_LEVEL = 8 };

/* zstd is written as one frame, since Wireshark stops at the end of the first. gzip is written as a
 * complete member for each piece. */
struct compressor {
    ZSTD_CCtx *zstd; /* NULL for gzip */
    z_stream gzip;
};

static bool has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
}

bool compressor_is_wanted(const char *path) {
    return has_extension(path, ".zst") || has_extension(path, ".gz");
}

compressor *compressor_create(const char *path) {
    compressor *self = memory_new(1, sizeof *self);
    bool ready =
        has_extension(path, ".zst")
            ? (self->zstd = ZSTD_createCCtx()) != NULL
            : deflateInit2(&self->gzip, Z_DEFAULT_COMPRESSION, Z_DEFLATED, GZIP_WINDOW_BITS,
                           GZIP_MEMORY_LEVEL, Z_DEFAULT_STRATEGY) == Z_OK;
    if (!ready) {
        free(self);
        return NULL;
    }
    if (self->zstd) {
        ZSTD_CCtx_setParameter(self->zstd, ZSTD_c_compressionLevel, ZSTD_LEVEL);
    }
    return self;
}

void compressor_destroy(compressor *self) {
    if (self && self->zstd) {
        ZSTD_freeCCtx(self->zstd);
    } else if (self) {
        deflateEnd(&self->gzip);
    }
    free(self);
}

static bool add_zstd(ZSTD_CCtx *zstd, const text *piece, bool last, text *out) {
    ZSTD_inBuffer input = {piece->bytes, piece->size, 0};
    for (size_t left = 1; left > 0;) {
        size_t room = ZSTD_CStreamOutSize();
        ZSTD_outBuffer output = {text_reserve(out, room), room, 0};
        left = ZSTD_compressStream2(zstd, &output, &input, last ? ZSTD_e_end : ZSTD_e_flush);
        if (ZSTD_isError(left)) {
            return false;
        }
        out->size += output.pos;
    }
    return true;
}

static bool add_gzip(z_stream *gzip, const text *piece, text *out) {
    deflateReset(gzip);
    uInt room = (uInt)deflateBound(gzip, (uLong)piece->size);
    gzip->next_in = (const Bytef *)piece->bytes;
    gzip->avail_in = (uInt)piece->size;
    gzip->next_out = (Bytef *)text_reserve(out, room);
    gzip->avail_out = room;
    bool whole = deflate(gzip, Z_FINISH) == Z_STREAM_END;
    out->size += room - gzip->avail_out;
    return whole;
}

bool compressor_add(compressor *self, const text *piece, bool last, text *out) {
    return self->zstd ? add_zstd(self->zstd, piece, last, out) : add_gzip(&self->gzip, piece, out);
}

compressor_ending compressor_early_ending(const compressor *self) {
    static const char empty_last_block[] = {0x01, 0x00, 0x00}; /* RFC 8878, 3.1.1.2 */
    return (compressor_ending){empty_last_block, self->zstd ? sizeof empty_last_block : 0};
}
