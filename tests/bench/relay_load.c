/* Load for a UDP relay on loopback. Each client runs north and reports its position, and the server
 * answers each report with an UpdatePosition, so that a decoder and a comparer have real work.
 *
 *     relay_load serve                          prints its port, and answers until stdin closes
 *     relay_load latency PORT COUNT             one round trip at a time; prints p50 and p99 in us
 *     relay_load paced PORT COUNT               the same, with a millisecond's rest before each
 *     relay_load flood PORT SECONDS CLIENTS     as fast as answers come
 *     relay_load steady PORT SECONDS CLIENTS    30 reports a second from each
 *
 * The last two print: sent, answered, crossed, seconds. */
#include <math.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <time.h>

#include "protocol/transport/checksum.h"
#include "proxy/support/base/memory.h"
#include "proxy/support/os/clock.h"
#include "proxy/support/os/process.h"
#include "proxy/support/os/socket.h"

enum {
    BATCH = OS_UDP_BATCH_LIMIT,
    FLOOD_WINDOW = 4, /* reports that each client has in flight */
    STEADY_RATE = 30,
    REST_MICROSECONDS = 1000, /* long enough for every core to go idle */
    LOST_AFTER_MILLISECONDS = 2000,
    MESSAGE_AT = PACKET_HEADER_SIZE + FRAGMENT_HEADER_SIZE,
    REPORT_POSITION_AT = MESSAGE_AT + 12,
    POSITION_SIZE = 32,
    FIRST_PLAYER = 0x50000001,
    CROSSED = 0xFFFF, /* the id in an answer to a report that came through another's socket */
};

typedef struct player {
    os_socket socket;
    uint16_t id;
    uint32_t sent;
} player;

typedef struct crowd {
    endpoint relay;
    player *players;
    size_t count;
    int watcher;
    uint64_t sent, answered, crossed;
} crowd;

static uint8_t room[BATCH * DATAGRAM_SIZE_LIMIT];

static double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static void give_up(const char *cause) {
    notice("%s", cause);
    exit(2);
}

static void send_message(os_socket socket, endpoint to, uint16_t id, uint32_t number,
                         const byte_writer *message) {
    uint8_t bytes[PACKET_HEADER_SIZE + PACKET_BODY_LIMIT];
    byte_writer out = write_into(bytes, sizeof bytes);
    packet_write_header(
        &out, &(packet_header){.sequence = number + 1, .flags = PACKET_FRAGMENTS, .id = id});
    packet_write_fragment(
        &out,
        &(fragment){.sequence = number, .count = 1, .data = message->bytes, .size = message->size});
    packet_sign(bytes, out.size, 0);
    os_udp_send(socket, &(datagram){.destination = to, .bytes = bytes, .size = out.size});
}

static void report(crowd *all, player *who) {
    uint32_t number = ++who->sent;
    const float place[] = {84, 7 + (float)(number % 1000) / 8, 94, 1, 0, 0, 0};
    uint8_t bytes[FRAGMENT_DATA_LIMIT];
    byte_writer message = write_into(bytes, sizeof bytes);
    write_u32(&message, 0xF7B1); /* GameAction */
    write_u32(&message, number);
    write_u32(&message, 0xF753); /* AutonomousPosition */
    write_u32(&message, 0xA9B40019);
    for (size_t i = 0; i < COUNT_OF(place); i++) {
        write_f32(&message, place[i]);
    }
    write_u64(&message, 1); /* stamps */
    write_u32(&message, 1); /* on the ground */
    send_message(who->socket, all->relay, who->id, number, &message);
    all->sent++;
}

/* A relay must give each client one socket of its own, so ports and ids pair up for good. */
static void answer(os_socket socket, const datagram *asked) {
    static uint16_t id_by_port[UINT16_MAX + 1];
    packet parsed;
    if (packet_parse(&parsed, asked->bytes, asked->size) != PACKET_OK ||
        asked->size < REPORT_POSITION_AT + POSITION_SIZE) {
        return;
    }
    uint16_t id = parsed.header.id;
    uint32_t number = parsed.header.sequence - 1;
    if (number == 1) {
        id_by_port[asked->source.port] = id;
    }
    uint8_t bytes[FRAGMENT_DATA_LIMIT];
    byte_writer message = write_into(bytes, sizeof bytes);
    write_u32(&message, 0xF748); /* UpdatePosition */
    write_u32(&message, (uint32_t)FIRST_PLAYER + id);
    write_u32(&message, 0x04); /* on the ground */
    write_bytes(&message, asked->bytes + REPORT_POSITION_AT, POSITION_SIZE);
    write_u16(&message, 1);
    write_u16(&message, (uint16_t)number);
    write_u32(&message, 0);
    send_message(socket, asked->source, id_by_port[asked->source.port] == id ? id : CROSSED, number,
                 &message);
}

