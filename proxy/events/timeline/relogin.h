/* Tells one login's datagrams from the next's, when both use the same addresses. */
#pragma once

#include "proxy/events/timeline/session.h"

/* Whether this well-formed packet belongs to a later login than `current`. */
bool relogin_begins(session *current, direction way, const packet *parsed);

/* Takes from `ended` what its successor needs to know its stragglers. */
former_session relogin_remember(session *ended);

/* Whether this packet belongs to the session that `current` replaced. */
bool relogin_is_straggler(session *current, direction way, const packet *parsed);
