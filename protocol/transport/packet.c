#include "protocol/transport/packet.h"

enum {
    FLAGS_WITHOUT_DATA = PACKET_RETRANSMISSION | PACKET_KEYED | PACKET_FRAGMENTS,
    OPTION_FLAGS = 0x0FFFFF00,
};

const char *packet_problem_text(packet_problem problem) {
    static const char *const texts[] = {
        [PACKET_OK] = "no problem",
        [PACKET_TOO_SHORT] = "the datagram is shorter than its 20-byte header",
        [PACKET_WRONG_SIZE] = "the size in the header is not the datagram's",
        [PACKET_UNKNOWN_FLAGS] = "the header has flags that the protocol does not",
        [PACKET_CUT_OPTION] = "an optional header is longer than its datagram",
        [PACKET_CUT_FRAGMENT] = "a fragment is longer than its datagram",
        [PACKET_BAD_FRAGMENT] = "a fragment has an impossible size, count or index",
        [PACKET_TRAILING_BYTES] = "bytes follow the last header, and no flag accounts for them",
    };
    return texts[problem];
}

/* The size of the optional header at which `rest` stands. */
static uint64_t option_size(uint32_t flag, byte_reader rest) {
    switch (flag) {
    case PACKET_EMPTY_HEADER:
    case PACKET_DISCONNECT:
        return 0;
    case PACKET_ACK:
    case PACKET_GDLE_EXTRA:
    case PACKET_ECHO_REQUEST:
        return 4;
    case PACKET_FLOW:
        return 6;
    case PACKET_LOGON_SERVER_ADDRESS:
        return 16;
    case PACKET_REFERRAL:
    case PACKET_CONNECT_REQUEST:
        return 32;
    case PACKET_REQUEST_RETRANSMIT:
    case PACKET_REJECT_RETRANSMIT:
        return 4 + 4 * (uint64_t)read_u32(&rest);
    case PACKET_LOGIN_REQUEST:
        /* It is always alone, and clients differ in what its own size field counts. */
        return read_remaining(&rest);
    default:
        return 8;
    }
}

/* Passes over the optional headers of `flags`, lowest bit first. */
static void skip_options(byte_reader *reader, uint32_t flags) {
    for (flags &= OPTION_FLAGS; flags != 0; flags &= flags - 1) {
        uint64_t size = option_size(flags & (0 - flags), *reader);
        read_bytes(reader, size > SIZE_MAX ? SIZE_MAX : (size_t)size);
    }
}

static packet_problem walk_fragments(packet *parsed, size_t size) {
    while (parsed->fragments_end < size) {
        const uint8_t *start = parsed->bytes + parsed->fragments_end;
        size_t left = size - parsed->fragments_end;
        if (left < FRAGMENT_HEADER_SIZE || load_u16(start + 10) > left) {
            return PACKET_CUT_FRAGMENT;
        }
        size_t at = 0;
        fragment piece;
        packet alone = {.bytes = start, .fragments_end = left};
        packet_next_fragment(&alone, &at, &piece);
        if (at < FRAGMENT_HEADER_SIZE || piece.index >= piece.count) {
            return PACKET_BAD_FRAGMENT;
        }
        parsed->fragments_end += at;
    }
    return PACKET_OK;
}

