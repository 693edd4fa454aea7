#include "physics/gait/human_actions.h"

#include <stddef.h>

#include "physics/gait/human.h"

/* A link that keeps the body on the spot for so many frames. */
#define LASTS(frames)                                                                              \
    {                                                                                              \
        .clips = &(const gait_clip){.frame_rate = HUMAN_FRAME_RATE, .frame_count = (frames)},      \
        .clip_count = 1                                                                            \
    }

/* MagicPowerUp01 to 10. The last is measured, and the rest are assumed to be tenths of it. */
enum { FIRST_WIND_UP = 0x6F, FIRST_PURPLE_WIND_UP = 0x12B, WIND_UPS = 10 };
static const gait_motion wind_ups[WIND_UPS] = {LASTS(11), LASTS(21), LASTS(32), LASTS(43),
                                               LASTS(53), LASTS(64), LASTS(75), LASTS(85),
                                               LASTS(96), LASTS(107)};

static const gait_motion attack = LASTS(36);  /* the usual time between Turbine's punches */
static const gait_motion pickup = LASTS(23);  /* measured, both down and up */
static const gait_motion gesture = LASTS(22); /* the shortest that ACE waits for */
static const gait_motion other = LASTS(30);   /* assumed */

/* By the commands' indexes. */
static const struct {
    uint16_t first, last;
    const gait_motion *link;
} families[] = {
    {0x18, 0x18, &pickup},   /* Pickup */
    {0x136, 0x139, &pickup}, /* Pickup5 to Pickup20 */
    {0x2B, 0x39, &gesture},  /* MagicBlast to MagicPray */
    {0x58, 0x6E, &attack},   /* ThrustMed to SpinAttack */
    {0x11F, 0x12A, &attack}, /* DoubleSlashLow to TripleThrustHigh */
    {0x173, 0x19A, &attack}, /* OffhandSlashHigh to OffhandPunchSlowLow */
};

static const gait_motion *link_of(motion_command command) {
    uint32_t index = command & UINT16_MAX;
    uint32_t level = index - (index < FIRST_PURPLE_WIND_UP ? FIRST_WIND_UP : FIRST_PURPLE_WIND_UP);
    if (level < WIND_UPS) {
        return &wind_ups[level];
    }
    for (size_t i = 0; i < sizeof families / sizeof *families; i++) {
        if (index >= families[i].first && index <= families[i].last) {
            return families[i].link;
        }
    }
    return &other;
}

static bool travels(motion_command command) {
    return command == MOTION_WALK_FORWARD || command == MOTION_RUN_FORWARD;
}

static bool is_posture(motion_command command) {
    return motion_is_substate(command) && !motion_is_modifier(command) && !travels(command) &&
           command != MOTION_READY && command != MOTION_FALLING;
}

const gait_motion *human_action_link(motion_command from, motion_command to) {
    if (motion_is_action(to)) {
        return motion_is_substate(from) && !travels(from) ? link_of(to) : NULL;
    }
    if (from == MOTION_READY && is_posture(to)) {
        return link_of(to);
    }
    return to == MOTION_READY && is_posture(from) ? link_of(from) : NULL;
}
