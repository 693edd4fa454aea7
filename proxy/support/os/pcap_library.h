/* Reaching libpcap, which differs between systems. */
#pragma once

#include "proxy/support/base/failure.h"

#include <pcap/pcap.h>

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
