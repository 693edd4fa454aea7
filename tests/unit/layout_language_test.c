/* What someone who writes a layout is told about a mistake. */
#include <criterion/criterion.h>
#include <string.h>

#include "protocol/codec/catalogue.h"

static catalogue *compile(const char *text, size_t size, layout_error *error) {
    const layout_source sources[] = {{"empty.layout", "", 0}, {"new.layout", text, size}};
    return catalogue_compile(sources, 2, error);
}

Test(layout_language, names_the_file_line_word_and_cause_of_a_mistake) {
    static const struct {
        const char *text;
        unsigned line;
        const char *near;
        const char *problem;
    } cases[] = {
        {"# a comment\r\nserver 1 A {\r\n x:u33 }", 3, "u33", "no such type"},
        {"server 1 A { x u32 }", 1, "u32", "expected"},
        {"server 1 A { x:u32\n", 1, "u32", "never closed"},
        {"server 1 A {}\nserver 1 B {}", 2, "1", "defined twice"},
        {"both 1 A {}\nclient 1 B {}", 2, "1", "defined twice"},
        {"group g {}\ngroup g {}", 2, "g", "defined twice"},
        {"message 1 A {}", 1, "message", "expected a message"},
        {"server 0x100000000 A {}", 1, "0x100000000", "32-bit"},
        {"server 1 A { if flags&1 x:u8 }", 1, "flags", "no earlier field"},
        {"server 1 A { g:{ n:u8 } xs:u8[n] }", 1, "n", "no earlier field"},
        {"server 1 A { xs:u8[] }", 1, "xs", "no earlier field"},
        {"server 1 A { f:f32 if f x:u8 }", 1, "f", "unsigned"},
        {"server 1 A { bits u16 { a:u8/7 b:u8/8 } }", 1, "}", "add up"},
        {"enum E u8 { X } server 1 A { e:E switch e { case Y {} } }", 1, "Y", "field's names"},
        {"server 1 A { n:u8 xs:{ if n x:u8 }[u32] }", 1, "{", "at least one byte"},
        {"group g { use g } server 1 A { use g }", 1, "use", "use itself"},
        {"server 1 A { use u32 }", 1, "u32", "not a group"},
        {"server 1 A { x:f32 heading }", 1, "heading", "must follow"},
        {"server 1 A { x:str!private }", 1, "private", "chat, account or secret"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const char *text = cases[i].text;
        layout_error error;
        cr_assert_null(compile(text, strlen(text), &error), "%s", text);
        cr_expect_str_eq(error.file, "new.layout", "%s", text);
        cr_expect_eq(error.line, cases[i].line, "%s: line %u", text, error.line);
        cr_expect_str_eq(error.near, cases[i].near, "%s: near %s", text, error.near);
        cr_expect(strstr(error.problem, cases[i].problem), "%s: %s", text, error.problem);
    }
}

static const char every_form[] =
    "server 1 A movement { @xs:u8 use g xs:{ e:index(E) }[] bits u8 { f:F/7 b:bool/1? }\n"
    " when f { 1 d:f32=1 } derive f&2 t:bool if f&4 zero z:f32 else z:f32 sized s:g\n"
    " switch f { case 1 2 w:wstr!chat else r:i32[runs f] } m:{ key:E v:u8 }[table]\n"
    " pick X as x if left!=2 y:bytes[f-1] align }\n"
    "group g { p:packed(0x100) q:str[2] } enum E u32 { X 0x10001: Y } flags F u8 { 1: B }";

Test(layout_language, survives_a_cut_or_a_lost_character_anywhere) {
    layout_error error;
    catalogue *whole = compile(every_form, sizeof every_form - 1, &error);
    cr_assert(whole, "%s near %s", error.problem, error.near);
    catalogue_destroy(whole);
    for (size_t at = 0; at < 2 * (sizeof every_form - 1); at++) {
        char text[sizeof every_form];
        memcpy(text, every_form, sizeof text);
        text[at / 2] = ' ';
        catalogue *layouts = compile(text, at % 2 ? at / 2 : sizeof text - 1, &error);
        cr_assert(layouts || (error.problem && error.line > 0), "at %zu", at);
        catalogue_destroy(layouts);
    }
}
