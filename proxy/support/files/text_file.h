/* Lines from a text file, however it was saved: UTF-8 or UTF-16, with or without a byte-order
 * mark, ended by LF, CRLF or CR. Blank lines are passed over. */
#pragma once

#include "proxy/support/base/text.h"

enum { TEXT_LINE_LIMIT = 1 << 20 }; /* bytes */

/* Somewhere for input to come from. `read` returns the bytes read, 0 at the end, or -1 after
 * filling `why`. */
typedef struct byte_source {
    ptrdiff_t (*read)(void *context, uint8_t *bytes, size_t capacity, failure *why);
    void *context;
} byte_source;

typedef struct text_file text_file;

/* Opens a file, or stdin for "-". */
text_file *text_file_open(const char *path, failure *why);
/* `name` is what errors call it. */
text_file *text_file_from_source(const char *name, byte_source source);
text_file *text_file_from_memory(const char *name, const uint8_t *bytes, size_t size);
void text_file_close(text_file *file);

typedef struct text_line {
    const char *utf8; /* trimmed, ended by a NUL, and valid until the next line is read */
    size_t size;
    size_t number; /* from 1 */
    bool ended;    /* false for a last line with no line break, which may have been cut off */
} text_line;

typedef enum text_file_status { TEXT_FILE_LINE, TEXT_FILE_END, TEXT_FILE_FAILED } text_file_status;

text_file_status text_file_next(text_file *file, text_line *line, failure *why);
