#include "proxy/analysis/compare/player/run_rate.h"

#include "physics/motion/rates.h"

#define SAME_RATE 0.002F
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

void run_rate_hear(run_rate *self, float relayed) {
    if (relayed <= 0.0F) {
        return;
    }
    bool is_capped = fabsf(relayed - RATES_RUN_AT_SKILL_800) < SAME_RATE;
    self->is_confirmed = fabsf(relayed - self->by_skills) < SAME_RATE;
    self->may_be_stale = is_capped && !self->is_confirmed;
    offer(self, RATE_FROM_SERVER, is_capped && self->by_skills > 0.0F ? self->by_skills : relayed);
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

void run_rate_observe(run_rate *self, double metres, double seconds) {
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
    return self->source == RATE_FROM_SERVER && self->may_be_stale
               ? "the run rate may not be the one that the server last relayed"
               : NULL;
}
