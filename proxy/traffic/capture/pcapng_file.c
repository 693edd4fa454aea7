/* pcapng (draft-ietf-opsawg-pcapng). Every block is u32 type, u32 size, a body, and the size again.
 * Each section has its own byte order and interfaces, and each interface its own link type and
 * clock. */
#include <inttypes.h>
#include <stdlib.h>

#include "proxy/support/base/memory.h"
#include "proxy/traffic/capture/container.h"
#include "proxy/traffic/capture/pcapng.h"

enum { OPTION_END = 0, OPTION_RESOLUTION = 9, OPTION_TIME_OFFSET = 14 };

enum {
    BLOCK_HEAD_SIZE = 8,
    BLOCK_FRAMING_SIZE = 12,
    BINARY_RESOLUTION = 0x80,
    MICROSECOND_DIGITS = 6,
    INTERFACE_LIMIT = 65536, /* in one section */
};

/* Some 8,700 years: far enough for any real clock, and near enough that no sum overflows. */
static const int64_t SECONDS_LIMIT = INT64_C(1) << 38;

typedef struct pcapng_interface {
    uint32_t link;
    uint64_t ticks_per_second;
    int64_t offset_seconds;
} pcapng_interface;

typedef struct pcapng_reader {
    bool big_endian;
    pcapng_interface *interfaces;
    size_t interface_count;
    size_t interface_capacity;
    int64_t last_time;
} pcapng_reader;

typedef enum block_outcome { BLOCK_PASSED, BLOCK_GAVE_DATAGRAM, BLOCK_DAMAGED } block_outcome;

static void release(void *state) {
    pcapng_reader *reader = state;
    free(reader->interfaces);
    free(reader);
}

static uint16_t read_short(const pcapng_reader *reader, byte_reader *body) {
    const uint8_t *at = read_bytes(body, 2);
    return at ? load_u16_ordered(at, reader->big_endian) : 0;
}

static uint32_t read_word(const pcapng_reader *reader, byte_reader *body) {
    const uint8_t *at = read_bytes(body, 4);
    return at ? load_u32_ordered(at, reader->big_endian) : 0;
}

/* 0 when that does not fit 64 bits. */
static uint64_t ticks_per_second(uint8_t resolution) {
    uint64_t base = resolution & BINARY_RESOLUTION ? 2 : 10;
    uint64_t ticks = 1;
    for (int power = resolution & ~BINARY_RESOLUTION; power > 0; power--) {
        ticks = ticks > UINT64_MAX / base ? 0 : ticks * base;
    }
    return ticks;
}

static void read_interface_options(const pcapng_reader *reader, byte_reader *body,
                                   pcapng_interface *added) {
    for (uint16_t code; (code = read_short(reader, body)) != OPTION_END;) {
        size_t size = read_short(reader, body);
        const uint8_t *value = read_bytes(body, (size + 3) / 4 * 4);
        if (value && code == OPTION_RESOLUTION && size == 1) {
            added->ticks_per_second = ticks_per_second(value[0]);
        } else if (value && code == OPTION_TIME_OFFSET && size == 8) {
            uint64_t big = (uint64_t)load_u32_big(value) << 32 | load_u32_big(value + 4);
            added->offset_seconds = (int64_t)(reader->big_endian ? big : load_u64(value));
        }
    }
}

static bool add_interface(pcapng_reader *reader, byte_reader *body, failure *why) {
    pcapng_interface added = {read_short(reader, body), ticks_per_second(MICROSECOND_DIGITS), 0};
    if (!read_bytes(body, 6)) {
        return fail(why, "an interface's block is too short");
    }
    read_interface_options(reader, body, &added);
    if (added.ticks_per_second == 0 || added.offset_seconds > SECONDS_LIMIT ||
        added.offset_seconds < -SECONDS_LIMIT) {
        return fail(why, "an interface's clock has an impossible resolution or offset");
    }
    if (reader->interface_count == INTERFACE_LIMIT) {
        return fail(why, "a section has more than %d interfaces, the limit", INTERFACE_LIMIT);
    }
    reader->interfaces = memory_grow(reader->interfaces, &reader->interface_capacity,
                                     reader->interface_count + 1, sizeof added);
    reader->interfaces[reader->interface_count++] = added;
    return true;
}

static int64_t time_of(const pcapng_interface *source, uint64_t ticks) {
    uint64_t per_second = source->ticks_per_second;
    uint64_t whole = ticks / per_second;
    uint64_t part = ticks % per_second;
    uint64_t microseconds = per_second <= UINT64_MAX / MICROSECONDS_PER_SECOND
                                ? part * MICROSECONDS_PER_SECOND / per_second
                                : part / (per_second / MICROSECONDS_PER_SECOND);
    int64_t seconds = whole < (uint64_t)SECONDS_LIMIT ? (int64_t)whole : SECONDS_LIMIT;
    return (seconds + source->offset_seconds) * MICROSECONDS_PER_SECOND + (int64_t)microseconds;
}

typedef struct packet_block {
    uint32_t interface_index;
    uint64_t ticks;
    size_t size;
} packet_block;

