#include "proxy/analysis/compare/messages/cadence.h"

#include "physics/gait/human.h"
#include "proxy/game/retail/retail.h"

/* Seconds. The silence allows for one lost report, or for a stall that nothing foretold. */
#define EARLY_REPORT (RETAIL_REPORT_INTERVAL - TOLERANCE_TIMING)
#define LONGEST_SILENCE (RETAIL_REPORT_INTERVAL + TOLERANCE_ANSWER + TOLERANCE_TICK)

/* Metres a second, each second, downwards, on the gentlest face that gives no footing. */
#define SLIDE_ACCELERATION (PHYSICS_GRAVITY * (1.0 - PHYSICS_WALKABLE_Z * PHYSICS_WALKABLE_Z))

/* Rise over run. Terrain changes in steps of 2 m in a cell; steeper than a few of those may be
 * stairs, whose every tread is a new plane. */
#define TERRAIN_GRADE (2.0F / CELL_SIZE)
#define SAME_GRADE (TERRAIN_GRADE / 4)
#define STAIR_GRADE (TERRAIN_GRADE * 2.5F)

/* A flood is this many extra reports, over this many seconds or more, at this rate. */
#define FLOOD_COUNT (CHECK_HABIT * CHECK_HABIT + 1.0)
#define FLOOD_SECONDS (2 * RETAIL_REPORT_INTERVAL)
#define FLOOD_RATE (CHECK_HABIT + 0.5)
/* Retail repeats its keys twice when the chat bar opens, and once for each spell tried. */
#define REPEATED_KEYS_WEIGHT 0.4

/* Two reports in a row. */
typedef struct cadence_stretch {
    const sent_report *from, *to;
    const player_span *span;
    double seconds;
    vec3 moved;
    float run;          /* metres of it that are horizontal */
    bool repeats_keys;  /* `to` is a MoveToState that changes nothing */
    bool holds_keys;    /* the last MoveToState before `to` moves or turns the body */
    const char *excuse; /* a clause that turns a fault into a note, or NULL */
} cadence_stretch;

static finding *start(check_context *context, finding_severity severity,
                      const sighted_message *seen, const char *pattern) {
    finding *out = check_start(context, FINDING_CADENCE, severity, seen);
    finding_cause(out, pattern);
    field_add_text(&out->tree, "pattern", pattern);
    return out;
}

/* ---- Too few ---- */

/* A blocked body says nothing, and rightly, so only time in which it must have moved counts. */
static double seconds_moving(const cadence_stretch *along) {
    double airborne = along->span->airborne;
    if (along->span->speed <= 0.0F) {
        return along->span->as_commanded ? along->seconds - airborne : 0.0;
    }
    if (-along->moved.z > HUMAN_STEP_DOWN && !along->span->as_commanded) {
        airborne += sqrt(2.0 * -along->moved.z / SLIDE_ACCELERATION);
    }
    bool is_arc = along->span->as_commanded && along->from->report.keys.turn.command != MOTION_NONE;
    return (is_arc ? along->seconds : fmin(along->run / along->span->speed, along->seconds)) -
           airborne;
}

static void name_silence(check_context *context, const cadence_stretch *along) {
    finding *out =
        start(context, along->excuse ? FINDING_NOTE : FINDING_FAULT, &along->from->seen, "silence");
    finding_add_seconds(out, "seconds", along->seconds);
    finding_add_metres(out, "moved", along->run);
    text_printf(&out->summary,
                "The client reported nothing for %.1f s while it moved %.1f m on the ground",
                along->seconds, (double)along->run);
    if (along->excuse) {
        text_printf(&out->summary, ", but %s.", along->excuse);
    }
    check_send(context, along->excuse ? ""
                                      : ". Send AutonomousPosition a second after the last report "
                                        "whenever the pose has changed.");
}

static double late_report(const check_context *context) {
    return RETAIL_REPORT_INTERVAL + TOLERANCE_HITCH + TOLERANCE_TIMING + check_noise(context);
}

/* Counts a departure from retail, or starts again. True when it has become a habit. */
static bool is_habit(unsigned *count, bool has_departed) {
    *count = has_departed ? *count + 1 : 0;
    return *count >= CHECK_HABIT;
}

