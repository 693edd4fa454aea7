#include <errno.h>

#include "proxy/analysis/compare/results/sweep_trace.h"
#include "proxy/cli/command.h"
#include "proxy/game/script/pose_line.h"
#include "proxy/game/script/script_world.h"
#include "proxy/support/base/json.h"

enum { OUTPUT_BATCH = 1 << 16 }; /* bytes */

typedef struct prediction {
    script source;
    script_world game;
    sweep_trace *trace; /* or NULL */
    script_player player;
    text out;
} prediction;

static bool is_chosen(const arguments *given, const char *name, const char *choice) {
    return strcmp(arguments_text(given, name, ""), choice) == 0;
}

static bool start(prediction *self, const arguments *given, failure *why) {
    body_def def;
    if (!script_world_open(&self->game, arguments_text(given, "dat", NULL), why) ||
        !script_world_describe_body(&self->game, self->source.model, &def, why) ||
        !script_world_check_cell(&self->game, self->source.start.cell, why)) {
        return false;
    }
    def.rules = is_chosen(given, "rules", "ace") ? BODY_RULES_ACE : BODY_RULES_RETAIL;
    body_surroundings around = {
        .world = self->game.world,
        .switches.no_sweep = arguments_has(given, "no-sweep"),
        .switches.no_step_down = arguments_has(given, "no-step-down"),
        .switches.no_edge_slide = arguments_has(given, "no-edge-slide"),
    };
    if (!script_player_start(&self->player, &self->source, def, around, why)) {
        return script_world_check(&self->game, why) &&
               fail(why, "%s: %s", arguments_operand(given, 0), why->text);
    }
    if (arguments_has(given, "trace")) {
        self->trace = sweep_trace_create(text_sink(&self->out));
        self->player.around.observer = sweep_trace_observer(self->trace);
    }
    return true;
}

static bool flush(text *out, failure *why) {
    bool is_written = out->size == 0 || fwrite(out->bytes, 1, out->size, stdout) == out->size;
    out->size = 0;
    return (is_written && fflush(stdout) == 0) ||
           fail(why, "cannot write to stdout: %s", strerror(errno));
}

/* A sweep is labelled with the tick that it leads to. */
static bool play_tick(prediction *self) {
    if (self->trace != NULL) {
        text *label = sweep_trace_relabel(self->trace);
        json_integer(label, "k", self->player.tick + 1);
        json_rounded(label, "t", (self->player.tick + 1) * self->source.tick, 7);
    }
    return script_player_step(&self->player);
}

static bool play(prediction *self, bool as_table, failure *why) {
    if (as_table) {
        pose_line_add_titles(&self->out);
    }
    while (script_world_check(&self->game, why) && play_tick(self)) {
        (as_table ? pose_line_add_row : pose_line_add_json)(&self->out, &self->player);
        if (self->out.size >= OUTPUT_BATCH && !flush(&self->out, why)) {
            return false;
        }
    }
    return flush(&self->out, why) && script_world_check(&self->game, why);
}

static void warn_of_unused_parts(const script *source, const char *path) {
    script_voice_doubts(source);
    if (source->input_count > 0 && source->inputs[source->input_count - 1].tick >= source->ticks) {
        notice("%s: inputs from tick %u on are not played; raise \"ticks\"",
               strcmp(path, "-") == 0 ? "stdin" : path, (unsigned)source->ticks);
    }
}

static int run(const arguments *given, failure *why) {
    prediction self = {0};
    const char *path = arguments_operand(given, 0);
    if (!script_load(&self.source, path, why)) {
        return EXIT_TROUBLE;
    }
    warn_of_unused_parts(&self.source, path);
    bool is_done = start(&self, given, why) && play(&self, is_chosen(given, "format", "text"), why);
    text_free(&self.out);
    sweep_trace_destroy(self.trace);
    script_world_close(&self.game);
    script_free(&self.source);
    return is_done ? EXIT_DONE : EXIT_TROUBLE;
}

static const option options[] = {
    {"dat", "DIR", "move through these game files' world, with their gait", 0},
    {"format", "text|jsonl", "a table, or trajectory lines (the default)", 0},
    {"trace", NULL, "add a JSON line for each collision sweep", 0},
    {"no-sweep", NULL, "let nothing block or deflect the body", 0},
    {"no-step-down", NULL, "do not follow ground that drops away", 0},
    {"no-edge-slide", NULL, "walk off ledges instead of sliding along them", 0},
    {"rules", "retail|ace", "whose physics to follow where they differ (default: retail)", 0},
    {0},
};

const command command_predict = {
    .name = "predict",
    .summary = "run the physics alone: timed inputs in, a pose for each tick out",
    .operands = "SCRIPT",
    .fewest_operands = 1,
    .most_operands = 1,
    .description =
        "SCRIPT is JSON Lines, or - for stdin: an optional header such as {\"run_skill\":200}, and "
        "then inputs such as {\"t\":0,\"raw\":{\"hold\":\"Run\",\"forward\":\"WalkForward\"}} and "
        "{\"t\":1,\"jump\":0.5}. Without --dat the ground is level and the gait is the built-in "
        "human's.",
    .example = "acscope predict run.jsonl --format text\n"
               "acscope predict stairs.jsonl --dat ~/ac --trace",
    .options = {options},
    .run = run,
};
