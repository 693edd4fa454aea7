/* The layouts against messages that ACE, aclogview and Chorizite wrote or read. */
#include <criterion/criterion.h>
#include <ctype.h>

#include "protocol/movement/movement.h"
#include "tests/support/shared.h"
#include "tests/support/test_messages.h"

static const char *string_of(const cJSON *object, const char *key) {
    return cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(object, key));
}

static double number_of(const cJSON *object, const char *key) {
    return cJSON_GetNumberValue(cJSON_GetObjectItemCaseSensitive(object, key));
}

static direction direction_of(const cJSON *vector) {
    return strcmp(string_of(vector, "dir"), "c2s") == 0 ? TO_SERVER : TO_CLIENT;
}

static void for_each_vector(void (*check)(const cJSON *vector, message decoded)) {
    cJSON *vectors = shared_read_lines("oracle/wire/messages.jsonl");
    cr_assert_geq(cJSON_GetArraySize(vectors), 636);
    const cJSON *vector;
    cJSON_ArrayForEach (vector, vectors) {
        check(vector, test_decode_hex(string_of(vector, "hex"), direction_of(vector)));
    }
    cJSON_Delete(vectors);
}

static bool is_camel_case_of(const char *camel, const char *snake) {
    for (bool starts_word = true; *snake != '\0'; snake++) {
        if (*snake != '_' && *camel++ != (starts_word ? toupper(*snake) : *snake)) {
            return false;
        }
        starts_word = *snake == '_';
    }
    return *camel == '\0';
}

static void expect_value(const char *vector, const cJSON *expected, const field *node);

/* Nothing may be shown that the vector lacks, but for a heading and a short Jump's last bytes. */
static void expect_no_extras(const char *vector, const cJSON *expected, const field *record) {
    FIELD_EACH (child, record) {
        bool is_listed = cJSON_GetObjectItemCaseSensitive(expected, child->name) != NULL;
        cr_expect(is_listed || (child->traits & (FIELD_DERIVED | FIELD_HIDDEN)) ||
                      (strcmp(child->name, "spare") == 0 && strstr(vector, "jump/short")),
                  "%s: %s is not in the vector", vector, child->name);
    }
}

static void expect_members(const char *vector, const cJSON *expected, const field *record) {
    const cJSON *member;
    cJSON_ArrayForEach (member, expected) {
        const field *node = field_find(record, member->string);
        cr_assert(node, "%s: no field %s", vector, member->string);
        expect_value(vector, member, node);
    }
}

static void expect_items(const char *vector, const cJSON *expected, const field *list) {
    const cJSON *wanted = expected->child;
    FIELD_EACH (item, list) {
        cr_assert(wanted, "%s: %s has too many items", vector, list->name);
        expect_value(vector, wanted, item);
        wanted = wanted->next;
    }
    cr_expect_null(wanted, "%s: %s has too few items", vector, list->name);
}

static void expect_value(const char *vector, const cJSON *expected, const field *node) {
    if (cJSON_IsObject(expected)) {
        cr_assert_eq(node->kind, FIELD_RECORD, "%s", vector);
        expect_members(vector, expected, node);
        expect_no_extras(vector, expected, node);
    } else if (cJSON_IsArray(expected)) {
        cr_assert_eq(node->kind, FIELD_LIST, "%s", vector);
        expect_items(vector, expected, node);
    } else {
        double wanted = expected->valuedouble;
        double found = field_number(node, -1);
        cr_expect(found == (node->kind == FIELD_F32 ? (float)wanted : wanted),
                  "%s: %s is %.17g, not %.17g", vector, node->name, found, wanted);
    }
}

static void check_fields(const cJSON *vector, message decoded) {
    const char *name = string_of(vector, "name");
    cJSON *expected = cJSON_GetObjectItemCaseSensitive(vector, "expect");
    cr_expect(is_camel_case_of(decoded.name, string_of(expected, "message")), "%s", name);
    cr_expect(load_u32(decoded.bytes) == number_of(expected, "opcode"), "%s", name);
    if (decoded.envelope != ENVELOPE_NONE) {
        cr_expect(decoded.opcode == number_of(expected, "sub_opcode"), "%s", name);
    }
    cJSON_DeleteItemFromObject(expected, "message");
    cJSON_DeleteItemFromObject(expected, "opcode");
    cJSON_DeleteItemFromObject(expected, "sub_opcode");
    expect_members(name, expected, decoded.fields);
    if (!strstr(name, "create_object") && !strstr(name, "player_description")) {
        expect_no_extras(name, expected, decoded.fields);
    }
    test_round_trip(&decoded);
}

