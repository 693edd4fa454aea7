/* Sequence alignment with cheap ends, in which two neighbours may also change places. */
#include "proxy/analysis/diff/lineup/lineup.h"

#include "proxy/support/base/memory.h"

#include <stdlib.h>

/* Two actions that differ in two slots are still paired, rather than both left alone. A repeated
 * state is worth little, since retail sends one whenever its player uses something. */
#define SCORE_SAME 4.0F
#define SCORE_REPEAT 0.5F
#define SCORE_UNLIKE_REPEAT 2.0F /* so that it takes rhythm to pair a repeat with another state */
#define SCORE_EACH_SLOT (-3.0F)
#define SCORE_SAME_CHANGE 1.5F
#define SCORE_RHYTHM 2.0F /* at most, when both came as long after the change before */
#define SCORE_SWAP 9.0F
#define SCORE_ALONE (-2.0F)
#define SCORE_REPEAT_ALONE (-0.01F)
#define SCORE_OVERHANG (-3.0F) /* at worst, for all that one has before or after the other */

/* Two waits are in rhythm within the timing and this share of the longer. */
#define RHYTHM_SHARE 0.25F

/* Longer trajectories are lined up a window at a time, of which the first half is kept. */
enum { WINDOW_CELLS = 16 << 20, WINDOW_SIDE = 4096 };

typedef enum lineup_step { STEP_MATCH, STEP_SWAP, STEP_A_ALONE, STEP_B_ALONE } lineup_step;

/* What scoring needs of an action, packed for the inner loop. */
typedef struct beat {
    trajectory_gesture held;
    trajectory_gesture change;
    float wait; /* seconds since the change before; NaN, which is in no rhythm, if there was none */
    float alone;
    float lead; /* the score for leaving this and all before it alone */
    float tail; /* likewise, this and all after it */
} beat;

typedef struct lineup_stretch {
    const trajectory_action *actions;
    const beat *beats;
    size_t count;
} lineup_stretch;

typedef struct corner {
    size_t a;
    size_t b;
} corner;

void lineup_add_anchor(lineup *self, lineup_anchor anchor) {
    self->anchors =
        memory_grow(self->anchors, &self->anchor_capacity, self->anchor_count + 1, sizeof anchor);
    self->anchors[self->anchor_count++] = anchor;
}

/* There is one more than there are actions, whose tail is 0. */
static beat *beats_of(const trajectory *body) {
    beat *beats = memory_new(body->action_count + 1, sizeof *beats);
    double changed = NAN;
    float lead = 0.0F;
    for (size_t i = 0; i < body->action_count; i++) {
        const trajectory_action *action = &body->actions[i];
        const float alone = action->is_repeat ? SCORE_REPEAT_ALONE : SCORE_ALONE;
        lead = fmaxf(lead + alone, SCORE_OVERHANG);
        beats[i] = (beat){action->held, action->change, (float)(action->when.t - changed),
                          alone,        lead,           0.0F};
        changed = action->is_repeat ? changed : action->when.t;
    }
    for (size_t i = body->action_count; i > 0; i--) {
        beats[i - 1].tail = fmaxf(beats[i].tail + beats[i - 1].alone, SCORE_OVERHANG);
    }
    return beats;
}

static float match_score(const beat *a, const beat *b) {
    if (((a->held ^ b->held) & GESTURE_JUMP) != 0) {
        return -INFINITY;
    }
    const float longer = a->wait > b->wait ? a->wait : b->wait;
    const float rhythm =
        1.0F - fabsf(a->wait - b->wait) / ((float)TOLERANCE_TIMING + RHYTHM_SHARE * longer);
    const float timing = rhythm > 0.0F ? SCORE_RHYTHM * rhythm : 0.0F;
    const bool repeats = a->alone == SCORE_REPEAT_ALONE || b->alone == SCORE_REPEAT_ALONE;
    if (a->held != b->held) {
        return (repeats ? SCORE_UNLIKE_REPEAT : SCORE_SAME) + timing +
               SCORE_EACH_SLOT * (float)gesture_distance(a->held, b->held);
    }
    if (repeats) {
        return SCORE_REPEAT + timing;
    }
    return SCORE_SAME + (a->change == b->change ? SCORE_SAME_CHANGE : 0.0F) + timing;
}

