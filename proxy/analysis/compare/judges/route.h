/* The way that a body's keys take it from one report on, over level ground with nothing on it. It
 * is kept in the body's own axes, so that it can be walked again with one thing changed. */
#pragma once

#include "proxy/analysis/compare/prediction/course.h"

/* Metres to the right, metres ahead, and degrees to the right. */
typedef enum route_slot { SLOT_SIDESTEP, SLOT_FORWARD, SLOT_TURN, SLOT_COUNT } route_slot;

enum { ROUTE_STEPS = 16 };

typedef struct route {
    float step_seconds;
    int step_count;
    float steps[ROUTE_STEPS][SLOT_COUNT]; /* through its starts and stops */
    float pace[SLOT_COUNT];               /* for each second after those */
} route;

/* `seconds` is about how much of it will be wanted. */
route route_trace(const course *from, double seconds);

/* At full pace at once, and with no coasting. */
static inline route route_without_links(route self) {
    self.step_count = 0;
    return self;
}

/* Whether a key turns it, or has yet to stop doing so. */
static inline bool route_turns(const route *self) {
    return self->pace[SLOT_TURN] != 0.0F ||
           (self->step_count > 0 && self->steps[0][SLOT_TURN] != 0.0F);
}

/* Metres a second, once under way. */
static inline float route_speed(const route *self) {
    return vec3_length(vec3_make(self->pace[SLOT_SIDESTEP], self->pace[SLOT_FORWARD], 0.0F));
}
