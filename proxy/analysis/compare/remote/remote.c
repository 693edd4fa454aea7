#include "proxy/analysis/compare/remote/parts.h"

void remote_init(remote *self, scene *objects, uint32_t id, bool runs_free) {
    *self = (remote){.jump_time = -1.0};
    body_def def;
    bool is_known = scene_describe_body(objects, id, &def);
    /* A pace that is learned has the scale in it, and every heritage runs as a human does. */
    def.scale = is_known ? def.scale : 1.0F;
    self->learns_gait = !is_known && !is_player_id(id);
    if (self->learns_gait) {
        learned_gait_init(&self->gait);
        def.gait = &self->gait.table;
    }
    def.rules = is_player_id(id) ? BODY_RULES_RETAIL : BODY_RULES_ACE;
    follower_init(&self->follower, objects, id, &def, runs_free);
    self->follower.is_judged = is_player_id(id);
    self->follower.predictor.is_creature = !is_player_id(id);
    if (self->learns_gait) {
        self->follower.predictor.world = NULL;
    }
    const scene_object *thing = scene_find(objects, id);
    if (thing && thing->is_described && thing->place.cell != CELL_NONE) {
        follower_place(&self->follower, line_writer_now(objects->out), thing->place);
    }
}

bool remote_is_stale(uint16_t *latest, uint16_t sequence, bool is_late) {
    bool is_older = wire_stamp_is_newer(*latest, sequence);
    if (!is_older || !is_late) {
        *latest = sequence;
    }
    return is_older;
}

void remote_note_instance(remote *self, uint16_t instance) {
    if (instance != self->stamps.instance) {
        self->has_motion_stamps = self->has_position_stamps = false;
        self->stamps.instance = instance;
    }
}
