#include "proxy/run/sim/server_game.h"

#include "physics/dat/records.h"
#include "proxy/game/ace/lobby.h"

#define CLIENT_ID 0x50000001U
#define COMPANION_ID 0x50000002U
#define CLIENT_NAME "Sim Player"
#define COMPANION_NAME "Sim Companion"

/* A player as ACE describes one. */
#define PLAYER_STATE 0x00400408U /* ReportCollisions, Gravity and EdgeSlide */
enum { PLAYER_CLASS = 1, PLAYER_ITEM_TYPE = 0x10, PLAYER_BEHAVIOR = 0x1C };

/* The planted `snap-back`: now and then, a stride this long is halved. */
#define SNAP_BACK_INTERVAL 6.0 /* seconds */
#define SNAP_BACK_STRIDE 4.0F  /* metres */

/* Longer than a fragment, so that every session has a message to be joined. */
static const char greeting[] =
    "Welcome to acscope's stand-in server. Nothing in this session was recorded from the game: a "
    "scripted client and this server made all of it, and both players are moved by acscope's own "
    "physics. The handshake, checksums, acknowledgements, fragments and movement messages follow "
    "the game's protocol, and positions are reported as often as the retail client reports them. "
    "It is good for trying a tool, a filter or a finding. It is no evidence of how the retail "
    "client or ACE behaves.";

static void send_update(server_game *self, const wire_message *update) {
    messenger_send_movement(self->messenger, self->channel, update);
}

static void relay_report(server_game *self, ace_player *player, const client_report *report) {
    ace_answers answers = ace_answer(player, report, player == &self->client, self->seconds);
    for (size_t i = 0; i < answers.count; i++) {
        if (player != &self->client ||
            fault_spoil_answer(self->settings->fault, self->seconds, &answers.items[i])) {
            send_update(self, &answers.items[i]);
        }
    }
}

static void hear_companion(void *context, const client_report *report) {
    server_game *self = context;
    relay_report(self, &self->other, report);
}

/* Puts the client half way back to its last report, if the fault calls for it. */
static bool snap_back(server_game *self, const client_report *report) {
    vec3 stride = position_offset(self->client.place, report->place);
    if (!fault_is_active(self->settings->fault, FINDING_SNAP_BACK, self->seconds) ||
        report->kind != REPORT_POSITION || vec3_length(stride) < SNAP_BACK_STRIDE ||
        self->seconds - self->forced_at < SNAP_BACK_INTERVAL) {
        return false;
    }
    position half_way = position_moved(report->place, vec3_scale(stride, -0.5F));
    body stand_in = body_make(&self->companion.body.def, half_way);
    body_settle(&stand_in, &self->companion.around, SNAP_BACK_STRIDE, SNAP_BACK_STRIDE);
    if (!body_is_on_ground(&stand_in)) {
        return false;
    }
    self->client.place = stand_in.place;
    self->client.sequences.force_position++;
    self->forced_at = self->seconds;
    wire_message update = ace_update_position(&self->client, true);
    send_update(self, &update);
    return true;
}

static void send_created(server_game *self, const ace_player *player, const char *name) {
    body_model model = self->settings->model;
    wire_message created = ace_about(player, WIRE_CREATE_OBJECT);
    created.flags = WIRE_PHYSICS_POSITION | WIRE_PHYSICS_SETUP | WIRE_PHYSICS_MOTION_TABLE;
    created.state = PLAYER_STATE;
    created.position = wire_of_position(player->place);
    created.setup = model.setup != 0 ? model.setup : DAT_HUMAN_SETUP_ID;
    created.motion_table = model.motion_table != 0 ? model.motion_table : DAT_HUMAN_MOTION_TABLE_ID;
    created.name = (wire_text){(const uint8_t *)name, (uint32_t)strlen(name)};
    created.weenie_class = PLAYER_CLASS;
    created.item_type = PLAYER_ITEM_TYPE;
    created.behavior = PLAYER_BEHAVIOR;
    send_update(self, &created);
}

/* Players pass through each other, so both start on one spot, at right angles. */
static void let_in(server_game *self) {
    position start = self->settings->start;
    self->client = (ace_player){CLIENT_ID, self->settings->run_rate, {.instance = 1}, start, 0};
    self->other =
        (ace_player){COMPANION_ID,
                     self->settings->companion.def.run_rate,
                     {.instance = 1},
                     position_make(start.cell, start.frame.origin, position_heading(start) + 90.0F),
                     0};

    wire_message player_created = ace_about(&self->client, WIRE_PLAYER_CREATE);
    send_update(self, &player_created);
    send_created(self, &self->client, CLIENT_NAME);
    send_created(self, &self->other, COMPANION_NAME);

    field_tree *fields = messenger_begin(self->messenger);
    field_add_text(fields, "text", greeting);
    field_add_integer(fields, "kind", 0);
    messenger_send(self->messenger, self->channel, "ServerMessage");
}

static void begin_play(server_game *self, int64_t now) {
    self->is_in_play = true;
    self->play_began = now;
    self->seconds = 0;
    self->forced_at = -SNAP_BACK_INTERVAL;
    self->companion = actor_make(&self->settings->companion, self->other.place,
                                 (actor_listener){hear_companion, self});
}

static void answer(server_game *self, const char *name) {
    messenger_begin(self->messenger);
    messenger_send(self->messenger, self->channel, name);
}

void server_game_open(server_game *self, const server_game_settings *settings, messenger *sender,
                      channel *link, const char *account) {
    *self = (server_game){.settings = settings, .messenger = sender, .channel = link};
    field_tree *fields = messenger_begin(sender);
    lobby_add_character_list(fields, CLIENT_ID, CLIENT_NAME);
    messages_add_game_text(fields, "account", account);
    messenger_send(sender, link, "CharacterList");

    fields = messenger_begin(sender);
    field_add_integer(fields, "connections", 1);
    field_add_integer(fields, "max_connections", -1);
    field_add_text(fields, "name", "acscope simulator");
    messenger_send(sender, link, "ServerName");
}

void server_game_take_message(server_game *self, const uint8_t *bytes, size_t size, int64_t now) {
    message decoded = messenger_read(self->messenger, bytes, size, TO_SERVER);
    wire_message sent;
    client_report report;
    if (wire_message_read(&decoded, &sent)) {
        if (self->is_in_play && is_client_report(&sent) &&
            read_client_report(&sent, &report, &(failure){0}) && !snap_back(self, &report)) {
            relay_report(self, &self->client, &report);
        }
    } else if (messages_is_named(&decoded, "EnterWorldRequest")) {
        answer(self, "EnterWorldServerReady");
    } else if (messages_is_named(&decoded, "EnterWorld") && !self->is_in_play) {
        let_in(self);
    } else if (messages_is_named(&decoded, "LoginComplete") && self->client.id != 0 &&
               !self->is_in_play) {
        begin_play(self, now);
    } else if (messages_is_named(&decoded, "CharacterLogOff")) {
        self->is_in_play = false;
        answer(self, "CharacterLogOffResponse");
    }
}

void server_game_run(server_game *self, int64_t now) {
    if (self->is_in_play) {
        self->seconds = (double)(now - self->play_began) / MICROSECONDS_PER_SECOND;
        actor_frame(&self->companion, self->seconds);
    }
}
