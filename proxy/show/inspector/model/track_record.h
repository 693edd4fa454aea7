/* What the lanes, the plots and the map are drawn from: the few numbers of an event that tell how
 * an object moved. assets/model/track.js reads them.
 *
 *     0 f64 t    8 u32 row    12 u32 track    16 u16 kind    18 u16 1 if the server said it
 *    20 u32 word             24 six f32 values
 *
 *     kind        word            values
 *     position    cell            x, y, z, heading, teleport sequence, contact (NaN if not said)
 *     predicted   cell            x, y, z, heading
 *     error                       along, across, z, heading, xy
 *     motion      see the .c      forward, sidestep and turn: three command indexes, three speeds
 *     jump                        velocity x, y, z, extent (NaN from the server)
 *     unscored
 *     sweep       cell            x, y, z where it ended; the ground's normal, or 0 in the air
 *     hit         the shape's id  the normal, sweep_shape_kind, the shape's index
 *     body                        for each of two spheres: its centre's height and its radius */
#pragma once

#include "physics/collision/sweep.h"
#include "proxy/events/timeline/event.h"
#include "proxy/support/base/text.h"

enum { TRACK_RECORD_SIZE = 48 };

/* Where an event stands in the page. */
typedef struct track_place {
    int64_t at; /* microseconds on the page's time axis */
    uint32_t row;
    uint32_t track;
    bool from_server; /* of a sweep; an event says so itself */
} track_place;

/* False for most events, which give no records. */
bool track_records_may_come_of(const event *happened);
void track_records_add(text *out, const event *happened, track_place place);

void track_records_add_body(text *out, const sweep_mover *mover, track_place place);
void track_records_add_sweep(text *out, const sweep_result *result, track_place place);

/* The cell of a position record, or 0 for any other. */
uint32_t track_record_cell(const uint8_t *bytes);

/* The names of motion commands; the low 16 bits of a command are its index. */
const value_names *track_command_names(const catalogue *layouts);
