#include "proxy/analysis/compare/judges/casebook.h"

#include <string.h>

#include "proxy/analysis/compare/judges/explanation.h"

/* Seconds without a mistake after which it counts again. */
#define EPISODE_GAP (TOLERANCE_ANSWER + TOLERANCE_LINK)
/* Seconds for which a gap waits for the legs that may explain it. */
#define PATIENCE (5.0 * TOLERANCE_ANSWER)

static bool is_of_speed(change_kind kind) {
    return change_slot(kind) < SLOT_TURN;
}

bool casebook_doubts_heading(const casebook *self) {
    return change_is_of_heading(self->culprit);
}

/* A client that reports often is judged on legs of a useful length all the same. */
static bool extends(const leg *last, const leg *seen) {
    return seen->follows_on && !seen->has_new_keys &&
           last->seconds < TOLERANCE_HITCH + TOLERANCE_TIMING && last->named == CHANGE_NONE &&
           last->by_mouse == seen->by_mouse && last->is_held == seen->is_held &&
           last->is_vouched == seen->is_vouched && last->excuses.rate == seen->excuses.rate;
}

static leg *file(casebook *self, const leg *seen) {
    leg *last = &self->legs[self->count > 0 ? self->count - 1 : 0];
    if (self->count > 0 && extends(last, seen)) {
        leg joined = *seen;
        joined.start = last->start;
        joined.seconds += last->seconds;
        joined.backlog = last->backlog;
        joined.from = last->from;
        joined.heading = last->heading;
        joined.moved = vec3_add(last->moved, seen->moved);
        joined.way = last->way;
        joined.follows_on = last->follows_on;
        joined.has_new_keys = last->has_new_keys;
        joined.drop = fmaxf(joined.drop, last->drop);
        joined.plain = leg_try(&joined, (change){0});
        *last = joined;
        return last;
    }
    if (self->count == EVIDENCE_MOST_LEGS) {
        memmove(self->legs, self->legs + 1, sizeof self->legs - sizeof *self->legs);
        self->count--;
    }
    self->legs[self->count] = *seen;
    return &self->legs[self->count++];
}

/* Whether the latest leg is off its route, or its shift adds to others beyond what timing allows.
 * It only saves work: healthy play seldom has any change weighed. */
static bool is_suspect(const casebook *self) {
    const leg *latest = &self->legs[self->count - 1];
    if (!latest->plain.fits) {
        return true;
    }
    float way = copysignf(1.0F, latest->plain.shift), sum = 0.0F, worst = 0.0F;
    for (int i = self->count - 1; i >= 0 && sum >= 0.0F; i--) {
        const leg *seen = &self->legs[i];
        float shift = way * (seen->plain.fits ? seen->plain.shift : latest->plain.shift);
        bool is_going = route_speed(&seen->way) > 0.0F || route_turns(&seen->way);
        sum += is_going ? shift - TOLERANCE_PACE / 2.0F * seen->seconds : 0.0F;
        worst = fmaxf(worst, shift);
        if (sum - worst > latest->timing / 2.0F) {
            return true;
        }
    }
    return false;
}

/* The change that best explains the first `count` legs, back from the last of them. One that is
 * already named is not made to compete. */
static evidence find_change(const casebook *self, int count, bool needs_proof) {
    evidence best = {0}, likeliest = {0};
    for (change_kind kind = CHANGE_NONE + 1; kind < CHANGE_KIND_COUNT; kind++) {
        bool is_of_heading = change_is_of_heading((change){kind, 1.0F});
        if (kind != self->culprit.kind &&
            (casebook_doubts_heading(self) ||
             (is_of_heading && change_is_of_turn(self->culprit.kind)))) {
            continue;
        }
        evidence found = evidence_weigh(kind, self->legs, count);
        if (found.count > 0 && kind == self->culprit.kind && (found.is_proven || !needs_proof)) {
            return found;
        }
        /* One mistake leaves odd legs behind it, so a second needs more of them. */
        bool is_enough = self->culprit.kind == CHANGE_NONE
                             ? found.is_proven || !needs_proof
                             : found.is_proven && found.count >= CASEBOOK_SECOND_MISTAKE_LEGS;
        if (is_enough && found.explained > best.explained) {
            best = found;
        }
        likeliest = found.explained > likeliest.explained ? found : likeliest;
    }
    /* One change may prove that something is wrong, while another explains the same legs and more.
     */
    bool is_outdone = best.count > 0 && (best.members & ~likeliest.members) == 0 &&
                      likeliest.explained > 2.0F * best.explained && !likeliest.excuse;
    return is_outdone ? likeliest : best;
}

