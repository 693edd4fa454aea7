#include "proxy/analysis/diff/reading/trace_reader.h"

#include "proxy/support/base/memory.h"
#include "proxy/support/files/json_members.h"

/* Seconds put between two runs in one file: enough that nothing is judged across them. */
#define RUN_PAUSE (4 * TRAJECTORY_LONGEST_LEG)

trajectory *trace_trajectory(trace_reader *self, trajectory_kind kind, uint32_t object,
                             double seconds, trajectory_moment *when) {
    trajectory *body = side_trajectory(self->into, kind, 0, object);
    if (body == NULL) {
        return NULL;
    }
    double *shift = id_map_get(&self->shifts, object);
    if (shift == NULL) {
        shift = memory_new(1, sizeof *shift);
        id_map_put(&self->shifts, object, shift);
        body->begins = body->ends = seconds;
    }
    if (seconds + *shift < body->ends - PHYSICS_TICK / 2.0) {
        self->restart_line = self->restart_count++ == 0 ? self->line : self->restart_line;
        *shift = body->ends + RUN_PAUSE - seconds;
    }
    body->ends = fmax(body->ends, seconds + *shift);
    *when = (trajectory_moment){body->ends, self->line};
    return body;
}

bool trace_has_paused(const trajectory *body, trajectory_moment when) {
    return body->pose_count == 0 ||
           when.t - body->poses[body->pose_count - 1].when.t > TOLERANCE_ANSWER + TOLERANCE_HITCH;
}

bool trace_refuse_nulls(const cJSON *object, const char *const *keys, failure *why) {
    for (; *keys != NULL; keys++) {
        if (cJSON_IsNull(cJSON_GetObjectItemCaseSensitive(object, *keys))) {
            return fail(why, "\"%s\" is null, which is how many programs write NaN or infinity",
                        *keys);
        }
    }
    return true;
}

bool trace_require(const cJSON *object, const char *const *keys, failure *why) {
    if (!trace_refuse_nulls(object, keys, why)) {
        return false;
    }
    for (; *keys != NULL; keys++) {
        if (!cJSON_IsObject(object) || member_find(object, *keys) == NULL) {
            return fail(why, "\"%s\" is missing", *keys);
        }
    }
    return true;
}
