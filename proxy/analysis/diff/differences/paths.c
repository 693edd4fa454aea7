#include "proxy/analysis/diff/differences/paths.h"

#include "physics/gait/human.h"
#include "physics/math/trig.h"
#include "proxy/analysis/diff/reading/limits.h"
#include "proxy/analysis/findings/flight.h"
#include "proxy/support/base/json.h"

#define PARTED_HEADING (2 * TOLERANCE_TURN_FRAME) /* degrees, before any allowance for timing */
#define SAME_START HUMAN_RADIUS /* metres within which two legs begin on the same ground */

/* How far a body can be from the line between two poses, as a share of its travel to the nearer. */
#define STRAIGHT_SLACK 0.3F
#define CURVED_SLACK 1.5F

/* A stop, or a landing's skid, goes on for up to this many seconds. A leg that begins within it on
 * one side alone has more travel. */
#define SETTLING_SECONDS (TOLERANCE_ANSWER + TOLERANCE_LINK)

/* Seconds by which another player is shown late: a relay's delay, and a glide to each position. */
#define OBSERVER_LAG (TOLERANCE_ANSWER + TOLERANCE_HITCH)

enum { MILLIMETRES = 3 };

/* One side of a leg. */
typedef struct track {
    const trajectory *body;
    const trajectory_action *action;
    position start;
    double seconds;
    float tolerance;
} track;

/* A track at one moment. */
typedef struct glimpse {
    trajectory_estimate estimate;
    vec3 travel; /* in the axes of the start: x right, y forward */
    float turned;
    float speed;
    float slack; /* seconds of travel by which `travel` may be wrong */
} glimpse;

static float speed_around(const track *side, double t) {
    const double from = fmax(t - TOLERANCE_HITCH, side->action->when.t);
    const vec3 way = position_offset(trajectory_estimate_at(side->body, from).place,
                                     trajectory_estimate_at(side->body, t + TOLERANCE_HITCH).place);
    return vec3_length(way) / (float)(t + TOLERANCE_HITCH - from);
}

static glimpse glimpse_at(const track *side, double after) {
    const double t = side->action->when.t + after;
    const trajectory_action *held = trajectory_action_at(side->body, t);
    glimpse seen = {.estimate = trajectory_estimate_at(side->body, t),
                    .speed = speed_around(side, t)};
    seen.travel = along_and_across(position_offset(side->start, seen.estimate.place),
                                   heading_direction(position_heading(side->start)));
    seen.turned =
        heading_difference(position_heading(seen.estimate.place), position_heading(side->start));
    const bool is_straight =
        action_travels(held) && !action_turns(held) &&
        seen.estimate.nearest->footing == FOOTING_GROUND &&
        trajectory_jump_near(side->body, t, TOLERANCE_ANIMATION + TOLERANCE_ANSWER) == NULL;
    seen.slack = (is_straight ? STRAIGHT_SLACK : CURVED_SLACK) * (float)seen.estimate.gap;
    return seen;
}

/* Whether one side began the leg while still slowing or speeding up, and the other did not. */
static bool is_unsettled(const track sides[SIDE_COUNT]) {
    double waits[SIDE_COUNT];
    for (size_t i = 0; i < SIDE_COUNT; i++) {
        const trajectory_action *action = sides[i].action;
        waits[i] = action > sides[i].body->actions ? action->when.t - action[-1].when.t : INFINITY;
        waits[i] = fmin(waits[i], SETTLING_SECONDS);
    }
    return fabs(waits[SIDE_A] - waits[SIDE_B]) > TOLERANCE_TIMING;
}

static float turn_rate(const track *side, double after) {
    const trajectory_action *held = trajectory_action_at(side->body, side->action->when.t + after);
    const trajectory_action *before = side->action > side->body->actions ? side->action - 1 : held;
    float factor = 0.0F;
    const trajectory_action *const candidates[] = {before, side->action, held};
    for (size_t i = 0; i < 3; i++) {
        factor = action_turns(candidates[i]) ? fmaxf(factor, fabsf(candidates[i]->state.turn.speed))
                                             : factor;
    }
    return (float)trig_degrees(HUMAN_TURN_RATE) * factor;
}

typedef struct parting {
    double after; /* seconds into the leg; infinite for none */
    glimpse seen[SIDE_COUNT];
    vec3 apart; /* B from A */
    float turned_apart;
} parting;

