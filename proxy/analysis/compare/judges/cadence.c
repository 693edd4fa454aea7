#include "proxy/analysis/compare/judges/cadence.h"

#include "proxy/analysis/compare/judges/span.h"
#include "proxy/game/retail/retail.h"
#include "proxy/support/base/number.h"

/* Seconds. Both allow for jitter, and the silence for one lost report too. */
#define EARLY_REPORT (0.9 * RETAIL_REPORT_INTERVAL)
#define LONGEST_SILENCE (2.05 * RETAIL_REPORT_INTERVAL)

/* Metres a second, each second, downwards, on the gentlest face that gives no footing. */
#define SLIDE_ACCELERATION 5.4

#define SAME_GRADE 0.02F /* rise over run; terrain changes in steps of 0.083 */
#define STAIR_GRADE 0.2F /* steeper may be stairs, whose every tread is a new plane */
#define GRADE_RUN 0.02F  /* metres over which a grade can be read */

#define BURST_GAP 1.0 /* seconds that end a burst */
#define FLOOD_SECONDS 2.0
#define FLOOD_RATE 3.5 /* extra reports a second */
#define FLOOD_COUNT 10.0
#define NOTE_COUNT 3.0
/* Retail repeats its keys twice when the chat bar opens, and once for each spell tried. */
#define REPEATED_KEYS_WEIGHT 0.4

#define STRAIGHT_ON 1.0F         /* degrees of turning, within which a path is its chord */
#define CELL_REPORT_DELAY 0.3F   /* seconds of travel into a cell by which retail has reported it */
#define MISSED_CELL_EPISODE 60.0 /* seconds within which another miss is the same episode */

/* A blocked body says nothing, and rightly, so only time in which it must have moved counts. */
static double seconds_moving(const cadence_report *report, double silence, vec3 moved) {
    double airborne = report->airborne;
    if (report->as_commanded) {
        return silence - airborne;
    }
    if (report->speed <= 0.0F) {
        return 0.0;
    }
    if (-moved.z > HUMAN_STEP_DOWN) {
        airborne += sqrt(2.0 * -moved.z / SLIDE_ACCELERATION);
    }
    return fmin(vec3_length(vec3_horizontal(moved)) / report->speed, silence) - airborne;
}

static void describe_silence(const cadence_watch *self, const cadence_report *report, vec3 moved,
                             finding *out) {
    double silence = report->time - self->last_time;
    double distance = vec3_length(vec3_horizontal(moved));
    finding_start(out, FINDING_CADENCE, report->excuse ? FINDING_NOTE : FINDING_FAULT,
                  self->last_place);
    finding_add_seconds(out, "since", self->last_time);
    finding_add_seconds(out, "seconds", silence);
    field_add_text(&out->tree, "pattern", "silence");
    finding_add_metres(out, "moved", distance);
    text_printf(&out->summary,
                "The client reported nothing for %.1f s while it moved %.1f m on the ground",
                silence, distance);
    if (report->excuse) {
        text_printf(&out->summary, ", but %s.", report->excuse);
    } else {
        text_add(&out->summary, ". Send AutonomousPosition a second after the last report whenever "
                                "the pose has changed.");
    }
}

static void describe_burst(const cadence_burst *burst, finding_severity severity, finding *out) {
    double seconds = burst->last - burst->since;
    finding_start(out, FINDING_CADENCE, severity, burst->place);
    finding_add_seconds(out, "since", burst->since);
    finding_add_seconds(out, "seconds", seconds);
    field_add_text(&out->tree, "pattern", severity == FINDING_FAULT ? "flood" : "extra-reports");
    field_add_integer(&out->tree, "reports", burst->count);
    text_printf(&out->summary,
                "The client sent %d reports in %.1f s with no new key, cell or slope to call for "
                "them. Retail sends one a second.",
                burst->count, seconds);
}

static void describe_missed_cell(const cadence_report *report, double since, finding *out) {
    finding_start(out, FINDING_CADENCE, FINDING_NOTE, report->place);
    finding_add_seconds(out, "since", since);
    field_add_text(&out->tree, "pattern", "missing-cell-report");
    field_add_id(&out->tree, "cell", report->place.cell);
    text_add(&out->summary, "The client was well inside cell ");
    text_add_hex(&out->summary, report->place.cell, 8);
    text_add(&out->summary, " before it said so. Retail sends AutonomousPosition on entering.");
}

