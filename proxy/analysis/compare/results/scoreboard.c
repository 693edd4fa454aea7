#include "proxy/analysis/compare/results/scoreboard.h"

#include <math.h>
#include <stdlib.h>

#include "proxy/support/base/json.h"
#include "proxy/support/base/memory.h"

/* Errors in metres. Starts zeroed. */
typedef struct error_sample {
    float *kept;
    size_t count, capacity;
    uint64_t seen;
    unsigned thinned; /* one in 2 to this power is kept */
    float worst;
} error_sample;

struct score_row {
    score_key key;
    char *name;
    error_sample all, moving;
    uint64_t unscored[UNSCORED_REASON_COUNT];
};

const char *unscored_reason_name(unscored_reason reason) {
    static const char *const names[UNSCORED_REASON_COUNT] = {
        [SCORED] = "",
        [UNSCORED_FIRST_REPORT] = "first-report",
        [UNSCORED_MOTION_UNKNOWN] = "motion-unknown",
        [UNSCORED_RUN_RATE_UNKNOWN] = "run-rate-unknown",
        [UNSCORED_SPEED_UNKNOWN] = "speed-unknown",
        [UNSCORED_SERVER_CONTROL] = "server-control",
        [UNSCORED_TELEPORT] = "teleport",
        [UNSCORED_FORCED] = "forced",
        [UNSCORED_STALE_SEQUENCE] = "stale-sequence",
        [UNSCORED_MOUSE_TURNING] = "mouse-turning",
        [UNSCORED_FALLING] = "falling",
        [UNSCORED_STICKY] = "sticky",
        [UNSCORED_LOST_PACKETS] = "lost-packets",
        [UNSCORED_LONG_GAP] = "long-gap",
        [UNSCORED_BAD_VALUE] = "bad-value",
    };
    return names[reason];
}

static void keep_error(error_sample *errors, float error) {
    errors->worst = fmaxf(errors->worst, error);
    if (errors->seen++ % ((uint64_t)1 << errors->thinned) != 0) {
        return;
    }
    if (errors->count == SCOREBOARD_EXACT_SAMPLES) {
        errors->count /= 2;
        errors->thinned++;
        for (size_t i = 0; i < errors->count; i++) {
            errors->kept[i] = errors->kept[2 * i];
        }
    }
    errors->kept = memory_grow(errors->kept, &errors->capacity, errors->count + 1, sizeof(float));
    errors->kept[errors->count++] = error;
}

