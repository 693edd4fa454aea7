#include <criterion/criterion.h>

#include "physics/math/position.h"
#include "physics/math/trig.h"

static void expect_near(vec3 got, vec3 expected) {
    cr_expect_lt(vec3_distance(got, expected), 1e-4F, "got (%g, %g, %g), not (%g, %g, %g)", got.x,
                 got.y, got.z, expected.x, expected.y, expected.z);
}

Test(math, sine_and_cosine_agree_with_the_c_library) {
    for (int step = -4000; step <= 4000; step++) {
        double angle = step * 0.00731;
        trig_pair pair = trig_sincos(angle);
        cr_assert_float_eq(pair.sine, sin(angle), 1e-14, "sin %g", angle);
        cr_assert_float_eq(pair.cosine, cos(angle), 1e-14, "cos %g", angle);
    }
}

Test(math, inverse_functions_agree_with_the_c_library) {
    for (int step = -310; step <= 310; step++) {
        double angle = step * 0.01013;
        cr_assert_float_eq(trig_atan2(3 * sin(angle), 3 * cos(angle)), angle, 1e-14);
        cr_assert_float_eq(trig_acos(step / 310.0), acos(step / 310.0), 1e-14);
    }
    cr_expect_eq(trig_atan2(0, 0), 0);
    cr_expect_eq(trig_acos(1.5), 0);
    cr_expect_float_eq(trig_acos(-1.5), TRIG_PI, 1e-14);
}

Test(math, powers_agree_with_the_c_library) {
    for (int step = 1; step <= 400; step++) {
        double base = step * 0.013;
        double exponent = (step % 37 - 18) * 0.21;
        cr_assert_float_eq(trig_pow(base, exponent) / pow(base, exponent), 1, 1e-13);
    }
    cr_expect_eq(trig_pow(0, 2), 0);
    cr_expect_eq(trig_pow(0.5, 1e9), 0);
    cr_expect(isinf(trig_pow(2, 1e9)));
}

Test(math, numbers_that_are_not_finite_give_nan) {
    cr_expect(isnan(trig_sincos(INFINITY).sine));
    cr_expect(isnan(trig_sincos(NAN).cosine));
    cr_expect(isnan(trig_atan2(NAN, 1)));
    cr_expect(isnan(trig_acos(NAN)));
    cr_expect(isnan(trig_pow(NAN, 2)));
    cr_expect(isnan(trig_pow(2, NAN)));
}

Test(math, headings_run_clockwise_from_north) {
    vec3 forward = {0, 1, 0};
    expect_near(quaternion_rotate(quaternion_from_heading(0), forward), forward);
    expect_near(quaternion_rotate(quaternion_from_heading(90), forward), vec3_make(1, 0, 0));
    expect_near(heading_direction(270), vec3_make(-1, 0, 0));
    cr_expect_float_eq(heading_of(vec3_make(-1, -1, 5)), 225, 1e-4);
    quaternion quarter_left = quaternion_from_turn(vec3_make(0, 0, (float)TRIG_PI / 2));
    cr_expect_float_eq(quaternion_heading(quarter_left), 270, 1e-4);
    for (int heading = 0; heading < 360; heading += 7) {
        cr_expect_float_eq(quaternion_heading(quaternion_from_heading((float)heading)),
                           (float)heading, 1e-4);
    }
}

Test(math, headings_wrap) {
    cr_expect_eq(heading_wrap(-90), 270);
    cr_expect_eq(heading_wrap(720), 0);
    cr_expect_eq(heading_wrap(-1e-9F), 0);
    cr_expect_eq(heading_difference(10, 350), 20);
    cr_expect_eq(heading_difference(350, 10), -20);
    cr_expect_eq(heading_difference(0, 180), 180);
}

Test(math, frames_combine_and_invert) {
    frame outer = {{10, 20, 30}, quaternion_from_heading(90)};
    frame inner = {{0, 2, 0}, quaternion_from_turn(vec3_make(0.3F, -0.2F, 1))};
    vec3 point = {1, 2, 3};
    expect_near(frame_combine(outer, inner).origin, vec3_make(12, 20, 30));
    expect_near(frame_to_parent(frame_combine(outer, inner), point),
                frame_to_parent(outer, frame_to_parent(inner, point)));
    expect_near(frame_to_parent(frame_inverse(inner), point), frame_to_local(inner, point));
    plane moved = frame_plane_to_parent(inner, plane_from_point(VEC3_UP, point));
    cr_expect_float_eq(plane_distance(moved, frame_to_parent(inner, point)), 0, 1e-5);
}

Test(math, outdoor_cells_count_north_first) {
    cr_expect_eq(cell_outdoor_at(0xA9B40001, 84, 7.1F), 0xA9B40019);
    cr_expect_eq(cell_outdoor_at(0xA9B40001, 24, 24), 0xA9B4000A);
    cr_expect_eq(cell_outdoor_at(0xA9B40001, -0.01F, 192), 0xA8B50039);
    cr_expect_eq(cell_outdoor_at(0x00000001, -0.01F, 5), CELL_NONE);
    cr_expect_eq(cell_outdoor_at(0xFEFE0040, 192, 5), CELL_NONE);
    cr_expect_eq(cell_outdoor_at(0xA9B40001, NAN, 1e30F), CELL_NONE);
}

Test(math, positions_cross_landblocks_outdoors_only) {
    position start = position_make(0xA9B40040, vec3_make(191, 190, 5), 0);
    position moved = position_moved(start, vec3_make(3, 4, 1));
    cr_expect_eq(moved.cell, 0xAAB50001);
    expect_near(moved.frame.origin, vec3_make(2, 2, 6));
    expect_near(position_offset(start, moved), vec3_make(3, 4, 1));

    start.cell = 0xA9B40100;
    cr_expect_eq(position_moved(start, vec3_make(3, 4, 1)).cell, 0xA9B40100);
}
