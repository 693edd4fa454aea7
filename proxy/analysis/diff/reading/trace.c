#include "proxy/analysis/diff/reading/trace.h"

#include "proxy/analysis/diff/reading/trace_reader.h"
#include "proxy/support/base/memory.h"
#include "proxy/support/files/json_members.h"

#include <stdlib.h>

/* Whether its acceleration is that of gravity, give or take the noise of an uneven clock. */
static bool falls_freely(const trajectory_pose *middle) {
    const double before = middle->when.t - middle[-1].when.t;
    const double after = middle[1].when.t - middle->when.t;
    if (before <= 0.0 || after <= 0.0) {
        return false;
    }
    const double rising = position_offset(middle[-1].place, middle->place).z / before;
    const double then_rising = position_offset(middle->place, middle[1].place).z / after;
    const double fall = (rising - then_rising) / ((before + after) / 2.0) / PHYSICS_GRAVITY;
    return fabs(fall - 1.0) < 0.4;
}

/* Where a trace does not say whether the body is on the ground, its heights do. A crest can pass
 * for a fall at one pose, so it takes two together. */
static void infer_footing(trajectory *body) {
    for (size_t i = 1; i + 2 < body->pose_count; i++) {
        trajectory_pose *pose = &body->poses[i];
        if (pose[1].footing == FOOTING_UNKNOWN && falls_freely(pose) && falls_freely(pose + 1)) {
            pose[0].footing = pose[1].footing = FOOTING_AIR;
        } else if (pose[1].footing == FOOTING_UNKNOWN && pose->footing == FOOTING_AIR &&
                   falls_freely(pose) &&
                   position_offset(pose[1].place, pose[2].place).z < -TOLERANCE_ROUNDING) {
            pose[1].footing = FOOTING_AIR; /* the last of a fall, which the landing cuts short */
        }
    }
    for (size_t i = 0; i < body->pose_count; i++) {
        trajectory_pose *pose = &body->poses[i];
        pose->footing = pose->footing == FOOTING_UNKNOWN ? FOOTING_GROUND : pose->footing;
    }
}

static bool read_object(trace_reader *self, const cJSON *line, failure *why) {
    const bool is_sweep =
        member_find(line, "input") != NULL ||
        (member_find(line, "result") != NULL && member_find(line, "type") == NULL);
    const diff_side *into = self->into;
    if (into->trajectory_count > 0 &&
        is_sweep != (into->trajectories[0]->kind == TRAJECTORY_RESOLVE_LOG)) {
        return fail(why, "%s",
                    is_sweep ? "a sweep cannot follow pose lines"
                             : "this is not a sweep: it has no \"input\" and no \"result\"");
    }
    return is_sweep ? resolve_line_read(self, line, why) : pose_line_read(self, line, why);
}

static bool hint_at_nan(const text_line *line, failure *why) {
    static const char *const words[] = {"NaN", "nan", "Inf", "inf", "#IND", "#INF"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        const char *at = strstr(line->utf8, words[i]);
        if (at != NULL && at > line->utf8 && strchr(":,[-+. ", at[-1]) != NULL) {
            return fail(why, "the number at column %zu is NaN or infinite",
                        (size_t)(at - line->utf8) + 1);
        }
    }
    return false;
}

static bool read_lines(trace_reader *self, text_file *file, const char *name, failure *why) {
    text_line line;
    text_file_status status = TEXT_FILE_END;
    while (!self->into->is_full && (status = text_file_next(file, &line, why)) == TEXT_FILE_LINE) {
        self->line = line.number;
        cJSON *parsed = member_parse_line(&line, why);
        if (parsed == NULL && !line.ended && line.utf8[line.size - 1] != '}' &&
            self->into->trajectory_count > 0) {
            notice("%s:%zu: the last line is cut off, and was left out", name, line.number);
            why->text[0] = '\0';
            continue;
        }
        const bool is_read =
            parsed != NULL ? read_object(self, parsed, why) : hint_at_nan(&line, why);
        cJSON_Delete(parsed);
        if (!is_read) {
            return fail(why, "%s:%zu: %s", name, line.number, why->text);
        }
    }
    return status != TEXT_FILE_FAILED;
}

static void warn(const trace_reader *self, const char *name) {
    if (self->unused_count > 0) {
        notice("%s:%zu: this line is neither a pose (cell, x, y, z) nor an input; %zu such were "
               "left out",
               name, self->unused_line, self->unused_count);
    }
    if (self->restart_count > 0) {
        notice("%s:%zu: the time goes back, so what follows counts as another run; %zu runs in all",
               name, self->restart_line, self->restart_count + 1);
    }
}

bool trace_read_inputs(diff_side *into, text_file *file, const char *name, failure *why) {
    trace_reader self = {.into = into, .tick = 1.0 / PHYSICS_TICK_RATE, .takes_only_inputs = true};
    const bool is_read = read_lines(&self, file, name, why);
    text_file_close(file);
    trajectory_finish(into->trajectories[0]);
    return is_read;
}

bool trace_read(diff_side *into, text_file *file, failure *why) {
    const char *name = side_name(into);
    into->is_trace = true;
    trace_reader self = {.into = into, .tick = 1.0 / PHYSICS_TICK_RATE};
    const bool is_read = read_lines(&self, file, name, why);
    text_file_close(file);
    warn(&self, name);
    id_map_free_with_values(&self.shifts);
    size_t pose_count = 0;
    for (size_t i = 0; i < into->trajectory_count; i++) {
        infer_footing(into->trajectories[i]);
        pose_count += into->trajectories[i]->pose_count;
    }
    if (is_read && pose_count == 0 && !into->is_full) {
        return fail(why,
                    "%s: not a recording or a trace: no line is a pose (t, cell, x, y, z) or one "
                    "of acdream's sweeps",
                    name);
    }
    return is_read && side_finish(into, why);
}
