#include "proxy/analysis/compare/messages/malformed.h"

/* With what is most often got wrong in each. */
static const struct movement_form {
    wire_opcode opcode;
    bool is_action;
    const char *name, *layout;
} FORMS[] = {
    {WIRE_MOVE_TO_STATE, true, "MoveToState",
     "It is a flag word, 4 bytes for each flag that is set, the position, four 16-bit stamps and "
     "the contact byte, padded to a multiple of 4."},
    {WIRE_AUTONOMOUS_POSITION, true, "AutonomousPosition",
     "It is the position, four 16-bit stamps and the contact byte, padded to 44 bytes."},
    {WIRE_JUMP, true, "Jump",
     "It is the extent, the velocity, the position and four 16-bit stamps: 56 bytes."},
    {WIRE_UPDATE_MOTION, false, "UpdateMotion",
     "One byte of padding follows `autonomous`, and commands and stances are 16-bit indexes."},
    {WIRE_UPDATE_POSITION, false, "UpdatePosition",
     "Flags 0x08 to 0x40 each leave out a part of the quaternion, and four 16-bit sequences end "
     "it."},
    {WIRE_VECTOR_UPDATE, false, "VectorUpdate",
     "It is the object, the velocity, the omega and two 16-bit sequences."},
};

static const struct movement_form *form_of(uint32_t opcode, bool is_action) {
    for (size_t i = 0; i < sizeof FORMS / sizeof *FORMS; i++) {
        if (FORMS[i].opcode == opcode && FORMS[i].is_action == is_action) {
            return &FORMS[i];
        }
    }
    return NULL;
}

static finding *start(check_context *context, const struct movement_form *form,
                      finding_severity severity, const mismatch *found) {
    sighted_message seen = check_sighting(context, (position){CELL_NONE, FRAME_IDENTITY});
    seen.name = form->name;
    finding *out = check_start(context, FINDING_MALFORMED, severity, &seen);
    finding_add_mismatch(out, found->field, found->sent.text, found->expected.text);
    return out;
}

/* A report whose opcode stands where the GameAction's belongs, or where its order number does. */
static bool check_envelope(check_context *context, const message *sent) {
    bool is_bare = sent->envelope == ENVELOPE_NONE;
    bool is_sound = sent->type && !sent->problem && sent->used == sent->size;
    if (!is_bare && (is_sound || sent->envelope != ENVELOPE_ACTION)) {
        return false;
    }
    const struct movement_form *form =
        form_of(is_bare ? sent->opcode : load_u32(sent->bytes + sizeof(uint32_t)), true);
    if (!form) {
        return false;
    }
    mismatch found = {"order_sequence", shown_words("absent"), shown_words("the next number")};
    finding *out = start(context, form, FINDING_FAULT, &found);
    text_printf(&out->summary, "%s lacks %s, so no server takes it for one. ", form->name,
                is_bare ? "the header of a GameAction" : "its order number");
    check_send(context, "An action begins with 0xF7B1, its order number and its own opcode.");
    return true;
}

bool malformed_check(check_context *context, const event *happened) {
    const message *sent = happened->message;
    bool is_from_client = happened->direction == TO_SERVER;
    bool is_lost = sent->problem && sent->type && sent->type->is_movement &&
                   !wire_message_lacks_only_padding(sent);
    if (happened->checksum == CHECKSUM_BAD) {
        return is_lost; /* the link may have done it */
    }
    const struct movement_form *form = form_of(sent->opcode, is_from_client);
    if (!form || !sent->type ||
        sent->envelope != (is_from_client ? ENVELOPE_ACTION : ENVELOPE_NONE)) {
        return (is_from_client && check_envelope(context, sent)) || is_lost;
    }
    if (!sent->problem && sent->used == sent->size) {
        return false;
    }
    mismatch found = {"size", shown_number((double)sent->size),
                      sent->problem ? shown_words("more") : shown_number((double)sent->used)};
    finding *out = start(context, form, is_lost ? FINDING_FAULT : FINDING_NOTE, &found);
    if (is_lost) {
        text_printf(&out->summary, "%s cannot be read: at byte %zu of %zu, in %s, %s. ", form->name,
                    sent->used, sent->size, sent->problem_field ? sent->problem_field : "its body",
                    sent->problem);
    } else if (sent->problem) {
        text_printf(&out->summary, "%s ends without its padding, which ACE accepts. ", form->name);
    } else {
        text_printf(
            &out->summary,
            "%s has %zu bytes left over. If a field is too long, those after it are misread. ",
            form->name, sent->size - sent->used);
    }
    context->has_misread_server |= !is_from_client;
    check_send(context, form->layout);
    return is_lost;
}
