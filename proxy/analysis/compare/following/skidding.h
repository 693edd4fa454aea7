/* Whether a body may still be moved by the velocity of a flight, which its keys do not account for.
 */
#pragma once

#include "proxy/analysis/compare/following/measuring.h"

/* Takes each span in turn, and remembers its descents. True if an unseen flight's skid explains it.
 */
bool skidding_see(follower *self, const stretch *ended, const span *last);

/* Takes each span on the ground. True once the skid and hops of a known landing have ended. */
bool skidding_is_over(follower *self, const stretch *ended, span *last);
