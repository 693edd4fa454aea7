#include "proxy/analysis/compare/player/player.h"

#include "proxy/analysis/compare/player/keys.h"

void player_init(player *self, scene *objects, float run_rate, bool runs_free) {
    *self = (player){
        .rate = {.source = run_rate > 0.0F ? RATE_FROM_USER : RATE_UNKNOWN, .value = run_rate}};
    body_def def;
    self->has_known_gait = scene_describe_body(objects, 0, &def);
    def.run_rate = run_rate_value(&self->rate);
    follower_init(&self->follower, objects, 0, &def, runs_free);
    self->follower.predictor.is_own = true;
}

void player_become(player *self, uint32_t id) {
    line_writer *out = follower_lines(&self->follower);
    if (self->follower.id == 0) {
        scoreboard_name_player(&out->scores, out->moment.login, id);
        scene_remove(self->follower.scene, 0);
    }
    body_def def;
    self->follower.id = id;
    self->has_known_gait = scene_describe_body(self->follower.scene, id, &def);
    def.scale = self->has_known_gait ? def.scale : 1.0F; /* every heritage runs as a human does */
    follower_reshape(&self->follower, &def);
}

void player_set_server(player *self, server_kind kind) {
    /* Most recordings of a server that computes are of retail, which has the leash. */
    self->follower.predictor.leash.trust += kind == SERVER_COMPUTES && !player_is_computed(self);
    self->server = kind;
}

void player_extend_way(player *self) {
    if (player_is_computed(self)) {
        server_view_extend(&self->view, &self->follower.predictor, follower_now(&self->follower));
    }
}

void player_lose_packets(player *self) {
    self->lost_packets = true;
    self->lost_keys = true;
}

void player_hand_over(player *self) {
    self->control.is_active = self->control.has_moved = self->control.is_blind = true;
    self->control.is_idle = false;
}

void player_expire(player *self, double time) {
    keys_leave_portal(self);
    follower_expire(&self->follower, time);
}
