#include "proxy/analysis/compare/judges/evidence.h"

#include "physics/math/trig.h"
#include "physics/motion/rates.h"
#include "proxy/analysis/compare/judges/span.h"

/* Degrees between two headings, beyond which one wall cannot turn both aside by the same angle. */
#define ANOTHER_WALL (5.0F * TOLERANCE_TURN_FRAME)

/* A slip is made on some legs, by its own amount on each. A habit holds for all, by one amount. */
typedef enum manner { SLIP, HABIT_OF_HEADING, HABIT_OF_PACE } manner;

/* `weight` is the share of what it explains that a change is credited with. The more freedom it has
 * to fit, the less. */
static const struct {
    manner manner;
    route_slot slot;
    float weight;
    int fewest; /* legs */
} CHANGES[CHANGE_KIND_COUNT] = {
    [CHANGE_NONE] = {SLIP, SLOT_COUNT, 0.0F, 0},
    [CHANGE_MIRROR] = {HABIT_OF_HEADING, SLOT_COUNT, 1.0F, 2},
    [CHANGE_SIDESTEP] = {SLIP, SLOT_COUNT, 0.9F, 2},
    [CHANGE_PRESS] = {SLIP, SLOT_COUNT, 0.9F, 2},
    [CHANGE_RELEASE_TURN] = {SLIP, SLOT_COUNT, 0.8F, 2},
    [CHANGE_FORWARD_PACE] = {HABIT_OF_PACE, SLOT_FORWARD, 0.9F, 2},
    [CHANGE_SIDESTEP_PACE] = {HABIT_OF_PACE, SLOT_SIDESTEP, 0.9F, 2},
    [CHANGE_BOTH_PACES] = {HABIT_OF_PACE, SLOT_FORWARD, 0.9F, 2},
    [CHANGE_TURN_PACE] = {HABIT_OF_PACE, SLOT_TURN, 0.9F, 3},
    [CHANGE_TURN_REVERSED] = {HABIT_OF_PACE, SLOT_TURN, 0.95F, 2},
    [CHANGE_TURNED] = {HABIT_OF_HEADING, SLOT_COUNT, 0.8F, 2},
    [CHANGE_MIRROR_ABOUT] = {HABIT_OF_HEADING, SLOT_COUNT, 0.75F, 2},
    [CHANGE_STRAY] = {SLIP, SLOT_COUNT, 0.5F, 4},
};

route_slot change_slot(change_kind kind) {
    return CHANGES[kind].slot;
}

/* ---- How large a change ---- */

/* What some legs say of the amount, as two sums. It is their ratio, or for a heading their angle.
 */
typedef struct gauge {
    float seen, unit;
} gauge;

static bool is_angle(change_kind kind) {
    return kind == CHANGE_TURNED || kind == CHANGE_MIRROR_ABOUT || kind == CHANGE_STRAY;
}

static gauge read_gauge(change_kind kind, const leg *seen) {
    leg_point none = leg_walk(seen, (change){kind, 0.0F}, seen->seconds);
    if (is_angle(kind)) {
        vec3 parts = along_and_across(seen->moved, none.travel);
        return (gauge){parts.x, parts.y};
    }
    if (change_is_of_turn(kind)) {
        float pace = seen->way.pace[SLOT_TURN];
        float sign = kind == CHANGE_TURN_REVERSED ? -1.0F : 1.0F;
        leg_point due = leg_walk(seen, (change){CHANGE_TURN_PACE, sign}, seen->seconds);
        float error = leg_turn_error(seen, &due);
        float turned = leg_keeps_heading(seen) ? 0.0F : due.turned + error;
        if (kind == CHANGE_RELEASE_TURN) {
            return (gauge){
                fmodf(copysignf(1.0F, pace) * turned + 720.0F + TOLERANCE_TURN_FRAME, 360.0F) -
                    TOLERANCE_TURN_FRAME,
                fabsf(pace)};
        }
        return (gauge){copysignf(1.0F, pace) * turned, fabsf(due.turned)};
    }
    vec3 unit = vec3_sub(leg_walk(seen, (change){kind, 1.0F}, seen->seconds).travel, none.travel);
    vec3 rest = vec3_sub(vec3_horizontal(seen->moved), none.travel);
    return (gauge){vec3_dot(rest, vec3_normalize(unit)), vec3_length(unit)};
}

