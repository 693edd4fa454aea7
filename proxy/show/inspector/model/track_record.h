/* What the lanes, the plots and the map are drawn from: the few numbers of an event that tell how
 * an object moved. assets/model/track.js reads them.
 *
 *     0 f64 t    8 u32 row    12 u32 track    16 u16 kind    18 u16 1 if the server said it
 *    20 u32 word             24 six f32 values
 *
 *     kind        word            values
 *     position    cell            x, y, z, heading, teleport sequence
 *     predicted   cell            x, y, z, heading
 *     error                       along, across, z, heading, xy
 *     motion      see the .c      forward, sidestep and turn: three command indexes, three speeds
 *     jump                        velocity x, y, z, extent (NaN from the server)
 *     unscored */
#pragma once

#include "proxy/events/timeline/event.h"

enum { TRACK_RECORD_SIZE = 48, TRACK_RECORDS_PER_EVENT = 2 };

typedef struct track_records {
    uint8_t bytes[TRACK_RECORDS_PER_EVENT * TRACK_RECORD_SIZE];
    uint8_t count;
} track_records;

/* Where an event stands in the page. */
typedef struct track_place {
    int64_t at; /* microseconds on the page's time axis */
    uint32_t row;
    uint32_t track;
} track_place;

/* Most events have none. */
track_records track_records_of(const event *happened, track_place place);

/* The names of motion commands; the low 16 bits of a command are its index. */
const value_names *track_command_names(const catalogue *layouts);