static bool name(casebook *self, const evidence *found, finding *out) {
    change_kind kind = found->made.kind;
    for (int i = 0; i < self->count; i++) {
        if (found->members >> i & 1U) {
            self->legs[i].named = kind;
            self->legs[i].gap = 0.0F;
        }
    }
    /* A fault needs no note when it next has an excuse. */
    change_kind named = self->culprit.kind;
    bool is_known = found->excuse && (kind == named || (is_of_speed(kind) && is_of_speed(named)));
    self->culprit = found->excuse ? self->culprit : found->made;
    const leg *latest = &self->legs[self->count - 1];
    if (is_known || !episode_extend(&self->said[kind][found->excuse == NULL],
                                    fmin(latest->start, found->until), found->until, EPISODE_GAP)) {
        return false;
    }
    explanation_describe(out, found);
    return true;
}

/* The walls of a corner bar half the compass at most: a body can leave the way that it came. One
 * that never gets away is at fault, though a wall could have given each of its legs. With game
 * data, `blocked` says so sooner. */
static bool is_hemmed_in(casebook *self, const leg *seen) {
    const leg_excuses *excuses = &seen->excuses;
    if (vec3_length(seen->moved) > TOLERANCE_ROUNDING) {
        self->stalls = 0;
        self->barred = 0;
        return false;
    }
    if (seen->plain.fits || seen->plain.error < TOLERANCE_COAST || seen->is_clear ||
        seen->is_vouched || excuses->anything || excuses->obstacle ||
        seen->leash_loss > SPAN_STALLED_SHARE) {
        return false;
    }
    float way = heading_of(leg_walk(seen, (change){0}, seen->seconds).travel);
    self->stalls++;
    self->barred |= 0x101U << (unsigned)(way / 45.0F) % 8U; /* twice, to go round */
    unsigned open = ~self->barred & 0xFFFFU;
    return (open & open >> 1 & open >> 2) == 0;
}

bool casebook_add(casebook *self, const leg *seen, finding *out) {
    /* Noise that has only now been measured was there a moment ago too. */
    for (int i = self->count - 1; i >= 0 && seen->start - self->legs[i].start < PATIENCE; i--) {
        leg *earlier = &self->legs[i];
        if (earlier->timing < seen->timing) {
            earlier->timing = seen->timing;
            earlier->plain = leg_try(earlier, (change){0});
            earlier->gap = fminf(earlier->gap, leg_gap(earlier));
        }
    }
    leg *latest = file(self, seen);
    latest->gap = latest->excuses.anything || latest->is_vouched ? 0.0F : leg_gap(latest);
    if (latest->gap > 0.0F && !self->has_open_gap) {
        self->has_open_gap = true;
        self->open_since = latest->start + latest->seconds;
    }
    bool is_hemmed = is_hemmed_in(self, latest);
    if (!is_suspect(self)) {
        return false;
    }
    evidence found = find_change(self, self->count, true);
    if (found.count > 0) {
        return name(self, &found, out);
    }
    if (!is_hemmed || self->culprit.kind != CHANGE_NONE) {
        return false;
    }
    explanation_describe_stalls(out, latest, self->stalls);
    self->barred = 0;
    return true;
}

bool casebook_expire(casebook *self, double time, finding *out) {
    if (!self->has_open_gap || time - self->open_since < PATIENCE) {
        return false;
    }
    self->has_open_gap = false;
    float total = 0.0F;
    int worst = 0, count = 0;
    for (int i = 0; i < self->count; i++) {
        total += self->legs[i].gap;
        count += self->legs[i].gap > 0.0F;
        worst = self->legs[i].gap > self->legs[worst].gap ? i : worst;
    }
    if (total < TOLERANCE_COAST) {
        return false;
    }
    /* On so little evidence, a change is believed only if it leaves no gap unexplained. */
    int last = self->count - 1;
    while (self->legs[last].gap == 0.0F) {
        last--;
    }
    while (last > 0 && leg_coasts(&self->legs[last]) && self->legs[last].follows_on) {
        last--;
    }
    evidence found = find_change(self, last + 1, false);
    float left = total;
    for (int i = 0; i < self->count; i++) {
        const leg *seen = &self->legs[i];
        bool is_of_turn = leg_overturn(seen, seen->backlog) * LEG_METRES_A_DEGREE >= seen->gap;
        bool is_explained =
            (found.members >> i & 1U) && (is_of_turn || !change_is_of_turn(found.made.kind));
        is_explained |= is_of_speed(found.made.kind) && leg_coasts(seen) &&
                        seen->gap < fabsf(found.made.amount - 1.0F) * TOLERANCE_COAST;
        left -= is_explained ? seen->gap : 0.0F;
    }
    bool is_lone_leap =
        found.count == 1 && !found.is_round && found.made.kind != self->culprit.kind;
    if (found.count > 0 && !is_lone_leap && left < total / 4.0F &&
        found.made.kind != CHANGE_STRAY) {
        found.excuse = NULL;
        return name(self, &found, out);
    }
    explanation_describe_gap(out, &self->legs[worst], count);
    for (int i = 0; i < self->count; i++) {
        self->legs[i].gap = 0.0F;
    }
    return self->culprit.kind == CHANGE_NONE;
}
