/* Seeded messages for every layout, made by a writer that shares nothing with the encoder, until
 * every field of the layout has been decoded and encoded again. */
#include <criterion/criterion.h>

#include "protocol/codec/catalogue.h"
#include "proxy/support/base/dice.h"
#include "tests/support/test_messages.h"

enum { ROOM = 1 << 16, FEWEST_ROUNDS = 20, MOST_ROUNDS = 20000, DESCRIBED_LIMIT = 512 };

typedef struct generator {
    dice chance;
    uint32_t slots[SLOT_LIMIT];
    byte_writer out;
} generator;

static uint32_t noise(generator *self) {
    return (uint32_t)dice_roll(&self->chance);
}

static void write_noise(generator *self, size_t count) {
    while (count-- > 0) {
        write_u8(&self->out, (uint8_t)noise(self));
    }
}

static void write_low_bytes(generator *self, uint64_t value, size_t count) {
    for (size_t i = 0; i < count; i++) {
        write_u8(&self->out, (uint8_t)(value >> (8 * i)));
    }
}

/* Looks through the steps from `next` to the end of their list or message for those that read
 * `slot`, and has each offer a value that suits it. */
static void gather_offers(generator *self, const step *next, uint8_t slot, uint32_t *value,
                          uint32_t *offers) {
    for (; next->op != STEP_END; next++) {
        if (next->source == slot && next->op != STEP_IF_BITS && next->op != STEP_DERIVE) {
            uint32_t offer = next->operand + (next->op == STEP_IF_EQUAL ? 0 : noise(self) % 4);
            *value = noise(self) % ++*offers == 0 ? offer : *value;
        }
        if (next->op == STEP_LIST || next->op == STEP_SIZED) {
            gather_offers(self, next + 1, slot, value, offers);
            next += next->span - 1;
        }
    }
}

static uint64_t choose_number(generator *self, const step *number, unsigned bits) {
    uint32_t value = noise(self) % 4 == 0 ? 0 : noise(self);
    const value_names *names = number->shape.names;
    if (number->shape.kind == FIELD_ENUM && number->op != STEP_INDEX && noise(self) % 8 != 0) {
        value = names->entries[noise(self) % names->count].value;
    }
    uint32_t offered = 0;
    uint32_t offers = 0;
    if (number->slot != 0) {
        gather_offers(self, number + 1, number->slot, &offered, &offers);
    }
    bool may_be_any = number->shape.kind == FIELD_ENUM && noise(self) % 4 == 0;
    value = offers == 0 || may_be_any ? value : offered - (noise(self) % 8 == 0 && offered == 1);
    self->slots[number->slot] = low_bits(value, bits < 32 ? bits : 32);
    return self->slots[number->slot] | (bits == 64 ? (uint64_t)noise(self) << 32 : 0);
}

static void generate_bits(generator *self, const step *whole) {
    uint64_t word = 0;
    unsigned shift = 0;
    for (const step *part = whole + 1; part < whole + whole->span; part++) {
        word |= choose_number(self, part, part->bits) << shift;
        shift += part->bits;
    }
    write_low_bytes(self, word, whole->width);
}

/* Now and then in the long form, which any length may use. */
static void generate_text(generator *self, bool is_wide) {
    uint8_t length = (uint8_t)(noise(self) % 9);
    bool is_long = noise(self) % 8 == 0;
    size_t start = self->out.size;
    write_low_bytes(self, is_wide ? 0x80 : 0xFFFF, !is_long ? 0 : is_wide ? 1 : 2);
    write_low_bytes(self, length, is_wide ? 1 : is_long ? 4 : 2);
    write_noise(self, is_wide ? 2U * length : length);
    write_low_bytes(self, 0, is_wide ? 0 : padding_after(self->out.size - start));
}

/* Writes a count if it comes first, and returns it. */
static uint32_t generate_count(generator *self, const step *list) {
    if (list->counting == COUNT_FIXED) {
        return list->operand;
    }
    if (list->counting == COUNT_FIELD) {
        return self->slots[list->source] - list->operand;
    }
    uint32_t count = noise(self) % 4;
    write_low_bytes(self, count, list->counting == COUNT_TABLE ? 2 : list->width);
    write_noise(self, list->counting == COUNT_TABLE ? 2 : 0);
    return count;
}

static void generate(generator *self, const step *next);

static void generate_list(generator *self, const step *list) {
    if (list->counting == COUNT_RUNS) {
        uint32_t total = self->slots[list->source];
        write_low_bytes(self, 0 - total, total > 1 ? 4 : 0);
        write_low_bytes(self, 1, total > 0 ? 4 : 0);
        return;
    }
    for (uint32_t count = generate_count(self, list); count > 0 && !self->out.failed; count--) {
        generate(self, list + 1);
    }
}

