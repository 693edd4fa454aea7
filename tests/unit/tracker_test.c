#include <criterion/criterion.h>

#include "protocol/transport/checksum.h"
#include "protocol/transport/login.h"
#include "proxy/events/timeline/roster.h"
#include "tests/support/traffic.h"

enum { SERVER_SEED = 11, CLIENT_SEED = 22 };

static traffic wire;

static void start(void) {
    traffic_start(&wire, NULL);
}

static void stop(void) {
    traffic_free(&wire);
}

TestSuite(tracker, .init = start, .fini = stop);

#define EXPECT_WORDS(expected)                                                                     \
    do {                                                                                           \
        const char *words = traffic_take_words(&wire);                                             \
        cr_expect_str_eq(words, expected, "got \"%s\"", words);                                    \
    } while (0)

static uint32_t send_made(direction way, made_packet made) {
    return traffic_send(&wire, way, made.bytes, made.size);
}

static uint32_t teleport(uint32_t sequence, uint16_t mark) {
    return send_made(TO_CLIENT, traffic_teleport(sequence, 0, mark, 0));
}

static made_packet login_packet(void) {
    uint8_t bytes[128];
    byte_writer out = write_into(bytes, sizeof bytes);
    login_write(&out, "someone", "hunter2", 1);
    return traffic_packet(0, PACKET_LOGIN_REQUEST, bytes, out.size, NULL, 0);
}

static void offer_keys(uint64_t cookie) {
    uint8_t bytes[32];
    byte_writer out = write_into(bytes, sizeof bytes);
    packet_write_connect_request(&out, &(connect_request){0, cookie, 1, SERVER_SEED, CLIENT_SEED});
    send_made(TO_SERVER, login_packet());
    send_made(TO_CLIENT, traffic_packet(0, PACKET_CONNECT_REQUEST, bytes, out.size, NULL, 0));
}

static uint32_t answer(uint64_t cookie) {
    wire.server.port++;
    uint32_t session =
        send_made(TO_SERVER, traffic_packet(0, PACKET_CONNECT_RESPONSE, &cookie, 8, NULL, 0));
    wire.server.port--;
    return session;
}

static const health *counts(void) {
    return &pipeline_totals(wire.events)->health;
}

Test(tracker, reports_a_gap_and_shows_its_retransmission_once) {
    teleport(10, 1);
    teleport(12, 3);
    cr_expect_eq(counts()->lost, 1);
    send_made(TO_CLIENT, traffic_teleport(11, PACKET_RETRANSMISSION, 2, 0));
    send_made(TO_CLIENT, traffic_teleport(11, PACKET_RETRANSMISSION, 2, 0));
    teleport(12, 3);
    teleport(13, 3); /* the same message in a new datagram */
    EXPECT_WORDS("PlayerTeleport:1 gap PlayerTeleport:3 retransmission PlayerTeleport:2 "
                 "retransmission duplicate");
    cr_expect(counts()->lost == 0 && counts()->gaps == 1 && counts()->datagrams == 6);
}

Test(tracker, numbers_wrap_with_or_without_zero) {
    for (uint16_t first = 0; first <= 1; first++, wire.client.port++) {
        teleport(UINT32_MAX, 1);
        teleport(first, 2);
        teleport(first + 1U, 3);
        teleport(UINT32_MAX, 1);
        EXPECT_WORDS("PlayerTeleport:1 PlayerTeleport:2 PlayerTeleport:3 duplicate");
    }
}

Test(tracker, a_sender_that_counts_again_loses_nothing) {
    teleport(2, 1);
    teleport(3, 2);
    teleport(2, 7);
    teleport(3, 2);
    EXPECT_WORDS("PlayerTeleport:1 PlayerTeleport:2 renumbering PlayerTeleport:7 PlayerTeleport:2");
}

