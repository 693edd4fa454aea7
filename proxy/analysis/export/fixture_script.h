/* A fixture's inputs, as a script that `predict` plays. Its header depends on all that follows, so
 * it is built in memory. */
#pragma once

#include "proxy/game/wire/reading.h"
#include "proxy/support/base/text.h"

/* What is known of a player from the messages so far. Starts zeroed. */
typedef struct export_player {
    motion_raw keys;
    bool is_charging;
    float run_rate; /* 0 until the server has relayed one */
    uint32_t setup; /* 0 until it is created */
    uint32_t motion_table;
} export_player;

typedef struct export_moment {
    int64_t t; /* microseconds into the stretch */
    uint64_t packet;
} export_moment;

/* Starts zeroed. */
typedef struct fixture_script {
    text lines;
    size_t count;
    bool has_start;
    position start;
    bool starts_on_ground;
    float run_rate;    /* the first relayed within the stretch */
    float jump_speed;  /* of the highest jump, in metres a second */
    float jump_extent; /* likewise */
} fixture_script;

/* Takes each report in the stretch, from the first that has a place. `before` is as it left them.
 */
void fixture_script_add(fixture_script *self, export_moment when, const client_report *report,
                        const export_player *before);

/* Adds the header line. `ends` is in microseconds; `run_rate` is 0 if it is not known. */
void fixture_script_add_header(text *out, const fixture_script *self, const export_player *player,
                               int64_t ends, float run_rate);

/* Adds cell, x, y, z, heading and ground to the object that is open. */
void export_add_pose(text *out, position place, bool on_ground);
