/* Classic pcap (draft-ietf-opsawg-pcap):
 *
 *     file header: u32 magic, u16 major and minor version, 8 spare, u32 snapshot length, link type
 *     each record: u32 seconds, fraction, captured length and original length, then the frame
 *
 * The original length and the snapshot length are ignored: the in-game logger gets them wrong. */
#include <inttypes.h>
#include <stdlib.h>

#include "proxy/support/base/memory.h"
#include "proxy/traffic/capture/container.h"

enum { FILE_HEADER_SIZE = 24, MAJOR_VERSION = 2, LINK_TYPE_MASK = 0xFFFF };

typedef struct pcap_flavour {
    uint32_t magic;
    uint32_t ticks_per_microsecond;
    size_t record_header_size;
} pcap_flavour;

static const pcap_flavour flavours[] = {
    {0xA1B2C3D4, 1, 16},
    {0xA1B23C4D, 1000, 16},
    {0xA1B2CD34, 1, 24}, /* from a patched tcpdump that some routers still carry */
};

typedef struct pcap_reader {
    const pcap_flavour *flavour; /* NULL until a file header has been read */
    bool big_endian;
    uint32_t link;
} pcap_reader;

static const pcap_flavour *flavour_of(const uint8_t *header) {
    for (size_t i = 0; i < COUNT_OF(flavours); i++) {
        if (load_u32(header) == flavours[i].magic || load_u32_big(header) == flavours[i].magic) {
            return &flavours[i];
        }
    }
    return NULL;
}

/* Another file header comes where files were joined end to end, as by `zcat *.pcap.gz`. */
static bool is_later_file_header(const uint8_t *bytes) {
    const pcap_flavour *flavour = flavour_of(bytes);
    return flavour &&
           load_u16_ordered(bytes + 4, load_u32(bytes) != flavour->magic) == MAJOR_VERSION;
}

static bool read_file_header(pcap_reader *reader, byte_stream *bytes) {
    const uint8_t *header = stream_take(bytes, FILE_HEADER_SIZE);
    if (!header) {
        return false;
    }
    reader->flavour = flavour_of(header);
    reader->big_endian = load_u32(header) != reader->flavour->magic;
    reader->link = load_u32_ordered(header + 20, reader->big_endian) & LINK_TYPE_MASK;
    return true;
}

/* Moves past file headers, and returns the next record's header without taking it. */
static const uint8_t *peek_record_header(pcap_reader *reader, byte_stream *bytes) {
    while (reader->flavour || read_file_header(reader, bytes)) {
        const uint8_t *header = stream_peek(bytes, reader->flavour->record_header_size);
        if (!header || !is_later_file_header(header)) {
            return header;
        }
        reader->flavour = NULL;
    }
    return NULL;
}

static int64_t time_of(const pcap_reader *reader, const uint8_t *header) {
    int64_t seconds = load_u32_ordered(header, reader->big_endian);
    uint32_t ticks = load_u32_ordered(header + 4, reader->big_endian);
    return seconds * MICROSECONDS_PER_SECOND + ticks / reader->flavour->ticks_per_microsecond;
}

static capture_status next_datagram(capture *self, datagram *next, failure *why) {
    pcap_reader *reader = self->state;
    for (;;) {
        const uint8_t *header = peek_record_header(reader, self->bytes);
        if (!header) {
            return capture_ran_out(self, true, why);
        }
        uint32_t size = load_u32_ordered(header + 8, reader->big_endian);
        if (size > FRAME_SIZE_LIMIT) {
            fail(why, "a frame claims %" PRIu32 " bytes, and the limit is %d", size,
                 FRAME_SIZE_LIMIT);
            return capture_damaged(self, why);
        }
        size_t header_size = reader->flavour->record_header_size;
        const uint8_t *record = stream_take(self->bytes, header_size + size);
        if (!record) {
            return capture_ran_out(self, false, why);
        }
        if (capture_take_frame(self, reader->link, record + header_size, size, next)) {
            next->time = time_of(reader, record);
            return CAPTURE_DATAGRAM;
        }
    }
}

const capture_container pcap_container = {sizeof(pcap_reader), next_datagram, free};