Test(message_vectors, decode_to_their_fields_and_encode_to_their_bytes) {
    for_each_vector(check_fields);
}

static void check_truncations(const cJSON *vector, message whole) {
    enum { SHORT_JUMP = 12 + 24, PADDED_JUMP = 12 + 32 };
    for (size_t size = whole.size; size-- > 0;) {
        message cut = test_decode(whole.bytes, size, direction_of(vector));
        whole.bytes = cut.bytes;
        bool is_other_jump = cut.opcode == WIRE_JUMP && (size == SHORT_JUMP || size == PADDED_JUMP);
        if (is_other_jump != !(cut.problem && cut.problem_field)) {
            cr_assert_fail("%s cut to %zu bytes", string_of(vector, "name"), size);
        }
    }
}

Test(message_vectors, every_truncation_names_its_problem) {
    for_each_vector(check_truncations);
}

/* Wherever a count is, one of these makes it lie. */
static void check_lies(const cJSON *vector, message whole) {
    static const uint8_t lies[][4] = {
        {0xFF, 0xFF, 0xFF, 0xFF}, {0xFF, 0x7F, 0, 0}, {0, 0, 0, 0x40}};
    text honest = {0};
    text_add_bytes(&honest, whole.bytes, whole.size);
    for (size_t at = 4; at + 4 <= honest.size; at++) {
        for (size_t i = 0; i < sizeof lies / sizeof *lies; i++) {
            uint32_t truth = load_u32((uint8_t *)honest.bytes + at);
            memcpy(honest.bytes + at, lies[i], 4);
            message decoded = test_decode(honest.bytes, honest.size, direction_of(vector));
            if (decoded.fields->span > 2 * honest.size) {
                cr_assert_fail("%s with a lie at %zu", string_of(vector, "name"), at);
            }
            store_u32((uint8_t *)honest.bytes + at, truth);
        }
    }
    text_free(&honest);
}

Test(message_vectors, no_lie_builds_more_than_the_message_holds) {
    for_each_vector(check_lies);
}

static void check_view(const cJSON *vector, message decoded) {
    wire_message view;
    bool is_whole_object = decoded.opcode == WIRE_CREATE_OBJECT;
    if (!wire_message_read(&decoded, &view)) {
        cr_expect(!decoded.type->is_movement || strcmp(decoded.name, "AutonomyLevel") == 0, "%s",
                  string_of(vector, "name"));
    } else if (is_whole_object) {
        const cJSON *expected = cJSON_GetObjectItemCaseSensitive(vector, "expect");
        const cJSON *physics = cJSON_GetObjectItemCaseSensitive(expected, "physics");
        cr_expect(view.weenie_class == number_of(expected, "weenie_class"));
        cr_expect(view.state == number_of(physics, "state"));
        cr_expect(view.sequences.instance == number_of(physics, "instance_sequence"));
        cr_expect_eq(view.has_position, cJSON_HasObjectItem(physics, "position"));
        cr_expect_eq(view.has_movement, cJSON_HasObjectItem(physics, "movement"));
    } else {
        uint8_t bytes[1024];
        byte_writer out = write_into(bytes, sizeof bytes);
        size_t size = decoded.size - (field_find(decoded.fields, "spare") ? 8 : 0);
        cr_expect(wire_message_write(test_catalogue(), &view, &out) && out.size == size &&
                      memcmp(bytes, decoded.bytes, size) == 0,
                  "%s", string_of(vector, "name"));
    }
}

Test(message_vectors, pass_through_the_typed_views_unchanged) {
    for_each_vector(check_view);
}

Test(message_vectors, every_command_index_expands_to_its_value_and_name) {
    cJSON *commands = shared_read_lines("oracle/wire/commands.jsonl");
    cr_assert_eq(cJSON_GetArraySize(commands), 412);
    const cJSON *command;
    cJSON_ArrayForEach (command, commands) {
        uint8_t update_motion[24] = {0x4C, 0xF7};
        store_u16(update_motion + 18, (uint16_t)number_of(command, "index"));
        message decoded = test_decode(update_motion, sizeof update_motion, TO_CLIENT);
        const char *name = strchr(string_of(command, "name"), '_') + 1;
        cr_expect_str_eq(test_field_text(decoded.fields, "movement.style"), name);
        cr_expect(field_number(field_find(decoded.fields, "movement.style"), 0) ==
                      number_of(command, "command"),
                  "%s", name);
    }
    cJSON_Delete(commands);
}
