#include "physics/body/kinds.h"
#include "proxy/cli/command.h"
#include "proxy/game/gamedata/check.h"
#include "proxy/game/gamedata/describe.h"
#include "proxy/game/gamedata/geometry.h"
#include "proxy/support/base/json.h"
#include "proxy/support/base/memory.h"
#include "proxy/support/files/output_file.h"

#include <stdlib.h>

typedef struct printer {
    const gamedata *files;
    output_file *file;
    bool as_json;
    text line;
} printer;

static void end_line(printer *self) {
    text_add(&self->line, self->as_json ? "}\n" : "\n");
    output_file_write(self->file, self->line.bytes, self->line.size);
    self->line.size = 0;
}

static void print_problem(void *context, check_trouble trouble, const dat_error *error) {
    printer *self = context;
    if (self->as_json) {
        json_open_line(&self->line, "problem");
        json_string(&self->line, "problem", check_trouble_name(trouble));
        json_string(&self->line, "file", gamedata_path(self->files, error->file));
        if (error->record != 0) {
            json_string(&self->line, "kind",
                        dat_kind_name(dat_kind_of(error->file, error->record)));
            json_id(&self->line, "record", error->record);
        }
        json_string(&self->line, "cause", error->cause);
    } else {
        failure words;
        gamedata_explain(self->files, error, &words);
        text_add(&self->line, words.text);
    }
    end_line(self);
}

static void json_tally(text *out, check_tally tally) {
    json_integer(out, "records", (int64_t)tally.records);
    json_integer(out, "read", (int64_t)tally.read);
    json_integer(out, "bytes", (int64_t)tally.bytes);
}

static void print_tally(printer *self, const char *kind, check_tally tally) {
    if (self->as_json) {
        json_open_line(&self->line, "records");
        json_string(&self->line, "kind", kind);
        json_tally(&self->line, tally);
    } else {
        text_printf(&self->line, "%-15s %9llu %9llu %12llu", kind,
                    (unsigned long long)tally.records, (unsigned long long)tally.read,
                    (unsigned long long)tally.bytes);
    }
    end_line(self);
}

static void print_totals(printer *self, const check_totals *totals) {
    if (!self->as_json) {
        text_printf(&self->line, "%-15s %9s %9s %12s", "kind", "records", "read", "bytes");
        end_line(self);
    }
    check_tally all = {0};
    for (int kind = 0; kind < DAT_KIND_COUNT; kind++) {
        print_tally(self, dat_kind_name((dat_kind)kind), totals->kinds[kind]);
        all.records += totals->kinds[kind].records;
        all.read += totals->kinds[kind].read;
        all.bytes += totals->kinds[kind].bytes;
    }
    if (self->as_json) {
        json_open_line(&self->line, "summary");
        json_tally(&self->line, all);
        json_integer(&self->line, "problems", (int64_t)totals->problems);
    } else {
        text_printf(&self->line, "%llu of %llu records read to their last byte; %llu problem%s",
                    (unsigned long long)all.read, (unsigned long long)all.records,
                    (unsigned long long)totals->problems, totals->problems == 1 ? "" : "s");
    }
    end_line(self);
}

static output_file *open_output(const arguments *given, failure *why) {
    return output_file_create(arguments_text(given, "output", "-"), arguments_has(given, "force"),
                              why);
}

static int check(const arguments *given, const gamedata *files, failure *why) {
    const char *format = arguments_text(given, "format", "text");
    if (strcmp(format, "obj") == 0) {
        fail(why, "world check prints text or jsonl; obj is for world dump");
        return EXIT_TROUBLE;
    }
    printer self = {files, open_output(given, why), strcmp(format, "text") != 0, {0}};
    if (self.file == NULL) {
        return EXIT_TROUBLE;
    }
    const check_totals totals = gamedata_check(gamedata_files(files), print_problem, &self);
    print_totals(&self, &totals);
    text_free(&self.line);
    if (!output_file_close(self.file, why)) {
        return EXIT_TROUBLE;
    }
    if (totals.problems > 0) {
        fail(why, "%s: not every record could be read", arguments_text(given, "dat", ""));
    }
    return totals.problems > 0 ? EXIT_TROUBLE : EXIT_DONE;
}

