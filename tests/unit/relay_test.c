/* The relay's rules, on a clock that the tests turn by hand. */
#include <criterion/criterion.h>

#include "proxy/support/base/memory.h"
#include "proxy/support/os/address.h"
#include "proxy/traffic/relay/allow_list.h"
#include "proxy/traffic/relay/clients.h"
#include "proxy/traffic/relay/impairment.h"
#include "proxy/traffic/relay/silence.h"

static int64_t seconds(double count) {
    return (int64_t)(count * MICROSECONDS_PER_SECOND);
}

static bool admits(const char *networks, const char *address) {
    allow_list list = {0};
    failure why;
    endpoint asking;
    cr_assert(!networks || allow_list_add(&list, networks, &why), "%s", why.text);
    cr_assert(os_address_parse_numeric(address, &asking));
    return allow_list_admits(&list, &asking);
}

Test(relay, an_allow_list_matches_to_the_bit) {
    cr_expect(admits("192.0.2.64/27", "192.0.2.95"));
    cr_expect(!admits("192.0.2.64/27", "192.0.2.96"));
    cr_expect(!admits("192.0.2.64/27", "192.0.2.63"));
    cr_expect(admits("192.0.2.1, 198.51.100.0/24", "198.51.100.7"));
    cr_expect(!admits("192.0.2.1", "192.0.2.2"));
    cr_expect(admits("0.0.0.0/0", "203.0.113.9"));
    cr_expect(!admits("0.0.0.0/0", "2001:db8::1"));
    cr_expect(admits("2001:db8::/33", "2001:db8:7fff::1"));
    cr_expect(!admits("2001:db8::/33", "2001:db8:8000::1"));
    cr_expect(admits("2001:db8::1", "2001:db8::1"));
}

Test(relay, an_empty_allow_list_admits_loopback_alone) {
    cr_expect(admits(NULL, "127.3.2.1"));
    cr_expect(admits(NULL, "::1"));
    cr_expect(!admits(NULL, "192.0.2.1"));
}

Test(relay, a_malformed_network_is_refused) {
    const char *const wrong[] = {"",           "192.0.2/24", "192.0.2.0/",   "192.0.2.0/33",
                                 "::/129",     "localhost",  "192.0.2.0/-1", "192.0.2.0/8x",
                                 "192.0.2.1,", "/8",         "192.0.2.256"};
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        allow_list list = {0};
        failure why;
        cr_expect(!allow_list_add(&list, wrong[i], &why), "%s", wrong[i]);
    }
}

Test(relay, an_allow_list_has_a_limit) {
    allow_list list = {0};
    failure why;
    for (int i = 0; i < ALLOW_LIST_LIMIT; i++) {
        cr_assert(allow_list_add(&list, "192.0.2.0/24", &why));
    }
    cr_expect(!allow_list_add(&list, "192.0.2.0/24", &why));
    cr_expect(strstr(why.text, "at most 64"));
}

static relay_client *join(client_table *table, uint16_t port, uint64_t sent, uint64_t answers,
                          double at) {
    endpoint address = os_address_loopback(port);
    relay_client *who = client_table_add(table, &address, seconds(at));
    who->sent = sent;
    who->answers = answers;
    return who;
}

static void empty(client_table *table) {
    while (table->count > 0) {
        client_table_remove(table, table->sorted[0]);
    }
}

Test(relay, clients_are_found_after_others_come_and_go) {
    client_table table = {0};
    for (unsigned i = 0; i < CLIENT_LIMIT; i++) {
        join(&table, (uint16_t)(i * 7919), i, 0, 0);
    }
    for (unsigned i = 0; i < CLIENT_LIMIT; i += 2) {
        endpoint address = os_address_loopback((uint16_t)(i * 7919));
        client_table_remove(&table, client_table_find(&table, &address));
    }
    for (unsigned i = 0; i < CLIENT_LIMIT; i++) {
        endpoint address = os_address_loopback((uint16_t)(i * 7919));
        const relay_client *found = client_table_find(&table, &address);
        cr_assert(i % 2 == 0 ? found == NULL : found && found->sent == i);
    }
    empty(&table);
}

