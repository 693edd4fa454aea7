#include "proxy/analysis/compare/player/run_key.h"

#include "proxy/analysis/tolerances.h"

/* Seconds. A moving body reports every second, and the search takes the square of the span. */
#define LONGEST_SPAN (2.0 * TOLERANCE_ANSWER)

#define USUAL_RATE 2.0F /* a Run skill of 114: it stands in for a rate that is not yet known */

enum { THERE_AND_BACK = 2 }; /* changes; a pace that needs more to explain it is simply wrong */

motion_raw run_key_toggled(motion_raw keys) {
    keys.hold = keys.hold == MOTION_HOLD_RUN ? MOTION_HOLD_NONE : MOTION_HOLD_RUN;
    return keys;
}

/* Tries the change at each tick of the span. `changed` is the body that comes nearest. */
static bool explain(const run_key_span *last, position seen, course *changed, double *after) {
    course before = *last->start;
    body_surroundings level = body_level_ground(before.body.place);
    body_settle(&before.body, &level, TOLERANCE_FIT, TOLERANCE_FIT);
    motion_raw keys = run_key_toggled(before.body.keys);
    before.body.def.run_rate = last->knows_rate ? before.body.def.run_rate : USUAL_RATE;
    float least = INFINITY;
    *changed = before;
    for (int tick = 0; tick * (double)PHYSICS_TICK < last->seconds; tick++) {
        course trial = before;
        body_set_keys(&trial.body, &keys);
        course_run(&trial, &level, last->seconds - tick * (double)PHYSICS_TICK);
        float miss = fit_miss(trial.body.place, seen);
        if (miss < least) {
            least = miss;
            *changed = trial;
            *after = tick * (double)PHYSICS_TICK;
        }
        course_run(&before, &level, PHYSICS_TICK);
    }
    /* A little slowness is more often a hitch, or something in the way. */
    float timing = vec3_length(course_drive(&before).velocity) * (float)TOLERANCE_TIMING;
    float telling = keys.hold == MOTION_HOLD_RUN ? timing + 2.0F * FIT_MATCH
                                                 : fmaxf(2.0F * timing, TOLERANCE_COAST);
    return least < 3.0F * FIT_MATCH && fit_miss(before.body.place, seen) > telling;
}

static void say(run_key_watch *self, follower *runner, bool is_back) {
    finding *out = &follower_lines(runner)->finding;
    finding_start(out, FINDING_SPEED_MISMATCH, FINDING_NOTE, runner->predictor.last.place);
    finding_cause(out, "run key");
    finding_add_seconds(out, "since", self->since);
    field_add_text(&out->tree, "slot", "run-key");
    text_printf(&out->summary,
                "The run key changed at about %.1f s, from a %s to a %s%s. Retail does not report "
                "that, so the server learns of it only with the next key.",
                self->since, self->was_run ? "run" : "walk", self->was_run ? "walk" : "run",
                is_back ? " and back" : "");
    follower_send_if(runner, true);
    *self = (run_key_watch){.kept_pace = true, .has_said = true};
}

static void suspect(run_key_watch *self, predictor *ahead, const course *changed, double time) {
    if (self->suspects++ > 0) {
        return;
    }
    self->since = time;
    self->was_run = changed->body.keys.hold != MOTION_HOLD_RUN;
    ahead->has_rival = true;
    ahead->rival = ahead->course;
    ahead->rival.body.keys = changed->body.keys;
    ahead->rival.body.motion = changed->body.motion;
    ahead->rival.body.gait = changed->body.gait;
}

static void break_into_run(course *runner, const void *unused) {
    (void)unused;
    motion_raw keys = run_key_toggled(runner->body.keys);
    body_set_keys(&runner->body, &keys);
    gait_drop_links(&runner->body.gait);
}

void run_key_follow(run_key_watch *self, follower *runner, const run_key_span *last) {
    predictor *ahead = &runner->predictor;
    course changed;
    double after = 0.0;
    self->has_said = false;
    /* A pace that is at fault says nothing of the keys. */
    bool is_sound = !line_writer_has_named(follower_lines(runner), runner->id,
                                           FINDING_SPEED_MISMATCH, FINDING_FAULT);
    if (is_sound && last->matched && self->suspects > 0) {
        say(self, runner, !ahead->rival_won);
    } else if (is_sound && last->matched) {
        self->kept_pace |= !motion_is_stationary(&last->start->body.motion) ||
                           last->start->body.motion.turn.command != MOTION_NONE;
    } else if (is_sound && self->kept_pace && self->suspects < THERE_AND_BACK &&
               last->seconds < LONGEST_SPAN && explain(last, ahead->last.place, &changed, &after)) {
        suspect(self, ahead, &changed, ahead->last.time - last->seconds + after);
        if (!last->knows_rate && !self->was_run) {
            /* No later report could bear it out, but nothing else makes a walk faster. */
            ahead->has_rival = false;
            predictor_apply(ahead, break_into_run, NULL);
            say(self, runner, false);
        }
    } else {
        *self = (run_key_watch){0};
    }
    if (last->keys && self->suspects == 1 &&
        (last->keys->hold == MOTION_HOLD_RUN) != self->was_run) {
        ahead->course = ahead->has_rival ? ahead->rival : ahead->course;
        say(self, runner, false);
    }
    if (last->keys) {
        *self = (run_key_watch){.has_said = self->has_said};
        ahead->has_rival = false;
    }
}
