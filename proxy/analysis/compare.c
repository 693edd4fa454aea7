#include "proxy/analysis/compare.h"

#include <stdlib.h>

#include "proxy/analysis/session_view.h"
#include "proxy/base/memory.h"
#include "proxy/gamedata/gamedata.h"

struct comparer {
    compare_settings settings;
    atlas maps;
    outlet out;
    id_map sessions;
    failure trouble; /* why the game data cannot be used, until a line has said so */
};

comparer *comparer_create(const compare_settings *settings, event_sink out) {
    comparer *self = memory_new(1, sizeof *self);
    self->settings = *settings;
    self->out = (outlet){.sink = out,
                         .keeps_scores = settings->keeps_scores,
                         .from = settings->from,
                         .to = settings->to};
    atlas *maps = &self->maps;
    maps->switches = settings->switches;
    maps->trace = settings->trace.write ? sweep_trace_create(settings->trace) : NULL;
    maps->files = settings->world;
    maps->bodies = maps->files ? body_kinds_create(gamedata_files(maps->files)) : NULL;
    maps->cache = maps->bodies ? gamedata_new_cache(maps->files, &self->trouble) : NULL;
    return self;
}

static void destroy_view(session_view *view) {
    if (view) {
        session_view_free(view);
        free(view);
    }
}

void comparer_destroy(comparer *self) {
    for (size_t i = 0; i < self->sessions.capacity; i++) {
        destroy_view(self->sessions.slots[i].value);
    }
    id_map_free(&self->sessions);
    id_map_free(&self->maps.complaints);
    body_kinds_destroy(self->maps.bodies);
    if (self->maps.cache) {
        world_cache_destroy(self->maps.cache);
    }
    sweep_trace_destroy(self->maps.trace);
    outlet_free(&self->out);
    free(self);
}

static session_view *open_view(comparer *self, uint32_t session) {
    session_view *view = memory_new(1, sizeof *view);
    session_view_init(view, &self->maps, &self->out, (float)self->settings.run_rate,
                      self->settings.free_run);
    id_map_put(&self->sessions, session, view);
    if (self->trouble.text[0] != '\0') {
        outlet_error(&self->out, 0, self->trouble.text);
        self->trouble.text[0] = '\0';
    }
    return view;
}

static bool is_gap(const event *happened) {
    return event_detail_is(happened, "kind", "gap");
}

void comparer_accept(comparer *self, const event *happened) {
    session_view *view = id_map_get(&self->sessions, happened->session);
    self->out.moment = *happened;
    if (happened->type == EVENT_MESSAGE) {
        session_view_accept(view ? view : open_view(self, happened->session), happened->message);
    } else if (view && event_ends_session(happened)) {
        player_expire(&view->player, INFINITY);
        destroy_view(id_map_remove(&self->sessions, happened->session));
    } else if (view && is_gap(happened) && happened->direction == TO_SERVER) {
        player_lose_packets(&view->player);
    } else if (view && is_gap(happened)) {
        scene_lose_packets(&view->scene);
    }
}

void comparer_finish(comparer *self) {
    self->out.moment.objects = NULL;
    for (size_t i = 0; i < self->sessions.capacity; i++) {
        session_view *view = self->sessions.slots[i].value;
        if (view) {
            self->out.moment.session = (uint32_t)self->sessions.slots[i].key;
            player_expire(&view->player, INFINITY);
        }
    }
}

const scoreboard *comparer_scores(const comparer *self) {
    return &self->out.scores;
}
