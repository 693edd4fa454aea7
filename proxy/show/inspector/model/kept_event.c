#include "proxy/show/inspector/model/kept_event.h"

#include "proxy/show/inspector/model/packed_fields.h"
#include "proxy/show/inspector/model/varint.h"

/* An event's own bytes: its object's pose if that is known, the sweeps' size and bytes, and then
 * either a message's number, size and bytes, or the details' values. */

static void pack_object(kept_event *self, const known_object *known) {
    kept_context *context = &self->context;
    context->is_known = true;
    context->name = known->name;
    context->is_player = known->is_player;
    context->has_state = known->has_state;
    context->state = known->state;
    context->has_position = known->has_position;
    context->cell = known->cell;
    if (known->has_position) {
        const float pose[] = {known->x, known->y, known->z, known->heading};
        text_add_bytes(&self->own, pose, sizeof pose);
    }
}

static void pack_bytes(text *out, const void *bytes, size_t size) {
    varint_add(out, size);
    text_add_bytes(out, bytes, size);
}

void kept_event_pack(kept_event *self, const event *happened, int64_t at, const text *sweeps) {
    self->shape.size = self->own.size = 0;
    self->context = (kept_context){.time_less_t = happened->time - happened->t,
                                   .t_less_at = happened->t - at,
                                   .file = happened->file,
                                   .session = happened->session,
                                   .login = happened->login,
                                   .object = happened->object,
                                   .direction = happened->direction,
                                   .checksum = (uint16_t)happened->checksum,
                                   .late = happened->late};
    const known_object *known = object_table_find(happened->objects, happened->object);
    if (known) {
        pack_object(self, known);
    }
    pack_bytes(&self->own, sweeps ? sweeps->bytes : NULL, sweeps ? sweeps->size : 0);
    if (happened->message) {
        varint_add(&self->own, happened->message_sequence);
        pack_bytes(&self->own, happened->message->bytes, happened->message->size);
    } else {
        static const field nothing = {.span = 1};
        fields_pack(happened->details ? happened->details : &nothing, &self->shape, &self->own);
    }
}

void kept_event_free(kept_event *self) {
    text_free(&self->shape);
    text_free(&self->own);
}

static known_object unpack_object(const kept_context *context, const uint8_t **own) {
    float pose[4] = {0};
    if (context->has_position) {
        memcpy(pose, *own, sizeof pose);
        *own += sizeof pose;
    }
    return (known_object){.id = context->is_known ? context->object : 0,
                          .name = context->name,
                          .is_player = context->is_player,
                          .has_position = context->has_position,
                          .has_state = context->has_state,
                          .state = context->state,
                          .cell = context->cell,
                          .x = pose[0],
                          .y = pose[1],
                          .z = pose[2],
                          .heading = pose[3]};
}

void kept_event_unpack(const kept_context *context, const uint8_t *own, const catalogue *layouts,
                       revived_event *room) {
    event *happened = &room->happened;
    happened->t += context->t_less_at;
    happened->time = happened->t + context->time_less_t;
    happened->file = context->file;
    happened->session = context->session;
    happened->login = context->login;
    happened->object = context->object;
    happened->direction = (direction)context->direction;
    happened->checksum = (checksum_verdict)context->checksum;
    happened->late = context->late;
    room->object = unpack_object(context, &own);
    room->sweeps_size = (size_t)varint_take(&own);
    room->sweeps = own;
    own += room->sweeps_size;
    if (context->shape) {
        happened->details = fields_unpack(context->shape, own, &room->tree);
        return;
    }
    happened->message_sequence = (uint32_t)varint_take(&own);
    size_t size = (size_t)varint_take(&own);
    room->said =
        message_decode(layouts, own, size, happened->direction, MESSAGE_ON_WIRE, &room->tree);
    happened->message = &room->said;
}
