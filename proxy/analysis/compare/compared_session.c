#include "proxy/analysis/compare/compared_session.h"

#include <stdlib.h>

#include "physics/world/world.h"
#include "proxy/analysis/compare/remote/remote.h"
#include "proxy/support/base/json.h"
#include "proxy/support/base/memory.h"

void compared_session_init(compared_session *self, scene_data *data, line_writer *out,
                           id_map *players, float run_rate, bool runs_free) {
    *self = (compared_session){.run_rate = run_rate, .runs_free = runs_free, .players = players};
    scene_init(&self->scene, data, out);
    player_init(&self->player, &self->scene, run_rate, runs_free);
    message_checks_init(&self->checks, out, &self->player);
}

static uint32_t player_id(const compared_session *self) {
    return self->player.follower.id;
}

static void unlist_player(compared_session *self) {
    if (id_map_get(self->players, player_id(self)) == self) {
        id_map_remove(self->players, player_id(self));
    }
}

void compared_session_free(compared_session *self) {
    unlist_player(self);
    id_map_free_with_values(&self->remotes);
    scene_free(&self->scene);
}

static void forget_remote(compared_session *self, uint32_t id) {
    free(id_map_remove(&self->remotes, id));
}

static void forget_quietest_remote(compared_session *self) {
    const remote *quietest = NULL;
    for (size_t i = 0; i < self->remotes.capacity; i++) {
        const remote *other = self->remotes.slots[i].value;
        if (other && (!quietest || other->heard < quietest->heard)) {
            quietest = other;
        }
    }
    if (quietest) {
        forget_remote(self, quietest->follower.id);
    }
}

static remote *remote_for(compared_session *self, uint32_t id) {
    remote *other = id_map_get(&self->remotes, id);
    if (!other) {
        if (self->remotes.count >= COMPARED_SESSION_MOST_REMOTES) {
            forget_quietest_remote(self);
        }
        other = memory_new(1, sizeof *other);
        remote_init(other, &self->scene, id, self->runs_free);
        id_map_put(&self->remotes, id, other);
    }
    other->heard = line_writer_now(self->scene.out);
    return other;
}

static void name_player(compared_session *self, uint32_t id) {
    self->rival = 0;
    id_map_put(self->players, id, self);
    forget_remote(self, id);
    player_become(&self->player, id);
}

static void forget_player(compared_session *self) {
    character sheet = self->player.sheet;
    unlist_player(self);
    player_init(&self->player, &self->scene, self->run_rate, self->runs_free);
    self->player.sheet = sheet;
    run_rate_recompute(&self->player.rate, &sheet);
}

static void refuse(compared_session *self, uint32_t id, failure *why) {
    fail(why, "%s: %s", self->scene.out->moment.message->name, why->text);
    line_writer_add_error(self->scene.out, id, why->text);
}

static bool is_late(const compared_session *self) {
    return self->scene.out->moment.late;
}

static void take_report(compared_session *self, const wire_message *given) {
    uint32_t named = self->scene.out->moment.object;
    if (player_id(self) == 0 && named != 0) {
        name_player(self, named);
    }
    client_report report;
    failure why;
    bool is_possible = read_client_report(given, &report, &why);
    if (!is_possible) {
        refuse(self, player_id(self), &why);
        line_writer_add_unscored(self->scene.out, player_id(self), CAUSE_CLIENT, UNSCORED_BAD_VALUE,
                                 NULL);
    }
    message_checks_report(&self->checks, given, &report, is_possible);
    player_report(&self->player, &report, is_late(self));
    message_checks_reported(&self->checks);
}

/* Without a PlayerCreate, another who pressed the same keys or stood on the same spot may have been
 * taken for the player. Two echoes of different places put that right. */
static void check_identity(compared_session *self, uint32_t id, position place) {
    bool is_second = id == self->rival &&
                     vec3_length(position_offset(self->rival_place, place)) > TOLERANCE_ROUNDING;
    self->rival = id == player_id(self) ? 0 : id;
    self->rival_place = place;
    if (is_second) {
        /* What waits to be judged cannot be. */
        self->checks.context.link.troubled_at = line_writer_now(self->scene.out);
        message_checks_restart(&self->checks);
        forget_player(self);
    }
    if (player_id(self) == 0) {
        name_player(self, id);
    }
}

static void take_position(compared_session *self, const wire_message *given) {
    uint32_t id = given->object_id;
    server_position update;
    failure why;
    if (!read_server_position(given, &update, &why)) {
        refuse(self, id, &why);
        line_writer_add_unscored(self->scene.out, id, CAUSE_UPDATE, UNSCORED_BAD_VALUE, NULL);
        return;
    }
    if (!self->has_entered && player_is_answered_by_position(&self->player, &update)) {
        check_identity(self, id, update.place);
    }
    if (id == player_id(self)) {
        player_hear_position(&self->player, &update, is_late(self));
    } else {
        remote_hear_position(remote_for(self, id), &update, is_late(self));
    }
}

static void take_motion(compared_session *self, const wire_message *given) {
    uint32_t id = given->object_id;
    server_motion update;
    failure why;
    if (!read_server_motion(given, &update, &why)) {
        refuse(self, id, &why);
        return;
    }
    if (player_id(self) == 0 && player_is_answered_by_motion(&self->player, &update)) {
        name_player(self, id);
    }
    if (id == player_id(self)) {
        player_hear_motion(&self->player, &update);
    } else {
        remote_hear_motion(remote_for(self, id), &update, is_late(self));
    }
}

