/* Two ends of a connection, joined by a link that loses, repeats, reorders and damages
 * datagrams. */
#include <criterion/criterion.h>

#include "protocol/connection/channel.h"
#include "proxy/support/base/dice.h"

enum { MESSAGES = 300, LONGEST = 1500, IN_FLIGHT_LIMIT = 1024, STEP = 20000 };

typedef struct flying {
    uint8_t bytes[PACKET_HEADER_SIZE + PACKET_BODY_LIMIT];
    size_t size;
} flying;

typedef struct party {
    channel channel;
    channel_counts counts;
    flying outbox[IN_FLIGHT_LIMIT];
    size_t outbox_count;
    uint32_t expected; /* the number of the next message */
} party;

static party client, server;

static size_t size_of_message(uint32_t number) {
    return 4 + number * 97 % (LONGEST - 4);
}

static void post(void *context, unsigned port_offset, const uint8_t *bytes, size_t size) {
    (void)port_offset;
    party *sender = context;
    cr_assert_leq(size, sizeof sender->outbox->bytes);
    cr_assert_lt(sender->outbox_count, IN_FLIGHT_LIMIT);
    flying *slot = &sender->outbox[sender->outbox_count++];
    memcpy(slot->bytes, bytes, size);
    slot->size = size;
}

static void check_message(void *context, const uint8_t *bytes, size_t size) {
    party *receiver = context;
    cr_assert_eq(load_u32(bytes), receiver->expected);
    cr_assert_eq(size, size_of_message(receiver->expected));
    for (size_t i = 4; i < size; i++) {
        if (bytes[i] != (uint8_t)(i + receiver->expected)) {
            cr_assert_fail("message %u is damaged at %zu", receiver->expected, i);
        }
    }
    receiver->expected++;
}

static void open_end(party *self, bool is_server, uint32_t client_seed) {
    self->channel =
        (channel){.owner = {post, check_message, self, &self->counts}, .is_server = is_server};
    channel_open(&self->channel, &(connect_request){.server_seed = 2, .client_seed = client_seed},
                 0);
}

static void close_ends(void) {
    channel_free(&client.channel);
    channel_free(&server.channel);
}

TestSuite(channel, .fini = close_ends);

static void queue_message(party *sender, uint32_t number) {
    uint8_t bytes[LONGEST];
    byte_writer out = write_into(bytes, sizeof bytes);
    write_u32(&out, number);
    while (out.size < size_of_message(number)) {
        write_u8(&out, (uint8_t)(out.size + number));
    }
    channel_queue(&sender->channel, CHANNEL_PHYSICS, &out);
}

static void arrive(party *receiver, const flying *sent, int64_t now) {
    packet parsed;
    if (packet_parse(&parsed, sent->bytes, sent->size) == PACKET_OK) {
        channel_receive(&receiver->channel, &parsed, now);
    }
}

/* Delivers the newest first. Each mishap has the same chance. */
static void carry(party *from, party *to, dice *chance, double mishap, int64_t now) {
    while (from->outbox_count > 0) {
        flying sent = from->outbox[--from->outbox_count];
        double luck = dice_between(chance, 0, 1);
        if (luck < mishap) {
            continue;
        }
        if (luck < 2 * mishap) {
            sent.bytes[sent.size - 1] ^= 0x10;
        } else if (luck < 3 * mishap) {
            arrive(to, &sent, now);
        }
        arrive(to, &sent, now);
    }
}

static void converse(double mishap) {
    dice chance = {7};
    for (uint32_t step = 0; step < 6000; step++) {
        int64_t now = (int64_t)step * STEP;
        if (step % 4 == 0 && step / 4 < MESSAGES) {
            queue_message(&client, step / 4);
            queue_message(&server, step / 4);
        }
        channel_run(&client.channel, now);
        channel_run(&server.channel, now);
        carry(&client, &server, &chance, mishap, now);
        carry(&server, &client, &chance, mishap, now);
    }
}

Test(channel, reordering_alone_needs_no_resending) {
    open_end(&client, false, 1);
    open_end(&server, true, 1);
    converse(0);
    cr_expect_eq(client.expected, MESSAGES);
    cr_expect_eq(server.expected, MESSAGES);
    cr_expect_eq(client.counts.resent + server.counts.resent, 0);
}

Test(channel, every_message_survives_a_bad_link_once_and_in_order) {
    open_end(&client, false, 1);
    open_end(&server, true, 1);
    converse(0.1);
    cr_expect_eq(client.expected, MESSAGES);
    cr_expect_eq(server.expected, MESSAGES);
    cr_expect_gt(client.counts.resent, 50);
    cr_expect_gt(server.counts.rejected, 20);
}

Test(channel, the_wrong_key_gets_nothing_through) {
    open_end(&client, false, 1);
    open_end(&server, true, 99);
    queue_message(&client, 0);
    channel_run(&client.channel, 0);
    carry(&client, &server, &(dice){0}, 0, 0);
    cr_expect_eq(server.expected, 0);
    cr_expect_eq(server.counts.rejected, 1);
}
