#include "proxy/analysis/compare/player/leash.h"

#include <math.h>

/* Metres at which slowing begins, and at which the body halts, as Lifestone documents them. */
#define OUTDOOR_START 10.0F
#define OUTDOOR_END 50.0F
#define INDOOR_START 5.0F
#define INDOOR_END 20.0F

void leash_reset(leash *self, double time, float distance) {
    *self = (leash){self->length, true, time, distance};
}

static float loss_at(float length, bool indoors) {
    float start = indoors ? INDOOR_START : OUTDOOR_START;
    float end = indoors ? INDOOR_END : OUTDOOR_END;
    return fminf(fmaxf((length - start) / (end - start), 0.0F), 1.0F);
}

static float mean_loss(float from, float to, bool indoors) {
    return (loss_at(from, indoors) + loss_at(to, indoors)) / 2.0F;
}

float leash_advance(leash *self, double start, double end, float moved, bool indoors) {
    float before_reset = 1.0F;
    if (self->was_reset) {
        before_reset = (float)fmin(fmax((self->reset_time - start) / (end - start), 0.0), 1.0);
    }
    float early = before_reset * moved;
    float loss = before_reset * mean_loss(self->length, self->length + early, indoors) +
                 (1.0F - before_reset) *
                     mean_loss(self->reset_length + early, self->reset_length + moved, indoors);
    *self = (leash){.length = (self->was_reset ? self->reset_length : self->length) + moved};
    return loss;
}
