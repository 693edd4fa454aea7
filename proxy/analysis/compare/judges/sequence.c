#include "proxy/analysis/compare/judges/sequence.h"

#define EPISODE_GAP 5.0 /* seconds without a regression that end an episode */

bool sequence_judge(episode *latest, double time, const sequence_regression *seen, finding *out) {
    if (!episode_extend(latest, time, time, EPISODE_GAP)) {
        return false;
    }
    const char *sender = seen->by_client ? "client" : "server";
    finding_start(out, FINDING_SEQUENCE, seen->by_client ? FINDING_FAULT : FINDING_NOTE,
                  seen->place);
    finding_add_seconds(out, "since", time);
    field_add_text(&out->tree, "source", sender);
    field_add_text(&out->tree, "counter", seen->counter);
    field_add_integer(&out->tree, "from", seen->from);
    field_add_integer(&out->tree, "to", seen->to);
    text_printf(&out->summary, "The %s's %s went back from %lu to %lu. ", sender, seen->counter,
                (unsigned long)seen->from, (unsigned long)seen->to);
    text_add(&out->summary,
             seen->by_client
                 ? "A client counts its actions upwards, and repeats the newest stamps that the "
                   "server has sent for its body."
                 : "A client ignores a message with an older number, so keep one counter for each "
                   "object and only ever raise it.");
    return true;
}
