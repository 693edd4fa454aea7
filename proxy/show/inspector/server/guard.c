#include "proxy/show/inspector/server/guard.h"

#include <event2/util.h>

#include "proxy/support/os/address.h"
#include "proxy/support/os/process.h"

enum { STATUS_UNAUTHORIZED = 401, STATUS_FORBIDDEN = 403 };

/* Takes the host from "HOST", "HOST:PORT", "[IPV6]" or "[IPV6]:PORT". */
static bool split_host(const char *authority, char host[GUARD_NAME_LIMIT + 1]) {
    bool bracketed = authority[0] == '[';
    const char *start = authority + bracketed;
    size_t size = strcspn(start, bracketed ? "]" : ":");
    if (size == 0 || size > GUARD_NAME_LIMIT || (bracketed && start[size] != ']')) {
        return false;
    }
    const char *port = start + size + bracketed;
    memcpy(host, start, size);
    host[size] = '\0';
    return port[0] == '\0' || (port[0] == ':' && port[1 + strspn(port + 1, "0123456789")] == '\0');
}

bool guard_init(guard *self, const char *address, const endpoint *bound, failure *why) {
    *self = (guard){.is_loopback = os_address_is_loopback(bound)};
    if (!split_host(address, self->name)) {
        self->name[0] = '\0';
    }
    if (self->is_loopback) {
        return true;
    }
    uint8_t secret[GUARD_TOKEN_BYTES];
    if (!os_random_bytes(secret, sizeof secret)) {
        return fail(why, "cannot make a token for --ui: the system gives no random numbers");
    }
    for (size_t index = 0; index < sizeof secret; index++) {
        snprintf(self->token + 2 * index, 3, "%02x", secret[index]);
    }
    return true;
}

/* Another site can point a name of its own at this machine, but cannot have a number as its name.
 * Any port will do, since a tunnel changes it. */
static bool is_own_host(const guard *self, const char *authority) {
    char host[GUARD_NAME_LIMIT + 1];
    endpoint numeric;
    if (!authority || !split_host(authority, host)) {
        return false;
    }
    if (os_address_parse_numeric(host, &numeric)) {
        return !self->is_loopback || os_address_is_loopback(&numeric);
    }
    return evutil_ascii_strcasecmp(host, "localhost") == 0 ||
           evutil_ascii_strcasecmp(host, self->name) == 0;
}

static bool is_own_origin(guarded_request request) {
    static const char scheme[] = "http://";
    if (request.origin) {
        return strncmp(request.origin, scheme, strlen(scheme)) == 0 &&
               evutil_ascii_strcasecmp(request.origin + strlen(scheme), request.host) == 0;
    }
    return request.is_page || !request.fetch_site || strcmp(request.fetch_site, "none") == 0 ||
           strcmp(request.fetch_site, "same-origin") == 0;
}

/* Takes as long for a near miss as for a far one. */
static bool is_own_token(const guard *self, const char *token) {
    size_t size = strlen(self->token);
    if (!token || strlen(token) != size) {
        return false;
    }
    int difference = 0;
    for (size_t index = 0; index < size; index++) {
        difference |= token[index] ^ self->token[index];
    }
    return difference == 0;
}

guard_verdict guard_check(const guard *self, guarded_request request) {
    if (!is_own_host(self, request.host)) {
        return (guard_verdict){STATUS_FORBIDDEN,
                               "Wrong Host. Use the address that acscope printed, or give this "
                               "name to --ui."};
    }
    if (!is_own_origin(request)) {
        return (guard_verdict){STATUS_FORBIDDEN,
                               "Wrong Origin. Other sites may not use this page."};
    }
    if (!self->is_loopback && !is_own_token(self, request.token)) {
        return (guard_verdict){STATUS_UNAUTHORIZED,
                               "A token is needed. Use the whole URL that acscope printed."};
    }
    return (guard_verdict){0};
}