static void generate_sized(generator *self, const step *sized) {
    write_u32(&self->out, 0);
    size_t start = self->out.size;
    if (noise(self) % 4 != 0) {
        generate(self, sized + 1);
        write_noise(self, noise(self) % 4 == 0 ? 4 : 0);
    }
    self->slots[sized->slot] = (uint32_t)(self->out.size - start);
    store_u32(self->out.bytes + start - 4, self->slots[sized->slot]);
}

static bool holds(generator *self, const step *condition) {
    uint32_t value = self->slots[condition->source];
    return condition->op == STEP_IF_BITS    ? (value & condition->operand) != 0
           : condition->op == STEP_IF_EQUAL ? value == condition->operand
                                            : noise(self) % 4 != 0;
}

static void generate(generator *self, const step *next) {
    while (next->op != STEP_END) {
        const step *current = next;
        next += current->op == STEP_RECORD ? 1 : current->span;
        if (current->op <= STEP_INDEX || current->op == STEP_COUNT) {
            write_low_bytes(self, choose_number(self, current, 8U * current->width),
                            current->width);
        } else if (current->op == STEP_PACKED) {
            uint16_t first = (uint16_t)(noise(self) & (noise(self) % 2 ? 0xFFFF : 0x8000));
            write_u16(&self->out, first);
            write_noise(self, first & 0x8000 ? 2 : 0);
        } else if (current->op == STEP_TEXT || current->op == STEP_WIDE_TEXT) {
            generate_text(self, current->op == STEP_WIDE_TEXT);
        } else if (current->op == STEP_BYTES) {
            write_noise(self, generate_count(self, current));
        } else if (current->op == STEP_BITS) {
            generate_bits(self, current);
        } else if (current->op == STEP_ALIGN) {
            write_low_bytes(self, noise(self) % 2, padding_after(self->out.size));
        } else if (current->op == STEP_LIST) {
            generate_list(self, current);
        } else if (current->op == STEP_SIZED) {
            generate_sized(self, current);
        } else if (current->op >= STEP_IF_BITS && current->op <= STEP_UNLESS_LEFT) {
            next = holds(self, current) ? current + 1 : next;
        }
    }
}

static void generate_message(generator *self, const message_type *type) {
    static uint8_t bytes[ROOM];
    self->out = write_into(bytes, sizeof bytes);
    if (type->envelope != ENVELOPE_NONE) {
        bool is_event = type->envelope == ENVELOPE_EVENT;
        write_u32(&self->out, is_event ? OPCODE_GAME_EVENT : OPCODE_GAME_ACTION);
        write_noise(self, is_event ? 8 : 4);
    }
    write_u32(&self->out, type->opcode);
    generate(self, catalogue_program(test_catalogue(), type));
    cr_assert_not(self->out.failed, "%s", type->name);
}

/* Asserts that the description has every field, once, and notes which were met. */
static void note_fields(const field *found, const field *described, const field *root, bool *met) {
    met[described - root] = true;
    FIELD_EACH (child, found) {
        const field *match = child->name ? field_find(described, child->name) : described + 1;
        if (child->traits & FIELD_HIDDEN) {
            continue;
        }
        if (!match || (child->name && field_find(found, child->name) != child)) {
            cr_assert_fail("%s is not described, or comes twice", child->name);
            return;
        }
        note_fields(child, match, root, met);
    }
}

static const field *first_unmet(const field *described, const bool *met) {
    for (size_t i = 0; i < described->span; i++) {
        if (!met[i]) {
            return described + i;
        }
    }
    return NULL;
}

/* A shorter message may be whole too, where a layout goes by the bytes that are left. */
static void try_truncations(const byte_writer *whole, direction way) {
    for (size_t size = 0; size < whole->size; size++) {
        message cut = test_decode(whole->bytes, size, way);
        if (!cut.problem && cut.used == size) {
            test_round_trip(&cut);
        }
    }
}

static void try_layout(const message_type *type, const field *described) {
    generator self = {.chance = {type->opcode}};
    bool met[DESCRIBED_LIMIT] = {0};
    cr_assert_leq(described->span, DESCRIBED_LIMIT);
    for (int round = 0; round < FEWEST_ROUNDS || first_unmet(described, met); round++) {
        cr_assert_lt(round, MOST_ROUNDS, "%s never had %s", type->name,
                     first_unmet(described, met)->name);
        generate_message(&self, type);
        message decoded = test_decode(self.out.bytes, self.out.size, type->direction);
        cr_assert_eq(decoded.type, type, "%s", type->name);
        test_round_trip(&decoded);
        note_fields(decoded.fields, described, described, met);
        if (round < FEWEST_ROUNDS) {
            try_truncations(&self.out, type->direction);
        }
    }
}

Test(layout_round_trip, every_field_of_every_layout) {
    field_tree description = {0};
    const catalogue *layouts = test_catalogue();
    for (size_t i = 0; i < catalogue_size(layouts); i++) {
        const message_type *type = catalogue_type(layouts, i);
        try_layout(type, catalogue_describe(layouts, type, &description));
    }
    field_tree_free(&description);
}
