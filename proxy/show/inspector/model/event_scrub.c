#include "proxy/show/inspector/model/event_scrub.h"

#include <ctype.h>
#include <stdlib.h>

#include "proxy/support/base/digest.h"
#include "proxy/support/base/field_text.h"
#include "proxy/support/base/memory.h"

enum {
    PRIVATE_TRAITS = FIELD_CHAT | FIELD_ACCOUNT | FIELD_SECRET,
    SHORTEST_PHRASE = 2,
    LONGEST_PHRASE = 512, /* bytes */
    BLOT = 'x',
};

void event_scrub_learn(event_scrub *self, const char *phrase) {
    size_t size = phrase ? strlen(phrase) : 0;
    if (size >= SHORTEST_PHRASE) {
        id_map_put(&self->phrases, digest_add(DIGEST_START, phrase, size), self);
    }
}

static bool is_letter(char byte) {
    return (uint8_t)byte >= 0x80 || isalnum((uint8_t)byte);
}

/* The size of the longest private phrase that `at` begins with, or 0. */
static size_t phrase_size(const event_scrub *self, const char *at, size_t left) {
    uint64_t digest = DIGEST_START;
    size_t longest = 0;
    for (size_t size = 1; size <= left && size <= LONGEST_PHRASE; size++) {
        digest = digest_add(digest, at + size - 1, 1);
        bool ends_word = size == left || !is_letter(at[size]) || !is_letter(at[size - 1]);
        longest = ends_word && id_map_get(&self->phrases, digest) ? size : longest;
    }
    return longest;
}

/* The size of the word at `at` if it could be a network address or a path, or else 0. */
static size_t locator_size(const char *at, size_t left) {
    size_t size = 0;
    size_t dots = 0;
    size_t colons = 0;
    size_t slashes = at[0] == '/';
    for (; size < left && size < LONGEST_PHRASE && at[size] != ' '; size++) {
        bool is_inside = size + 1 < left && at[size + 1] != ' ';
        dots += at[size] == '.' && is_inside && isdigit((uint8_t)at[size + 1]);
        colons += at[size] == ':' && is_inside;
        slashes += at[size] == '\\' ? 2 : at[size] == '/' && is_inside;
    }
    return dots >= 3 || colons >= 2 || slashes >= 2 ? size : 0;
}

void event_scrub_sentence(const event_scrub *self, char *sentence, size_t size) {
    for (size_t at = 0; at < size; at++) {
        if (at > 0 && is_letter(sentence[at - 1])) {
            continue;
        }
        size_t phrase = phrase_size(self, sentence + at, size - at);
        size_t locator = locator_size(sentence + at, size - at);
        memset(sentence + at, BLOT, phrase > locator ? phrase : locator);
    }
}

static bool holds_bytes(const field *node) {
    return node->kind >= FIELD_CP1252;
}

static void learn_fields(event_scrub *self, const field *root) {
    for (const field *node = root; node < root + root->span; node++) {
        if (holds_bytes(node) && (node->traits & (FIELD_ACCOUNT | FIELD_SECRET))) {
            self->bytes.size = 0;
            text_add_field(&self->bytes, node);
            event_scrub_learn(self, text_string(&self->bytes));
        }
    }
}

static void blot(const field *node, uint8_t *bytes) {
    for (size_t at = 0; at < node->length; at++) {
        bool is_zero = node->kind == FIELD_BYTES || (node->kind == FIELD_UTF16 && at % 2);
        bytes[at] = is_zero ? 0 : BLOT;
    }
}

