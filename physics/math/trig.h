/* Trigonometry and powers that give the same bits on every platform.
 *
 * Each C library rounds sin, atan2 and pow in its own way. These use only the arithmetic that
 * IEEE 754 fixes, in doubles, and are good to about 1e-14: exact for any use as a float.
 * A NaN argument gives NaN, and so does an infinite angle. */
#pragma once

#define TRIG_PI 3.14159265358979323846

typedef struct trig_pair {
    double sine, cosine;
} trig_pair;

static inline double trig_radians(double degrees) {
    return degrees * (TRIG_PI / 180.0);
}

static inline double trig_degrees(double radians) {
    return radians * (180.0 / TRIG_PI);
}

trig_pair trig_sincos(double radians);

/* The angle of (x, y) from the x axis, in [-pi, pi]; 0 for the origin. */
double trig_atan2(double y, double x);

/* The angle in [0, pi] with this cosine, which is first clamped to [-1, 1]. */
double trig_acos(double cosine);

/* `base` to the power `exponent`. A base of 0 or less gives 0. */
double trig_pow(double base, double exponent);
