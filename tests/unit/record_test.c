/* Output files and recordings, read back with libpcap and the capture reader. */
#include <criterion/criterion.h>
#include <pcap/pcap.h>

#include "proxy/support/base/memory.h"
#include "proxy/support/os/address.h"
#include "proxy/support/os/file.h"
#include "proxy/traffic/capture/capture.h"
#include "proxy/traffic/record/ethernet.h"
#include "proxy/traffic/record/recorder.h"
#include "tests/support/scratch.h"

static const int64_t START = 1763490291123456;

static datagram numbered(size_t number) {
    static uint8_t bytes[1000];
    for (size_t i = 0; i < sizeof bytes; i++) {
        bytes[i] = (uint8_t)(i * i + number);
    }
    return (datagram){.time = START + (int64_t)number * MICROSECONDS_PER_SECOND,
                      .source = os_address_loopback(50000),
                      .destination = os_address_loopback(9000),
                      .bytes = bytes,
                      .size = number % sizeof bytes};
}

static recorder *record(recorder_settings settings, size_t count) {
    failure why;
    recorder *file = recorder_create(&settings, &why);
    cr_assert(file, "%s", why.text);
    for (size_t number = 0; number < count; number++) {
        datagram seen = numbered(number);
        recorder_write(file, &seen);
    }
    return file;
}

/* Checks that a file holds the datagrams from `number` on, and returns the number after its last.
 */
static size_t read_back(const char *path, size_t number) {
    failure why;
    capture *file = capture_open(path, &why);
    cr_assert(file, "%s", why.text);
    datagram found;
    capture_status status;
    while ((status = capture_next(file, &found, &why)) == CAPTURE_DATAGRAM) {
        datagram wanted = numbered(number++);
        cr_assert(found.time == wanted.time && found.size == wanted.size);
        cr_assert(endpoint_equal(&found.source, &wanted.source));
        cr_assert(memcmp(found.bytes, wanted.bytes, found.size) == 0);
    }
    cr_assert_eq(status, CAPTURE_END, "%s", why.text);
    capture_close(file);
    return number;
}

TestSuite(record, .fini = scratch_remove);

Test(record, a_file_is_complete_after_each_flush_in_every_form) {
    const char *const names[] = {"a.pcap", "a.pcap.zst", "a.pcap.gz"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        failure why;
        const char *path = scratch_path(names[i]);
        recorder *file = record((recorder_settings){.path = path}, 900);
        for (size_t count = 900; count < 905; count++) {
            cr_assert(recorder_flush(file, &why));
            cr_assert_eq(read_back(path, 0), count);
            datagram next = numbered(count);
            recorder_write(file, &next);
        }
        cr_assert(recorder_close(file, &why));
        cr_expect_eq(read_back(path, 0), 905);
    }
}

Test(record, libpcap_reads_it) {
    failure why;
    const char *path = scratch_path("a.pcap");
    cr_assert(recorder_close(record((recorder_settings){.path = path}, 1), &why));
    char cause[PCAP_ERRBUF_SIZE];
    pcap_t *file = pcap_open_offline(path, cause);
    cr_assert(file, "%s", cause);
    struct pcap_pkthdr header;
    cr_assert(pcap_next(file, &header));
    cr_expect(pcap_datalink(file) == DLT_EN10MB && header.len == 42 && header.ts.tv_usec == 123456);
    pcap_close(file);
}

/* RFC 1071, the slow way. */
static unsigned ones_complement_sum(unsigned sum, const uint8_t *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) {
        sum += i % 2 == 0 ? bytes[i] * 256U : bytes[i];
        sum = (sum & 0xFFFF) + (sum >> 16);
    }
    return sum;
}

Test(record, checksums_hold_for_every_length_in_both_versions_of_ip) {
    static uint8_t frame[ETHERNET_FRAME_LIMIT];
    for (size_t size = 0; size < 300; size++) {
        datagram seen = numbered(size);
        unsigned pseudo_header = 17 + 8 + (unsigned)size;
        cr_assert_eq(ethernet_wrap(&seen, frame), 42 + size);
        cr_assert_eq(ones_complement_sum(0, frame + 14, 20), 0xFFFF);
        cr_assert_eq(ones_complement_sum(pseudo_header, frame + 26, 16 + size), 0xFFFF);
        cr_assert(os_address_parse_numeric("2001:db8::7", &seen.destination));
        cr_assert_eq(ethernet_wrap(&seen, frame), 62 + size);
        cr_assert_eq(ones_complement_sum(pseudo_header, frame + 22, 40 + size), 0xFFFF);
    }
}

Test(record, rotation_by_time_starts_a_part_when_its_span_is_up) {
    failure why;
    recorder *file =
        record((recorder_settings){.path = scratch_path("a.pcap"), .rotate_seconds = 10}, 25);
    cr_expect_eq(recorder_parts(file), 3);
    cr_assert(recorder_close(file, &why));
    cr_expect_eq(read_back(scratch_path("a.pcap"), 0), 10);
    cr_expect_eq(read_back(scratch_path("a_00002.pcap"), 10), 20);
    cr_expect_eq(read_back(scratch_path("a_00003.pcap"), 20), 25);
}

Test(record, rotation_by_size_exceeds_it_only_for_a_lone_large_datagram) {
    failure why;
    recorder *file =
        record((recorder_settings){.path = scratch_path("a.pcap"), .rotate_bytes = 300}, 260);
    unsigned parts = recorder_parts(file);
    cr_assert(recorder_close(file, &why));
    size_t next = 0;
    for (unsigned part = 1; part <= parts; part++) {
        text path = {0};
        recorder_add_part_path(&path, scratch_path("a.pcap"), part);
        uint64_t size = 0;
        cr_assert(os_file_size(text_string(&path), &size));
        size_t first = next;
        next = read_back(text_string(&path), first);
        cr_assert(next > first && (size <= 300 || next == first + 1));
        text_free(&path);
    }
    cr_expect_eq(next, 260);
}

Test(record, a_part_left_by_an_earlier_run_is_refused_at_the_start) {
    failure why;
    fclose(os_file_create(scratch_path("a_00002.pcap"), false));
    recorder_settings settings = {.path = scratch_path("a.pcap"), .rotate_seconds = 1};
    cr_expect_null(recorder_create(&settings, &why));
    cr_expect(strstr(why.text, "a_00002.pcap already exists"));
    cr_expect_eq(os_path_kind_of(settings.path), OS_PATH_MISSING);
}

Test(record, a_part_is_numbered_before_its_extension) {
    const char *const cases[][2] = {{"a.b/play", "a.b/play_00012"},
                                    {"C:\\a.b\\v1.2.pcap.ZST", "C:\\a.b\\v1.2_00012.pcap.ZST"},
                                    {"play.zst", "play_00012.zst"},
                                    {".hidden", ".hidden_00012"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        text path = {0};
        recorder_add_part_path(&path, cases[i][0], 12);
        cr_expect_str_eq(text_string(&path), cases[i][1]);
        text_free(&path);
    }
}
