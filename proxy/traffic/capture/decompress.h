/* Streams that unpack another. Each takes over `packed`, and closes it when it is closed. */
#pragma once

#include "proxy/traffic/capture/stream.h"

/* 128 MiB: what `zstd --long` and `zstd --ultra -22` use, and the most that zstd itself opens
 * without being told to. */
enum { ZSTD_WINDOW_LIMIT_BITS = 27 };

bool stream_is_zstd(byte_stream *packed);
bool stream_is_gzip(byte_stream *packed);

/* These two go on through frames or members that were joined end to end. */
byte_stream *stream_unzstd(byte_stream *packed);
byte_stream *stream_gunzip(byte_stream *packed);

enum { COMPRESSION_DEPTH_LIMIT = 3 };

/* Takes off each layer of zstd or gzip. `unpack_other`, which may be NULL, is for the other kinds.
 */
byte_stream *stream_unpack(byte_stream *bytes, byte_stream *(*unpack_other)(byte_stream *));
