#include "proxy/analysis/compare/judges/blocked.h"

/* Shares of the commanded travel. With game data, a body that is turned further than 45 degrees by
 * nothing is worth telling of. */
#define DEFLECTED_SHARE 0.5F
#define DEFLECTED_ACROSS 0.2F

#define EPISODE_GAP 1.0      /* seconds */
#define STILL_SECONDS 0.4    /* of not moving at all; a hitch holds a body for half of that */
#define LEAST_SECONDS 0.6    /* of creeping */
#define LEAST_COMMANDED 1.0F /* metres */
#define TELLING_TRAVEL 0.1F  /* metres; a shorter span neither begins nor ends an episode */

bool span_is_stalled(const span *seen) {
    float reach = vec3_length(seen->expected);
    vec3 progress = span_progress(seen);
    if (span_speed(seen) == 0.0F || seen->is_held || reach < TELLING_TRAVEL) {
        return false;
    }
    bool is_deflected = seen->world && fabsf(progress.x) > DEFLECTED_ACROSS * reach &&
                        beyond_reach(progress, reach, span_bend(seen)) < TELLING_TRAVEL;
    return fabsf(progress.y) < (is_deflected ? DEFLECTED_SHARE : SPAN_STALLED_SHARE) * reach &&
           fabsf(progress.x) < DEFLECTED_SHARE * reach + TELLING_TRAVEL;
}

static const char *find_excuse(const span *seen) {
    if (seen->leash_loss > DEFLECTED_SHARE) {
        return "retail halts a body that is too far from the server's last position for it";
    }
    return excuse_either(seen->excuse, seen->obstacle_excuse);
}

/* To be a fault, creeping must last for more than one span, which could have met something between
 * its ends, where nothing has been probed. */
static bool is_conclusive(const blockage *stop, const span *latest) {
    if (stop->commanded < LEAST_COMMANDED) {
        return false;
    }
    if (vec3_length(latest->moved) < TELLING_TRAVEL && latest->seconds >= STILL_SECONDS) {
        return true;
    }
    bool is_unexplained = stop->world && stop->shape.kind == SWEEP_SHAPE_NONE;
    return stop->seconds >= LEAST_SECONDS &&
           (!is_unexplained || stop->seconds > latest->seconds + LEAST_SECONDS / 2.0);
}

void blocked_interrupt(blocked_watch *self) {
    *self = (blocked_watch){.episode = self->episode};
}

bool blocked_judge(blocked_watch *self, const span *seen, finding *out) {
    blockage *stop = &self->stop;
    if (!span_is_stalled(seen)) {
        if (vec3_length(seen->moved) >= TELLING_TRAVEL) {
            blocked_interrupt(self);
        }
        return false;
    }
    if (stop->seconds == 0.0) {
        stop->since = seen->start;
    }
    stop->place = seen->to;
    stop->world = seen->world;
    stop->seconds += seen->seconds;
    stop->commanded += span_commanded(seen);
    stop->advanced += span_progress(seen).y;
    stop->excuse = excuse_either(stop->excuse, find_excuse(seen));
    if (seen->stopper.shape.kind != SWEEP_SHAPE_NONE) {
        stop->shape = seen->stopper.shape;
        stop->normal = seen->stopper.normal;
    }
    if (!is_conclusive(stop, seen) ||
        !episode_extend(&self->episode, stop->since, seen->start + seen->seconds, EPISODE_GAP)) {
        return false;
    }
    blockage_describe(out, stop);
    return true;
}
