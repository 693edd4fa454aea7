#include "protocol/transport/checksum.h"
#include "proxy/cli/command.h"
#include "proxy/cli/standard_output.h"
#include "proxy/events/timeline/event_json.h"
#include "proxy/events/timeline/packet_fields.h"
#include "proxy/events/timeline/reporter.h"
#include "proxy/events/timeline/sides.h"
#include "proxy/show/terminal/tree.h"
#include "proxy/support/base/json.h"
#include "proxy/support/files/text_file.h"

typedef struct decoder {
    catalogue *layouts;
    direction way;
    bool as_json;
    bool keep_secrets;
    bool is_sound; /* no error so far */
    text out;
    pen lines;
    field_tree tree;
    reporter report;
} decoder;

static void add_message_text(decoder *self, const message *decoded) {
    text_printf(&self->out, "%s, opcode 0x%04X", decoded->name, (unsigned)decoded->opcode);
    if (decoded->envelope != ENVELOPE_NONE) {
        text_printf(&self->out, " in a %s", envelope_name(decoded->envelope));
    }
    text_printf(&self->out, ", %zu bytes\n", decoded->size);
    tree_add_message(&self->lines, decoded, NULL);
}

static void show(void *context, const event *happened) {
    decoder *self = context;
    self->is_sound &= happened->type != EVENT_ERROR;
    if (self->as_json) {
        event_json(&self->out, happened);
    } else if (happened->type == EVENT_MESSAGE) {
        add_message_text(self, happened->message);
    } else {
        text_add(&self->out, "error: ");
        pen_field(&self->lines, field_find(happened->details, "cause"), 0);
        text_add_char(&self->out, '\n');
    }
}

static void decode_message(decoder *self, const uint8_t *bytes, size_t size,
                           checksum_verdict checksum) {
    message decoded =
        message_decode(self->layouts, bytes, size, self->way,
                       self->as_json ? MESSAGE_ON_WIRE : MESSAGE_WITH_DEFAULTS, &self->tree);
    event happened = event_of_lone_message(&decoded, self->way);
    happened.checksum = checksum;
    reporter_send_message(&self->report, &happened);
}

static void add_packet(decoder *self, const packet *parsed, size_t size,
                       checksum_verdict checksum) {
    field_tree_start(&self->tree);
    packet_fields_add_header(&self->tree, parsed);
    if (parsed->header.flags & PACKET_KEYED) {
        field_add_id(&self->tree, "key", packet_key(parsed));
    }
    packet_fields_add_body(&self->tree, parsed, self->keep_secrets);
    const field *fields = field_tree_finish(&self->tree);
    if (self->as_json) {
        json_open_line(&self->out, "packet");
        json_integer(&self->out, "size", (int64_t)size);
        json_string(&self->out, "checksum", checksum_verdict_name(checksum));
        json_field(&self->out, "fields", fields);
        text_add(&self->out, "}\n");
    } else {
        text_printf(&self->out, "Datagram, %zu bytes, checksum %s\n", size,
                    checksum_verdict_name(checksum));
        tree_add(&self->lines, fields, parsed->bytes, NULL);
    }
}

static void decode_packet(decoder *self, const uint8_t *bytes, size_t size) {
    packet parsed;
    packet_problem problem = packet_parse_leniently(&parsed, bytes, size);
    checksum_verdict checksum = CHECKSUM_UNVERIFIED;
    if (problem == PACKET_OK && !(parsed.header.flags & PACKET_KEYED)) {
        checksum = packet_key(&parsed) == 0 ? CHECKSUM_OK : CHECKSUM_BAD;
    }
    if (problem != PACKET_TOO_SHORT) {
        add_packet(self, &parsed, size, checksum);
    }
    if (self->way == DIRECTION_UNKNOWN) {
        self->way = sides_by_content(self->layouts, &parsed);
    }
    fragment piece;
    for (size_t at = parsed.options_end; packet_next_fragment(&parsed, &at, &piece);) {
        if (piece.count == 1) {
            decode_message(self, piece.data, piece.size, checksum);
        }
    }
    reporter_check_packet(&self->report, &parsed, problem, size);
}

