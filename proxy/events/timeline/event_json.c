#include "proxy/events/timeline/event_json.h"

#include "proxy/support/base/json.h"

void event_json_header(text *out) {
    text_add(out, "{\"type\":\"header\",\"format\":\"acscope-timeline\",\"version\":1}\n");
}

/* For names from our own tables, which need no escapes. */
static inline void add_name(text *out, const char *key, const char *name) {
    json_key(out, key);
    text_add_char(out, '"');
    text_add(out, name);
    text_add_char(out, '"');
}

static void add_message(text *out, const event *happened) {
    const message *decoded = happened->message;
    if (decoded->envelope != ENVELOPE_NONE) {
        add_name(out, "envelope", envelope_name(decoded->envelope));
    }
    text_add(out, ",\"opcode\":\"");
    text_add_hex(out, decoded->opcode, 4);
    text_add_char(out, '"');
    add_name(out, "name", decoded->name);
    json_integer(out, "size", (int64_t)decoded->size);
    add_name(out, "checksum", checksum_verdict_name(happened->checksum));
    json_field(out, "fields", decoded->fields);
    if (decoded->used < decoded->size) {
        text_add(out, ",\"rest\":\"");
        text_add_hex_bytes(out, decoded->bytes + decoded->used, decoded->size - decoded->used);
        text_add_char(out, '"');
    }
}

void event_json(text *out, const event *happened) {
    json_open(out, NULL, '{');
    add_name(out, "type", event_type_name(happened->type));
    if (happened->file) {
        json_string(out, "file", happened->file);
    }
    json_seconds(out, "time", happened->time);
    json_seconds(out, "t", happened->t);
    if (happened->session != 0) {
        json_integer(out, "session", happened->session);
    }
    if (happened->login != 0 && happened->login != happened->session) {
        json_integer(out, "login", happened->login);
    }
    if (happened->packet != 0) {
        json_integer(out, "packet", (int64_t)happened->packet);
    }
    if (happened->direction != DIRECTION_UNKNOWN) {
        add_name(out, "dir", direction_name(happened->direction));
    }
    if (happened->message && happened->type == EVENT_MESSAGE) {
        add_message(out, happened);
    } else if (happened->details) {
        if (happened->object != 0 && !field_find(happened->details, "object")) {
            json_id(out, "object", happened->object);
        }
        json_members(out, happened->details);
    }
    text_add(out, "}\n");
}
