#include "proxy/run/play/as_client.h"

#include <inttypes.h>
#include <stdlib.h>

#include "protocol/connection/connection.h"
#include "proxy/game/wire/reading.h"
#include "proxy/run/play/live_ids.h"
#include "proxy/run/play/patch.h"
#include "proxy/run/play/scripts.h"
#include "proxy/run/sim/lobby.h"
#include "proxy/run/sim/messages.h"
#include "proxy/support/base/memory.h"

enum {
    BACKLOG_LIMIT = 200,       /* ACE drops a client that is 256 datagrams ahead of a gap */
    LOBBY_PATIENCE = 30000000, /* microseconds */
};

#define SAME_PLACE 1.0F /* metres */

struct as_client {
    as_client_settings settings;
    const tap *out;
    endpoint local;
    datagram_sink sink;
    connection link;
    channel_counts counts;
    pacer playing;
    messenger messenger;
    live_ids objects;
    lobby_choice chosen;
    bool is_in_world, has_entered, has_told_missing;
    wire_sequences stamps; /* the newest that the server has sent */
    failure problem;
};

static void give_up(as_client *self, const char *clause) {
    if (self->problem.text[0] == '\0') {
        fail(&self->problem, "the server at %s %s", endpoint_format(&self->settings.server).text,
             clause);
    }
    connection_close(&self->link);
}

/* Sending. */

static uint32_t live_id(void *context, uint32_t id) {
    as_client *self = context;
    uint32_t found = id == self->settings.stay.player ? self->chosen.character
                                                      : live_ids_find(&self->objects, id);
    if (found == 0 && id != 0 && !self->has_told_missing) {
        self->has_told_missing = true;
        tap_tell(self->out,
                 "the server has shown nothing like object 0x%08X; it and any other such keep "
                 "their recorded ids",
                 (unsigned)id);
    }
    return found != 0 ? found : id;
}

static void write_entering(as_client *self, const cue *next, text *outgoing) {
    field_tree *fields = messenger_begin(&self->messenger);
    field_add_id(fields, "character_id", self->chosen.character);
    messages_add_game_text(fields, "account", self->chosen.account);
    size_t room = next->size + LOBBY_ACCOUNT_ROOM;
    outgoing->size = 0;
    byte_writer out = write_into((uint8_t *)text_reserve(outgoing, room), room);
    message_encode(self->messenger.layouts, next->type, field_tree_finish(fields), &out);
    outgoing->size = out.size;
}

static void adapt(void *context, const cue *next, text *outgoing) {
    as_client *self = context;
    if (cue_is(next, "EnterWorld")) {
        write_entering(self, next, outgoing);
        return;
    }
    uint8_t *bytes = (uint8_t *)outgoing->bytes;
    message decoded = message_decode(self->messenger.layouts, next->bytes, next->size, TO_SERVER,
                                     MESSAGE_ON_WIRE, &self->messenger.outgoing);
    if (cue_is(next, "CharacterLogOff")) {
        patch_integer(bytes, decoded.fields, "character_id", self->chosen.character);
        return;
    }
    patch_ids(bytes, &decoded, live_id, self);
    patch_integer(bytes, decoded.fields, "instance_sequence", self->stamps.instance);
    patch_integer(bytes, decoded.fields, "server_control_sequence", self->stamps.server_control);
    patch_integer(bytes, decoded.fields, "teleport_sequence", self->stamps.teleport);
    patch_integer(bytes, decoded.fields, "force_position_sequence", self->stamps.force_position);
}

static void take_overdue(void *context, const cue *wait) {
    as_client *self = context;
    if (wait->bytes) {
        give_up(self, "has stopped acknowledging what it is sent");
    } else if (cue_is(wait, "CharacterList") && self->chosen.character == 0) {
        give_up(self, "sends no character list");
    } else if (cue_is(wait, "EnterWorldServerReady") || cue_is(wait, "CreateObject")) {
        give_up(self, "does not let the character into the world");
    } else if (cue_is(wait, "PlayerTeleport") && wait->is_prompt) {
        tap_tell(
            self->out,
            "the server did not obey @teleloc, which needs an administrator's character; going on");
    } else if (cue_is(wait, "PlayerTeleport")) {
        tap_tell(self->out,
                 "the recorded player was teleported at %.1f s, and this one is not; going on",
                 (double)wait->t / MICROSECONDS_PER_SECOND);
    }
}

static void send_datagram(void *context, unsigned port_offset, const uint8_t *bytes, size_t size) {
    as_client *self = context;
    datagram out = {
        .source = self->local, .destination = self->settings.server, .bytes = bytes, .size = size};
    out.destination.port = (uint16_t)(out.destination.port + port_offset);
    self->sink.send(self->sink.context, &out);
}

/* Receiving. */

static void check_place(const as_client *self, wire_position sent) {
    const playlist_stay *stay = &self->settings.stay;
    position live;
    position recorded;
    if (self->settings.teleports || !stay->has_place ||
        !read_position(sent, &live, &(failure){0}) ||
        !read_position(stay->place, &recorded, &(failure){0})) {
        return;
    }
    float distance = vec3_length(position_offset(recorded, live));
    if (distance > SAME_PLACE) {
        char *teleloc = client_script_teleloc(stay->place);
        tap_tell(self->out,
                 "the character is not where the recording began, but %.1f m away, so the server "
                 "may refuse its moves; --teleport sends %s",
                 (double)distance, teleloc);
        free(teleloc);
    }
}

