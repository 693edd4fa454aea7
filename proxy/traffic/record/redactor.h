/* Takes the passwords out of a stream of datagrams. A half-written client's login may look like
 * anything, so whatever cannot be parsed is blanked until its sender has shown that it speaks the
 * protocol. A second pass changes nothing more. */
#pragma once

#include "proxy/support/base/datagram.h"

enum { REDACTOR_SENDERS = 1024, REDACTOR_ACCOUNTS = 256 };

/* An account of the form NAME:PASSWORD, which later messages of its session repeat. */
typedef struct redactor_account {
    endpoint client;
    text whole;
    size_t name_size; /* with the colon */
} redactor_account;

/* Starts zeroed. A sender that loses its slot to another is back with its next message. */
typedef struct redactor {
    uint64_t fluent_senders[REDACTOR_SENDERS];
    redactor_account accounts[REDACTOR_ACCOUNTS]; /* a ring */
    size_t account_count;
    text copy;
} redactor;

/* The same datagram, or one whose bytes are the redactor's until the next call. */
datagram redactor_pass(redactor *self, const datagram *seen);

void redactor_free(redactor *self);
