/* A conversation through the whole pipeline. Each datagram is a control byte, a u16 size and its
 * bytes. The control byte picks the direction, the ports, the clock's step, and whether the size
 * and checksum are mended so that the fuzzer gets past them. */
#include <stdlib.h>

#include "protocol/transport/checksum.h"
#include "protocol/transport/login.h"
#include "proxy/run/pipeline/pipeline.h"
#include "proxy/support/base/memory.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void discard(void *context, const char *bytes, size_t size) {
    (void)context;
    (void)bytes;
    (void)size;
}

static void feed(pipeline *events, datagram *seen, uint8_t control, const uint8_t *data) {
    static const int64_t steps[] = {30000, 1000000, -5000000, 4000000000};
    uint8_t *bytes = memory_copy(data, seen->size);
    if (control & 0x80) {
        packet_sign(bytes, seen->size, 0);
    }
    if (control & 0x40) {
        login_redact(bytes, seen->size);
    }
    endpoint client = {{10, 0, 0, 1}, (uint16_t)(50000 + (control >> 1 & 1)), 4};
    endpoint server = {{10, 0, 0, 2}, (uint16_t)(9000 + (control >> 2 & 1)), 4};
    seen->source = control & 1 ? server : client;
    seen->destination = control & 1 ? client : server;
    seen->time += steps[control >> 3 & 3];
    seen->packet++;
    seen->bytes = bytes;
    pipeline_feed(events, seen);
    free(bytes);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static catalogue *layouts;
    layouts = layouts ? layouts : catalogue_create();
    pipeline *events = pipeline_create(&(pipeline_settings){.layouts = layouts,
                                                            .compare = true,
                                                            .selection = SELECT_ALL,
                                                            .verbose = size % 8 == 0,
                                                            .screen = {discard, NULL},
                                                            .timeline = {discard, NULL}});
    datagram seen = {0};
    for (byte_reader input = read_from(data, size); !input.failed;) {
        uint8_t control = read_u8(&input);
        seen.size = read_u16(&input);
        const uint8_t *bytes = read_bytes(&input, seen.size);
        if (bytes) {
            feed(events, &seen, control, bytes);
        }
    }
    pipeline_finish(events);
    pipeline_destroy(events);
    return 0;
}