Test(tracker, a_new_login_is_a_new_session_and_a_repeated_one_is_not) {
    send_made(TO_SERVER, login_packet());
    offer_keys(5);
    cr_expect_eq(answer(5), 1);
    cr_expect_eq(teleport(2, 1), 1);
    cr_expect_eq(send_made(TO_SERVER, login_packet()), 1);
    teleport(20, 2);
    traffic_take_words(&wire);
    offer_keys(6);
    cr_expect_eq(answer(6), 2);
    cr_expect_eq(teleport(2, 1), 2);
    EXPECT_WORDS("session-end handshake handshake handshake PlayerTeleport:1");
}

/* Logs in and plays to sequence 20. The server's keys go on from there. */
static isaac play_first_login(void) {
    offer_keys(5);
    answer(5);
    isaac keys;
    isaac_init(&keys, SERVER_SEED);
    for (uint16_t sequence = 2; sequence <= 20; sequence++) {
        send_made(TO_CLIENT, traffic_teleport(sequence, 0, sequence, isaac_next(&keys)));
    }
    traffic_take_words(&wire);
    return keys;
}

Test(tracker, what_is_still_sent_to_the_old_login_is_no_error) {
    isaac keys = play_first_login();
    send_made(TO_SERVER, login_packet());
    send_made(TO_CLIENT, traffic_teleport(21, 0, 21, isaac_next(&keys)));
    uint8_t bytes[32];
    byte_writer out = write_into(bytes, sizeof bytes);
    packet_write_connect_request(&out, &(connect_request){0, 6, 1, 33, 44});
    send_made(TO_CLIENT, traffic_packet(0, PACKET_CONNECT_REQUEST, bytes, out.size, NULL, 0));
    send_made(TO_CLIENT, traffic_teleport(22, 0, 22, isaac_next(&keys)));
    isaac_init(&keys, 33);
    cr_expect_eq(send_made(TO_CLIENT, traffic_teleport(2, 0, 2, isaac_next(&keys))), 2);
    EXPECT_WORDS("session-end handshake straggler handshake straggler PlayerTeleport:2");
}

Test(tracker, a_late_damaged_datagram_or_login_hides_nothing) {
    isaac keys = play_first_login();
    send_made(TO_CLIENT, traffic_teleport(15, 0, 15, 12345));
    send_made(TO_CLIENT, traffic_teleport(21, 0, 21, isaac_next(&keys)));
    EXPECT_WORDS("error PlayerTeleport:21");
    send_made(TO_SERVER, login_packet());
    send_made(TO_SERVER, traffic_packet(9, PACKET_FLOW, "123456", 6, NULL, 12345));
    send_made(TO_CLIENT, traffic_teleport(22, 0, 22, isaac_next(&keys)));
    EXPECT_WORDS("session-end handshake PlayerTeleport:22");
}

Test(tracker, a_login_whose_handshake_was_missed_is_a_new_session) {
    play_first_login();
    cr_expect_eq(send_made(TO_CLIENT, traffic_teleport(2, 0, 2, 12345)), 2);
    send_made(TO_CLIENT, traffic_teleport(3, 0, 3, 54321));
    EXPECT_WORDS("session-end PlayerTeleport:2 PlayerTeleport:3");
}

Test(tracker, a_datagram_that_was_held_back_keeps_its_time) {
    wire.server.port = 61000;
    traffic_send(&wire, TO_SERVER, (const uint8_t *)"cut", 3);
    wire.time += 5000000;
    teleport(2, 1);
    cJSON *lines = traffic_take_lines(&wire);
    cr_expect_eq(cJSON_GetObjectItem(lines->child, "time")->valuedouble, 1700000000);
    cr_expect_eq(cJSON_GetObjectItem(lines->child, "t")->valuedouble, 0);
    cr_expect_eq(cJSON_GetObjectItem(lines->child->next, "t")->valuedouble, 5.001);
    cJSON_Delete(lines);
}

