#include "proxy/analysis/diff/diff.h"

#include "proxy/analysis/diff/differences/actions.h"
#include "proxy/analysis/diff/differences/cadence.h"
#include "proxy/analysis/diff/differences/paths.h"
#include "proxy/analysis/diff/differences/trace_path.h"
#include "proxy/analysis/diff/judges/judges.h"
#include "proxy/analysis/diff/report/feed.h"
#include "proxy/support/base/json.h"

/* An action this near the end of the other file may have been cut off. */
#define EDGE_SECONDS (TOLERANCE_TIMING / 2)

/* Seconds within which two findings of a kind are the same one: a report on either side. */
#define SAME_EPISODE (2 * TOLERANCE_ANSWER)

/* Two people do not use things equally often; a client that floods does far more than that. */
enum { REPEAT_RATIO = 2, REPEAT_MARGIN = 10 };

typedef struct diff {
    const diff_settings *settings;
    diff_side *sides;
    const trajectory *a;
    const trajectory *b;
    lineup lined;
    diff_report out;
    field_tree trees[SIDE_COUNT];

    size_t matched;
    size_t changes;             /* of those, the ones that are no repeat in A */
    size_t outside;             /* actions at times that the other file does not cover */
    size_t missed;              /* of those, the changes in A */
    size_t repeats[SIDE_COUNT]; /* within the time that both cover */
    size_t positions;           /* that were set beside the other side's path */
    size_t jumps;               /* in a trace, that were judged */
    bool is_replay;             /* B is a trace that was made from the inputs of A */
    judge_sweep_totals sweeps;
} diff;

static bool are_clients(const diff *self) {
    return self->a->kind == TRAJECTORY_CLIENT && self->b->kind == TRAJECTORY_CLIENT;
}

static bool is_observed(const diff *self) {
    return self->a->kind == TRAJECTORY_OBSERVED || self->b->kind == TRAJECTORY_OBSERVED;
}

static bool is_alone(const diff *self) {
    return self->sides[SIDE_A].path == NULL;
}

static bool is_lined_up(const diff *self) {
    return self->lined.anchor_count > 0;
}

/* Whether the other file was recording when this action came. */
static bool is_covered(const diff *self, const lineup_pair *lone) {
    if (!is_lined_up(self)) {
        return true;
    }
    const trajectory *other = lone->a != NULL ? self->b : self->a;
    const double t = lone->a != NULL ? lineup_time_in_b(&self->lined, lone->a->when.t)
                                     : lineup_time_in_a(&self->lined, lone->b->when.t);
    /* An observer is told nothing of a body that is out of its sight. */
    const bool has_seen = other->kind != TRAJECTORY_OBSERVED ||
                          (other->pose_count > 0 && t >= other->poses[0].when.t - EDGE_SECONDS);
    return has_seen && t > other->begins + EDGE_SECONDS && t < other->ends - EDGE_SECONDS;
}

static void compare_lone(diff *self, const lineup_pair *pair) {
    const trajectory_action *action = pair->a != NULL ? pair->a : pair->b;
    if (!is_covered(self, pair)) {
        self->outside++;
        self->missed += pair->a != NULL && !action->is_repeat;
    } else if (action->is_repeat) {
        self->repeats[pair->a != NULL ? SIDE_A : SIDE_B]++;
    } else {
        diff_lone_action(&self->out, pair);
    }
}

/* A leg ends with the next pair, or with a change that one side makes alone: the paths are then
 * bound to part, and that has been reported as what it is. */
