#include "proxy/analysis/compare/messages/footing.h"

#include "physics/math/trig.h"
#include "physics/world/world.h"

#define WIDEST_ROOM 20.0F /* metres each way: two of a dungeon's. A corridor may be longer. */

/* ---- Cells and rotations ---- */

bool footing_is_in_outdoor_cell(position place) {
    vec3 at = place.frame.origin;
    int index = cell_index(place.cell) - 1;
    int column = index / CELLS_PER_SIDE;
    float east = at.x - ((float)column + 0.5F) * CELL_SIZE;
    float north = at.y - ((float)(index % CELLS_PER_SIDE) + 0.5F) * CELL_SIZE;
    return fmaxf(fabsf(east), fabsf(north)) < CELL_SIZE / 2.0F + TOLERANCE_NUDGE;
}

/* The room that holds a body is the one with its lower sphere's centre in it. */
static bool is_in_room(const world_cell *room, vec3 feet) {
    static const vec3 ways[] = {{0, 0, 0}, {1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}};
    vec3 centre = vec3_add(feet, (vec3){0, 0, TOLERANCE_NUDGE});
    for (size_t i = 0; i < sizeof ways / sizeof *ways; i++) {
        if (world_cell_contains(room, vec3_add(centre, vec3_scale(ways[i], TOLERANCE_COAST)))) {
            return true;
        }
    }
    return false;
}

/* Without its game data, a room shows only by its size. A dungeon's are 10 m square. */
static void check_room_size(footing_watch *self, check_context *context, const sent_report *sent) {
    position place = sent->report.place;
    if (place.cell != self->entry.cell) {
        self->entry = place;
    }
    vec3 across = position_offset(self->entry, place);
    if (fminf(fabsf(across.x), fabsf(across.y)) < WIDEST_ROOM) {
        return;
    }
    self->entry = place;
    mismatch found = {"position.cell", shown_id(place.cell),
                      shown_words("a cell that holds the position")};
    finding *out =
        check_start_mismatch(context, FINDING_WRONG_CELL, FINDING_NOTE, &sent->seen, &found);
    text_printf(&out->summary, "The body has gone %.0f m in this one indoor cell. ",
                (double)vec3_length(across));
    check_send(context,
               "Few rooms are so large, and --dat can tell. Follow the body through the portals "
               "between cells: ACE finds by the cell what is near.");
}

static void check_cell(footing_watch *self, check_context *context, const sent_report *sent) {
    position place = sent->report.place;
    vec3 at = place.frame.origin;
    world_map *world = context->player->follower.scene->world;
    bool is_outdoor = cell_is_outdoor(place.cell);
    const world_cell *room = world && !is_outdoor ? world_find_cell(world, place.cell) : NULL;
    if (!is_outdoor && !room) {
        line_writer_count_check(context->out, CHECK_CELL, "an indoor cell needs its game data");
        check_room_size(self, context, sent);
        return;
    }
    line_writer_count_check(context->out, CHECK_CELL, NULL);
    if (is_outdoor ? footing_is_in_outdoor_cell(place) : is_in_room(room, at)) {
        return;
    }
    mismatch found = {"position.cell", shown_id(place.cell),
                      is_outdoor ? shown_id(cell_outdoor_at(place.cell, at.x, at.y))
                                 : shown_words("a cell that holds the position")};
    check_start_mismatch(context, FINDING_WRONG_CELL, FINDING_FAULT, &sent->seen, &found);
    check_send(context,
               "ACE keeps and relays the cell as it comes, and finds by it what is near. Work the "
               "cell out after each step; outdoors, x and y start again in each landblock.");
}

