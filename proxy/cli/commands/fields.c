#include "proxy/cli/command.h"
#include "proxy/cli/standard_output.h"
#include "proxy/events/filter/vocabulary.h"
#include "proxy/events/timeline/event.h"
#include "proxy/support/base/json.h"
#include "proxy/support/base/nearest.h"

enum { NAMES_SHOWN = 6 }; /* of an enum's, in text without -v */

typedef struct lister {
    text out;
    bool as_json;
    bool verbose;
    const char *message; /* whose keys are being listed, or NULL */
} lister;

static const char *kind_name(const field *example) {
    static const char *const names[] = {
        [FIELD_RECORD] = "record",    [FIELD_LIST] = "list",      [FIELD_BOOL] = "boolean",
        [FIELD_UNSIGNED] = "integer", [FIELD_SIGNED] = "integer", [FIELD_HEX] = "hex",
        [FIELD_ENUM] = "name",        [FIELD_F32] = "number",     [FIELD_F64] = "number",
        [FIELD_ROUNDED] = "number",   [FIELD_CP1252] = "text",    [FIELD_UTF16] = "text",
        [FIELD_UTF8] = "text",        [FIELD_BYTES] = "bytes"};
    return example->kind == FIELD_HEX && example->names ? "flags" : names[example->kind];
}

static void add_key_json(lister *self, const char *key, const field *example) {
    json_open_line(&self->out, "key");
    if (self->message) {
        json_string(&self->out, "message", self->message);
    }
    json_string(&self->out, "key", key);
    json_string(&self->out, "kind", kind_name(example));
    if (example->names) {
        json_open(&self->out, "names", '[');
        for (size_t i = 0; i < example->names->count; i++) {
            json_string(&self->out, NULL, example->names->entries[i].name);
        }
        text_add_char(&self->out, ']');
    }
    text_add(&self->out, "}\n");
}

static void add_key(void *context, const char *key, const field *example) {
    lister *self = context;
    if (self->as_json) {
        add_key_json(self, key, example);
        return;
    }
    size_t count = example->names ? example->names->count : 0;
    size_t shown = self->verbose || count <= NAMES_SHOWN ? count : NAMES_SHOWN;
    text_printf(&self->out, "  %-42s %-*s", key, count ? 7 : 0, kind_name(example));
    for (size_t i = 0; i < shown; i++) {
        text_printf(&self->out, " %s", example->names->entries[i].name);
    }
    if (shown < count) {
        text_printf(&self->out, " and %zu more", count - shown);
    }
    text_add_char(&self->out, '\n');
}

static void add_type(lister *self, const message_type *type) {
    const char *carrier = envelope_name(type->envelope);
    const char *way =
        type->direction == DIRECTION_UNKNOWN ? "both" : direction_name(type->direction);
    if (!self->as_json) {
        text_printf(&self->out, "%-44s 0x%04X  %s%s%s\n", type->name, (unsigned)type->opcode, way,
                    carrier ? "  " : "", carrier ? carrier : "");
        return;
    }
    json_open_line(&self->out, "layout");
    json_string(&self->out, "name", type->name);
    json_field(&self->out, "opcode",
               &(field){.kind = FIELD_HEX, .digits = 4, .value.u = type->opcode});
    json_string(&self->out, "dir", way);
    if (carrier) {
        json_string(&self->out, "envelope", carrier);
    }
    text_add(&self->out, "}\n");
}

static void list_everything(lister *self, const catalogue *layouts) {
    text_add(&self->out,
             self->as_json ? "" : "Keys of any event, and of lines that are not messages:\n");
    vocabulary_each_general_key(layouts, add_key, self);
    text_add(&self->out,
             self->as_json ? "" : "\nMessages; `acscope fields MESSAGE` lists one's keys:\n");
    for (size_t i = 0; i < catalogue_size(layouts); i++) {
        add_type(self, catalogue_type(layouts, i));
    }
}

/* `wanted` is a name in any letter case, or an opcode. */
static bool list_message(lister *self, const catalogue *layouts, const char *wanted, failure *why) {
    nearest search = {.word = wanted};
    double opcode = -1;
    number_parse(wanted, &opcode);
    for (size_t i = 0; i < catalogue_size(layouts); i++) {
        const message_type *type = catalogue_type(layouts, i);
        if (type->opcode == opcode ||
            compare_ignoring_case(type->name, strlen(type->name), wanted, strlen(wanted)) == 0) {
            self->message = type->name;
            add_type(self, type);
            vocabulary_each_message_key(layouts, type, add_key, self);
        }
        nearest_offer(&search, type->name);
    }
    return self->message || fail(why, "there is no message \"%s\"; %s%s%s", wanted,
                                 search.best ? "did you mean " : "`acscope fields` lists them",
                                 search.best ? search.best : "", search.best ? "?" : "");
}

static int run(const arguments *given, failure *why) {
    lister self = {.as_json = strcmp(arguments_text(given, "format", "text"), "jsonl") == 0,
                   .verbose = arguments_has(given, "verbose")};
    catalogue *layouts = catalogue_create();
    bool listed = true;
    if (arguments_count(given) == 0) {
        list_everything(&self, layouts);
    } else {
        listed = list_message(&self, layouts, arguments_operand(given, 0), why);
    }
    standard_output_take(&self.out);
    catalogue_destroy(layouts);
    return listed ? EXIT_DONE : EXIT_TROUBLE;
}

static const option options[] = {
    {"format", "text|jsonl", "how the list is printed", 0},
    {"verbose", NULL, "give every name that a value can take", 'v'},
    {0},
};

const command command_fields = {
    .name = "fields",
    .summary = "list the keys that --filter and --fields take",
    .operands = "[MESSAGE]",
    .most_operands = 1,
    .description = "MESSAGE is a name or an opcode. Without one, this lists the keys that any "
                   "event has, and every message.",
    .example = "acscope fields MoveToState",
    .options = {options},
    .run = run,
};
