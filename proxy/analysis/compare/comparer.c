#include "proxy/analysis/compare/comparer.h"

#include <stdlib.h>

#include "proxy/analysis/compare/compared_session.h"
#include "proxy/analysis/compare/transport/transport_judge.h"
#include "proxy/game/gamedata/gamedata.h"
#include "proxy/support/base/memory.h"

struct comparer {
    compare_settings settings;
    scene_data data;
    line_writer out;
    id_map sessions; /* by login */
    id_map players;  /* the same, by the id of their player */
    transport_judge transport;
    failure trouble; /* why the game data cannot be used, until a line has said so */
};

static void write_sweep(void *context, const char *line, size_t size) {
    const comparer *self = context;
    if (line_writer_is_in_span(&self->out)) {
        self->settings.trace.write(self->settings.trace.context, line, size);
    }
}

comparer *comparer_create(const compare_settings *settings, event_sink out) {
    comparer *self = memory_new(1, sizeof *self);
    self->settings = *settings;
    self->out = (line_writer){.sink = out,
                              .keeps_scores = settings->keeps_scores,
                              .omits_samples = settings->omits_samples,
                              .from = settings->from,
                              .to = settings->to};
    self->out.scores.has_game_data = settings->world != NULL;
    self->out.scores.is_of_a_span = settings->from != 0 || settings->to != 0;
    scene_data *data = &self->data;
    data->switches = settings->switches;
    data->trace = settings->trace.write ? sweep_trace_create((byte_sink){write_sweep, self}) : NULL;
    if (settings->watcher) {
        data->trace = data->trace ? data->trace : sweep_trace_create((byte_sink){0});
        sweep_trace_pass_on(data->trace, settings->watcher);
    }
    data->files = settings->world;
    data->bodies = data->files ? body_kinds_create(gamedata_files(data->files)) : NULL;
    data->cache = data->bodies ? gamedata_new_cache(data->files, &self->trouble) : NULL;
    return self;
}

static void destroy_compared(compared_session *compared) {
    if (compared) {
        compared_session_free(compared);
        free(compared);
    }
}

void comparer_destroy(comparer *self) {
    for (size_t i = 0; i < self->sessions.capacity; i++) {
        destroy_compared(self->sessions.slots[i].value);
    }
    id_map_free(&self->sessions);
    id_map_free(&self->players);
    id_map_free(&self->data.complaints);
    body_kinds_destroy(self->data.bodies);
    if (self->data.cache) {
        world_cache_destroy(self->data.cache);
    }
    sweep_trace_destroy(self->data.trace);
    line_writer_free(&self->out);
    free(self);
}

static compared_session *open_compared(comparer *self, uint32_t session) {
    compared_session *compared = memory_new(1, sizeof *compared);
    compared_session_init(compared, &self->data, &self->out, &self->players,
                          (float)self->settings.run_rate, self->settings.free_run);
    id_map_put(&self->sessions, session, compared);
    if (self->trouble.text[0] != '\0') {
        line_writer_add_error(&self->out, 0, self->trouble.text);
        self->trouble.text[0] = '\0';
    }
    return compared;
}

void comparer_accept(comparer *self, const event *happened) {
    compared_session *compared = id_map_get(&self->sessions, happened->login);
    self->out.moment = *happened;
    transport_judge_accept(&self->transport, &self->out);
    if (!compared && happened->type == EVENT_MESSAGE) {
        compared = open_compared(self, happened->login);
    }
    if (compared && event_ends_session(happened)) {
        compared_session_finish(compared);
        destroy_compared(id_map_remove(&self->sessions, happened->login));
    } else if (compared) {
        compared_session_accept(compared, happened);
    }
}

void comparer_finish(comparer *self) {
    self->out.moment.objects = NULL;
    self->out.moment.link = NULL;
    transport_judge_finish(&self->transport, &self->out);
    for (size_t i = 0; i < self->sessions.capacity; i++) {
        compared_session *compared = self->sessions.slots[i].value;
        if (compared) {
            self->out.moment.session = self->out.moment.login =
                (uint32_t)self->sessions.slots[i].key;
            compared_session_finish(compared);
        }
    }
}

const verdict *comparer_verdict(const comparer *self) {
    return &self->out.verdict;
}

const scoreboard *comparer_scores(const comparer *self) {
    return &self->out.scores;
}