static void check_rotation(check_context *context, wire_position given, const sent_report *sent) {
    quaternion turn = sent->report.place.frame.rotation;
    float length = hypotf(hypotf(given.qw, given.qx), hypotf(given.qy, given.qz));
    float tilt = 2.0F * asinf(fminf(hypotf(turn.x, turn.y), 1.0F));
    if (tilt > trig_radians(TOLERANCE_TURN_FRAME)) {
        bool is_x = fabsf(turn.x) > fabsf(turn.y);
        mismatch found = {is_x ? "position.qx" : "position.qy",
                          shown_number(is_x ? given.qx : given.qy), shown_number(0)};
        check_start_mismatch(context, FINDING_FACING, FINDING_FAULT, &sent->seen, &found);
        check_send(context, "A player is always upright, and ACE relays the tilt. The quaternion's "
                            "order is w, x, y, z, and z is up.");
    } else if (fabsf(length - 1.0F) > TOLERANCE_PACE) {
        mismatch found = {"position.qw", shown_number(given.qw), shown_number(turn.w)};
        finding *out =
            check_start_mismatch(context, FINDING_FACING, FINDING_FAULT, &sent->seen, &found);
        text_printf(&out->summary, "The quaternion's length is %.3f. ", (double)length);
        check_send(context, "ACE relays it as it is, and turns a jump's velocity by it.");
    }
}

/* ---- Contact ---- */

/* The jump from which report `number` would not yet have landed on level ground, or NULL. */
static const sent_report *jump_in_flight(check_context *context, size_t number, double slack) {
    const sent_report *jump = sent_log_before(&context->log, number, REPORT_JUMP);
    double time = sent_log_at(&context->log, number)->seen.time;
    return jump && time - jump->seen.time < 2.0 * jump->report.velocity.z / PHYSICS_GRAVITY + slack
               ? jump
               : NULL;
}

static void name_contact(check_context *context, const sent_report *sent,
                         finding_severity severity) {
    bool said = sent->report.on_ground;
    mismatch found = {"contact", shown_words(said ? "true" : "false"),
                      shown_words(said ? "false" : "true")};
    finding *out = check_start_mismatch(context, FINDING_CONTACT, severity, &sent->seen, &found);
    finding_cause(out, found.sent.text);
    check_send(context, said ? "The body was in mid-jump. GDLE stands it there, and ACE takes the "
                               "place for ground."
                             : "The body was on the ground. GDLE lets it fall, and ACE forces it "
                               "back once it is 10 m above its last contact.");
}

static void check_long_jump(check_context *context, size_t number) {
    const sent_report *sent = sent_log_at(&context->log, number);
    const sent_report *before = sent_log_before(&context->log, number, REPORT_KEYS);
    const sent_report *jump = sent_log_before(&context->log, number, REPORT_JUMP);
    if (!sent->report.long_jump || !before || !before->report.has_place ||
        memcmp(&before->report.stamps, &sent->report.stamps, sizeof(body_stamps)) != 0 ||
        check_is_troubled(context, before->seen.time)) {
        return;
    }
    motion_state state = motion_interpret(&sent->report.keys, 1.0F);
    bool is_new = !before->report.long_jump ||
                  (jump && ordering_is_before(before->report.order, jump->report.order));
    float travel = vec3_length(position_offset(before->seen.place, sent->seen.place));
    if (is_new ? !motion_is_stationary(&state)
               : travel > 2 * TOLERANCE_COAST && !sent_report_is_idle(before)) {
        mismatch found = {"standing_long_jump", shown_words("true"), shown_words("false")};
        check_start_mismatch(context, FINDING_CONTACT, FINDING_FAULT, &sent->seen, &found);
        check_send(context, "It lasts from a charge with no key held to the jump. ACE relays no "
                            "forward or sidestep while it is set.");
    }
}

void footing_check(footing_watch *self, check_context *context, const wire_message *given,
                   size_t number) {
    const sent_report *sent = sent_log_at(&context->log, number);
    if (!sent->report.has_place) {
        return;
    }
    check_cell(self, context, sent);
    check_rotation(context, given->position, sent);
    if (sent->report.kind == REPORT_KEYS) {
        check_long_jump(context, number);
    }
    if (sent->report.kind != REPORT_POSITION || sent->report.on_ground) {
        return;
    }
    /* Retail sends no AutonomousPosition from the air, so either the byte or the message is wrong.
     */
    const sent_report *before = sent_log_placed_before(&context->log, number);
    bool may_fly = jump_in_flight(context, number, TOLERANCE_ANSWER + check_noise(context));
    if (before && !may_fly &&
        position_offset(before->seen.place, sent->seen.place).z > -TOLERANCE_ROUNDING) {
        name_contact(context, sent, FINDING_FAULT);
    } else if (jump_in_flight(context, number, 0.0) &&
               !check_has_named(context, FINDING_CONTACT, FINDING_FAULT)) {
        finding *out = check_start(context, FINDING_CADENCE, FINDING_NOTE, &sent->seen);
        finding_cause(out, "airborne-report");
        field_add_text(&out->tree, "pattern", "airborne-report");
        check_send(context, "The client sent AutonomousPosition in mid-jump. Retail waits until it "
                            "has landed. ACE relays it, and other clients ignore it.");
    }
}

