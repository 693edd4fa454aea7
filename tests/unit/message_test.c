/* Particular messages, written out by hand: what is shown, and what is said of bad ones. */
#include <criterion/criterion.h>

#include "tests/support/test_messages.h"

#define ACTION "b1f70000 07000000 "
#define EVENT "b0f70000 01000050 07000000 "
#define ORIGIN "1900b4a9 0000a842 0000e040 0000bc42 "
#define FACING_EAST "f304353f 00000000 00000000 f30435bf "
#define STAMPS "0100 0200 0300 0400 "
#define RUN_AND_SIDESTEP                                                                           \
    ACTION "1cf60000 25000000 02000000 05000045 0f000065 " ORIGIN FACING_EAST STAMPS "01000000"

#define expect_field(decoded, path, shown)                                                         \
    cr_expect_str_eq(test_field_text((decoded).fields, path), shown, "%s is %s", path,             \
                     test_field_text((decoded).fields, path))

Test(message, shows_names_ids_and_flags) {
    message decoded = test_decode_hex(RUN_AND_SIDESTEP, TO_SERVER);
    cr_expect_str_eq(decoded.name, "MoveToState");
    cr_expect(decoded.envelope == ENVELOPE_ACTION && decoded.opcode == 0xF61C);
    cr_expect(decoded.type->is_movement);
    expect_field(decoded, "order_sequence", "7");
    expect_field(decoded, "motion.flags", "0x00000025");
    expect_field(decoded, "motion.current_holdkey", "Run");
    expect_field(decoded, "motion.forward_command", "WalkForward");
    expect_field(decoded, "motion.sidestep_command", "SideStepRight");
    expect_field(decoded, "position.cell", "0xA9B40019");
    expect_field(decoded, "position.heading", "90");
    expect_field(decoded, "contact", "true");
    expect_field(decoded, "standing_long_jump", "false");
    cr_expect_null(field_find(decoded.fields, "motion.turn_command"));
    const field *position = field_find(decoded.fields, "position");
    cr_expect(position->offset == 28 && position->size == 32);
    test_round_trip(&decoded);
}

Test(message, gives_defaults_on_request_and_does_not_encode_them) {
    message plain = test_decode_hex(RUN_AND_SIDESTEP, TO_SERVER);
    field_tree tree = {0};
    message decoded = message_decode(test_catalogue(), plain.bytes, plain.size, TO_SERVER,
                                     MESSAGE_WITH_DEFAULTS, &tree);
    expect_field(decoded, "motion.current_style", "NonCombat");
    expect_field(decoded, "motion.turn_command", "None");
    expect_field(decoded, "motion.turn_speed", "1");
    cr_expect(field_find(decoded.fields, "motion.turn_speed")->traits & FIELD_DEFAULT);
    cr_expect_not(field_find(decoded.fields, "motion.forward_command")->traits & FIELD_DEFAULT);
    test_round_trip(&decoded);
    field_tree_free(&tree);
}

Test(message, derives_a_heading_from_a_rotation_with_parts_left_out) {
    static const char *const cases[][2] = {
        {"48f70000 01000050 74000000 " ORIGIN "0000803f " STAMPS, "0"},
        {"48f70000 01000050 74000000 " ORIGIN "000080bf " STAMPS, "0"},
        {"48f70000 01000050 3c000000 " ORIGIN "0000803f " STAMPS, "180"},
        {"48f70000 01000050 34000000 " ORIGIN "f304353f f304353f " STAMPS, "270"},
        {"48f70000 01000050 34000000 " ORIGIN "0000803f 95bfd633 " STAMPS, "0"}, /* 359.99999 */
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        message decoded = test_decode_hex(cases[i][0], TO_CLIENT);
        expect_field(decoded, "position.heading", cases[i][1]);
        expect_field(decoded, "position.qx", "0");
        expect_field(decoded, "contact", "true");
    }
}

Test(message, reads_a_jump_of_each_length) {
#define JUMP ACTION "1bf60000 0000803f 00000000 00000000 0000a040 "
    static const char *const bodies[] = {JUMP ORIGIN FACING_EAST STAMPS,
                                         JUMP STAMPS "00000000 00000000", JUMP STAMPS};
    for (size_t i = 0; i < 3; i++) {
        message decoded = test_decode_hex(bodies[i], TO_SERVER);
        expect_field(decoded, "velocity.z", "5");
        expect_field(decoded, "teleport_sequence", "3");
        cr_expect_eq(field_find(decoded.fields, "position") != NULL, i == 0);
        test_round_trip(&decoded);
    }
}