/* A heading is most often out by a right angle or two. */
static float round_angle(float degrees) {
    float right_angles = 90.0F * roundf(degrees / 90.0F);
    return fabsf(degrees - right_angles) < TOLERANCE_TURN_FRAME ? right_angles : degrees;
}

static change change_of(change_kind kind, gauge sum) {
    if (is_angle(kind)) {
        float degrees = (float)trig_degrees(trig_atan2(sum.seen, sum.unit));
        return (change){kind, kind == CHANGE_STRAY ? degrees : round_angle(degrees)};
    }
    return (change){kind, sum.unit > 0.0F ? sum.seen / sum.unit : 0.0F};
}

/* ---- Which legs it bears on ---- */

static bool is_same_pace(const leg *a, const leg *b, route_slot slot) {
    float pace = a->way.pace[slot], other = b->way.pace[slot];
    if (slot != SLOT_FORWARD) {
        pace = fabsf(pace);
        other = fabsf(other);
    }
    return pace != 0.0F && fabsf(pace - other) <= TOLERANCE_PACE * fabsf(pace);
}

static bool bears_on(change_kind kind, const leg *seen, const leg *latest) {
    const float *pace = seen->way.pace;
    bool is_free = !seen->is_vouched && (seen->named == CHANGE_NONE || seen->named == kind);
    /* What is known of a pace is not mixed with what is assumed. */
    if (CHANGES[kind].manner == HABIT_OF_PACE && seen->excuses.gait != latest->excuses.gait) {
        return false;
    }
    switch (kind) {
    case CHANGE_SIDESTEP:
        return is_free && fabsf(pace[SLOT_SIDESTEP]) < PHYSICS_REST_SPEED && !seen->by_mouse;
    case CHANGE_PRESS:
        /* A body of the wrong pace coasts wrongly too. */
        return is_free && fabsf(pace[SLOT_FORWARD]) < PHYSICS_REST_SPEED && !seen->is_held &&
               !leg_coasts(seen);
    case CHANGE_RELEASE_TURN:
        return is_free && pace[SLOT_TURN] != 0.0F && !seen->by_mouse &&
               (!seen->ends_turn || leg_keeps_heading(seen)) && !seen->is_held;
    case CHANGE_STRAY:
        /* With both its angle and its time left free, any slide along a wall would fit. */
        return is_free && !seen->by_mouse && route_speed(&seen->way) > 0.0F &&
               leg_noise(seen) < TOLERANCE_TIMING;
    case CHANGE_BOTH_PACES:
        return is_free && route_speed(&seen->way) > 0.0F;
    default:
        break;
    }
    route_slot slot = CHANGES[kind].slot;
    return is_free && (slot == SLOT_COUNT || (is_same_pace(seen, latest, slot) &&
                                              !(slot == SLOT_TURN && seen->by_mouse)));
}

/* Whether the change is of a size that makes it the mistake which it is named for. */
static bool is_plausible(change made, const leg *seen) {
    switch (made.kind) {
    case CHANGE_SIDESTEP:
        return fabsf(made.amount) < 2.0F * MOTION_SIDESTEP_SPEED * MOTION_SIDESTEP_FACTOR_LIMIT;
    case CHANGE_PRESS:
        return fabsf(made.amount) < MOTION_RUN_SPEED * RATES_RUN_AT_SKILL_800;
    case CHANGE_RELEASE_TURN:
        return made.amount < seen->seconds - seen->timing;
    case CHANGE_STRAY: /* slopes turn a body aside by less */
        return fabsf(made.amount) > ANOTHER_WALL;
    case CHANGE_TURN_REVERSED:
        return fabsf(made.amount + 1.0F) < 0.5F;
    case CHANGE_TURN_PACE:
        return made.amount > SPAN_STALLED_SHARE || made.amount == 0.0F;
    case CHANGE_SIDESTEP_PACE:
        return seen->way.pace[SLOT_FORWARD] != 0.0F || fabsf(made.amount) > SPAN_STALLED_SHARE;
    case CHANGE_FORWARD_PACE:
    case CHANGE_BOTH_PACES:
        return fabsf(made.amount) > SPAN_STALLED_SHARE ||
               (fabsf(made.amount) > 2.0F * TOLERANCE_PACE &&
                seen->plain.miss < TOLERANCE_FIT / 2.0F);
    default:
        return true;
    }
}

