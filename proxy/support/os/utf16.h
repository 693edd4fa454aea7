/* UTF-16 to UTF-8, by iconv. Debian has no iconv for Windows, whose own call stands in there. */
#pragma once

#include "proxy/support/base/text.h"

/* Returns how many bytes were used: a character that is cut off at the end waits for its rest.
 * Half a surrogate pair becomes U+FFFD. */
size_t os_utf16_to_utf8(char *bytes, size_t size, bool big_endian, text *out);
