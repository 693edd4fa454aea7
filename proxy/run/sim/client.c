#include "proxy/run/sim/client.h"

#include <stdlib.h>

#include "protocol/connection/connection.h"
#include "proxy/run/sim/lobby.h"
#include "proxy/run/sim/messages.h"
#include "proxy/support/base/memory.h"

/* Microseconds. */
enum { ENTERING_PATIENCE = 30000000, LEAVING_PATIENCE = 3000000 };

/* The planted `sequence` fault: every so many actions, the order number falls back. */
enum { FAULTY_ORDER_PERIOD = 8, FAULTY_ORDER_SETBACK = 5 };

struct sim_client {
    sim_client_settings settings;
    datagram_sink sink;
    messenger messenger;
    connection link;
    channel_counts counts;

    sim_client_stage stage;
    int64_t now, stage_began;
    failure problem;

    lobby_choice chosen;
    uint32_t player_id;
    wire_sequences sequences; /* the newest that the server has sent */
    uint32_t order;           /* of the last action */
    uint32_t actions_sent;
    actor player;
};

static void enter_stage(sim_client *self, sim_client_stage stage) {
    self->stage = stage;
    self->stage_began = self->now;
}

static void give_up(sim_client *self, const char *cause) {
    fail(&self->problem, "the server at %s %s", endpoint_format(&self->settings.server).text,
         cause);
    connection_close(&self->link);
    enter_stage(self, SIM_CLIENT_FAILED);
}

static void disconnect(sim_client *self) {
    connection_close(&self->link);
    enter_stage(self, SIM_CLIENT_DONE);
}

/* Playing. */

static uint32_t next_order(sim_client *self) {
    bool falls_back =
        ++self->actions_sent % FAULTY_ORDER_PERIOD == 0 &&
        fault_is_active(self->settings.role.fault, FINDING_SEQUENCE, self->player.seconds);
    self->order = falls_back ? self->order - FAULTY_ORDER_SETBACK : self->order + 1;
    return self->order;
}

static void send_report(void *context, const client_report *report) {
    sim_client *self = context;
    wire_message action = wire_of_report(report);
    action.order_sequence = next_order(self);
    action.sequences = self->sequences;
    messenger_send_movement(&self->messenger, &self->link.channel, &action);
}

static void begin_play(sim_client *self, const wire_message *created, position place) {
    self->sequences = created->sequences;
    self->player = actor_make(&self->settings.role, place, (actor_listener){send_report, self});
    field_add_integer(messenger_begin(&self->messenger), "order_sequence", next_order(self));
    messenger_send(&self->messenger, &self->link.channel, "LoginComplete");
    enter_stage(self, SIM_CLIENT_PLAYING);
}

/* The client ignores echoes of its own position, and obeys a forced one or a teleport. */
static void obey_position(sim_client *self, const wire_message *update, position place) {
    if (wire_stamp_is_newer(update->sequences.force_position, self->sequences.force_position) ||
        wire_stamp_is_newer(update->sequences.teleport, self->sequences.teleport)) {
        self->sequences.force_position = update->sequences.force_position;
        self->sequences.teleport = update->sequences.teleport;
        actor_force(&self->player, place);
    }
}

/* Retail knows its run rate from its skills. This client takes the server's word for it. */
static void learn_run_rate(sim_client *self, const wire_message *update) {
    wire_slot forward = update->movement.state.forward;
    const motion_raw *keys = &self->player.body.keys;
    if (update->autonomous && forward.command == MOTION_RUN_FORWARD && forward.speed > 1.0F &&
        keys->forward.command == MOTION_WALK_FORWARD) {
        body_set_run_rate(&self->player.body, forward.speed);
    }
}

static void take_movement(sim_client *self, const wire_message *update) {
    if (update->opcode == WIRE_PLAYER_CREATE) {
        self->player_id = update->object_id;
    }
    if (update->object_id != self->player_id) {
        return;
    }
    position place;
    bool has_place = update->has_position && read_position(update->position, &place, &(failure){0});
    bool is_playing = self->stage == SIM_CLIENT_PLAYING;
    if (update->opcode == WIRE_CREATE_OBJECT && has_place && self->stage == SIM_CLIENT_ENTERING) {
        begin_play(self, update, place);
    } else if (update->opcode == WIRE_UPDATE_POSITION && has_place && is_playing) {
        obey_position(self, update, place);
    } else if (update->opcode == WIRE_UPDATE_MOTION && is_playing) {
        learn_run_rate(self, update);
    }
}

/* Getting in and out. */

static void choose_character(sim_client *self, const message *list) {
    failure why;
    if (!lobby_choose(list, NULL, &self->chosen, &why)) {
        give_up(self, why.text);
        return;
    }
    self->player_id = self->chosen.character;
    messenger_begin(&self->messenger);
    messenger_send(&self->messenger, &self->link.channel, "EnterWorldRequest");
}