/* Whether these and the beats before them are the same two changes, in opposite orders. */
static bool is_swap(const beat *a, const beat *b) {
    return a->change == b[-1].change && b->change == a[-1].change && a->change != b->change &&
           a->change != 0 && b->change != 0 && ((a->held ^ b->held) & ~GESTURE_JUMP) == 0;
}

/* `rows` are the scores of this row of A, the one before and the one before that. */
static void fill_row(lineup_stretch a, lineup_stretch b, size_t i, float *const rows[3],
                     uint8_t *steps) {
    const beat *from_a = &a.beats[i - 1];
    rows[0][0] = from_a->lead;
    for (size_t j = 1; j <= b.count; j++) {
        const beat *from_b = &b.beats[j - 1];
        const float scores[] = {
            [STEP_MATCH] = rows[1][j - 1] + match_score(from_a, from_b),
            [STEP_SWAP] =
                i > 1 && j > 1 && is_swap(from_a, from_b) ? rows[2][j - 2] + SCORE_SWAP : -INFINITY,
            [STEP_A_ALONE] = rows[1][j] + from_a->alone,
            [STEP_B_ALONE] = rows[0][j - 1] + from_b->alone,
        };
        int best = STEP_MATCH;
        for (int each = STEP_SWAP; each <= STEP_B_ALONE; each++) {
            best = scores[each] > scores[best] ? each : best;
        }
        rows[0][j] = scores[best];
        steps[j - 1] = (uint8_t)best;
    }
}

/* Fills `steps`, and returns where the best path leaves the table. */
static corner fill_table(lineup_stretch a, lineup_stretch b, uint8_t *steps) {
    float *scores = memory_new(3 * (b.count + 1), sizeof *scores);
    corner end = {a.count, 0};
    float best = a.beats[a.count - 1].lead + b.beats[0].tail;
    for (size_t j = 1; j <= b.count; j++) {
        scores[j] = b.beats[j - 1].lead;
    }
    for (size_t i = 1; i <= a.count; i++) {
        float *const rows[3] = {scores + i % 3 * (b.count + 1),
                                scores + (i + 2) % 3 * (b.count + 1),
                                scores + (i + 1) % 3 * (b.count + 1)};
        fill_row(a, b, i, rows, steps + (i - 1) * b.count);
        for (size_t j = i == a.count ? 1 : b.count; j <= b.count; j++) {
            const float score = rows[0][j] + a.beats[i].tail + b.beats[j].tail;
            if (score > best) {
                best = score;
                end = (corner){i, j};
            }
        }
    }
    free(scores);
    return end;
}

static void add_pair(lineup *self, lineup_pairing kind, const trajectory_action *a,
                     const trajectory_action *b) {
    self->pairs =
        memory_grow(self->pairs, &self->pair_capacity, self->pair_count + 1, sizeof(lineup_pair));
    self->pairs[self->pair_count++] = (lineup_pair){kind, a, b};
}

/* Adds the pairs from `at` back to the start, last first. */
static void trace_back(lineup *self, lineup_stretch a, lineup_stretch b, const uint8_t *steps,
                       corner at) {
    while (at.a > 0 || at.b > 0) {
        lineup_step taken = at.a > 0 ? STEP_A_ALONE : STEP_B_ALONE;
        taken = at.a > 0 && at.b > 0 ? (lineup_step)steps[(at.a - 1) * b.count + at.b - 1] : taken;
        const trajectory_action *from_a = taken != STEP_B_ALONE ? &a.actions[--at.a] : NULL;
        const trajectory_action *from_b = taken != STEP_A_ALONE ? &b.actions[--at.b] : NULL;
        if (taken == STEP_SWAP) {
            add_pair(self, PAIR_SWAPPED_AFTER, from_a, from_b);
            add_pair(self, PAIR_SWAPPED, &a.actions[--at.a], &b.actions[--at.b]);
        } else {
            add_pair(self, taken == STEP_MATCH ? PAIR_MATCHED : PAIR_ALONE, from_a, from_b);
        }
    }
}

