#include <criterion/criterion.h>

#include "protocol/transport/checksum.h"
#include "protocol/transport/login.h"
#include "tests/support/shared.h"
#include "tests/support/traffic.h"

static const char *string_of(const cJSON *object, const char *key) {
    return cJSON_GetStringValue(cJSON_GetObjectItem(object, key));
}

static uint32_t number_of(const cJSON *object, const char *key) {
    return (uint32_t)cJSON_GetNumberValue(cJSON_GetObjectItem(object, key));
}

/* Calls `check` on each vector of a kind, and returns how many there were. */
static int each_vector(const char *kind, void (*check)(const cJSON *, const uint8_t *, size_t)) {
    cJSON *vectors = shared_read_lines("oracle/wire/transport.jsonl");
    int count = 0;
    const cJSON *vector = NULL;
    cJSON_ArrayForEach (vector, vectors) {
        if (strcmp(string_of(vector, "kind"), kind) == 0) {
            const char *hex = string_of(vector, "hex");
            text bytes = {0};
            text_add_unhexed(&bytes, hex, hex ? strlen(hex) : 0);
            check(vector, (const uint8_t *)text_string(&bytes), bytes.size);
            text_free(&bytes);
            count++;
        }
    }
    cJSON_Delete(vectors);
    return count;
}

static void check_keys(const cJSON *vector, const uint8_t *bytes, size_t size) {
    (void)bytes;
    (void)size;
    isaac stream;
    isaac_init(&stream, number_of(vector, "seed"));
    const cJSON *key = NULL;
    cJSON_ArrayForEach (key, cJSON_GetObjectItem(vector, "keys")) {
        cr_assert_eq(isaac_next(&stream), (uint32_t)key->valuedouble);
    }
}

Test(transport, isaac_keys) {
    cr_assert_geq(each_vector("isaac", check_keys), 5);
}

static void check_hash(const cJSON *vector, const uint8_t *bytes, size_t size) {
    cr_assert_eq(checksum_hash(bytes, size), number_of(vector, "hash"));
}

Test(transport, hashes) {
    cr_assert_geq(each_vector("hash32", check_hash), 17);
}

static void check_text(login_text found, const char *expected) {
    cr_assert_eq(found.size, strlen(expected));
    cr_assert(found.size == 0 || memcmp(found.bytes, expected, found.size) == 0);
}

static void check_login(const cJSON *expected, const packet *parsed) {
    login_request login;
    cr_assert(login_read(parsed, &login));
    check_text(login.version, string_of(expected, "version"));
    check_text(login.account, string_of(expected, "account"));
    check_text(login.password, string_of(expected, "password"));
    cr_assert_eq(login.kind, number_of(expected, "auth_type"));
    cr_assert_eq(login.timestamp, number_of(expected, "timestamp"));
}

static void check_fields(const cJSON *vector, const uint8_t *bytes, size_t size) {
    const cJSON *expected = cJSON_GetObjectItem(vector, "expect");
    packet parsed;
    cr_assert_eq(packet_parse(&parsed, bytes, size), PACKET_OK, "%s", string_of(vector, "name"));
    cr_assert_eq(parsed.header.sequence, number_of(expected, "sequence"));
    cr_assert_eq(parsed.header.flags, number_of(expected, "flags"));
    cr_assert_eq(parsed.header.checksum, number_of(expected, "checksum"));
    bool is_intact = number_of(expected, "checksum_ok");
    cr_assert_eq(packet_key(&parsed) == number_of(expected, "key"), is_intact);
    if (cJSON_HasObjectItem(expected, "login")) {
        check_login(cJSON_GetObjectItem(expected, "login"), &parsed);
    }

    uint8_t again[1024];
    byte_writer out = write_into(again, sizeof again);
    packet_header header = parsed.header;
    header.checksum = header.size = 0;
    packet_write_header(&out, &header);
    for (uint32_t flag = PACKET_SERVER_SWITCH; flag <= PACKET_FLOW; flag <<= 1) {
        byte_reader option = packet_option(&parsed, (packet_flag)flag);
        write_bytes(&out, option.bytes, option.size);
    }
    size_t at = parsed.options_end;
    fragment piece;
    const cJSON *listed = NULL;
    cJSON_ArrayForEach (listed, cJSON_GetObjectItem(expected, "fragments")) {
        cr_assert(packet_next_fragment(&parsed, &at, &piece));
        cr_assert_eq(piece.sequence, number_of(listed, "sequence"));
        cr_assert_eq(piece.index, number_of(listed, "index"));
        cr_assert_eq(piece.queue, number_of(listed, "queue"));
        packet_write_fragment(&out, &piece);
    }
    packet_sign(again, out.size, number_of(expected, "key"));
    cr_assert_eq(out.size, size);
    cr_assert_eq(memcmp(again, bytes, size) == 0, is_intact);

    for (size_t cut = 0; cut < size; cut++) {
        uint8_t *exact = memcpy(malloc(cut + 1), bytes, cut);
        cr_assert_neq(packet_parse(&parsed, exact, cut), PACKET_OK);
        login_redact(exact, cut);
        free(exact);
    }
}

Test(transport, datagrams_parse_and_are_written_back) {
    cr_assert_geq(each_vector("datagram", check_fields), 309);
}

static traffic wire;
static text completed;

static void keep_message(void *context, const event *happened) {
    (void)context;
    if (happened->type == EVENT_MESSAGE) {
        text_add_hex_bytes(&completed, happened->message->bytes, happened->message->size);
        text_add_char(&completed, ' ');
    }
}

static void check_conversation(const cJSON *vector, const uint8_t *bytes, size_t size) {
    const cJSON *expected = cJSON_GetObjectItem(vector, "expect");
    uint64_t verified = pipeline_totals(wire.events)->health.verified;
    completed.size = 0;
    traffic_send(&wire, string_of(vector, "dir")[0] == 'c' ? TO_SERVER : TO_CLIENT, bytes, size);
    cr_assert_eq(pipeline_totals(wire.events)->health.verified - verified,
                 number_of(expected, "checksum_ok"), "%s", string_of(vector, "name"));
    text listed = {0};
    const cJSON *hex = NULL;
    cJSON_ArrayForEach (hex, cJSON_GetObjectItem(expected, "completes")) {
        text_printf(&listed, "%s ", hex->valuestring);
    }
    cr_assert_str_eq(text_string(&completed), text_string(&listed), "%s",
                     string_of(vector, "name"));
    text_free(&listed);
}

Test(transport, conversations_verify_and_complete_their_messages) {
    shared_path("");
    traffic_start(&wire, &(pipeline_settings){.observer = {keep_message, NULL}});
    each_vector("datagram", check_conversation);
    const capture_totals *totals = pipeline_totals(wire.events);
    cr_expect_eq(totals->sessions, 4, "three logins and a WorldLoginRequest");
    cr_expect_eq(totals->health.errors, 1);
    cr_expect_eq(totals->health.lost, 0);
    traffic_free(&wire);
    text_free(&completed);
}
