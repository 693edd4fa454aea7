#include "proxy/support/os/windows_support.h"

#include "proxy/support/os/keys.h"

#include "proxy/support/os/terminal.h"

/* A console's events can be read one by one in any mode, so there is nothing to set or restore. */
bool os_keys_begin(void) {
    return os_is_terminal(stdin);
}

char os_keys_take(void) {
    HANDLE console = os_handle_of(stdin);
    INPUT_RECORD event;
    DWORD count = 0;
    while (GetNumberOfConsoleInputEvents(console, &count) && count > 0 &&
           ReadConsoleInputW(console, &event, 1, &count)) {
        const KEY_EVENT_RECORD *key = &event.Event.KeyEvent;
        if (event.EventType == KEY_EVENT && key->bKeyDown && key->uChar.UnicodeChar > 0 &&
            key->uChar.UnicodeChar < 0x80) {
            return (char)key->uChar.UnicodeChar;
        }
    }
    return 0;
}

void os_keys_end(void) {
}
