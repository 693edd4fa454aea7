#include "physics/gait/human.h"

#include <stddef.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define AHEAD(metres)                                                                              \
    { 0.0F, metres, 0.0F }

#define FRAME_RATE 30.0F /* frames a second, of every clip but the walk */

/* Cycles. The number of a sidestep's frames is assumed. */
static const gait_clip still_clip = {.frame_rate = FRAME_RATE, .frame_count = 30};
static const gait_clip run_clip = {.frame_rate = FRAME_RATE,
                                   .frame_count = 24,
                                   .even_offset = AHEAD(HUMAN_RUN_SPEED / FRAME_RATE)};
static const gait_clip walk_clip = {
    .frame_rate = HUMAN_WALK_FRAME_RATE, .frame_count = 36, .even_offset = AHEAD(HUMAN_WALK_FRAME)};
static const gait_clip sidestep_clip = {
    .frame_rate = FRAME_RATE,
    .frame_count = 30,
    .even_offset = {HUMAN_SIDESTEP_SPEED / FRAME_RATE, 0.0F, 0.0F}};

/* Measured from retail recordings, which show where a body was after each frame but the first two
 * and the eighth. It ends 0.567 m behind full pace. A clip's last frame is never applied. */
static const vec3 run_start_offsets[] = {
    AHEAD(0.038F), AHEAD(0.058F), AHEAD(0.074F),  AHEAD(0.083F),  AHEAD(0.080F), AHEAD(0.083F),
    AHEAD(0.087F), AHEAD(0.087F), AHEAD(0.0877F), AHEAD(0.0886F), AHEAD(0.0F),
};

/* Measured likewise: 0.7884 m in all. The fifth frame and the last two are interpolated. */
static const vec3 run_stop_offsets[] = {
    AHEAD(0.1034F), AHEAD(0.116F), AHEAD(0.121F),  AHEAD(0.119F),  AHEAD(0.108F), AHEAD(0.092F),
    AHEAD(0.065F),  AHEAD(0.032F), AHEAD(0.0135F), AHEAD(0.0185F), AHEAD(0.0F),
};

/* Backing up plays these two in reverse, and two retail backsteps give their lengths: 0.365 m and
 * 0.40 m. The same backsteps and one walk give their durations. The even change of pace is assumed.
 */
static const vec3 walk_start_offsets[] = {
    AHEAD(0.005F), AHEAD(0.014F), AHEAD(0.023F), AHEAD(0.032F), AHEAD(0.041F),
    AHEAD(0.049F), AHEAD(0.058F), AHEAD(0.067F), AHEAD(0.076F), AHEAD(0.0F),
};
static const vec3 walk_stop_offsets[] = {
    AHEAD(0.076F), AHEAD(0.068F), AHEAD(0.060F), AHEAD(0.052F), AHEAD(0.044F), AHEAD(0.036F),
    AHEAD(0.028F), AHEAD(0.020F), AHEAD(0.012F), AHEAD(0.004F), AHEAD(0.0F),
};

static const gait_clip walk_start_clip = {.frame_rate = FRAME_RATE,
                                          .frame_count = COUNT(walk_start_offsets),
                                          .offsets = walk_start_offsets};
static const gait_clip walk_stop_clip = {.frame_rate = FRAME_RATE,
                                         .frame_count = COUNT(walk_stop_offsets),
                                         .offsets = walk_stop_offsets};
static const gait_clip run_start_clip = {.frame_rate = FRAME_RATE,
                                         .frame_count = COUNT(run_start_offsets),
                                         .offsets = run_start_offsets};
static const gait_clip run_stop_clip = {
    .frame_rate = FRAME_RATE, .frame_count = COUNT(run_stop_offsets), .offsets = run_stop_offsets};

typedef struct entry {
    gait_role role;
    motion_command command, to;
    gait_motion motion;
} entry;

#define PLAYS(clip) .clips = &(clip), .clip_count = 1

static const entry entries[] = {
    {GAIT_CYCLE, MOTION_READY, 0, {PLAYS(still_clip)}},
    {GAIT_CYCLE, MOTION_RUN_FORWARD, 0, {PLAYS(run_clip)}},
    {GAIT_CYCLE, MOTION_WALK_FORWARD, 0, {PLAYS(walk_clip)}},
    {GAIT_CYCLE, MOTION_FALLING, 0, {PLAYS(still_clip)}},
    {GAIT_CYCLE, MOTION_SIDESTEP_RIGHT, 0, {PLAYS(sidestep_clip), .starts_from_rest = true}},
    {GAIT_CYCLE,
     MOTION_TURN_RIGHT,
     0,
     {PLAYS(still_clip), .omega = -HUMAN_TURN_RATE, .starts_from_rest = true}},

    {GAIT_MODIFIER,
     MOTION_SIDESTEP_RIGHT,
     0,
     {.velocity = {HUMAN_ADDED_SIDESTEP_SPEED, 0.0F, 0.0F}}},
    {GAIT_MODIFIER, MOTION_TURN_RIGHT, 0, {.omega = -HUMAN_TURN_RATE}},

    {GAIT_LINK, MOTION_READY, MOTION_RUN_FORWARD, {PLAYS(run_start_clip)}},
    {GAIT_LINK, MOTION_RUN_FORWARD, MOTION_READY, {PLAYS(run_stop_clip)}},
    {GAIT_LINK, MOTION_READY, MOTION_WALK_FORWARD, {PLAYS(walk_start_clip)}},
    {GAIT_LINK, MOTION_WALK_FORWARD, MOTION_READY, {PLAYS(walk_stop_clip)}},

    /* Assumed: the pace changes at once, and not by way of rest. */
    {GAIT_LINK, MOTION_WALK_FORWARD, MOTION_RUN_FORWARD, {.clip_count = 0}},
    {GAIT_LINK, MOTION_RUN_FORWARD, MOTION_WALK_FORWARD, {.clip_count = 0}},
};

/* Sitting, casting, lying dead: whatever else a body keeps doing, it does on the spot. */
static const gait_motion posture = {PLAYS(still_clip)};

static motion_command resting_substate(const gait_table *table, motion_command style) {
    (void)table;
    (void)style;
    return MOTION_READY;
}

static const gait_motion *find(const gait_table *table, gait_key key) {
    (void)table;
    for (size_t i = 0; i < COUNT(entries); i++) {
        const entry *candidate = &entries[i];
        if (candidate->role == key.role && candidate->command == key.command &&
            candidate->to == key.to) {
            return &candidate->motion;
        }
    }
    return key.role == GAIT_CYCLE && !motion_is_modifier(key.command) ? &posture : NULL;
}

const gait_table *gait_human(void) {
    static const gait_table table = {MOTION_NON_COMBAT, resting_substate, find};
    return &table;
}
