#include "proxy/analysis/diff/differences/trace_path.h"

#include "physics/math/trig.h"
#include "proxy/analysis/diff/reading/limits.h"
#include "proxy/analysis/diff/route/mistakes.h"
#include "proxy/analysis/findings/flight.h"
#include "proxy/support/base/json.h"

enum { MILLIMETRES = 3 };

static const char *const body_axes[] = {"to the right", "to the left", "ahead",
                                        "behind",       "higher",      "lower"};

static void report_at_times(diff_report *out, trajectory_moment in_a, double in_b) {
    const trajectory_pose *nearest =
        trajectory_estimate_at(out->trajectories[SIDE_B], in_b).nearest;
    report_at(out, (diff_stance){in_a, NULL}, (diff_stance){{in_b, nearest->when.item}, NULL});
}

static void add_cause(diff_report *out, const char *cause) {
    if (cause != NULL) {
        json_string(&out->evidence, "cause", cause);
    }
}

/* ---- At A's poses ---- */

static void add_verdict(diff_report *out, const diff_route *way, const route_station *at,
                        route_verdict found) {
    text *words = &out->summary;
    const route_station *start = at;
    while (start > way->stations && start->pose->placed == NULL) {
        start--;
    }
    const route_station *since =
        found.since != NULL || start->pose->placed == NULL ? found.since : start;
    if (since != NULL && found.fault != ROUTE_HEIGHT) {
        text_printf(words, "in the %.2f s since %s, ", at->pose->when.t - since->pose->when.t,
                    since == found.since ? "an earlier pose" : "A's body was placed");
        json_rounded(&out->evidence, "after", at->pose->when.t - since->pose->when.t, MILLIMETRES);
    }
    if (found.fault == ROUTE_HEADING) {
        text_printf(words, "B %s %.0f degrees further %s, where %.0f are allowed",
                    found.since != NULL ? "turns" : "faces", (double)fabsf(found.turned),
                    found.turned < 0.0F ? "left" : "right", (double)found.allowed);
    } else {
        text_add(words, found.since != NULL ? "B ends up " : "B is ");
        mistakes_add_way(words, along_and_across(found.error, heading_direction(at->heading)),
                         body_axes);
        text_printf(words, ", where %.2f m is allowed", (double)found.allowed);
    }
    json_rounded(&out->evidence, "allowed", found.allowed, MILLIMETRES);
    json_rounded(&out->evidence, "heading", found.turned, 1);
    report_json_vector(&out->evidence, "apart",
                       along_and_across(found.error, heading_direction(at->heading)));
}

/* Returns whether one change to the trace explains it. A body that is stuck is for the judges. */
static bool report_parting(diff_report *out, diff_route *way, size_t index, route_verdict found,
                           size_t count) {
    const route_station at = way->stations[index];
    const position theirs = trajectory_estimate_at(way->trace, at.t).place;
    report_at_times(out, at.pose->when, at.t);
    text_add(&out->summary, "the paths first part here: ");
    add_verdict(out, way, &way->stations[index], found);
    text_printf(&out->summary, "; %zu of A's positions are off B's path", count);
    text mistake = {0};
    const char *cause = mistakes_explain(way, index, &mistake);
    if (cause != NULL) {
        text_printf(&out->summary, ". In B, %s", text_string(&mistake));
    }
    text_free(&mistake);
    add_cause(out, cause);
    json_rounded(&out->evidence, "distance", vec3_distance(at.place, at.their_place), MILLIMETRES);
    json_integer(&out->evidence, "positions", (int64_t)count);
    report_json_position(&out->evidence, "a", at.pose->place);
    report_json_position(&out->evidence, "b", theirs);
    report_difference(out, DIFFERENCE_PATH, NULL);
    return cause != NULL && strcmp(cause, "still") != 0;
}

/* ---- Between them ---- */

static bool has_action_within(const trajectory *a, double from, double to) {
    const trajectory_action *last = trajectory_action_at(a, nextafter(to, from));
    return last != NULL && last->when.t > from;
}

