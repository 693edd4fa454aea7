/* Wraps a datagram in the headers that it would have had on a wire:
 *
 *     Ethernet (14 bytes) | IPv4 (20) or IPv6 (40) | UDP (8) | payload
 *
 * Lengths and checksums are valid, and the hardware addresses are zero. */
#pragma once

#include "proxy/support/base/datagram.h"

enum { ETHERNET_FRAME_LIMIT = 14 + 40 + 8 + DATAGRAM_SIZE_LIMIT };

/* Returns the frame's size. It is IPv6 if either end is. Its lengths count the missing bytes of a
 * datagram that was cut, so that it still reads as cut. */
size_t ethernet_wrap(const datagram *seen, uint8_t frame[ETHERNET_FRAME_LIMIT]);
