#include "proxy/run/play/as_server.h"

#include <math.h>
#include <stdlib.h>

#include "proxy/run/play/patch.h"
#include "proxy/support/base/memory.h"

enum {
    BACKLOG_LIMIT = 700, /* well within what a channel keeps for resending */
    LOG_OFF_REACH = 60,  /* seconds by which a client may log off before the recorded one did */
    CLOCK_TOLERANCE = 2, /* seconds by which the recording's clock may leap untold */
};

typedef struct viewer {
    const as_server *server;
    endpoint_name address;
    pacer playing;
    cue_list scratch;
    bool is_in_world, has_told_end;
    uint32_t player;
    wire_sequences led; /* the numbers that --follow last gave the player */
    double told_clock;  /* the channel's clock_at_open, as of the last leap */
    int64_t clock_told_at;
} viewer;

/* A client ignores the echoes of its own movement. With these numbers raised they are orders. */
static void lead_player(viewer *self, const cue *next, uint8_t *bytes) {
    wire_message sent;
    message decoded = cue_list_decode(&self->scratch, next);
    if (!wire_message_read(&decoded, &sent) || sent.object_id != self->player) {
        return;
    }
    if (sent.opcode == WIRE_CREATE_OBJECT) {
        self->led = sent.sequences;
    }
    if (sent.opcode == WIRE_UPDATE_POSITION || sent.opcode == WIRE_POSITION_AND_MOVEMENT) {
        patch_integer(bytes, decoded.fields, "position_sequence", ++self->led.position);
        patch_integer(bytes, decoded.fields, "force_position_sequence", ++self->led.force_position);
    }
    if (sent.opcode == WIRE_UPDATE_MOTION || sent.opcode == WIRE_POSITION_AND_MOVEMENT) {
        patch_integer(bytes, decoded.fields, "autonomous", false);
        patch_integer(bytes, decoded.fields, "server_control_sequence", ++self->led.server_control);
    }
}

static void adapt(void *context, const cue *next, text *outgoing) {
    viewer *self = context;
    if (cue_is(next, "PlayerCreate") && next->size >= 8) {
        self->player = load_u32(next->bytes + 4);
        self->is_in_world = true;
    } else if (cue_is(next, "PlayerTeleport")) {
        pacer_hear(&self->playing, "LoginComplete", false);
    } else if (cue_is(next, "CharacterLogOffResponse")) {
        self->is_in_world = false;
        pacer_hear(&self->playing, "LoginComplete", false);
    } else if (self->server->follows) {
        lead_player(self, next, (uint8_t *)outgoing->bytes);
    }
}

static void tell_overdue(void *context, const cue *wait) {
    const viewer *self = context;
    tap_tell(self->server->controls->out,
             wait->patience ? "%s sent no %s; going on without it" : "%s has yet to send its %s",
             self->address.text, wait->bytes ? "ack" : wait->type->name);
}

static void *open_game(void *context, channel *link, const char *account, const endpoint *client) {
    (void)account;
    viewer *self = memory_new(1, sizeof *self);
    self->server = context;
    self->address = endpoint_format(client);
    self->scratch.layouts = self->server->cues->layouts;
    pacer_init(&self->playing, self->server->cues, link, self->server->controls,
               (pacer_role){adapt, tell_overdue, self, BACKLOG_LIMIT});
    tap_tell(self->server->controls->out, "%s has logged in; playing from the start",
             self->address.text);
    return self;
}

static void close_game(void *game) {
    viewer *self = game;
    pacer_free(&self->playing);
    cue_list_free(&self->scratch);
    free(self);
}

static void rewind_to_lobby(viewer *self) {
    pacer_go_to(&self->playing, pacer_find(&self->playing, 0, "EnterWorldRequest"));
    self->has_told_end = false;
}

/* Near the recorded log-off the rest is hurried through. Otherwise the client is shown the
 * character screen, from which it can enter again. */
static void log_off(viewer *self) {
    pacer *playing = &self->playing;
    const cue_list *cues = playing->cues;
    size_t recorded = pacer_find(playing, playing->next, "CharacterLogOffResponse");
    double reach = LOG_OFF_REACH * fmax(playing->controls->speed, 1) * MICROSECONDS_PER_SECOND;
    if (recorded < cues->count && (double)(cues->items[recorded].t - playing->t) <= reach) {
        playing->hurry_until = recorded + 1;
        return;
    }
    if (self->scratch.count == 0) {
        cue_list_begin(&self->scratch);
        cue_list_add(&self->scratch, "CharacterLogOffResponse");
    }
    pacer_send(playing, &self->scratch.items[0]);
    size_t list = pacer_find(playing, 0, "CharacterList");
    if (list < cues->count) {
        pacer_send(playing, &cues->items[list]);
    }
    rewind_to_lobby(self);
}

static void take_message(void *game, const uint8_t *bytes, size_t size, int64_t now) {
    (void)now;
    viewer *self = game;
    pacer *playing = &self->playing;
    cue heard = {.type = message_check(playing->cues->layouts, bytes, size, TO_SERVER).type};
    if (!heard.type) {
        return;
    }
    pacer_hear(playing, heard.type->name, true);
    /* A client that has gone a step further will not come back for the one before. */
    if (cue_is(&heard, "EnterWorldRequest") || cue_is(&heard, "EnterWorld")) {
        pacer_hear(playing, "DddInterrogationResponse", true);
    }
    if (cue_is(&heard, "EnterWorld") && pacer_find(playing, playing->next, "EnterWorldRequest") <
                                            pacer_find(playing, playing->next, "EnterWorld")) {
        pacer_hear(playing, "EnterWorldRequest", true);
    }
    if (cue_is(&heard, "EnterWorldRequest") && pacer_has_ended(playing) && !self->is_in_world) {
        rewind_to_lobby(self);
    } else if (cue_is(&heard, "CharacterLogOff") && self->is_in_world) {
        log_off(self);
    }
}

/* Has TimeSync give the recording's time, and sends one soon after that leaps. */
static void set_clock(viewer *self, int64_t now) {
    channel *link = self->playing.link;
    link->clock_at_open = self->server->server_clock +
                          (double)(self->playing.t - (now - link->began)) / MICROSECONDS_PER_SECOND;
    if (fabs(link->clock_at_open - self->told_clock) > CLOCK_TOLERANCE &&
        now - self->clock_told_at > (int64_t)CLOCK_TOLERANCE * MICROSECONDS_PER_SECOND) {
        self->told_clock = link->clock_at_open;
        self->clock_told_at = now;
        channel_nudge(link);
    }
}

static void run(void *game, int64_t now) {
    viewer *self = game;
    pacer_run(&self->playing, now);
    set_clock(self, now);
    if (pacer_has_ended(&self->playing) && !self->has_told_end) {
        self->has_told_end = true;
        tap_tell(self->server->controls->out,
                 "%s has been played all of it; log in again to see it again", self->address.text);
    }
}

host_game as_server_game(as_server *self) {
    return (host_game){open_game, take_message, run, close_game, self};
}