Test(message, names_what_an_enchantment_changes) {
    message decoded = test_decode_hex(
        EVENT "c2020000 da03 0100 4d00 0000 2c010000 0000000000000000 000000000020ac40 01000050"
              "00000000 008026c4 0000000000000000 10900002 18000000 00002042",
        TO_CLIENT);
    expect_field(decoded, "enchantment.duration", "3600");
    expect_field(decoded, "enchantment.modifier.key", "24");
    expect_field(decoded, "enchantment.modifier.skill", "Run");
    cr_expect_null(field_find(decoded.fields, "enchantment.modifier.attribute"));
    test_round_trip(&decoded);
}

Test(message, shows_game_text_as_utf8) {
    message tell = test_decode_hex(ACTION "15000000 0500 63616fe980 00", TO_SERVER);
    expect_field(tell, "text", "cao\xC3\xA9\xE2\x82\xAC");
    message room = test_decode_hex("def70000 00000000 01000000 01000000 01000000 b5000b00 01000000"
                                   "b5000b00 00000000 00000000 02000000 01 4100 02 6800 ac20"
                                   "0c000000 01000050 00000000 02000000",
                                   TO_CLIENT);
    expect_field(room, "text", "h\xE2\x82\xAC");
    expect_field(room, "kind", "General");
    test_round_trip(&room);
}

Test(message, keeps_the_bytes_of_what_it_does_not_know) {
    message unknown = test_decode_hex(EVENT "77770000 aabb", TO_CLIENT);
    cr_expect(!unknown.type && !unknown.problem && unknown.used == 16 && unknown.opcode == 0x7777);
    cr_expect_str_eq(unknown.name, "Unknown");
    expect_field(unknown, "recipient_id", "0x50000001");

    message named = test_decode_hex(ACTION "d3000000 aabb", TO_SERVER);
    cr_expect(!named.type->has_layout && !named.problem && named.used == 12);
    cr_expect_str_eq(named.name, "AdvocateBestow");

    message longer = test_decode_hex("46f70000 01000050 aabb", TO_CLIENT);
    cr_expect(!longer.problem && longer.used == 8);
}

Test(message, tells_twins_apart_by_sender_or_else_by_their_bytes) {
    cr_expect_str_eq(test_decode_hex("53f60000", TO_CLIENT).name, "CharacterLogOffResponse");
    cr_expect_str_eq(test_decode_hex("53f60000", TO_SERVER).name, "CharacterLogOff");
    cr_expect_str_eq(test_decode_hex("55f60000", DIRECTION_UNKNOWN).name,
                     "CharacterDeleteResponse");
    cr_expect_str_eq(test_decode_hex("55f60000 0200 6162 01000000", DIRECTION_UNKNOWN).name,
                     "CharacterDelete");
}

