/* A cue is a message to send at a moment of a recording, or one to wait for there. */
#pragma once

#include "protocol/connection/channel.h"
#include "protocol/movement/movement.h"

typedef struct cue {
    int64_t t;                /* microseconds */
    const message_type *type; /* NULL for an unknown opcode */
    direction direction;
    uint8_t *bytes; /* NULL for a wait */
    size_t size;
    uint16_t queue;
    uint32_t object;                   /* whom it is about, or 0 */
    bool is_prompt;                    /* the time before it is skipped */
    int64_t patience;                  /* of a wait, in real microseconds; 0 for no end */
    uint32_t session, login, sequence; /* these five are as on its event */
    uint64_t packet;
    int64_t time;
} cue;

static inline bool cue_is(const cue *self, const char *name) {
    return self->type && strcmp(self->type->name, name) == 0;
}

/* `names` ends with NULL. */
bool cue_is_among(const cue *self, const char *const *names);

static inline bool cue_has_envelope(const cue *self, uint32_t opcode) {
    return self->size >= (opcode == OPCODE_GAME_EVENT ? GAME_EVENT_HEADER_SIZE : 12) &&
           load_u32(self->bytes) == opcode;
}

/* Starts zeroed but for `layouts`. It owns its cues' bytes. */
typedef struct cue_list {
    const catalogue *layouts;
    cue *items;
    size_t count, capacity;
    int64_t t;      /* these two are given to the cues that are made for it */
    bool is_prompt; /* and this to copies too */
    field_tree tree;
} cue_list;

void cue_list_free(cue_list *self);

/* These return the new cue, which is good until the next is added. */
cue *cue_list_copy(cue_list *self, const cue *original);
cue *cue_list_wait(cue_list *self, const char *name, int64_t patience);
cue *cue_list_add_movement(cue_list *self, const wire_message *source);

/* For any other message: add its fields to the tree that the first returns, and then add it by
 * name. An envelope's order number is set when it is sent. */
field_tree *cue_list_begin(cue_list *self);
cue *cue_list_add(cue_list *self, const char *name);

/* Uses the list's tree. */
message cue_list_decode(cue_list *self, const cue *which);
bool cue_list_read_movement(cue_list *self, const cue *which, wire_message *out);
