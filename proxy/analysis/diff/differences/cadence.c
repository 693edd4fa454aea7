#include "proxy/analysis/diff/differences/cadence.h"

#include "proxy/game/retail/retail.h"
#include "proxy/support/base/json.h"

/* Retail reports by its timer, and besides at each new cell or slope. */
#define LONGEST_TIMER_GAP (RETAIL_REPORT_INTERVAL + TOLERANCE_TIMING + TOLERANCE_HITCH)

/* Seconds by which two healthy clients' longest silences can differ. */
#define SILENCE_TOLERANCE (TOLERANCE_TIMING + 2 * TOLERANCE_HITCH)

enum { REPORT_RATIO = 3, MILLISECONDS = 3 /* decimals */ };

typedef struct cadence {
    size_t reports;
    double silence; /* the longest, in seconds */
} cadence;

static cadence cadence_of(const trajectory *body, double start, double seconds) {
    cadence found = {0};
    double last = start;
    const size_t end = trajectory_poses_until(body, start + seconds);
    for (size_t i = trajectory_poses_until(body, start); i < end; i++) {
        found.reports += body->poses[i].is_report;
        found.silence = fmax(found.silence, body->poses[i].when.t - last);
        last = body->poses[i].when.t;
    }
    found.silence = fmax(found.silence, start + seconds - last);
    return found;
}

void diff_leg_cadence(diff_report *out, lineup_leg along) {
    const trajectory_action *const actions[] = {along.pair->a, along.pair->b};
    cadence found[SIDE_COUNT];
    bool is_moving = true;
    for (size_t i = 0; i < SIDE_COUNT; i++) {
        found[i] = cadence_of(out->trajectories[i], actions[i]->when.t, along.seconds);
        const trajectory_action *last =
            trajectory_action_at(out->trajectories[i], actions[i]->when.t + along.seconds / 2);
        is_moving &= !actions[i]->is_jump && last == actions[i] &&
                     (action_travels(last) || action_turns(last));
    }
    const cadence a = found[SIDE_A];
    const cadence b = found[SIDE_B];
    const bool falls_silent = is_moving && fmax(a.silence, b.silence) > LONGEST_TIMER_GAP &&
                              fabs(a.silence - b.silence) > SILENCE_TOLERANCE;
    if (!falls_silent && a.reports < REPORT_RATIO * (b.reports + 1) &&
        b.reports < REPORT_RATIO * (a.reports + 1)) {
        return;
    }
    text_printf(&out->summary,
                "in the next %.1f s A reports its position %zu times and B %zu; the longest "
                "silences are %.1f s and %.1f s",
                along.seconds, a.reports, b.reports, a.silence, b.silence);
    json_rounded(&out->evidence, "seconds", along.seconds, MILLISECONDS);
    for (size_t i = 0; i < SIDE_COUNT; i++) {
        json_open(&out->values[i], NULL, '{');
        json_integer(&out->values[i], "reports", (int64_t)found[i].reports);
        json_rounded(&out->values[i], "silence", found[i].silence, MILLISECONDS);
        text_add_char(&out->values[i], '}');
    }
    report_difference(out, DIFFERENCE_CADENCE, NULL);
}