Test(message, says_where_and_why_it_is_malformed) {
    static const struct {
        const char *hex;
        size_t used;
        const char *name;
        const char *problem;
    } cases[] = {
        {"", 0, "opcode", "ends too soon"},
        {ACTION "1cf6", 4, "opcode", "ends too soon"},
        {ACTION "53f70000 1900b4a9 0000", 16, "x", "ends too soon"},
        {ACTION "1cf60000 00f8ffff " ORIGIN, 16, "actions", "more than the message holds"},
        {ACTION "15000000 0900 6162", 12, "text", "more than the message holds"},
        {ACTION "15000000 ffff ffffffff 6162", 12, "text", "more than the message holds"},
        {EVENT "c5020000 ffffffff 01000100", 16, "enchantments", "more than the message holds"},
        {EVENT "48010000 01000000 0900 6162", 20, "characters", "more than the message holds"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        message decoded = test_decode_hex(cases[i].hex, DIRECTION_UNKNOWN);
        cr_assert(decoded.problem && strstr(decoded.problem, cases[i].problem), "%s", cases[i].hex);
        cr_expect_eq(decoded.used, cases[i].used, "%s", cases[i].hex);
        cr_expect_str_eq(decoded.problem_field, cases[i].name, "%s", cases[i].hex);
    }
}

static bool encode_stack_size(int64_t stamp, bool has_value, size_t capacity) {
    field_tree tree = {0};
    field_tree_start(&tree);
    if (has_value) {
        field_add_integer(&tree, "value", 5);
    }
    field_add_integer(&tree, "amount", 2);
    field_add_object(&tree, "object_id", 0x80000001);
    field_add_integer(&tree, "stamp", stamp);
    uint8_t bytes[17];
    byte_writer out = write_into(bytes, capacity);
    const message_type *type = catalogue_find(test_catalogue(), "SetStackSize");
    bool is_written = message_encode(test_catalogue(), type, field_tree_finish(&tree), &out);
    field_tree_free(&tree);
    return is_written && memcmp(bytes, "\x97\1\0\0\7\1\0\0\x80\2\0\0\0\5\0\0\0", 17) == 0;
}

Test(message, encodes_a_tree_in_any_order_and_refuses_one_that_does_not_fit) {
    cr_expect(encode_stack_size(7, true, 17));
    cr_expect_not(encode_stack_size(256 + 7, true, 17));
    cr_expect_not(encode_stack_size(7, false, 17));
    cr_expect_not(encode_stack_size(7, true, 16));
}

Test(message, marks_private_string_properties_by_their_key) {
    static const struct {
        const char *hex;
        unsigned traits;
    } cases[] = {
        {"d5020000 00 01000000 000000 0200 6162", 0},
        {"d5020000 00 07000000 000000 0200 6162", FIELD_CHAT},
        {"d5020000 00 17000000 000000 0200 6162", FIELD_ACCOUNT},
        {"d6020000 00 29000000 01000050 000000 0200 6162", FIELD_ACCOUNT},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        message decoded = test_decode_hex(cases[i].hex, TO_CLIENT);
        cr_expect_eq(field_find(decoded.fields, "value")->traits, cases[i].traits);
    }
}

static bool is_one_of(const char *name, const char *const *names) {
    while (*names && strcmp(*names, name) != 0) {
        names++;
    }
    return *names != NULL;
}

/* Scrubbing relies on the marks, so a text field without one has to be listed here as harmless. */
Test(catalogue, marks_all_text_that_could_be_private) {
    static const char *const public_fields[] = {
        "name",       "plural_name", "currency_name",  "room_name",        "sender",  "target",
        "attacker",   "defender",    "owner",          "author",           "scribe",  "motd_author",
        "title",      "age",         "value",          "plugin",           "plugins", "webpage",
        "characters", "channels",    "officer_titles", "timestamp_format", NULL};
    static const char *const server_words[] = {"VictimNotification", "KillerNotification",
                                               "PlayerKilled", "ConfirmationRequest", NULL};
    field_tree tree = {0};
    for (size_t i = 0; i < catalogue_size(test_catalogue()); i++) {
        const message_type *type = catalogue_type(test_catalogue(), i);
        const field *root = catalogue_describe(test_catalogue(), type, &tree);
        for (const field *node = root + 1; node < root + root->span; node++) {
            const char *name = node->name ? node->name : node[-1].name;
            if (!name || (node->kind != FIELD_CP1252 && node->kind != FIELD_UTF16)) {
                continue;
            }
            unsigned wanted = strstr(name, "account") ? FIELD_ACCOUNT : FIELD_ACCOUNT | FIELD_CHAT;
            cr_expect((node->traits & wanted) || is_one_of(name, public_fields) ||
                          is_one_of(type->name, server_words),
                      "%s: %s", type->name, name);
        }
    }
    field_tree_free(&tree);
}

Test(catalogue, gives_each_message_its_own_name_and_each_field_snake_case) {
    field_tree tree = {0};
    for (size_t i = 0; i < catalogue_size(test_catalogue()); i++) {
        const message_type *type = catalogue_type(test_catalogue(), i);
        cr_expect_eq(catalogue_find(test_catalogue(), type->name), type, "%s", type->name);
        cr_expect(type->name[0] < 'a' && !strchr(type->name, '_'), "%s", type->name);
        const field *root = catalogue_describe(test_catalogue(), type, &tree);
        for (const field *node = root; node < root + root->span; node++) {
            const char *name = node->name ? node->name : "";
            if (name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_")] != '\0') {
                cr_expect_fail("%s: %s", type->name, name);
            }
        }
    }
    cr_expect_null(catalogue_find(test_catalogue(), "movetostate"));
    field_tree_free(&tree);
}
