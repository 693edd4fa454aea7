/* The options of the commands that run a relay. */
#pragma once

#include "proxy/cli/command.h"
#include "proxy/relay/relay.h"

enum { USUAL_SERVER_PORT = 9000, USUAL_LISTEN_PORT = 9100 };

/* --server, --listen and --allow. */
extern const option relay_address_options[];

/* --delay, --jitter, --loss and --seed. */
extern const option relay_link_options[];

bool relay_options_read_link(const arguments *given, impairment_settings *link, failure *why);

/* Reads both tables and binds the ports. */
relay *relay_options_open(const arguments *given, failure *why);
