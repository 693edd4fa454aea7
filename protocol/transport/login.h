/* The LoginRequest header:
 *
 *     str16 version | u32 size of the rest | u32 kind, flags, timestamp | str16 account |
 *     str16 account to log in as | u32 size, length prefix, password or ticket */
#pragma once

#include "protocol/transport/packet.h"

/* Windows-1252 text inside a datagram. */
typedef struct login_text {
    const uint8_t *bytes;
    size_t size;
} login_text;

typedef struct login_request {
    login_text version;
    uint32_t kind;
    uint32_t flags;
    uint32_t timestamp;
    login_text account;
    login_text acting_as;
    login_text password; /* or ticket */
} login_request;

/* False when the packet has none, or it is malformed. */
bool login_read(const packet *parsed, login_request *request);

/* Writes the header's bytes for a login with a password. */
void login_write(byte_writer *out, const char *account, const char *password, uint32_t timestamp);

/* If the datagram is a login, overwrites its password with asterisks, mends its checksum and
 * returns true. In a malformed login, all that could be the password is overwritten. Cheap for
 * any other datagram, and harmless to repeat. */
bool login_redact(uint8_t *bytes, size_t size);
