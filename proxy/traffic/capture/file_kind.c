#include "proxy/traffic/capture/file_kind.h"

#include <cjson/cJSON.h>

#include "proxy/support/base/memory.h"
#include "proxy/support/files/text_file.h"

enum { LEADING_SPACE_LIMIT = 4096 }; /* bytes before the first line's first character */

#define MAGIC(bytes) bytes, sizeof(bytes) - 1

static const struct {
    size_t offset;
    const char *bytes;
    size_t size;
    file_magic is;
} magics[] = {
    {0, MAGIC("\xD4\xC3\xB2\xA1"), {KIND_PCAP, "a pcap"}},
    {0, MAGIC("\xA1\xB2\xC3\xD4"), {KIND_PCAP, "a pcap"}},
    {0, MAGIC("\x4D\x3C\xB2\xA1"), {KIND_PCAP, "a pcap"}},
    {0, MAGIC("\xA1\xB2\x3C\x4D"), {KIND_PCAP, "a pcap"}},
    {0, MAGIC("\x34\xCD\xB2\xA1"), {KIND_PCAP, "a pcap"}},
    {0, MAGIC("\xA1\xB2\xCD\x34"), {KIND_PCAP, "a pcap"}},
    {0, MAGIC("\n\r\r\n"), {KIND_PCAPNG, "a pcapng"}},
    {0, MAGIC("GMBU"), {KIND_FOREIGN_CAPTURE, "a Network Monitor capture"}},
    {0, MAGIC("\x28\xB5\x2F\xFD"), {KIND_ZSTD, "compressed with zstd"}},
    {1, MAGIC("\x2A\x4D\x18"), {KIND_ZSTD, "compressed with zstd"}}, /* a skippable frame */
    {0, MAGIC("\x1F\x8B"), {KIND_GZIP, "compressed with gzip"}},
    {0, MAGIC("\3757zXZ"), {KIND_OTHER_COMPRESSION, "compressed with xz"}},
    {4, MAGIC("1AY&SY"), {KIND_OTHER_COMPRESSION, "compressed with bzip2"}},
    {0, MAGIC("\x04\x22\x4D\x18"), {KIND_OTHER_COMPRESSION, "compressed with LZ4"}},
    {0, MAGIC("PK\3\4"), {KIND_ARCHIVE, "a zip archive"}},
    {0, MAGIC("PK\5\6"), {KIND_ARCHIVE, "a zip archive"}},
    {0, MAGIC("7z\xBC\xAF\x27\x1C"), {KIND_ARCHIVE, "a 7-Zip archive"}},
    {0, MAGIC("Rar!\x1A\x07"), {KIND_ARCHIVE, "a RAR archive"}},
    {257, MAGIC("ustar"), {KIND_ARCHIVE, "a tar archive"}},
};

/* Among the bytes that have come so far. */
static bool holds_line(byte_stream *bytes) {
    const uint8_t *start = stream_peek(bytes, stream_available(bytes));
    return start && memchr(start, '\n', stream_available(bytes));
}

file_magic file_magic_of(byte_stream *bytes) {
    for (size_t i = 0; i < COUNT_OF(magics); i++) {
        size_t end = magics[i].offset + magics[i].size;
        /* A tar's first header has no line break, and a pipe may pause after one. */
        bool is_line = magics[i].offset > 4 && stream_available(bytes) < end && holds_line(bytes);
        const uint8_t *start = is_line ? NULL : stream_peek(bytes, end);
        if (start && memcmp(start + magics[i].offset, magics[i].bytes, magics[i].size) == 0) {
            return magics[i].is;
        }
    }
    return (file_magic){KIND_UNKNOWN, NULL};
}

/* -1 past the end. */
static int byte_at(byte_stream *bytes, size_t at) {
    const uint8_t *start = stream_peek(bytes, at + 1);
    return start ? start[at] : -1;
}

static file_kind kind_of_line(const text_line *line) {
    cJSON *object = cJSON_ParseWithLengthOpts(line->utf8, line->size + 1, NULL, true);
    bool has_data = cJSON_GetObjectItemCaseSensitive(object, "data");
    bool is_timeline = cJSON_GetObjectItemCaseSensitive(object, "type") && !has_data;
    bool is_recording = object ? has_data && cJSON_GetObjectItemCaseSensitive(object, "dir")
                               : strstr(line->utf8, "\"dir\"") != NULL;
    cJSON_Delete(object);
    return is_timeline ? KIND_TIMELINE : is_recording ? KIND_RECORDING : KIND_OTHER_JSON;
}

/* The first line has its brace at `at`. */
static file_kind kind_of_json(byte_stream *bytes, size_t at) {
    for (int next = 0;
         at <= 2 * (size_t)TEXT_LINE_LIMIT && next >= 0 && next != '\n' && next != '\r';) {
        next = byte_at(bytes, ++at);
    }
    text_file *lines =
        text_file_from_memory("", bytes->window + bytes->at, stream_available(bytes));
    text_line line;
    failure too_long; /* which the recording's reader reports */
    bool has_line = text_file_next(lines, &line, &too_long) == TEXT_FILE_LINE;
    file_kind kind = has_line ? kind_of_line(&line) : KIND_RECORDING;
    text_file_close(lines);
    return kind;
}

file_kind file_kind_of(byte_stream *bytes) {
    /* White space, and the bytes that byte-order marks and UTF-16 add. */
    static const char passed[] = " \t\r\n\xEF\xBB\xBF\xFF\xFE";
    file_kind kind = file_magic_of(bytes).kind;
    for (size_t at = 0; kind == KIND_UNKNOWN && at < LEADING_SPACE_LIMIT; at++) {
        int first = byte_at(bytes, at);
        if (first == '{') {
            return kind_of_json(bytes, at);
        }
        if (first < 0 || !memchr(passed, first, sizeof passed)) {
            return first > 0 && strchr("[#/`", first) ? KIND_NEARLY_JSON : KIND_UNKNOWN;
        }
    }
    return kind;
}
