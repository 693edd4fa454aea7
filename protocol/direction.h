/* Which way a datagram or message travels. */
#pragma once

typedef enum direction { TO_SERVER, TO_CLIENT, DIRECTION_UNKNOWN } direction;

/* "c2s", "s2c" or "unknown". */
static inline const char *direction_name(direction way) {
    return way == TO_SERVER ? "c2s" : way == TO_CLIENT ? "s2c" : "unknown";
}