/* Returns how many digits there are, or 0 if it is no id. */
static size_t parse_hex(const char *word, uint32_t *id) {
    const char *digits = word[0] == '0' && (word[1] == 'x' || word[1] == 'X') ? word + 2 : word;
    const size_t length = strspn(digits, "0123456789abcdefABCDEF");
    *id = (uint32_t)strtoul(digits, NULL, 16);
    return digits[length] == '\0' && length <= 8 ? length : 0;
}

/* Four digits name a landblock, as do eight that end in 0000, FFFE or FFFF. */
static bool parse_place(const char *word, uint32_t *id, failure *why) {
    const size_t length = parse_hex(word, id);
    if (length == 0) {
        return fail(why, "\"%s\" is not a cell, such as 0xA9B40019, or a landblock, such as 0xA9B4",
                    word);
    }
    *id <<= length <= 4 ? 16 : 0;
    if (cell_index(*id) == 0 || cell_index(*id) == DAT_LANDBLOCK_INFO_SUFFIX) {
        *id |= DAT_LANDBLOCK_SUFFIX;
    }
    return true;
}

static bool wants_obj(const arguments *given) {
    const char *path = arguments_text(given, "output", "");
    const char *extension = strrchr(path, '.');
    const bool named_obj =
        extension != NULL && (strcmp(extension, ".obj") == 0 || strcmp(extension, ".OBJ") == 0);
    return strcmp(arguments_text(given, "format", named_obj ? "obj" : "json"), "obj") == 0;
}

static bool read_place(const arguments *given, position *place, failure *why) {
    float parts[3];
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        double number = 0;
        if (!number_parse(arguments_operand(given, 2 + i), &number) ||
            !(fabs(number) <= PHYSICS_FARTHEST)) {
            return fail(why, "\"%s\" is not a coordinate in metres, such as 94.005",
                        arguments_operand(given, 2 + i));
        }
        parts[i] = (float)number;
    }
    *place = position_make(CELL_NONE, (vec3){parts[0], parts[1], parts[2]}, 0.0F);
    return parse_place(arguments_operand(given, 1), &place->cell, why);
}

static bool describe_at(const arguments *given, const gamedata *files, world_map *world, text *out,
                        failure *why) {
    position place = {0};
    body_def human = body_human_def();
    body_kinds *kinds = body_kinds_create(gamedata_files(files));
    if (kinds != NULL) {
        body_kinds_describe(kinds, (body_model){0}, &human, &(dat_error){0});
        body_kinds_destroy(kinds);
    }
    dat_error error;
    return read_place(given, &place, why) &&
           (describe_place(world, &human.mover, place, out, &error) ||
            gamedata_explain(files, &error, why));
}

static bool show(const arguments *given, const gamedata *files, world_map *world, text *out,
                 failure *why) {
    uint32_t id = 0;
    const char *word = arguments_operand(given, 1);
    const dat_kind kind =
        parse_hex(word, &id) > 0 ? dat_kind_of(DAT_FILE_PORTAL, id) : DAT_KIND_COUNT;
    if (kind != DAT_KIND_SETUP && kind != DAT_KIND_GFX_OBJECT) {
        return fail(why,
                    "\"%s\" is not a Setup, such as 0x02000001, or a GfxObj, such as 0x01000001",
                    word);
    }
    dat_error error;
    return describe_model(world_files(world), id, out, &error) ||
           gamedata_explain(files, &error, why);
}

static bool dump(const arguments *given, const gamedata *files, world_map *world, text *out,
                 failure *why) {
    const bool as_obj = wants_obj(given);
    uint32_t id = 0;
    dat_error error;
    if (!parse_place(arguments_operand(given, 1), &id, why)) {
        return false;
    }
    if (!(as_obj ? geometry_write_obj : geometry_write_json)(world, id, out, &error)) {
        return gamedata_explain(files, &error, why);
    }
    text_add(out, as_obj ? "" : "\n");
    return true;
}

