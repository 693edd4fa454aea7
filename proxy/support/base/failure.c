#include "proxy/support/base/failure.h"

#include <stdarg.h>
#include <stdatomic.h>
#include <string.h>

#include "proxy/support/base/unicode.h"

bool fail(failure *why, const char *format, ...) {
    failure next;
    va_list values;
    va_start(values, format);
    vsnprintf(next.text, sizeof next.text, format, values);
    va_end(values);
    *why = next;
    return false;
}

static notice_sink diversion;
static atomic_bool is_diverted;

void notice_divert(notice_sink sink) {
    if (sink.take) {
        diversion = sink;
    }
    is_diverted = sink.take != NULL;
}

bool notice_is_diverted(void) {
    return is_diverted;
}

void notice(const char *format, ...) {
    char raw[2048];
    va_list values;
    va_start(values, format);
    vsnprintf(raw, sizeof raw, format, values);
    va_end(values);

    if (is_diverted) {
        diversion.take(diversion.context, raw);
        return;
    }
    text line = {0};
    text_add(&line, "acscope: ");
    for (const char *at = raw; *at;) {
        size_t length = strcspn(at, "\n");
        text_add_printable(&line, at, length);
        text_add_char(&line, '\n');
        at += length + (at[length] == '\n');
    }
    fputs(text_string(&line), stderr);
    fflush(stderr);
    text_free(&line);
}
