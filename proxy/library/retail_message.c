#include "proxy/game/wire/writing.h"
#include "proxy/library/body.h"
#include "proxy/library/decoder.h"

enum { MESSAGE_ROOM = 256 }; /* bytes; a MoveToState with every field has 104 */

int acscope_body_message(const acscope_body *body, acscope_decoder *decoder,
                         const acscope_stamps *stamps, const uint8_t **bytes) {
    *bytes = NULL;
    if ((stamps->instance | stamps->server_control | stamps->teleport | stamps->force_position) >
        UINT16_MAX) {
        fail(library_failure(), "a stamp other than the order must be below 65536");
        return -1;
    }
    if (!body->has_report) {
        return 0;
    }
    wire_message sent = wire_of_report(&body->report);
    sent.order_sequence = stamps->order;
    sent.sequences = (wire_sequences){.instance = (uint16_t)stamps->instance,
                                      .server_control = (uint16_t)stamps->server_control,
                                      .teleport = (uint16_t)stamps->teleport,
                                      .force_position = (uint16_t)stamps->force_position};
    decoder->encoded.size = 0;
    byte_writer out =
        write_into((uint8_t *)text_reserve(&decoder->encoded, MESSAGE_ROOM), MESSAGE_ROOM);
    if (!wire_message_write(decoder->layouts, &sent, &out)) {
        fail(library_failure(), "the body's state does not fit in a message");
        return -1;
    }
    *bytes = out.bytes;
    return (int)out.size;
}
