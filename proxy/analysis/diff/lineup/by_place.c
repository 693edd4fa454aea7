/* Lines a trace with no inputs up with a trajectory, by place.
 *
 * A shift in time is worth trying if the two share a clock, if it puts a take-off or a start in the
 * trace on an action of A's in the same place, or if it has A pass a landmark of the trace. */
#include "proxy/analysis/diff/lineup/lineup.h"

#include "proxy/analysis/diff/reading/limits.h"

/* Metres at which a pose stops counting in a shift's favour. */
#define AGREEING (2 * TOLERANCE_NUDGE)

/* How an error in heading is weighed against one in place. */
#define DEGREES_A_METRE (TOLERANCE_TURN_FRAME / TOLERANCE_FIT)

/* A body stands in one place many times, and takes off from it seldom. */
#define WORTH_MOVING 1.0
#define WORTH_STANDING 0.01
#define WORTH_JUMP 10.0
#define WORTH_FALSE_START 0.1 /* a factor: two runs may part, but they begin together */
#define WORTH_SAME_CLOCK 1.05 /* a factor, which settles a near tie */

enum { MOST_LANDMARKS = 12, MOST_SHIFTS = 4096, MOST_POSES = 200 };

typedef struct shift_search {
    const trajectory *a;
    const trajectory *trace;
    const trajectory_pose
        *landmarks[MOST_LANDMARKS]; /* the first pose, and those before a change */
    size_t landmark_count;
    size_t tried;
    double best_shift; /* added to A's time */
    double best_score;
} shift_search;

static bool takes_off(const trajectory *trace, const trajectory_pose *pose) {
    return pose + 1 < trace->poses + trace->pose_count && pose->footing == FOOTING_GROUND &&
           pose[1].footing == FOOTING_AIR && position_offset(pose->place, pose[1].place).z > 0.0F;
}

static float mismatch(position a, position b, bool with_heading) {
    const float turn = heading_difference(position_heading(a), position_heading(b));
    return vec3_length(position_offset(a, b)) + (with_heading ? fabsf(turn) / DEGREES_A_METRE : 0);
}

static bool stirs(const trajectory_pose *pose) {
    return mismatch(pose[-1].place, pose->place, true) > TOLERANCE_ROUNDING;
}

static void find_landmarks(shift_search *self) {
    const trajectory *trace = self->trace;
    self->landmarks[self->landmark_count++] = trace->poses;
    double last_stirred = trace->poses[0].when.t;
    for (size_t i = 1; i < trace->pose_count && self->landmark_count < MOST_LANDMARKS; i++) {
        const trajectory_pose *pose = &trace->poses[i];
        const bool sets_off = stirs(pose) && pose[-1].when.t - last_stirred > DIFF_SAME_JUMP;
        if (i > 1 && (sets_off || takes_off(trace, pose - 1))) {
            self->landmarks[self->landmark_count++] = pose - 1;
        }
        last_stirred = stirs(pose) ? pose->when.t : last_stirred;
    }
}

static double score_poses(const shift_search *self, double shift) {
    const trajectory *a = self->a;
    const size_t first =
        trajectory_poses_until(a, self->trace->poses[0].when.t - shift - DIFF_SAME_JUMP);
    const size_t end = trajectory_poses_until(a, self->trace->ends - shift);
    double score = 0.0;
    double factor = 1.0;
    for (size_t i = first; i < end && i < first + MOST_POSES; i++) {
        const trajectory_pose *pose = &a->poses[i];
        const position theirs = trajectory_estimate_at(self->trace, pose->when.t + shift).place;
        const float apart = mismatch(pose->place, theirs, self->trace->has_headings);
        const double worth = i > first && stirs(pose) ? WORTH_MOVING : WORTH_STANDING;
        const double t = pose->when.t + shift;
        if (score == 0.0 &&
            trajectory_distance_to_path(self->trace, pose->place, t - DIFF_SAME_JUMP,
                                        t + DIFF_SAME_JUMP) > AGREEING) {
            factor = WORTH_FALSE_START;
        }
        score += factor * worth * fmaxf(1.0F - apart / AGREEING, 0.0F);
    }
    return score;
}