Test(relay, the_unanswered_give_way_first_and_a_session_never) {
    client_table table = {0};
    join(&table, 1, 2, 1, 0);
    relay_client *in_handshake = join(&table, 2, 1, 1, 1);
    relay_client *newer = join(&table, 3, 50, 0, 3);
    relay_client *older = join(&table, 4, 1, 0, 2);
    cr_expect_eq(client_table_most_expendable(&table, seconds(60)), older);
    client_table_remove(&table, older);
    cr_expect_eq(client_table_most_expendable(&table, seconds(60)), newer);
    client_table_remove(&table, newer);
    cr_expect_null(client_table_most_expendable(&table, seconds(5)));
    cr_expect_eq(client_table_most_expendable(&table, seconds(60)), in_handshake);
    client_table_remove(&table, in_handshake);
    cr_expect_null(client_table_most_expendable(&table, seconds(299)));
    empty(&table);
}

Test(relay, a_client_outlives_the_retail_clients_silence) {
    relay_client quiet = {.last_active = seconds(10)};
    cr_expect(!client_has_expired(&quiet, seconds(10 + 2 * 140)));
    cr_expect(client_has_expired(&quiet, seconds(10 + 300)));
}

Test(relay, an_unanswered_login_is_declared_once) {
    silence server = {0};
    silence_note_sent(&server, true, seconds(100));
    cr_expect(!silence_declare(&server, seconds(101)));
    cr_expect(silence_declare(&server, seconds(102)));
    cr_expect(!silence_declare(&server, seconds(103)));
    cr_expect(silence_note_answer(&server));
    cr_expect(!silence_note_answer(&server));
}

Test(relay, a_sessions_last_words_raise_no_alarm) {
    silence server = {0};
    silence_note_sent(&server, false, seconds(100));
    silence_note_sent(&server, false, seconds(103.7));
    cr_expect(!silence_declare(&server, seconds(200)));
    silence_note_sent(&server, false, seconds(200));
    cr_expect(!silence_declare(&server, seconds(200.1)));
    silence_note_sent(&server, false, seconds(203));
    silence_note_sent(&server, false, seconds(206));
    cr_expect(silence_declare(&server, seconds(206)));
}

static void hold_numbered(impairment *link, uint32_t count, int64_t now) {
    for (uint32_t number = 0; number < count; number++) {
        passage entering = {.bytes = (const uint8_t *)&number, .size = sizeof number};
        cr_assert(impairment_hold(link, &entering, now));
    }
}

Test(relay, a_plain_delay_keeps_the_order) {
    cr_expect_null(impairment_create(&(impairment_settings){.seed = 1}));
    impairment *link = impairment_create(&(impairment_settings){.delay = 500});
    hold_numbered(link, 100, 1000);
    cr_expect_eq(impairment_next_due(link), 1500);
    cr_expect_null(impairment_release(link, 1499));
    for (uint32_t number = 0; number < 100; number++) {
        cr_assert_arr_eq(impairment_release(link, 1500)->bytes, &number, sizeof number);
    }
    cr_expect_eq(impairment_next_due(link), INT64_MAX);
    impairment_destroy(link);
}

Test(relay, jitter_and_loss_have_the_sizes_asked_for) {
    impairment *link = impairment_create(
        &(impairment_settings){.delay = 80000, .jitter = 20000, .loss = 0.1, .seed = 5});
    hold_numbered(link, 20000, 0);
    cr_expect_float_eq((double)impairment_lost(link), 2000, 150);
    cr_expect_float_eq((double)impairment_next_due(link), 60050, 50);
    double total = 0;
    int64_t latest = 0;
    for (int64_t due; (due = impairment_next_due(link)) != INT64_MAX; latest = due) {
        cr_assert(due >= latest && impairment_release(link, due));
        total += (double)due;
    }
    cr_expect_float_eq((double)latest, 99950, 50);
    cr_expect_float_eq(total / (double)(20000 - impairment_lost(link)), 80000, 400);
    impairment_destroy(link);
}

Test(relay, the_delay_line_is_bounded) {
    static const uint8_t large[60000];
    impairment *link = impairment_create(&(impairment_settings){.delay = 1});
    passage entering = {.bytes = large, .size = sizeof large};
    size_t held = 0;
    while (impairment_hold(link, &entering, 0)) {
        cr_assert_leq(++held * sizeof large, IMPAIRMENT_HELD_LIMIT_BYTES);
    }
    cr_assert(impairment_release(link, 1));
    cr_expect(impairment_hold(link, &entering, 1));
    impairment_destroy(link);
}