/* ---- Adding up ---- */

typedef struct tally {
    evidence found;
    gauge sum;
    float error, miss, drift; /* metres: by the keys alone, with the change, and by its shifts */
    float timing, backlog;    /* seconds: the most of any leg, and that of the oldest */
    float outside;            /* metres beyond their circles, in the time on the wire */
    float furthest;           /* the most of that on one leg */
    float growth;             /* metres by which a circle grows in a second, at most */
    float slack;              /* metres that something else may have moved them */
    float overturn;           /* degrees */
    float leash;              /* seconds' worth */
    float excess[EVIDENCE_MOST_LEGS], worth[EVIDENCE_MOST_LEGS]; /* seconds of each, for a pace */
    float excess_sum, worth_sum;
    float slant;  /* seconds' worth of a sidestep that slopes may have added or taken */
    float astray; /* metres from their routes, of those in whose way the game data has nothing */
    int strays;   /* how many of those */
    int exact;    /* legs that went aside at just a sidestep key's speed */
    int bearings; /* times that the heading was another than on the leg after */
    float heading;
    int restated;
    bool by_mouse, is_driven;
    leg_excuses excuses;
    float toggled; /* the furthest ratio that the run key could give, if a leg looks so; or 0 */
} tally;

static void add_excuses(leg_excuses *sum, const leg_excuses *more) {
    *sum = (leg_excuses){excuse_either(sum->anything, more->anything),
                         excuse_either(sum->sidestep, more->sidestep),
                         excuse_either(sum->gait, more->gait), excuse_either(sum->rate, more->rate),
                         excuse_either(sum->obstacle, more->obstacle)};
}

static void add_reach(tally *self, const leg *seen, change made, bool is_joined) {
    /* Under the mouse a body may face any way between two reports, but not so again and again. */
    if (seen->by_mouse && CHANGES[made.kind].manner == HABIT_OF_HEADING) {
        leg_point end = leg_walk(seen, (change){0}, seen->seconds);
        self->outside +=
            vec3_length(vec3_add_scaled(vec3_horizontal(seen->moved), end.travel, -0.5F)) -
            end.length * (1.0F + fabsf((float)trig_radians(end.turned))) / 2.0F;
        self->growth = fmaxf(self->growth, route_speed(&seen->way));
        self->by_mouse = true;
        return;
    }
    /* Legs are chosen for being off, so noise does not average out from press to press. */
    float seconds = seen->seconds + (is_joined ? 0.0F : leg_noise(seen) / 2.0F);
    float outside = leg_outside(seen, seconds);
    self->outside += outside;
    self->furthest = fmaxf(self->furthest, outside);
    self->growth =
        fmaxf(self->growth, (outside - leg_outside(seen, seconds + seen->timing)) / seen->timing);
    self->overturn += leg_overturn(seen, (float)TOLERANCE_HITCH);
    self->slack += seen->drop > HUMAN_STEP_DOWN || seen->is_unsure ? TOLERANCE_COAST
                   : seen->is_held                                 ? TOLERANCE_NUDGE
                                                                   : 0.0F;
    self->is_driven |= route_speed(&seen->way) > 0.0F;
}