static double score_jumps(const shift_search *self, double shift) {
    double score = 0.0;
    for (size_t i = 0; i < self->landmark_count; i++) {
        const trajectory_pose *pose = self->landmarks[i];
        const double t = pose->when.t - shift;
        const trajectory_action *jump = trajectory_jump_near(self->a, t, DIFF_SAME_JUMP);
        if (jump != NULL && takes_off(self->trace, pose) &&
            mismatch(trajectory_estimate_at(self->a, t).place, pose->place, false) <
                DIFF_TOGETHER) {
            score += WORTH_JUMP * (2.0 - fabs(jump->when.t - t) / DIFF_SAME_JUMP);
        }
    }
    return score;
}

/* `worth` is that of the coincidence which suggested the shift. */
static void try_shift(shift_search *self, double shift, double worth) {
    if (self->tried++ >= MOST_SHIFTS) {
        return;
    }
    const double score = (worth + score_poses(self, shift) + score_jumps(self, shift)) *
                         (shift == 0.0 ? WORTH_SAME_CLOCK : 1.0);
    if (score > self->best_score) {
        self->best_score = score;
        self->best_shift = shift;
    }
}

static void try_actions(shift_search *self, const trajectory_pose *landmark) {
    const bool is_take_off = takes_off(self->trace, landmark);
    for (size_t i = 0; i < self->a->action_count; i++) {
        const trajectory_action *action = &self->a->actions[i];
        const position there = trajectory_estimate_at(self->a, action->when.t).place;
        if (!action->is_repeat && (action->is_jump || !is_take_off) &&
            mismatch(there, landmark->place, false) < DIFF_TOGETHER) {
            try_shift(self, landmark->when.t - action->when.t, WORTH_STANDING);
        }
    }
}

static void try_passings(shift_search *self, const trajectory_pose *landmark) {
    for (size_t i = 1; i < self->a->pose_count; i++) {
        const trajectory_pose *to = &self->a->poses[i];
        const double seconds = to->when.t - to[-1].when.t;
        const vec3 way = position_offset(to[-1].place, to->place);
        const vec3 point = position_offset(to[-1].place, landmark->place);
        const float share =
            stirs(to) ? fminf(fmaxf(vec3_dot(point, way) / vec3_length_squared(way), 0), 1) : 0;
        const float apart = vec3_distance(vec3_scale(way, share), point);
        if ((seconds < TRAJECTORY_LONGEST_LEG || share == 0.0F) && apart < DIFF_TOGETHER) {
            try_shift(self, landmark->when.t - (to[-1].when.t + share * seconds),
                      WORTH_STANDING * (1.0F - apart / DIFF_TOGETHER));
        }
    }
}

/* For a trace that begins before A does. */
static void try_arrival(shift_search *self, const trajectory_pose *own) {
    const trajectory_pose *nearest = NULL;
    float least = DIFF_TOGETHER;
    for (size_t i = 0; i < self->trace->pose_count; i++) {
        const float apart = mismatch(own->place, self->trace->poses[i].place, false);
        nearest = apart < least ? &self->trace->poses[i] : nearest;
        least = fminf(apart, least);
    }
    if (nearest != NULL) {
        try_shift(self, nearest->when.t - own->when.t, 0.0);
    }
}

void lineup_by_place(lineup *self, const trajectory *a, const trajectory *trace) {
    if (a->pose_count == 0 || trace->pose_count == 0) {
        return;
    }
    shift_search found = {.a = a, .trace = trace};
    find_landmarks(&found);
    const trajectory_estimate at_start = trajectory_estimate_at(a, trace->poses[0].when.t);
    const bool may_share_clock = trace->poses[0].when.t >= a->begins &&
                                 trace->poses[0].when.t <= a->ends &&
                                 mismatch(at_start.place, trace->poses[0].place, false) < AGREEING;
    try_shift(&found, 0.0, may_share_clock ? WORTH_STANDING : 0.0);
    for (size_t i = found.landmark_count; i > 0; i--) {
        try_actions(&found, found.landmarks[i - 1]);
    }
    try_arrival(&found, a->poses);
    try_passings(&found, found.landmarks[0]);
    if (found.best_score > 0.0) {
        self->score = found.best_score;
        lineup_add_anchor(self, (lineup_anchor){0.0, found.best_shift});
    }
}
