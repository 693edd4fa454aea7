#include "proxy/analysis/compare/judges/snap_back.h"

#define EPISODE_GAP 3.0 /* seconds without another snap that end an episode */

bool snap_back_judge(episode *latest, const snap_back *seen, finding *out) {
    vec3 offset = position_offset(seen->from, seen->to);
    double distance = vec3_length(offset);
    if (distance < SNAP_BACK_DISTANCE ||
        !episode_extend(latest, seen->time, seen->time, EPISODE_GAP)) {
        return false;
    }
    finding_start(out, FINDING_SNAP_BACK, seen->is_forced ? FINDING_FAULT : FINDING_NOTE,
                  seen->from);
    finding_add_seconds(out, "since", seen->time);
    finding_add_metres(out, "distance", distance);
    finding_add_vector(out, "offset", offset);
    field_add_bool(&out->tree, "forced", seen->is_forced);
    field_add_bool(&out->tree, "reported_earlier", seen->was_reported);
    text_printf(&out->summary,
                "The server %s the body %.2f m from where the client last reported it. ",
                seen->is_forced ? "forced" : "placed", distance);
    text_add(&out->summary,
             seen->is_forced
                 ? "It refused that report: ACE does so when a body gains over 10 m of height "
                   "with no jump, so compare the reports just before with what its log says."
                 : "Retail ignores a position with no new force_position_sequence, but other "
                   "players see the body there.");
    return true;
}