static void add_window(lineup *self, lineup_stretch a, lineup_stretch b) {
    uint8_t *steps = memory_new(a.count, b.count);
    const size_t first = self->pair_count;
    trace_back(self, a, b, steps, fill_table(a, b, steps));
    free(steps);
    for (size_t low = first, high = self->pair_count - 1; low < high; low++, high--) {
        const lineup_pair held = self->pairs[low];
        self->pairs[low] = self->pairs[high];
        self->pairs[high] = held;
    }
}

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

static void advance(lineup_stretch *rest, const trajectory_action *used) {
    if (used != NULL) {
        *rest = (lineup_stretch){rest->actions + 1, rest->beats + 1, rest->count - 1};
    }
}

/* Lines up one window from the start of what is left of both, and moves past what it keeps. */
static void advance_window(lineup *self, lineup_stretch *a, lineup_stretch *b) {
    lineup_stretch from_a = *a;
    lineup_stretch from_b = *b;
    from_a.count = least(a->count, WINDOW_CELLS / least(b->count, WINDOW_SIDE));
    from_b.count = least(b->count, WINDOW_CELLS / least(a->count, WINDOW_SIDE));
    const size_t first = self->pair_count;
    add_window(self, from_a, from_b);
    if (from_a.count < a->count || from_b.count < b->count) {
        size_t kept = first + (self->pair_count - first + 1) / 2;
        kept += self->pairs[kept - 1].kind == PAIR_SWAPPED ? 1 : 0;
        self->pair_count = kept;
    }
    for (size_t i = first; i < self->pair_count; i++) {
        advance(a, self->pairs[i].a);
        advance(b, self->pairs[i].b);
    }
}

void lineup_by_inputs(lineup *self, const trajectory *a, const trajectory *b) {
    beat *beats_a = beats_of(a);
    beat *beats_b = beats_of(b);
    lineup_stretch rest_a = {a->actions, beats_a, a->action_count};
    lineup_stretch rest_b = {b->actions, beats_b, b->action_count};
    while (rest_a.count > 0 && rest_b.count > 0) {
        advance_window(self, &rest_a, &rest_b);
    }
    for (size_t i = 0; i < rest_a.count; i++) {
        add_pair(self, PAIR_ALONE, &rest_a.actions[i], NULL);
    }
    for (size_t i = 0; i < rest_b.count; i++) {
        add_pair(self, PAIR_ALONE, NULL, &rest_b.actions[i]);
    }
    free(beats_a);
    free(beats_b);
    for (size_t i = 0; i < self->pair_count; i++) {
        const lineup_pair *pair = &self->pairs[i];
        if (pair->kind != PAIR_ALONE) {
            lineup_add_anchor(self, (lineup_anchor){pair->a->when.t, pair->b->when.t});
        }
    }
}

/* The last anchor at or before `t` on that clock, or else the first. */
static const lineup_anchor *anchor_before(const lineup *self, double t, bool on_a) {
    size_t low = 0;
    size_t high = self->anchor_count;
    while (high - low > 1) {
        const size_t middle = low + (high - low) / 2;
        const lineup_anchor anchor = self->anchors[middle];
        *((on_a ? anchor.a : anchor.b) <= t ? &low : &high) = middle;
    }
    return &self->anchors[low];
}

double lineup_time_in_b(const lineup *self, double t) {
    const lineup_anchor anchor = *anchor_before(self, t, true);
    return anchor.b + (t - anchor.a);
}

double lineup_time_in_a(const lineup *self, double t) {
    const lineup_anchor anchor = *anchor_before(self, t, false);
    return anchor.a + (t - anchor.b);
}

double lineup_stretch_to_a(const lineup *self, double t) {
    const lineup_anchor *from = anchor_before(self, t, false);
    const bool is_between = t > from->b && from + 1 < self->anchors + self->anchor_count;
    return from->a +
           (t - from->b) * (is_between ? (from[1].a - from->a) / (from[1].b - from->b) : 1.0);
}

void lineup_free(lineup *self) {
    free(self->pairs);
    free(self->anchors);
    *self = (lineup){0};
}
