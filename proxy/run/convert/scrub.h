/* Makes a capture fit to publish: accounts, passwords, addresses and chat are replaced, and each
 * checksum is made again with its own key. Sizes, times and movement stay as they were.
 *
 * It takes two passes, because an account's name may turn up before the message that shows it to be
 * one. The first learns the secrets and puts the datagrams by in a temporary file. */
#pragma once

#include "protocol/codec/message.h"
#include "proxy/run/convert/placed.h"

typedef struct scrubber scrubber;

scrubber *scrub_create(const catalogue *layouts, uint16_t server_port);
void scrub_destroy(scrubber *self);

/* The first pass: give these every datagram and message of the capture, kept or not. */
void scrub_learn_datagram(scrubber *self, const datagram *seen);
void scrub_learn_message(scrubber *self, const message *decoded);
/* And this the datagrams to be scrubbed. */
bool scrub_add(scrubber *self, const placed_datagram *placed, failure *why);

/* The second pass: hands over the scrubbed datagrams, in order. */
bool scrub_finish(scrubber *self, placed_sink out, failure *why);

/* How many messages and datagrams were zeroed, wholly or in part, for not being understood. */
uint64_t scrub_blanked(const scrubber *self);