packet_problem packet_parse(packet *parsed, const uint8_t *bytes, size_t size) {
    *parsed = (packet){.bytes = bytes};
    if (size < PACKET_HEADER_SIZE) {
        return PACKET_TOO_SHORT;
    }
    parsed->header = (packet_header){.sequence = load_u32(bytes),
                                     .flags = load_u32(bytes + 4),
                                     .checksum = load_u32(bytes + 8),
                                     .id = load_u16(bytes + 12),
                                     .clock = load_u16(bytes + 14),
                                     .size = load_u16(bytes + 16),
                                     .iteration = load_u16(bytes + 18)};
    parsed->options_end = parsed->fragments_end = PACKET_HEADER_SIZE;
    if (parsed->header.flags & ~(uint32_t)(FLAGS_WITHOUT_DATA | OPTION_FLAGS)) {
        return PACKET_UNKNOWN_FLAGS;
    }
    size_t claimed = PACKET_HEADER_SIZE + (size_t)parsed->header.size;
    byte_reader reader = read_from(bytes, claimed < size ? claimed : size);
    reader.at = PACKET_HEADER_SIZE;
    skip_options(&reader, parsed->header.flags);

    packet_problem problem = PACKET_CUT_OPTION;
    if (!reader.failed) {
        parsed->options_end = parsed->fragments_end = reader.at;
        if (parsed->header.flags & PACKET_FRAGMENTS) {
            problem = walk_fragments(parsed, reader.size);
        } else {
            problem = reader.at < reader.size ? PACKET_TRAILING_BYTES : PACKET_OK;
        }
    }
    return claimed != size ? PACKET_WRONG_SIZE : problem;
}

packet_problem packet_parse_leniently(packet *parsed, const uint8_t *bytes, size_t size) {
    packet_problem problem = packet_parse(parsed, bytes, size);
    size_t claimed = PACKET_HEADER_SIZE + (size_t)parsed->header.size;
    if (problem == PACKET_WRONG_SIZE && claimed < size) {
        packet trimmed;
        packet_problem left = packet_parse(&trimmed, bytes, claimed);
        return left == PACKET_OK || left == PACKET_TRAILING_BYTES ? PACKET_OK : problem;
    }
    return problem == PACKET_TRAILING_BYTES ? PACKET_OK : problem;
}

byte_reader packet_option(const packet *parsed, packet_flag flag) {
    if (!(parsed->header.flags & flag)) {
        return (byte_reader){.failed = true};
    }
    byte_reader reader = read_from(parsed->bytes, parsed->options_end);
    read_bytes(&reader, PACKET_HEADER_SIZE);
    skip_options(&reader, parsed->header.flags & (flag - 1U));
    size_t start = reader.at;
    skip_options(&reader, flag);
    if (reader.failed) {
        return (byte_reader){.failed = true};
    }
    return read_from(parsed->bytes + start, reader.at - start);
}

void packet_write_header(byte_writer *out, const packet_header *header) {
    write_u32(out, header->sequence);
    write_u32(out, header->flags);
    write_u32(out, header->checksum);
    write_u16(out, header->id);
    write_u16(out, header->clock);
    write_u16(out, header->size);
    write_u16(out, header->iteration);
}

void packet_write_fragment(byte_writer *out, const fragment *piece) {
    write_u32(out, piece->sequence);
    write_u32(out, piece->id);
    write_u16(out, piece->count);
    write_u16(out, (uint16_t)(FRAGMENT_HEADER_SIZE + piece->size));
    write_u16(out, piece->index);
    write_u16(out, piece->queue);
    write_bytes(out, piece->data, piece->size);
}

bool packet_read_connect_request(const packet *parsed, connect_request *request) {
    byte_reader reader = packet_option(parsed, PACKET_CONNECT_REQUEST);
    request->server_time = read_f64(&reader);
    request->cookie = read_u64(&reader);
    request->client_id = read_u32(&reader);
    request->server_seed = read_u32(&reader);
    request->client_seed = read_u32(&reader);
    return !reader.failed;
}

void packet_write_connect_request(byte_writer *out, const connect_request *request) {
    write_f64(out, request->server_time);
    write_u64(out, request->cookie);
    write_u32(out, request->client_id);
    write_u32(out, request->server_seed);
    write_u32(out, request->client_seed);
    write_u32(out, 0);
}

bool packet_read_referral(const packet *parsed, packet_referral *referral) {
    byte_reader reader = packet_option(parsed, PACKET_REFERRAL);
    referral->cookie = read_u64(&reader);
    const uint8_t *sockaddr = read_bytes(&reader, 8);
    if (sockaddr) {
        referral->port = load_u16_big(sockaddr + 2);
        memcpy(referral->address, sockaddr + 4, sizeof referral->address);
    }
    return sockaddr != NULL;
}
