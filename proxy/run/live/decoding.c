#include "proxy/run/live/decoding.h"

#include <inttypes.h>

enum { DECODING_QUEUE_BYTES = 64 << 20 };

/* A marker shares the datagrams' queue, to keep its place among them. It is the item with no frame
 * number, and its bytes are the note. */
void decoding_offer_marker(live_decoding *self, int64_t time, const char *note) {
    datagram item = {.time = time, .bytes = (const uint8_t *)note, .size = strlen(note) + 1};
    stage_offer_datagram(&self->stage, &item);
}

static void take(void *context, const uint8_t *item, size_t size) {
    (void)size;
    live_decoding *self = context;
    datagram seen = stage_read_datagram(item);
    if (seen.packet == 0) {
        pipeline_mark(self->pipeline, seen.time, (const char *)seen.bytes);
    } else {
        pipeline_feed(self->pipeline, &seen);
    }
}

static void flush_timeline(live_decoding *self) {
    failure why;
    if (self->timeline && !output_file_flush(self->timeline, &why)) {
        stage_note_failed_write(&self->stage, &why);
    }
}

static void flush_when_due(void *context) {
    live_decoding *self = context;
    pipeline_flush(self->pipeline);
    if (stage_flush_is_due(&self->stage)) {
        flush_timeline(self);
    }
}

static void finish(void *context) {
    live_decoding *self = context;
    pipeline_finish(self->pipeline);
    if (!self->stage.write_failed) {
        flush_timeline(self);
    }
}

static void count_findings(void *context, const event *happened) {
    live_decoding *self = context;
    self->findings += happened->type == EVENT_FINDING;
    event_send(self->observer, happened);
}

void decoding_start(live_decoding *self, const pipeline_settings *settings, output_file *timeline) {
    *self = (live_decoding){
        .stage = {.name = "the decoder", .unit = "datagrams"},
        .timeline = timeline,
        .observer = settings->observer,
        .has_audience = settings->screen.write || settings->timeline.write ||
                        settings->observer.accept || settings->compare,
        .compares = settings->compare,
    };
    pipeline_settings own = *settings;
    own.count_only = !self->has_audience;
    if (self->compares) {
        own.observer = (event_sink){count_findings, self};
    }
    self->pipeline = pipeline_create(&own);
    self->stage.worker = worker_start(&(worker_job){.take = take,
                                                    .pause = flush_when_due,
                                                    .finish = finish,
                                                    .context = self,
                                                    .queue_bytes = DECODING_QUEUE_BYTES,
                                                    .may_fall_behind = true});
}

static void add_count(text *out, uint64_t count, const char *noun, const char *after) {
    text_printf(out, "%" PRIu64 " %s%s%s", count, noun, count == 1 ? "" : "s", after);
}

void decoding_add_summary(const live_decoding *self, text *out) {
    const capture_totals *totals = pipeline_totals(self->pipeline);
    const health *seen = &totals->health;
    add_count(out, totals->sessions, "session", ", ");
    add_count(out, seen->datagrams, "datagram", ", ");
    add_count(out, seen->messages, "message", ", ");
    if (self->compares) {
        add_count(out, self->findings, "finding", ", ");
    }
    add_count(out, seen->errors, "error", "\n");
    if (seen->datagrams > 0) {
        text_printf(out,
                    "checksums: %" PRIu64 " verified, %" PRIu64 " unverified, %" PRIu64 " bad; ",
                    seen->verified, seen->unverified, seen->bad_checksums);
        add_count(out, seen->retransmissions, "retransmission", ", ");
        add_count(out, seen->gaps, "gap", "\n");
    }
    if (totals->unrelated > 0) {
        add_count(out, totals->unrelated, "other datagram", " did not look like the game's\n");
    }
}

void decoding_free(live_decoding *self) {
    worker_join(self->stage.worker);
    pipeline_destroy(self->pipeline);
}
