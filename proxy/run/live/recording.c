#include "proxy/run/live/recording.h"

#include <inttypes.h>

#include "proxy/traffic/record/markers.h"

/* Hours of one client's play, or a minute of 200 clients'. */
enum { RECORDING_QUEUE_BYTES = 64 << 20 };

/* The page keeps each marker beside the part that holds its moment. */
static void write_datagram(live_recording *self, const datagram *seen, const char *comment) {
    recorder_write_labelled(self->file, seen, &(datagram_label){.comment = comment});
    unsigned part = recorder_parts(self->file);
    if (part != self->part) {
        text path = {0};
        recorder_add_part_path(&path, recorder_path(self->file), part);
        inspector_add_recording(self->page, text_string(&path), seen->time);
        text_free(&path);
        self->part = part;
    }
}

static void take(void *context, const uint8_t *item, size_t size) {
    (void)size;
    live_recording *self = context;
    datagram seen = stage_read_datagram(item);
    if (self->comments) {
        annotator_add(self->comments, &seen, true);
    } else {
        write_datagram(self, &seen, NULL);
    }
}

static void write_annotated(void *context, const datagram *seen, const char *comment) {
    write_datagram(context, seen, comment);
}

static void flush(live_recording *self) {
    if (self->comments) {
        annotator_flush(self->comments);
    }
    failure why;
    if (!recorder_flush(self->file, &why)) {
        stage_note_failed_write(&self->stage, &why);
    }
}

static void flush_when_due(void *context) {
    live_recording *self = context;
    if (stage_flush_is_due(&self->stage)) {
        flush(self);
    }
}

static void finish(void *context) {
    live_recording *self = context;
    annotator_finish(self->comments);
    self->comments = NULL;
    if (!self->stage.write_failed) {
        flush(self);
    }
}

void recording_start(live_recording *self, recorder *file, inspector *page,
                     const pipeline_settings *annotating) {
    *self = (live_recording){
        .stage = {.name = "the recording", .unit = "datagrams"},
        .file = file,
        .page = page,
        .part = 1,
    };
    if (file && annotating) {
        self->comments = annotator_create(annotating, (annotated_sink){write_annotated, self});
    }
    if (file) {
        self->stage.worker = worker_start(&(worker_job){.take = take,
                                                        .pause = flush_when_due,
                                                        .finish = finish,
                                                        .context = self,
                                                        .queue_bytes = RECORDING_QUEUE_BYTES});
    }
}

char *recording_markers_path(const live_recording *self) {
    if (!self->file) {
        return NULL;
    }
    text part = {0};
    recorder_add_part_path(&part, recorder_path(self->file), self->part);
    char *path = markers_path(text_string(&part));
    text_free(&part);
    return path;
}

void recording_add_summary(const live_recording *self, text *out) {
    if (!self->file) {
        return;
    }
    uint64_t stored = recorder_stored(self->file);
    unsigned parts = recorder_parts(self->file);
    text_printf(out, "recorded %s%" PRIu64 " datagram%s to %s",
                self->stage.write_failed ? "at least " : "", stored, stored == 1 ? "" : "s",
                recorder_path(self->file));
    if (parts > 1) {
        text_printf(out, ", in %u parts", parts);
    }
    text_add_char(out, '\n');
}
