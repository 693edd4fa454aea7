#include "proxy/support/os/windows_support.h"

#include "proxy/support/os/pcap_library.h"

#include <string.h>
#include <wchar.h>

#include "proxy/support/base/memory.h"

/* By its full path, so that no library of that name in the current folder can be run instead. */
static HMODULE load_npcap(void) {
    static const wchar_t name[] = L"\\Npcap\\wpcap.dll";
    wchar_t path[MAX_PATH + COUNT_OF(name)];
    UINT length = GetSystemDirectoryW(path, MAX_PATH);
    if (length == 0 || length >= MAX_PATH) {
        return NULL;
    }
    wmemcpy(path + length, name, COUNT_OF(name));
    return LoadLibraryExW(path, NULL, LOAD_WITH_ALTERED_SEARCH_PATH);
}

static bool find_function(HMODULE npcap, const char *name, void *member) {
    FARPROC function = GetProcAddress(npcap, name);
    memcpy(member, &function, sizeof function);
    return function != NULL;
}

bool os_capture_library_load(os_capture_library *library, failure *why) {
    HMODULE npcap = load_npcap();
    bool complete = npcap != NULL;
#define LOADED(name) complete = complete && find_function(npcap, "pcap_" #name, &library->name);
    OS_CAPTURE_FUNCTIONS(LOADED)
    library->usual_interface = "\\Device\\NPF_Loopback";
    library->permission_advice = "Npcap may have been installed for administrators only.";
    return complete || fail(why, "sniff needs Npcap (https://npcap.com), which is not installed. "
                                 "`acscope proxy` works without it");
}
