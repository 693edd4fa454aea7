/* The retail client slows a body that has gone far since the server last gave its position. Other
 * clients do not, and a capture may lack those positions, so the leash has to earn its trust. */
#pragma once

#include "proxy/analysis/compare/prediction/course.h"

/* Lengths are in metres. Starts zeroed. */
typedef struct leash {
    float length;
    int trust; /* the reports that bore it out, less those that belied it */

    /* Since the last report. */
    float asked;   /* of the body's travel, that `length` accounts for */
    float lost;    /* of that */
    float longest; /* length */
} leash;

/* The server gives the position `place`, when the body has come from `from` as `runner` has. */
void leash_reset(leash *self, position from, const course *runner, position place);

/* Where the leash leaves a body that would otherwise have come from `from` as `runner` has. */
position leash_hold(const leash *self, position from, const course *runner);

/* The most that it could have taken from a span in which the body `moved`, as a share. */
float leash_most_loss(const leash *self, float moved, bool indoors);

/* Ends a span at the place `seen`. Returns whether a trusted leash showed in it. */
bool leash_see(leash *self, position from, const course *runner, position seen);