static int compare_floats(const void *a, const void *b) {
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

typedef struct error_figures {
    double median, p90, worst;
} error_figures;

/* There must be some. The 90th percentile is by nearest rank. */
static error_figures figures_of(const error_sample *errors) {
    size_t count = errors->count;
    float *sorted = memory_copy(errors->kept, count * sizeof *sorted);
    qsort(sorted, count, sizeof *sorted, compare_floats);
    error_figures figures = {(sorted[(count - 1) / 2] + sorted[count / 2]) / 2.0,
                             sorted[(count * 9 + 9) / 10 - 1], errors->worst};
    free(sorted);
    return figures;
}

static uint64_t packed(score_key key) {
    return (uint64_t)key.session << 33 | (uint64_t)key.by_server << 32 | key.object;
}

static score_row *row_for(scoreboard *self, score_key key, const char *name) {
    score_row *row = id_map_get(&self->by_key, packed(key));
    if (!row && self->count >= SCOREBOARD_MOST_ROWS) {
        key = (score_key){.by_server = true};
        name = "all others";
        row = id_map_get(&self->by_key, packed(key));
    }
    if (!row) {
        row = memory_new(1, sizeof *row);
        row->key = key;
        self->rows = memory_grow(self->rows, &self->capacity, self->count + 1, sizeof(score_row *));
        self->rows[self->count++] = row;
        id_map_put(&self->by_key, packed(key), row);
    }
    if (name && !row->name) {
        row->name = memory_copy_string(name);
    }
    return row;
}

void scoreboard_add_sample(scoreboard *self, score_key key, const char *name, float error,
                           bool is_moving) {
    score_row *row = row_for(self, key, name);
    keep_error(&row->all, error);
    if (is_moving) {
        keep_error(&row->moving, error);
    }
}

void scoreboard_add_unscored(scoreboard *self, score_key key, const char *name,
                             unscored_reason reason) {
    row_for(self, key, name)->unscored[reason]++;
}

void scoreboard_name_player(scoreboard *self, uint32_t session, uint32_t player) {
    score_key named = {session, player, false};
    id_map_put(&self->players, packed(named), self);
    if (id_map_get(&self->by_key, packed(named))) {
        return;
    }
    score_row *row = id_map_remove(&self->by_key, packed((score_key){.session = session}));
    if (row) {
        row->key = named;
        id_map_put(&self->by_key, packed(named), row);
    }
}

bool scoreboard_is_player(const scoreboard *self, uint32_t session, uint32_t object) {
    return id_map_get(&self->players, packed((score_key){session, object, false})) != NULL;
}

static const char *source_of(const score_row *row) {
    return row->key.by_server ? "server" : "client";
}

static void add_columns(text *out, const error_sample *errors) {
    text_printf(out, " %7llu", (unsigned long long)errors->seen);
    if (errors->count == 0) {
        text_printf(out, " %7s %7s %7s", "-", "-", "-");
        return;
    }
    error_figures figures = figures_of(errors);
    text_printf(out, " %7.3f %7.3f %7.3f", figures.median, figures.p90, figures.worst);
}

static void add_text_row(text *out, const score_row *row) {
    text_printf(out, "%7u  0x%08X  %s", (unsigned)row->key.session, (unsigned)row->key.object,
                source_of(row));
    add_columns(out, &row->all);
    add_columns(out, &row->moving);
    const char *separator = "  ";
    for (unscored_reason reason = SCORED; reason < UNSCORED_REASON_COUNT; reason++) {
        if (row->unscored[reason] > 0) {
            text_printf(out, "%s%s %llu", separator, unscored_reason_name(reason),
                        (unsigned long long)row->unscored[reason]);
            separator = ", ";
        }
    }
    if (row->name) {
        text_add(out, "  ");
        json_quote(out, row->name, strlen(row->name));
    }
    text_add_char(out, '\n');
}

void scoreboard_add_text(const scoreboard *self, text *out) {
    if (self->count == 0) {
        text_printf(out, "No positions were reported%s.\n",
                    self->is_of_a_span ? " within --from and --to" : "");
    } else {
        text_printf(out, "%28s%-32s%s\n", "", "XY error in metres", "while moving");
        text_add(out, "session  object      source samples  median     p90   worst"
                      " samples  median     p90   worst  unscored\n");
    }
    for (size_t i = 0; i < self->count; i++) {
        add_text_row(out, self->rows[i]);
    }
    if (self->has_game_data && self->off_the_map > 0) {
        text_printf(out, "predicted without game data, for want of a cell or a floor there: %llu\n",
                    (unsigned long long)self->off_the_map);
    }
}

static void add_members(text *out, const error_sample *errors) {
    json_integer(out, "samples", (int64_t)errors->seen);
    if (errors->count > 0) {
        error_figures figures = figures_of(errors);
        json_rounded(out, "median", figures.median, 4);
        json_rounded(out, "p90", figures.p90, 4);
        json_rounded(out, "worst", figures.worst, 4);
    }
}

static void add_json_row(text *out, const char *file, const score_row *row) {
    json_open_line(out, "score");
    if (file) {
        json_string(out, "file", file);
    }
    json_integer(out, "session", row->key.session);
    json_id(out, "object", row->key.object);
    if (row->name) {
        json_string(out, "name", row->name);
    }
    json_string(out, "source", source_of(row));
    add_members(out, &row->all);
    json_open(out, "moving", '{');
    add_members(out, &row->moving);
    text_add_char(out, '}');
    json_open(out, "unscored", '{');
    for (unscored_reason reason = SCORED; reason < UNSCORED_REASON_COUNT; reason++) {
        if (row->unscored[reason] > 0) {
            json_integer(out, unscored_reason_name(reason), (int64_t)row->unscored[reason]);
        }
    }
    text_add(out, "}}\n");
}

void scoreboard_add_jsonl(const scoreboard *self, const char *file, text *out) {
    for (size_t i = 0; i < self->count; i++) {
        add_json_row(out, file, self->rows[i]);
    }
}

void scoreboard_free(scoreboard *self) {
    for (size_t i = 0; i < self->count; i++) {
        free(self->rows[i]->name);
        free(self->rows[i]->all.kept);
        free(self->rows[i]->moving.kept);
        free(self->rows[i]);
    }
    free(self->rows);
    id_map_free(&self->by_key);
    id_map_free(&self->players);
    move_tally_free(&self->moves);
    *self = (scoreboard){0};
}
