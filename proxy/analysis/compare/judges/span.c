#include "proxy/analysis/compare/judges/span.h"

#define LEAST_TRAVEL (5.0F * TOLERANCE_ROUNDING) /* metres; less has no direction */

vec3 span_progress(const span *seen) {
    bool travels = vec3_length(seen->expected) > LEAST_TRAVEL;
    return along_and_across(seen->moved, travels ? vec3_normalize(seen->expected)
                                                 : heading_direction(position_heading(seen->to)));
}

float span_commanded(const span *seen) {
    float chord = vec3_length(seen->expected);
    float directness = seen->path > LEAST_TRAVEL ? chord / seen->path : 1.0F;
    return chord - (float)seen->slip * span_speed(seen) * directness;
}

float span_bend(const span *seen) {
    return fmaxf(seen->path - vec3_length(seen->expected), 0.0F);
}
