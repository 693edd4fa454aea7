/* The two uses of libpcap that differ between systems. */
#pragma once

#include "proxy/support/base/text.h"

#include <pcap/pcap.h>

/* libpcap writes only to streams. This one keeps what it is given for the caller to collect, so
 * that it can be compressed or rotated. */
typedef struct os_dump_buffer os_dump_buffer;

/* Starts with the file header for `format` waiting in it. NULL if the system has no room. */
os_dump_buffer *os_dump_buffer_open(pcap_t *format);
void os_dump_buffer_close(os_dump_buffer *self);

/* For pcap_dump. Collect after each frame. */
pcap_dumper_t *os_dump_buffer_dumper(const os_dump_buffer *self);

/* Moves what is waiting to the end of `out`. */
void os_dump_buffer_collect(os_dump_buffer *self, text *out);

/* The functions that capture from an interface. On Windows they are Npcap's, which is loaded only
 * when asked for, so that everything else works without it. */
/* clang-format off */
#define OS_CAPTURE_FUNCTIONS(EACH) \
    EACH(activate) EACH(close) EACH(compile) EACH(create) EACH(datalink) EACH(dispatch) \
    EACH(findalldevs) EACH(freealldevs) EACH(freecode) EACH(geterr) EACH(set_buffer_size) \
    EACH(set_timeout) EACH(setfilter) EACH(setnonblock) EACH(stats)
/* clang-format on */

#define OS_CAPTURE_MEMBER(name) __typeof__(pcap_##name) *(name);

typedef struct os_capture_library {
    OS_CAPTURE_FUNCTIONS(OS_CAPTURE_MEMBER)
    const char *usual_interface;   /* the one to watch when none is named */
    const char *permission_advice; /* a sentence on how to be allowed to capture */
} os_capture_library;

bool os_capture_library_load(os_capture_library *library, failure *why);
