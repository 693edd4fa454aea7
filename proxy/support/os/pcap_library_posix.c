#include "proxy/support/os/posix.h"

#include "proxy/support/os/pcap_library.h"

bool os_capture_library_load(os_capture_library *library, failure *why) {
    (void)why;
#define LINKED(name) library->name = pcap_##name;
    OS_CAPTURE_FUNCTIONS(LINKED)
    library->usual_interface = "any";
    library->permission_advice = "Capturing needs root, or the capability CAP_NET_RAW.";
    return true;
}
