#include "proxy/support/os/windows_support.h"

#include "proxy/support/os/terminal.h"

#include <stdlib.h>
#include <wchar.h>

/* More than anyone types for one line. A key makes two events. */
enum { LINE_CHARACTERS = 1024, PEEKED_EVENTS = 2 * LINE_CHARACTERS };

/* Not _isatty, which is true of NUL as well. */
bool os_is_terminal(FILE *stream) {
    DWORD mode = 0;
    return GetConsoleMode(os_handle_of(stream), &mode) != 0;
}

unsigned os_terminal_width(FILE *stream) {
    CONSOLE_SCREEN_BUFFER_INFO screen;
    if (!GetConsoleScreenBufferInfo(os_handle_of(stream), &screen)) {
        return 0;
    }
    return (unsigned)(screen.srWindow.Right - screen.srWindow.Left + 1);
}

const char *os_terminal_curses_driver(void) {
    return "#win32con";
}

/* That driver reads the standard handle, whatever stream it is given. stdin keeps its own. */
FILE *os_terminal_open_keyboard(void) {
    FILE *keyboard = fopen("CONIN$", "r+");
    if (keyboard) {
        SetStdHandle(STD_INPUT_HANDLE, os_handle_of(keyboard));
    }
    return keyboard;
}

/* Reading a console waits for Enter, so look for that key first. */
static bool enter_was_pressed(HANDLE console) {
    INPUT_RECORD events[PEEKED_EVENTS];
    DWORD count = 0;
    if (!PeekConsoleInputW(console, events, PEEKED_EVENTS, &count)) {
        return false;
    }
    for (DWORD i = 0; i < count; i++) {
        const KEY_EVENT_RECORD *key = &events[i].Event.KeyEvent;
        if (events[i].EventType == KEY_EVENT && key->bKeyDown && key->uChar.UnicodeChar == L'\r') {
            return true;
        }
    }
    if (count == PEEKED_EVENTS) { /* mouse and focus events would hide every later key */
        FlushConsoleInputBuffer(console);
    }
    return false;
}

bool os_terminal_take_line(char *line, size_t capacity) {
    HANDLE console = os_handle_of(stdin);
    wchar_t typed[LINE_CHARACTERS + 1];
    DWORD count = 0;
    if (!enter_was_pressed(console) ||
        !ReadConsoleW(console, typed, LINE_CHARACTERS, &count, NULL)) {
        return false;
    }
    typed[count] = L'\0';
    typed[wcscspn(typed, L"\r\n")] = L'\0';
    char *utf8 = os_narrow(typed);
    snprintf(line, capacity, "%s", utf8 == NULL ? "" : utf8);
    free(utf8);
    return true;
}
