/* Datagrams as the bytes of a pcap, a pcapng or a JSONL recording. */
#pragma once

#include "protocol/direction.h"
#include "proxy/traffic/capture/file_name.h"
#include "proxy/traffic/record/ethernet.h"

enum { COMMENT_SIZE_LIMIT = UINT16_MAX }; /* bytes */

/* What a JSONL recording holds in place of addresses, and a pcapng beside them. */
typedef struct datagram_label {
    uint32_t session;
    direction direction;
    int64_t t;
    uint16_t server_port; /* the lower of the pair */
    const char *comment;  /* UTF-8, or NULL */
} datagram_label;

/* Starts zeroed, but for `format`. */
typedef struct capture_encoder {
    capture_format format;

    /* A JSONL recording starts at t = 0 and at session 1, wherever it was cut from. */
    int64_t first_t;
    uint32_t *session_numbers; /* by the input's number; 0 until met */
    size_t session_capacity;
    uint32_t session_count;

    uint8_t frame[ETHERNET_FRAME_LIMIT];
} capture_encoder;

/* What each file starts with. */
void encoder_add_header(const capture_encoder *self, text *out);
void encoder_add_datagram(capture_encoder *self, const datagram *seen, const datagram_label *label,
                          text *out);
void encoder_free(capture_encoder *self);
