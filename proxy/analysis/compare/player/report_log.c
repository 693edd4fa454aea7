#include "proxy/analysis/compare/player/report_log.h"

/* Seconds. An older report is not waiting for an echo. */
#define LONGEST_DELAY (2.0 * TOLERANCE_ANSWER)

static const logged_report *report_at(const report_log *self, size_t number) {
    return &self->reports[number % REPORT_LOG_SIZE];
}

static size_t oldest(const report_log *self) {
    return self->count > REPORT_LOG_SIZE ? self->count - REPORT_LOG_SIZE : 0;
}

static bool is_at(const logged_report *report, position place) {
    return vec3_length(position_offset(report->place, place)) < TOLERANCE_ROUNDING;
}

/* The number of the waiting report, at `place` unless that is NULL, whose echo is nearest to being
 * due; or `count`. */
static size_t find_due(const report_log *self, double time, const position *place) {
    size_t best = self->count;
    double best_miss = LONGEST_DELAY;
    size_t first = self->answered > oldest(self) ? self->answered : oldest(self);
    for (size_t number = first; number < self->count; number++) {
        const logged_report *report = report_at(self, number);
        double miss = fabs(time - report->time - self->delay);
        if (miss < best_miss && (!place || is_at(report, *place))) {
            best = number;
            best_miss = miss;
        }
    }
    return best;
}

void report_log_add(report_log *self, double time, position place) {
    self->reports[self->count++ % REPORT_LOG_SIZE] = (logged_report){time, place};
}

bool report_log_has(const report_log *self, position place) {
    for (size_t number = self->count; number-- > oldest(self);) {
        if (is_at(report_at(self, number), place)) {
            return true;
        }
    }
    return false;
}

void report_log_expect(const report_log *self, double time, position *place) {
    size_t number = find_due(self, time, NULL);
    if (number < self->count) {
        *place = report_at(self, number)->place;
    }
}

void report_log_answer(report_log *self, double time, position place) {
    size_t number = find_due(self, time, &place);
    if (number < self->count) {
        self->delay = fmin(time - report_at(self, number)->time, LONGEST_DELAY);
        self->answered = number + 1;
    }
}
