#include "proxy/support/os/utf16.h"

#include <errno.h>
#include <iconv.h>

size_t os_utf16_to_utf8(char *bytes, size_t size, bool big_endian, text *out) {
    iconv_t converter = iconv_open("UTF-8", big_endian ? "UTF-16BE" : "UTF-16LE");
    size_t left = size;
    size_t room = 2 * size;
    char *end = text_reserve(out, room);
    while (iconv(converter, &bytes, &left, &end, &room) == (size_t)-1 && errno == EILSEQ) {
        bytes[big_endian] = '\xFD'; /* U+FFFD takes the place of half a surrogate pair */
        bytes[!big_endian] = '\xFF';
    }
    iconv_close(converter);
    out->size = (size_t)(end - out->bytes);
    return size - left;
}
