#include "proxy/analysis/compare/judges/sequence.h"

bool sequence_judge(episode *latest, double time, const sequence_regression *seen, finding *out) {
    (void)latest, (void)time, (void)seen, (void)out;
    return false;
}