static void take_stamp(uint16_t *kept, uint16_t sent) {
    *kept = wire_stamp_is_newer(sent, *kept) ? sent : *kept;
}

static void take_own_movement(as_client *self, const wire_message *update) {
    wire_opcode opcode = update->opcode;
    if (opcode == WIRE_CREATE_OBJECT && !self->is_in_world) {
        self->stamps = update->sequences;
        if (!self->has_entered) {
            check_place(self, update->position);
        }
        self->is_in_world = self->has_entered = true;
        pacer_hear(&self->playing, "CreateObject", true);
    }
    if (opcode == WIRE_UPDATE_POSITION || opcode == WIRE_POSITION_AND_MOVEMENT) {
        take_stamp(&self->stamps.force_position, update->sequences.force_position);
    }
    if (opcode == WIRE_UPDATE_POSITION || opcode == WIRE_POSITION_AND_MOVEMENT ||
        opcode == WIRE_PLAYER_TELEPORT) {
        take_stamp(&self->stamps.teleport, update->sequences.teleport);
    }
    if (opcode == WIRE_UPDATE_MOTION || opcode == WIRE_POSITION_AND_MOVEMENT) {
        take_stamp(&self->stamps.server_control, update->sequences.server_control);
    }
}

static void choose_character(as_client *self, const message *list) {
    const char *wanted = self->settings.character;
    failure why;
    if ((wanted || !lobby_choose(list, self->settings.recorded->name, &self->chosen, &why)) &&
        !lobby_choose(list, wanted, &self->chosen, &why)) {
        give_up(self, why.text);
    }
}

static void take_message(void *context, const uint8_t *bytes, size_t size) {
    as_client *self = context;
    message decoded = messenger_read(&self->messenger, bytes, size, TO_CLIENT);
    wire_message update;
    failure why;
    pacer_learn(&self->playing, &decoded);
    if (decoded.type && decoded.opcode != WIRE_CREATE_OBJECT) {
        pacer_hear(&self->playing, decoded.name, true);
    }
    if (wire_message_read(&decoded, &update)) {
        live_ids_note(&self->objects, &update);
        self->chosen.character =
            update.opcode == WIRE_PLAYER_CREATE ? update.object_id : self->chosen.character;
        if (update.object_id == self->chosen.character || update.opcode == WIRE_PLAYER_TELEPORT) {
            take_own_movement(self, &update);
        }
    } else if (messages_is_named(&decoded, "CharacterList") && !self->has_entered) {
        choose_character(self, &decoded);
    } else if (messages_is_named(&decoded, "CharacterLogOffResponse")) {
        self->is_in_world = false;
    } else if (messages_is_named(&decoded, "DddBegin")) {
        give_up(self,
                "has newer data files than the recorded client's: give theirs with --iterations");
    } else if (lobby_is_refusal(&decoded, self->is_in_world, &why)) {
        give_up(self, why.text);
    }
}

as_client *as_client_create(const as_client_settings *settings, const pacer_controls *controls,
                            endpoint local, datagram_sink sink, int64_t now) {
    as_client *self = memory_new(1, sizeof *self);
    self->settings = *settings;
    self->out = controls->out;
    self->local = local;
    self->sink = sink;
    self->messenger.layouts = settings->cues->layouts;
    live_ids_read(&self->objects, settings->recorded);
    connection_dial(&self->link, (channel_owner){send_datagram, take_message, self, &self->counts},
                    settings->account, settings->password, now);
    pacer_init(&self->playing, settings->cues, &self->link.channel, controls,
               (pacer_role){adapt, take_overdue, self, BACKLOG_LIMIT});
    return self;
}

void as_client_destroy(as_client *self) {
    if (self) {
        pacer_free(&self->playing);
        connection_free(&self->link);
        live_ids_free(&self->objects);
        messenger_free(&self->messenger);
        free(self);
    }
}

void as_client_receive(as_client *self, const datagram *in, int64_t now) {
    packet parsed;
    if (packet_parse_leniently(&parsed, in->bytes, in->size) == PACKET_OK) {
        connection_receive(&self->link, &parsed, now);
    }
}

/* Whether all that remains of the cues is to wait for the server's goodbye. */
static bool has_sent_all(const as_client *self) {
    const cue_list *cues = self->playing.cues;
    size_t next = self->playing.next;
    while (next < cues->count && !cues->items[next].bytes) {
        next++;
    }
    return next == cues->count;
}

bool as_client_run(as_client *self, int64_t now) {
    if (self->link.stage == CONNECTION_OPEN && self->counts.messages_received > 0) {
        pacer_run(&self->playing, now);
    } else if (self->link.stage == CONNECTION_OPEN &&
               now - self->link.stage_began > LOBBY_PATIENCE) {
        give_up(self, "sends no character list");
    }
    connection_run(&self->link, now);
    if (self->link.problem && !has_sent_all(self)) {
        give_up(self, self->link.problem);
    }
    return self->link.stage != CONNECTION_CLOSED && !pacer_has_ended(&self->playing);
}

bool as_client_finish(as_client *self, failure *why) {
    connection_close(&self->link);
    if (self->problem.text[0] != '\0') {
        return fail(why, "%s", self->problem.text);
    }
    tap_tell(self->out, "sent %" PRIu64 " messages%s", self->playing.sent,
             has_sent_all(self) ? ", which is all of them" : "");
    return has_sent_all(self) || fail(why, "stopped at %.1f s of the recording, before its end",
                                      (double)self->playing.t / MICROSECONDS_PER_SECOND);
}
