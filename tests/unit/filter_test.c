#include "proxy/events/filter/filter.h"

#include <criterion/criterion.h>

#include "proxy/show/table/columns.h"
#include "proxy/support/base/memory.h"

/* A MoveToState: Run, WalkForward, SideStepRight and a Wave, at y = 7.1. */
static const char W_PLUS_D[] = "b1f70000 01000000 1cf60000 25080000 02000000 05000045 0f000065"
                               "8700 0180 0000803f 1900b4a9 0000a842 3333e340 8f02bc42"
                               "0000803f 00000000 00000000 00000000 0100020003000400 01000000";

static catalogue *layouts;
static field_tree tree;
static text bytes;
static message decoded;
static event happened;
static known_object drudge = {.id = 0x50000001, .has_state = true, .state = 0x408};

static const known_object *find_drudge(const void *context, uint32_t id) {
    (void)context;
    return id == drudge.id ? &drudge : NULL;
}

static void start(void) {
    static const object_table objects = {find_drudge, NULL};
    drudge.name = "Drudge Skulker";
    layouts = catalogue_create();
    text_add_unhexed(&bytes, W_PLUS_D, strlen(W_PLUS_D));
    decoded = message_decode(layouts, (const uint8_t *)bytes.bytes, bytes.size, TO_SERVER,
                             MESSAGE_ON_WIRE, &tree);
    cr_assert(!decoded.problem && decoded.used == decoded.size);
    happened = event_of_lone_message(&decoded, TO_SERVER);
    happened.t = 12500000;
    happened.object = drudge.id;
    happened.objects = &objects;
}

static void stop(void) {
    catalogue_destroy(layouts);
    field_tree_free(&tree);
    text_free(&bytes);
}

TestSuite(filter, .init = start, .fini = stop);

Test(filter, matches) {
    static const struct {
        const char *expression;
        bool matches;
    } cases[] = {
        {"name == MoveToState && motion.sidestep_command && t > 12", true},
        {"name == MoveToState && motion.turn_command", false},
        {"name==movetostate&&!motion.turn_command", true},
        {"name == Jump || t > 12 && dir == s2c", false},
        {"(name == Jump or t ge 12.5) and not dir eq s2c", true},
        {"name in {Jump, MoveToState}", true},
        {"name in {Jump UpdateMotion}", false},
        {"opcode == 0xF61C && opcode == 63004 && opcode == \"0xf61c\"", true},
        {"position.y == 7.1 && fields.position.cell == 0xA9B40019", true},
        {"motion.forward_command == 0x45000005", true},
        {"motion.turn_command != TurnLeft", false},
        {"motion.sidestep_command != SideStepLeft", true},
        {"motion.actions.command == Wave", true},
        {"contact == true && !standing_long_jump", true},
        {"object.name contains \"drudge\" && object == 0x50000001", true},
        {"object.name contains 'Rat'", false},
        {"object.state & 0x400 && !(object.state & 4)", true},
        {"object.position.x < 1000", false},
        {"rest", false},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        failure why;
        filter *compiled = filter_compile(cases[i].expression, layouts, &why);
        cr_assert(compiled, "%s", why.text);
        cr_expect_eq(filter_matches(compiled, &happened), cases[i].matches, "%s",
                     cases[i].expression);
        filter_destroy(compiled);
    }
}

static void expect_refusal(const char *expression, const char *words) {
    failure why;
    cr_assert_null(filter_compile(expression, layouts, &why), "%s", expression);
    cr_expect(strstr(why.text, words), "%s", why.text);
}

Test(filter, mistakes_get_a_caret_and_the_nearest_name) {
    expect_refusal("t > 1 && motion.sidestep_comand", "did you mean motion.sidestep_command?\n"
                                                      "  t > 1 && motion.sidestep_comand\n"
                                                      "           ^");
    expect_refusal("name == MoveToSate", "did you mean MoveToState?");
    expect_refusal("kind == blokced", "did you mean blocked?");
    expect_refusal("sidestep_command", "did you mean motion.sidestep_command?");
    expect_refusal("Jump", "write name == Jump");
    expect_refusal("name = Jump", "expected ==");
    expect_refusal("(t > 1", "expected )");
    expect_refusal("t > ", "expected a value");
    expect_refusal("name in {Jump", "expected }");
    expect_refusal("note == \"open", "never closed");
    expect_refusal("t 12", "expected an operator");
    expect_refusal("", "expected a key");
}

Test(filter, limits_are_refused) {
    static char deep[20000];
    memset(deep, '(', 100);
    expect_refusal(deep, "limit of 64");
    memset(deep, '!', sizeof deep - 1);
    expect_refusal(deep, "limit of 16384");
}

Test(filter, table_cells_cannot_become_formulas) {
    static const char *const cases[][2] = {
        {"=1+1", "'=1+1"},   {" @x", "' @x"},      {"-2", "'-2"},
        {"\t=1", "\\x09=1"}, {"a;=b", "\"a;=b\""}, {"+\"a\",b", "\"'+\"\"a\"\",b\""},
    };
    failure why;
    columns *chosen = columns_create("object.name, position.y,motion.turn_command", layouts, &why);
    cr_assert(chosen, "%s", why.text);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        text row = {0};
        char expected[64];
        drudge.name = cases[i][0];
        columns_add_row(&row, chosen, &happened, ',');
        snprintf(expected, sizeof expected, "%s,7.1,\n", cases[i][1]);
        cr_expect_str_eq(text_string(&row), expected, "got %s", text_string(&row));
        text_free(&row);
    }
    columns_destroy(chosen);
}
