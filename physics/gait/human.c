/* docs/physics.md says which of these figures are measured, and which assumed. */
#include "physics/gait/human.h"

#include <stddef.h>

#include "physics/gait/human_actions.h"

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define AHEAD(metres)                                                                              \
    { 0.0F, metres, 0.0F }
#define ASIDE(metres)                                                                              \
    { metres, 0.0F, 0.0F }
#define ASLANT(metres)                                                                             \
    { metres, metres, 0.0F }
#define CLIP(frames, rate)                                                                         \
    { .frame_rate = (rate), .frame_count = COUNT(frames), .offsets = (frames) }

/* ---- Out of combat. A clip's last frame is not applied when it plays forwards. ---- */

static const gait_clip still_clip = {.frame_rate = HUMAN_FRAME_RATE, .frame_count = 30};
static const gait_clip run_clip = {.frame_rate = HUMAN_FRAME_RATE,
                                   .frame_count = 24,
                                   .even_offset = AHEAD(HUMAN_RUN_SPEED / HUMAN_FRAME_RATE)};
static const gait_clip walk_clip = {
    .frame_rate = HUMAN_WALK_FRAME_RATE, .frame_count = 36, .even_offset = AHEAD(HUMAN_WALK_FRAME)};

/* One metre, slowest as the feet come together: a cosine, fitted to where sidesteps had got to. */
static const vec3 sidestep[] = {
    ASIDE(0.0150F), ASIDE(0.0166F), ASIDE(0.0196F), ASIDE(0.0239F), ASIDE(0.0293F),
    ASIDE(0.0353F), ASIDE(0.0416F), ASIDE(0.0478F), ASIDE(0.0535F), ASIDE(0.0584F),
    ASIDE(0.0621F), ASIDE(0.0644F), ASIDE(0.0652F), ASIDE(0.0644F), ASIDE(0.0621F),
    ASIDE(0.0584F), ASIDE(0.0535F), ASIDE(0.0478F), ASIDE(0.0416F), ASIDE(0.0353F),
    ASIDE(0.0293F), ASIDE(0.0239F), ASIDE(0.0196F), ASIDE(0.0166F), ASIDE(0.0150F),
};
static const gait_clip sidestep_clip = CLIP(sidestep, HUMAN_FRAME_RATE);

/* Retail recordings show where a body was after each frame but the first two and the eighth. It
 * ends 0.567 m behind full pace. */
static const vec3 run_start[] = {
    AHEAD(0.038F), AHEAD(0.058F), AHEAD(0.074F),  AHEAD(0.083F),  AHEAD(0.080F), AHEAD(0.083F),
    AHEAD(0.087F), AHEAD(0.087F), AHEAD(0.0877F), AHEAD(0.0886F), AHEAD(0.0F),
};

/* Likewise: 0.7884 m in all. The fifth frame and the last two are interpolated. */
static const vec3 run_stop[] = {
    AHEAD(0.1034F), AHEAD(0.116F), AHEAD(0.121F),  AHEAD(0.119F),  AHEAD(0.108F), AHEAD(0.092F),
    AHEAD(0.065F),  AHEAD(0.032F), AHEAD(0.0135F), AHEAD(0.0185F), AHEAD(0.0F),
};

/* 0.365 m and 0.40 m. Backing up plays them in reverse. The even change of pace is assumed. */
static const vec3 walk_start[] = {
    AHEAD(0.003F), AHEAD(0.009F), AHEAD(0.015F), AHEAD(0.021F), AHEAD(0.027F), AHEAD(0.033F),
    AHEAD(0.039F), AHEAD(0.045F), AHEAD(0.052F), AHEAD(0.058F), AHEAD(0.063F), AHEAD(0.0F),
};
static const vec3 walk_stop[] = {
    AHEAD(0.076F), AHEAD(0.068F), AHEAD(0.060F), AHEAD(0.052F), AHEAD(0.044F), AHEAD(0.036F),
    AHEAD(0.028F), AHEAD(0.020F), AHEAD(0.012F), AHEAD(0.004F), AHEAD(0.0F),
};

static const gait_clip run_start_clip = CLIP(run_start, HUMAN_FRAME_RATE);
static const gait_clip run_stop_clip = CLIP(run_stop, HUMAN_FRAME_RATE);
static const gait_clip walk_start_clip = CLIP(walk_start, HUMAN_FRAME_RATE);
static const gait_clip walk_stop_clip = CLIP(walk_stop, HUMAN_FRAME_RATE);

/* From a run to a walk, it gains 0.2 m on the walk. */
static const gait_clip slowing_clip = {
    .frame_rate = HUMAN_FRAME_RATE, .frame_count = 10, .even_offset = AHEAD(0.114F)};

/* A body that lands with no forward key crouches and gets up. One that walks on falters, and one
 * that runs on gains 0.2 m. */
