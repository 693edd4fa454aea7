#include "physics/math/trig.h"

#include <math.h>
#include <stddef.h>

#define LN_2 0.69314718055994530942
#define SQRT_HALF 0.70710678118654752440

/* Beyond this power of two, a double is infinite or zero. */
#define MAX_BINARY_EXPONENT 1100.0

#define POLYNOMIAL(x, coefficients)                                                                \
    polynomial(x, coefficients, sizeof(coefficients) / sizeof((coefficients)[0]))

/* Taylor series, lowest power first. All but the exponential's are in the argument squared. */
static const double SINE_SERIES[] = {
    1.0,          -1.0 / 6,        1.0 / 120,        -1.0 / 5040,
    1.0 / 362880, -1.0 / 39916800, 1.0 / 6227020800, -1.0 / 1307674368000,
};
static const double COSINE_SERIES[] = {
    1.0,         -1.0 / 2,       1.0 / 24,        -1.0 / 720,
    1.0 / 40320, -1.0 / 3628800, 1.0 / 479001600, -1.0 / 87178291200,
};
static const double EXPONENTIAL_SERIES[] = {
    1.0,       1.0,        1.0 / 2,     1.0 / 6,      1.0 / 24,      1.0 / 120,
    1.0 / 720, 1.0 / 5040, 1.0 / 40320, 1.0 / 362880, 1.0 / 3628800, 1.0 / 39916800,
};
static const double ATANH_SERIES[] = {
    1.0,      1.0 / 3,  1.0 / 5,  1.0 / 7,  1.0 / 9,  1.0 / 11, 1.0 / 13, 1.0 / 15, 1.0 / 17,
    1.0 / 19, 1.0 / 21, 1.0 / 23, 1.0 / 25, 1.0 / 27, 1.0 / 29, 1.0 / 31, 1.0 / 33,
};

/* The arctangents of 0, 1/8, 2/8 and so on to 1. */
static const double EIGHTHS_ARCTANGENT[] = {
    0.0,
    0.12435499454676144,
    0.24497866312686414,
    0.35877067027057225,
    0.4636476090008061,
    0.5585993153435624,
    0.6435011087932844,
    0.7188299996216245,
    0.7853981633974483,
};

static inline double polynomial(double x, const double *coefficients, size_t count) {
    double sum = coefficients[count - 1];
    for (size_t i = count - 1; i-- > 0;) {
        sum = sum * x + coefficients[i];
    }
    return sum;
}

trig_pair trig_sincos(double radians) {
    if (!isfinite(radians)) {
        return (trig_pair){(double)NAN, (double)NAN};
    }
    double angle = fabs(radians) > 2 * TRIG_PI ? fmod(radians, 2 * TRIG_PI) : radians;
    int quarters = (int)(angle * (2 / TRIG_PI) + (angle < 0 ? -0.5 : 0.5));
    double rest = angle - quarters * (TRIG_PI / 2);
    double sine = rest * POLYNOMIAL(rest * rest, SINE_SERIES);
    double cosine = POLYNOMIAL(rest * rest, COSINE_SERIES);
    switch ((unsigned)quarters % 4) {
    case 0:
        return (trig_pair){sine, cosine};
    case 1:
        return (trig_pair){cosine, -sine};
    case 2:
        return (trig_pair){-sine, -cosine};
    default:
        return (trig_pair){-cosine, sine};
    }
}

/* The arctangent of a ratio in [0, 1]: that of the nearest eighth, and of what is left, which is
 * under 1/16. The series for that is atanh's with alternating signs. */
static inline double arctangent(double ratio) {
    enum { TERMS = 6 };
    int eighths = ratio <= 1 ? (int)(8 * ratio + 0.5) : 0; /* NaN passes through */
    double rest = (8 * ratio - eighths) / (8 + ratio * eighths);
    return EIGHTHS_ARCTANGENT[eighths] + rest * polynomial(-rest * rest, ATANH_SERIES, TERMS);
}

double trig_atan2(double y, double x) {
    if (x == 0 && y == 0) {
        return 0.0;
    }
    double run = fabs(x);
    double rise = fabs(y);
    double angle = rise <= run ? arctangent(rise / run) : TRIG_PI / 2 - arctangent(run / rise);
    if (x < 0) {
        angle = TRIG_PI - angle;
    }
    return y < 0 ? -angle : angle;
}

double trig_acos(double cosine) {
    double sine_squared = (1 - cosine) * (1 + cosine);
    return trig_atan2(sine_squared < 0 ? 0.0 : sqrt(sine_squared), cosine);
}

static double logarithm(double value) {
    int exponent = 0;
    double mantissa = frexp(value, &exponent);
    if (mantissa < SQRT_HALF) {
        mantissa *= 2;
        exponent--;
    }
    double ratio = (mantissa - 1) / (mantissa + 1);
    return exponent * LN_2 + 2 * ratio * POLYNOMIAL(ratio * ratio, ATANH_SERIES);
}

static double exponential(double power) {
    double doublings = power / LN_2;
    if (isnan(doublings)) {
        return power;
    }
    if (fabs(doublings) > MAX_BINARY_EXPONENT) {
        return power < 0 ? 0.0 : HUGE_VAL;
    }
    int whole = (int)(doublings + (doublings < 0 ? -0.5 : 0.5));
    return ldexp(POLYNOMIAL(power - whole * LN_2, EXPONENTIAL_SERIES), whole);
}

double trig_pow(double base, double exponent) {
    return base <= 0 ? 0.0 : exponential(exponent * logarithm(base));
}