static void add_pace(tally *self, const leg *seen, gauge own) {
    evidence *found = &self->found;
    route_slot slot = CHANGES[found->made.kind].slot;
    float pace = found->made.kind == CHANGE_BOTH_PACES ? route_speed(&seen->way)
                                                       : fabsf(seen->way.pace[slot]);
    float excess = (own.seen - own.unit) / pace;
    if (excess < 0.0F && slot != SLOT_TURN) {
        excess = fminf(excess + leg_climb_loss(seen), 0.0F);
    }
    /* A slope that is climbed at a slant turns a body aside, by less than half of the rise. */
    if (slot == SLOT_SIDESTEP && seen->way.pace[SLOT_FORWARD] != 0.0F) {
        self->slant += fmaxf(seen->moved.z, 0.0F) / 2.0F / pace;
    }
    self->excess[found->count] = excess;
    self->worth[found->count] = own.unit / pace;
    self->excess_sum += excess;
    self->worth_sum += own.unit / pace;
    self->leash += seen->leash_loss * seen->seconds;
    self->restated += seen->restates_hold;
    found->pace = found->count == 0 ? pace : found->pace;
    found->slot = found->count > 0               ? found->slot
                  : seen->way.pace[slot] != 0.0F ? slot
                                                 : SLOT_SIDESTEP;
    float least = seen->toggled[slot], most = slot == SLOT_TURN ? least : seen->most_toggled;
    float ratio = own.seen / own.unit;
    float off = fmaxf(least - ratio, ratio - most);
    bool is_that_pace =
        off < 2.0F * TOLERANCE_PACE * least + pace * seen->timing / 2.0F / own.unit &&
        off < fabsf(ratio - 1.0F);
    if ((least - 1.0F) * excess > 0.0F && (is_that_pace || seen->changes_hold)) {
        self->toggled = least < 1.0F ? least : most;
    }
}

/* A wall would have to stand at just that angle, and the report be early by just what it cost. */
static bool is_sidestep_key(const leg *seen, change made, leg_fit changed) {
    float lived = seen->seconds + (route_speed(&seen->way) > 0.0F ? changed.shift : 0.0F);
    float apart = fabsf(fabsf(made.amount) * seen->seconds - seen->sidestep_speed * lived);
    return fabsf(changed.shift) < TOLERANCE_TICK + leg_noise(seen) &&
           seen->plain.miss > TOLERANCE_NUDGE &&
           apart <
               seen->sidestep_speed * fminf((float)TOLERANCE_TICK, 3.0F * TOLERANCE_PACE * lived);
}

static void add_leg(tally *self, const leg *legs, int index, change made, leg_fit plain,
                    leg_fit changed) {
    const leg *seen = &legs[index];
    evidence *found = &self->found;
    bool is_joined = index + 1 < EVIDENCE_MOST_LEGS && (found->members >> (index + 1) & 1U) &&
                     legs[index + 1].follows_on;
    leg_point due = leg_walk(seen, (change){0}, seen->seconds);
    vec3 ahead = due.length > TOLERANCE_COAST ? vec3_normalize(due.travel)
                                              : heading_direction(seen->end_heading);
    if (found->count == 0) {
        found->until = seen->start + seen->seconds;
        found->made = made;
    }
    found->members |= UINT64_C(1) << index;
    found->presses += !is_joined;
    found->since = seen->start;
    found->place = seen->from;
    found->seconds += seen->seconds;
    found->commanded += due.length;
    found->progress = vec3_add(found->progress, along_and_across(seen->moved, ahead));
    found->aside += fabsf(made.amount) * seen->seconds;
    self->error += plain.error;
    self->miss += changed.miss;
    self->drift += changed.shift * route_speed(&seen->way);
    self->timing = fmaxf(self->timing, seen->timing);
    self->backlog = fminf(seen->backlog, (float)TOLERANCE_HITCH);
    add_excuses(&self->excuses, &seen->excuses);
    add_reach(self, seen, made, is_joined);
    self->exact += made.kind == CHANGE_SIDESTEP && is_sidestep_key(seen, made, changed);
    if (found->count == 0 ||
        fabsf(heading_difference(seen->end_heading, self->heading)) > ANOTHER_WALL) {
        self->bearings++;
        self->heading = seen->end_heading;
    }
    if (seen->is_clear && !seen->by_mouse && !seen->is_held && !seen->is_unsure &&
        seen->drop == 0.0F && plain.miss > TOLERANCE_COAST / 2.0F) {
        self->astray += plain.miss;
        self->strays++;
    }
    found->count++;
}

/* Errors of timing cancel from one leg to the next, and are independent from press to press. */
static float timing_of(const tally *self) {
    return self->timing * sqrtf((float)self->found.presses);
}

