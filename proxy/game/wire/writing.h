/* The reverse of reading.h: physics' values as messages, without the fields that are at default. */
#pragma once

#include "proxy/game/wire/reading.h"

wire_position wire_of_position(position place);
wire_message wire_of_report(const client_report *report);
wire_motion wire_of_state(const motion_state *state);
