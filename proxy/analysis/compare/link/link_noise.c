#include "proxy/analysis/compare/link/link_noise.h"

#include <math.h>

#include "proxy/analysis/tolerances.h"

/* The worst of a few samples falls short of the worst that will come. */
#define MARGIN 1.25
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
        return seconds > QUIET ? seconds : 0.0;
    }
    return self->grain % MICROSECONDS_PER_SECOND == 0 ? 1.0 : 0.0;
}

static void sum_up(link_noise *self) {
    double grain = grain_seconds(self);
    self->spread = (noise_sample){(float)grain, grain > 0.0 ? NOISE_GRAIN : NOISE_NONE};
    for (size_t i = 0; i < LINK_NOISE_MEMORY; i++) {
        noise_sample sample = self->samples[i];
        if (sample.seconds > QUIET && sample.seconds > grain &&
            MARGIN * sample.seconds > self->spread.seconds) {
            self->spread = (noise_sample){(float)MARGIN * sample.seconds, sample.source};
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
    if (!self->has_time) {
        self->has_time = true;
        self->first_time = time;
    }
    int64_t grain = self->grain;
    for (int64_t rest = time - self->first_time; rest > 0;) {
        int64_t next = grain % rest;
        grain = rest;
        rest = next;
    }
    if (grain != self->grain) {
        self->grain = grain;
        sum_up(self);
    }
}

void link_noise_see(link_noise *self, const event *happened) {
    if (happened->type == EVENT_MESSAGE) {
        see_grain(self, happened->t);
    }
}

void link_noise_time_stretch(link_noise *self, double seconds, double lived, bool ends_by_timer) {
    double shift = lived - seconds;
    double before = self->last_shift;
    self->last_shift = shift;
    if (ends_by_timer && fabs(lived - TOLERANCE_ANSWER) < TOLERANCE_TICK) {
        add_sample(self, fmin(fabs(shift), fabs(seconds - TOLERANCE_ANSWER)), NOISE_HEARTBEAT);
    } else if (seconds < TOLERANCE_TICK && shift > TOLERANCE_TIMING) {
        add_sample(self, shift, NOISE_BUNCH);
    } else if (shift * before < 0.0 && fmin(fabs(shift), fabs(before)) > TOLERANCE_TIMING / 2.0) {
        add_sample(self, fmin(fabs(shift), fabs(before)), NOISE_BUNCH);
    }
}
