#include "proxy/analysis/compare/judges/blocked.h"

/* Metres; a shorter span neither begins nor ends an episode. */
#define TELLING_TRAVEL (2.0F * TOLERANCE_FIT)

bool span_is_stalled(const span *seen) {
    float reach = vec3_length(seen->expected);
    vec3 progress = span_progress(seen);
    if (span_speed(seen) == 0.0F || seen->is_held || reach < TELLING_TRAVEL) {
        return false;
    }
    bool is_deflected = seen->world && fabsf(progress.x) > SPAN_STALLED_SHARE * reach &&
                        beyond_reach(progress, reach, span_bend(seen)) < TELLING_TRAVEL;
    return fabsf(progress.y) < (is_deflected ? SPAN_DEFLECTED_SHARE : SPAN_STALLED_SHARE) * reach &&
           fabsf(progress.x) < SPAN_DEFLECTED_SHARE * reach + TELLING_TRAVEL;
}

static const char *find_excuse(const span *seen) {
    if (seen->leash_loss > SPAN_DEFLECTED_SHARE) {
        return "retail halts a body that is too far from the server's last position for it";
    }
    if (seen->is_off_data) {
        return "the game data has no floor there, so it cannot say what is in the way";
    }
    return excuse_either(seen->excuse, seen->obstacle_excuse);
}

/* A report that was held up looks like a body that was. And to be a fault, creeping must last for
 * more than one span, which could have met something between its ends, where nothing was probed. */
static bool is_conclusive(const blockage *stop, const span *latest) {
    bool is_unexplained = stop->world && stop->shape.kind == SWEEP_SHAPE_NONE;
    /* Only a link has a backlog, and only a fault must allow for a stall not yet measured. */
    double late = fmax(latest->noise, is_unexplained ? fmin(latest->backlog, TOLERANCE_LINK) : 0.0);
    if (stop->commanded < TOLERANCE_COAST) {
        return false;
    }
    if (vec3_length(latest->moved) < TELLING_TRAVEL &&
        latest->seconds - late >= 2.0 * TOLERANCE_HITCH) {
        return true;
    }
    return stop->seconds - late >= TOLERANCE_LINK &&
           (!is_unexplained || stop->seconds > latest->seconds + TOLERANCE_HITCH);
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
        !episode_extend(&self->episode, stop->since, seen->start + seen->seconds,
                        TOLERANCE_ANSWER)) {
        return false;
    }
    blockage_describe(out, stop);
    return true;
}