Test(tracker, the_same_short_session_twice_is_two) {
    for (uint32_t session = 1; session <= 2; session++) {
        offer_keys(5);
        answer(5);
        cr_expect_eq(teleport(2, 1), session);
    }
    cr_expect_eq(counts()->messages, 2);
}

Test(tracker, follows_a_client_that_answers_from_a_second_socket) {
    offer_keys(5);
    wire.client.port = 41000;
    cr_expect_eq(answer(5), 1);
    wire.server.port++;
    cr_expect_eq(teleport(2, 1), 1);
}

Test(tracker, verifies_keys_across_a_long_gap) {
    offer_keys(5);
    isaac keys;
    isaac_init(&keys, SERVER_SEED);
    for (uint32_t sequence = 2; sequence < 5003; sequence++) {
        uint32_t key = isaac_next(&keys);
        if (sequence == 2 || sequence > 5000) {
            send_made(TO_CLIENT, traffic_teleport(sequence, 0, (uint16_t)sequence, key));
        }
    }
    cr_expect(counts()->verified == 5 && counts()->bad_checksums == 0);
    cr_expect_eq(counts()->lost, 4998);
}

Test(tracker, a_wrong_checksum_hides_nothing_that_is_sent_again) {
    teleport(2, 1);
    made_packet damaged = traffic_teleport(3, 0, 2, 0);
    damaged.bytes[8] ^= 1;
    send_made(TO_CLIENT, damaged);
    send_made(TO_CLIENT, traffic_teleport(3, PACKET_RETRANSMISSION, 2, 0));
    EXPECT_WORDS("PlayerTeleport:1 error retransmission PlayerTeleport:2");

    stop();
    traffic_start(&wire, &(pipeline_settings){.ignore_checksums = true});
    send_made(TO_CLIENT, damaged);
    EXPECT_WORDS("error PlayerTeleport:2");
}

Test(tracker, every_cut_of_a_datagram_is_an_error_and_the_next_decodes) {
    teleport(2, 1);
    traffic_take_words(&wire);
    uint32_t sequence = 3;
    for (size_t size = 0; size < traffic_teleport(0, 0, 0, 0).size; size++) {
        for (int mend = 0; mend <= (size > PACKET_HEADER_SIZE); mend++, sequence++) {
            made_packet cut = traffic_teleport(sequence, 0, (uint16_t)sequence, 0);
            if (mend) {
                packet_sign(cut.bytes, size, 0);
            }
            traffic_send(&wire, TO_CLIENT, cut.bytes, size);
            teleport(sequence, (uint16_t)sequence);
            char expected[64];
            snprintf(expected, sizeof expected, "error %sPlayerTeleport:%u",
                     size >= PACKET_HEADER_SIZE ? "gap " : "", sequence);
            EXPECT_WORDS(expected);
        }
    }
}

Test(tracker, finds_the_server_on_any_port_among_other_traffic) {
    uint32_t acknowledged = 1;
    wire.server.port = 61000;
    cr_expect_eq(send_made(TO_SERVER, traffic_packet(1, PACKET_ACK, &acknowledged, 4, NULL, 0)), 0);
    wire.server.port = 53;
    cr_expect_eq(
        traffic_send(&wire, TO_SERVER, (const uint8_t *)"a question for a name server", 28), 0);
    wire.server.port = 61001;
    cr_expect_eq(teleport(2, 1), 1);
    EXPECT_WORDS("PlayerTeleport:1");
    cr_expect_eq(counts()->datagrams, 2);
    cr_expect_eq(pipeline_totals(wire.events)->unrelated, 1);
}

Test(tracker, t_goes_on_when_the_clock_is_set_back) {
    teleport(2, 1);
    wire.time += 1000000;
    teleport(3, 2);
    wire.time -= 3600000000;
    teleport(4, 3);
    wire.time += 499000;
    teleport(5, 4);
    cJSON *lines = traffic_take_lines(&wire);
    const double expected[] = {0, 1.001, 1.001, 1.501};
    for (int i = 0; i < 4; i++) {
        cr_expect_eq(cJSON_GetObjectItem(cJSON_GetArrayItem(lines, i), "t")->valuedouble,
                     expected[i]);
    }
    cJSON_Delete(lines);
}