static void clean_message(event_scrub *self, const message *said) {
    /* The bytes that say only what kind of message it is. */
    static const size_t heads[] = {
        [ENVELOPE_NONE] = 4, [ENVELOPE_ACTION] = 12, [ENVELOPE_EVENT] = 16};
    self->bytes.size = 0;
    text_add_bytes(&self->bytes, said->bytes, said->size);
    uint8_t *bytes = (uint8_t *)text_reserve(&self->bytes, 0) - said->size;
    for (const field *node = said->fields; node < said->fields + said->fields->span; node++) {
        if (node->size == 0 || (node->traits & FIELD_DERIVED) || node->kind <= FIELD_LIST) {
            continue;
        }
        if (holds_bytes(node) && node->length > 0) {
            blot(node, bytes + (node->value.bytes - said->bytes));
        } else if (!holds_bytes(node) && (node->traits & PRIVATE_TRAITS)) {
            memset(bytes + node->offset, 0, node->size);
        }
    }
    /* In a malformed message even the fields before the fault may have been misread. */
    bool is_trusted = said->type && (!said->problem || said->type->is_movement);
    size_t trusted = is_trusted ? said->used : heads[said->envelope];
    if (trusted < said->size) {
        memset(bytes + trusted, 0, said->size - trusted);
    }
    self->said = *said;
    self->said.bytes = bytes;
    self->clean.message = &self->said;
}

/* Whether the value is always one of a few words of ours, which a name must not spoil. */
static bool is_keyword(const field *node) {
    static const char *const keys[] = {"kind", "severity", "blame", "source", "step", "field"};
    for (size_t index = 0; node->name && index < COUNT_OF(keys); index++) {
        if (strcmp(node->name, keys[index]) == 0) {
            return true;
        }
    }
    return false;
}

static void clean_detail(event_scrub *self, field *node) {
    bool is_private = (node->traits & PRIVATE_TRAITS) || self->clean.type == EVENT_MARKER;
    if (!holds_bytes(node)) {
        node->value.u = is_private ? 0 : node->value.u;
    } else if (is_private || node->kind != FIELD_UTF8) {
        node->length = 0;
    } else if (!is_keyword(node)) {
        char *copy = self->bytes.bytes + self->bytes.size;
        text_add_bytes(&self->bytes, node->value.bytes, node->length);
        event_scrub_sentence(self, copy, node->length);
        node->value.bytes = (const uint8_t *)copy;
    }
}

static void clean_details(event_scrub *self, const field *root) {
    self->details = memory_grow(self->details, &self->detail_capacity, root->span, sizeof *root);
    memcpy(self->details, root, root->span * sizeof *root);
    size_t size = 0;
    for (const field *node = root; node < root + root->span; node++) {
        size += holds_bytes(node) ? node->length : 0;
    }
    self->bytes.size = 0;
    text_reserve(&self->bytes, size); /* so that the copies do not move */
    for (field *node = self->details; node < self->details + root->span; node++) {
        clean_detail(self, node);
    }
    self->clean.details = self->details;
}

static const known_object *find_nameless(const void *context, uint32_t id) {
    event_scrub *self = (event_scrub *)context;
    const known_object *known = object_table_find(self->objects, id);
    if (!known) {
        return NULL;
    }
    event_scrub_learn(self, known->name);
    self->found = *known;
    self->found.name = NULL;
    return &self->found;
}

static const char *number_file(event_scrub *self, const char *file) {
    uint64_t digest = digest_add(DIGEST_START, file, strlen(file));
    if (digest != self->file_digest) {
        self->file_digest = digest;
        event_scrub_learn(self, file);
        snprintf(self->file, sizeof self->file, "capture %zu", ++self->file_count);
    }
    return self->file;
}

const event *event_scrub_clean(event_scrub *self, const event *happened) {
    self->objects = happened->objects;
    self->nameless = (object_table){find_nameless, self};
    find_nameless(self, happened->object);
    self->clean = *happened;
    self->clean.objects = &self->nameless;
    self->clean.file = happened->file ? number_file(self, happened->file) : NULL;
    if (happened->message) {
        learn_fields(self, happened->message->fields);
        clean_message(self, happened->message);
    } else if (happened->details) {
        learn_fields(self, happened->details);
        clean_details(self, happened->details);
    }
    return &self->clean;
}

void event_scrub_free(event_scrub *self) {
    id_map_free(&self->phrases);
    text_free(&self->bytes);
    free(self->details);
}
