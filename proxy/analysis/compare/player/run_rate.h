/* The player's run rate, from the best source that has spoken. */
#pragma once

#include "proxy/analysis/compare/prediction/learned_gait.h"
#include "proxy/game/wire/character.h"
#include "proxy/game/wire/reading.h"

/* From the least trusted to the most. */
typedef enum rate_source {
    RATE_UNKNOWN,
    RATE_FROM_REPORTS, /* how fast it ran earlier */
    RATE_FROM_SKILLS,  /* by formulas that the server has not confirmed */
    RATE_FROM_SERVER,
    RATE_FROM_USER,
} rate_source;

/* Starts zeroed. */
typedef struct run_rate {
    rate_source source;
    float value;
    float by_skills;   /* 0 while the skills are unknown */
    bool is_confirmed; /* the server's last figure was the skills' */
    bool may_be_stale; /* something has changed since, by an unknown amount */
    float disputed;    /* the server's last figure, if it was far from the skills'; or 0 */
    /* Seconds of straight running while they differed: in all, and at the pace of each. */
    double watched, at_skills, at_disputed;
    pace_estimate seen; /* metres a second at a run */
} run_rate;

/* 1 while it is unknown. */
static inline float run_rate_value(const run_rate *self) {
    return self->source == RATE_UNKNOWN ? 1.0F : self->value;
}

/* The rate that an UpdateMotion for the player gives away, or 0. */
float run_rate_in(const server_motion *update);

void run_rate_hear(run_rate *self, float relayed);

/* Call it when the character may have changed. */
void run_rate_recompute(run_rate *self, const character *sheet);

/* Takes a straight stretch of running. */
void run_rate_observe(run_rate *self, double metres, double seconds);

/* Whether the body has long kept to the rate that its skills give, and not to the server's. */
bool run_rate_refutes_server(const run_rate *self);

/* Takes the level speed of a running jump, in metres a second. */
void run_rate_see_launch(run_rate *self, float speed);

/* Why a speed that disagrees with the rate may not be the client's fault, as a clause; or NULL. */
const char *run_rate_excuse(const run_rate *self);