/* With no key changing, a body's way from one pose to the next is a line, or an arc of under half a
 * circle, and a stop. Its height is known too, unless it may have jumped. */
static bool report_detour(diff_report *out, const diff_route *way, const route_station *to) {
    const route_station *from = to - 1;
    const double begins = from->pose->when.t;
    const float length = vec3_distance(from->their_place, to->their_place);
    if (!from->is_covered || !from->is_clear ||
        has_action_within(way->a, begins, to->pose->when.t) ||
        (to->pose->when.t - begins > TRAJECTORY_LONGEST_LEG && length > TOLERANCE_COAST)) {
        return false;
    }
    const bool may_fly =
        !way->a->has_keys || trajectory_jump_near(way->a, begins, TOLERANCE_ANIMATION) != NULL;
    const float longest =
        length * (float)trig_radians(90.0) + 2.0F * (way->tolerance + TOLERANCE_COAST);
    const size_t end = trajectory_poses_until(way->trace, to->t);
    for (size_t i = trajectory_poses_until(way->trace, from->t); i < end; i++) {
        const trajectory_pose *pose = &way->trace->poses[i];
        const vec3 place = position_offset(way->a->poses->place, pose->place);
        vec3 out_from = vec3_sub(place, from->their_place);
        vec3 on_to = vec3_sub(to->their_place, place);
        out_from.z = may_fly ? 0.0F : out_from.z;
        on_to.z = may_fly ? 0.0F : on_to.z;
        if (vec3_length(out_from) + vec3_length(on_to) > longest) {
            report_at(out, (diff_stance){from->pose->when, NULL}, (diff_stance){pose->when, NULL});
            text_printf(&out->summary,
                        "between two of A's poses, %.2f m apart, B goes %.2f m away and comes back",
                        (double)length, (double)vec3_length(out_from));
            add_cause(out, "detour");
            json_rounded(&out->evidence, "distance", vec3_length(out_from), MILLIMETRES);
            report_json_position(&out->evidence, "b", pose->place);
            report_difference(out, DIFFERENCE_PATH, NULL);
            return true;
        }
    }
    return false;
}

/* Whether A stood again too soon, or too near, for its jump to have been free. */
static bool was_hindered(const trajectory *a, const trajectory_action *jump, double flight) {
    const size_t count = trajectory_poses_until(a, jump->when.t + flight - TOLERANCE_HITCH);
    const vec3 travel = position_offset(trajectory_estimate_at(a, jump->when.t).place,
                                        a->poses[count < a->pose_count ? count : count - 1].place);
    return vec3_length(travel) < vec3_length(vec3_horizontal(jump->velocity)) * flight / 2 ||
           (count > 0 && a->poses[count - 1].footing == FOOTING_GROUND &&
            a->poses[count - 1].when.t > jump->when.t + TOLERANCE_TIMING);
}

/* A client reports nothing from the air, but its launch says how high it went: the trace is looked
 * at on the way up, at the top and on the way down. Indoors a ceiling may stop it. */
