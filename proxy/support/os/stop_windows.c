#include "proxy/support/os/windows_support.h"

#include "proxy/support/os/stop.h"
#include "proxy/support/os/stop_request.h"

/* Runs on a thread of its own. */
static BOOL WINAPI on_console_event(DWORD event) {
    bool patient = os_stop_take_request();
    if (event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT) {
        return patient;
    }
    /* After any other event Windows ends the process as soon as this returns, or after five
     * seconds. Staying here gives main() that time to finish the files and exit. */
    Sleep(INFINITE);
    return TRUE;
}

void os_stop_watch(void) {
    SetConsoleCtrlHandler(NULL, FALSE); /* the parent process may have switched Ctrl-C off */
    SetConsoleCtrlHandler(on_console_event, TRUE);
}