/* Takes bytes as debuggers and logs print them: b1f7, B1-F7, b1:f7 or 0xb1, 0xf7. */
static bool add_hex(text *bytes, const char *digits, const char *place, failure *why) {
    const char *at = digits;
    size_t before = 0;
    do {
        before = (size_t)(at - digits);
        at += strspn(at, ",-");
        at += at[0] == '0' && (at[1] | 0x20) == 'x' ? 2 : 0;
        at += text_add_unhexed(bytes, at, strcspn(at, ",-"));
    } while ((size_t)(at - digits) > before);
    return *at == '\0' ||
           fail(why, "%s, character %zu: expected a pair of hex digits, found \"%.2s\"", place,
                (size_t)(at - digits) + 1, at);
}

static bool read_stdin(text *bytes, failure *why) {
    text_file *file = text_file_open("-", why);
    text_line line;
    text_file_status status = TEXT_FILE_FAILED;
    while (file && (status = text_file_next(file, &line, why)) == TEXT_FILE_LINE) {
        char place[48];
        snprintf(place, sizeof place, "stdin, line %zu", line.number);
        if (!add_hex(bytes, line.utf8, place, why)) {
            break;
        }
    }
    text_file_close(file);
    return status == TEXT_FILE_END;
}

static bool read_bytes_given(const arguments *given, text *bytes, failure *why) {
    for (size_t i = 0; i < arguments_count(given); i++) {
        const char *word = arguments_operand(given, i);
        if (!(strcmp(word, "-") == 0 ? read_stdin(bytes, why) : add_hex(bytes, word, "HEX", why))) {
            return false;
        }
    }
    return bytes->size > 0 || fail(why, "HEX holds no bytes");
}

static int run(const arguments *given, failure *why) {
    text bytes = {0};
    if (!read_bytes_given(given, &bytes, why)) {
        text_free(&bytes);
        return EXIT_TROUBLE;
    }
    const char *way = arguments_text(given, "dir", "");
    decoder self = {
        .layouts = catalogue_create(),
        .way = *way == 'c'   ? TO_SERVER
               : *way == 's' ? TO_CLIENT
                             : DIRECTION_UNKNOWN,
        .as_json = strcmp(arguments_text(given, "format", "text"), "jsonl") == 0,
        .keep_secrets = arguments_has(given, "keep-secrets"),
        .is_sound = true,
        .lines = {.out = &self.out, .colour = standard_output_has_colour()},
        .report = {.out = {show, &self}, .stamp.direction = DIRECTION_UNKNOWN},
    };
    if (arguments_has(given, "packet")) {
        decode_packet(&self, (const uint8_t *)bytes.bytes, bytes.size);
    } else {
        decode_message(&self, (const uint8_t *)bytes.bytes, bytes.size, CHECKSUM_UNVERIFIED);
    }
    standard_output_take(&self.out);
    packet parsed;
    if (!arguments_has(given, "packet") &&
        packet_parse(&parsed, (const uint8_t *)bytes.bytes, bytes.size) == PACKET_OK &&
        parsed.header.flags != 0) {
        notice("these bytes would also do as a whole datagram; --packet reads them as one");
    }
    field_tree_free(&self.tree);
    field_tree_free(&self.report.tree);
    catalogue_destroy(self.layouts);
    text_free(&bytes);
    return self.is_sound || fail(why, "the bytes are malformed") ? EXIT_DONE : EXIT_TROUBLE;
}

static const option options[] = {
    {"packet", NULL, "the bytes are a whole datagram, with its 20-byte header", 0},
    {"dir", "c2s|s2c", "who sent it, for the few opcodes that both sides use", 0},
    {"format", "text|jsonl", "how it is printed", 0},
    {"keep-secrets", NULL, "show a login's password", 0},
    {0},
};

const command command_decode = {
    .name = "decode",
    .summary = "show one message or datagram, field by field with byte offsets",
    .operands = "HEX...",
    .fewest_operands = 1,
    .most_operands = ANY_NUMBER,
    .description = "HEX is a message from its opcode on. Spaces, colons, commas or dashes may "
                   "separate the bytes, "
                   "and - reads them from stdin. Malformed bytes are shown as far as they go, with "
                   "exit status 2.",
    .example = "acscope decode b1f70000 01000000 1ef60000 05000045 0000803f 02000000",
    .options = {options},
    .run = run,
};
