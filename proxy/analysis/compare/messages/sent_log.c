#include "proxy/analysis/compare/messages/sent_log.h"

#include "proxy/analysis/tolerances.h"

size_t sent_log_add(sent_log *self, const sent_report *sent, bool was_overtaken) {
    size_t number = self->count++;
    for (; was_overtaken && number > self->settled; number--) {
        const sent_report *before = sent_log_at(self, number - 1);
        if (!before || !ordering_is_before(sent->report.order, before->report.order)) {
            break;
        }
        *sent_log_at(self, number) = *before;
    }
    *sent_log_at(self, number) = *sent;
    return number;
}

sent_report *sent_log_before(sent_log *self, size_t number, report_kind kind) {
    sent_report *sent = sent_log_at(self, --number);
    while (sent && sent->report.kind != kind) {
        sent = sent_log_at(self, --number);
    }
    return sent;
}

sent_report *sent_log_placed_before(sent_log *self, size_t number) {
    sent_report *sent = sent_log_at(self, --number);
    while (sent && !sent->report.has_place) {
        sent = sent_log_at(self, --number);
    }
    return sent;
}

void sent_log_excuse(sent_log *self, size_t audience) {
    for (size_t number = self->settled; number < self->count; number++) {
        for (answer_kind kind = 0; kind < ANSWER_KINDS; kind++) {
            uint8_t *state = &sent_log_at(self, number)->answers[audience][kind];
            *state = *state == ANSWER_GIVEN ? ANSWER_GIVEN : ANSWER_DOUBTED;
        }
    }
}

bool sent_report_is_idle(const sent_report *sent) {
    motion_state state = motion_interpret(&sent->report.keys, 1.0F);
    return sent->report.kind == REPORT_KEYS && motion_is_stationary(&state) &&
           state.turn.command == MOTION_NONE;
}

bool sent_report_is_at(const sent_report *sent, position place) {
    return sent->report.has_place &&
           vec3_length(position_offset(sent->report.place, place)) < TOLERANCE_ROUNDING;
}

bool sent_report_has_pose(const sent_report *sent, position place) {
    float turned = heading_difference(position_heading(place), position_heading(sent->seen.place));
    return sent_report_is_at(sent, place) && fabsf(turned) < TOLERANCE_TURN_FRAME / 2;
}

bool sent_log_is_near(sent_log *self, position place, float metres) {
    for (size_t number = self->count; number-- > sent_log_first(self);) {
        const client_report *report = &sent_log_at(self, number)->report;
        if (report->has_place && vec3_length(position_offset(report->place, place)) < metres) {
            return true;
        }
    }
    return false;
}

bool sent_log_has_place(sent_log *self, position place) {
    return sent_log_is_near(self, place, TOLERANCE_ROUNDING);
}
