/* Motion commands: 32-bit values whose high bits say what class of thing they ask for.
 *
 * Only those that physics treats specially are named. Any other may still be given to a body, and
 * does what the body's gait says. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef uint32_t motion_command;

#define MOTION_NONE 0U
#define MOTION_READY 0x41000003U
#define MOTION_WALK_FORWARD 0x45000005U
#define MOTION_WALK_BACKWARDS 0x45000006U
#define MOTION_RUN_FORWARD 0x44000007U
#define MOTION_TURN_RIGHT 0x6500000DU
#define MOTION_TURN_LEFT 0x6500000EU
#define MOTION_SIDESTEP_RIGHT 0x6500000FU
#define MOTION_SIDESTEP_LEFT 0x65000010U
#define MOTION_DEAD 0x40000011U
#define MOTION_FALLING 0x40000015U
#define MOTION_NON_COMBAT 0x8000003DU

/* A stance, such as NonCombat or Magic. */
static inline bool motion_is_style(motion_command id) {
    return (id & 0x80000000U) != 0;
}

static inline bool motion_is_missile_style(motion_command id) {
    switch (id) {
    case 0x8000003FU: /* BowCombat */
    case 0x80000041U: /* CrossbowCombat */
    case 0x80000043U: /* SlingCombat */
    case 0x80000047U: /* ThrownWeaponCombat */
    case 0x800000E8U: /* BowNoAmmo */
    case 0x800000E9U: /* CrossBowNoAmmo */
    case 0x8000013BU: /* AtlatlCombat */
    case 0x8000013CU: /* ThrownShieldCombat */
        return true;
    default:
        return false;
    }
}

/* Something that a body keeps doing: standing, running, sitting. */
static inline bool motion_is_substate(motion_command id) {
    return (id & 0x40000000U) != 0;
}

/* Something that can be added to another substate. A turn or a sidestep is both. */
static inline bool motion_is_modifier(motion_command id) {
    return (id & 0x20000000U) != 0;
}

/* Something that is done once: a swing, a wave. */
static inline bool motion_is_action(motion_command id) {
    return (id & 0x10000000U) != 0;
}
