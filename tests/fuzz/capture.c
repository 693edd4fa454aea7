/* Reads any bytes as a capture or a zip archive of captures, and scrubs the datagrams found. */
#include <stdlib.h>

#include "proxy/run/convert/scrub.h"
#include "proxy/traffic/capture/capture.h"
#include "proxy/traffic/capture/zip.h"

/* A few bytes can unpack to gigabytes, which is slow to read but no fault. */
enum { DATAGRAM_COUNT_LIMIT = 200, MEMBER_COUNT_LIMIT = 8 };

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static void count_bytes(void *context, const placed_datagram *placed) {
    *(size_t *)context -= placed->seen.size;
}

static void read_capture(byte_stream *bytes) {
    static catalogue *layouts;
    layouts = layouts ? layouts : catalogue_create();
    failure why;
    capture_refusal refusal;
    capture *file = capture_from_stream("fuzz", bytes, &refusal, &why);
    if (!file) {
        return;
    }
    scrubber *scrub = scrub_create(layouts);
    size_t owed = 0;
    placed_datagram next = {.where.session = 1};
    for (int count = 0;
         count < DATAGRAM_COUNT_LIMIT && capture_next(file, &next.seen, &why) == CAPTURE_DATAGRAM;
         count++) {
        bool is_from_client = next.seen.source.port > next.seen.destination.port;
        next.where.direction = is_from_client ? TO_SERVER : TO_CLIENT;
        scrub_learn_datagram(scrub, &next.seen);
        owed += scrub_add(scrub, &next, &why) ? next.seen.size : 0;
    }
    if (scrub_finish(scrub, (placed_sink){count_bytes, &owed}, &why) && owed != 0) {
        abort();
    }
    scrub_destroy(scrub);
    capture_close(file);
}

typedef struct archive {
    void *bytes;
    size_t size;
    int members;
} archive;

static void read_member(void *context, const char *name, const zip_member *member) {
    archive *whole = context;
    if (name[0] == '\0') {
        abort();
    }
    if (++whole->members <= MEMBER_COUNT_LIMIT) {
        FILE *file = fmemopen(whole->bytes, whole->size, "rb");
        read_capture(zip_open_member(file, member, (stream_watcher){0}));
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    if (size < 2 || memcmp(bytes, "PK", 2) != 0) {
        read_capture(stream_from_memory(bytes, size));
        return 0;
    }
    archive whole = {(void *)bytes, size, 0};
    FILE *file = fmemopen(whole.bytes, size, "rb");
    failure why;
    zip_list(file, size, read_member, &whole, &why);
    fclose(file);
    return 0;
}
