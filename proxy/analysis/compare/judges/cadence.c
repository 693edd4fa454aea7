#include "proxy/analysis/compare/judges/cadence.h"

bool cadence_expire(cadence_watch *self, double time, finding *out) {
    (void)self, (void)time, (void)out;
    return false;
}

bool cadence_judge(cadence_watch *self, const cadence_report *report, finding *out) {
    (void)self, (void)report, (void)out;
    return false;
}
