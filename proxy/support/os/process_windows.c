#include "proxy/support/os/windows_support.h"

#include "proxy/support/os/process.h"

#include <fcntl.h>
#include <io.h>
#include <ntsecapi.h>
#include <shellapi.h>
#include <stdlib.h>

/* The console outlives the process, so its code page is put back on exit. */
static UINT original_code_page;

static void restore_code_page(void) {
    fflush(stdout);
    SetConsoleOutputCP(original_code_page);
}

static void prepare_output(FILE *stream) {
    _setmode(_fileno(stream), _O_BINARY);
    DWORD mode = 0;
    if (GetConsoleMode(os_handle_of(stream), &mode)) {
        SetConsoleMode(os_handle_of(stream), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
    }
}

static void prepare_console(void) {
    _setmode(_fileno(stdin), _O_BINARY);
    prepare_output(stdout);
    prepare_output(stderr);
    original_code_page = GetConsoleOutputCP();
    if (original_code_page != 0 && SetConsoleOutputCP(CP_UTF8)) {
        atexit(restore_code_page);
    }
}

/* main() is given its arguments in the local code page, which loses characters. The copies live as
 * long as the process. */
static void take_utf8_arguments(int *argc, char ***argv) {
    int count = 0;
    wchar_t **wide = CommandLineToArgvW(GetCommandLineW(), &count);
    char **arguments = wide == NULL ? NULL : calloc((size_t)count + 1, sizeof *arguments);
    int converted = 0;
    while (arguments != NULL && converted < count &&
           (arguments[converted] = os_narrow(wide[converted])) != NULL) {
        converted++;
    }
    if (arguments != NULL && converted == count) {
        *argc = count;
        *argv = arguments;
    }
    LocalFree(wide);
}

void os_process_init(int *argc, char ***argv) {
    WSADATA sockets;
    WSAStartup(MAKEWORD(2, 2), &sockets);
    prepare_console();
    take_utf8_arguments(argc, argv);
}

unsigned os_core_count(void) {
    SYSTEM_INFO system;
    GetSystemInfo(&system);
    return system.dwNumberOfProcessors > 0 ? system.dwNumberOfProcessors : 1;
}

bool os_random_bytes(void *bytes, size_t size) {
    return size <= MAXDWORD && RtlGenRandom(bytes, (ULONG)size);
}

void os_raise_open_file_limit(void) {
    /* Sockets have no limit here that a process could raise. */
}

void os_thread_set_pace(os_thread_pace pace) {
    SetThreadPriority(GetCurrentThread(),
                      pace == OS_THREAD_PROMPT ? THREAD_PRIORITY_HIGHEST : THREAD_PRIORITY_NORMAL);
}

void os_thread_give_way(void) {
    Sleep(0);
}
