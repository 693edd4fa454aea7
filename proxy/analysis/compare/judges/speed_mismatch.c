/* Error along the path is mostly timing, which cancels from one report to the next. So it is added
 * up, in seconds' worth of movement, and only a sum that timing cannot reach is a mismatch. */
#include "proxy/analysis/compare/judges/speed_mismatch.h"

#include "physics/math/trig.h"

#define LAP_SECONDS 0.7
#define FORGET_AFTER 120.0 /* seconds without this movement */
/* Degrees in one span, beyond which a wrong rate could hide a circle. */
#define LONGEST_TURN 340.0
#define LEAST_PACE 0.05F /* metres or degrees a second */
#define SAME_PACE 0.001F /* as a ratio */

/* The least mismatch that counts, as a ratio. The run and the turn are measured to 0.1%; the
 * sources for the walk and the sidestep differ by 4%. */
#define MEASURED_TOLERANCE 0.04
#define QUOTED_TOLERANCE 0.08

/* Seconds' worth of travel that a start or stop of unmeasured shape may cost. */
#define UNMEASURED_LINK 0.3
#define START_BIAS 0.008     /* seconds by which every short press may err the same way */
#define STRAIGHT_SHARE 0.02F /* of the travel, across it, within which no wall was met */
#define STRAIGHT_FLOOR 0.04F /* metres */
#define CLIMB_MARGIN 1.3     /* on the cos^2 rule, for steps and for ground that curves */
#define TOGGLE_TOLERANCE 0.08

static const char *const slot_names[PACE_SLOT_COUNT] = {"forward", "sidestep", "turn"};

static float commanded_pace(pace_slot slot, const span *seen) {
    switch (slot) {
    case PACE_FORWARD:
        return seen->drive.velocity.y;
    case PACE_SIDESTEP:
        return seen->drive.velocity.x;
    default:
        return -(float)trig_degrees(seen->drive.omega);
    }
}

static bool is_measured(pace_slot slot, const span *seen) {
    return seen->world || slot == PACE_TURN ||
           (slot == PACE_FORWARD && seen->motion.forward.command == MOTION_RUN_FORWARD);
}

/* Seconds' worth that climbing may have cost. With game data the prediction has paid it. */
static double climb_loss(const span *seen) {
    double rise = seen->moved.z;
    bool climbs = rise > 0.0 && !seen->world;
    return climbs ? CLIMB_MARGIN * seen->seconds * rise * rise / vec3_length_squared(seen->moved)
                  : 0.0;
}

/* False when the span says nothing of speed, because something seems to have been in the way. */
static bool measure_travel(pace_slot slot, const span *seen, pace_lap *lap) {
    vec3 facing = heading_direction(position_heading(seen->from) + seen->turned / 2.0F);
    vec3 error = along_and_across(vec3_sub(seen->moved, seen->expected), facing);
    double directness = seen->path > 0.0F ? vec3_length(seen->expected) / seen->path : 1.0;
    double pace = commanded_pace(slot, seen) * fmax(directness, 0.5);
    lap->excess = (slot == PACE_FORWARD ? error.y : error.x) / pace + seen->slip;
    if (lap->excess < 0.0) {
        lap->excess = fmin(lap->excess + climb_loss(seen), 0.0);
    }
    lap->leash = seen->leash_loss * seen->seconds;
    lap->slow_excuse = seen->obstacle_excuse;

    vec3 progress = span_progress(seen);
    float timing = (float)SPAN_TIMING * span_speed(seen);
    if (progress.y + timing / 2.0F < SPAN_STALLED_SHARE * span_commanded(seen) ||
        span_is_obstructed(seen)) {
        return false;
    }
    if (fabsf(progress.x) <= STRAIGHT_SHARE * seen->path + STRAIGHT_FLOOR) {
        return true;
    }
    if (seen->drive.velocity.x == 0.0F || seen->drive.velocity.y == 0.0F) {
        return lap->excess > 0.0;
    }
    /* On a diagonal, a wall trades one slot's speed for the other's. */
    if (!seen->world &&
        beyond_reach(progress, span_commanded(seen) + timing, span_bend(seen)) <= 0.0F) {
        lap->excuse = excuse_either(lap->excuse, "sliding along a wall could do the same");
    }
    return true;
}

static bool measure(pace_slot slot, const span *seen, pace_lap *lap) {
    *lap = (pace_lap){.since = seen->start,
                      .place = seen->from,
                      .seconds = seen->seconds,
                      .backlog = seen->backlog,
                      .reports = 1,
                      .excuse = excuse_either(seen->excuse, seen->gait_excuse)};
    if (slot == PACE_TURN) {
        lap->excess = seen->turn_error / commanded_pace(slot, seen) + seen->slip;
        return fabsf(seen->turned) < LONGEST_TURN &&
               !(seen->is_held && lap->excess < -SPAN_TIMING / 2.0);
    }
    lap->excuse = excuse_either(lap->excuse, seen->rate_excuse);
    return span_is_direct(seen) && measure_travel(slot, seen, lap) &&
           !(seen->is_held && lap->excess < 0.0);
}

