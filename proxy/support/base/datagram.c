#include "proxy/support/base/datagram.h"

#include "protocol/bytes.h"

enum { IPV6_GROUPS = 8 };

static size_t zero_groups_from(const uint8_t *address, size_t first) {
    size_t end = first;
    while (end < IPV6_GROUPS && load_u16_big(address + 2 * end) == 0) {
        end++;
    }
    return end - first;
}

/* RFC 5952: the longest run of two or more zero groups becomes "::". */
static void add_ipv6(text *out, const uint8_t *address) {
    size_t gap = IPV6_GROUPS;
    size_t gap_length = 1;
    for (size_t group = 0; group < IPV6_GROUPS; group++) {
        if (zero_groups_from(address, group) > gap_length) {
            gap = group;
            gap_length = zero_groups_from(address, group);
        }
    }
    for (size_t group = 0; group < IPV6_GROUPS; group++) {
        if (group == gap) {
            text_add(out, "::");
            group += gap_length - 1;
        } else {
            bool first = group == 0 || group == gap + gap_length;
            text_printf(out, "%s%x", first ? "" : ":", load_u16_big(address + 2 * group));
        }
    }
}

endpoint_name endpoint_format(const endpoint *where) {
    endpoint_name name;
    const uint8_t *address = where->address;
    if (where->version == 6) {
        text groups = {0};
        add_ipv6(&groups, address);
        snprintf(name.text, sizeof name.text, "[%s]:%u", text_string(&groups), where->port);
        text_free(&groups);
    } else {
        snprintf(name.text, sizeof name.text, "%u.%u.%u.%u:%u", address[0], address[1], address[2],
                 address[3], where->port);
    }
    return name;
}