static void report_jump(diff_report *out, const diff_route *way, const trajectory_action *jump) {
    const route_change plain = route_unchanged();
    const double t = lineup_time_in_b(way->lined, jump->when.t);
    const trajectory_estimate launch = trajectory_estimate_at(way->trace, t - TOLERANCE_TICK);
    const float floor = position_offset(way->a->poses->place, launch.place).z;
    const double flight = flight_seconds(jump->velocity.z, 0.0);
    if (trajectory_is_placed(way->a, jump->when.t - TOLERANCE_TIMING, jump->when.t + flight) ||
        was_hindered(way->a, jump, flight)) {
        return;
    }
    for (int quarter = 1; quarter < (cell_is_indoor(launch.place.cell) ? 2 : 4); quarter++) {
        const double after = cell_is_indoor(launch.place.cell) ? fmin(flight / 2, TOLERANCE_HITCH)
                                                               : flight * quarter / 4;
        const float height =
            (float)(jump->velocity.z * after - PHYSICS_GRAVITY * after * after / 2);
        const trajectory_estimate there = trajectory_estimate_at(way->trace, t + after);
        const float rise = position_offset(launch.place, there.place).z;
        const float beyond = route_height_beyond(way, &plain, t + after, floor + height);
        const bool has_landed =
            there.nearest->footing != FOOTING_AIR && quarter > 1 && rise > TOLERANCE_FIT;
        if (there.seconds > 0.0 && there.seconds <= 2 * DIFF_NEAREST_POSE && !has_landed &&
            fabsf(beyond) > way->tolerance + launch.speed * TOLERANCE_TICK) {
            report_at(out, stance_of(jump), (diff_stance){there.nearest->when, NULL});
            text_printf(&out->summary,
                        "%.2f s after A's jump at %.2f m/s, B is %.2f m up, and should be %.2f m",
                        after, (double)jump->velocity.z, (double)rise, (double)height);
            add_cause(out, "jump");
            json_rounded(&out->evidence, "after", after, MILLIMETRES);
            json_rounded(&out->evidence, "distance", fabsf(rise - height), MILLIMETRES);
            report_json_position(&out->evidence, "b", there.place);
            report_difference(out, DIFFERENCE_PATH, NULL);
            return;
        }
    }
}

/* Jumps and stalls are only judged from the ground, so a trace that never has any would pass. */
static void report_hovering(diff_report *out, const diff_route *way) {
    for (size_t i = 0; i < way->trace->pose_count; i++) {
        if (way->trace->poses[i].footing != FOOTING_AIR) {
            return;
        }
    }
    for (const route_station *at = way->stations; at < way->stations + way->count; at++) {
        if (at->is_covered && at->is_clear && at->pose->footing == FOOTING_GROUND &&
            trajectory_jump_near(way->a, at->pose->when.t, TOLERANCE_ANIMATION) == NULL) {
            report_at_times(out, at->pose->when, at->t);
            text_add(&out->summary, "A is on the ground here, and B never is");
            add_cause(out, "contact");
            report_difference(out, DIFFERENCE_PATH, NULL);
            return;
        }
    }
}

static void report_between(diff_report *out, const diff_route *way) {
    for (size_t i = 1; i < way->count; i++) {
        const route_station *at = &way->stations[i];
        if (at->is_covered && at->is_clear && report_detour(out, way, at)) {
            break;
        }
    }
    for (size_t i = 0; i < way->a->action_count; i++) {
        const trajectory_action *action = &way->a->actions[i];
        if (action->is_jump && action->has_velocity && action->velocity.z > 0.0F) {
            report_jump(out, way, action);
        }
    }
}

/* ---- How much of A ---- */

typedef struct coverage {
    size_t wanted, covered;
    const route_station *first_missed;
} coverage;

static bool stirs(const route_station *at) {
    return vec3_length(at->before.velocity) > TOLERANCE_ROUNDING ||
           fabsf(at->before.turning) > TOLERANCE_ROUNDING;
}

static coverage coverage_of(const diff_route *way, bool counts_rests) {
    coverage found = {0};
    for (const route_station *at = way->stations; at < way->stations + way->count; at++) {
        const bool is_at_edge =
            !at->is_covered && trajectory_estimate_at(way->trace, at->t).gap < DIFF_NEAREST_POSE;
        if (at->is_clear && !is_at_edge && (counts_rests || stirs(at))) {
            found.wanted++;
            found.covered += at->is_covered;
            found.first_missed =
                found.first_missed == NULL && !at->is_covered ? at : found.first_missed;
        }
    }
    return found;
}

