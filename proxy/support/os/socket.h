/* UDP sockets that never block. A port-unreachable from an earlier send is never an error, which on
 * Windows it otherwise would be (10054). */
#pragma once

#include "proxy/support/os/address.h"

/* Cast it to evutil_socket_t for libevent. */
typedef intptr_t os_socket;

enum { OS_NO_SOCKET = -1, OS_UDP_BATCH_LIMIT = 32 };

/* Binds to `*local`. Port 0 asks for a free one, which is written back. */
os_socket os_udp_open(endpoint *local, failure *why);

/* The same for two adjacent ports, of which `*local` has the first. */
bool os_udp_open_pair(endpoint *local, os_socket pair[2], failure *why);

/* Accepts OS_NO_SOCKET. */
void os_socket_close(os_socket handle);

/* Sends to `out->destination`. On a socket bound to every address, `out->source` chooses the one to
 * send from; leave it zeroed otherwise. False if the system refused the datagram. */
bool os_udp_send(os_socket handle, const datagram *out);

/* The same for the first few of `count` datagrams (at most OS_UDP_BATCH_LIMIT), in one system call
 * where there is one. Returns how many: 0 if the system refused the very first. */
size_t os_udp_send_several(os_socket handle, const datagram *out, size_t count);

/* Takes up to `limit` waiting datagrams (at most OS_UDP_BATCH_LIMIT), and returns how many. `room`
 * holds DATAGRAM_SIZE_LIMIT bytes for each. Fills in source, bytes and size. On a socket bound to
 * every address, `destination` gets the one that the sender used, with port 0. The rest is zeroed.
 */
size_t os_udp_receive(os_socket handle, datagram *received, size_t limit, uint8_t *room);

/* How many datagrams the system threw away because they were not taken in time. 0 where it does not
 * say. */
uint64_t os_udp_overflowed(os_socket handle);

/* Whether an address is one of this machine's. Sends nothing. */
bool os_address_is_local(const endpoint *where);

/* Why this thread's last socket call failed. */
const char *os_socket_error(void);
