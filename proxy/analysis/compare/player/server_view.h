/* A server that computes the player's position from the keys, as Turbine's did. It goes the way
 * that the client went, a little later, so that way is kept and the lag is learned from the
 * server's earlier positions. */
#pragma once

#include "proxy/analysis/compare/prediction/predictor.h"
#include "proxy/support/base/text.h"

enum {
    SERVER_VIEW_POINTS = 2 * PHYSICS_TICK_RATE + 32, /* two seconds, and the reports in them */
    SERVER_VIEW_LAGS = PHYSICS_TICK_RATE,            /* in ticks */
    SERVER_VIEW_GAPS = 400,                          /* in steps of 5 cm */
};

typedef struct server_view_point {
    double time;
    position place;
    bool is_report;
} server_view_point;

/* Starts zeroed. */
typedef struct server_view {
    server_view_point points[SERVER_VIEW_POINTS]; /* the client's way */
    size_t count;                                 /* of all so far */
    size_t unreported;                            /* the first that is later than the last report */
    double report_time;

    float errors[SERVER_VIEW_LAGS]; /* the fading sum of those that each lag would have given */
    vec3 offset;                    /* of its last position from the client's way */
    float echo_share; /* of its recent positions on the move, that were the client's reports */

    /* How far it was from where the client was at that moment, while either moved. */
    uint32_t gaps[SERVER_VIEW_GAPS];
    uint32_t gap_count;
    float widest_gap;
    double lag_sum;
} server_view;

/* Adds the predicted way up to `time`. Call it before the body is given anything new. */
void server_view_extend(server_view *self, const predictor *client, double time);

/* Bends the way since the last report to meet this one; or, `afresh`, starts a new one there. */
void server_view_report(server_view *self, double time, position place, bool afresh);

/* Where the server should have the player at `time`, up to which the way must reach. */
position server_view_predict(const server_view *self, double time);

bool server_view_is_moving(const server_view *self, double time);

/* Takes the position that it then gave, which `is_echo` if the client had reported just that. */
void server_view_learn(server_view *self, double time, position place, bool is_echo);

/* Says how far it and the client part. Adds nothing until the player has moved. */
void server_view_describe(const server_view *self, text *out);