/* A hitch before the first leg lends its time to one leg only, so the rest may speak without it. */
static bool is_beyond_reach(const tally *self) {
    float lent = fminf(self->growth * self->backlog,
                       self->furthest - self->growth * (float)TOLERANCE_TIMING / 2.0F);
    lent = self->found.count == 1 ? self->growth * self->backlog : lent;
    /* With no key down, each may be the end of an animation that we do not know of. */
    float margin = self->slack + (float)self->found.count * TOLERANCE_FIT +
                   (self->is_driven ? 0.0F : (float)self->found.presses * TOLERANCE_NUDGE);
    /* One leg may have grazed what ours just missed. Ours starts the next from there. */
    bool left_clear_way = self->strays >= 2 && self->astray > 2.0F * TOLERANCE_COAST;
    return left_clear_way || self->overturn * LEG_METRES_A_DEGREE > TOLERANCE_COAST ||
           (self->error > TOLERANCE_COAST + self->slack &&
            self->outside - lent - self->growth * timing_of(self) > margin);
}

/* Whether legs that a wall could each have given are too much alike for that. */
static bool is_too_regular(const tally *self) {
    if (self->error < 2.0F * TOLERANCE_COAST || self->outside < 0.0F) {
        return false;
    }
    if (CHANGES[self->found.made.kind].manner == HABIT_OF_HEADING) {
        return self->bearings > 3 && !self->by_mouse;
    }
    return self->exact >= 3 && self->outside > self->growth * timing_of(self) / 4.0F;
}

/* Whether the legs share one ratio that is off, and is so even without the worst of them, which
 * could be a stall. Slowness has more innocent causes, and so has a mismatch over several presses,
 * each of which may have been reported late. Those need a third leg. */
static bool keeps_wrong_pace(const tally *self) {
    float share = self->excess_sum / self->worth_sum, worst = 0.0F;
    float agreeing = 0.0F, noise = self->timing - (float)(TOLERANCE_TIMING - TOLERANCE_TICK);
    for (int i = 0; i < self->found.count; i++) {
        float own = copysignf(1.0F, share) * self->excess[i];
        bool agrees = own > fabsf(share) * self->worth[i] / 2.0F;
        /* Within a press, what noise takes from one leg it gives to the next. */
        bool is_noise =
            self->found.presses == 1 && own + noise > fabsf(share) * self->worth[i] / 2.0F;
        if (!agrees && (i == 0 || (self->worth[i] > TOLERANCE_LINK && !is_noise))) {
            return false;
        }
        agreeing += agrees ? fminf(self->worth[i] / (float)(2.0 * TOLERANCE_HITCH), 1.0F) : 0.0F;
        worst = fmaxf(worst, own);
    }
    /* Every start may be out the same way, by a tick at most. */
    float allowed = timing_of(self) + self->slant +
                    (float)TOLERANCE_TICK / 2.0F * (float)(self->found.presses - 1);
    float fewest = share > 0.0F && self->found.presses == 1 ? 2.0F : 3.0F;
    /* A wall may cut any one press short, but then holds the body for the next leg too. */
    bool may_be_walls =
        share < 0.0F && self->found.slot != SLOT_TURN && self->found.presses == self->found.count;
    /* Each tap is a frame out at either end, so it takes more of them to measure a ratio. */
    bool is_tapped = self->worth_sum < (float)TOLERANCE_HITCH * (float)self->found.count;
    fewest *= may_be_walls || is_tapped || fabsf(share) < 2.0F * TOLERANCE_PACE + TOLERANCE_FACTOR
                  ? 2.0F
                  : 1.0F;
    return agreeing >= fewest && fabsf(share) > TOLERANCE_PACE &&
           fabsf(self->excess_sum) - worst > allowed;
}

