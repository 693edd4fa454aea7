#include "proxy/analysis/compare/messages/own_positions.h"

#include "physics/gait/human.h"

/* Positions in a row. Of Turbine's, over 22 minutes, not one was astray. */
enum { ASTRAY_NOTE = 3 * CHECK_HABIT, ASTRAY_FAULT = 3 * ASTRAY_NOTE };

static const struct {
    const char *field;
    float limit; /* half a cell, a body's longest step down, and an eighth of a circle */
} PARTS[PART_COUNT] = {
    {"position", CELL_SIZE / 2}, {"position.z", HUMAN_STEP_DOWN}, {"position.heading", 45.0F}};

static float gap_in(position_part part, position reported, position given) {
    vec3 offset = position_offset(reported, given);
    if (part == PART_HEADING) {
        return fabsf(heading_difference(position_heading(given), position_heading(reported)));
    }
    return part == PART_HEIGHT ? fabsf(offset.z) : vec3_length(vec3_horizontal(offset));
}

/* The recent reports, and the one before them. */
static bool is_near_a_report(check_context *context, position_part part, const answer *heard) {
    for (size_t number = context->log.count; number-- > sent_log_first(&context->log);) {
        const sighted_message *seen = &sent_log_at(&context->log, number)->seen;
        if (gap_in(part, seen->place, heard->seen.place) < PARTS[part].limit) {
            return true;
        }
        if (heard->seen.time - seen->time > check_patience(context)) {
            break;
        }
    }
    return false;
}

static shown_value shown_part(position_part part, position place, cell_id origin) {
    if (part == PART_PLACE) {
        return shown_vector(position_origin_in(place, origin));
    }
    return shown_number(part == PART_HEIGHT ? place.frame.origin.z : position_heading(place));
}

void own_positions_check(own_position_watch *self, check_context *context, const answer *heard) {
    /* A client that has stopped reporting says nothing of where the body is. */
    if (server_traits_kind(&context->link.server) != SERVER_COMPUTES ||
        heard->reported.cell == CELL_NONE || heard->is_unbidden ||
        check_has_named(context, FINDING_FACING, FINDING_FAULT) ||
        check_has_named(context, FINDING_WRONG_CELL, FINDING_FAULT)) {
        return;
    }
    for (position_part part = 0; part < PART_COUNT; part++) {
        unsigned *count = &self->astray[part];
        *count = is_near_a_report(context, part, heard) ? 0 : *count + 1;
        if (*count != ASTRAY_NOTE && *count != ASTRAY_FAULT) {
            continue;
        }
        mismatch found = {PARTS[part].field,
                          shown_part(part, heard->seen.place, heard->reported.cell),
                          shown_part(part, heard->reported, heard->reported.cell)};
        /* A client that sends the wrong keys or heading also leads such a server astray. */
        bool is_fault = *count == ASTRAY_FAULT && part != PART_PLACE;
        finding *out =
            check_start_mismatch(context, FINDING_RELAY_MISMATCH,
                                 is_fault ? FINDING_FAULT : FINDING_NOTE, &heard->seen, &found);
        text_printf(&out->summary, "That is %u in a row that are far from all recent reports. ",
                    *count);
        check_send(context, "Others see the body as the server has it. Turbine's servers kept "
                            "within about a second of the client.");
    }
}