static lineup_leg leg_from(const diff *self, const lineup_pair *pair) {
    double seconds = fmin(self->a->ends - pair->a->when.t, self->b->ends - pair->b->when.t);
    const lineup_pair *end = self->lined.pairs + self->lined.pair_count;
    for (const lineup_pair *next = pair + 1; next < end; next++) {
        const bool is_paired = next->kind != PAIR_ALONE;
        if (next->a != NULL && (is_paired || !next->a->is_repeat)) {
            seconds = fmin(seconds, next->a->when.t - pair->a->when.t);
        }
        if (next->b != NULL && (is_paired || !next->b->is_repeat)) {
            seconds = fmin(seconds, next->b->when.t - pair->b->when.t);
        }
        if (is_paired) {
            break;
        }
    }
    return (lineup_leg){pair, seconds + EDGE_SECONDS};
}

static void compare_matched(diff *self, const lineup_pair *pair) {
    self->matched++;
    self->changes += !pair->a->is_repeat;
    self->repeats[SIDE_A] += pair->a->is_repeat;
    self->repeats[SIDE_B] += pair->b->is_repeat;
    report_match(&self->out);
    if (pair->kind == PAIR_SWAPPED) {
        diff_swap(&self->out, pair);
        return;
    }
    if (pair->a->is_jump == pair->b->is_jump && are_clients(self)) {
        diff_messages(&self->out, self->settings->layouts, pair, self->trees);
    } else if (pair->a->is_jump == pair->b->is_jump) {
        diff_motions(&self->out, pair);
    }
    if (are_clients(self)) {
        diff_leg_cadence(&self->out, leg_from(self, pair));
    }
    if (!is_observed(self) && !self->is_replay) {
        diff_leg_paths(&self->out, leg_from(self, pair));
    }
}

static void compare_repeats(diff *self) {
    const size_t a = self->repeats[SIDE_A];
    const size_t b = self->repeats[SIDE_B];
    if (are_clients(self) &&
        (a > REPEAT_RATIO * b + REPEAT_MARGIN || b > REPEAT_RATIO * a + REPEAT_MARGIN)) {
        report_at(&self->out, (diff_stance){0}, (diff_stance){0});
        text_printf(&self->out.summary,
                    "A sends %zu MoveToState messages that change nothing, and B sends %zu", a, b);
        json_integer(&self->out.evidence, "repeats_in_a", (int64_t)a);
        json_integer(&self->out.evidence, "repeats_in_b", (int64_t)b);
        report_difference(&self->out, DIFFERENCE_CADENCE, "MoveToState");
    }
}

/* Nobody presses the same keys at the same ticks twice, but an engine that plays them does. */
static bool has_same_timing(const lineup *lined) {
    const lineup_anchor *first = lined->anchors;
    for (size_t i = 1; i < lined->anchor_count; i++) {
        if (fabs(first[i].b - first[i].a - (first->b - first->a)) > TOLERANCE_TICK) {
            return false;
        }
    }
    return lined->anchor_count > 1 ||
           (lined->anchor_count == 1 && fabs(first->b - first->a) < TOLERANCE_TICK);
}

static void report_little(diff *self, const char *cause) {
    report_at(&self->out, (diff_stance){0}, (diff_stance){0});
    json_string(&self->out.evidence, "cause", cause);
    report_difference(&self->out, DIFFERENCE_COVERAGE, NULL);
}

static bool have_poses(const diff *self) {
    return self->a->pose_count > 0 && self->b->pose_count > 0;
}

static void compare_by_inputs(diff *self) {
    lineup_by_inputs(&self->lined, self->a, self->b);
    self->is_replay =
        trajectory_is_trace(self->b) && have_poses(self) && has_same_timing(&self->lined);
    if (self->a->is_fixture && trajectory_is_trace(self->b) && have_poses(self) &&
        is_lined_up(self)) {
        self->is_replay = true;
        self->lined.anchor_count = 1;
    }
    for (size_t i = 0; i < self->lined.pair_count; i++) {
        const lineup_pair *pair = &self->lined.pairs[i];
        report_at(&self->out, stance_of(pair->a), stance_of(pair->b));
        (pair->kind == PAIR_ALONE ? compare_lone : compare_matched)(self, pair);
    }
    compare_repeats(self);
    if (self->is_replay) {
        self->positions = diff_trace_path(&self->out, &self->lined, trajectory_is_trace(self->a));
        return;
    }
    if (self->missed > self->changes) {
        text_printf(&self->out.summary,
                    "B was not recording for %zu of A's %zu changes. To compare a part of A, give "
                    "--from and --to",
                    self->missed, self->missed + self->changes);
        report_little(self, "partial");
    }
    if (is_observed(self) && is_lined_up(self)) {
        const size_t sparser = self->b->kind == TRAJECTORY_OBSERVED ? SIDE_B : SIDE_A;
        self->positions = diff_same_path(&self->out, &self->lined, sparser);
    }
}

