#include "proxy/analysis/compare/link/link_noise.h"

#include <math.h>
#include <stdlib.h>

/* A client that is quiet by this much is quiet: its reports fall on ticks. */
#define QUIET TOLERANCE_TICK
/* A longer wait is a pause of the client's, or a clock that was set, and not the link's doing. */
#define LONGEST_DELAY (2.0 * TOLERANCE_ANSWER)

const char *noise_source_words(noise_source source) {
    static const char *const words[] = {
        [NOISE_NONE] = "by every sign",
        [NOISE_CLOCK] = "by the client's own clock",
        [NOISE_HEARTBEAT] = "by the client's one-second reports",
        [NOISE_BUNCH] = "by reports that came in a bunch",
        [NOISE_GRAIN] = "by the steps in which the capture's times go",
    };
    return words[source];
}

/* Whole seconds come from the capture, and a short step from the client's frames. Any other is
 * only the rhythm of a script. */
static double grain_seconds(const link_noise *self) {
    double seconds = (double)self->grain / MICROSECONDS_PER_SECOND;
    if (seconds <= TOLERANCE_HITCH) {
        return seconds > QUIET && self->moments >= LINK_NOISE_MOMENTS ? seconds : 0.0;
    }
    return self->grain % MICROSECONDS_PER_SECOND == 0 ? 1.0 : 0.0;
}

static void sum_up(link_noise *self) {
    double grain = grain_seconds(self);
    self->spread = (noise_sample){(float)grain, grain > 0.0 ? NOISE_GRAIN : NOISE_NONE};
    for (size_t i = 0; i < LINK_NOISE_MEMORY; i++) {
        noise_sample sample = self->samples[i];
        if (sample.seconds > QUIET && sample.seconds > grain &&
            LINK_NOISE_MARGIN * sample.seconds > self->spread.seconds) {
            self->spread = (noise_sample){(float)LINK_NOISE_MARGIN * sample.seconds, sample.source};
        }
    }
}

static void add_sample(link_noise *self, double seconds, noise_source source) {
    if (seconds < LONGEST_DELAY) {
        self->samples[self->count++ % LINK_NOISE_MEMORY] = (noise_sample){(float)seconds, source};
        sum_up(self);
    }
}

static void see_grain(link_noise *self, int64_t time) {
    int64_t grain = self->grain, step = self->moments > 0 ? llabs(time - self->last_time) : 0;
    self->moments += self->moments == 0 || step > 0;
    self->last_time = time;
    for (int64_t rest = step; rest > 0;) {
        int64_t next = grain % rest;
        grain = rest;
        rest = next;
    }
    if (grain != self->grain || self->moments == LINK_NOISE_MOMENTS) {
        self->grain = grain;
        sum_up(self);
    }
}

static void see_echo(link_noise *self, const event *happened) {
    const link_state *link = happened->link;
    double lag = (double)link->echo_t / MICROSECONDS_PER_SECOND - link->echo_client_time;
    if (link->echo_t > self->echo_t) {
        bool runs_on = self->echo_t != 0 && fabs(lag - self->last_lag) < LONGEST_DELAY;
        if (runs_on) {
            add_sample(self, fabs(lag - self->last_lag), NOISE_CLOCK);
        }
        self->usual_lag =
            runs_on ? self->usual_lag + (lag - self->usual_lag) / LINK_NOISE_LAG_MEMORY : lag;
        self->last_lag = lag;
        self->echo_t = link->echo_t;
    }
    bool is_stamped =
        happened->direction == TO_SERVER && link->echo_t == happened->t && !happened->late;
    double delay = lag - self->usual_lag;
    self->delay = is_stamped && fabs(delay) > QUIET / 2.0 && fabs(delay) <= link_noise_spread(self)
                      ? delay
                      : 0.0;
}

/* A header's tick can be a whole tick stale, so it shows only the end of a long stall. A clock that
 * gains all the time is another client's idea of a tick. */
static void see_tick(link_noise *self, const event *happened) {
    double now = (double)happened->t / MICROSECONDS_PER_SECOND;
    double gained = TOLERANCE_HEADER_TICK * (uint16_t)(happened->sender_clock - self->tick) -
                    (now - self->tick_time);
    bool runs_on = self->tick_session == happened->session;
    if (runs_on && gained > 2.0 * TOLERANCE_HEADER_TICK && self->tick_drift < 0.0) {
        add_sample(self, gained - TOLERANCE_HEADER_TICK, NOISE_CLOCK);
    }
    self->tick_drift = runs_on ? self->tick_drift / 2.0 + gained : 0.0;
    self->tick_session = happened->session;
    self->tick = happened->sender_clock;
    self->tick_time = now;
}

void link_noise_see(link_noise *self, const event *happened) {
    if (happened->type != EVENT_MESSAGE) {
        return;
    }
    see_grain(self, happened->t);
    self->delay = 0.0;
    if (happened->link && happened->link->echo_count != 0) {
        see_echo(self, happened);
    }
    if (happened->direction == TO_SERVER && !happened->late) {
        see_tick(self, happened);
    }
}

void link_noise_time_stretch(link_noise *self, double seconds, double lived, bool ends_by_timer) {
    double shift = lived - seconds;
    double before = self->last_shift;
    self->last_shift = shift;
    self->bunched = seconds < TOLERANCE_TICK ? self->bunched + fmax(shift, 0.0) : 0.0;
    /* A body that stops looks like a long delay, which therefore counts only once it is made up. */
    bool may_have_stopped = -shift > TOLERANCE_HITCH;
    if (ends_by_timer && !may_have_stopped && fabs(lived - TOLERANCE_ANSWER) < TOLERANCE_TICK) {
        add_sample(self, fmin(fabs(shift), fabs(seconds - TOLERANCE_ANSWER)), NOISE_HEARTBEAT);
    } else if (self->bunched > TOLERANCE_TIMING && shift > 0.0) {
        add_sample(self, self->bunched, NOISE_BUNCH);
    } else if (shift * before < 0.0 && fmin(fabs(shift), fabs(before)) > TOLERANCE_TIMING / 2.0) {
        add_sample(self, fmin(fabs(shift), fabs(before)), NOISE_BUNCH);
    }
}
