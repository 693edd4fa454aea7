/* The options of the commands that run a relay. */
#pragma once

#include "proxy/cli/command.h"
#include "proxy/traffic/relay/relay.h"

enum { USUAL_SERVER_PORT = 9000, USUAL_LISTEN_PORT = 9100 };

/* --server, --listen and --allow. */
extern const option relay_address_options[];

/* --delay, --jitter, --loss and --seed. */
extern const option relay_link_options[];

bool relay_options_read_link(const arguments *given, impairment_settings *link, failure *why);

/* Reads `word`, the value of the option `name`. A lone port is one on 127.0.0.1. */
bool relay_options_read_address(const char *name, const char *word, uint16_t usual_port,
                                endpoint *where, failure *why);

bool relay_options_read_allowed(const arguments *given, allow_list *allowed, failure *why);

/* Says how to start a client that connects to `listen`. */
void relay_options_invite(const endpoint *listen);

/* Reads both tables and binds the ports. */
relay *relay_options_open(const arguments *given, failure *why);
