#include "proxy/analysis/compare/prediction/leash.h"

#include "proxy/analysis/tolerances.h"

/* Metres at which slowing begins, and at which the body halts, as Lifestone documents them. */
#define OUTDOOR_START 10.0F
#define OUTDOOR_END 50.0F
#define INDOOR_START 5.0F
#define INDOOR_END 20.0F

enum { STEPS = 30, MOST_TRUST = 3 };

static float loss_at(float length, bool indoors) {
    float start = indoors ? INDOOR_START : OUTDOOR_START;
    float end = indoors ? INDOOR_END : OUTDOOR_END;
    return fminf(fmaxf((length - start) / (end - start), 0.0F), 1.0F);
}

/* As it is once `asked` metres have been asked of the body since the last report. */
static leash paid_out(leash self, float asked, bool indoors) {
    float more = fmaxf(asked - self.asked, 0.0F);
    int steps = loss_at(self.length + more, indoors) > 0.0F ? STEPS : 1;
    for (int i = 0; i < steps; i++) {
        float lost = more / (float)steps * loss_at(self.length, indoors);
        self.lost += lost;
        self.length += more / (float)steps - lost;
    }
    self.asked += more;
    self.longest = fmaxf(self.longest, self.length);
    return self;
}

/* It acts on the gait's travel, and not on a flight. */
static leash follow(const leash *self, const course *runner) {
    const body *mover = &runner->body;
    bool has_flown = runner->has_landed || !body_is_on_ground(mover);
    return paid_out(*self, has_flown ? 0.0F : runner->travelled, cell_is_indoor(mover->place.cell));
}

static position held_place(const leash *self, position from, const course *runner) {
    position place = runner->body.place;
    return self->lost > 0.0F
               ? position_moved(place,
                                vec3_scale(position_offset(place, from),
                                           self->lost / fmaxf(self->asked, runner->travelled)))
               : place;
}

position leash_hold(const leash *self, position from, const course *runner) {
    leash now = self->trust > 0 ? follow(self, runner) : (leash){0};
    return held_place(&now, from, runner);
}

void leash_reset(leash *self, position from, const course *runner, position place) {
    *self = follow(self, runner);
    self->length = vec3_length(position_offset(held_place(self, from, runner), place));
}

float leash_most_loss(const leash *self, float moved, bool indoors) {
    leash now = paid_out(*self, moved + self->lost, indoors);
    float at_worst = loss_at(now.longest + TOLERANCE_COAST, indoors);
    return fmaxf(now.asked > 0.0F ? now.lost / now.asked : 0.0F, at_worst / 2.0F);
}

bool leash_see(leash *self, position from, const course *runner, position seen) {
    leash now = follow(self, runner);
    vec3 error = position_offset(runner->body.place, seen);
    vec3 pull = position_offset(runner->body.place, held_place(&now, from, runner));
    bool showed = vec3_distance(error, pull) < vec3_length(error);
    if (now.lost > TOLERANCE_NUDGE) {
        /* A wall also holds a body back, but seldom by just as much. */
        bool agrees = vec3_distance(error, pull) < now.lost / 2.0F;
        now.trust += agrees && now.trust < MOST_TRUST ? 1 : 0;
        now.trust -= !showed && now.trust > -MOST_TRUST ? 1 : 0;
    }
    *self = (leash){.length = now.length, .trust = now.trust, .longest = now.length};
    return showed && now.lost > TOLERANCE_FIT && now.trust > 0;
}
