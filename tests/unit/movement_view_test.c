/* The typed views: written through the layouts, and read back. */
#include <criterion/criterion.h>

#include "protocol/movement/movement.h"
#include "tests/support/test_messages.h"

static const wire_position somewhere = {0xA9B40019, 84, 7.1F, 94.005F, 0.6F, 0, 0, -0.8F};

static message write_and_decode(const wire_message *source) {
    uint8_t bytes[1024];
    byte_writer out = write_into(bytes, sizeof bytes);
    cr_assert(wire_message_write(test_catalogue(), source, &out));
    message decoded = test_decode(bytes, out.size, DIRECTION_UNKNOWN);
    test_round_trip(&decoded);
    return decoded;
}

static wire_message write_and_read(const wire_message *source) {
    message decoded = write_and_decode(source);
    wire_message read;
    cr_assert(wire_message_read(&decoded, &read));
    return read;
}

Test(movement_view, sends_only_the_keys_that_are_down) {
    wire_message sent = wire_message_default(WIRE_MOVE_TO_STATE);
    cr_expect_eq(wire_raw_motion_flags(&sent.motion), 0);
    sent.motion.current_holdkey = WIRE_HOLDKEY_RUN;
    sent.motion.sidestep = (wire_slot){0x6500000F, WIRE_HOLDKEY_RUN, 0.5F};
    sent.motion.actions = (wire_actions){1, {{0x13000087, 9, true, 2}}};
    sent.motion.flags = wire_raw_motion_flags(&sent.motion);
    sent.position = somewhere;
    sent.contact = true;
    cr_expect_eq(sent.motion.flags, 0x0E1);

    wire_message read = write_and_read(&sent);
    cr_expect(read.motion.sidestep.command == 0x6500000F && read.motion.sidestep.speed == 0.5F);
    cr_expect(read.motion.forward.command == WIRE_READY && read.motion.turn.speed == 1);
    cr_expect(read.motion.actions.count == 1 && read.motion.actions.items[0].command == 0x13000087);
    cr_expect(read.has_position && read.position.qz == -0.8F && read.contact);
}

Test(movement_view, has_the_same_defaults_as_the_layouts) {
    static const wire_opcode opcodes[] = {WIRE_MOVE_TO_STATE, WIRE_UPDATE_MOTION};
    field_tree tree = {0};
    for (size_t i = 0; i < 2; i++) {
        wire_message idle = wire_message_default(opcodes[i]);
        message plain = write_and_decode(&idle);
        message full = message_decode(test_catalogue(), plain.bytes, plain.size, DIRECTION_UNKNOWN,
                                      MESSAGE_WITH_DEFAULTS, &tree);
        cr_expect_geq(full.fields->span, plain.fields->span + 7);
        cr_assert(wire_message_read(&full, &idle));
        cr_expect_eq(wire_raw_motion_flags(&idle.motion), 0);
        cr_expect_eq(wire_interpreted_motion_flags(&idle.movement.state), 0);
    }
    field_tree_free(&tree);
}

Test(movement_view, leaves_out_the_zero_parts_of_a_rotation) {
    wire_message sent = wire_message_default(WIRE_UPDATE_POSITION);
    sent.position = (wire_position){.cell = 0xA9B40019, .qz = 1};
    sent.velocity.z = -3;
    sent.flags = wire_position_flags(&sent);
    cr_expect_eq(sent.flags, 0x39);
    wire_message read = write_and_read(&sent);
    cr_expect(read.position.qw == 0 && read.position.qz == 1 && !read.contact);
    cr_expect(read.has_velocity && read.velocity.z == -3);
}

Test(movement_view, sends_a_jump_with_or_without_a_position) {
    wire_message sent = wire_message_default(WIRE_JUMP);
    cr_expect_eq(write_and_decode(&sent).size, 12 + 24);
    cr_expect_not(write_and_read(&sent).has_position);
    sent.position = somewhere;
    cr_expect_eq(write_and_decode(&sent).size, 12 + 56);
}

Test(movement_view, creates_an_object) {
    wire_message sent = wire_message_default(WIRE_CREATE_OBJECT);
    sent.object_id = 0x80000001;
    sent.flags = WIRE_PHYSICS_POSITION | WIRE_PHYSICS_MOVEMENT | WIRE_PHYSICS_SETUP;
    sent.position = somewhere;
    sent.setup = 0x02000001;
    sent.movement.type = WIRE_TURN_TO_HEADING;
    sent.movement.params.desired_heading = 45;
    sent.name = (wire_text){(const uint8_t *)"Drudge", 6};
    sent.weenie_class = 70000;
    sent.sequences.instance = 4;

    wire_message read = write_and_read(&sent);
    cr_expect(read.object_id == 0x80000001 && read.setup == 0x02000001 && read.scale == 1);
    cr_expect(read.has_movement && read.movement.params.desired_heading == 45);
    cr_expect(read.name.length == 6 && memcmp(read.name.bytes, "Drudge", 6) == 0);
    cr_expect(read.weenie_class == 70000 && read.sequences.instance == 4);
}

Test(movement_view, refuses_other_messages_and_broken_ones) {
    static const char *const refused[] = {"dff70000", "48f70000 01000050 00",
                                          "b1f70000 01000000 46f70000 01000050"};
    for (size_t i = 0; i < sizeof refused / sizeof *refused; i++) {
        message decoded = test_decode_hex(refused[i], DIRECTION_UNKNOWN);
        wire_message read;
        cr_expect_not(wire_message_read(&decoded, &read), "%s", refused[i]);
    }
}
