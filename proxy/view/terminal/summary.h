/* What an event says, in a few words: the right-hand part of its line in the terminal. */
#pragma once

#include "proxy/timeline/event.h"

/* Adds printable UTF-8, with no colour and no line break. */
void summary_add(text *out, const event *happened);