static void swap_anchors(lineup *lined) {
    for (size_t i = 0; i < lined->anchor_count; i++) {
        lined->anchors[i] = (lineup_anchor){lined->anchors[i].b, lined->anchors[i].a};
    }
}

/* A trace that begins with A's own clock is held to it: an engine that is late is not in step. */
static bool shares_clock(const diff *self) {
    const double begins = self->b->begins;
    return trajectory_is_trace(self->a) && self->b->kind == TRAJECTORY_POSE_LINES &&
           (self->a->is_fixture ? begins > -TOLERANCE_TIMING && begins <= self->a->ends
                                : fabs(begins - self->a->begins) < TOLERANCE_TIMING);
}

/* A recording's poses are checked against a trace that is laid over them, whichever side it is. */
static void compare_by_place(diff *self) {
    if (!have_poses(self)) {
        return;
    }
    if (!trajectory_is_trace(self->b) ||
        (self->b->is_fixture && trajectory_is_trace(self->a) && !self->a->is_fixture)) {
        lineup_by_place(&self->lined, self->b, self->a);
        swap_anchors(&self->lined);
        self->positions = is_lined_up(self) ? diff_same_path(&self->out, &self->lined, SIDE_B) : 0;
        return;
    }
    self->is_replay = self->a->is_fixture || shares_clock(self);
    if (!shares_clock(self)) {
        lineup_by_place(&self->lined, self->a, self->b);
    }
    if (self->is_replay && !is_lined_up(self)) {
        lineup_add_anchor(&self->lined,
                          (lineup_anchor){0.0, shares_clock(self) ? 0.0 : self->b->begins});
    }
    if (is_lined_up(self)) {
        self->positions = diff_trace_path(&self->out, &self->lined, self->is_replay);
    }
}

static bool lacks_inputs(const trajectory *body) {
    return body->kind != TRAJECTORY_CLIENT && !body->has_keys;
}

static void compare(diff *self) {
    const bool by_place = lacks_inputs(self->a) || lacks_inputs(self->b);
    (by_place ? compare_by_place : compare_by_inputs)(self);
    text *words = &self->out.summary;
    if (!is_lined_up(self)) {
        text_add(words, by_place ? "they could not be lined up: one has no inputs, and they are "
                                   "never in the same place"
                                 : "they could not be lined up: they have no input in common");
        if (have_poses(self)) {
            text_printf(
                words, ". B begins %.2f m from where A does",
                (double)vec3_length(position_offset(self->a->poses->place, self->b->poses->place)));
        }
        text_add(words,
                 trajectory_is_trace(self->b) ? ". To judge a trace by itself, give no A" : "");
        report_little(self, "not-lined-up");
    } else if (by_place && self->positions == 0 && self->out.difference_count == 0) {
        text_add(words, "they have no position at the same time");
        report_little(self, "partial");
    }
}

