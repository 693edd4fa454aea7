/* Watches a network interface through libpcap, and passes on the game's datagrams alone, so that
 * nobody else's traffic ends up in a recording. */
#pragma once

#include "proxy/support/base/tap.h"

typedef struct sniffer sniffer;

/* `device` names an interface, or is NULL for the system's usual one. With a `server_port`, all UDP
 * to and from that port and the next is the game's. With 0, a datagram is the game's if it is well
 * formed or travels between two ends that have exchanged one that was. */
sniffer *sniffer_create(const char *device, uint16_t server_port, failure *why);
void sniffer_destroy(sniffer *self);

const char *sniffer_interface(const sniffer *self);
live_source sniffer_source(sniffer *self);

/* Calls `each` with the name and the description, which may be "", of every interface. */
bool sniffer_list_interfaces(void (*each)(void *context, const char *name, const char *description),
                             void *context, failure *why);