static const gait_clip landing_clip = {.frame_rate = -HUMAN_FRAME_RATE, .frame_count = 16};
static const gait_clip falter_clip = {.frame_rate = HUMAN_FRAME_RATE, .frame_count = 4};
static const gait_clip lunge_clip = {
    .frame_rate = HUMAN_FRAME_RATE, .frame_count = 6, .even_offset = AHEAD(0.173F)};

/* ---- In a stance ---- */

#define STANCE_FRAME_RATE 45.0F /* of taking one up, or leaving it */
#define HURRIED_FRAME_RATE 60.0F
enum { STANCE_FRAMES = 25 };

static const gait_clip stance_walk_clip = {.frame_rate = HUMAN_FRAME_RATE,
                                           .frame_count = 30,
                                           .even_offset =
                                               AHEAD(HUMAN_STANCE_WALK_SPEED / HUMAN_FRAME_RATE)};

/* Taking up a weapon is a step of 0.1 m back. */
static const vec3 combat_entry[STANCE_FRAMES] = {
    AHEAD(0.0F),   AHEAD(-0.01F), AHEAD(-0.01F), AHEAD(-0.01F), AHEAD(-0.01F), AHEAD(-0.01F),
    AHEAD(-0.01F), AHEAD(-0.01F), AHEAD(-0.01F), AHEAD(-0.01F), AHEAD(-0.01F),
};
static const gait_clip combat_entry_clip = CLIP(combat_entry, STANCE_FRAME_RATE);
static const gait_clip combat_exit_clip = CLIP(combat_entry, -STANCE_FRAME_RATE);

/* With bare hands a run starts 0.33 m behind full pace, and stops in half the time. */
static const gait_clip combat_run_start_clip = CLIP(run_start, 36.0F);
static const gait_clip combat_run_stop_clip = CLIP(run_stop, HURRIED_FRAME_RATE);

/* An archer lowers the bow first, which cost 0.6 m more in the one start that was recorded. */
static const gait_clip missile_run_start_clips[] = {
    {.frame_rate = HUMAN_FRAME_RATE, .frame_count = 5}, CLIP(run_start, 36.0F)};

/* Taking up Magic is a step of 0.14 m forwards and 0.14 m to the right, and then the arms. */
static const vec3 magic_entry[STANCE_FRAMES] = {
    ASLANT(0.0F),   ASLANT(0.014F), ASLANT(0.014F), ASLANT(0.014F), ASLANT(0.014F), ASLANT(0.014F),
    ASLANT(0.014F), ASLANT(0.014F), ASLANT(0.014F), ASLANT(0.014F), ASLANT(0.014F),
};
static const gait_clip magic_entry_clip = CLIP(magic_entry, STANCE_FRAME_RATE);
static const gait_clip magic_exit_clip = CLIP(magic_entry, -STANCE_FRAME_RATE);

/* A mage drops the pose to run, and takes it up again after stopping. */
static const gait_clip magic_run_start_clips[] = {CLIP(magic_entry, -HURRIED_FRAME_RATE),
                                                  CLIP(run_start, HURRIED_FRAME_RATE)};
static const gait_clip magic_run_stop_clips[] = {CLIP(run_stop, HURRIED_FRAME_RATE),
                                                 CLIP(magic_entry, HURRIED_FRAME_RATE)};

/* 0.99 m/s to the right, where the first frame stands in for the last, and 0.91 to the left. */
static const vec3 magic_sidestep[] = {
    ASIDE(0.0423F), ASIDE(0.0303F), ASIDE(0.0303F), ASIDE(0.0303F), ASIDE(0.0303F),
    ASIDE(0.0303F), ASIDE(0.0303F), ASIDE(0.0303F), ASIDE(0.0183F),
};
static const gait_clip magic_sidestep_clip = CLIP(magic_sidestep, HUMAN_FRAME_RATE);

/* ---- The table ---- */

/* The stances that an entry serves. COMBAT is every weapon, and bare hands. */
enum {
    PEACE = 1,
    MAGIC = 2,
    MELEE = 4,
    MISSILE = 8,
    COMBAT = MELEE | MISSILE,
    EVERY = PEACE | MAGIC | COMBAT
};
#define ANY_COMBAT 0x8000003CU /* stands for them all as a link's goal */

typedef struct human_entry {
    unsigned stances;
    gait_role role;
    motion_command command, to;
    gait_motion motion;
} human_entry;

#define PLAYS(clip) .clips = &(clip), .clip_count = 1
#define PLAYS_ALL(array) .clips = (array), .clip_count = COUNT(array)

