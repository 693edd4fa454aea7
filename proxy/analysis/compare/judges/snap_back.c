#include "proxy/analysis/compare/judges/snap_back.h"

bool snap_back_judge(episode *latest, const snap_back *seen, finding *out) {
    (void)latest, (void)seen, (void)out;
    return false;
}
