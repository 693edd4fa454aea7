#include "proxy/analysis/compare/judges/undeclared_sidestep.h"

/* A span is sideways above this share of its travel. The slowest sidestep beside the fastest run
 * is 0.087. */
#define SIDEWAYS_SHARE 0.06F
#define SIDEWAYS_FLOOR 0.02F /* metres */
#define TELLING_TRAVEL 0.3F  /* metres; a shorter span that is straight does not end an episode */
#define LEAST_SIDEWAYS 0.7F  /* metres; a change of stance was measured to move a body 0.25 */
#define LEAST_FROM_REST 1.0F /* metres; more than any stop */
#define UNDER_WAY 0.6F       /* of the commanded travel; less is a body pressed against something */
#define LEAST_SECONDS 0.5
#define EPISODE_GAP 1.5       /* seconds */
#define REACH_MARGIN 0.05F    /* metres */
#define CLEAR_WAY_TIMING 0.03 /* seconds allowed when the game data shows no wall to slide on */

/* Whether the game data shows nothing to slide along. */
static bool is_clear(const span *seen) {
    return seen->world && !span_is_obstructed(seen) && !seen->obstacle_excuse;
}

static void begin(undeclared_sidestep_watch *self, const span *seen) {
    double timing = is_clear(seen) ? CLEAR_WAY_TIMING : SPAN_TIMING;
    *self = (undeclared_sidestep_watch){
        .episode = self->episode,
        .since = seen->start,
        .place = seen->from,
        .allowance = (float)(timing + seen->backlog) * span_speed(seen),
    };
}

/* The surplus must be sideways, or the body is only too fast while it slides along something. */
static bool is_beyond_excuse(const undeclared_sidestep_watch *self) {
    float sideways = fabsf(self->progress.x);
    float least = self->commanded < TELLING_TRAVEL ? LEAST_FROM_REST : LEAST_SIDEWAYS;
    bool is_under_way = vec3_length(vec3_horizontal(self->progress)) > UNDER_WAY * self->commanded;
    return sideways >= least && is_under_way && self->seconds >= LEAST_SECONDS &&
           sideways > 2.0F * (fabsf(self->progress.y) - self->commanded) &&
           beyond_reach(self->progress, self->commanded + self->allowance, self->bend) >
               (self->was_held ? SPAN_NUDGE : REACH_MARGIN);
}

static void describe(const undeclared_sidestep_watch *self, const span *seen, finding *out) {
    bool is_backwards = seen->drive.velocity.y < 0.0F;
    const char *side = (self->progress.x > 0.0F) != is_backwards ? "right" : "left";
    double sideways = fabsf(self->progress.x);
    /* A body that is faster than it was thought to be could be sliding after all. */
    bool keeps_pace = fabsf(self->progress.y - self->commanded) <= self->allowance;
    const char *excuse = excuse_either(
        self->excuse, keeps_pace || self->commanded <= 0.0F ? NULL : self->pace_excuse);
    finding_start(out, FINDING_UNDECLARED_SIDESTEP, excuse ? FINDING_NOTE : FINDING_FAULT,
                  self->place);
    finding_add_seconds(out, "since", self->since);
    finding_add_seconds(out, "seconds", self->seconds);
    field_add_text(&out->tree, "side", side);
    finding_add_metres(out, "sideways", sideways);
    finding_add_metres(out, "sideways_speed", sideways / self->seconds);
    finding_add_metres(out, "commanded", self->commanded);
    finding_add_metres(out, "advanced", self->progress.y);
    text_printf(&out->summary,
                "The body moved %.2f m to its %s in %.1f s with no sidestep on the wire, and kept "
                "speed that a wall would have cost it",
                sideways, side, self->seconds);
    if (excuse) {
        text_printf(&out->summary, ", but %s.", excuse);
    } else {
        text_add(&out->summary, ". Send sidestep_command in MoveToState whenever a sidestep key is "
                                "down, alongside forward_command.");
    }
}

void undeclared_sidestep_interrupt(undeclared_sidestep_watch *self) {
    *self = (undeclared_sidestep_watch){.episode = self->episode};
}

bool undeclared_sidestep_judge(undeclared_sidestep_watch *self, const span *seen, finding *out) {
    if (seen->motion.sidestep.command != MOTION_NONE || !span_is_direct(seen) ||
        (seen->is_held && span_speed(seen) == 0.0F) ||
        (seen->matched && span_is_obstructed(seen))) {
        undeclared_sidestep_interrupt(self);
        return false;
    }
    vec3 progress = span_progress(seen);
    bool is_sideways = fabsf(progress.x) > fmaxf(SIDEWAYS_SHARE * seen->path, SIDEWAYS_FLOOR);
    bool is_open = self->seconds > 0.0;
    if (!is_sideways &&
        (!is_open || seen->path > TELLING_TRAVEL || seen->seconds > LEAST_SECONDS)) {
        undeclared_sidestep_interrupt(self);
        return false;
    }
    if (!is_open || (is_sideways && progress.x * self->progress.x < 0.0F)) {
        begin(self, seen);
    }
    self->seconds += seen->seconds;
    self->progress = vec3_add(self->progress, progress);
    self->commanded += span_commanded(seen);
    self->bend += is_clear(seen) ? 0.0F : span_bend(seen);
    self->was_held |= seen->is_held;
    self->excuse = excuse_either(self->excuse, seen->excuse);
    self->pace_excuse =
        excuse_either(self->pace_excuse, excuse_either(seen->rate_excuse, seen->gait_excuse));
    if (!is_beyond_excuse(self) ||
        !episode_extend(&self->episode, self->since, seen->start + seen->seconds, EPISODE_GAP)) {
        return false;
    }
    describe(self, seen, out);
    return true;
}
