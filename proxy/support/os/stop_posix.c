#include "proxy/support/os/posix.h"

#include "proxy/support/os/stop.h"
#include "proxy/support/os/stop_request.h"

#include <signal.h>

static void on_signal(int number) {
    int interrupted_errno = errno;
    if (!os_stop_take_request()) {
        (void)signal(number, SIG_DFL);
        (void)raise(number);
    }
    errno = interrupted_errno;
}

static bool is_ignored(int number) {
    struct sigaction current;
    return sigaction(number, NULL, &current) == 0 && current.sa_handler == SIG_IGN;
}

void os_stop_watch(void) {
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
    sigemptyset(&action.sa_mask);
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    if (!is_ignored(SIGHUP)) { /* as it is under nohup */
        sigaction(SIGHUP, &action, NULL);
    }
}