static void check_timer(cadence_state *self, check_context *context, const cadence_stretch *along) {
    bool is_slow = seconds_moving(along) > late_report(context);
    if (!along->excuse && (is_slow || along->to->report.kind == REPORT_POSITION) &&
        along->seconds > EARLY_REPORT && is_habit(&self->slow_reports, is_slow)) {
        finding *out = start(context, FINDING_NOTE, &along->from->seen, "slow-timer");
        finding_add_seconds(out, "seconds", along->seconds);
        text_printf(&out->summary, "The moving client reports its position every %.1f s. ",
                    along->seconds);
        check_send(context, "Retail does so each second, and others are corrected no more often.");
    }
}

/* The body coasts on from where its key came up, and retail's timer reports where it came to rest.
 */
static void check_stop(cadence_state *self, check_context *context, const cadence_stretch *along) {
    if (along->from->report.kind != REPORT_KEYS || along->holds_keys || along->excuse ||
        along->span->is_prompted || along->run < TOLERANCE_NUDGE || along->seconds < EARLY_REPORT ||
        context->ordered_at > along->from->seen.time - check_patience(context)) {
        return;
    }
    if (is_habit(&self->unreported_stops,
                 along->seconds > LONGEST_SILENCE + check_noise(context))) {
        finding *out = start(context, FINDING_NOTE, &along->from->seen, "unreported-stop");
        finding_add_metres(out, "moved", along->run);
        text_printf(
            &out->summary,
            "The body came to rest %.1f m past its last report, and the client did not say. ",
            (double)along->run);
        check_send(context, "Retail's timer runs on with no key held. ACE keeps the older place.");
    }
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

static void check_new_cell(check_context *context, const cadence_stretch *along) {
    position from = along->from->seen.place;
    position to = along->to->seen.place;
    float turned = heading_difference(position_heading(to), position_heading(from));
    if (from.cell == to.cell || !cell_is_outdoor(from.cell) || !cell_is_outdoor(to.cell) ||
        !along->span->as_commanded || along->span->airborne != 0.0 || along->excuse ||
        fabsf(turned) > TOLERANCE_TURN_FRAME / 2 ||
        check_has_named(context, FINDING_WRONG_CELL, FINDING_FAULT) ||
        cell_outdoor_at(from.cell, from.frame.origin.x, from.frame.origin.y) != from.cell ||
        depth_in_cell(to, along->moved) <=
            fmax((TOLERANCE_HITCH + TOLERANCE_TIMING) * along->span->speed, TOLERANCE_COAST)) {
        return;
    }
    sighted_message seen = along->to->seen;
    seen.time = along->from->seen.time;
    finding *out = start(context, FINDING_NOTE, &seen, "missing-cell-report");
    field_add_id(&out->tree, "cell", to.cell);
    text_printf(&out->summary, "The client was well inside cell %s before it said so. ",
                shown_id(to.cell).text);
    check_send(context, "Retail sends AutonomousPosition on entering.");
}

/* Where a room begins is not on the wire, but a key is seldom pressed in the tick that enters it.
 */
static void check_new_room(cadence_state *self, check_context *context,
                           const cadence_stretch *along) {
    cell_id cell = along->to->seen.place.cell;
    if (cell == along->from->seen.place.cell || cell_is_outdoor(cell) || along->excuse ||
        along->span->is_prompted || along->span->airborne != 0.0 || !along->to->report.on_ground) {
        return;
    }
    if (is_habit(&self->unreported_rooms, along->to->report.kind == REPORT_KEYS)) {
        finding *out = start(context, FINDING_NOTE, &along->to->seen, "missing-cell-report");
        field_add_id(&out->tree, "cell", cell);
        text_printf(&out->summary, "The client said nothing of cell %s until its keys changed. ",
                    shown_id(cell).text);
        check_send(context, "Retail sends AutonomousPosition on entering.");
    }
}

/* Busy keys hide that a client has no AutonomousPosition at all, so the occasions are added up. */
static void check_absence(cadence_state *self, check_context *context,
                          const cadence_stretch *along) {
    float turned = heading_difference(position_heading(along->to->seen.place),
                                      position_heading(along->from->seen.place));
    bool is_news = along->run > TOLERANCE_NUDGE || fabsf(turned) > TOLERANCE_TURN_FRAME;
    if (self->has_sent_position || along->excuse || along->span->is_prompted ||
        along->span->airborne != 0.0 || !along->to->report.on_ground || !is_news ||
        check_is_troubled(context, along->from->seen.time)) {
        return;
    }
    /* Retail sends its first as it lands in the world, so a whole capture can allow less. */
    bool was_due =
        along->from->seen.place.cell != along->to->seen.place.cell ||
        along->seconds > late_report(context) - (context->link.is_whole ? TOLERANCE_HITCH : 0.0);
    if (was_due && ++self->passed_over > (context->link.is_whole ? 1 : CHECK_HABIT) &&
        !check_has_named(context, FINDING_CADENCE, FINDING_FAULT)) {
        finding *out = start(context, FINDING_FAULT, &along->from->seen, "silence");
        finding_add_seconds(out, "seconds", along->seconds);
        finding_add_metres(out, "moved", along->run);
        check_send(context, "The client has sent no AutonomousPosition, so the server hears where "
                            "it is only when a key changes. Send one in each new cell, and a "
                            "second after the last report whenever the pose has changed.");
    }
}

/* ---- The wrong ones ---- */

static void check_heartbeat(cadence_state *self, check_context *context,
                            const cadence_stretch *along) {
    if (along->to->report.kind != REPORT_KEYS || along->excuse) {
        self->heartbeats = 0;
    } else if (along->repeats_keys && along->holds_keys && along->seconds > EARLY_REPORT &&
               along->seconds < LONGEST_SILENCE && along->span->airborne == 0.0 &&
               (along->run > TOLERANCE_NUDGE || along->span->as_commanded) &&
               is_habit(&self->heartbeats, true)) {
        finding *out = start(context, FINDING_FAULT, &along->to->seen, "state-as-heartbeat");
        finding_add_mismatch(out, "name", "MoveToState", "AutonomousPosition");
        check_send(context, "The client repeats its MoveToState where retail sends "
                            "AutonomousPosition. ACE ends any walk-to at each, sends everyone the "
                            "motion again, and never learns where the ground was.");
    }
}

static void check_repeats(cadence_state *self, check_context *context,
                          const cadence_stretch *along) {
    const client_report *from = &along->from->report;
    const client_report *to = &along->to->report;
    bool is_unmoved =
        vec3_is_zero(along->moved) && position_heading(from->place) == position_heading(to->place);
    bool is_double = from->kind == to->kind && is_unmoved && along->seconds < TOLERANCE_TICK &&
                     (to->kind != REPORT_KEYS || (along->repeats_keys && along->holds_keys));
    if (along->span->is_prompted && to->kind != REPORT_JUMP) {
        return;
    }
    if (is_double && (to->kind == REPORT_JUMP || is_habit(&self->doubles, true))) {
        finding *out = start(context, FINDING_NOTE, &along->to->seen, "doubled");
        text_printf(&out->summary, "The client sent the same %s twice. ", along->to->seen.name);
        check_send(context, "ACE acts on both, and charges a jump's stamina twice.");
    } else if (!is_double && along->from->report.kind == REPORT_KEYS && along->holds_keys &&
               !along->from->is_repeat) {
        self->doubles = 0;
    }
    if (to->kind == REPORT_POSITION && from->kind == REPORT_POSITION && !is_double &&
        is_habit(&self->idle_reports, is_unmoved && along->seconds > EARLY_REPORT)) {
        start(context, FINDING_NOTE, &along->to->seen, "idle-reports");
        check_send(context, "The client goes on reporting a pose that has not changed. Retail is "
                            "silent then. ACE relays each to everyone near.");
    }
}

/* ---- Too many ---- */

static void name_burst(check_context *context, const cadence_extras *burst,
                       finding_severity severity) {
    double seconds = burst->last - burst->first.time;
    finding *out = start(context, severity, &burst->first,
                         severity == FINDING_FAULT ? "flood" : "extra-reports");
    finding_add_seconds(out, "seconds", seconds);
    field_add_integer(&out->tree, "reports", burst->count);
    text_printf(&out->summary,
                "The client sent %d reports in %.1f s with no new key, cell or slope to call for "
                "them. ",
                burst->count, seconds);
    check_send(context, "Retail sends one a second. ACE relays each to everyone near.");
}

/* A terrain cell is two planes that meet on one diagonal or the other. A body that runs along the
 * crease crosses it again and again, at one grade. */
static bool crosses_diagonal(const cadence_stretch *along) {
    position place = along->to->seen.place;
    float x = fmodf(place.frame.origin.x, CELL_SIZE) - CELL_SIZE / 2;
    float y = fmodf(place.frame.origin.y, CELL_SIZE) - CELL_SIZE / 2;
    return cell_is_outdoor(place.cell) && along->moved.z != 0.0F &&
           (fabsf(x) < fabsf(y)) != (fabsf(x - along->moved.x) < fabsf(y - along->moved.y));
}

/* How far a report counts as one that retail would not have sent. A new contact plane shows as a
 * change of grade. One that is a second's travel on was only held up. */
static double extra_weight(cadence_state *self, const cadence_stretch *along) {
    float grade = along->run > TOLERANCE_FIT / 3 ? along->moved.z / along->run : self->grade;
    bool same_plane = fabsf(grade - self->grade) < SAME_GRADE &&
                      (fabsf(grade) < STAIR_GRADE || along->moved.z == 0.0F) &&
                      !crosses_diagonal(along);
    self->grade = grade;
    if (along->seconds >= EARLY_REPORT || along->span->is_prompted ||
        (along->span->speed > 0.0F && along->run > EARLY_REPORT * along->span->speed)) {
        return 0.0;
    }
    if (along->to->report.kind == REPORT_KEYS) {
        return along->repeats_keys ? REPEATED_KEYS_WEIGHT : 0.0;
    }
    bool same_cell = along->to->seen.place.cell == along->from->seen.place.cell;
    return along->to->report.kind == REPORT_POSITION && same_cell && same_plane ? 1.0 : 0.0;
}

static void check_burst(cadence_state *self, check_context *context, const cadence_stretch *along) {
    cadence_extras *burst = &self->burst;
    double time = along->to->seen.time;
    double weight = extra_weight(self, along);
    if (weight == 0.0) {
        return;
    }
    if (burst->count++ == 0) {
        burst->first = along->to->seen;
        burst->dense_since = time;
    }
    if (burst->dense_weight + 1.0 < FLOOD_RATE * (time - burst->dense_since)) {
        burst->dense_since = time;
        burst->dense_weight = 0.0;
    }
    burst->last = time;
    burst->weight += weight;
    burst->dense_weight += weight;
    if (!burst->is_named && time - burst->dense_since >= FLOOD_SECONDS &&
        burst->dense_weight >= FLOOD_COUNT) {
        burst->is_named = true;
        name_burst(context, burst, FINDING_FAULT);
    }
}

void cadence_end_burst(cadence_state *self, check_context *context, double time) {
    if (self->burst.count == 0 || time - self->burst.last < RETAIL_REPORT_INTERVAL) {
        return;
    }
    if (!self->burst.is_named && self->burst.weight >= CHECK_HABIT) {
        name_burst(context, &self->burst, FINDING_NOTE);
    }
    self->burst = (cadence_extras){0};
}

void cadence_check(cadence_state *self, check_context *context, size_t number, bool follows_loss) {
    cadence_stretch along = {sent_log_at(&context->log, number - 1),
                             sent_log_at(&context->log, number),
                             .span = &context->player->last_span};
    self->has_sent_position |= along.to && along.to->report.kind == REPORT_POSITION;
    if (!along.from || !along.to || !along.from->report.has_place || !along.to->report.has_place) {
        line_writer_count_check(context->out, CHECK_CADENCE, "no position came just before them");
        return;
    }
    const sent_report *keys = sent_log_before(&context->log, number, REPORT_KEYS);
    along.seconds = along.to->seen.time - along.from->seen.time;
    along.moved = position_offset(along.from->seen.place, along.to->seen.place);
    along.run = vec3_length(vec3_horizontal(along.moved));
    along.repeats_keys = along.to->is_repeat;
    along.holds_keys = keys && !sent_report_is_idle(keys);
    if (follows_loss) {
        along.excuse = "some of the client's datagrams were not seen";
    } else if (along.span->is_jump) {
        along.excuse = "it jumped, and may have found no footing for long";
    }
    line_writer_count_check(context->out, CHECK_CADENCE, follows_loss ? CHECK_LINK_TROUBLE : NULL);
    if (seconds_moving(&along) > LONGEST_SILENCE + check_noise(context)) {
        name_silence(context, &along);
    } else {
        check_timer(self, context, &along);
        check_new_cell(context, &along);
        check_new_room(self, context, &along);
    }
    check_absence(self, context, &along);
    check_stop(self, context, &along);
    check_heartbeat(self, context, &along);
    check_repeats(self, context, &along);
    check_burst(self, context, &along);
}
