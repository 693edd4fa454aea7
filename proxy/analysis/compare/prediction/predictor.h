/* Carries one body from report to report: takes its inputs, says where it should be at a given
 * time, and then starts again from where it was said to be. */
#pragma once

#include "proxy/analysis/compare/prediction/fit.h"
#include "proxy/analysis/compare/prediction/leash.h"
#include "proxy/analysis/compare/prediction/ticks.h"

/* Seconds of movement with no report beyond which nothing is predicted. */
#define PREDICTOR_LONGEST_RUN 60.0

/* A report of where a body is. */
typedef struct reported_pose {
    double time; /* `t`, in seconds */
    position place;
    bool on_ground;
    tick_phase phase;
    bool new_plane; /* the ground changed here, so the way to it says nothing of what lies ahead */
} reported_pose;

typedef struct predictor {
    course course;
    double clock; /* the time at which an ordinary report would show `course` */
    tick_filter timing;
    course at_fix;  /* as it left the last report, with that moment's inputs */
    bool has_rival; /* the body may be doing something that the wire has not said, */
    course rival;   /* which is then predicted until the next report or input */
    bool rival_won; /* the last report bore it out, and it has become the course */
    reported_pose last;
    float miss, heading_miss; /* metres and degrees, by which it was last predicted wrong */
    bool has_fix;
    bool is_steady;  /* no input has come since */
    bool is_overdue; /* it has run for too long to mean anything */

    world_map *world;            /* NULL without game data */
    body_surroundings around;    /* whose world is NULL where the data has no ground for the body */
    const gait_table *data_gait; /* the data's, once it has been set aside for want of a cell */

    bool knows_ground; /* from the game data or the terrain, and not from the way there */
    vec3 wall;   /* the normal of one that it last ran along indoors, with no game data; or zero */
    bool is_own; /* it is the session's own player, for whom the leash and the misses are kept */
    leash leash;
    bool is_creature; /* a server computes it, so it has no lag to fit and `at_fix` is not kept */
    bool runs_free;   /* also keep a body that is never put right */
    course free;
    double free_clock;
} predictor;

/* What a report is set beside. */
typedef struct forecast {
    course predicted; /* from what came before the report alone */
    course fitted;    /* the same, for the duration that suits the report */
    fit fit;
    bool missed_frame; /* the likeliest frame was not the reported one */
    bool was_leashed;  /* so the fit's shift is not time */
    double due;        /* the clock that `predicted` stands for */
} forecast;

/* Of `around`, only the world, the switches and the observer are used. */
void predictor_init(predictor *self, const body_def *def, const body_surroundings *around,
                    bool runs_free);

/* Its surroundings, for trials and second bodies, which stay out of the trace. */
body_surroundings predictor_unobserved(const predictor *self);

/* Runs up to the time of an input that does not come with a report. */
void predictor_advance(predictor *self, double time);

/* Gives an input to every body that the predictor keeps. */
void predictor_apply(predictor *self, void (*input)(course *, const void *), const void *argument);

/* Where the body should be at `time`. Nothing changes. */
course predictor_peek(const predictor *self, double time);

/* The server sends the session's own player the position `place`. */
void predictor_hear_position(predictor *self, double time, position place);

/* Needs an earlier fix. The free body and the leash move on, and a rival that the report bears out
 * takes over. */
void predictor_forecast(predictor *self, const reported_pose *seen, forecast *out);

/* Starts again from `seen`. `told` is its forecast, or NULL. With `afresh`, so does the free body.
 */
void predictor_anchor(predictor *self, const reported_pose *seen, const forecast *told,
                      bool afresh);
