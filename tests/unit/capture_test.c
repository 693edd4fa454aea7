#include <criterion/criterion.h>
#include <stdlib.h>
#include <zstd.h>

#include "protocol/bytes.h"
#include "proxy/support/base/memory.h"
#include "proxy/traffic/capture/capture.h"
#include "proxy/traffic/capture/file_name.h"
#include "proxy/traffic/capture/frame.h"
#include "proxy/traffic/record/ethernet.h"

enum { PACKET_COUNT = 3, PAYLOAD_SIZE = 10 };

/* A capture, and the sizes at which it holds a whole number of packets. */
typedef struct sample {
    text bytes;
    size_t ends[PACKET_COUNT + 1];
} sample;

static size_t make_frame(uint16_t version, uint8_t *frame) {
    return ethernet_wrap(&(datagram){.source = {{10, 0, 0, 2}, 50000, version},
                                     .destination = {{10, 0, 0, 1}, 9000, version},
                                     .bytes = (const uint8_t *)"0123456789",
                                     .size = PAYLOAD_SIZE},
                         frame);
}

static void add_words(text *out, size_t count, const uint32_t *words) {
    for (size_t i = 0; i < count; i++) {
        uint8_t bytes[4];
        store_u32(bytes, words[i]);
        text_add_bytes(out, bytes, sizeof bytes);
    }
}

static sample make_sample(bool is_pcapng) {
    static uint8_t frame[ETHERNET_FRAME_LIMIT];
    uint32_t size = (uint32_t)make_frame(4, frame); /* 52: no padding is needed */
    sample made = {0};
    if (is_pcapng) {
        add_words(&made.bytes, 7, (uint32_t[]){0x0A0D0D0A, 28, 0x1A2B3C4D, 1, 0, 0, 28});
        add_words(&made.bytes, 5, (uint32_t[]){1, 20, LINK_ETHERNET, 0, 20});
    } else {
        add_words(&made.bytes, 6, (uint32_t[]){0xA1B2C3D4, 0x40002, 0, 0, 0, LINK_ETHERNET});
    }
    made.ends[0] = made.bytes.size;
    for (size_t i = 1; i <= PACKET_COUNT; i++) {
        add_words(&made.bytes, is_pcapng ? 3 : 0, (uint32_t[]){6, 32 + size, 0});
        add_words(&made.bytes, 4, (uint32_t[]){0, 0, size, size});
        text_add_bytes(&made.bytes, frame, size);
        add_words(&made.bytes, is_pcapng ? 1 : 0, (uint32_t[]){32 + size});
        made.ends[i] = made.bytes.size;
    }
    return made;
}

typedef struct dripping {
    const char *bytes;
    size_t size;
} dripping;

/* One byte at a time, as the slowest of pipes would. */
static size_t drip(byte_stream *self, uint8_t *bytes, size_t capacity) {
    (void)capacity;
    const dripping *from = self->supplier.context;
    if (self->supplied == from->size) {
        self->state = STREAM_ENDED;
        return 0;
    }
    *bytes = (uint8_t)from->bytes[self->supplied];
    return 1;
}

static capture_status read_all(const char *bytes, size_t size, size_t *count) {
    dripping from = {bytes, size};
    failure why;
    capture_refusal refusal;
    capture *file = capture_from_stream(
        "test", stream_create((stream_supplier){drip, free, memory_copy(&from, sizeof from)}),
        &refusal, &why);
    cr_assert_not_null(file, "%s", why.text);
    datagram next;
    capture_status status;
    for (*count = 0; (status = capture_next(file, &next, &why)) == CAPTURE_DATAGRAM;) {
        cr_assert_eq(next.packet, ++*count);
        cr_assert_eq(next.size, PAYLOAD_SIZE);
        cr_assert_arr_eq(next.bytes, "0123456789", PAYLOAD_SIZE);
    }
    capture_close(file);
    return status;
}

Test(capture, a_file_cut_at_any_byte_gives_its_whole_packets) {
    enum { MAGIC_SIZE = 4, SECTION_SIZE = 28 };
    for (int is_pcapng = 0; is_pcapng < 2; is_pcapng++) {
        sample whole = make_sample(is_pcapng);
        size_t expected = 0;
        for (size_t size = MAGIC_SIZE; size <= whole.bytes.size; size++) {
            expected += size == whole.ends[expected + 1];
            bool is_clean = size == whole.ends[expected] || (is_pcapng && size == SECTION_SIZE);
            size_t count;
            cr_assert_eq(read_all(whole.bytes.bytes, size, &count),
                         is_clean ? CAPTURE_END : CAPTURE_CUT, "at %zu", size);
            cr_assert_eq(count, expected, "at %zu", size);
        }
        text_free(&whole.bytes);
    }
}

Test(capture, zstd_is_read_a_byte_at_a_time) {
    sample whole = make_sample(true);
    char packed[1024];
    size_t size = ZSTD_compress(packed, sizeof packed, whole.bytes.bytes, whole.bytes.size, 1);
    size_t count;
    cr_assert_eq(read_all(packed, size, &count), CAPTURE_END);
    cr_assert_eq(count, PACKET_COUNT);
    text_free(&whole.bytes);
}

Test(capture, a_frame_cut_at_any_byte_gives_what_there_is) {
    static uint8_t frame[ETHERNET_FRAME_LIMIT];
    for (uint16_t version = 4; version <= 6; version += 2) {
        size_t whole = make_frame(version, frame);
        size_t headers = whole - PAYLOAD_SIZE;
        for (size_t size = 1; size <= whole; size++) {
            uint8_t *exact = memory_copy(frame, size); /* so that ASan sees a read beyond it */
            datagram found;
            frame_content content = frame_parse(LINK_ETHERNET, exact, size, &found);
            if (size < headers) {
                cr_assert_eq(content, FRAME_OTHER);
            } else {
                cr_assert_eq(content, size < whole ? FRAME_SHORTENED : FRAME_DATAGRAM);
                cr_assert_eq(found.size, size - headers);
                cr_assert_eq(found.destination.version, version);
                cr_assert_eq(found.destination.port, 9000);
            }
            free(exact);
        }
    }
}

Test(capture, names_are_matched_and_give_formats) {
    cr_assert(file_name_matches("a.b.PCAP", "*.pcap"));
    cr_assert(file_name_matches("aab", "*a?**"));
    cr_assert_not(file_name_matches("a.pcapng", "*.pcap"));
    cr_assert_not(file_name_matches("a", "a?"));
    cr_assert_eq(file_name_format("x.pcapng.GZ"), CAPTURE_PCAPNG);
    cr_assert_eq(file_name_format("x.pcap.jsonl.zst"), CAPTURE_JSONL);
    cr_assert_eq(file_name_format("x.zst"), CAPTURE_UNNAMED);
}
