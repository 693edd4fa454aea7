/* Why a trace leaves A's route: the one change to it that brings it back. */
#pragma once

#include "proxy/analysis/diff/route/route.h"

/* `parted` is the first station at which it is off, or missing. Returns the name of the mistake,
 * such as "axes-swapped", and adds a sentence to `words`; or NULL. The stations must be looked at
 * again afterwards. */
const char *mistakes_explain(diff_route *self, size_t parted, text *words);

/* Adds "1.20 m east, 50.00 m lower" and the like, leaving out what rounds to nothing. Each of the
 * three pairs of `names` is for more and for less along an axis. */
void mistakes_add_way(text *words, vec3 way, const char *const names[6]);
