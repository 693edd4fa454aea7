#include "proxy/analysis/compare/following/skidding.h"

/* Seconds for which a landing may lead to others on rolling ground. */
#define HOP_SECONDS (3.0 * TOLERANCE_ANIMATION)

/* A body that is well under way is evidently playing nothing else. One that keeps some velocity
 * from a landing can leave the ground at a crest and land again, so off the level it is given
 * longer. */
bool skidding_is_over(follower *self, const stretch *ended, span *last) {
    bool is_driven = span_speed(last) > 0.0F && last->path > TOLERANCE_COAST;
    bool runs_true = is_driven && ended->told->fit.matched && !last->is_held;
    if (is_driven && vec3_length(last->moved) > span_commanded(last) - TOLERANCE_COAST / 2.0F) {
        self->playing_until = 0.0;
        last->is_held &= gait_is_linking(&ended->start.body.gait);
    }
    if (last->left_ground || !ended->last.on_ground) {
        self->jump.landed = last->start + last->seconds;
    }
    bool is_level = fabsf(last->moved.z) < TOLERANCE_ROUNDING && last->seconds > TOLERANCE_HITCH;
    double since_landing = last->start - self->jump.landed;
    bool is_still = is_level && vec3_length(last->moved) < TOLERANCE_ROUNDING;
    self->may_hop = (since_landing < FOLLOWER_SKID_SECONDS + last->noise && !is_still) ||
                    (self->may_hop && since_landing < HOP_SECONDS && !runs_true && !is_level);
    return !self->may_hop && last->skid < TOLERANCE_ROUNDING;
}

/* Whether a body steps down off an edge or a crest, or flies off it, can turn on a hair, and no
 * report tells. One that flew skids on, on top of what its keys do. A wall may take some of that:
 * see flight.h. */
static bool may_have_skidded(const follower *self, const span *last) {
    double since = fmax(last->start - self->carried_at - last->noise, 0.0);
    float reach = vec3_length(self->carried) * FLIGHT_SKID_SECONDS * (float)flight_skid_left(since);
    vec3 excess = vec3_horizontal(vec3_sub(last->moved, last->predicted));
    float timing = span_speed(last) * (float)(TOLERANCE_TICK + last->noise);
    /* What lies along the way that the keys lead is left to be judged as a pace, which a skid does
     * not keep up. */
    bool is_of_pace = span_speed(last) > 0.0F && !span_is_obstructed(last) &&
                      fabsf(span_progress(last).x) < TOLERANCE_NUDGE;
    return !is_of_pace && reach > TOLERANCE_NUDGE && vec3_length(excess) > TOLERANCE_NUDGE &&
           flight_astray(excess, self->carried, reach) < fmaxf(TOLERANCE_NUDGE, timing);
}

/* A skid that runs on to a steeper bank meets no friction there, by ACE's rules. For as long as the
 * keys then lead uphill, the body slides along the bank and gains no height. */
static bool is_caught_on_bank(const follower *self, const span *last) {
    bool keeps_low = fabsf(last->moved.z) < TOLERANCE_FIT / 2.0F ||
                     (last->moved.z < 0.0F && span_is_stalled(last));
    return last->world && last->start < self->carried_at + FOLLOWER_SKID_SECONDS &&
           !vec3_is_zero(self->carried) && last->ground_normal.z < DRIFT_LEVEL_Z &&
           last->predicted.z > TOLERANCE_FIT && keeps_low &&
           vec3_length(last->moved) > TOLERANCE_FIT;
}

static void note_descent(follower *self, const span *last, bool may_have_hopped) {
    if (last->moved.z < -TOLERANCE_NUDGE) {
        bool goes_on = last->start < self->dropped + TOLERANCE_TIMING;
        self->drop =
            fmaxf(-last->moved.z, goes_on ? fminf(self->drop, 2.0F * HUMAN_STEP_DOWN) : 0.0F);
        self->dropped = last->start + last->seconds;
    }
    float descent = may_have_hopped ? fabsf(last->moved.z) : -last->moved.z;
    if (descent > TOLERANCE_FIT / 2.0F && last->seconds > TOLERANCE_TIMING) {
        vec3 average = vec3_scale(vec3_horizontal(last->moved), 1.0F / (float)last->seconds);
        self->carried =
            vec3_scale(vec3_normalize(average), fmaxf(vec3_length(average), span_speed(last)));
        self->carried_at = last->start + last->seconds;
    }
}

bool skidding_see(follower *self, const stretch *ended, const span *last) {
    bool is_caught = is_caught_on_bank(self, last);
    if (is_caught) {
        self->carried_at = last->start + last->seconds;
    }
    bool has_skidded = is_caught || may_have_skidded(self, last);
    note_descent(self, last, self->may_hop && !self->jump.is_open && !ended->told->fit.matched);
    return has_skidded;
}
