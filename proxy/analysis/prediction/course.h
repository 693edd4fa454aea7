/* A body on its way from one report to the next. It is a plain value: copy it to try a duration. */
#pragma once

#include "physics/body/steering.h"

typedef struct course {
    body body;
    steering steering;

    /* Since the report. */
    double lived;     /* seconds */
    float travelled;  /* metres, horizontal */
    float turned;     /* degrees to the right, which may exceed a full circle */
    float skid;       /* metres on the ground by free velocity */
    vec3 direction;   /* level unit vector of the last movement; zero if there was none */
    sweep_shape wall; /* the last thing in its way that was not ground */
    vec3 wall_normal;
} course;

/* Forgets the way so far, and keeps the body as it is. */
void course_restart(course *self);

/* Lets `seconds` pass in whole ticks and a remainder. Time at rest costs nothing. */
void course_run(course *self, const body_surroundings *around, double seconds);

/* Whether time would change nothing. */
bool course_is_idle(const course *self);

/* The steady pace of what the body is now told to do, at its scale. */
gait_drive course_drive(const course *self);

/* The greatest whole number of ticks within `seconds`, in seconds; 0 for less than none. */
double course_whole_ticks(double seconds);