static bool parts_at(const track sides[SIDE_COUNT], double after, parting *out) {
    const glimpse a = glimpse_at(&sides[SIDE_A], after);
    const glimpse b = glimpse_at(&sides[SIDE_B], after);
    const float gap = (float)(a.estimate.gap + b.estimate.gap);
    const bool is_fresh = gap < TOLERANCE_TIMING;
    const bool on_same_ground =
        is_fresh && a.estimate.nearest->footing == FOOTING_GROUND &&
        b.estimate.nearest->footing == FOOTING_GROUND &&
        vec3_length(position_offset(sides[SIDE_A].start, sides[SIDE_B].start)) < SAME_START;
    vec3 apart = vec3_sub(b.travel, a.travel);
    apart.z = on_same_ground && fabsf(apart.z) > SAME_START ? apart.z : 0.0F;
    const float speed = fmaxf(fmaxf(a.speed, b.speed), fmaxf(a.estimate.speed, b.estimate.speed));
    const float tolerance = sides->tolerance + (float)TOLERANCE_TIMING * fmaxf(a.speed, b.speed) +
                            speed * (a.slack + b.slack) +
                            (is_unsettled(sides) ? TOLERANCE_COAST : 0.0F);
    const float rate = fmaxf(turn_rate(&sides[SIDE_A], after), turn_rate(&sides[SIDE_B], after));
    const float turned_apart = heading_difference(b.turned, a.turned);
    const bool headings_part =
        is_fresh && sides[SIDE_A].body->has_headings && sides[SIDE_B].body->has_headings &&
        fabsf(turned_apart) > PARTED_HEADING + rate * ((float)TOLERANCE_TIMING + gap);
    if (!(vec3_length(apart) > tolerance) && !headings_part) {
        return false;
    }
    *out = (parting){after, {a, b}, apart, turned_apart};
    return true;
}

static void find_parting(const track sides[SIDE_COUNT], const track *own, parting *first) {
    const double start = own->action->when.t;
    for (size_t i = trajectory_poses_until(own->body, start); i < own->body->pose_count; i++) {
        const double after = own->body->poses[i].when.t - start;
        if (after > own->seconds || after >= first->after || parts_at(sides, after, first)) {
            return;
        }
    }
}

/* One item of a list, unless it rounds to nothing. `start` is where the list began. */
static void add_metres(text *out, size_t start, float metres, const char *more, const char *less) {
    if (fabsf(metres) >= 0.005F) {
        text_add(out, out->size > start ? ", " : "");
        text_add_fixed(out, fabsf(metres), 2);
        text_printf(out, " m %s", metres < 0.0F ? less : more);
    }
}

static void report_parting(diff_report *out, const parting *first) {
    text *words = &out->summary;
    text_add(words, "the paths part ");
    text_add_fixed(words, first->after, 2);
    text_add(words, " s after this: B is ");
    const size_t start = words->size;
    add_metres(words, start, first->apart.y, "ahead", "behind");
    add_metres(words, start, first->apart.x, "to the right", "to the left");
    add_metres(words, start, first->apart.z, "higher", "lower");
    if (fabsf(first->turned_apart) > PARTED_HEADING && out->trajectories[SIDE_B]->has_headings) {
        text_printf(words, "%sturned %d degrees further %s", words->size > start ? ", " : "",
                    (int)fabsf(first->turned_apart), first->turned_apart < 0.0F ? "left" : "right");
    }
    json_rounded(&out->evidence, "after", first->after, MILLIMETRES);
    json_rounded(&out->evidence, "distance", vec3_length(first->apart), MILLIMETRES);
    report_json_vector(&out->evidence, "apart", first->apart);
    json_rounded(&out->evidence, "heading", first->turned_apart, 1);
    report_json_position(&out->evidence, "a", first->seen[SIDE_A].estimate.place);
    report_json_position(&out->evidence, "b", first->seen[SIDE_B].estimate.place);
    report_difference(out, DIFFERENCE_PATH, NULL);
}

/* At the poses of the side that has fewer. */
static void plot_leg(diff_report *out, const track sides[SIDE_COUNT]) {
    const track *own = &sides[sides[SIDE_B].body->pose_count < sides[SIDE_A].body->pose_count];
    const double start = own->action->when.t;
    const size_t end = trajectory_poses_until(own->body, start + own->seconds);
    for (size_t i = trajectory_poses_until(own->body, start); i < end; i++) {
        const double after = own->body->poses[i].when.t - start;
        const glimpse a = glimpse_at(&sides[SIDE_A], after);
        const glimpse b = glimpse_at(&sides[SIDE_B], after);
        report_apart(out, sides[SIDE_A].action->when.t + after, vec3_sub(b.travel, a.travel),
                     heading_difference(b.turned, a.turned));
    }
}