static void take_velocity(compared_session *self, const wire_message *given) {
    vec3 velocity;
    failure why;
    if (!read_velocity(given, &velocity, &why)) {
        refuse(self, given->object_id, &why);
    } else if (given->object_id != player_id(self)) {
        remote_hear_velocity(remote_for(self, given->object_id), velocity);
    }
}

static void take_object(compared_session *self, const wire_message *given) {
    uint32_t id = given->object_id;
    scene_create(&self->scene, given);
    forget_remote(self, id);
    if (id == player_id(self)) {
        player_become(&self->player, id);
    } else if (given->has_movement &&
               (scene_find(&self->scene, id)->traits & WORLD_TRAIT_CREATURE)) {
        take_motion(self, given);
    }
}

/* The skills come just before this, and are the new character's. */
static void enter_world(compared_session *self, uint32_t id) {
    player_expire(&self->player, INFINITY);
    message_checks_restart(&self->checks);
    id_map_free_with_values(&self->remotes);
    scene_restart(&self->scene);
    forget_player(self);
    name_player(self, id);
    self->has_entered = true;
}

static void take_movement(compared_session *self, const wire_message *given) {
    uint32_t id = given->object_id;
    switch (given->opcode) {
    case WIRE_MOVE_TO_STATE:
    case WIRE_AUTONOMOUS_POSITION:
    case WIRE_JUMP:
        take_report(self, given);
        break;
    case WIRE_DO_MOVEMENT_COMMAND:
    case WIRE_STOP_MOVEMENT_COMMAND:
    case WIRE_JUMP_NON_AUTONOMOUS:
        player_hand_over(&self->player);
        break;
    case WIRE_PLAYER_CREATE:
        enter_world(self, id);
        break;
    case WIRE_CREATE_OBJECT:
    case WIRE_UPDATE_OBJECT:
        take_object(self, given);
        break;
    case WIRE_DELETE_OBJECT:
        forget_remote(self, id);
        scene_remove(&self->scene, id);
        break;
    case WIRE_PARENT_EVENT:
    case WIRE_PICKUP_EVENT:
        forget_remote(self, id);
        scene_move(&self->scene, id, (position){CELL_NONE, FRAME_IDENTITY});
        break;
    case WIRE_SET_STATE:
        scene_set_state(&self->scene, id, given->state);
        break;
    case WIRE_UPDATE_POSITION:
        take_position(self, given);
        break;
    case WIRE_POSITION_AND_MOVEMENT:
        take_position(self, given);
        take_motion(self, given);
        break;
    case WIRE_UPDATE_MOTION:
        take_motion(self, given);
        break;
    case WIRE_VECTOR_UPDATE:
        take_velocity(self, given);
        break;
    case WIRE_PLAYER_TELEPORT:
        player_hear_teleport(&self->player, given->sequences.teleport);
        break;
    }
}

/* A sweep's line says which message it was made for. */
static void label_trace(const compared_session *self, uint32_t object) {
    const event *moment = &self->scene.out->moment;
    text *label = sweep_trace_relabel(self->scene.data->trace);
    json_seconds(label, "t", moment->t);
    json_integer(label, "session", moment->session);
    json_integer(label, "packet", (int64_t)moment->packet);
    json_id(label, "object", object != 0 ? object : player_id(self));
}

/* Another client in the capture may be the one that a message is about. */
static void check_news(compared_session *self, const wire_message *given) {
    message_checks_hear(&self->checks, given);
    compared_session *other = id_map_get(self->players, given->object_id);
    if (other && given->object_id != player_id(self)) {
        message_checks_overhear(&other->checks, given, &self->checks);
    } else if (given->object_id != player_id(self)) {
        strangers_check(&self->checks.strangers, &self->checks.context, given);
    }
}

static void take_message(compared_session *self, const message *received) {
    if (is_late(self) && self->scene.out->moment.direction == TO_CLIENT) {
        scene_lose_packets(&self->scene);
    }
    wire_message given;
    bool is_movement = wire_message_read(received, &given);
    if (self->scene.data->trace) {
        label_trace(self, is_movement ? given.object_id : 0);
    }
    player_set_server(&self->player, server_traits_kind(&self->checks.context.link.server));
    player_expire(&self->player, line_writer_now(self->scene.out));
    message_checks_expire(&self->checks, line_writer_now(self->scene.out));
    if (is_movement) {
        take_movement(self, &given);
        if (!is_client_report(&given)) {
            check_news(self, &given);
        }
    } else if (received->envelope != ENVELOPE_ACTION && !received->problem) {
        player_hear_other(&self->player, received);
    }
}

void compared_session_accept(compared_session *self, const event *happened) {
    link_noise_see(&self->scene.link, happened);
    bool is_lost = message_checks_see(&self->checks, happened);
    if (happened->type == EVENT_MESSAGE) {
        take_message(self, happened->message);
    }
    if (is_lost && happened->direction == TO_SERVER) {
        player_lose_packets(&self->player);
    } else if (is_lost) {
        scene_lose_packets(&self->scene);
    }
}

void compared_session_finish(compared_session *self) {
    player_expire(&self->player, INFINITY);
    message_checks_expire(&self->checks, INFINITY);
}