/* Extends `sum` by a lap that comes after it. */
static void add_lap(pace_lap *sum, const pace_lap *later) {
    if (sum->reports == 0) {
        *sum = *later;
        return;
    }
    sum->seconds += later->seconds;
    sum->excess += later->excess;
    sum->leash += later->leash;
    sum->reports += later->reports;
    sum->starts += later->starts;
    sum->excuse = excuse_either(sum->excuse, later->excuse);
    sum->slow_excuse = excuse_either(sum->slow_excuse, later->slow_excuse);
}

static pace_lap *open_lap(pace_record *record) {
    return &record->laps[record->lap_count];
}

static void close_lap(pace_record *record) {
    if (record->lap_count == PACE_LAPS) {
        memmove(record->laps, record->laps + 1, sizeof record->laps - sizeof *record->laps);
    } else {
        record->lap_count++;
    }
    *open_lap(record) = (pace_lap){0};
}

static double timing_of(const pace_lap *lap) {
    double starts = fmax(lap->starts, 1.0);
    return SPAN_TIMING * sqrt(starts) + START_BIAS * (starts - 1.0);
}

/* Whether the laps share one ratio that is off, and is so even without the worst of them, which
 * could be a hitch. Slowness has more innocent causes, and so has a mismatch over several key
 * presses, each of which may have been reported late. Those need a third lap. */
static bool is_mismatch(const pace_lap *laps, int count, double tolerance, pace_lap *sum) {
    *sum = (pace_lap){0};
    for (int i = 0; i < count; i++) {
        add_lap(sum, &laps[i]);
    }
    double sign = sum->excess > 0.0 ? 1.0 : -1.0;
    double share = sum->excess / sum->seconds;
    double worst = sign > 0.0 ? sum->backlog : 0.0;
    for (int i = 0; i < count; i++) {
        double scatter = laps[i].excess - share * laps[i].seconds;
        if (laps[i].excess * sign <= fabs(share) * laps[i].seconds / 4.0 ||
            fabs(scatter) > timing_of(&laps[i]) + fabs(share) * laps[i].seconds / 4.0) {
            return false;
        }
        worst = fmax(worst, laps[i].excess * sign);
    }
    return count >= (sign > 0.0 && sum->starts <= 1 ? 2 : 3) && fabs(share) > tolerance &&
           fabs(sum->excess) - worst > timing_of(sum);
}

/* Laps that agree on a wrong speed. */
typedef struct mismatch {
    const pace_lap *laps;
    int count;
    pace_lap sum;
} mismatch;

static double ratio_of(double excess, double seconds) {
    return 1.0 + excess / seconds;
}

/* The first lap is left out if it looks to have begun before the mismatch did. */
static double settled_ratio(const mismatch *found) {
    const pace_lap *first = found->laps;
    double later = ratio_of(found->sum.excess - first->excess, found->sum.seconds - first->seconds);
    bool is_partial = fabs(later - 1.0) * first->seconds - fabs(first->excess) > SPAN_TIMING / 2.0;
    return is_partial ? later : ratio_of(found->sum.excess, found->sum.seconds);
}

static double toggled_ratio(pace_slot slot, const span *seen) {
    return slot == PACE_TURN ? seen->toggled_turn : seen->toggled_speed;
}

static const char *find_excuse(pace_slot slot, const mismatch *found, const span *seen) {
    const pace_lap *sum = &found->sum;
    double toggled = toggled_ratio(slot, seen);
    for (int i = 0; i <= found->count; i++) {
        const pace_lap *lap = i < found->count ? &found->laps[i] : sum;
        bool is_telling = lap == sum || lap->starts <= 1;
        if (is_telling &&
            fabs(ratio_of(lap->excess, lap->seconds) - toggled) < TOGGLE_TOLERANCE * toggled) {
            return "the run key would do that, and retail does not report it";
        }
    }
    if (sum->excuse || sum->excess > 0.0) {
        return sum->excuse;
    }
    if (sum->leash > 0.0 && sum->leash + timing_of(sum) >= -sum->excess) {
        return "retail slows a body that is far from the server's last position for it";
    }
    return sum->slow_excuse;
}

