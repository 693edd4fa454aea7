/* The networks whose machines may use the relay. Starts zeroed. */
#pragma once

#include "proxy/support/base/datagram.h"

enum { ALLOW_LIST_LIMIT = 64 };

typedef struct allowed_network {
    endpoint address;
    unsigned prefix_bits;
} allowed_network;

typedef struct allow_list {
    allowed_network networks[ALLOW_LIST_LIMIT];
    size_t count;
} allow_list;

/* Adds networks such as "192.168.1.0/24" or single addresses, separated by commas. */
bool allow_list_add(allow_list *list, const char *networks, failure *why);

/* An empty list admits loopback addresses alone. Any other admits just what it names. */
bool allow_list_admits(const allow_list *list, const endpoint *client);
