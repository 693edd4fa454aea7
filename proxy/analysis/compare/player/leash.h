/* The retail client slows a body that has gone far since the server last gave its position.
 * Captures may lack those positions, so the leash is never applied. It only excuses slowness. */
#pragma once

#include <stdbool.h>

/* Lengths are in metres, as of the client's last report. Starts zeroed. */
typedef struct leash {
    float length;
    bool was_reset; /* since that report */
    double reset_time;
    float reset_length;
} leash;

/* The server has given a position that is `distance` from the client's last report. */
void leash_reset(leash *self, double time, float distance);

/* Pays out the `moved` metres between two reports. Returns the most that the leash could have taken
 * from that span's travel, as a share. */
float leash_advance(leash *self, double start, double end, float moved, bool indoors);
