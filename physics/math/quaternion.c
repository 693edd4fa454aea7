#include "physics/math/quaternion.h"

#include "physics/math/trig.h"

#define FULL_TURN 360.0F
#define HALF_TURN 180.0F

quaternion quaternion_normalize(quaternion rotation) {
    float length = sqrtf(rotation.w * rotation.w + rotation.x * rotation.x +
                         rotation.y * rotation.y + rotation.z * rotation.z);
    if (length == 0.0F || !isfinite(length)) {
        return QUATERNION_IDENTITY;
    }
    return (quaternion){rotation.w / length, rotation.x / length, rotation.y / length,
                        rotation.z / length};
}

quaternion quaternion_from_turn(vec3 turn) {
    float angle = vec3_length(turn);
    if (angle == 0.0F) {
        return QUATERNION_IDENTITY;
    }
    trig_pair half = trig_sincos((double)angle / 2);
    vec3 axis = vec3_scale(turn, (float)(half.sine / (double)angle));
    return (quaternion){(float)half.cosine, axis.x, axis.y, axis.z};
}

quaternion quaternion_from_heading(float heading) {
    trig_pair half = trig_sincos(trig_radians((double)heading) / 2);
    return (quaternion){(float)half.cosine, 0.0F, 0.0F, (float)(0.0 - half.sine)};
}

static float compass_bearing(double east, double north) {
    double degrees = trig_degrees(trig_atan2(east, north));
    return heading_wrap((float)(degrees < 0 ? degrees + (double)FULL_TURN : degrees));
}

float quaternion_heading(quaternion rotation) {
    double w = (double)rotation.w;
    double x = (double)rotation.x;
    double y = (double)rotation.y;
    double z = (double)rotation.z;
    return compass_bearing(2 * (x * y - w * z), w * w - x * x + y * y - z * z);
}

float heading_of(vec3 direction) {
    return compass_bearing((double)direction.x, (double)direction.y);
}

vec3 heading_direction(float heading) {
    trig_pair pair = trig_sincos(trig_radians((double)heading));
    return (vec3){(float)pair.sine, (float)pair.cosine, 0.0F};
}

float heading_wrap(float heading) {
    float wrapped = fabsf(heading) < FULL_TURN ? heading : fmodf(heading, FULL_TURN);
    if (wrapped < 0.0F) {
        wrapped += FULL_TURN;
    }
    /* A tiny negative heading rounds up to a full turn, and -0 should print as 0. */
    return wrapped == FULL_TURN || wrapped == 0.0F ? 0.0F : wrapped;
}

float heading_difference(float to, float from) {
    float turn = heading_wrap(to - from);
    return turn > HALF_TURN ? turn - FULL_TURN : turn;
}
