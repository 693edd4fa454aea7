#include "proxy/analysis/compare/results/move_tally.h"

#include <math.h>
#include <stdlib.h>

#include "proxy/support/base/json.h"
#include "proxy/support/base/memory.h"

/* Errors are counted in steps, so that captures add up alike in any order. The last step takes all
 * that are larger. */
enum { STEPS = 1801, LINE_WIDTH = 100 };
#define XY_STEP 0.01     /* metres */
#define HEADING_STEP 0.1 /* degrees */

struct move_row {
    uint64_t times, samples, unscored;
    uint64_t xy[STEPS], heading[STEPS];
};

static const char *const names[] = {
    "run-forward",
    "walk-forward",
    "run-backward",
    "walk-backward",
    "run-sidestep-left",
    "walk-sidestep-left",
    "run-sidestep-right",
    "walk-sidestep-right",
    "run-turn-left",
    "walk-turn-left",
    "run-turn-right",
    "walk-turn-right",
    "stop",
    "autorun",
    "run-key",
    "forward+sidestep-left",
    "forward+sidestep-right",
    "forward+turn-left",
    "forward+turn-right",
    "backward+sidestep-left",
    "backward+sidestep-right",
    "backward+turn-left",
    "backward+turn-right",
    "sidestep-left+turn-left",
    "sidestep-left+turn-right",
    "sidestep-right+turn-left",
    "sidestep-right+turn-right",
    "three-keys",
    "mouse-turning",
    "jump-standing",
    "jump-standing-long",
    "jump-running",
    "jump-walking",
    "jump-backward",
    "jump-sideways",
    "jump-turning",
    "stance-unarmed",
    "stance-melee",
    "stance-missile",
    "stance-magic",
    "action-with-keys",
    "server-walk-to",
    "server-turn-to",
};
_Static_assert(COUNT_OF(names) == MOVE_KIND_COUNT, "each move has a name");

static move_row *row_for(move_tally *self, unsigned kind) {
    if (!self->rows[kind]) {
        self->rows[kind] = memory_new(1, sizeof(move_row));
    }
    return self->rows[kind];
}

static size_t step_of(double error, double step) {
    return (size_t)fmin(fabs(error) / step + 0.5, STEPS - 1);
}

void move_tally_begin(move_tally *self, move_set moves) {
    for (unsigned kind = 0; moves >> kind; kind++) {
        if (moves & move_bit(kind)) {
            row_for(self, kind)->times++;
        }
    }
}

void move_tally_add_sample(move_tally *self, move_set moves, float xy, float heading) {
    for (unsigned kind = 0; moves >> kind; kind++) {
        if (moves & move_bit(kind)) {
            move_row *row = row_for(self, kind);
            row->samples++;
            row->xy[step_of(xy, XY_STEP)]++;
            row->heading[step_of(heading, HEADING_STEP)]++;
        }
    }
}

void move_tally_add_unscored(move_tally *self, move_set moves) {
    for (unsigned kind = 0; moves >> kind; kind++) {
        if (moves & move_bit(kind)) {
            row_for(self, kind)->unscored++;
        }
    }
}

void move_tally_merge(move_tally *self, const move_tally *other) {
    for (unsigned kind = 0; kind < MOVE_KIND_COUNT; kind++) {
        const move_row *more = other->rows[kind];
        if (!more) {
            continue;
        }
        move_row *row = row_for(self, kind);
        row->times += more->times;
        row->samples += more->samples;
        row->unscored += more->unscored;
        for (size_t i = 0; i < STEPS; i++) {
            row->xy[i] += more->xy[i];
            row->heading[i] += more->heading[i];
        }
    }
}

/* By nearest rank. */
static double percentile(const uint64_t *counts, uint64_t samples, unsigned percent, double step) {
    size_t index = 0;
    for (uint64_t seen = counts[0]; seen * 100 < samples * percent; seen += counts[++index]) {
    }
    return (double)index * step;
}

static void add_text_row(text *out, const char *name, const move_row *row) {
    text_printf(out, "%-26s %6llu %8llu %8llu", name, (unsigned long long)row->times,
                (unsigned long long)row->samples, (unsigned long long)row->unscored);
    if (row->samples == 0) {
        text_printf(out, " %8s %6s %8s %6s\n", "-", "-", "-", "-");
        return;
    }
    text_printf(out, " %8.2f %6.2f %8.1f %6.1f\n", percentile(row->xy, row->samples, 50, XY_STEP),
                percentile(row->xy, row->samples, 90, XY_STEP),
                percentile(row->heading, row->samples, 50, HEADING_STEP),
                percentile(row->heading, row->samples, 90, HEADING_STEP));
}

static void add_missing(const move_tally *self, text *out) {
    size_t column = LINE_WIDTH;
    text_add(out, "Missing:");
    for (unsigned kind = 0; kind < MOVE_KIND_COUNT; kind++) {
        if (self->rows[kind]) {
            continue;
        }
        if (column + strlen(names[kind]) + 2 > LINE_WIDTH) {
            text_add_char(out, '\n');
            column = 0;
        }
        text_printf(out, "  %s", names[kind]);
        column += strlen(names[kind]) + 2;
    }
    text_add_char(out, '\n');
}

void move_tally_add_text(const move_tally *self, text *out) {
    unsigned made = 0;
    for (unsigned kind = 0; kind < MOVE_KIND_COUNT; kind++) {
        if (self->rows[kind] && made++ == 0) {
            text_printf(out, "%51s %15s %15s\n", "", "XY error, m", "heading, deg");
            text_printf(out, "%-26s %6s %8s %8s %8s %6s %8s %6s\n", "move", "times", "samples",
                        "unscored", "median", "p90", "median", "p90");
        }
        if (self->rows[kind]) {
            add_text_row(out, names[kind], self->rows[kind]);
        }
    }
    text_printf(out, "%s%u of %u moves were made.\n", made > 0 ? "\n" : "", made,
                (unsigned)MOVE_KIND_COUNT);
    if (made < MOVE_KIND_COUNT) {
        add_missing(self, out);
    }
}

static void add_figures(text *out, const char *key, const uint64_t *counts, uint64_t samples,
                        double step) {
    json_open(out, key, '{');
    json_rounded(out, "median", percentile(counts, samples, 50, step), 2);
    json_rounded(out, "p90", percentile(counts, samples, 90, step), 2);
    text_add_char(out, '}');
}

void move_tally_add_jsonl(const move_tally *self, text *out) {
    for (unsigned kind = 0; kind < MOVE_KIND_COUNT; kind++) {
        const move_row *row = self->rows[kind];
        json_open_line(out, "move");
        json_string(out, "move", names[kind]);
        json_bool(out, "missing", !row);
        json_integer(out, "times", row ? (int64_t)row->times : 0);
        json_integer(out, "samples", row ? (int64_t)row->samples : 0);
        json_integer(out, "unscored", row ? (int64_t)row->unscored : 0);
        if (row && row->samples > 0) {
            add_figures(out, "xy", row->xy, row->samples, XY_STEP);
            add_figures(out, "heading", row->heading, row->samples, HEADING_STEP);
        }
        text_add(out, "}\n");
    }
}

void move_tally_free(move_tally *self) {
    for (unsigned kind = 0; kind < MOVE_KIND_COUNT; kind++) {
        free(self->rows[kind]);
    }
    *self = (move_tally){0};
}
