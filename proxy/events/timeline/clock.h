/* Turns datagrams' Unix times into `t`, which never runs backwards. All in microseconds. */
#pragma once

#include <stdint.h>

/* Start with `origin` and `former_origin` at the capture's first time, and the rest 0. */
typedef struct timeline_clock {
    int64_t origin; /* the Unix time at which `t` is 0; moves when the clock was set back */
    int64_t t;
    int64_t former_origin;
    int64_t stepped_at; /* the `t` at which it last moved */
} timeline_clock;

/* Moves `t` on to a datagram's time. Harmless to repeat. */
void timeline_clock_advance(timeline_clock *self, int64_t time);
