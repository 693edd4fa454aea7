#include "proxy/traffic/capture/container.h"

#include <inttypes.h>

#include "proxy/traffic/capture/frame.h"

bool capture_take_frame(capture *self, uint32_t link, const uint8_t *bytes, size_t size,
                        datagram *next) {
    next->packet = ++self->frames;
    frame_content content = frame_parse(link, bytes, size, next);
    if (content == FRAME_SHORTENED) {
        self->shortened_frames++;
    } else if (content == FRAME_OTHER && !frame_link_is_known(link)) {
        self->unknown_link_frames++;
        self->unknown_link = link;
    }
    return content != FRAME_OTHER;
}

capture_status capture_ran_out(const capture *self, bool between_records, failure *why) {
    const byte_stream *bytes = self->bytes;
    if (bytes->state == STREAM_FAILED) {
        fail(why, "cannot read %s beyond packet %" PRIu64 ": %s", self->name, self->frames,
             bytes->problem.text);
        return CAPTURE_FAILED;
    }
    if (bytes->state == STREAM_ENDED && between_records && stream_available(bytes) == 0) {
        return CAPTURE_END;
    }
    fail(why, "%s is cut short after packet %" PRIu64 "; it was read up to the cut", self->name,
         self->frames);
    return CAPTURE_CUT;
}

capture_status capture_damaged(const capture *self, failure *why) {
    fail(why, "%s is damaged at byte %" PRIu64 ", after packet %" PRIu64 ": %s", self->name,
         stream_offset(self->bytes), self->frames, why->text);
    return CAPTURE_FAILED;
}
