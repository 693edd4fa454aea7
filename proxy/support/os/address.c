#include "proxy/support/os/socket_support.h"

#include <stdlib.h>

enum { HOST_NAME_LIMIT = 255, IPV4_SIZE = 4, IPV6_SIZE = 16, LOOPBACK_NETWORK = 127 };

static const uint8_t MAPPED_PREFIX[IPV6_SIZE - IPV4_SIZE] = {[10] = 0xFF, [11] = 0xFF};

socklen_t os_address_to_native(const endpoint *where, native_address *native) {
    memset(native, 0, sizeof *native);
    if (where->version == 6) {
        native->ipv6.sin6_family = AF_INET6;
        native->ipv6.sin6_port = htons(where->port);
        memcpy(&native->ipv6.sin6_addr, where->address, IPV6_SIZE);
        return sizeof native->ipv6;
    }
    native->ipv4.sin_family = AF_INET;
    native->ipv4.sin_port = htons(where->port);
    memcpy(&native->ipv4.sin_addr, where->address, IPV4_SIZE);
    return sizeof native->ipv4;
}

endpoint os_address_from_native(const struct sockaddr *native) {
    endpoint where = {.version = 4};
    if (native->sa_family != AF_INET6) {
        const struct sockaddr_in *ipv4 = (const struct sockaddr_in *)native;
        memcpy(where.address, &ipv4->sin_addr, IPV4_SIZE);
        where.port = ntohs(ipv4->sin_port);
        return where;
    }
    const struct sockaddr_in6 *ipv6 = (const struct sockaddr_in6 *)native;
    const uint8_t *bytes = ipv6->sin6_addr.s6_addr;
    where.port = ntohs(ipv6->sin6_port);
    if (memcmp(bytes, MAPPED_PREFIX, sizeof MAPPED_PREFIX) == 0) {
        memcpy(where.address, bytes + sizeof MAPPED_PREFIX, IPV4_SIZE);
    } else {
        memcpy(where.address, bytes, IPV6_SIZE);
        where.version = 6;
    }
    return where;
}

static bool look_up(const char *host, int flags, endpoint *found) {
    struct addrinfo wanted = {.ai_flags = flags, .ai_socktype = SOCK_DGRAM};
    struct addrinfo *answers = NULL;
    if (host[0] == '\0' || getaddrinfo(host, NULL, &wanted, &answers) != 0 || !answers) {
        return false;
    }
    const struct addrinfo *ipv4 = answers;
    while (ipv4 && ipv4->ai_family != AF_INET) {
        ipv4 = ipv4->ai_next;
    }
    *found = os_address_from_native(ipv4 ? ipv4->ai_addr : answers->ai_addr);
    freeaddrinfo(answers);
    return true;
}

bool os_address_parse_numeric(const char *string, endpoint *parsed) {
    return look_up(string, AI_NUMERICHOST, parsed);
}

static bool read_port(const char *digits, uint16_t *port) {
    size_t length = strlen(digits);
    if (length == 0 || length > 5 || strspn(digits, "0123456789") != length) {
        return false;
    }
    unsigned long value = strtoul(digits, NULL, 10);
    *port = (uint16_t)value;
    return value <= UINT16_MAX;
}

/* Copies out the host and returns what follows it, or NULL if there is no host. */
static const char *split_host(const char *string, char host[HOST_NAME_LIMIT + 1]) {
    bool bracketed = string[0] == '[';
    const char *start = string + bracketed;
    size_t length = strcspn(start, bracketed ? "]" : ":");
    if (length == 0 || length > HOST_NAME_LIMIT || (bracketed && start[length] != ']')) {
        return NULL;
    }
    memcpy(host, start, length);
    host[length] = '\0';
    return start + length + bracketed;
}

bool os_address_parse(const char *string, uint16_t usual_port, endpoint *parsed, failure *why) {
    char host[HOST_NAME_LIMIT + 1];
    const char *rest = split_host(string, host);
    /* The system would take a lone number, most likely meant as a port, for an address. */
    if (!rest || strspn(host, "0123456789") == strlen(host)) {
        return fail(why, "\"%s\" is not an address such as 127.0.0.1:%u or [::1]:%u", string,
                    usual_port, usual_port);
    }
    uint16_t port = usual_port;
    if (*rest != '\0' && (*rest != ':' || !read_port(rest + 1, &port))) {
        return fail(why, "\"%s\" does not end in a port from 0 to 65535", string);
    }
    if (!look_up(host, 0, parsed)) {
        return fail(why, "cannot find the address of \"%s\"", host);
    }
    parsed->port = port;
    return true;
}

endpoint os_address_loopback(uint16_t port) {
    return (endpoint){.address = {LOOPBACK_NETWORK, 0, 0, 1}, .port = port, .version = 4};
}

bool os_address_same_host(const endpoint *a, const endpoint *b) {
    return a->version == b->version && memcmp(a->address, b->address, sizeof a->address) == 0;
}

bool os_address_is_loopback(const endpoint *where) {
    static const endpoint ipv6 = {.address = {[IPV6_SIZE - 1] = 1}, .version = 6};
    return where->version == 6 ? os_address_same_host(where, &ipv6)
                               : where->address[0] == LOOPBACK_NETWORK;
}

bool os_address_is_any(const endpoint *where) {
    return os_address_same_host(where, &(endpoint){.version = where->version});
}

endpoint os_address_as_ipv6(const endpoint *where) {
    if (where->version == 6) {
        return *where;
    }
    endpoint mapped = {.port = where->port, .version = 6};
    memcpy(mapped.address, MAPPED_PREFIX, sizeof MAPPED_PREFIX);
    memcpy(mapped.address + sizeof MAPPED_PREFIX, where->address, IPV4_SIZE);
    return mapped;
}
