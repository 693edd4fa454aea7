#include "proxy/support/os/windows_support.h"

#include "proxy/support/os/pcap_library.h"

#include <stdlib.h>
#include <wchar.h>

#include "proxy/support/base/memory.h"

/* Windows has no stream in memory, so a pipe stands in. It holds several of the largest frame, and
 * so never blocks. */
enum { PIPE_BYTES = 256 << 10 };

struct os_dump_buffer {
    pcap_dumper_t *dumper; /* owns the pipe's other end */
    HANDLE reading_end;
};

os_dump_buffer *os_dump_buffer_open(pcap_t *format) {
    os_dump_buffer opened = {0};
    HANDLE writing_end = NULL;
    if (!CreatePipe(&opened.reading_end, &writing_end, NULL, PIPE_BYTES)) {
        return NULL;
    }
    opened.dumper = pcap_dump_hopen(format, (intptr_t)writing_end);
    if (!opened.dumper) {
        CloseHandle(opened.reading_end);
        return NULL;
    }
    return memory_copy(&opened, sizeof opened);
}

void os_dump_buffer_close(os_dump_buffer *self) {
    pcap_dump_close(self->dumper);
    CloseHandle(self->reading_end);
    free(self);
}

pcap_dumper_t *os_dump_buffer_dumper(const os_dump_buffer *self) {
    return self->dumper;
}

void os_dump_buffer_collect(os_dump_buffer *self, text *out) {
    pcap_dump_flush(self->dumper);
    DWORD size = 0;
    while (PeekNamedPipe(self->reading_end, NULL, 0, NULL, &size, NULL) && size > 0 &&
           ReadFile(self->reading_end, text_reserve(out, size), size, &size, NULL)) {
        out->size += size;
    }
}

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
