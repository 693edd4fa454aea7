/* repeat_capture IN OUT COUNT: writes a pcap of COUNT datagrams that hold the messages of IN, over
 * and over, renumbered and packed as full as ACE packs them. */
#include <stdlib.h>

#include "protocol/transport/checksum.h"
#include "proxy/run/offline/offline.h"
#include "proxy/support/base/memory.h"

enum { QUEUE_CLIENT_ACTIONS = 3, QUEUE_UI = 9, MICROSECONDS_APART = 1000 };

typedef struct kept_message {
    uint8_t *bytes;
    size_t size;
    direction way;
} kept_message;

typedef struct message_list {
    kept_message *items;
    size_t count;
    size_t capacity;
} message_list;

typedef struct sender {
    uint8_t bytes[PACKET_HEADER_SIZE + PACKET_BODY_LIMIT];
    byte_writer pending;
    uint32_t sequence;
    uint32_t message_sequence;
} sender;

typedef struct packer {
    recorder *out;
    sender senders[2]; /* by direction */
    long written;
    long wanted;
} packer;

static void keep(void *context, const event *happened) {
    message_list *list = context;
    if (happened->type == EVENT_MESSAGE) {
        const message *found = happened->message;
        list->items =
            memory_grow(list->items, &list->capacity, list->count + 1, sizeof *list->items);
        list->items[list->count++] = (kept_message){memory_copy(found->bytes, found->size),
                                                    found->size, happened->direction};
    }
}

static void start_datagram(sender *from) {
    from->pending = write_into(from->bytes, sizeof from->bytes);
    packet_write_header(&from->pending,
                        &(packet_header){.sequence = ++from->sequence, .flags = PACKET_FRAGMENTS});
}

static void send_datagram(packer *self, direction way) {
    sender *from = &self->senders[way];
    endpoint client = {{10, 0, 0, 2}, 50000, 4};
    endpoint server = {{10, 0, 0, 1}, way == TO_SERVER ? 9000 : 9001, 4};
    packet_sign(from->bytes, from->pending.size, 0);
    if (self->written < self->wanted) {
        int64_t time =
            1700000000LL * MICROSECONDS_PER_SECOND + self->written++ * MICROSECONDS_APART;
        recorder_write(self->out, &(datagram){.time = time,
                                              .source = way == TO_SERVER ? client : server,
                                              .destination = way == TO_SERVER ? server : client,
                                              .bytes = from->bytes,
                                              .size = from->pending.size});
    }
    start_datagram(from);
}

static void pack(packer *self, const kept_message *each) {
    sender *from = &self->senders[each->way];
    fragment piece = {
        .sequence = ++from->message_sequence,
        .id = 0x80000000,
        .count = (uint16_t)((each->size + FRAGMENT_DATA_LIMIT - 1) / FRAGMENT_DATA_LIMIT),
        .queue = each->way == TO_SERVER ? QUEUE_CLIENT_ACTIONS : QUEUE_UI,
    };
    for (size_t at = 0; at < each->size; at += piece.size, piece.index++) {
        piece.data = each->bytes + at;
        piece.size = each->size - at < FRAGMENT_DATA_LIMIT ? each->size - at : FRAGMENT_DATA_LIMIT;
        if (from->pending.size + FRAGMENT_HEADER_SIZE + piece.size > sizeof from->bytes) {
            send_datagram(self, each->way);
        }
        packet_write_fragment(&from->pending, &piece);
    }
}

static bool read_messages(const char *path, message_list *list, failure *why) {
    catalogue *layouts = catalogue_create();
    pipeline_settings settings = {.layouts = layouts, .observer = {keep, list}};
    pipeline *events = offline_read(path, &settings, NULL, why);
    pipeline_destroy(events);
    catalogue_destroy(layouts);
    return events && (list->count > 0 || fail(why, "%s holds no messages", path));
}

static bool write_repeats(const char *path, const message_list *list, long count, failure *why) {
    packer self = {.out = recorder_create(&(recorder_settings){.path = path}, why),
                   .wanted = count};
    if (!self.out) {
        return false;
    }
    start_datagram(&self.senders[TO_SERVER]);
    start_datagram(&self.senders[TO_CLIENT]);
    for (size_t i = 0; list->count > 0 && self.written < count; i++) {
        pack(&self, &list->items[i % list->count]);
    }
    return recorder_close(self.out, why);
}

int main(int count, char **words) {
    static message_list list;
    failure why = {"usage: repeat_capture IN OUT COUNT"};
    if (count != 4 || !read_messages(words[1], &list, &why) ||
        !write_repeats(words[2], &list, strtol(words[3], NULL, 10), &why)) {
        notice("%s", why.text);
        return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}
