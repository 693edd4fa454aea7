#include "proxy/support/files/text_file.h"

#include <errno.h>
#include <stdlib.h>

#include "protocol/bytes.h"
#include "proxy/support/base/memory.h"
#include "proxy/support/os/file.h"
#include "proxy/support/os/utf16.h"

enum { CHUNK_SIZE = 1 << 16 };

typedef enum encoding { UNDECIDED, UTF8, UTF16_LITTLE, UTF16_BIG } encoding;

struct text_file {
    char *name;
    byte_source source;
    FILE *stream;       /* when opened by path */
    byte_reader memory; /* when given bytes */
    encoding encoding;
    text raw;     /* read, and not yet converted */
    text decoded; /* UTF-8; lines before `start` have been handed out */
    size_t start;
    size_t number;
    bool after_cr;
    bool exhausted;
};

text_file *text_file_from_source(const char *name, byte_source source) {
    text_file *file = memory_new(1, sizeof *file);
    file->name = memory_copy_string(name);
    file->source = source;
    return file;
}

static ptrdiff_t read_memory(void *context, uint8_t *bytes, size_t capacity, failure *why) {
    (void)why;
    byte_reader *memory = context;
    size_t size = read_remaining(memory) < capacity ? read_remaining(memory) : capacity;
    if (size > 0) {
        memcpy(bytes, memory->bytes + memory->at, size);
        memory->at += size;
    }
    return (ptrdiff_t)size;
}

text_file *text_file_from_memory(const char *name, const uint8_t *bytes, size_t size) {
    text_file *file = text_file_from_source(name, (byte_source){.read = read_memory});
    file->memory = read_from(bytes, size);
    file->source.context = &file->memory;
    return file;
}

static ptrdiff_t read_stream(void *context, uint8_t *bytes, size_t capacity, failure *why) {
    text_file *file = context;
    size_t size = fread(bytes, 1, capacity, file->stream);
    if (size == 0 && ferror(file->stream)) {
        fail(why, "%s: %s", file->name, strerror(errno));
        return -1;
    }
    return (ptrdiff_t)size;
}

text_file *text_file_open(const char *path, failure *why) {
    FILE *stream = strcmp(path, "-") == 0 ? stdin : os_file_open(path);
    if (!stream) {
        fail(why, "%s: %s", path, strerror(errno));
        return NULL;
    }
    text_file *file = text_file_from_source(path, (byte_source){.read = read_stream});
    file->stream = stream;
    file->source.context = file;
    return file;
}

void text_file_close(text_file *file) {
    if (!file) {
        return;
    }
    if (file->stream && file->stream != stdin) {
        fclose(file->stream);
    }
    text_free(&file->raw);
    text_free(&file->decoded);
    free(file->name);
    free(file);
}

/* By the byte-order mark, or by the zero half of a first character in ASCII. */
static encoding detect_encoding(const uint8_t *bytes) {
    if (load_u16(bytes) == 0xFEFF || (bytes[0] != 0 && bytes[1] == 0)) {
        return UTF16_LITTLE;
    }
    return load_u16_big(bytes) == 0xFEFF || (bytes[0] == 0 && bytes[1] != 0) ? UTF16_BIG : UTF8;
}

static void convert(text_file *file) {
    char *raw = file->raw.bytes;
    size_t size = file->raw.size;
    if (file->encoding == UNDECIDED && (size >= 2 || file->exhausted)) {
        file->encoding = size >= 2 ? detect_encoding((const uint8_t *)raw) : UTF8;
    }
    if (file->encoding == UTF8) {
        text_add_bytes(&file->decoded, raw, size);
    } else {
        size = os_utf16_to_utf8(raw, size, file->encoding == UTF16_BIG, &file->decoded);
    }
    file->raw.size -= size;
    memmove(file->raw.bytes, raw + size, file->raw.size);
}

static bool refill(text_file *file, failure *why) {
    text *decoded = &file->decoded;
    text_reserve(decoded, 1);
    decoded->size -= file->start;
    memmove(decoded->bytes, decoded->bytes + file->start, decoded->size);
    file->start = 0;

    uint8_t *room = (uint8_t *)text_reserve(&file->raw, CHUNK_SIZE);
    ptrdiff_t size = file->source.read(file->source.context, room, CHUNK_SIZE, why);
    if (size < 0) {
        return false;
    }
    file->raw.size += (size_t)size;
    file->exhausted = size == 0;
    convert(file);
    return true;
}

/* Ctrl-Z ends some files from Windows. */
static bool is_blank(char letter) {
    return letter == ' ' || letter == '\t' || letter == '\f' || letter == 0x1A;
}

/* A byte-order mark can start any line of files that were joined together. */
static void trim(char *start, char *end, text_line *line) {
    while (start < end) {
        bool at_mark = end - start >= 3 && memcmp(start, "\xEF\xBB\xBF", 3) == 0;
        if (!at_mark && !is_blank(*start)) {
            break;
        }
        start += at_mark ? 3 : 1;
    }
    while (end > start && is_blank(end[-1])) {
        end--;
    }
    *end = '\0';
    line->utf8 = start;
    line->size = (size_t)(end - start);
}

text_file_status text_file_next(text_file *file, text_line *line, failure *why) {
    for (size_t length = 0;;) {
        char *start = text_reserve(&file->decoded, 1) - file->decoded.size + file->start;
        size_t available = file->decoded.size - file->start;
        while (length < available && start[length] != '\n' && start[length] != '\r') {
            length++;
        }
        if (length > TEXT_LINE_LIMIT) {
            fail(why, "%s: line %zu is longer than the limit of %d bytes", file->name,
                 file->number + 1, TEXT_LINE_LIMIT);
            return TEXT_FILE_FAILED;
        }
        line->ended = length < available;
        if (!line->ended && !file->exhausted) {
            if (!refill(file, why)) {
                return TEXT_FILE_FAILED;
            }
            continue;
        }
        if (available == 0) {
            return TEXT_FILE_END;
        }
        bool completes_crlf = file->after_cr && start[0] == '\n';
        file->after_cr = line->ended && start[length] == '\r';
        file->number += !completes_crlf;
        file->start += length + line->ended;
        line->number = file->number;
        trim(start, start + length, line);
        if (line->size > 0) {
            return TEXT_FILE_LINE;
        }
        length = 0;
    }
}