static const char *excuse_for_pace(const tally *self, const leg *latest) {
    const evidence *found = &self->found;
    route_slot slot = CHANGES[found->made.kind].slot;
    float ratio = found->made.amount;
    /* The slide bug adds one whole sidestep, either way. */
    if (slot == SLOT_SIDESTEP && self->excuses.sidestep &&
        fabsf(fabsf(ratio - 1.0F) - 1.0F) < 0.5F) {
        return self->excuses.sidestep;
    }
    if (ratio < -TOLERANCE_PACE) {
        return NULL;
    }
    /* Nobody changes the run key within each of three presses, and changes it back in time. */
    float share = (ratio - 1.0F) / (self->toggled - 1.0F);
    if (self->toggled > 0.0F && share < 1.0F + SPAN_STALLED_SHARE && self->restated < 3) {
        return "the run key would do that, and retail does not report it";
    }
    if (slot == SLOT_TURN || self->excuses.gait) {
        return self->excuses.gait;
    }
    if (self->excuses.rate &&
        found->pace * ratio < MOTION_RUN_SPEED * RATES_RUN_AT_SKILL_800 * (1.0F + TOLERANCE_PACE)) {
        return self->excuses.rate;
    }
    if (ratio > 1.0F) {
        return NULL;
    }
    if (self->leash > 0.0F && self->leash + timing_of(self) >= (1.0F - ratio) * found->seconds) {
        return "retail slows a body that is far from the server's last position for it";
    }
    bool is_diagonal = latest->way.pace[SLOT_FORWARD] != 0.0F &&
                       fabsf(latest->way.pace[SLOT_SIDESTEP]) > PHYSICS_REST_SPEED;
    if (is_diagonal && found->made.kind != CHANGE_BOTH_PACES && !latest->is_clear) {
        return "sliding along a wall could do the same";
    }
    return self->excuses.obstacle;
}

/* By least squares: every leg is out by about a frame, so the long ones say the most. */
static float fitted_ratio(const tally *self) {
    float products = 0.0F, squares = 0.0F;
    for (int i = 0; i < self->found.count; i++) {
        products += self->excess[i] * self->worth[i];
        squares += self->worth[i] * self->worth[i];
    }
    return 1.0F + products / squares;
}

static evidence conclude(const tally *self, const leg *latest) {
    evidence found = self->found;
    change_kind kind = found.made.kind;
    bool is_pace = CHANGES[kind].manner == HABIT_OF_PACE;
    bool is_round =
        kind == CHANGE_SIDESTEP_PACE
            ? fabsf(found.made.amount + 1.0F) < 2.0F * TOLERANCE_PACE
            : is_angle(kind) && kind != CHANGE_STRAY && fmodf(found.made.amount, 90.0F) == 0.0F;
    bool is_square = (kind == CHANGE_SIDESTEP || kind == CHANGE_PRESS) && !self->is_driven &&
                     self->miss < TOLERANCE_FIT;
    found.is_round = is_round || is_square || kind == CHANGE_MIRROR ||
                     kind == CHANGE_RELEASE_TURN || kind == CHANGE_TURN_REVERSED;
    found.explained = (CHANGES[kind].weight + (is_round ? 0.15F : 0.0F)) *
                      (self->error - self->miss - fabsf(self->drift));
    found.is_proven =
        (is_square || found.count >= CHANGES[kind].fewest * (self->by_mouse ? 2 : 1)) &&
        (is_pace && found.made.amount > -TOLERANCE_PACE
             ? keeps_wrong_pace(self)
             : is_beyond_reach(self) || is_too_regular(self));
    found.excuse =
        excuse_either(self->excuses.anything, is_pace ? excuse_for_pace(self, latest)
                                              : kind == CHANGE_SIDESTEP || kind == CHANGE_STRAY
                                                  ? self->excuses.sidestep
                                                  : NULL);
    /* A turn at its own pace is not what put a body off its route. */
    if (kind == CHANGE_TURN_PACE && fabsf(found.made.amount - 1.0F) < TOLERANCE_PACE) {
        found.explained = 0.0F;
    }
    if (is_pace && found.made.amount > 0.0F) {
        found.made.amount = fitted_ratio(self);
    }
    return found;
}

/* Whether a leg says anything of pace: nothing else that we know of changed it. */
static bool shows_pace(const leg *seen, route_slot slot, gauge own) {
    bool is_slow = own.seen >= 0.0F && own.seen < own.unit;
    bool is_fast =
        own.seen - own.unit > (slot == SLOT_TURN ? 3.0F * TOLERANCE_TURN_FRAME : TOLERANCE_NUDGE);
    return own.unit > 0.0F && (own.seen < 0.0F || is_fast || !seen->is_held) &&
           (slot == SLOT_TURN || !is_slow || !seen->by_mouse);
}

