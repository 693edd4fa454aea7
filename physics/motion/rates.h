/* What a character's skills and load are worth: how fast it runs and how high it jumps. */
#pragma once

/* The one run rate that is off the formula. ACE relays it for any higher skill too. */
#define RATES_RUN_AT_SKILL_800 4.5F

/* The load that makes a burden of 1. At most five augmentations count. */
float rates_capacity(unsigned strength, unsigned augmentations);

/* Load over capacity; 3, which is beyond any effect, for a character with no capacity. */
float rates_burden(float load, float capacity);

/* The share of a skill that is left: 1 up to burden 1, falling to 0 at burden 2. */
float rates_burden_factor(float burden);

/* The retail client's run rate, a factor on 4 m/s. */
float rates_run(unsigned skill, float burden);

/* The run rate that ACE relays: the same, except that it stays at 4.5 above skill 800. */
float rates_run_by_ace(unsigned skill, float burden);

/* Metres. `power` is the jump bar's extent, from 0 to 1. */
float rates_jump_height(unsigned skill, float burden, float power);

/* Metres a second upwards at launch; 0 for a power too small to count. */
float rates_jump_speed(unsigned skill, float burden, float power);

/* The stamina that a jump costs a character who is not a player killer. */
unsigned rates_jump_stamina(float burden, float power);
