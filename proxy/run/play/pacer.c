#include "proxy/run/play/pacer.h"

#include <stdlib.h>

#include "proxy/support/base/memory.h"

/* Microseconds. */
enum { LONG_WAIT = 15000000, NUDGE_INTERVAL = 200000 };

enum {
    BURST = 4,  /* datagrams in one run, so that the other end's socket does not overflow */
    NUDGES = 4, /* ACE asks for a lost datagram only after two later ones */
};

void pacer_init(pacer *self, const cue_list *cues, channel *link, const pacer_controls *controls,
                pacer_role role) {
    *self = (pacer){
        .cues = cues, .link = link, .controls = controls, .role = role, .skips = controls->skips};
    self->heard = memory_new(catalogue_size(cues->layouts), sizeof *self->heard);
}

void pacer_free(pacer *self) {
    free(self->heard);
    text_free(&self->outgoing);
    object_store_free(&self->objects);
    field_tree_free(&self->tree);
}

void pacer_hear(pacer *self, const char *name, bool has_come) {
    self->heard[catalogue_find(self->cues->layouts, name)->index] = has_come;
}

size_t pacer_find(const pacer *self, size_t from, const char *name) {
    while (from < self->cues->count && !cue_is(&self->cues->items[from], name)) {
        from++;
    }
    return from;
}

void pacer_go_to(pacer *self, size_t index) {
    self->next = index;
    self->hurry_until = 0;
    self->held_since = 0;
    self->is_overdue = false;
}

void pacer_learn(pacer *self, const message *decoded) {
    if (self->controls->editing) {
        object_store_learn(&self->objects, decoded);
    }
}

/* The rules see the message as it would be sent, at its place in the recording. False drops it. */
static bool rewrite(pacer *self, const cue *which) {
    rewriter *editing = self->controls->editing;
    text *outgoing = &self->outgoing;
    message decoded =
        message_decode(editing->rules->layouts, (const uint8_t *)outgoing->bytes, outgoing->size,
                       which->direction, MESSAGE_ON_WIRE, &self->tree);
    object_table objects = object_store_table(&self->objects);
    event happened = {.type = EVENT_MESSAGE,
                      .time = which->time,
                      .t = which->t,
                      .session = which->session,
                      .login = which->login,
                      .packet = which->packet,
                      .direction = which->direction,
                      .object = object_store_learn(&self->objects, &decoded),
                      .objects = &objects,
                      .message = &decoded,
                      .checksum = CHECKSUM_OK};
    rewrite_fate fate = rewriter_apply(editing, &happened);
    if (fate == REWRITE_CHANGED) {
        outgoing->size = 0;
        text_add_bytes(outgoing, editing->bytes.bytes, editing->bytes.size);
    }
    return fate != REWRITE_DROPPED;
}

/* Every message leaves through here. Actions and events are numbered as they do, so that leaving
 * one out leaves no gap. */
void pacer_send(pacer *self, const cue *which) {
    text *outgoing = &self->outgoing;
    outgoing->size = 0;
    text_add_bytes(outgoing, which->bytes, which->size);
    self->role.adapt(self->role.context, which, outgoing);
    bool is_event = cue_has_envelope(which, OPCODE_GAME_EVENT);
    bool is_numbered = is_event || cue_has_envelope(which, OPCODE_GAME_ACTION);
    if (is_numbered) {
        store_u32((uint8_t *)outgoing->bytes + (is_event ? 8 : 4), self->order + 1);
    }
    rewriter *editing = self->controls->editing;
    if (!editing || rewrite(self, which)) {
        channel_queue(self->link, which->queue,
                      &(byte_writer){.bytes = (uint8_t *)outgoing->bytes, .size = outgoing->size});
        self->order += is_numbered;
        self->sent++;
    }
    if (editing && editing->note.size > 0) {
        const tap *out = self->controls->out;
        out->mark(out->context, text_string(&editing->note));
    }
    self->nudges_left = NUDGES;
    self->nudge_due = self->now + NUDGE_INTERVAL;
}

/* Whether the next cue must still wait. The recording's clock stands meanwhile. */
static bool is_held(pacer *self, const cue *next) {
    bool is_wait = next->bytes == NULL;
    if (is_wait ? self->heard[next->type->index]
                : channel_backlog(self->link) < self->role.backlog_limit) {
        return false;
    }
    self->t = next->t;
    self->held_since = self->held_since ? self->held_since : self->now;
    int64_t patience = is_wait && next->patience ? next->patience : LONG_WAIT;
    if (self->now - self->held_since >= patience && !self->is_overdue) {
        self->is_overdue = true;
        self->role.is_overdue(self->role.context, next);
    }
    return !(is_wait && next->patience && self->is_overdue);
}

static void skip_to_teleport(pacer *self) {
    size_t teleport = pacer_find(
        self, self->next > self->hurry_until ? self->next : self->hurry_until, "PlayerTeleport");
    if (teleport == self->cues->count) {
        tap_tell(self->controls->out, "there is no later teleport");
        return;
    }
    self->hurry_until = teleport + 1;
    tap_tell(self->controls->out, "skipping to the teleport at %.1f s",
             (double)self->cues->items[teleport].t / MICROSECONDS_PER_SECOND);
}

/* When nothing follows a lost datagram, the other end would not miss it until our next ack. */
static void nudge(pacer *self) {
    bool is_idle = self->held_since != 0 || pacer_has_ended(self);
    if (is_idle && self->nudges_left > 0 && self->now >= self->nudge_due &&
        self->link->last_acknowledged < self->link->last_sent) {
        self->nudges_left--;
        self->nudge_due = self->now + NUDGE_INTERVAL;
        channel_nudge(self->link);
    }
}

void pacer_run(pacer *self, int64_t now) {
    int64_t elapsed = self->now != 0 && !self->controls->is_paused ? now - self->now : 0;
    self->now = now;
    self->t += (int64_t)((double)elapsed * self->controls->speed);
    for (; self->skips != self->controls->skips; self->skips++) {
        skip_to_teleport(self);
    }
    uint32_t first = self->link->last_sent;
    while (!pacer_has_ended(self) && self->link->last_sent - first < BURST) {
        const cue *next = &self->cues->items[self->next];
        bool is_prompt = next->is_prompt || self->next < self->hurry_until;
        self->t = is_prompt ? next->t : self->t;
        if ((!is_prompt && (next->t > self->t || self->controls->is_paused)) ||
            is_held(self, next)) {
            break;
        }
        self->next++;
        self->held_since = 0;
        self->is_overdue = false;
        self->order = cue_is(next, "EnterWorld") ? 0 : self->order;
        if (next->bytes) {
            pacer_send(self, next);
        } else {
            self->heard[next->type->index] = false;
        }
    }
    nudge(self);
}