static void serve(void) {
    endpoint local = os_address_loopback(0);
    os_socket pair[2];
    failure why;
    if (!os_udp_open_pair(&local, pair, &why)) {
        give_up(why.text);
    }
    printf("%u\n", local.port);
    fflush(stdout);
    struct pollfd watched[] = {{.fd = (int)pair[0], .events = POLLIN}, {.fd = 0, .events = POLLIN}};
    while (poll(watched, COUNT_OF(watched), -1) >= 0 && watched[1].revents == 0) {
        datagram asked[BATCH];
        size_t count = os_udp_receive(pair[0], asked, BATCH, room);
        for (size_t i = 0; i < count; i++) {
            answer(pair[0], &asked[i]);
        }
    }
}

static crowd gather(uint16_t port, size_t count) {
    crowd all = {.relay = os_address_loopback(port),
                 .players = memory_new(count, sizeof(player)),
                 .count = count,
                 .watcher = epoll_create1(0)};
    for (size_t i = 0; i < count; i++) {
        endpoint local = os_address_loopback(0);
        failure why;
        all.players[i] = (player){.socket = os_udp_open(&local, &why), .id = (uint16_t)(i + 1)};
        if (all.players[i].socket == OS_NO_SOCKET) {
            give_up(why.text);
        }
        struct epoll_event readable = {.events = EPOLLIN, .data.ptr = &all.players[i]};
        epoll_ctl(all.watcher, EPOLL_CTL_ADD, (int)all.players[i].socket, &readable);
    }
    return all;
}

/* False if nothing came within the time. */
static bool take_answers(crowd *all, int milliseconds, bool report_again) {
    struct epoll_event ready[BATCH];
    int ready_count = epoll_wait(all->watcher, ready, BATCH, milliseconds);
    for (int each = 0; each < ready_count; each++) {
        player *who = ready[each].data.ptr;
        datagram answers[FLOOD_WINDOW];
        size_t count = os_udp_receive(who->socket, answers, FLOOD_WINDOW, room);
        for (size_t i = 0; i < count; i++) {
            packet parsed;
            bool whole = packet_parse(&parsed, answers[i].bytes, answers[i].size) == PACKET_OK;
            all->crossed += !whole || parsed.header.id != who->id;
            all->answered++;
            if (report_again) {
                report(all, who);
            }
        }
    }
    return ready_count > 0;
}

static void finish(crowd *all, double start) {
    double seconds = seconds_now() - start;
    while (all->answered < all->sent && take_answers(all, LOST_AFTER_MILLISECONDS, false)) {
    }
    printf("%llu %llu %llu %.6f\n", (unsigned long long)all->sent,
           (unsigned long long)all->answered, (unsigned long long)all->crossed, seconds);
}

static int compare_times(const void *first, const void *second) {
    double difference = *(const double *)first - *(const double *)second;
    return (difference > 0) - (difference < 0);
}

static void measure_latency(crowd *all, size_t count, bool rests) {
    double *times = memory_new(count, sizeof *times);
    size_t warm_up = count * 2 / 5;
    for (size_t trip = 0; trip < warm_up + count; trip++) {
        if (rests) {
            os_sleep_microseconds(REST_MICROSECONDS);
        }
        double start = seconds_now();
        report(all, &all->players[0]);
        if (!take_answers(all, LOST_AFTER_MILLISECONDS, false)) {
            give_up("a round trip was lost");
        }
        times[trip % count] = seconds_now() - start;
    }
    qsort(times, count, sizeof *times, compare_times);
    printf("%.2f %.2f\n", times[count / 2] * 1e6, times[count * 99 / 100] * 1e6);
    free(times);
}

static void flood(crowd *all, double seconds) {
    double start = seconds_now();
    for (size_t i = 0; i < all->count * FLOOD_WINDOW; i++) {
        report(all, &all->players[i % all->count]);
    }
    while (seconds_now() - start < seconds && take_answers(all, LOST_AFTER_MILLISECONDS, true)) {
    }
    finish(all, start);
}

static void play_steadily(crowd *all, double seconds) {
    double start = seconds_now();
    double rate = (double)all->count * STEADY_RATE;
    while ((double)all->sent < seconds * rate) {
        double due = fmin(seconds_now() - start, seconds) * rate;
        while ((double)all->sent < due) {
            report(all, &all->players[all->sent % all->count]);
        }
        take_answers(all, 1, false);
    }
    finish(all, start);
}

int main(int count, char **words) {
    os_raise_open_file_limit();
    if (count == 2 && strcmp(words[1], "serve") == 0) {
        serve();
        return 0;
    }
    if (count < 4) {
        give_up("usage: relay_load serve | latency|paced PORT COUNT | flood|steady PORT SECONDS "
                "CLIENTS");
    }
    double amount = strtod(words[3], NULL);
    crowd all =
        gather((uint16_t)strtoul(words[2], NULL, 10), count > 4 ? strtoul(words[4], NULL, 10) : 1);
    bool paced = strcmp(words[1], "paced") == 0;
    if (paced || strcmp(words[1], "latency") == 0) {
        measure_latency(&all, (size_t)amount, paced);
    } else if (strcmp(words[1], "flood") == 0) {
        flood(&all, amount);
    } else {
        play_steadily(&all, amount);
    }
    free(all.players);
    return 0;
}
