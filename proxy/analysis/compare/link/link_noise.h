/* How far the times in a capture can be trusted: one session's timing noise, measured on the wire.
 *
 * A datagram's time is when it passed the capture, and not when the client made it. Jitter, stalls,
 * slow frames and coarse timestamps all part the two. Each shows against some clock of the
 * client's: its echo requests, its one-second report timer, or the body's own travel. */
#pragma once

#include "proxy/analysis/tolerances.h"
#include "proxy/events/timeline/event.h"

typedef enum noise_source {
    NOISE_NONE,
    NOISE_CLOCK,     /* the client's own, in its datagrams */
    NOISE_HEARTBEAT, /* a second of travel between two reports that were not a second apart */
    NOISE_BUNCH,     /* a report that was held up, and the next that came the sooner for it */
    NOISE_GRAIN,     /* every time is a multiple of one step */
} noise_source;

typedef struct noise_sample {
    float seconds;
    noise_source source;
} noise_sample;

/* Starts zeroed. */
typedef struct link_noise {
    noise_sample samples[LINK_NOISE_MEMORY];
    size_t count;        /* of all so far */
    noise_sample spread; /* what the latest come to */

    int64_t last_time, grain; /* microseconds; all times seen are whole `grain`s apart */
    size_t moments;           /* different times seen */

    int64_t echo_t;   /* of the client's latest echo request, which carries its clock; or 0 */
    double usual_lag; /* seconds by which `t` is ahead of that clock, on average */
    double last_lag;
    double delay; /* seconds by which the present datagram is later than usual, if it says */

    uint32_t tick_session; /* every header has the clock too, in half seconds */
    uint16_t tick;
    double tick_time;  /* `t` */
    double tick_drift; /* seconds that the ticks have gained on `t`, fading with time */

    double bunched;    /* seconds of travel in the latest reports that came all at once */
    double last_shift; /* of the last stretch; see link_noise_time_stretch */
} link_noise;

/* Takes every event of the session, before anything is made of it. */
void link_noise_see(link_noise *self, const event *happened);

/* Takes a stretch between two of the client's reports, which were `seconds` apart on the wire
 * while the body's travel shows that it lived for `lived`; NAN if its travel shows nothing.
 * `ends_by_timer` is for one that an AutonomousPosition ends. */
void link_noise_time_stretch(link_noise *self, double seconds, double lived, bool ends_by_timer);

/* Seconds by which one datagram may have been held up more than another. Add it to any allowance
 * for time. It is 0 on a quiet link, whose little noise TOLERANCE_TIMING covers. */
static inline double link_noise_spread(const link_noise *self) {
    return self->spread.seconds;
}

/* Whether it is more than a precaution, which the first few times of any capture may call for. */
static inline bool link_noise_is_measured(const link_noise *self) {
    return self->spread.source != NOISE_GRAIN || self->moments >= LINK_NOISE_MOMENTS;
}

/* How the spread showed, as a clause: "by the client's own clock". */
const char *noise_source_words(noise_source source);
