#include "proxy/support/base/tap.h"

#include <stdarg.h>

void tap_tell(const tap *out, const char *format, ...) {
    failure sentence;
    va_list values;
    va_start(values, format);
    vsnprintf(sentence.text, sizeof sentence.text, format, values);
    va_end(values);
    out->tell(out->context, sentence.text);
}
