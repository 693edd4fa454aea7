/* The relay's outbox, on loopback sockets. */
#include <criterion/criterion.h>
#include <poll.h>

#include "proxy/traffic/relay/outbox.h"

static outbox box;
static uint8_t room[DATAGRAM_SIZE_LIMIT];

typedef struct port {
    endpoint address;
    os_socket socket;
} port;

static port open_port(void) {
    port opened = {.address = os_address_loopback(0)};
    failure why;
    opened.socket = os_udp_open(&opened.address, &why);
    cr_assert_neq(opened.socket, OS_NO_SOCKET, "%s", why.text);
    return opened;
}

static bool add(const port *from, const port *to, uint8_t label, size_t size) {
    room[0] = label;
    return outbox_add(&box, &(outbox_delivery){.moving = {.bytes = room, .size = size},
                                               .socket = from->socket,
                                               .to = to->address});
}

static void expect_next(const port *at, const port *from, uint8_t label) {
    datagram received;
    cr_assert_eq(poll(&(struct pollfd){.fd = (int)at->socket, .events = POLLIN}, 1, 30000), 1);
    cr_assert_eq(os_udp_receive(at->socket, &received, 1, room), 1);
    cr_expect_eq(received.bytes[0], label);
    cr_expect(endpoint_equal(&received.source, &from->address));
}

static void note_refusal(void *context, const outbox_delivery *refused) {
    text_add_char(context, (char)refused->moving.bytes[0]);
}

Test(outbox, what_leaves_by_one_socket_keeps_its_order) {
    const uint8_t count = 4 * OS_UDP_BATCH_LIMIT + 3;
    port senders[] = {open_port(), open_port()};
    port receivers[] = {open_port(), open_port()};
    for (uint8_t i = 0; i < count; i++) {
        cr_assert(add(&senders[i % 2], &receivers[i % 2], i, 1));
    }
    text refused = {0};
    outbox_send(&box, note_refusal, &refused);
    cr_expect_eq(refused.size, 0);
    for (uint8_t i = 0; i < count; i++) {
        expect_next(&receivers[i % 2], &senders[i % 2], i);
    }
}

Test(outbox, a_refused_datagram_is_named_and_holds_up_no_other) {
    port sender = open_port();
    port receiver = open_port();
    for (const char *label = "AbCDeF"; *label; label++) { /* IPv4 cannot carry the capitals */
        cr_assert(add(&sender, &receiver, (uint8_t)*label, *label < 'a' ? 65520 : 1));
    }
    text refused = {0};
    outbox_send(&box, note_refusal, &refused);
    cr_expect_str_eq(text_string(&refused), "ACDF");
    expect_next(&receiver, &sender, 'b');
    expect_next(&receiver, &sender, 'e');
    text_free(&refused);
}

Test(outbox, it_is_full_by_count_or_by_bytes_until_it_is_cleared) {
    port nowhere = {0};
    while (add(&nowhere, &nowhere, 0, 0)) {
    }
    cr_expect_eq(box.count, OUTBOX_LIMIT);
    outbox_clear(&box);
    while (add(&nowhere, &nowhere, 0, DATAGRAM_SIZE_LIMIT)) {
    }
    cr_expect_eq(box.size, OUTBOX_LIMIT_BYTES);
}
