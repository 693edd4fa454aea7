#include "proxy/traffic/record/encoder.h"

#include <stdlib.h>

#include "protocol/bytes.h"
#include "proxy/support/base/memory.h"
#include "proxy/support/base/number.h"
#include "proxy/traffic/capture/frame.h"
#include "proxy/traffic/capture/pcapng.h"

static void add_words(text *out, const uint32_t *words, size_t count) {
    for (size_t i = 0; i < count; i++) {
        store_u32((uint8_t *)text_reserve(out, 4), words[i]);
        out->size += 4;
    }
}

typedef struct captured_frame {
    const uint8_t *bytes;
    uint32_t size;
    uint32_t original_size;
    uint64_t time;
    const char *comment; /* or NULL */
} captured_frame;

static void add_pcap_header(text *out) {
    enum { VERSION_2_4 = 2 | 4 << 16, SNAPSHOT_BYTES = 262144 /* libpcap's default */ };
    const uint32_t header[] = {0xA1B2C3D4, VERSION_2_4, 0, 0, SNAPSHOT_BYTES, LINK_ETHERNET};
    add_words(out, header, COUNT_OF(header));
}

static void add_pcap_packet(const captured_frame *frame, text *out) {
    const uint32_t head[] = {(uint32_t)(frame->time / MICROSECONDS_PER_SECOND),
                             (uint32_t)(frame->time % MICROSECONDS_PER_SECOND), frame->size,
                             frame->original_size};
    add_words(out, head, COUNT_OF(head));
    text_add_bytes(out, frame->bytes, frame->size);
}

static void add_pcapng_header(text *out) {
    enum { VERSION_1_0 = 1, SECTION_SIZE = 28, INTERFACE_SIZE = 20, NO_SNAPSHOT_LIMIT = 0 };
    const uint32_t unknown_length = UINT32_MAX;
    const uint32_t section[] = {PCAPNG_SECTION, SECTION_SIZE,   PCAPNG_BYTE_ORDER_MAGIC,
                                VERSION_1_0,    unknown_length, unknown_length,
                                SECTION_SIZE};
    const uint32_t ethernet[] = {PCAPNG_INTERFACE, INTERFACE_SIZE, LINK_ETHERNET, NO_SNAPSHOT_LIMIT,
                                 INTERFACE_SIZE};
    add_words(out, section, COUNT_OF(section));
    add_words(out, ethernet, COUNT_OF(ethernet));
}

static void add_padded(text *out, const void *bytes, size_t size) {
    text_add_bytes(out, bytes, size);
    text_add_bytes(out, "\0\0\0", (4 - size % 4) % 4);
}

static void add_pcapng_packet(const captured_frame *frame, text *out) {
    enum { ONLY_INTERFACE = 0, OPTION_COMMENT = 1, OPTION_END = 0 };
    size_t start = out->size;
    const uint32_t head[] = {
        PCAPNG_PACKET,         0,           ONLY_INTERFACE,      (uint32_t)(frame->time >> 32),
        (uint32_t)frame->time, frame->size, frame->original_size};
    add_words(out, head, COUNT_OF(head));
    add_padded(out, frame->bytes, frame->size);
    if (frame->comment) {
        uint32_t size = (uint32_t)strnlen(frame->comment, COMMENT_SIZE_LIMIT);
        add_words(out, &(uint32_t){OPTION_COMMENT | size << 16}, 1);
        add_padded(out, frame->comment, size);
        add_words(out, &(uint32_t){OPTION_END}, 1);
    }
    uint32_t total = (uint32_t)(out->size - start + 4);
    add_words(out, &total, 1);
    store_u32((uint8_t *)out->bytes + start + 4, total);
}

static uint32_t renumber_session(capture_encoder *self, uint32_t session) {
    size_t known = self->session_capacity;
    self->session_numbers = memory_grow(self->session_numbers, &self->session_capacity,
                                        (size_t)session + 1, sizeof session);
    memset(self->session_numbers + known, 0, (self->session_capacity - known) * sizeof session);
    if (self->session_numbers[session] == 0) {
        self->session_numbers[session] = ++self->session_count;
    }
    return self->session_numbers[session];
}

/* Spaced as Dereth's own recordings are, so that one comes through unchanged. */
static void add_jsonl_line(capture_encoder *self, const datagram *seen, const datagram_label *where,
                           text *out) {
    const endpoint *server = where->direction == TO_SERVER ? &seen->destination : &seen->source;
    self->first_t = self->session_count == 0 ? where->t : self->first_t;
    uint32_t session = renumber_session(self, where->session);

    text_add(out, "{\"t\": ");
    text_add_seconds(out, where->t - self->first_t);
    while (out->bytes[out->size - 1] == '0' && out->bytes[out->size - 2] != '.') {
        out->size--;
    }
    if (session > 1) {
        text_printf(out, ", \"session\": %lu", (unsigned long)session);
    }
    if (seen->missing > 0) {
        text_printf(out, ", \"missing\": %zu", seen->missing);
    }
    text_printf(out, ", \"dir\": \"%s\", \"pair\": %d, \"len\": %zu, \"data\": \"",
                direction_name(where->direction), server->port != where->server_port, seen->size);
    text_add_hex_bytes(out, seen->bytes, seen->size);
    text_add(out, "\"}\n");
}

void encoder_add_header(const capture_encoder *self, text *out) {
    if (self->format != CAPTURE_JSONL) {
        (self->format == CAPTURE_PCAPNG ? add_pcapng_header : add_pcap_header)(out);
    }
}

void encoder_add_datagram(capture_encoder *self, const datagram *seen, const datagram_label *label,
                          text *out) {
    if (self->format == CAPTURE_JSONL) {
        add_jsonl_line(self, seen, label, out);
        return;
    }
    uint32_t size = (uint32_t)ethernet_wrap(seen, self->frame);
    captured_frame frame = {self->frame, size, size + (uint32_t)seen->missing,
                            seen->time > 0 ? (uint64_t)seen->time : 0, label->comment};
    (self->format == CAPTURE_PCAPNG ? add_pcapng_packet : add_pcap_packet)(&frame, out);
}

void encoder_free(capture_encoder *self) {
    free(self->session_numbers);
}
