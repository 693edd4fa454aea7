/* The layouts against recorded traffic, and the manual's list of which ones that confirms. */
#include <criterion/criterion.h>
#include <stdio.h>
#include <stdlib.h>

#include "protocol/transport/reassembly.h"
#include "proxy/traffic/capture/capture.h"
#include "tests/support/shared.h"
#include "tests/support/test_messages.h"

enum { LOGIN_PORT = 9000, SEQUENCES = 1 << 16, TYPE_LIMIT = 1024 };

typedef struct recording {
    const char *name;
    size_t messages; /* 0 where no count is published */
} recording;

static const recording recordings[] = {
    {"captures/in-world.pcap", 2088},
    {"captures/enter-world.pcap", 172},
    {"captures/login.pcap", 6},
    {"retail/first-login-walk-jump.jsonl", 229},
    {"retail/ddd-interrogation-only.jsonl", 6},
    {"retail/login-account-booted.jsonl", 1},
    {"retail/outdoors.pcap", 0},
    {"retail/jumper.pcap", 0},
    {"retail/observer.pcap", 0},
    {"retail/stairs-and-teleports.pcap", 0},
    {"retail/dungeon.pcap", 0},
};

static bool confirmed[TYPE_LIMIT];

static void confirm(message decoded) {
    test_round_trip(&decoded);
    confirmed[decoded.type->index] = true;
}

/* One direction of one session. */
typedef struct side {
    reassembly pieces;
    bool was_read[SEQUENCES];
} side;

static size_t confirm_datagram(side *sides, const datagram *seen) {
    direction way = (seen->source.port & ~1) == LOGIN_PORT ? TO_CLIENT : TO_SERVER;
    packet parsed;
    cr_assert_eq(packet_parse(&parsed, seen->bytes, seen->size), PACKET_OK);
    size_t count = 0;
    fragment piece;
    for (size_t at = parsed.options_end; packet_next_fragment(&parsed, &at, &piece);) {
        bool *was_read = &sides[way].was_read[piece.sequence % SEQUENCES];
        reassembly_result joined = reassembly_add(&sides[way].pieces, &piece);
        if (joined.status == REASSEMBLY_COMPLETE && !*was_read) {
            *was_read = true;
            confirm(test_decode(joined.bytes, joined.size, way));
            count++;
        }
    }
    return count;
}

static size_t confirm_recording(const char *name) {
    static side sides[2];
    failure why = {0};
    capture *source = capture_open(shared_path(name), &why);
    cr_assert(source, "cannot open %s", name);
    memset(sides, 0, sizeof sides);
    size_t count = 0;
    datagram seen;
    while (capture_next(source, &seen, &why) == CAPTURE_DATAGRAM) {
        count += confirm_datagram(sides, &seen);
    }
    reassembly_clear(&sides[TO_SERVER].pieces);
    reassembly_clear(&sides[TO_CLIENT].pieces);
    capture_close(source);
    return count;
}

static void confirm_recordings(void) {
    for (size_t i = 0; i < sizeof recordings / sizeof *recordings; i++) {
        size_t count = confirm_recording(recordings[i].name);
        cr_expect(recordings[i].messages ? count == recordings[i].messages : count > 0,
                  "%s has %zu messages", recordings[i].name, count);
    }
}

static void confirm_recorded_vectors(void) {
    cJSON *vectors = shared_read_lines("oracle/wire/messages.jsonl");
    const cJSON *vector;
    cJSON_ArrayForEach (vector, vectors) {
        if (strstr(cJSON_GetObjectItem(vector, "name")->valuestring, "/holtburger/")) {
            confirm(test_decode_hex(cJSON_GetObjectItem(vector, "hex")->valuestring, TO_CLIENT));
        }
    }
    cJSON_Delete(vectors);
}

Test(real_messages, decode_to_their_last_byte_and_encode_to_the_same) {
    confirm_recordings();
}

typedef enum standing { CONFIRMED, UNCONFIRMED, NO_LAYOUT, STANDING_COUNT } standing;

static standing standing_of(const message_type *type) {
    return confirmed[type->index] ? CONFIRMED : type->has_layout ? UNCONFIRMED : NO_LAYOUT;
}

static void add_row(text *out, const catalogue *layouts, const char *family) {
    text_printf(out, "| `%s` |", family);
    for (standing column = 0; column < STANDING_COUNT; column++) {
        const char *separator = " ";
        for (size_t i = 0; i < catalogue_size(layouts); i++) {
            const message_type *type = catalogue_type(layouts, i);
            if (type->family == family && standing_of(type) == column) {
                text_printf(out, "%s%s", separator, type->name);
                separator = ", ";
            }
        }
        text_add(out, " |");
    }
    text_add_char(out, '\n');
}

/* The end of docs/messages.md: the totals, and a row for each family. */
static void add_listing(text *out) {
    const catalogue *layouts = test_catalogue();
    size_t with_layout = 0;
    size_t confirmed_count = 0;
    for (size_t i = 0; i < catalogue_size(layouts); i++) {
        with_layout += catalogue_type(layouts, i)->has_layout;
        confirmed_count += confirmed[i];
    }
    text_printf(out, "%zu messages have a layout, and real bytes confirm %zu of them.\n",
                with_layout, confirmed_count);
    text_add(out, "`acscope fields` lists their opcodes and directions.\n\n"
                  "| file | confirmed | not confirmed | name only |\n|---|---|---|---|\n");
    for (size_t i = 0; i < catalogue_size(layouts); i++) {
        const char *family = catalogue_type(layouts, i)->family;
        if (i == 0 || family != catalogue_type(layouts, i - 1)->family) {
            add_row(out, layouts, family);
        }
    }
}

Test(real_messages, the_manual_says_which_layouts_they_confirm) {
    static char page[1 << 16];
    confirm_recordings();
    confirm_recorded_vectors();
    FILE *file = fopen("docs/messages.md", "rb");
    cr_assert(file, "run from the top of the repository");
    size_t size = fread(page, 1, sizeof page, file);
    cr_assert_eq(fclose(file), 0);

    text wanted = {0};
    text_add(&wanted, "## List\n\n");
    add_listing(&wanted);
    if (size < wanted.size || memcmp(page + size - wanted.size, wanted.bytes, wanted.size) != 0) {
        file = fopen("build/messages-list.md", "wb");
        cr_assert(file && fputs(text_string(&wanted), file) >= 0 && fclose(file) == 0);
        cr_expect_fail("docs/messages.md should end with what is now in build/messages-list.md");
    }
    text_free(&wanted);
}
