#include "physics/motion/rates.h"

#include <math.h>

#include "physics/constants.h"

/* The game's formulas, as ACE computes them. Retail recordings bear out the run rate at skills
 * 40, 110 and 395, and the jump at skill 75. */
#define LOAD_PER_STRENGTH 150.0F    /* burden units */
#define LOAD_PER_AUGMENTATION 30.0F /* for each point of strength */
#define HOPELESS_BURDEN 3.0F

#define RUN_SKILL_FOR_HALF_GAIN 200.0F
#define RUN_FULL_GAIN 2.75F /* added to a run rate of 1 */

#define JUMP_SKILL_FOR_HALF_GAIN 1300.0F
#define JUMP_FULL_GAIN 22.2F    /* metres */
#define JUMP_BASE_HEIGHT 0.05F  /* metres */
#define JUMP_LEAST_HEIGHT 0.35F /* metres */

#define STAMINA_BASE 2.0F /* points, for any jump */
#define STAMINA_PER_EFFORT 8.0F
#define STAMINA_BODY_BURDEN 0.5F /* what lifting oneself counts for */

enum { MOST_AUGMENTATIONS = 5, RUN_SPECIAL_SKILL = 800 };

/* From 0 at no skill towards 1. */
static float share_of_gain(unsigned skill, float skill_for_half) {
    return (float)skill / ((float)skill + skill_for_half);
}

static float between(float value, float least, float most) {
    return fminf(fmaxf(value, least), most);
}

float rates_capacity(unsigned strength, unsigned augmentations) {
    float counted = fminf((float)augmentations, (float)MOST_AUGMENTATIONS);
    return (float)strength * (LOAD_PER_STRENGTH + LOAD_PER_AUGMENTATION * counted);
}

float rates_burden(float load, float capacity) {
    return capacity > 0.0F ? fmaxf(load, 0.0F) / capacity : HOPELESS_BURDEN;
}

float rates_burden_factor(float burden) {
    return between(2.0F - burden, 0.0F, 1.0F);
}

float rates_run(unsigned skill, float burden) {
    if (skill == RUN_SPECIAL_SKILL) {
        return RATES_RUN_AT_SKILL_800;
    }
    float share = share_of_gain(skill, RUN_SKILL_FOR_HALF_GAIN);
    return 1.0F + rates_burden_factor(burden) * (share * RUN_FULL_GAIN);
}

float rates_run_by_ace(unsigned skill, float burden) {
    return skill > RUN_SPECIAL_SKILL ? RATES_RUN_AT_SKILL_800 : rates_run(skill, burden);
}

float rates_jump_height(unsigned skill, float burden, float power) {
    float best = share_of_gain(skill, JUMP_SKILL_FOR_HALF_GAIN) * JUMP_FULL_GAIN + JUMP_BASE_HEIGHT;
    float height = rates_burden_factor(burden) * best * between(power, 0.0F, 1.0F);
    return fmaxf(height, JUMP_LEAST_HEIGHT);
}

float rates_jump_speed(unsigned skill, float burden, float power) {
    if (power < PHYSICS_EPSILON) {
        return 0.0F;
    }
    return sqrtf(2.0F * PHYSICS_GRAVITY * rates_jump_height(skill, burden, power));
}

unsigned rates_jump_stamina(float burden, float power) {
    float effort = (fmaxf(burden, 0.0F) + STAMINA_BODY_BURDEN) * between(power, 0.0F, 1.0F);
    return (unsigned)ceilf(fminf(effort * STAMINA_PER_EFFORT + STAMINA_BASE, 1e6F));
}
