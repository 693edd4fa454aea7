#include "proxy/run/sim/fault.h"

bool fault_is_servers(const char *name) {
    return strcmp(name, finding_kind_name(FINDING_SNAP_BACK)) == 0 ||
           strcmp(name, finding_kind_name(FINDING_RELAY_MISMATCH)) == 0 ||
           strcmp(name, finding_kind_name(FINDING_MISSING_RELAY)) == 0;
}

bool fault_spoil_report(planted_fault fault, double seconds, cell_id home, client_report *report) {
    if (!fault_is_active(fault, fault.kind, seconds)) {
        return true;
    }
    switch (fault.kind) {
    case FINDING_UNDECLARED_SIDESTEP:
        report->keys.sidestep = (motion_raw_slot){0};
        break;
    case FINDING_RAW_STATE:
        if (report->keys.forward.command == MOTION_WALK_FORWARD) {
            report->keys.forward.command = MOTION_RUN_FORWARD;
        }
        break;
    case FINDING_CONTACT:
        report->on_ground = false;
        break;
    case FINDING_WRONG_CELL:
        report->place.frame.origin = position_origin_in(report->place, home);
        report->place.cell = home;
        break;
    case FINDING_JUMP_LAUNCH:
        report->velocity.z *= report->velocity.z / (2.0F * PHYSICS_GRAVITY); /* the height */
        break;
    default:
        break;
    }
    return fault.kind != FINDING_CADENCE || report->kind != REPORT_POSITION;
}

bool fault_spoil_answer(planted_fault fault, double seconds, wire_message *answer) {
    wire_slot *sidestep = &answer->movement.state.sidestep;
    if (fault_is_active(fault, FINDING_RELAY_MISMATCH, seconds) &&
        sidestep->command != MOTION_NONE) {
        sidestep->speed = -sidestep->speed;
    }
    return !fault_is_active(fault, FINDING_MISSING_RELAY, seconds) ||
           answer->opcode != WIRE_UPDATE_POSITION;
}