/* When A's last jump comes down, on the trace's clock. */
static double last_landing(const diff_route *way) {
    for (size_t i = way->a->action_count; i-- > 0;) {
        const trajectory_action *jump = &way->a->actions[i];
        if (jump->is_jump) {
            return lineup_time_in_b(
                way->lined,
                fmin(jump->when.t + flight_seconds(jump->velocity.z, 0.0), way->a->ends));
        }
    }
    return -INFINITY;
}

static void report_coverage(diff_report *out, const diff_route *way, bool must_cover_all) {
    const trajectory *trace = way->trace;
    coverage found = coverage_of(way, must_cover_all && trace->kind == TRAJECTORY_POSE_LINES);
    found = found.wanted > 0 ? found : coverage_of(way, true);
    const trajectory_pose *last = &trace->poses[trace->pose_count - 1];
    const bool ends_in_flight =
        must_cover_all && !trace->is_fixture && last->when.t < last_landing(way) - TOLERANCE_TIMING;
    if (found.covered > 0 && !ends_in_flight &&
        (must_cover_all ? found.covered == found.wanted : 2 * found.covered >= found.wanted)) {
        return;
    }
    const route_station *missed =
        found.first_missed != NULL ? found.first_missed : &way->stations[way->count - 1];
    const char *cause = "sparse";
    report_at_times(out, missed->pose->when, missed->t);
    if (found.wanted > 0) {
        text_printf(&out->summary,
                    "B covers %zu of the %zu positions of A that count: ", found.covered,
                    found.wanted);
    }
    if (found.wanted == 0) {
        cause = "placed";
        text_add(&out->summary, "A has nothing to check: none of its positions follows from keys");
    } else if (missed->t < trace->poses->when.t) {
        cause = "starts-late";
        text_printf(&out->summary, "it starts %.2f s after this one",
                    trace->poses->when.t - missed->t);
    } else if (missed->t > last->when.t || found.first_missed == NULL) {
        cause = "cut-short";
        text_printf(&out->summary, "it ends after %.2f s, and A goes on for %.2f s more",
                    last->when.t - trace->begins,
                    fmax(way->stations[way->count - 1].t, last_landing(way)) - last->when.t);
    } else {
        text_printf(&out->summary,
                    "its nearest pose is %.2f s from this one; write at least 4 a second",
                    trajectory_estimate_at(trace, missed->t).gap);
    }
    text_add(&out->summary, must_cover_all ? "" : ". To compare a part of A, give --from and --to");
    add_cause(out, cause);
    json_integer(&out->evidence, "covered", (int64_t)found.covered);
    json_integer(&out->evidence, "positions", (int64_t)found.wanted);
    report_difference(out, DIFFERENCE_COVERAGE, NULL);
}

size_t diff_trace_path(diff_report *out, const lineup *lined, bool must_cover_all) {
    diff_route way =
        route_make(out->trajectories[SIDE_A], out->trajectories[SIDE_B], lined, out->tolerance);
    const route_change plain = route_unchanged();
    route_verdict first = {0};
    size_t parted = 0;
    size_t compared = 0;
    size_t strays = 0;
    for (size_t i = 0; i < way.count; i++) {
        route_station *at = &way.stations[i];
        route_look(&way, at, &plain);
        if (!at->is_covered || !at->is_clear) {
            continue;
        }
        compared++;
        report_error(out, at->pose->when.t, at->pose->place,
                     trajectory_estimate_at(way.trace, at->t).place);
        const route_verdict found = route_judge(&way, at, &plain);
        if (found.fault != ROUTE_KEPT && strays++ == 0) {
            first = found;
            parted = i;
        }
    }
    const bool is_explained = strays > 0 && report_parting(out, &way, parted, first, strays);
    for (size_t i = 0; strays > 0 && i < way.count; i++) {
        route_look(&way, &way.stations[i], &plain);
    }
    if (strays == 0) {
        report_hovering(out, &way);
        report_between(out, &way);
    }
    if (!is_explained) {
        report_coverage(out, &way, must_cover_all);
    }
    out->is_explained = is_explained;
    route_free(&way);
    return compared;
}
