#include "proxy/traffic/relay/allow_list.h"

#include <stdlib.h>

#include "proxy/support/os/address.h"

enum { NETWORK_TEXT_LIMIT = 64 };

static size_t count_of(char wanted, const char *string) {
    size_t count = 0;
    for (; *string; string++) {
        count += *string == wanted;
    }
    return count;
}

static bool read_network(char *string, allowed_network *network) {
    char *prefix = strchr(string, '/');
    if (prefix) {
        *prefix++ = '\0';
    }
    /* The system would read the shorthand 192.168.1 as 192.168.0.1. */
    bool spelled_out = count_of(':', string) > 0 || count_of('.', string) == 3;
    if (!spelled_out || !os_address_parse_numeric(string, &network->address)) {
        return false;
    }
    unsigned address_bits = network->address.version == 6 ? 128 : 32;
    network->prefix_bits = address_bits;
    if (!prefix) {
        return true;
    }
    size_t digits = strspn(prefix, "0123456789");
    network->prefix_bits = (unsigned)strtoul(prefix, NULL, 10);
    return digits >= 1 && digits <= 3 && prefix[digits] == '\0' &&
           network->prefix_bits <= address_bits;
}

static bool add_network(allow_list *list, const char *start, size_t length, failure *why) {
    if (list->count == ALLOW_LIST_LIMIT) {
        return fail(why, "at most %d networks can be allowed", ALLOW_LIST_LIMIT);
    }
    char copy[NETWORK_TEXT_LIMIT];
    snprintf(copy, sizeof copy, "%.*s", (int)length, start);
    if (length >= sizeof copy || !read_network(copy, &list->networks[list->count])) {
        return fail(why, "\"%.*s\" is not a network such as 192.168.1.0/24", (int)length, start);
    }
    list->count++;
    return true;
}

bool allow_list_add(allow_list *list, const char *networks, failure *why) {
    for (const char *at = networks;; at++) {
        at += strspn(at, " ");
        size_t length = strcspn(at, ",");
        if (!add_network(list, at, length, why)) {
            return false;
        }
        at += length;
        if (*at == '\0') {
            return true;
        }
    }
}

static bool contains(const allowed_network *network, const endpoint *client) {
    const uint8_t *ours = network->address.address;
    size_t whole = network->prefix_bits / 8;
    unsigned rest = network->prefix_bits % 8;
    return network->address.version == client->version &&
           memcmp(ours, client->address, whole) == 0 &&
           (rest == 0 || (ours[whole] ^ client->address[whole]) >> (8 - rest) == 0);
}

bool allow_list_admits(const allow_list *list, const endpoint *client) {
    for (size_t i = 0; i < list->count; i++) {
        if (contains(&list->networks[i], client)) {
            return true;
        }
    }
    return list->count == 0 && os_address_is_loopback(client);
}
