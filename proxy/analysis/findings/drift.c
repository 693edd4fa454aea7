#include "proxy/analysis/findings/drift.h"

#include "physics/math/trig.h"

typedef enum pattern { FOLLOWS_UNDECIDED, FOLLOWS_SLOPE, FOLLOWS_FACING, FOLLOWS_NEITHER } pattern;

static const struct {
    const char *name;
    const char *advice;
} patterns[] = {
    [FOLLOWS_UNDECIDED] = {"undecided", "Jump again, facing another way and on another slope, to "
                                        "see which the drift follows."},
    [FOLLOWS_SLOPE] = {"slope", "The drift follows the slope: look for a push along the ground's "
                                "normal at take-off, or a step-down or edge slide in the air."},
    [FOLLOWS_FACING] = {"facing", "The drift follows the facing: look for root motion or a stale "
                                  "velocity that is applied in the air."},
    [FOLLOWS_NEITHER] = {"neither", "The drift follows neither the slope nor the facing: look for "
                                    "the body colliding with its own shape, or a fixed offset."},
};

static bool same_bearing(float a, float b) {
    return fabsf(heading_difference(a, b)) <= DRIFT_SAME_BEARING;
}

/* A cause is named only once the jumps have varied enough to rule the other out. */
static pattern find_pattern(const drift_history *history) {
    size_t count = history->count < DRIFT_MEMORY ? history->count : DRIFT_MEMORY;
    const drift_bearings *first = &history->latest[0];
    bool fits_slope = true;
    bool fits_facing = true;
    bool facing_varies = false;
    for (size_t i = 0; i < count; i++) {
        const drift_bearings *jump = &history->latest[i];
        fits_slope &= jump->is_sloped &&
                      same_bearing(jump->drift - jump->downhill, first->drift - first->downhill);
        fits_facing &= same_bearing(jump->drift - jump->facing, first->drift - first->facing);
        facing_varies |= !same_bearing(jump->facing, first->facing);
    }
    if (!fits_facing) {
        return fits_slope ? FOLLOWS_SLOPE : FOLLOWS_NEITHER;
    }
    return facing_varies && !fits_slope ? FOLLOWS_FACING : FOLLOWS_UNDECIDED;
}

static void add_slope(finding *out, const drifted_jump *jump, const drift_bearings *bearings) {
    if (vec3_is_zero(jump->ground_normal)) {
        return;
    }
    double slope = trig_degrees(trig_acos(jump->ground_normal.z));
    finding_add_degrees(out, "slope", slope);
    if (!bearings->is_sloped) {
        text_add(&out->summary, ", on level ground");
        return;
    }
    double angle = fabsf(heading_difference(bearings->drift, bearings->downhill));
    finding_add_degrees(out, "angle_to_slope", angle);
    text_printf(&out->summary, " and %.0f degrees from straight down a slope of %.0f", angle,
                slope);
}

void drift_describe(finding *out, const drifted_jump *jump, drift_history *history) {
    drift_bearings bearings = {
        .drift = heading_of(jump->drift),
        .facing = position_heading(jump->launch),
        .downhill = heading_of(jump->ground_normal),
        .is_sloped = jump->ground_normal.z > 0.0F && jump->ground_normal.z < DRIFT_LEVEL_Z,
    };
    history->latest[history->count++ % DRIFT_MEMORY] = bearings;
    double distance = vec3_length(vec3_horizontal(jump->drift));
    double from_facing = heading_difference(bearings.drift, bearings.facing);
    bool is_standing = vec3_is_zero(vec3_horizontal(jump->velocity));

    finding_start(out, FINDING_AIRBORNE_DRIFT, jump->excuse ? FINDING_NOTE : FINDING_FAULT,
                  jump->launch);
    finding_add_seconds(out, "since", jump->launch_time);
    finding_add_metres(out, "drift", distance);
    finding_add_degrees(out, "bearing", bearings.drift);
    finding_add_degrees(out, "angle_to_facing", from_facing);
    finding_add_vector(out, "velocity", jump->velocity);
    finding_add_metres(out, "skid", jump->skid);
    text_printf(&out->summary,
                "A %s jump ended %.2f m from where its launch leads, %.0f degrees %s of its facing",
                is_standing ? "standing" : "moving", distance, fabs(from_facing),
                from_facing < 0.0 ? "left" : "right");
    add_slope(out, jump, &bearings);

    pattern follows = find_pattern(history);
    field_add_integer(&out->tree, "jumps", (int64_t)history->count);
    field_add_text(&out->tree, "follows", patterns[follows].name);
    out->sums_up = true;
    if (jump->excuse) {
        text_printf(&out->summary, ", but %s.", jump->excuse);
    } else {
        text_printf(&out->summary, ". Retail keeps its launch velocity until it lands. %s",
                    patterns[follows].advice);
    }
}