static void judge_trace(diff *self, size_t which) {
    diff_side *file = &self->sides[which];
    for (size_t i = 0; file->is_trace && i < file->trajectory_count; i++) {
        const trajectory *body = file->trajectories[i];
        const bool is_wanted =
            self->settings->wishes.object == 0 || body == self->out.trajectories[which];
        if (body->pose_count == 0 || !is_wanted) {
            continue;
        }
        if (body == self->b && self->out.is_explained) {
            continue; /* what its judges would find follows from that */
        }
        const bool has_reference = body == self->b && is_lined_up(self);
        world_map *world = self->settings->world;
        const judge_case trace = {.file = file,
                                  .body = body,
                                  .reference = has_reference ? self->a : NULL,
                                  .lined = &self->lined,
                                  .world = world,
                                  .tolerance = self->settings->tolerance,
                                  .mover = judge_mover(world, body)};
        self->jumps += judge_flights(&trace) * (which == SIDE_B);
        judge_stalls(&trace);
        if (which == SIDE_B && trace.world != NULL) {
            replay_sweeps(&trace, &self->out, &self->sweeps);
        }
    }
}

static bool is_shared(const diff *self, const side_finding *found) {
    const diff_side *reference = &self->sides[SIDE_A];
    if (!is_lined_up(self)) {
        return false;
    }
    const double since = lineup_time_in_a(&self->lined, found->since);
    for (size_t i = 0; i < reference->finding_count; i++) {
        const side_finding *other = &reference->findings[i];
        const bool same_body = found->body == self->b ? other->body == self->a
                                                      : other->body->object == found->body->object;
        if (same_body && fabs(other->since - since) < SAME_EPISODE &&
            strcmp(other->kind, found->kind) == 0) {
            return true;
        }
    }
    return false;
}

/* Of a recording, faults and `blocked` are told: its other notes are for `compare`. What two files
 * of the same sort share is no difference between them. */
static void report_findings(diff *self) {
    const diff_side *candidate = &self->sides[SIDE_B];
    const bool are_alike = candidate->is_trace == self->sides[SIDE_A].is_trace;
    for (size_t i = 0; i < candidate->finding_count; i++) {
        const side_finding *found = &candidate->findings[i];
        const bool is_telling = found->is_fault || strcmp(found->kind, "blocked") == 0;
        if (!candidate->is_trace && (found->body != self->b || !is_telling)) {
            continue;
        }
        const bool shared = is_shared(self, found);
        if (!(shared && (are_alike || found->is_explained))) {
            report_finding(&self->out, found, shared);
        }
    }
}

static void add_count(text *json, text *words, const char *key, size_t count, const char *phrase) {
    json_integer(json, key, (int64_t)count);
    if (count > 0) {
        text_printf(words, " %s: %zu.", phrase, count);
    }
}

static bool shows_only_jumps(const diff *self) {
    return is_alone(self) && self->b->kind == TRAJECTORY_POSE_LINES &&
           !(self->b->has_keys && self->b->has_headings);
}

static void add_caveats(const diff *self, text *words) {
    if (shows_only_jumps(self)) {
        text_add(words, self->jumps > 0 ? " Only its jumps were judged"
                                        : " It has no jump, so nothing was judged");
        text_add(words, ": travel on the ground needs an A, or keys and headings in the trace.");
    }
    if (self->positions > 0 && trajectory_is_trace(self->b) && !self->b->has_headings) {
        text_add(words, " B has no headings, so they were not compared.");
    }
    if (self->is_replay && self->a->is_fixture && !self->out.is_explained &&
        self->lined.anchors->b != self->lined.anchors->a && !self->b->has_keys) {
        text_printf(words, " B's clock was taken to be %.2f s on.", self->lined.anchors->b);
    }
    if (self->b->kind == TRAJECTORY_RESOLVE_LOG && self->settings->world == NULL) {
        text_add(words, " With --dat, each sweep is run again.");
    }
    if (self->out.hidden_count > 0) {
        text_printf(words, " --all shows the %zu that repeat earlier ones.",
                    self->out.hidden_count);
    }
}