static bool has_turned(const leg *legs, int count) {
    bool differs = false;
    for (int i = 0; i < count; i++) {
        differs |= legs[i].end_heading != legs[0].heading;
    }
    return differs;
}

evidence evidence_weigh(change_kind kind, const leg *legs, int count) {
    const leg *latest = &legs[count - 1];
    manner made_as = CHANGES[kind].manner;
    tally self = {.found.made.kind = kind};
    evidence best = {0};
    bool joins_named = false;
    int walls = 0;
    for (int i = count - 1; i >= 0 && (i == count - 1 || self.found.count > 0); i--) {
        const leg *seen = &legs[i];
        /* A wrong pace that has been named is no evidence of another time. */
        if (made_as == HABIT_OF_PACE && seen->named == kind && !joins_named) {
            if (latest->start - seen->start > seen->seconds + TOLERANCE_TIMING) {
                break;
            }
            joins_named = true;
        }
        bool is_slow = made_as == HABIT_OF_PACE && self.excess_sum < 0.0F;
        if (made_as == HABIT_OF_PACE && (leg_is_bunched(seen) || (is_slow && seen->is_vouched))) {
            break;
        }
        /* With game data, a leg that was predicted by the reported heading speaks for it. */
        if (made_as == HABIT_OF_HEADING && seen->is_vouched &&
            vec3_length(seen->moved) > TOLERANCE_COAST) {
            break;
        }
        if (leg_is_bunched(seen) || !bears_on(kind, seen, latest) ||
            (made_as == SLIP && seen->plain.fits)) {
            continue;
        }
        gauge own = read_gauge(kind, seen);
        gauge sum =
            made_as == SLIP ? own : (gauge){self.sum.seen + own.seen, self.sum.unit + own.unit};
        change made = change_of(kind, sum);
        if (made_as == HABIT_OF_PACE && !shows_pace(seen, CHANGES[kind].slot, own)) {
            continue;
        }
        leg_fit plain = seen->plain, changed = leg_try(seen, made);
        if (kind == CHANGE_SIDESTEP && !changed.fits && fabsf(changed.shift) <= seen->timing) {
            /* How fast it went aside hangs on how long it really lived. */
            leg timed = *seen;
            timed.seconds += changed.shift;
            made = change_of(kind, read_gauge(kind, &timed));
            changed = leg_try(seen, made);
        }
        bool is_explained = changed.fits && is_plausible(change_of(kind, own), seen);
        /* A heading that has changed at all is not frozen, and one that never has was not let go.
         */
        bool is_frozen = kind == CHANGE_TURN_PACE && made.amount == 0.0F;
        if ((is_frozen || kind == CHANGE_RELEASE_TURN) && is_frozen == has_turned(legs, count)) {
            break;
        }
        /* A wall can stop a body that is too fast, and that is no sign of its true pace. */
        bool was_stopped = self.excess_sum > 0.0F && !plain.fits && plain.shift < 0.0F;
        if (made_as == HABIT_OF_PACE && !is_explained && changed.is_on_route && !was_stopped) {
            break;
        }
        /* Among many walls, some are sure to have cost a body just so much. */
        walls += (is_slow || made_as == HABIT_OF_HEADING) && !is_explained && !plain.fits;
        if (walls > self.found.count * (is_slow ? 1 : 3)) {
            break;
        }
        if (made_as == HABIT_OF_HEADING && plain.fits && !changed.fits) {
            best.explained /= 2.0F;
            break;
        }
        if (!is_explained ||
            (made_as != HABIT_OF_PACE && (plain.fits || changed.miss > plain.error / 2.0F))) {
            continue;
        }
        /* One angle must do for all of them. */
        if (made_as == HABIT_OF_HEADING && seen != latest && !leg_try(latest, made).fits) {
            continue;
        }
        self.sum = sum;
        if (made_as == HABIT_OF_PACE) {
            add_pace(&self, seen, own);
        }
        add_leg(&self, legs, i, made, plain, changed);
        self.found.made = made_as == SLIP ? self.found.made : made;
        evidence so_far = conclude(&self, latest);
        if (so_far.is_proven != best.is_proven
                ? so_far.is_proven
                : best.count == 0 || so_far.explained > best.explained) {
            best = so_far;
        }
    }
    return best;
}