typedef struct action {
    const char *name;
    size_t operand_count;
    const char *usage;
    /* NULL for check, which must not need a world. */
    bool (*write)(const arguments *given, const gamedata *files, world_map *world, text *out,
                  failure *why);
} action;

static const action actions[] = {
    {"check", 0, "takes no operand; name the folder with --dat", NULL},
    {"dump", 1, "needs a cell or a landblock, such as 0xA9B4", dump},
    {"show", 1, "needs a Setup or a GfxObj, such as 0x02000001", show},
    {"at", 4, "needs a cell and a point, such as 0xA9B40019 84 7.1 94", describe_at},
};

static int write_out(const action *chosen, const arguments *given, const gamedata *files,
                     failure *why) {
    gamedata_world place;
    if (!gamedata_world_open(&place, files, why)) {
        return EXIT_TROUBLE;
    }
    text out = {0};
    output_file *file =
        chosen->write(given, files, place.world, &out, why) ? open_output(given, why) : NULL;
    if (file != NULL && world_damage(place.world) != NULL) {
        failure warning;
        gamedata_explain(files, world_damage(place.world), &warning);
        notice("%s; it is left out", warning.text);
    }
    if (file != NULL) {
        output_file_write(file, out.bytes, out.size);
    }
    text_free(&out);
    gamedata_world_close(&place);
    return file != NULL && output_file_close(file, why) ? EXIT_DONE : EXIT_TROUBLE;
}

static bool is_usable(const action *chosen, const arguments *given, failure *why) {
    if (arguments_count(given) != 1 + chosen->operand_count) {
        return fail(why, "world %s %s", chosen->name, chosen->usage);
    }
    if (chosen->write != NULL && chosen->write != dump &&
        strcmp(arguments_text(given, "format", "text"), "text") != 0) {
        return fail(why, "world %s prints only text; world dump writes JSON", chosen->name);
    }
    return arguments_has(given, "dat") ||
           fail(why, "world %s needs --dat DIR, the folder of the game's DAT files", chosen->name);
}

static int run(const arguments *given, failure *why) {
    const action *chosen = actions;
    while (strcmp(chosen->name, arguments_operand(given, 0)) != 0) {
        if (++chosen == actions + COUNT_OF(actions)) {
            fail(why,
                 "world takes \"dump CELL\", \"show ID\", \"at CELL X Y Z\" or \"check\", not "
                 "\"%s\"",
                 arguments_operand(given, 0));
            return EXIT_TROUBLE;
        }
    }
    gamedata *files =
        is_usable(chosen, given, why) ? gamedata_map(arguments_text(given, "dat", ""), why) : NULL;
    if (files == NULL) {
        return EXIT_TROUBLE;
    }
    const int status =
        chosen->write != NULL ? write_out(chosen, given, files, why) : check(given, files, why);
    gamedata_close(files);
    return status;
}

static const option options[] = {
    {"dat", "DIR", "the folder with client_portal.dat and client_cell_1.dat", 0},
    {"format", "text|jsonl|json|obj", "check prints text or jsonl; dump writes json or obj", 0},
    {"output", "FILE", "write to a file; a name that ends in .obj chooses that format", 'o'},
    {"force", NULL, "overwrite the file", 0},
    {0},
};

const command command_world = {
    .name = "world",
    .summary = "say what collides in the game's DAT files, or check that they can be read",
    .operands = "dump CELL | show ID | at CELL X Y Z | check",
    .fewest_operands = 1,
    .most_operands = 5,
    .description =
        "dump writes the collision geometry of a cell (0xA9B40019) or a landblock (0xA9B4), with "
        "walkable faces marked. show lists the parts of a Setup or GfxObj, and which of them "
        "collide. at says what is at a point, and whether it can be walked on. check reads every "
        "record that physics uses, and names each that "
        "is damaged, missing or not read to its last byte; it exits with 2 if there is one.",
    .example = "acscope world check --dat game\n"
               "acscope world at 0xA9B40019 84 7.1 94 --dat game\n"
               "acscope world dump 0xA9B4 --dat game --format obj",
    .options = {options},
    .run = run,
};
