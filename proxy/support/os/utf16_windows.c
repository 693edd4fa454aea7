#include "proxy/support/os/windows_support.h"

#include "proxy/support/os/utf16.h"

#include <stdlib.h>

size_t os_utf16_to_utf8(char *bytes, size_t size, bool big_endian, text *out) {
    int count = (int)(size / 2);
    count -= count > 0 && (bytes[2 * count - 1 - big_endian] & 0xFC) == 0xD8;
    if (big_endian) {
        _swab(bytes, bytes, 2 * count);
    }
    char *end = text_reserve(out, 2 * size);
    out->size += (size_t)WideCharToMultiByte(CP_UTF8, 0, (const wchar_t *)bytes, count, end,
                                             4 * count, NULL, NULL);
    return 2 * (size_t)count;
}