/* Metres that a straight move has gone since it crossed into the outdoor cell where it ends. */
static float depth_in_cell(position place, vec3 moved) {
    vec3 back = vec3_normalize(vec3_horizontal(moved));
    float depth = vec3_length(vec3_horizontal(moved));
    float inside[] = {fmodf(place.frame.origin.x, CELL_SIZE),
                      fmodf(place.frame.origin.y, CELL_SIZE)};
    float along[] = {back.x, back.y};
    for (int axis = 0; axis < 2; axis++) {
        float from_edge = along[axis] > 0.0F ? inside[axis] : CELL_SIZE - inside[axis];
        if (from_edge < depth * fabsf(along[axis])) {
            depth = from_edge / fabsf(along[axis]);
        }
    }
    return depth;
}

static bool missed_a_cell(const cadence_watch *self, const cadence_report *report, vec3 moved) {
    position from = self->last_place;
    position to = report->place;
    return from.cell != to.cell && cell_is_outdoor(from.cell) && cell_is_outdoor(to.cell) &&
           report->as_commanded && report->airborne == 0.0 && !report->excuse &&
           fabsf(heading_difference(position_heading(to), position_heading(from))) < STRAIGHT_ON &&
           cell_outdoor_at(from.cell, from.frame.origin.x, from.frame.origin.y) == from.cell &&
           depth_in_cell(to, moved) > CELL_REPORT_DELAY * report->speed;
}

/* How far this report counts as one that retail would not have sent. A new contact plane shows as
 * a change of grade. */
static double extra_weight(cadence_watch *self, const cadence_report *report, vec3 moved) {
    float run = vec3_length(vec3_horizontal(moved));
    float grade = run > GRADE_RUN ? moved.z / run : self->last_grade;
    bool same_plane = fabsf(grade - self->last_grade) < SAME_GRADE &&
                      (fabsf(grade) < STAIR_GRADE || moved.z == 0.0F);
    self->last_grade = grade;
    if (report->time - self->last_time >= EARLY_REPORT || report->is_prompted) {
        return 0.0;
    }
    if (report->kind == REPORT_KEYS) {
        return report->repeats_keys ? REPEATED_KEYS_WEIGHT : 0.0;
    }
    bool same_cell = report->place.cell == self->last_place.cell;
    return report->kind == REPORT_POSITION && same_cell && same_plane ? 1.0 : 0.0;
}

/* True when the burst has just become a flood. */
static bool add_to_burst(cadence_burst *burst, const cadence_report *report, double weight) {
    if (burst->count++ == 0) {
        burst->since = report->time;
        burst->dense_since = report->time;
        burst->place = report->place;
    }
    if (burst->dense_weight + 1.0 < FLOOD_RATE * (report->time - burst->dense_since)) {
        burst->dense_since = report->time;
        burst->dense_weight = 0.0;
    }
    burst->last = report->time;
    burst->weight += weight;
    burst->dense_weight += weight;
    if (burst->raised || report->time - burst->dense_since < FLOOD_SECONDS ||
        burst->dense_weight < FLOOD_COUNT) {
        return false;
    }
    burst->raised = true;
    return true;
}

bool cadence_expire(cadence_watch *self, double time, finding *out) {
    if (self->burst.count == 0 || time - self->burst.last < BURST_GAP) {
        return false;
    }
    bool is_worth_a_note = !self->burst.raised && self->burst.weight >= NOTE_COUNT;
    if (is_worth_a_note) {
        describe_burst(&self->burst, FINDING_NOTE, out);
    }
    self->burst = (cadence_burst){0};
    return is_worth_a_note;
}

static bool judge_gap(cadence_watch *self, const cadence_report *report, finding *out) {
    vec3 moved = position_offset(self->last_place, report->place);
    double gap = report->time - self->last_time;
    double weight = extra_weight(self, report, moved);
    if (seconds_moving(report, gap, moved) > LONGEST_SILENCE) {
        describe_silence(self, report, moved, out);
        return episode_extend(&self->silences, self->last_time, report->time, LONGEST_SILENCE);
    }
    if (weight > 0.0 && add_to_burst(&self->burst, report, weight)) {
        describe_burst(&self->burst, FINDING_FAULT, out);
        return true;
    }
    if (!missed_a_cell(self, report, moved)) {
        return false;
    }
    describe_missed_cell(report, self->last_time, out);
    return episode_extend(&self->missed_cells, self->last_time, report->time, MISSED_CELL_EPISODE);
}

bool cadence_judge(cadence_watch *self, const cadence_report *report, finding *out) {
    bool found = self->has_last && judge_gap(self, report, out);
    self->has_last = true;
    self->last_time = report->time;
    self->last_place = report->place;
    return found;
}
