#include "proxy/run/convert/writer.h"

#include <stdlib.h>

#include "protocol/bytes.h"
#include "proxy/support/base/memory.h"
#include "proxy/support/base/number.h"
#include "proxy/support/files/output_file.h"
#include "proxy/traffic/capture/frame.h"
#include "proxy/traffic/capture/pcapng.h"
#include "proxy/traffic/record/ethernet.h"
#include "proxy/traffic/record/recorder.h"

struct capture_writer {
    capture_format format;
    recorder *pcap;
    output_file *file; /* for the other two */
    text record;

    /* A JSONL recording starts at t = 0 and at session 1, wherever it was cut from. */
    int64_t first_t;
    uint32_t *session_numbers; /* by the input's number; 0 until met */
    size_t session_capacity;
    uint32_t session_count;

    uint8_t frame[ETHERNET_FRAME_LIMIT];
};

static void add_words(text *out, const uint32_t *words, size_t count) {
    for (size_t i = 0; i < count; i++) {
        store_u32((uint8_t *)text_reserve(out, 4), words[i]);
        out->size += 4;
    }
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

static void add_pcapng_packet(capture_writer *self, const datagram *seen) {
    enum { FRAMING_SIZE = 32, ONLY_INTERFACE = 0 };
    uint32_t size = (uint32_t)ethernet_wrap(seen, self->frame);
    uint32_t padding = (4 - size % 4) % 4;
    uint32_t total = FRAMING_SIZE + size + padding;
    uint64_t time = seen->time > 0 ? (uint64_t)seen->time : 0;
    const uint32_t head[] = {
        PCAPNG_PACKET, total, ONLY_INTERFACE, (uint32_t)(time >> 32), (uint32_t)time, size, size};
    add_words(&self->record, head, COUNT_OF(head));
    text_add_bytes(&self->record, self->frame, size);
    text_add_bytes(&self->record, "\0\0\0", padding);
    add_words(&self->record, &total, 1);
}

static uint32_t renumber_session(capture_writer *self, uint32_t session) {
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
static void add_jsonl_line(capture_writer *self, const placed_datagram *placed) {
    const datagram *seen = &placed->seen;
    const session_placement *where = &placed->where;
    const endpoint *server = where->direction == TO_SERVER ? &seen->destination : &seen->source;
    text *out = &self->record;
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
    text_printf(out, ", \"dir\": \"%s\", \"pair\": %d, \"len\": %zu, \"data\": \"",
                direction_name(where->direction), server->port != where->server_port, seen->size);
    text_add_hex_bytes(out, seen->bytes, seen->size);
    text_add(out, "\"}\n");
}

static void write_record(capture_writer *self) {
    output_file_write(self->file, self->record.bytes, self->record.size);
    self->record.size = 0;
}

capture_writer *writer_create(const writer_settings *settings, failure *why) {
    capture_writer *self = memory_new(1, sizeof *self);
    self->format = settings->format;
    if (self->format == CAPTURE_PCAP) {
        recorder_settings whole = {.path = settings->path, .force = settings->force};
        self->pcap = recorder_create(&whole, why);
    } else {
        self->file = output_file_create(settings->path, settings->force, why);
    }
    if (!self->pcap && !self->file) {
        free(self);
        return NULL;
    }
    if (self->format == CAPTURE_PCAPNG) {
        add_pcapng_header(&self->record);
        write_record(self);
    }
    return self;
}

void writer_add(capture_writer *self, const placed_datagram *placed) {
    if (self->format == CAPTURE_PCAP) {
        recorder_write(self->pcap, &placed->seen);
        return;
    }
    if (self->format == CAPTURE_PCAPNG) {
        add_pcapng_packet(self, &placed->seen);
    } else {
        add_jsonl_line(self, placed);
    }
    write_record(self);
}

bool writer_flush(capture_writer *self, failure *why) {
    return self->pcap ? recorder_flush(self->pcap, why) : output_file_flush(self->file, why);
}

bool writer_close(capture_writer *self, failure *why) {
    if (!self) {
        return true;
    }
    bool written =
        self->pcap ? recorder_close(self->pcap, why) : output_file_close(self->file, why);
    text_free(&self->record);
    free(self->session_numbers);
    free(self);
    return written;
}
