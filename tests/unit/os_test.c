/* Files, addresses and sockets. */
#include <criterion/criterion.h>
#include <errno.h>
#include <poll.h>

#include "proxy/support/base/memory.h"
#include "proxy/support/os/file.h"
#include "proxy/support/os/socket.h"
#include "tests/support/scratch.h"

TestSuite(os, .fini = scratch_remove);

static void write_file(const char *name, const char *content) {
    FILE *file = os_file_create(scratch_path(name), true);
    cr_assert(file);
    fputs(content, file);
    cr_assert_eq(fclose(file), 0);
}

Test(os, an_existing_file_is_replaced_only_on_request) {
    write_file("a", "a long first version");
    cr_expect(os_file_create(scratch_path("a"), false) == NULL && errno == EEXIST);
    write_file("a", "second");
    os_mapping mapping;
    cr_assert(os_file_map(scratch_path("a"), &mapping));
    cr_expect(mapping.size == 6 && memcmp(mapping.bytes, "second", 6) == 0);
    os_file_unmap(&mapping);
}

Test(os, an_empty_file_maps_and_a_folder_neither_maps_nor_opens) {
    os_mapping mapping;
    write_file("empty", "");
    cr_expect(os_file_map(scratch_path("empty"), &mapping) && mapping.size == 0);
    cr_expect(!os_file_map(scratch_path("."), &mapping) && errno == EISDIR);
    cr_expect(os_file_open(scratch_path(".")) == NULL && errno == EISDIR);
}

Test(os, a_folder_is_listed_in_order) {
    const char *const names[] = {".hidden", "B", "a", "a b", "\xC3\xA9t\xC3\xA9"};
    for (size_t i = COUNT_OF(names); i-- > 0;) {
        write_file(names[i], "");
    }
    os_listing listing;
    cr_assert(os_folder_list(scratch_path("."), &listing));
    cr_assert_eq(listing.count, COUNT_OF(names));
    for (size_t i = 0; i < listing.count; i++) {
        cr_expect_str_eq(listing.names[i], names[i]);
    }
    os_listing_free(&listing);
}

Test(os, addresses_are_read_with_and_without_a_port) {
    const char *const cases[][2] = {
        {"192.0.2.1:80", "192.0.2.1:80"}, {"192.0.2.1", "192.0.2.1:9000"},
        {"localhost:0", "127.0.0.1:0"},   {"[2001:db8::1]:65535", "[2001:db8::1]:65535"},
        {"[::1]", "[::1]:9000"},          {"[::ffff:192.0.2.1]:1", "192.0.2.1:1"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        endpoint parsed;
        failure why;
        cr_assert(os_address_parse(cases[i][0], 9000, &parsed, &why), "%s", why.text);
        endpoint_name name = endpoint_format(&parsed);
        cr_expect_str_eq(name.text, cases[i][1]);
    }
}

Test(os, a_malformed_address_is_quoted_in_its_refusal) {
    const char *const wrong[] = {"9000",         ":9000", "127.0.0.1:", "127.0.0.1:65536",
                                 "127.0.0.1:-1", "[::1",  "[::1]x",     "127.0.0.1:9 0",
                                 "::1:9000"};
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        endpoint parsed;
        failure why;
        cr_assert(!os_address_parse(wrong[i], 9000, &parsed, &why), "%s", wrong[i]);
        cr_expect(strstr(why.text, wrong[i]));
    }
}

Test(os, a_free_pair_of_ports_is_adjacent_and_exclusive) {
    endpoint first = os_address_loopback(0);
    os_socket pair[2];
    failure why;
    cr_assert(os_udp_open_pair(&first, pair, &why));
    endpoint second = os_address_loopback((uint16_t)(first.port + 1));
    cr_expect_eq(os_udp_open(&second, &why), OS_NO_SOCKET);

    datagram sent = {.destination = second, .bytes = (const uint8_t *)"hello", .size = 5};
    cr_assert(os_udp_send(pair[0], &sent));
    static uint8_t room[DATAGRAM_SIZE_LIMIT];
    datagram received;
    cr_expect_eq(os_udp_receive(pair[0], &received, 1, room), 0);
    cr_assert_eq(poll(&(struct pollfd){.fd = (int)pair[1], .events = POLLIN}, 1, 30000), 1);
    cr_assert_eq(os_udp_receive(pair[1], &received, 1, room), 1);
    cr_expect(received.size == 5 && endpoint_equal(&received.source, &first));
    os_socket_close(pair[0]);
    os_socket_close(pair[1]);
}
