#include "proxy/analysis/compare/player/run_rate.h"

#include "physics/motion/rates.h"
#include "proxy/analysis/tolerances.h"

#define SAME_RATE 0.002F
#define TELLING_RUN (3.0 * TOLERANCE_ANSWER) /* seconds */
#define SLOWEST_RUN 3.6F /* metres a second; a rate of 1 gives 4, less what a slope takes */

static float relayed_rate(const motion_state *state) {
    float sidestep = fabsf(state->sidestep.speed);
    if (state->forward.command == MOTION_RUN_FORWARD) {
        return state->forward.speed;
    }
    /* These two look the same at a walk as at a rate of 1, so only more than that tells. */
    float rate = 0.0F;
    if (state->forward.command == MOTION_WALK_FORWARD && state->forward.speed < 0.0F) {
        rate = -state->forward.speed / MOTION_BACKWARDS_FACTOR;
    } else if (state->sidestep.command != MOTION_NONE && sidestep < MOTION_SIDESTEP_FACTOR_LIMIT) {
        rate = sidestep / MOTION_SIDESTEP_FACTOR;
    }
    return rate > 1.0F + SAME_RATE ? rate : 0.0F;
}

float run_rate_in(const server_motion *update) {
    return update->is_autonomous ? relayed_rate(&update->state) : 0.0F;
}

static void offer(run_rate *self, rate_source source, float value) {
    if (source >= self->source && value > 0.0F && value < MOTION_FACTOR_LIMIT) {
        self->source = source;
        self->value = value;
    }
}

static bool favours_skills(const run_rate *self) {
    return self->disputed > 0.0F && self->at_skills > 4.0 * self->at_disputed;
}

bool run_rate_refutes_server(const run_rate *self) {
    return favours_skills(self) && self->at_skills > TELLING_RUN;
}

void run_rate_hear(run_rate *self, float relayed) {
    if (relayed <= 0.0F) {
        return;
    }
    bool is_capped = fabsf(relayed - RATES_RUN_AT_SKILL_800) < SAME_RATE;
    self->is_confirmed = fabsf(relayed - self->by_skills) < SAME_RATE;
    self->may_be_stale = is_capped && !self->is_confirmed;
    bool is_far =
        self->by_skills > 0.0F && fabsf(relayed / self->by_skills - 1.0F) > 2 * TOLERANCE_PACE;
    self->disputed = is_far && !is_capped ? relayed : 0.0F;
    bool trusts_skills = (is_capped && self->by_skills > 0.0F) || run_rate_refutes_server(self);
    offer(self, RATE_FROM_SERVER, trusts_skills ? self->by_skills : relayed);
}

void run_rate_recompute(run_rate *self, const character *sheet) {
    character_totals now = character_abilities(sheet);
    float before = self->by_skills;
    self->by_skills = sheet->is_known ? rates_run(now.run, now.burden) : 0.0F;
    if (self->by_skills == before) {
        return;
    }
    if (self->source == RATE_FROM_SERVER && before > 0.0F) {
        offer(self, RATE_FROM_SERVER, self->value * self->by_skills / before);
        self->may_be_stale |= !self->is_confirmed;
    } else {
        offer(self, RATE_FROM_SKILLS, self->by_skills);
    }
}

static void weigh_dispute(run_rate *self, double metres, double seconds) {
    double rate = metres / seconds / MOTION_RUN_SPEED;
    self->watched += seconds;
    double slack = TOLERANCE_PACE + TOLERANCE_TICK / seconds;
    if (fabs(rate - self->disputed) < fabs(rate - self->by_skills)) {
        self->at_disputed += seconds * (fabs(rate / self->disputed - 1.0) < slack);
    } else {
        self->at_skills += seconds * (fabs(rate / self->by_skills - 1.0) < slack);
    }
}

void run_rate_observe(run_rate *self, double metres, double seconds) {
    if (self->disputed > 0.0F && self->by_skills > 0.0F) {
        weigh_dispute(self, metres, seconds);
    }
    if (self->source > RATE_FROM_REPORTS) {
        return;
    }
    pace_estimate_add(&self->seen, metres, seconds);
    if (pace_estimate_is_known(&self->seen) && pace_estimate_value(&self->seen) >= SLOWEST_RUN) {
        offer(self, RATE_FROM_REPORTS, pace_estimate_value(&self->seen) / MOTION_RUN_SPEED);
    }
}

void run_rate_see_launch(run_rate *self, float speed) {
    offer(self, RATE_FROM_REPORTS, speed >= SLOWEST_RUN ? speed / MOTION_RUN_SPEED : 0.0F);
}

const char *run_rate_excuse(const run_rate *self) {
    if (self->source < RATE_FROM_SERVER) {
        return "the server has not confirmed the run rate";
    }
    bool is_open = self->disputed > 0.0F && self->watched < TELLING_RUN;
    if (self->source == RATE_FROM_SERVER && (is_open || favours_skills(self))) {
        return "the server relays another run rate than the skills give";
    }
    return self->source == RATE_FROM_SERVER && self->may_be_stale
               ? "the run rate may not be the one that the server last relayed"
               : NULL;
}
