/* What tests of the message layouts share. */
#pragma once

#include "protocol/codec/message.h"
#include "proxy/support/base/text.h"

/* The built-in catalogue, made once. Fails the test, saying where, if a layout has a mistake. */
const catalogue *test_catalogue(void);

/* Decodes a copy of the bytes in a block of just their size, so that ASan sees any overrun, and
 * asserts that message_check agrees. The result is valid until the next call. */
message test_decode(const void *bytes, size_t size, direction way);

/* Likewise from hex digits, among which spaces are ignored. */
message test_decode_hex(const char *digits, direction way);

/* Asserts that a message was read to its last byte, and that it encodes to the same bytes. */
void test_round_trip(const message *decoded);

/* Asserts that a field is there, and returns its value as it is shown. Valid until the next call.
 */
const char *test_field_text(const field *record, const char *path);
