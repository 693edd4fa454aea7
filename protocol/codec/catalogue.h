/* What the engine and its tests need of a catalogue, beyond message.h. */
#pragma once

#include "protocol/codec/message.h"
#include "protocol/layout/step.h"
#include "protocol/layout/tokens.h"

/* The files of protocol/messages/, as built in. Returns how many there are. */
enum { LAYOUT_SOURCE_LIMIT = 64 };
size_t catalogue_sources(layout_source sources[LAYOUT_SOURCE_LIMIT]);

/* Like catalogue_create, from any text. On NULL, `error` has the first mistake. The sources' names
 * are borrowed. */
catalogue *catalogue_compile(const layout_source *sources, size_t count, layout_error *error);

typedef struct catalogue_entry {
    message_type type;
    const step *program;
    const struct catalogue_entry *twin; /* the same opcode, sent by the other side */
} catalogue_entry;

/* The first entry with that opcode, or NULL. */
const catalogue_entry *catalogue_look_up(const catalogue *layouts, envelope wrapper,
                                         uint32_t opcode);

/* The field of that name that an envelope adds before the layout's, or NULL. */
const field *message_envelope_field(envelope wrapper, const char *name);

const step *catalogue_program(const catalogue *layouts, const message_type *type);