static void enter_world(sim_client *self) {
    field_tree *fields = messenger_begin(&self->messenger);
    field_add_id(fields, "character_id", self->player_id);
    messages_add_game_text(fields, "account", self->chosen.account);
    messenger_send(&self->messenger, &self->link.channel, "EnterWorld");
}

/* Keeps the stage in step with the connection's. */
static void follow_link(sim_client *self) {
    if (self->link.problem != NULL) {
        give_up(self, self->link.problem);
    } else if (self->link.stage == CONNECTION_OPEN && self->stage == SIM_CLIENT_CONNECTING) {
        enter_stage(self, SIM_CLIENT_ENTERING);
    }
}

static void take_message(void *context, const uint8_t *bytes, size_t size) {
    sim_client *self = context;
    follow_link(self);
    message decoded = messenger_read(&self->messenger, bytes, size, TO_CLIENT);
    bool is_entering = self->stage == SIM_CLIENT_ENTERING;
    wire_message update;
    failure why;
    if (self->stage >= SIM_CLIENT_DONE) {
        return;
    }
    if (wire_message_read(&decoded, &update)) {
        take_movement(self, &update);
    } else if (is_entering && messages_is_named(&decoded, "CharacterList")) {
        choose_character(self, &decoded);
    } else if (is_entering && messages_is_named(&decoded, "EnterWorldServerReady")) {
        enter_world(self);
    } else if (messages_is_named(&decoded, "CharacterLogOffResponse")) {
        disconnect(self);
    } else if (lobby_is_refusal(&decoded, self->stage >= SIM_CLIENT_PLAYING, &why)) {
        give_up(self, why.text);
    }
}

static void send_datagram(void *context, unsigned port_offset, const uint8_t *bytes, size_t size) {
    sim_client *self = context;
    datagram out = {.source = self->settings.local,
                    .destination = self->settings.server,
                    .bytes = bytes,
                    .size = size};
    out.destination.port = (uint16_t)(out.destination.port + port_offset);
    self->sink.send(self->sink.context, &out);
}

sim_client *sim_client_create(const sim_client_settings *settings, const catalogue *layouts,
                              datagram_sink sink, int64_t now) {
    sim_client *self = memory_new(1, sizeof *self);
    self->settings = *settings;
    self->sink = sink;
    self->messenger.layouts = layouts;
    self->now = now;
    connection_dial(&self->link, (channel_owner){send_datagram, take_message, self, &self->counts},
                    settings->account, settings->password, now);
    return self;
}

void sim_client_destroy(sim_client *self) {
    if (self != NULL) {
        connection_free(&self->link);
        messenger_free(&self->messenger);
        free(self);
    }
}

void sim_client_receive(sim_client *self, const datagram *in, int64_t now) {
    self->now = now;
    packet parsed;
    if (self->stage >= SIM_CLIENT_DONE) {
        return;
    }
    if (packet_parse_leniently(&parsed, in->bytes, in->size) != PACKET_OK) {
        self->counts.rejected++;
    } else {
        connection_receive(&self->link, &parsed, now);
        follow_link(self);
    }
}

void sim_client_leave(sim_client *self, int64_t now) {
    self->now = now;
    if (self->stage == SIM_CLIENT_PLAYING) {
        field_add_id(messenger_begin(&self->messenger), "character_id", self->player_id);
        messenger_send(&self->messenger, &self->link.channel, "CharacterLogOff");
        enter_stage(self, SIM_CLIENT_LEAVING);
    } else if (self->stage < SIM_CLIENT_PLAYING) {
        disconnect(self);
    }
}

static void carry_on(sim_client *self) {
    int64_t elapsed = self->now - self->stage_began;
    if (self->stage == SIM_CLIENT_ENTERING && elapsed > ENTERING_PATIENCE) {
        give_up(self, "does not let the character into the world");
    } else if (self->stage == SIM_CLIENT_LEAVING && elapsed > LEAVING_PATIENCE) {
        disconnect(self);
    } else if (self->stage == SIM_CLIENT_PLAYING) {
        double seconds = (double)elapsed / MICROSECONDS_PER_SECOND;
        if (seconds < self->settings.duration) {
            actor_frame(&self->player, seconds);
        } else {
            sim_client_leave(self, self->now);
        }
    }
}

void sim_client_run(sim_client *self, int64_t now) {
    self->now = now;
    carry_on(self);
    if (self->stage < SIM_CLIENT_DONE) {
        connection_run(&self->link, now);
        follow_link(self);
    }
}

sim_client_stage sim_client_stage_of(const sim_client *self) {
    return self->stage;
}

const char *sim_client_problem(const sim_client *self) {
    return self->problem.text;
}

channel_counts sim_client_counts(const sim_client *self) {
    return self->counts;
}