void diff_leg_paths(diff_report *out, lineup_leg along) {
    track sides[SIDE_COUNT];
    for (size_t i = 0; i < SIDE_COUNT; i++) {
        const trajectory *body = out->trajectories[i];
        const trajectory_action *action = i == SIDE_A ? along.pair->a : along.pair->b;
        if (body->pose_count == 0 ||
            trajectory_estimate_at(body, action->when.t).gap > TOLERANCE_TIMING) {
            return; /* where it began is not known */
        }
        const double last = body->poses[body->pose_count - 1].when.t;
        along.seconds = fmin(along.seconds, last - action->when.t + TOLERANCE_TIMING / 2.0);
        sides[i] = (track){body, action, trajectory_estimate_at(body, action->when.t).place, 0.0,
                           out->tolerance};
    }
    for (size_t i = 0; i < SIDE_COUNT; i++) {
        sides[i].seconds = along.seconds;
        if (!sides[i].body->has_headings) {
            sides[i].start.frame.rotation = sides[1 - i].start.frame.rotation;
        }
    }
    if (out->keeps_marks) {
        plot_leg(out, sides);
    }
    parting first = {.after = INFINITY};
    for (size_t i = 0; i < SIDE_COUNT; i++) {
        /* A trace has a pose for each of a recording's, and the reverse would only be a guess. */
        if (!trajectory_is_trace(sides[i].body) || trajectory_is_trace(sides[1 - i].body)) {
            find_parting(sides, &sides[i], &first);
        }
    }
    if (first.after <= along.seconds) {
        report_parting(out, &first);
    }
}

/* ---- One body ---- */

/* Metres from the pose to the other side's path around `t`, beyond what sparse poses excuse. */
static float stray(const trajectory *own, const trajectory_pose *pose, const trajectory *other,
                   double t) {
    const double lag = own->kind == TRAJECTORY_OBSERVED || other->kind == TRAJECTORY_OBSERVED
                           ? OBSERVER_LAG
                           : 2 * TOLERANCE_TIMING;
    const trajectory_estimate there = trajectory_estimate_at(other, t);
    return trajectory_distance_to_path(other, pose->place, t - lag, t + lag) -
           STRAIGHT_SLACK * there.speed * (float)there.gap;
}

static void report_stray(diff_report *out, size_t checked, const trajectory_pose *pose, double t,
                         size_t count) {
    const trajectory_estimate there = trajectory_estimate_at(out->trajectories[1 - checked], t);
    diff_stance stances[SIDE_COUNT];
    position places[SIDE_COUNT];
    stances[checked] = (diff_stance){pose->when, NULL};
    stances[1 - checked] = (diff_stance){{t, there.nearest->when.item}, NULL};
    places[checked] = pose->place;
    places[1 - checked] = there.place;
    const vec3 apart = position_offset(places[SIDE_A], places[SIDE_B]);
    report_at(out, stances[SIDE_A], stances[SIDE_B]);
    text_printf(&out->summary,
                "the paths first part here, by %.2f m; %zu of %c's positions are off %c's path",
                (double)vec3_length(apart), count, (int)('A' + checked), (int)('B' - checked));
    json_rounded(&out->evidence, "distance", vec3_length(apart), MILLIMETRES);
    json_integer(&out->evidence, "positions", (int64_t)count);
    report_json_position(&out->evidence, "a", places[SIDE_A]);
    report_json_position(&out->evidence, "b", places[SIDE_B]);
    report_difference(out, DIFFERENCE_PATH, NULL);
}

size_t diff_same_path(diff_report *out, const lineup *lined, size_t checked) {
    const trajectory *own = out->trajectories[checked];
    const trajectory *other = out->trajectories[1 - checked];
    const trajectory_pose *first = NULL;
    double first_t = 0.0;
    size_t compared = 0;
    size_t strays = 0;
    for (size_t i = 0; i < own->pose_count && other->pose_count > 0; i++) {
        const trajectory_pose *pose = &own->poses[i];
        const double t =
            (checked == SIDE_A ? lineup_time_in_b : lineup_time_in_a)(lined, pose->when.t);
        if (t < other->poses[0].when.t || t > other->ends ||
            (trajectory_is_trace(other) && trajectory_estimate_at(other, t).gap > OBSERVER_LAG)) {
            continue;
        }
        compared++;
        const position places[] = {pose->place, trajectory_estimate_at(other, t).place};
        report_error(out, checked == SIDE_A ? pose->when.t : t, places[checked],
                     places[1 - checked]);
        if (stray(own, pose, other, t) > out->tolerance && strays++ == 0) {
            first = pose;
            first_t = t;
        }
    }
    if (first != NULL) {
        report_stray(out, checked, first, first_t, strays);
    }
    return compared;
}