static bool is_level(vec3 offset) {
    return fabsf(offset.z) < 2 * TOLERANCE_ROUNDING;
}

/* Nobody stands straight above the place that they jumped from, but on the edge of a stair beside
 * it, from which they do not come straight down again. On the move it may be a ledge. */
static void settle_grounded(footing_watch *self, check_context *context, size_t number,
                            const sent_report *next) {
    const sent_report *sent = sent_log_at(&context->log, number);
    const sent_report *jump = jump_in_flight(context, number, 0.0);
    if (!sent || !jump || jump != sent_log_at(&context->log, number - 1)) {
        return;
    }
    const sent_report *launch = sent_log_placed_before(&context->log, number);
    vec3 flown = launch ? position_offset(launch->seen.place, sent->seen.place) : VEC3_ZERO;
    if (!launch || flown.z < TOLERANCE_FIT ||
        launch->report.stamps.teleport != sent->report.stamps.teleport) {
        return;
    }
    bool comes_back = next && vec3_length(position_offset(launch->seen.place, next->seen.place)) <
                                  2 * TOLERANCE_ROUNDING;
    bool is_above = vec3_length(vec3_horizontal(flown)) < TOLERANCE_ROUNDING &&
                    (flown.z > HUMAN_RADIUS || comes_back);
    if (is_above || (next && is_level(position_offset(launch->seen.place, next->seen.place)) &&
                     ++self->grounded_flights >= CHECK_HABIT)) {
        name_contact(context, sent, is_above ? FINDING_FAULT : FINDING_NOTE);
    }
}

/* Whether report `number` follows hard on one that came down from a height. */
static bool may_rebound(check_context *context, size_t number) {
    const sent_report *landing = sent_log_at(&context->log, number - 1);
    const sent_report *above = landing ? sent_log_placed_before(&context->log, number - 1) : NULL;
    return above && landing->report.has_place &&
           sent_log_at(&context->log, number)->seen.time - landing->seen.time <
               TOLERANCE_HITCH + check_noise(context) &&
           position_offset(above->seen.place, landing->seen.place).z < -TOLERANCE_NUDGE;
}

void footing_settle(footing_watch *self, check_context *context, size_t number) {
    const sent_report *sent = sent_log_at(&context->log, number);
    const sent_report *before = sent_log_placed_before(&context->log, number);
    const sent_report *next = sent_log_at(&context->log, number + 1);
    if (sent->report.kind == REPORT_JUMP || !sent->report.has_place) {
        return;
    }
    next = next && next->report.has_place ? next : NULL;
    line_writer_count_check(context->out, CHECK_CONTACT, NULL);
    if (sent->report.on_ground) {
        settle_grounded(self, context, number, next);
        return;
    }
    if (jump_in_flight(context, number, 0.0)) {
        self->grounded_flights = 0;
    }
    /* A body in the air does not keep to one height from the report before to the report after. */
    if (sent->report.kind == REPORT_KEYS && before && next &&
        !jump_in_flight(context, number, check_patience(context)) &&
        !may_rebound(context, number) && !check_is_troubled(context, before->seen.time) &&
        is_level(position_offset(before->seen.place, sent->seen.place)) &&
        is_level(position_offset(sent->seen.place, next->seen.place)) &&
        (before->report.on_ground ||
         vec3_length(position_offset(before->seen.place, next->seen.place)) > TOLERANCE_COAST) &&
        before->report.stamps.teleport == next->report.stamps.teleport) {
        name_contact(context, sent, FINDING_FAULT);
    }
}
