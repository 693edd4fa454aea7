/* A body on its way from one report to the next. It is a plain value: copy it to try a duration. */
#pragma once

#include "physics/body/steering.h"

/* What the game data puts in a body's way. */
typedef struct course_obstacle {
    sweep_shape shape; /* SWEEP_SHAPE_NONE for nothing */
    vec3 normal;
} course_obstacle;

typedef struct course {
    body body;
    steering steering;
    bool resumes; /* `held` takes the body back once the server's order and animations are over */
    motion_raw held;

    /* Since the report. course_restart zeroes all from here on. */
    double lived;    /* seconds */
    float travelled; /* metres, horizontal */
    float turned;    /* degrees to the right, which may exceed a full circle */
    float skid;      /* metres by free velocity, on the ground or rebounding from it */
    bool has_landed;
    bool left_ground;     /* with no jump */
    vec3 direction;       /* level unit vector of the last movement; zero if there was none */
    course_obstacle wall; /* the last thing in its way that was not ground */
} course;

/* Forgets the way so far, and keeps the body as it is. */
void course_restart(course *self);

/* Gives the body a new shape and gait in mid-stride. It keeps its run rate. */
void course_reshape(course *self, body_def def);

/* Lets `seconds` pass in whole ticks and a remainder. Time at rest costs nothing. */
void course_run(course *self, const body_surroundings *around, double seconds);

/* Lets `seconds` pass in one step, as a client whose tick is that long does. */
void course_tick(course *self, const body_surroundings *around, float seconds);

/* Where the body is on average, over moments near this one: travel comes in whole frames. */
position course_between_frames(const course *self);

/* Whether time would change nothing. */
bool course_is_idle(const course *self);

/* The steady pace of what the body is now told to do, at its scale. */
gait_drive course_drive(const course *self);

/* The greatest whole number of ticks within `seconds`, in seconds; 0 for less than none. */
double course_whole_ticks(double seconds);

/* Degrees between two headings, with no trigonometry. A large angle comes out short: 90 as 88. */
float course_angle_between(position a, position b);

/* Degrees to the right of the body's heading at which it was `seen`. */
static inline float course_heading_error(const course *self, position seen) {
    return heading_difference(position_heading(seen), position_heading(self->body.place));
}