static packet_block read_packet_head(const pcapng_reader *reader, uint32_t type,
                                     byte_reader *body) {
    packet_block head = {0};
    if (type == PCAPNG_SIMPLE_PACKET) {
        size_t original = read_word(reader, body);
        head.size = original < read_remaining(body) ? original : read_remaining(body);
        return head;
    }
    if (type == PCAPNG_OLD_PACKET) {
        head.interface_index = read_short(reader, body);
        read_bytes(body, 2);
    } else {
        head.interface_index = read_word(reader, body);
    }
    head.ticks = (uint64_t)read_word(reader, body) << 32;
    head.ticks |= read_word(reader, body);
    head.size = read_word(reader, body);
    read_bytes(body, 4);
    return head;
}

static block_outcome read_packet(capture *self, uint32_t type, byte_reader *body, datagram *next,
                                 failure *why) {
    pcapng_reader *reader = self->state;
    packet_block head = read_packet_head(reader, type, body);
    const uint8_t *frame = read_bytes(body, head.size);
    if (!frame) {
        fail(why, "a frame is longer than its block");
        return BLOCK_DAMAGED;
    }
    if (head.interface_index >= reader->interface_count) {
        fail(why, "a frame names interface %" PRIu32 ", which was never described",
             head.interface_index);
        return BLOCK_DAMAGED;
    }
    const pcapng_interface *source = &reader->interfaces[head.interface_index];
    if (type != PCAPNG_SIMPLE_PACKET) { /* which has no time of its own */
        reader->last_time = time_of(source, head.ticks);
    }
    next->time = reader->last_time;
    return capture_take_frame(self, source->link, frame, head.size, next) ? BLOCK_GAVE_DATAGRAM
                                                                          : BLOCK_PASSED;
}

static block_outcome read_block(capture *self, uint32_t type, const uint8_t *block, uint32_t size,
                                datagram *next, failure *why) {
    pcapng_reader *reader = self->state;
    if (load_u32_ordered(block + size - 4, reader->big_endian) != size) {
        fail(why, "the sizes at the two ends of a block differ");
        return BLOCK_DAMAGED;
    }
    byte_reader body = read_from(block + BLOCK_HEAD_SIZE, size - BLOCK_FRAMING_SIZE);
    if (type == PCAPNG_INTERFACE) {
        return add_interface(reader, &body, why) ? BLOCK_PASSED : BLOCK_DAMAGED;
    }
    return read_packet(self, type, &body, next, why);
}

static bool is_needed(uint32_t type) {
    return type == PCAPNG_PACKET || type == PCAPNG_SIMPLE_PACKET || type == PCAPNG_OLD_PACKET ||
           type == PCAPNG_INTERFACE;
}

/* Wireshark gives these a frame number too. */
static bool is_numbered(uint32_t type) {
    return type == PCAPNG_JOURNAL || type == PCAPNG_CUSTOM || type == PCAPNG_CUSTOM_UNCOPIED;
}

/* Starts a new section if the block is a section's header, whose type reads the same both ways. */
static bool read_block_head(pcapng_reader *reader, const uint8_t *head, uint32_t *type,
                            uint32_t *size, failure *why) {
    *type = load_u32_ordered(head, reader->big_endian);
    if (*type == PCAPNG_SECTION) {
        reader->big_endian = load_u32_big(head + BLOCK_HEAD_SIZE) == PCAPNG_BYTE_ORDER_MAGIC;
        reader->interface_count = 0;
    }
    *size = load_u32_ordered(head + 4, reader->big_endian);
    if (*type == PCAPNG_SECTION &&
        load_u32_ordered(head + BLOCK_HEAD_SIZE, reader->big_endian) != PCAPNG_BYTE_ORDER_MAGIC) {
        return fail(why, "a section's header has no byte-order mark");
    }
    if (*size < BLOCK_FRAMING_SIZE || *size % 4 != 0) {
        return fail(why, "a block claims the impossible size of %" PRIu32 " bytes", *size);
    }
    if (is_needed(*type) && *size > FRAME_SIZE_LIMIT) {
        return fail(why, "a block claims %" PRIu32 " bytes, and the limit is %d", *size,
                    FRAME_SIZE_LIMIT);
    }
    return true;
}

static capture_status next_datagram(capture *self, datagram *next, failure *why) {
    for (block_outcome outcome = BLOCK_PASSED; outcome != BLOCK_GAVE_DATAGRAM;) {
        const uint8_t *block = stream_peek(self->bytes, BLOCK_FRAMING_SIZE);
        uint32_t type;
        uint32_t size;
        if (!block) {
            return capture_ran_out(self, true, why);
        }
        if (!read_block_head(self->state, block, &type, &size, why)) {
            return capture_damaged(self, why);
        }
        block = is_needed(type) ? stream_peek(self->bytes, size) : NULL;
        outcome = block ? read_block(self, type, block, size, next, why) : BLOCK_PASSED;
        if (outcome == BLOCK_DAMAGED) {
            return capture_damaged(self, why);
        }
        if (!stream_skip(self->bytes, size)) {
            return capture_ran_out(self, false, why);
        }
        self->frames += is_numbered(type);
    }
    return CAPTURE_DATAGRAM;
}

const capture_container pcapng_container = {sizeof(pcapng_reader), next_datagram, release};