Test(tracker, stray_stamps_do_not_stretch_t) {
    int64_t start = wire.time;
    for (uint16_t second = 0; second < 10; second++) {
        wire.time = second == 5 ? 0 : start + second * 1000000LL;
        teleport(2U + second, second);
        wire.time -= 700000;
        wire.client.port++;
        traffic_send(&wire, TO_SERVER, (const uint8_t *)"unrelated", 9);
        wire.client.port--;
    }
    cr_expect_eq(pipeline_totals(wire.events)->last_t, 9000000);
}

Test(tracker, a_flood_of_ports_does_not_push_out_a_live_session) {
    offer_keys(5);
    answer(5);
    teleport(2, 1);
    for (int port = 1; port <= 2 * SESSION_LIMIT; port++) {
        wire.client.port = (uint16_t)port;
        send_made(TO_SERVER, login_packet());
    }
    wire.client.port = 50000;
    cr_expect_eq(teleport(3, 2), 1);
}

Test(tracker, a_flood_of_fragments_meets_the_limit_and_spares_a_message_in_progress) {
    static const uint8_t filler[FRAGMENT_DATA_LIMIT];
    const uint8_t whole[8] = {0x51, 0xF7, 0, 0, 9};
    uint32_t sequence = 2;
    for (uint32_t number = 100; number < 100 + 4 * REASSEMBLY_MESSAGE_LIMIT; number++) {
        fragment piece = {number, 0, 1000, 1, 10, filler, sizeof filler};
        send_made(TO_CLIENT, traffic_packet(sequence++, 0, NULL, 0, &piece, 0));
    }
    cr_expect_eq(counts()->incomplete, 3 * REASSEMBLY_MESSAGE_LIMIT);
    send_made(TO_CLIENT,
              traffic_packet(sequence++, 0, NULL, 0, &(fragment){1, 0, 2, 1, 10, whole + 4, 4}, 0));
    traffic_take_words(&wire);
    send_made(TO_CLIENT,
              traffic_packet(sequence++, 0, NULL, 0, &(fragment){1, 0, 3, 0, 10, whole, 4}, 0));
    send_made(TO_CLIENT,
              traffic_packet(sequence++, 0, NULL, 0, &(fragment){2, 0, 60000, 0, 10, whole, 4}, 0));
    send_made(TO_CLIENT,
              traffic_packet(sequence, 0, NULL, 0, &(fragment){1, 0, 2, 0, 10, whole, 4}, 0));
    EXPECT_WORDS("error error PlayerTeleport:9");
}

Test(tracker, a_password_is_not_shown_and_redaction_keeps_the_checksum) {
    made_packet login = login_packet();
    send_made(TO_SERVER, login);
    pipeline_flush(wire.events);
    cr_expect(strstr(text_string(&wire.timeline), "someone"));
    cr_expect(!strstr(text_string(&wire.timeline), "hunter2"));

    for (size_t size = login.size; size > login.size - 4; size--) {
        made_packet copy = login;
        cr_expect(login_redact(copy.bytes, size));
        for (size_t at = 0; at + 3 <= size; at++) {
            cr_expect(memcmp(copy.bytes + at, "hun", 3) != 0, "left at size %zu", size);
        }
    }
    login_redact(login.bytes, login.size);
    packet parsed;
    login_request request;
    cr_assert(packet_parse(&parsed, login.bytes, login.size) == PACKET_OK);
    cr_assert(login_read(&parsed, &request));
    cr_expect_eq(packet_key(&parsed), 0);
    cr_expect(request.password.size == 7 && memcmp(request.password.bytes, "*******", 7) == 0);
}
