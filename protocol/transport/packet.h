/* A datagram of the game's transport:
 *
 *     header (20 bytes) | optional headers, in the order of their flag bits | fragments
 *
 * The header is u32 sequence, flags and checksum, then u16 id, clock, size and iteration. A
 * fragment is u32 message sequence and id, u16 count, size, index and queue, then its data. */
#pragma once

#include "protocol/bytes.h"

enum {
    PACKET_HEADER_SIZE = 20,
    PACKET_BODY_LIMIT = 464, /* what ACE sends at most; longer ones are read all the same */
    FRAGMENT_HEADER_SIZE = 16,
    FRAGMENT_DATA_LIMIT = 448,
};

typedef enum packet_flag {
    PACKET_RETRANSMISSION = 0x1,
    PACKET_KEYED = 0x2,
    PACKET_FRAGMENTS = 0x4,
    PACKET_SERVER_SWITCH = 0x100,
    PACKET_LOGON_SERVER_ADDRESS = 0x200,
    PACKET_EMPTY_HEADER = 0x400,
    PACKET_REFERRAL = 0x800,
    PACKET_REQUEST_RETRANSMIT = 0x1000,
    PACKET_REJECT_RETRANSMIT = 0x2000,
    PACKET_ACK = 0x4000,
    PACKET_DISCONNECT = 0x8000,
    PACKET_LOGIN_REQUEST = 0x10000,
    PACKET_WORLD_LOGIN_REQUEST = 0x20000,
    PACKET_CONNECT_REQUEST = 0x40000,
    PACKET_CONNECT_RESPONSE = 0x80000,
    PACKET_NET_ERROR = 0x100000,
    PACKET_NET_ERROR_DISCONNECT = 0x200000,
    PACKET_COMMAND = 0x400000,
    PACKET_GDLE_EXTRA = 0x800000, /* 4 bytes whose meaning is not known */
    PACKET_TIME_SYNC = 0x1000000,
    PACKET_ECHO_REQUEST = 0x2000000,
    PACKET_ECHO_RESPONSE = 0x4000000,
    PACKET_FLOW = 0x8000000,
} packet_flag;

typedef struct packet_header {
    uint32_t sequence;
    uint32_t flags;
    uint32_t checksum;
    uint16_t id;
    uint16_t clock;
    uint16_t size;
    uint16_t iteration;
} packet_header;

typedef enum packet_problem {
    PACKET_OK,
    PACKET_TOO_SHORT,
    PACKET_WRONG_SIZE,
    PACKET_UNKNOWN_FLAGS,
    PACKET_CUT_OPTION,
    PACKET_CUT_FRAGMENT,
    PACKET_BAD_FRAGMENT,
    PACKET_TRAILING_BYTES,
} packet_problem;

/* A clause such as "a fragment is longer than its datagram". */
const char *packet_problem_text(packet_problem problem);

/* Borrows the datagram's bytes. */
typedef struct packet {
    packet_header header;
    const uint8_t *bytes;
    size_t options_end;   /* where the fragments start */
    size_t fragments_end; /* where the last whole fragment ends: the place of any problem */
} packet;

/* After a problem, `parsed` holds all that came before it. */
packet_problem packet_parse(packet *parsed, const uint8_t *bytes, size_t size);

/* The same, but like ACE it passes over spare bytes: those after the last optional header, or
 * beyond the size in the header. The checksum does not cover them. */
packet_problem packet_parse_leniently(packet *parsed, const uint8_t *bytes, size_t size);

/* A reader over one optional header; it has already failed when that header is absent. */
byte_reader packet_option(const packet *parsed, packet_flag flag);

typedef struct fragment {
    uint32_t sequence; /* the message's */
    uint32_t id;
    uint16_t count;
    uint16_t index;
    uint16_t queue;
    const uint8_t *data;
    size_t size; /* of the data */
} fragment;

/* Start with `*at` at options_end. False after the last. */
static inline bool packet_next_fragment(const packet *parsed, size_t *at, fragment *next) {
    if (*at >= parsed->fragments_end) {
        return false;
    }
    const uint8_t *start = parsed->bytes + *at;
    size_t size = load_u16(start + 10);
    *next = (fragment){.sequence = load_u32(start),
                       .id = load_u32(start + 4),
                       .count = load_u16(start + 8),
                       .index = load_u16(start + 12),
                       .queue = load_u16(start + 14),
                       .data = start + FRAGMENT_HEADER_SIZE,
                       .size = size - FRAGMENT_HEADER_SIZE};
    *at += size;
    return true;
}

/* To build a datagram: write the header, each optional header's bytes, then the fragments, and
 * call packet_sign, which fills in the size and checksum. */
void packet_write_header(byte_writer *out, const packet_header *header);
void packet_write_fragment(byte_writer *out, const fragment *piece);

typedef struct connect_request {
    double server_time;
    uint64_t cookie;
    uint32_t client_id;
    uint32_t server_seed; /* for the keys of what the server sends */
    uint32_t client_seed;
} connect_request;

/* False when the packet has none. */
bool packet_read_connect_request(const packet *parsed, connect_request *request);
void packet_write_connect_request(byte_writer *out, const connect_request *request);

/* Where a server sends its client next. */
typedef struct packet_referral {
    uint64_t cookie; /* for the WorldLoginRequest */
    uint16_t port;
    uint8_t address[4];
} packet_referral;

/* False when the packet has none. */
bool packet_read_referral(const packet *parsed, packet_referral *referral);
