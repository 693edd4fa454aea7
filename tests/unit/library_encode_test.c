/* The messages that the library writes: from JSON, and as the retail client would. */
#include <criterion/criterion.h>

#include "proxy/library/acscope.h"
#include "proxy/support/base/memory.h"
#include "proxy/support/base/text.h"

static acscope_decoder *decoder;

static void start(void) {
    decoder = acscope_decoder_create();
}

static void finish(void) {
    acscope_decoder_destroy(decoder);
}

TestSuite(library_encode, .init = start, .fini = finish);

static const char *hex_of(const uint8_t *bytes, int size) {
    static char digits[512];
    digits[0] = '\0';
    for (size_t i = 0; (int)i < size; i++) {
        snprintf(digits + 2 * i, 3, "%02x", bytes[i]);
    }
    return size < 0 ? acscope_error() : digits;
}

/* The bytes in hex, or the error. Single quotes stand for double ones. */
static const char *encoded(const char *name, const char *fields) {
    char json[512];
    snprintf(json, sizeof json, "{'name':'%s','fields':{%s}}", name, fields);
    for (char *quote = json; (quote = strchr(quote, '\'')) != NULL;) {
        *quote = '"';
    }
    const uint8_t *bytes = NULL;
    int size = acscope_encode(decoder, json, &bytes);
    return hex_of(bytes, size);
}

#define STAMPS                                                                                     \
    "'instance_sequence':1,'server_control_sequence':2,'teleport_sequence':3,"                     \
    "'force_position_sequence':4"
#define PLACE "'cell':'0xA9B40019','x':84,'y':7,'z':42.5,'qw':1,'qx':0,'qy':0,'qz':0"
#define REST_OF_KEYS "'order_sequence':7," STAMPS ",'contact':true,'standing_long_jump':false"
#define PLACE_BYTES "1900b4a90000a8420000e04000002a420000803f000000000000000000000000"
#define RUN_BYTES                                                                                  \
    "b1f70000070000001cf60000050000000200000005000045" PLACE_BYTES "010002000300040001000000"

Test(library_encode, fields_come_in_any_order_and_by_name_or_number) {
    cr_expect_str_eq(encoded("MoveToState",
                             REST_OF_KEYS ",'position':{" PLACE ",'heading':0},'motion':{'flags':5,"
                                          "'forward_command':'WalkForward','current_holdkey':2}"),
                     RUN_BYTES);
    cr_expect_str_eq(encoded("ServerMessage", "'text':'\\u20ac\\u00e9','kind':0"),
                     "e0f70000020080e900000000");
}

Test(library_encode, a_mistake_is_named) {
    static const char *const cases[][3] = {
        {"Jmup", "", "did you mean Jump?"},
        {"PlayerTeleport", "", "PlayerTeleport: teleport_sequence is missing"},
        {"PlayerTeleport", "'teleport_sequence':65536",
         "teleport_sequence is missing, or does not"},
        {"PlayerTeleport", "'teleport_sequence':-1", "\"-1\" is not a whole number of 0 or more"},
        {"PlayerTeleport", "'teleport_sequence':1.5", "\"1.5\" is not a whole number"},
        {"PlayerTeleport", "'teleport_sequence':1e17", "must be given as a string"},
        {"PlayerTeleport", "'teleport_sequence':null", "fields.teleport_sequence: it must be one"},
        {"PlayerTeleport", "'teleport_seqence':1", "did you mean teleport_sequence?"},
        {"PlayerTeleport", "'teleport_sequence':1,'teleport_sequence':2", "twice"},
        {"PlayerTeleport", "'teleport_sequence':", "column"},
        {"ServerMessage", "'text':'\\u4e2d'",
         "fields.text: the game's Windows-1252 text has no U+4E2D"},
        {"ServerMessage", "'text':'a\\u0000b'", "\\u0000"},
        {"MoveToState", "'position':{'x':1e39}", "fields.position.x: "},
        {"MoveToState", "'motion':{'actions':[{},{'command':'Wav'}]}",
         "fields.motion.actions[1].command: \"Wav\""},
        {"MoveToState",
         REST_OF_KEYS ",'position':{" PLACE "},'motion':{'flags':0,'turn_command':'TurnLeft'}",
         "fields.motion.turn_command: the message's flags or type leave this field out"},
        {"MoveToState", REST_OF_KEYS ",'position':{" PLACE ",'heading':90},'motion':{'flags':0}",
         "fields.position.heading: it is derived from other fields, which make it 0"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *said = encoded(cases[i][0], cases[i][1]);
        cr_expect_not_null(strstr(said, cases[i][2]), "case %zu: %s", i, said);
    }
}

static const char *sent_by(const acscope_body *player) {
    const uint8_t *bytes = NULL;
    int size = acscope_body_message(player, decoder, &(acscope_stamps){7, 1, 2, 3, 4}, &bytes);
    return hex_of(bytes, size);
}

Test(library_encode, retail_reports_keys_at_once_and_its_position_after_a_second) {
    acscope_body *player =
        acscope_body_create_in(NULL, &(acscope_pose){0xA9B40019, 84, 7, 42.5F, 0, 0}, 1);
    acscope_keys keys = {.hold_key = ACSCOPE_HOLD_RUN, .forward.command = ACSCOPE_WALK_FORWARD};
    cr_expect_str_empty(sent_by(player));
    acscope_body_set_keys(player, &keys);
    cr_expect_str_eq(sent_by(player), RUN_BYTES);
    keys.hold_key = ACSCOPE_HOLD_NONE;
    acscope_body_set_keys(player, &keys);
    cr_expect_str_empty(sent_by(player));
    for (int tick = 1; tick <= 66; tick++) {
        acscope_body_step(player, 1.0F / 32, NULL);
        cr_expect_eq(strstr(sent_by(player), "53f70000") != NULL, tick % 33 == 0, "%d", tick);
    }
    acscope_body_charge_jump(player);
    cr_expect_not_null(strstr(sent_by(player), "1cf60000"));
    acscope_body_step(player, 0.5F, NULL);
    acscope_body_release_jump(player, 100, 0);
    cr_expect_not_null(strstr(sent_by(player), "1bf600000000003f")); /* an extent of 0.5 */
    cr_expect_eq(strlen(sent_by(player)), (size_t)2 * (12 + 56));

    const uint8_t *bytes = NULL;
    acscope_stamps too_high = {.teleport = 65536};
    cr_expect_eq(acscope_body_message(player, decoder, &too_high, &bytes), -1);
    acscope_body_destroy(player);
}
