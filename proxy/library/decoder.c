#include "proxy/library/decoder.h"

#include <stdlib.h>

#include "proxy/events/timeline/event_json.h"
#include "proxy/support/base/memory.h"

static void keep(void *context, const event *happened) {
    acscope_decoder *decoder = context;
    if (happened->type == EVENT_MESSAGE) {
        decoder->line.size = 0;
        event_json(&decoder->line, happened);
        decoder->line.size--;
    } else {
        const field *cause = field_find(happened->details, "cause");
        fail(library_failure(), "%.*s", (int)cause->length, (const char *)cause->value.bytes);
    }
}

acscope_decoder *acscope_decoder_create(void) {
    catalogue *layouts = catalogue_create();
    if (!layouts) {
        fail(library_failure(), "out of memory");
        return NULL;
    }
    acscope_decoder *decoder = memory_new(1, sizeof *decoder);
    decoder->layouts = layouts;
    decoder->report.out = (event_sink){keep, decoder};
    return decoder;
}

int acscope_decode(acscope_decoder *decoder, const void *bytes, size_t size, int sender,
                   const char **json) {
    direction way = sender == ACSCOPE_FROM_CLIENT   ? TO_SERVER
                    : sender == ACSCOPE_FROM_SERVER ? TO_CLIENT
                                                    : DIRECTION_UNKNOWN;
    message decoded =
        message_decode(decoder->layouts, bytes, size, way, MESSAGE_ON_WIRE, &decoder->tree);
    event happened = event_of_lone_message(&decoded, way);
    reporter_send_message(&decoder->report, &happened);
    *json = text_string(&decoder->line);
    return decoded.problem ? -1 : 0;
}

void acscope_decoder_destroy(acscope_decoder *decoder) {
    if (decoder) {
        catalogue_destroy(decoder->layouts);
        field_tree_free(&decoder->tree);
        field_tree_free(&decoder->report.tree);
        text_free(&decoder->line);
        text_free(&decoder->encoded);
        free(decoder);
    }
}
