#include "protocol/codec/catalogue.h"

#include "protocol/layout/compiler.h"

#include <stdlib.h>

#include "layout_files.inc"

/* The opcode table's places are a power of two, and it is kept under half full. */
enum { OPCODE_PLACE_BITS = 11, OPCODE_PLACES = 1 << OPCODE_PLACE_BITS };
enum { MESSAGE_LIMIT = OPCODE_PLACES / 2 };

struct catalogue {
    uint16_t places[OPCODE_PLACES]; /* an entry's index plus one, or 0 */
    size_t count;
    char *words;
    step *steps;
    type_set types;
    catalogue_entry entries[MESSAGE_LIMIT];
};

/* Where the entry with that opcode is, or would go. */
static size_t place_of(const catalogue *layouts, envelope wrapper, uint32_t opcode) {
    const uint32_t golden_ratio = 0x9E3779B1;
    size_t place = (opcode * 4 + (uint32_t)wrapper) * golden_ratio >> (32 - OPCODE_PLACE_BITS);
    for (; layouts->places[place] != 0; place = (place + 1) % OPCODE_PLACES) {
        const message_type *type = &layouts->entries[layouts->places[place] - 1].type;
        if (type->opcode == opcode && type->envelope == wrapper) {
            break;
        }
    }
    return place;
}

const catalogue_entry *catalogue_look_up(const catalogue *layouts, envelope wrapper,
                                         uint32_t opcode) {
    uint16_t found = layouts->places[place_of(layouts, wrapper, opcode)];
    return found ? &layouts->entries[found - 1] : NULL;
}

/* All of a message's definition that comes before its body. */
static message_type read_heading(token_stream *stream) {
    static const struct {
        const char *word;
        envelope envelope;
        direction direction;
    } kinds[] = {
        {"action", ENVELOPE_ACTION, TO_SERVER},     {"event", ENVELOPE_EVENT, TO_CLIENT},
        {"client", ENVELOPE_NONE, TO_SERVER},       {"server", ENVELOPE_NONE, TO_CLIENT},
        {"both", ENVELOPE_NONE, DIRECTION_UNKNOWN},
    };
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
        if (tokens_accept_word(stream, kinds[i].word)) {
            message_type type = {.envelope = kinds[i].envelope, .direction = kinds[i].direction};
            type.family = stream->sources[stream->next[-1].source].name;
            type.opcode = tokens_number(stream);
            type.name = tokens_word(stream);
            type.is_movement = tokens_accept_word(stream, "movement");
            type.has_layout = stream->next->kind == '{';
            return type;
        }
    }
    tokens_fail(stream, stream->next, "expected a message, an enum, flags or a group");
    return (message_type){0};
}

/* False if its opcode is taken. */
static bool add_entry(catalogue *layouts, message_type type) {
    catalogue_entry *added = &layouts->entries[layouts->count];
    type.index = layouts->count++;
    added->type = type;
    uint16_t *place = &layouts->places[place_of(layouts, type.envelope, type.opcode)];
    if (*place == 0) {
        *place = (uint16_t)layouts->count;
        return true;
    }
    catalogue_entry *first = &layouts->entries[*place - 1];
    bool is_free = !first->twin && first->type.direction != type.direction &&
                   first->type.direction != DIRECTION_UNKNOWN &&
                   type.direction != DIRECTION_UNKNOWN;
    first->twin = added;
    return is_free;
}

/* Reads every type and every message's heading, and notes where each body is. Bodies wait for a
 * second pass, so that a type may be defined anywhere. */
static void read_definitions(catalogue *layouts, token_stream *stream, const token **bodies) {
    types_add_built_in(&layouts->types, stream);
    while (stream->next->kind != TOKEN_END) {
        const token *start = stream->next;
        if (types_read_definition(&layouts->types, stream)) {
            continue;
        }
        message_type type = read_heading(stream);
        if (layouts->count == MESSAGE_LIMIT) {
            tokens_fail(stream, start, "too many messages");
            return;
        }
        bodies[layouts->count] = stream->next;
        if (!add_entry(layouts, type)) {
            tokens_fail(stream, start + 1, "this opcode is defined twice");
        } else if (type.has_layout) {
            tokens_seek(stream, tokens_after_block(stream->next));
        }
    }
}

static void compile_bodies(catalogue *layouts, token_stream *stream, const token **bodies) {
    compiler bodies_compiler = {.stream = stream, .types = &layouts->types};
    size_t firsts[MESSAGE_LIMIT] = {0};
    for (size_t i = 0; i < layouts->count && !stream->error.problem; i++) {
        tokens_seek(stream, bodies[i]);
        firsts[i] = compile_layout(&bodies_compiler);
    }
    layouts->steps = bodies_compiler.steps;
    for (size_t i = 0; i < layouts->count && !stream->error.problem; i++) {
        layouts->entries[i].program = layouts->steps + firsts[i];
    }
}

catalogue *catalogue_compile(const layout_source *sources, size_t count, layout_error *error) {
    catalogue *layouts = calloc(1, sizeof *layouts);
    if (!layouts) {
        *error = (layout_error){.problem = "out of memory"};
        return NULL;
    }
    const token *bodies[MESSAGE_LIMIT] = {0};
    token_stream stream = tokens_read(sources, count);
    layouts->words = stream.words;
    read_definitions(layouts, &stream, bodies);
    compile_bodies(layouts, &stream, bodies);
    free(stream.tokens);
    *error = stream.error;
    if (error->problem) {
        catalogue_destroy(layouts);
        return NULL;
    }
    return layouts;
}

size_t catalogue_sources(layout_source sources[LAYOUT_SOURCE_LIMIT]) {
    enum { COUNT = sizeof layout_files / sizeof *layout_files };
    _Static_assert((size_t)COUNT <= (size_t)LAYOUT_SOURCE_LIMIT, "too many layout files");
    for (size_t i = 0; i < COUNT; i++) {
        sources[i] = (layout_source){layout_files[i].name, (const char *)layout_files[i].bytes,
                                     layout_files[i].size};
    }
    return COUNT;
}

catalogue *catalogue_create(void) {
    layout_source sources[LAYOUT_SOURCE_LIMIT];
    layout_error error;
    return catalogue_compile(sources, catalogue_sources(sources), &error);
}

void catalogue_destroy(catalogue *layouts) {
    if (layouts) {
        types_free(&layouts->types);
        free(layouts->steps);
        free(layouts->words);
        free(layouts);
    }
}

size_t catalogue_size(const catalogue *layouts) {
    return layouts->count;
}

const message_type *catalogue_type(const catalogue *layouts, size_t index) {
    return &layouts->entries[index].type;
}

const step *catalogue_program(const catalogue *layouts, const message_type *type) {
    return layouts->entries[type->index].program;
}

const message_type *catalogue_find(const catalogue *layouts, const char *name) {
    for (size_t i = 0; i < layouts->count; i++) {
        if (strcmp(layouts->entries[i].type.name, name) == 0) {
            return &layouts->entries[i].type;
        }
    }
    return NULL;
}
