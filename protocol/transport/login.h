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

/* Whether a datagram is flagged as a login, or holds the client's version outside a message. */
bool login_is_likely(const uint8_t *bytes, size_t size);
bool login_has_version(const uint8_t *bytes, size_t size);

/* Overwrites with asterisks all of a datagram that is not known to be safe. Of a sound login that
 * leaves the lengths, numbers and account name. A right checksum stays right, and a wrong one
 * wrong. Harmless to repeat. */
void login_blank(uint8_t *bytes, size_t size);

/* Blanks the datagram if it is likely to be a login, and returns whether it was. */
bool login_redact(uint8_t *bytes, size_t size);

/* The PASSWORD of a login datagram whose `*account` is NAME:PASSWORD. Empty for any other. */
login_text login_account_secret(const uint8_t *bytes, size_t size, login_text *account);