/* The first that fits is taken. */
static const human_entry entries[] = {
    {EVERY, GAIT_CYCLE, MOTION_READY, 0, {PLAYS(still_clip)}},
    {EVERY, GAIT_CYCLE, MOTION_RUN_FORWARD, 0, {PLAYS(run_clip)}},
    {PEACE, GAIT_CYCLE, MOTION_WALK_FORWARD, 0, {PLAYS(walk_clip)}},
    {EVERY, GAIT_CYCLE, MOTION_WALK_FORWARD, 0, {PLAYS(stance_walk_clip)}},
    {MAGIC,
     GAIT_CYCLE,
     MOTION_SIDESTEP_RIGHT,
     0,
     {PLAYS(magic_sidestep_clip), .starts_from_rest = true}},
    {EVERY, GAIT_CYCLE, MOTION_SIDESTEP_RIGHT, 0, {PLAYS(sidestep_clip), .starts_from_rest = true}},
    {EVERY,
     GAIT_CYCLE,
     MOTION_TURN_RIGHT,
     0,
     {PLAYS(still_clip), .omega = -HUMAN_TURN_RATE, .starts_from_rest = true}},

    {EVERY,
     GAIT_MODIFIER,
     MOTION_SIDESTEP_RIGHT,
     0,
     {.velocity = ASIDE(HUMAN_ADDED_SIDESTEP_SPEED)}},
    {EVERY, GAIT_MODIFIER, MOTION_TURN_RIGHT, 0, {.omega = -HUMAN_TURN_RATE}},

    {MAGIC, GAIT_LINK, MOTION_READY, MOTION_RUN_FORWARD, {PLAYS_ALL(magic_run_start_clips)}},
    {MAGIC, GAIT_LINK, MOTION_RUN_FORWARD, MOTION_READY, {PLAYS_ALL(magic_run_stop_clips)}},
    {MISSILE, GAIT_LINK, MOTION_READY, MOTION_RUN_FORWARD, {PLAYS_ALL(missile_run_start_clips)}},
    {MELEE, GAIT_LINK, MOTION_READY, MOTION_RUN_FORWARD, {PLAYS(combat_run_start_clip)}},
    {COMBAT, GAIT_LINK, MOTION_RUN_FORWARD, MOTION_READY, {PLAYS(combat_run_stop_clip)}},
    {PEACE, GAIT_LINK, MOTION_READY, MOTION_RUN_FORWARD, {PLAYS(run_start_clip)}},
    {PEACE, GAIT_LINK, MOTION_RUN_FORWARD, MOTION_READY, {PLAYS(run_stop_clip)}},
    {PEACE, GAIT_LINK, MOTION_READY, MOTION_WALK_FORWARD, {PLAYS(walk_start_clip)}},
    {PEACE, GAIT_LINK, MOTION_WALK_FORWARD, MOTION_READY, {PLAYS(walk_stop_clip)}},
    {PEACE, GAIT_LINK, MOTION_WALK_FORWARD, MOTION_RUN_FORWARD, {PLAYS(run_start_clip)}},
    {PEACE, GAIT_LINK, MOTION_RUN_FORWARD, MOTION_WALK_FORWARD, {PLAYS(slowing_clip)}},

    {EVERY, GAIT_LINK, MOTION_FALLING, MOTION_READY, {PLAYS(landing_clip)}},
    {EVERY, GAIT_LINK, MOTION_FALLING, MOTION_RUN_FORWARD, {PLAYS(lunge_clip)}},
    {EVERY, GAIT_LINK, MOTION_FALLING, MOTION_WALK_FORWARD, {PLAYS(falter_clip)}},

    {PEACE, GAIT_LINK, MOTION_READY, MOTION_MAGIC, {PLAYS(magic_entry_clip)}},
    {MAGIC, GAIT_LINK, MOTION_READY, MOTION_NON_COMBAT, {PLAYS(magic_exit_clip)}},
    {PEACE, GAIT_LINK, MOTION_READY, ANY_COMBAT, {PLAYS(combat_entry_clip)}},
    {COMBAT, GAIT_LINK, MOTION_READY, MOTION_NON_COMBAT, {PLAYS(combat_exit_clip)}},
};

/* Falling, sitting, casting, lying dead: whatever else a body keeps doing, it does on the spot. */
static const gait_motion posture = {PLAYS(still_clip)};

static motion_command resting_substate(const gait_table *table, motion_command style) {
    (void)table;
    (void)style;
    return MOTION_READY;
}

static unsigned stance_of(motion_command style) {
    if (style == MOTION_MAGIC) {
        return MAGIC;
    }
    if (motion_is_missile_style(style)) {
        return MISSILE;
    }
    return motion_is_style(style) && style != MOTION_NON_COMBAT ? MELEE : PEACE;
}

static const gait_motion *find(const gait_table *table, gait_key key) {
    (void)table;
    unsigned stance = stance_of(key.style);
    motion_command to = stance_of(key.to) & COMBAT ? ANY_COMBAT : key.to;
    for (size_t i = 0; i < COUNT(entries); i++) {
        const human_entry *candidate = &entries[i];
        if (candidate->command == key.command && candidate->role == key.role &&
            candidate->to == to && (candidate->stances & stance)) {
            return &candidate->motion;
        }
    }
    if (key.role == GAIT_LINK) {
        return human_action_link(key.command, key.to);
    }
    return key.role == GAIT_CYCLE && !motion_is_modifier(key.command) ? &posture : NULL;
}

const gait_table *gait_human(void) {
    static const gait_table table = {MOTION_NON_COMBAT, resting_substate, find};
    return &table;
}
