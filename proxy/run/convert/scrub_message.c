#include "proxy/run/convert/scrub_message.h"

enum { PRIVATE_TRAITS = FIELD_CHAT | FIELD_ACCOUNT | FIELD_SECRET };

/* The bytes that say only what kind of message it is. */
static const size_t head_sizes[] = {
    [ENVELOPE_NONE] = 4,
    [ENVELOPE_ACTION] = 12,
    [ENVELOPE_EVENT] = 16,
};

void scrub_learn_fields(message_scrubber *self, const field *fields) {
    for (const field *node = fields; node < fields + fields->span; node++) {
        if (node->kind == FIELD_CP1252 && (node->traits & (FIELD_ACCOUNT | FIELD_SECRET))) {
            secrets_learn(&self->known, node->value.bytes, node->length);
        }
    }
}

static bool holds_bytes(const field *node) {
    return node->kind == FIELD_CP1252 || node->kind == FIELD_UTF16 || node->kind == FIELD_UTF8 ||
           node->kind == FIELD_BYTES;
}

static void scrub_field(const message_scrubber *self, uint8_t *bytes, const field *node,
                        bool is_private) {
    is_private |= (node->traits & PRIVATE_TRAITS) != 0;
    if (node->kind == FIELD_RECORD || node->kind == FIELD_LIST) {
        FIELD_EACH (child, node) {
            scrub_field(self, bytes, child, is_private);
        }
    } else if (node->size == 0 || (node->traits & FIELD_DERIVED)) {
        return;
    } else if (holds_bytes(node) && node->length > 0) {
        size_t width = node->kind == FIELD_UTF16 ? 2 : 1;
        secret_letters content = {bytes + (node->value.bytes - bytes), node->length / width, width};
        if (is_private) {
            letters_blot(content);
        } else {
            secrets_blot(&self->known, content);
        }
    } else if (!holds_bytes(node) && (node->traits & PRIVATE_TRAITS)) {
        memset(bytes + node->offset, 0, node->size);
    }
}

/* In a malformed message even the fields before the fault may have been misread. */
static size_t trusted_size(const message *decoded) {
    return decoded->type && !decoded->problem ? decoded->used : head_sizes[decoded->envelope];
}

void scrub_message(message_scrubber *self, uint8_t *bytes, size_t size, direction way) {
    message decoded = message_decode(self->layouts, bytes, size, way, MESSAGE_ON_WIRE, &self->tree);
    scrub_field(self, bytes, decoded.fields, false);
    size_t trusted = self->tree.failed ? head_sizes[decoded.envelope] : trusted_size(&decoded);
    if (trusted >= size) {
        return;
    }
    if (decoded.type && decoded.type->is_movement) {
        secrets_blot(&self->known, (secret_letters){bytes + decoded.used, size - decoded.used, 1});
    } else {
        memset(bytes + trusted, 0, size - trusted);
        self->blanked++;
    }
}
