#include "proxy/analysis/compare/messages/impossible.h"

typedef struct bad_value {
    finding_kind kind; /* if it is the client's */
    mismatch found;
} bad_value;

static bad_value find_bad_value(const wire_message *given, failure *why) {
    wire_position at = given->position;
    wire_position upright = {at.cell, at.x, at.y, at.z, .qw = 1.0F};
    position place;
    vec3 velocity;
    if (given->has_position && !read_position(upright, &place, why)) {
        return (bad_value){
            FINDING_WRONG_CELL,
            {"position.cell", shown_id(at.cell), shown_words("a cell that holds the position")}};
    }
    if (given->has_position && !read_position(at, &place, why)) {
        return (bad_value){FINDING_FACING,
                           {"position.qw", shown_number(at.qw), shown_words("a unit quaternion")}};
    }
    if (!read_velocity(given, &velocity, why)) {
        return (bad_value){FINDING_JUMP_LAUNCH,
                           {"velocity", shown_words("not finite"), shown_words("three numbers")}};
    }
    read_client_report(given, &(client_report){0}, why);
    return (bad_value){FINDING_RAW_STATE,
                       {"motion", shown_words("not finite"), shown_words("a speed of 1")}};
}

void impossible_name(impossible_watch *self, check_context *context, const wire_message *given) {
    bool is_report = is_client_report(given);
    if (self->counts[is_report ? FROM_CLIENT : FROM_SERVER]++ == 0) {
        return;
    }
    failure why = {0};
    bad_value bad = find_bad_value(given, &why);
    if (!is_report && bad.kind != FINDING_JUMP_LAUNCH &&
        check_has_named(context, bad.kind, FINDING_FAULT)) {
        return; /* it was only sent back */
    }
    sighted_message seen = check_sighting(context, (position){CELL_NONE, FRAME_IDENTITY});
    finding *out = check_start_mismatch(context, is_report ? bad.kind : FINDING_RELAY_MISMATCH,
                                        FINDING_FAULT, &seen, &bad.found);
    text_printf(&out->summary, "It cannot be used: %s.", why.text);
    check_send(context, bad.kind == FINDING_WRONG_CELL
                            ? " Outdoors a cell is its landblock and a number from 1 to 64, and x "
                              "and y are metres from that landblock's corner."
                            : "");
}
