/* A bad link: loses some datagrams and holds the rest back. It reads no clock and sends nothing. */
#pragma once

#include "proxy/traffic/relay/passage.h"

enum { IMPAIRMENT_HELD_LIMIT_BYTES = 32 << 20 };

/* Each direction suffers all of these, independently. */
typedef struct impairment_settings {
    int64_t delay;  /* microseconds */
    int64_t jitter; /* the delay varies evenly by up to this much either way, but not below 0 */
    double loss;    /* from 0 to 1 */
    uint64_t seed;
} impairment_settings;

typedef struct impairment impairment;

/* False for settings that change nothing. */
bool impairment_is_wanted(const impairment_settings *settings);

/* NULL unless it is wanted. */
impairment *impairment_create(const impairment_settings *settings);
void impairment_destroy(impairment *self);

/* Loses the datagram or keeps a copy. False if there was no room for the copy. */
bool impairment_hold(impairment *self, const passage *entering, int64_t now);

/* When the next datagram is due, or INT64_MAX. */
int64_t impairment_next_due(const impairment *self);

/* The earliest datagram that is due by `now`, valid until the next call, or NULL. Those due at one
 * moment keep their order. */
const passage *impairment_release(impairment *self, int64_t now);

/* How many were lost on purpose. */
uint64_t impairment_lost(const impairment *self);
