#include "proxy/show/tui/canvas.h"

#define NCURSES_WIDECHAR 1
#define NCURSES_NOMACROS 1
#include <curses.h>
#include <locale.h>
#include <signal.h>
#include <stdlib.h>

#include "proxy/support/base/memory.h"
#include "proxy/support/base/unicode.h"
#include "proxy/support/os/terminal.h"

enum { ESCAPE = 0x1B, DELETE_KEY = 0x7F, ESCAPE_MILLISECONDS = 50, ELLIPSIS = 0x2026 };

static const struct {
    short colour;
    attr_t weight;
} INKS[] = {[INK_PLAIN] = {-1, A_NORMAL},          [INK_FAINT] = {-1, A_DIM},
            [INK_CLIENT] = {COLOR_CYAN, A_NORMAL}, [INK_SERVER] = {COLOR_MAGENTA, A_NORMAL},
            [INK_CHANGED] = {COLOR_GREEN, A_BOLD}, [INK_NOTE] = {COLOR_YELLOW, A_NORMAL},
            [INK_FAULT] = {COLOR_RED, A_BOLD}};

/* Curses is global, and so is what it takes to leave it. */
static SCREEN *screen;
static FILE *keyboard;
static bool has_ink;

/* Curses is not safe in a handler, but the process is ending, and its user needs the terminal. */
static void restore(void) {
    if (screen && !isendwin()) { // NOLINT(bugprone-signal-handler)
        endwin();                // NOLINT(bugprone-signal-handler)
    }
}

static void restore_and_die(int number) {
    (void)signal(number, SIG_DFL);
    restore();
    (void)raise(number);
}

static void restore_on_any_end(void) {
    static const int fatal[] = {
        SIGABRT, SIGFPE,  SIGILL, SIGSEGV,
#ifdef SIGQUIT
        SIGBUS,  SIGQUIT,
#endif
    };
    for (size_t i = 0; i < COUNT_OF(fatal); i++) {
        (void)signal(fatal[i], restore_and_die);
    }
    (void)atexit(restore);
}

bool canvas_open(bool colour, failure *why) {
    if (!os_is_terminal(stdout)) {
        return fail(why, "--tui needs a terminal, and stdout is not one");
    }
    (void)setlocale(LC_CTYPE, "C.UTF-8");
    /* A capture may be coming in on stdin. */
    keyboard = os_is_terminal(stdin) ? NULL : os_terminal_open_keyboard();
    const char *driver = os_terminal_curses_driver();
    screen = newterm(driver, stdout, keyboard ? keyboard : stdin);
    if (!screen || (!driver && (!tigetstr("cup") || !tigetstr("clear")))) {
        canvas_close();
        const char *name = getenv("TERM");
        return fail(why, "--tui cannot draw on the terminal \"%s\" that TERM names",
                    name ? name : "");
    }
    restore_on_any_end();
    cbreak();
    noecho();
    keypad(stdscr, true);
    set_escdelay(ESCAPE_MILLISECONDS);
    has_ink = colour && start_color() == OK && use_default_colors() == OK;
    for (short ink = 1; has_ink && ink < (short)COUNT_OF(INKS); ink++) {
        init_pair(ink, INKS[ink].colour, -1);
    }
    return true;
}

void canvas_close(void) {
    restore();
    if (screen) {
        delscreen(screen);
    }
    if (keyboard) {
        (void)fclose(keyboard);
    }
    screen = NULL;
    keyboard = NULL;
}

canvas_size canvas_begin(void) {
    erase();
    return (canvas_size){LINES, COLS};
}

static void put_character(uint32_t character) {
    wchar_t wide = character <= WCHAR_MAX ? (wchar_t)character : L'?';
    addnwstr(&wide, 1);
}

void canvas_put(int row, const text *line, bool is_reversed) {
    if (move(row, 0) != OK) {
        return;
    }
    attr_t base = is_reversed ? A_REVERSE : A_NORMAL;
    attr_set(base, 0, NULL);
    for (size_t at = 0; at < line->size && getcury(stdscr) == row;) {
        const char *next = line->bytes + at;
        pen_colour ink = INK_PLAIN;
        if (pen_read_ink(&next, line->bytes + line->size, &ink)) {
            ink = is_reversed ? INK_PLAIN : ink;
            attr_set(base | INKS[ink].weight, (short)(has_ink ? ink : 0), NULL);
        } else {
            uint32_t character = unicode_next(&next, line->bytes + line->size);
            if (getcurx(stdscr) == COLS - 1) {
                put_character(pen_width_of(next, line->bytes + line->size) ? ELLIPSIS : character);
                return;
            }
            put_character(character);
        }
        at = (size_t)(next - line->bytes);
    }
    if (is_reversed && getcury(stdscr) == row) {
        chgat(-1, A_REVERSE, 0, NULL);
    }
}

void canvas_show(bool is_typing) {
    curs_set(is_typing);
    refresh();
}

int canvas_read_key(int milliseconds) {
    static const int special[][2] = {
        {KEY_UP, CANVAS_UP},         {KEY_DOWN, CANVAS_DOWN},
        {KEY_PPAGE, CANVAS_PAGE_UP}, {KEY_NPAGE, CANVAS_PAGE_DOWN},
        {KEY_HOME, CANVAS_HOME},     {KEY_END, CANVAS_END},
        {KEY_ENTER, CANVAS_ENTER},   {KEY_BACKSPACE, CANVAS_BACKSPACE}};
    wint_t key = 0;
    timeout(milliseconds);
    int kind = get_wch(&key);
    for (size_t i = 0; kind == KEY_CODE_YES && i < COUNT_OF(special); i++) {
        if (special[i][0] == (int)key) {
            return special[i][1];
        }
    }
    if (kind != OK) {
        return CANVAS_NO_KEY;
    }
    return key == '\n' || key == '\r'         ? CANVAS_ENTER
           : key == '\b' || key == DELETE_KEY ? CANVAS_BACKSPACE
           : key == ESCAPE                    ? CANVAS_ESCAPE
                                              : (int)key;
}
