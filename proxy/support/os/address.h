/* Network addresses: reading them from text, and telling their kinds apart. */
#pragma once

#include "proxy/support/base/datagram.h"

/* Reads "HOST:PORT", "[IPV6]:PORT", or a host alone, which gets `usual_port`. A name is looked up,
 * and IPv4 is preferred, since the game uses nothing else. Port 0 is accepted. */
bool os_address_parse(const char *string, uint16_t usual_port, endpoint *parsed, failure *why);

/* Reads a numeric IPv4 or IPv6 address, with no port and no look-up. */
bool os_address_parse_numeric(const char *string, endpoint *parsed);

/* 127.0.0.1 at `port`. */
endpoint os_address_loopback(uint16_t port);

bool os_address_is_loopback(const endpoint *where);

/* 0.0.0.0 or ::, which stand for every address of this machine. */
bool os_address_is_any(const endpoint *where);

/* Whether the two have one address, whatever their ports. */
bool os_address_same_host(const endpoint *a, const endpoint *b);

/* An IPv4 address as ::ffff:a.b.c.d. An IPv6 one is left as it is. */
endpoint os_address_as_ipv6(const endpoint *where);
