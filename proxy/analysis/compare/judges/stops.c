#include "proxy/analysis/compare/judges/stops.h"

void stops_interrupt(stops_watch *self) {
    self->is_under_way = self->has_halted = false;
    self->is_unseen = true;
}

bool stops_judge_gait(stops_watch *self, const leg *seen, finding *out) {
    float coast = leg_walk(seen, (change){0}, seen->seconds - seen->timing).length;
    if (!self->is_under_way || route_speed(&seen->way) > 0.0F || coast < TOLERANCE_NUDGE ||
        seen->is_held) {
        return false;
    }
    float moved = vec3_length(vec3_horizontal(seen->moved));
    self->dead_stops = moved < TOLERANCE_FIT ? self->dead_stops + 1 : 0;
    if (self->dead_stops < 2 || seen->excuses.anything) {
        return false;
    }
    finding_start(out, FINDING_GAIT, FINDING_NOTE, seen->from);
    finding_add_seconds(out, "since", seen->start);
    finding_add_metres(out, "commanded", coast);
    finding_add_metres(out, "advanced", moved);
    field_add_integer(&out->tree, "stops", self->dead_stops);
    text_printf(
        &out->summary,
        "The body stopped dead as its key came up, where retail coasts %.2f m. Others see it "
        "overshoot and slide back. Play the motion table's links between Ready and each cycle.",
        (double)coast);
    return true;
}

static void describe(const stops_watch *self, finding *out) {
    finding_start(out, FINDING_UNSENT_KEY, FINDING_FAULT, self->halt_place);
    finding_add_seconds(out, "since", self->halt_time);
    finding_add_seconds(out, "seconds", self->stood);
    field_add_text(&out->tree, "key", "release");
    finding_cause(out, "release");
    text_printf(
        &out->summary,
        "The body stood for %.1f s while the wire still had it moving, and then set off from "
        "rest with the next MoveToState. Send a MoveToState when a key comes up too: until "
        "then, others see the body run on.",
        self->stood);
}

static void begin_halt(stops_watch *self, const leg *seen) {
    const float *pace = seen->way.pace;
    vec3 own = vec3_make(pace[SLOT_SIDESTEP], pace[SLOT_FORWARD], 0.0F);
    self->has_halted = true;
    self->halt_time = seen->start + seen->seconds + seen->plain.shift;
    self->halt_place = position_moved(seen->from, seen->moved);
    self->halt_way =
        vec3_normalize(quaternion_rotate(quaternion_from_heading(seen->end_heading), own));
    self->halt_is_clear = seen->is_clear;
    self->halt_is_straight = seen->plain.miss < TOLERANCE_FIT;
    self->halt_is_crowded = seen->excuses.obstacle != NULL;
    self->ending = KEYS_UNCHANGED;
    self->set_off = 0.0F;
}

/* Follows a halted body until its next MoveToState, and the legs after that. True once they show
 * that its keys had been up: it goes straight on through whatever seemed to hold it. */
static bool follow_halt(stops_watch *self, const leg *seen, key_event ending) {
    if (self->ending == KEYS_UNCHANGED) {
        self->stood = seen->start + seen->seconds - self->halt_time;
        self->ending = ending;
        self->has_halted =
            ending != KEYS_RELEASED &&
            (ending == KEYS_UNCHANGED || self->stood > seen->timing + TOLERANCE_HITCH);
        /* A report that was held up looks like a halt, but not two from one place. */
        return self->has_halted && ending == KEYS_SWAPPED && !self->swaps_keys &&
               self->halt_time < seen->start + PHYSICS_TICK;
    }
    float ahead = vec3_dot(seen->moved, self->halt_way);
    self->set_off += ahead;
    bool goes_straight = seen->plain.is_on_route || seen->plain.miss < ahead / 8.0F;
    self->has_halted = goes_straight && seen->plain.shift < TOLERANCE_TICK &&
                       seen->start - self->halt_time - self->stood < TOLERANCE_LINK &&
                       ahead >= 0.0F;
    return self->has_halted && self->set_off > TOLERANCE_COAST / 2.0F;
}

bool stops_judge_release(stops_watch *self, const leg *seen, key_event ending, finding *out) {
    float speed = route_speed(&seen->way);
    float moved = vec3_length(vec3_horizontal(seen->moved));
    bool is_still = moved < TOLERANCE_ROUNDING;
    /* With no start to play, its key had been down for some time. */
    bool was_going = self->is_unseen && !seen->has_new_keys;
    bool halts = speed > 0.0F && seen->plain.is_on_route && !seen->plain.fits &&
                 seen->plain.shift < 0.0F && !seen->is_held && !seen->is_vouched &&
                 !seen->excuses.anything &&
                 (self->is_under_way || was_going || (seen->has_new_keys && !is_still));
    self->is_unseen = false;
    if (halts && !stops_awaits_next(self)) {
        begin_halt(self, seen);
    } else if (!is_still && !stops_awaits_next(self)) {
        self->has_halted = false;
    }
    bool is_unsent = self->has_halted && follow_halt(self, seen, ending);
    self->is_under_way =
        speed > 0.0F && !is_still &&
        moved >= vec3_length(leg_walk(seen, (change){0}, seen->seconds - seen->timing).travel);
    self->unsent = ending == KEYS_RELEASED && speed > 0.0F && seen->way.pace[SLOT_TURN] == 0.0F
                       ? 0
                       : self->unsent;
    self->swaps_keys |= ending == KEYS_SWAPPED && self->is_under_way;
    /* Retail takes two MoveToStates to swap keys, so the release may be the one that is missing. */
    bool falls_short = halts && ending == KEYS_SWAPPED && !self->swaps_keys;
    self->unsent += is_unsent || falls_short;
    is_unsent |= falls_short && self->unsent > 2;
    self->explains_stall = is_unsent;
    self->has_halted &= !is_unsent;
    /* A creature may step aside, and a door open, but not just as the same key is sent again. */
    bool is_odd =
        self->ending == KEYS_REPEATED || (self->ending == KEYS_SWAPPED && self->halt_is_straight &&
                                          self->plain_changes >= STOPS_LEAST_CHANGES);
    /* Even with game data, a body may have caught on a step that ours cleared, until a new key
     * freed it. */
    bool is_sure =
        (self->halt_is_clear && self->ending != KEYS_ADDED) || (is_odd && !self->halt_is_crowded);
    self->plain_changes += ending == KEYS_ADDED || ending == KEYS_RELEASED;
    if (!is_unsent || (self->unsent < 2 && !is_sure)) {
        return false;
    }
    describe(self, out);
    if (halts) {
        begin_halt(self, seen);
        follow_halt(self, seen, ending);
    }
    return true;
}