static void describe(pace_slot slot, const mismatch *found, const span *seen, finding *out) {
    const pace_lap *sum = &found->sum;
    const char *excuse = find_excuse(slot, found, seen);
    const char *unit = slot == PACE_TURN ? "degrees a second" : "m/s";
    double ratio = settled_ratio(found);
    double commanded = fabsf(commanded_pace(slot, seen));
    finding_start(out, FINDING_SPEED_MISMATCH, excuse ? FINDING_NOTE : FINDING_FAULT, sum->place);
    finding_add_seconds(out, "since", sum->since);
    finding_add_seconds(out, "seconds", sum->seconds);
    field_add_text(&out->tree, "slot", slot_names[slot]);
    finding_add_ratio(out, "ratio", ratio);
    finding_add_ratio(out, "commanded_speed", commanded);
    finding_add_ratio(out, "reported_speed", commanded * ratio);
    field_add_integer(&out->tree, "reports", sum->reports);
    text_printf(&out->summary,
                "The %s slot moved at %.2f times its commanded speed over %d reports (%.2f %s for "
                "%.2f)",
                slot_names[slot], ratio, sum->reports, commanded * ratio, unit, commanded);
    if (excuse) {
        text_printf(&out->summary, ", but %s.", excuse);
    } else if (slot == PACE_TURN) {
        text_add(&out->summary, ". Retail turns at 1.5 rad/s, times 1.5 while Run is held.");
    } else {
        text_add(&out->summary, ". Check the run rate that the client uses against the server's, "
                                "and the distance that its animation covers in a second.");
    }
}

/* Looks for the longest mismatch that ends with the latest lap. A walker who taps the run key is
 * too fast for two laps at most, unless one of them shows the pace of a run. Turns are too short
 * for two laps to tell. */
static bool find_mismatch(const pace_record *record, pace_slot slot, const span *seen,
                          mismatch *found) {
    double tolerance = is_measured(slot, seen) ? MEASURED_TOLERANCE : QUOTED_TOLERANCE;
    bool counts_open_lap = record->laps[record->lap_count].seconds >= LAP_SECONDS / 2.0;
    int total = record->lap_count + counts_open_lap;
    int fewest = counts_open_lap || slot == PACE_TURN || toggled_ratio(slot, seen) > 1.0 ? 3 : 2;
    for (found->count = total; found->count >= fewest; found->count--) {
        found->laps = record->laps + total - found->count;
        if (is_mismatch(found->laps, found->count, tolerance, &found->sum)) {
            return true;
        }
    }
    return false;
}

/* An episode lasts until the two latest laps together are back at the commanded speed. */
static bool episode_is_over(const pace_record *record) {
    if (record->lap_count < 2) {
        return false;
    }
    const pace_lap *last = &record->laps[record->lap_count - 2];
    return (last[0].excess + last[1].excess) * record->raised <
           MEASURED_TOLERANCE / 2.0 * (last[0].seconds + last[1].seconds);
}

static void forget_laps(pace_record *record) {
    record->lap_count = 0;
    *open_lap(record) = (pace_lap){0};
}

/* Adds the span to the slot's laps. False if it says nothing of speed. */
static bool record_span(pace_record *record, pace_slot slot, const span *seen) {
    float commanded = fabsf(commanded_pace(slot, seen));
    bool is_excused = seen->excuse || seen->gait_excuse;
    bool is_same = fabsf(commanded - record->commanded) <= SAME_PACE * commanded &&
                   is_excused == record->is_excused &&
                   seen->start - record->last_end < FORGET_AFTER;
    bool follows_on = is_same && fabs(seen->start - record->last_end) < PHYSICS_TICK;
    record->commanded = commanded;
    record->is_excused = is_excused;
    record->last_end = seen->start + seen->seconds;
    pace_lap lap;
    bool is_telling = measure(slot, seen, &lap);
    if (!is_same || !is_telling) {
        forget_laps(record);
    }
    if (!is_telling) {
        return false;
    }
    lap.starts = !follows_on;
    if (!follows_on && !is_measured(slot, seen)) {
        lap.excess = copysign(fmax(fabs(lap.excess) - UNMEASURED_LINK, 0.0), lap.excess);
    }
    add_lap(open_lap(record), &lap);
    if (open_lap(record)->seconds >= LAP_SECONDS) {
        close_lap(record);
    }
    return true;
}

bool speed_mismatch_judge(speed_mismatch_watch *self, pace_slot slot, const span *seen,
                          finding *out) {
    pace_record *record = &self->slots[slot];
    if (fabsf(commanded_pace(slot, seen)) < LEAST_PACE || !record_span(record, slot, seen)) {
        return false;
    }
    if (record->raised != 0 && episode_is_over(record)) {
        record->raised = 0;
        forget_laps(record);
    }
    mismatch found;
    if (record->raised != 0 || !find_mismatch(record, slot, seen, &found)) {
        return false;
    }
    record->raised = found.sum.excess > 0.0 ? 1 : -1;
    describe(slot, &found, seen, out);
    /* Both slots of a diagonal are one episode. */
    pace_slot other = slot == PACE_FORWARD ? PACE_SIDESTEP : PACE_FORWARD;
    return slot == PACE_TURN || commanded_pace(other, seen) == 0.0F ||
           self->slots[other].raised == 0;
}
