#include "proxy/show/terminal/pen.h"

#include "proxy/support/base/field_text.h"
#include "proxy/support/base/number.h"
#include "proxy/support/base/unicode.h"

static const char *const CODES[INK_COUNT] = {
    [INK_PLAIN] = "\x1b[0m",   [INK_FAINT] = "\x1b[2m",      [INK_CLIENT] = "\x1b[36m",
    [INK_SERVER] = "\x1b[35m", [INK_CHANGED] = "\x1b[1;32m", [INK_NOTE] = "\x1b[33m",
    [INK_FAULT] = "\x1b[1;31m"};
static const char ELLIPSIS[] = "\xE2\x80\xA6";

void pen_ink(pen *self, pen_colour chosen) {
    if (self->colour) {
        text_add(self->out, CODES[chosen]);
    }
}

bool pen_read_ink(const char **at, const char *end, pen_colour *ink) {
    for (pen_colour each = 0; **at == '\x1b' && each < INK_COUNT; each++) {
        size_t size = strlen(CODES[each]);
        if (size <= (size_t)(end - *at) && memcmp(*at, CODES[each], size) == 0) {
            *at += size;
            *ink = each;
            return true;
        }
    }
    return false;
}

size_t pen_width_of(const char *start, const char *end) {
    size_t width = 0;
    bool in_escape = false;
    for (const char *at = start; at < end; at++) {
        in_escape |= *at == '\x1b';
        width += !in_escape && (*at & 0xC0) != 0x80;
        in_escape &= *at != 'm';
    }
    return width;
}

size_t pen_width_since(const pen *self, size_t start) {
    const text *out = self->out;
    return start < out->size ? pen_width_of(out->bytes + start, out->bytes + out->size) : 0;
}

void pen_cut(pen *self, size_t start, size_t width) {
    text *out = self->out;
    if (width == 0 || pen_width_since(self, start) <= width) {
        return;
    }
    const char *end = out->bytes + start;
    pen_colour ink = INK_PLAIN;
    for (size_t kept = 1; kept < width;) {
        if (!pen_read_ink(&end, out->bytes + out->size, &ink)) {
            unicode_next(&end, out->bytes + out->size);
            kept++;
        }
    }
    out->size = (size_t)(end - out->bytes);
    text_add(out, ELLIPSIS);
    if (ink != INK_PLAIN) {
        pen_ink(self, INK_PLAIN);
    }
}

void pen_pad(pen *self, size_t start, size_t width) {
    size_t used = pen_width_since(self, start);
    size_t spaces = used < width ? width - used : 1;
    memset(text_reserve(self->out, spaces), ' ', spaces);
    self->out->size += spaces;
}

void pen_text(pen *self, const char *utf8, size_t size, size_t width) {
    size_t start = self->out->size;
    text_add_printable(self->out, utf8, size);
    pen_cut(self, start, width);
}

void pen_field(pen *self, const field *node, size_t width) {
    if (node && node->kind < FIELD_CP1252) {
        text_add_field(self->out, node);
    } else if (node) {
        text words = {0};
        text_add_field(&words, node);
        pen_text(self, words.bytes, words.size, width);
        text_free(&words);
    }
}

void pen_object(pen *self, const object_table *objects, uint32_t id, size_t width) {
    const known_object *object = object_table_find(objects, id);
    if (object && object->name && *object->name) {
        pen_text(self, object->name, strlen(object->name), width);
    } else {
        text_add_hex(self->out, id, 8);
    }
}

void pen_trim(pen *self) {
    while (self->out->size > 0 && self->out->bytes[self->out->size - 1] == ' ') {
        self->out->size--;
    }
}
