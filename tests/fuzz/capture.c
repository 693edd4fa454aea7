/* Reads any bytes as a capture, and scrubs the datagrams found. */
#include <stdlib.h>

#include "proxy/run/convert/scrub.h"
#include "proxy/traffic/capture/capture.h"

/* A few bytes can unpack to gigabytes, which is slow to read but no fault. */
enum { DATAGRAM_COUNT_LIMIT = 200 };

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
    scrubber *scrub = scrub_create(layouts, 0);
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

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    read_capture(stream_from_memory(bytes, size));
    return 0;
}
