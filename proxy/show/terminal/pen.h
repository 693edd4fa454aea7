/* Writes a line of text in aligned columns, with or without colour. */
#pragma once

#include "protocol/field.h"
#include "proxy/events/timeline/event.h"

typedef enum pen_colour {
    INK_PLAIN,
    INK_FAINT,
    INK_CLIENT,
    INK_SERVER,
    INK_CHANGED,
    INK_NOTE,
    INK_FAULT,
    INK_COUNT,
} pen_colour;

typedef struct pen {
    text *out;
    bool colour;
    bool is_narrow; /* labels that a value makes plain are left out */
} pen;

/* Switches to an ink until the next switch. A line must end in INK_PLAIN. */
void pen_ink(pen *self, pen_colour chosen);

/* If a switch of ink stands at `*at`, reads it and moves past it. */
bool pen_read_ink(const char **at, const char *end, pen_colour *ink);

/* The columns taken by a pen's writing, or by what was written from byte `start` on. */
size_t pen_width_of(const char *start, const char *end);
size_t pen_width_since(const pen *self, size_t start);

/* Cuts what was written from `start` on to `width` columns, unless that is 0. */
void pen_cut(pen *self, size_t start, size_t width);

/* Pads what was written from `start` on to `width` columns, and by at least one space. */
void pen_pad(pen *self, size_t start, size_t width);

/* Text from anywhere, made harmless, and cut to `width` columns unless that is 0. */
void pen_text(pen *self, const char *utf8, size_t size, size_t width);

/* A field's value, likewise. */
void pen_field(pen *self, const field *node, size_t width);

/* An object's name, or else its id. */
void pen_object(pen *self, const object_table *objects, uint32_t id, size_t width);

/* Drops the spaces at the end. */
void pen_trim(pen *self);
