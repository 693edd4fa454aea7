#include "proxy/support/os/posix.h"

#include "proxy/support/os/pcap_library.h"

#include <stdio_ext.h>
#include <stdlib.h>

#include "proxy/support/base/memory.h"

struct os_dump_buffer {
    pcap_dumper_t *dumper; /* owns the stream */
    FILE *stream;
    char *bytes;
    size_t size;
};

os_dump_buffer *os_dump_buffer_open(pcap_t *format) {
    os_dump_buffer *self = memory_new(1, sizeof *self);
    self->stream = open_memstream(&self->bytes, &self->size);
    self->dumper = self->stream ? pcap_dump_fopen(format, self->stream) : NULL;
    if (!self->dumper) {
        free(self);
        return NULL;
    }
    __fsetlocking(self->stream, FSETLOCKING_BYCALLER); /* one thread uses it at a time */
    return self;
}

void os_dump_buffer_close(os_dump_buffer *self) {
    pcap_dump_close(self->dumper);
    free(self->bytes);
    free(self);
}

pcap_dumper_t *os_dump_buffer_dumper(const os_dump_buffer *self) {
    return self->dumper;
}

void os_dump_buffer_collect(os_dump_buffer *self, text *out) {
    pcap_dump_flush(self->dumper);
    text_add_bytes(out, self->bytes, self->size);
    rewind(self->stream);
}

bool os_capture_library_load(os_capture_library *library, failure *why) {
    (void)why;
#define LINKED(name) library->name = pcap_##name;
    OS_CAPTURE_FUNCTIONS(LINKED)
    library->usual_interface = "any";
    library->permission_advice = "Capturing needs root, or the capability CAP_NET_RAW.";
    return true;
}