static void summarise(diff *self, diff_outcome *outcome) {
    text json = {0};
    text *words = &outcome->summary;
    json_open_line(&json, "summary");
    for (size_t i = is_alone(self) ? SIDE_B : SIDE_A; i < SIDE_COUNT; i++) {
        json_open(&json, i == SIDE_A ? "a" : "b", '{');
        text_add(words, i == SIDE_A ? "A is " : is_alone(self) ? "B is " : ", and B is ");
        report_add_trajectory(&json, words, &self->sides[i], self->out.trajectories[i]);
        text_add_char(&json, '}');
    }
    text_add_char(words, '.');
    json_bool(&json, "lined_up", is_lined_up(self));
    add_count(&json, words, "matched", self->matched, "Actions matched");
    add_count(&json, words, "outside", self->outside, "Outside the other file's time");
    add_count(&json, words, "positions", self->positions, "Positions compared");
    size_t placed = 0;
    for (size_t i = 0;
         trajectory_is_trace(self->b) && self->positions > 0 && i < self->a->pose_count; i++) {
        placed += self->a->poses[i].placed != NULL;
    }
    add_count(&json, words, "placed", placed, "Not compared, since no input leads to them");
    add_count(&json, words, "jumps", self->jumps, "Jumps judged");
    add_count(&json, words, "sweeps_run", self->sweeps.replayed, "Sweeps run again");
    add_count(&json, words, "sweeps_differing", self->sweeps.differing, "Ending elsewhere");
    add_count(&json, words, "sweeps_not_run", self->sweeps.sweeps - self->sweeps.replayed,
              "Sweeps in cells that the game data lacks");
    add_count(&json, words, "findings", self->out.finding_count, "Findings");
    add_count(&json, words, "differences", self->out.difference_count, "Differences");
    outcome->differs = self->out.difference_count + self->out.finding_count > 0;
    outcome->is_unjudged = !outcome->differs && shows_only_jumps(self) && self->jumps == 0;
    if (!outcome->differs && !outcome->is_unjudged) {
        text_add(words, is_alone(self) ? " Nothing was found." : " No difference was found.");
    }
    add_caveats(self, words);
    text_add(&json, "}\n");
    if (self->settings->as_json && self->settings->shows_all) {
        self->settings->out.write(self->settings->out.context, json.bytes, json.size);
    }
    text_free(&json);
}

static bool cut_reference(diff_side *file, const diff_settings *settings, failure *why) {
    if (settings->from == 0.0 && settings->to == 0.0) {
        return true;
    }
    size_t left = 0;
    for (size_t i = 0; i < file->trajectory_count; i++) {
        trajectory_cut(file->trajectories[i], settings->from,
                       settings->to > 0.0 ? settings->to : INFINITY);
        left += file->trajectories[i]->pose_count;
    }
    return left > 0 || fail(why, "%s has no position between --from and --to", side_name(file));
}

bool diff_sides(diff_side sides[SIDE_COUNT], const diff_settings *settings, diff_outcome *outcome,
                failure *why) {
    diff self = {.settings = settings,
                 .sides = sides,
                 .out = {.out = settings->out,
                         .as_json = settings->as_json,
                         .shows_all = settings->shows_all,
                         .lined = &self.lined,
                         .tolerance = settings->tolerance,
                         .keeps_marks = settings->page.accept != NULL}};
    if (!cut_reference(&sides[SIDE_A], settings, why) ||
        !choose_trajectories(sides, &settings->wishes, self.out.trajectories, why)) {
        return false;
    }
    self.a = self.out.trajectories[SIDE_A];
    self.b = self.out.trajectories[SIDE_B];
    if (!is_alone(&self)) {
        compare(&self);
    }
    judge_trace(&self, SIDE_A);
    judge_trace(&self, SIDE_B);
    report_findings(&self);
    summarise(&self, outcome);
    if (self.out.keeps_marks) {
        feed_page(&self.out, sides, settings->layouts, settings->page);
    }

    lineup_free(&self.lined);
    report_free(&self.out);
    field_tree_free(&self.trees[SIDE_A]);
    field_tree_free(&self.trees[SIDE_B]);
    return true;
}
