#include "tests/support/traffic.h"

#include <criterion/criterion.h>

#include "protocol/transport/checksum.h"

void traffic_start(traffic *self, const pipeline_settings *settings) {
    *self = (traffic){.layouts = catalogue_create(),
                      .client = {{10, 0, 0, 1}, 50000, 4},
                      .server = {{10, 0, 0, 2}, 9000, 4},
                      .time = 1700000000000000};
    pipeline_settings all = settings ? *settings : (pipeline_settings){0};
    all.layouts = self->layouts;
    all.selection = SELECT_ALL;
    all.omit_header = true;
    all.timeline = text_sink(&self->timeline);
    self->events = pipeline_create(&all);
}

void traffic_free(traffic *self) {
    pipeline_destroy(self->events);
    catalogue_destroy(self->layouts);
    text_free(&self->timeline);
}

uint32_t traffic_send(traffic *self, direction way, const uint8_t *bytes, size_t size) {
    datagram seen = {.time = self->time,
                     .packet = ++self->packets,
                     .source = way == TO_SERVER ? self->client : self->server,
                     .destination = way == TO_SERVER ? self->server : self->client,
                     .bytes = bytes,
                     .size = size};
    self->time += 1000;
    return pipeline_feed(self->events, &seen);
}

made_packet traffic_packet(uint32_t sequence, uint32_t flags, const void *options,
                           size_t options_size, const fragment *piece, uint32_t key) {
    made_packet made;
    byte_writer out = write_into(made.bytes, sizeof made.bytes);
    flags |= (piece ? PACKET_FRAGMENTS : 0) | (key ? PACKET_KEYED : 0);
    packet_write_header(&out, &(packet_header){.sequence = sequence, .flags = flags});
    write_bytes(&out, options, options_size);
    if (piece) {
        packet_write_fragment(&out, piece);
    }
    cr_assert(!out.failed);
    made.size = out.size;
    packet_sign(made.bytes, made.size, key);
    return made;
}

made_packet traffic_teleport(uint32_t sequence, uint32_t flags, uint16_t mark, uint32_t key) {
    uint8_t bytes[8] = {0x51, 0xF7};
    store_u16(bytes + 4, mark);
    fragment piece = {.sequence = mark, .count = 1, .queue = 10, .data = bytes, .size = 8};
    return traffic_packet(sequence, flags, NULL, 0, &piece, key);
}

cJSON *traffic_take_lines(traffic *self) {
    pipeline_flush(self->events);
    cJSON *lines = cJSON_CreateArray();
    for (const char *at = text_string(&self->timeline); *at; at = strchr(at, '\n') + 1) {
        cr_assert(cJSON_AddItemToArray(lines, cJSON_ParseWithLength(at, strcspn(at, "\n"))), "%s",
                  at);
    }
    self->timeline.size = 0;
    return lines;
}

const char *traffic_take_words(traffic *self) {
    static char words[4096];
    text joined = {0};
    cJSON *lines = traffic_take_lines(self);
    const cJSON *line = NULL;
    cJSON_ArrayForEach (line, lines) {
        const cJSON *word = cJSON_GetObjectItem(line, "name");
        word = word ? word : cJSON_GetObjectItem(line, "kind");
        text_printf(&joined, "%s%s", joined.size ? " " : "", word ? word->valuestring : "error");
        const cJSON *mark =
            cJSON_GetObjectItem(cJSON_GetObjectItem(line, "fields"), "teleport_sequence");
        if (mark) {
            text_printf(&joined, ":%d", mark->valueint);
        }
    }
    snprintf(words, sizeof words, "%s", text_string(&joined));
    text_free(&joined);
    cJSON_Delete(lines);
    return words;
}
