/* What capture.c shares with the reader of each container format. */
#pragma once

#include "protocol/bytes.h"
#include "proxy/traffic/capture/capture.h"

/* Bytes in one frame or packet block. tcpdump and Wireshark capture at most a quarter of this. */
enum { FRAME_SIZE_LIMIT = 1 << 20 };

typedef struct capture_container {
    size_t state_size; /* it starts zeroed */
    capture_status (*next)(capture *self, datagram *next, failure *why);
    void (*release)(void *state); /* frees it too */
} capture_container;

extern const capture_container pcap_container;
extern const capture_container pcapng_container;
extern const capture_container jsonl_container;

struct capture {
    char *name;
    byte_stream *bytes;
    const capture_container *format;
    void *state;     /* the format's */
    uint64_t frames; /* read so far */
    uint64_t shortened_frames;
    uint64_t unknown_link_frames;
    uint32_t unknown_link;
};

/* Counts a frame. True when it holds a datagram, which is then in `next`, all but its time. */
bool capture_take_frame(capture *self, uint32_t link, const uint8_t *bytes, size_t size,
                        datagram *next);

/* The status when the stream cannot give the bytes asked for. It is a clean end only if that was
 * `between_records`, and nothing is left over. */
capture_status capture_ran_out(const capture *self, bool between_records, failure *why);

/* Puts the file's name and the present place in front of the cause that is in `why`. */
capture_status capture_damaged(const capture *self, failure *why);

/* pcap and pcapng are in the byte order of the machine that wrote them. */

static inline uint16_t load_u16_ordered(const uint8_t *at, bool big_endian) {
    return big_endian ? load_u16_big(at) : load_u16(at);
}

static inline uint32_t load_u32_ordered(const uint8_t *at, bool big_endian) {
    return big_endian ? load_u32_big(at) : load_u32(at);
}
