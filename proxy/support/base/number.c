#include "proxy/support/base/number.h"

#include <locale.h>
#include <math.h>
#include <stdlib.h>

#include "proxy/support/base/memory.h"

static const double powers_of_ten[] = {
    1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11, 1e12,
    1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22, 1e23, 1e24, 1e25,
    1e26, 1e27, 1e28, 1e29, 1e30, 1e31, 1e32, 1e33, 1e34, 1e35, 1e36, 1e37, 1e38,
    1e39, 1e40, 1e41, 1e42, 1e43, 1e44, 1e45, 1e46, 1e47, 1e48, 1e49, 1e50};

/* Below this, a double holds every whole number and its neighbours' halves. */
static const double EXACT_LIMIT = 1e15;

/* Adds digits / 10^decimals, with all of its decimals. `decimals` is at most 20. */
static void add_decimal(text *out, uint64_t digits, int decimals) {
    enum { ROOM = 24 };
    char buffer[2 * ROOM] = {0};
    char *end = buffer + ROOM;
    char *at = end;
    if (decimals > 0) {
        for (; decimals > 0; decimals--, digits /= 10) {
            *--at = (char)('0' + digits % 10);
        }
        *--at = '.';
    }
    do {
        *--at = (char)('0' + digits % 10);
        digits /= 10;
    } while (digits > 0);
    memcpy(text_reserve(out, ROOM), at, ROOM);
    out->size += (size_t)(end - at);
}

/* The same without trailing zeros. `decimals` may be anything: extremes get an exponent. */
static void add_trimmed(text *out, uint64_t digits, int decimals) {
    for (; decimals > 0 && digits % 10 == 0; decimals--) {
        digits /= 10;
    }
    if (decimals >= 0 && decimals <= 15) {
        add_decimal(out, digits, decimals);
        return;
    }
    for (; digits % 10 == 0; decimals--) {
        digits /= 10;
    }
    int places = 0;
    while (powers_of_ten[places + 1] <= (double)digits) {
        places++;
    }
    add_decimal(out, digits, places);
    text_add_char(out, 'e');
    text_add_signed(out, places - decimals);
}

void text_add_unsigned(text *out, uint64_t value) {
    add_decimal(out, value, 0);
}

/* Adds the sign, and returns the size. */
static uint64_t add_sign(text *out, int64_t value) {
    if (value < 0) {
        text_add_char(out, '-');
    }
    return value < 0 ? 0 - (uint64_t)value : (uint64_t)value;
}

void text_add_signed(text *out, int64_t value) {
    add_decimal(out, add_sign(out, value), 0);
}

void text_add_seconds(text *out, int64_t microseconds) {
    add_decimal(out, add_sign(out, microseconds), 6);
}

void text_add_hex(text *out, uint64_t value, int digits) {
    digits = digits > 0 ? digits : 1;
    while (digits < 16 && value >> 4 * digits != 0) {
        digits++;
    }
    char *at = text_reserve(out, 2 + (size_t)digits);
    at[0] = '0';
    at[1] = 'x';
    for (int i = digits + 1; i >= 2; i--, value >>= 4) {
        at[i] = "0123456789ABCDEF"[value & 15];
    }
    out->size += 2 + (size_t)digits;
}

static bool add_unless_finite(text *out, double value) {
    if (!isfinite(value)) {
        text_add(out, isnan(value) ? "NaN" : value > 0 ? "Infinity" : "-Infinity");
    }
    return !isfinite(value);
}

static double shift_point(double value, int places) {
    size_t distance = (size_t)abs(places);
    double scale = distance < COUNT_OF(powers_of_ten) ? powers_of_ten[distance] : INFINITY;
    return places >= 0 ? value * scale : value / scale;
}

static uint64_t nearest_whole(double positive) {
    return (uint64_t)llrint(positive);
}

/* Every decimal within half a step of a float reads back to it. Starting from a grid too coarse
 * to have two points that close, the first grid that has one gives the shortest text. */
void text_add_f32(text *out, float value) {
    if (add_unless_finite(out, value)) {
        return;
    }
    if (signbit(value)) {
        text_add_char(out, '-');
        value = -value;
    }
    if (value < 0x1p24F && value == (float)(int32_t)value) {
        add_decimal(out, (uint64_t)value, 0);
        return;
    }
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    int step_exponent = (bits >> 23 ? (int)(bits >> 23) : 1) - 150;
    bits--;
    float below;
    memcpy(&below, &bits, sizeof below);
    const double just_under_half = 0.4999995; /* leaves room for the rounding of the products */
    double reach = ((double)value - below) * just_under_half;

    const double log10_of_2 = 0.30103;
    for (int decimals = (int)(-step_exponent * log10_of_2) - (step_exponent > 0);; decimals++) {
        double scaled = shift_point(value, decimals);
        uint64_t digits = nearest_whole(scaled);
        if (fabs((double)digits - scaled) < shift_point(reach, decimals)) {
            add_trimmed(out, digits, decimals);
            return;
        }
    }
}

static void swap_character(char *string, char from, char to) {
    char *at = strchr(string, from);
    if (at) {
        *at = to;
    }
}

void text_add_f64(text *out, double value) {
    if (add_unless_finite(out, value)) {
        return;
    }
    if (signbit(value)) {
        text_add_char(out, '-');
        value = -value;
    }
    for (int decimals = 0; decimals <= 22 && shift_point(value, decimals) < 9 * EXACT_LIMIT;
         decimals++) {
        uint64_t digits = nearest_whole(shift_point(value, decimals));
        if (shift_point((double)digits, -decimals) == value) {
            add_trimmed(out, digits, decimals);
            return;
        }
    }
    char printed[40];
    for (int precision = 15; precision <= 17; precision++) {
        snprintf(printed, sizeof printed, "%.*g", precision, value);
        if (strtod(printed, NULL) == value) {
            break;
        }
    }
    swap_character(printed, *localeconv()->decimal_point, '.');
    text_add(out, printed);
}

static void add_to_decimals(text *out, double value, int decimals,
                            void (*add)(text *, uint64_t, int)) {
    double scaled = shift_point(value, decimals);
    if (fabs(scaled) < 1000 * EXACT_LIMIT) {
        add(out, add_sign(out, llrint(scaled)), decimals);
    } else {
        text_add_f64(out, value);
    }
}

void text_add_fixed(text *out, double value, int decimals) {
    add_to_decimals(out, value, decimals, add_decimal);
}

void text_add_rounded(text *out, double value, int decimals) {
    add_to_decimals(out, value, decimals, add_trimmed);
}

bool number_parse(const char *string, double *value) {
    char copy[64];
    size_t length = strlen(string);
    if (length == 0 || length >= sizeof copy ||
        strspn(string, "0123456789abcdefABCDEFxX+-.") != length) {
        return false;
    }
    memcpy(copy, string, length + 1);
    swap_character(copy, '.', *localeconv()->decimal_point);
    char *end = NULL;
    double parsed = strtod(copy, &end);
    if (*end != '\0' || !isfinite(parsed)) {
        return false;
    }
    *value = parsed;
    return true;
}
