#include "proxy/run/annotate/annotator.h"

#include <inttypes.h>
#include <stdlib.h>

#include "proxy/show/terminal/terminal.h"
#include "proxy/support/base/memory.h"
#include "proxy/traffic/record/encoder.h"

enum { WAITING_LIMIT = 1024 }; /* datagrams: a minute or more of one client's play */

typedef struct waiting_frame {
    datagram seen;
    text bytes;
    text comment;
} waiting_frame;

struct annotator {
    pipeline *events;
    annotated_sink out;
    terminal_view view;
    text line;
    bool is_writing;
    /* Frames are numbered from 1, as Wireshark will. Those after `handed_over` wait. */
    uint64_t frames;
    uint64_t handed_over;
    waiting_frame waiting[WAITING_LIMIT];
};

/* Without the columns that Wireshark has too, and the padding that aligns the others. */
static void write_line(annotator *self, const event *happened) {
    event bare = *happened;
    bare.packet = bare.session = 0;
    text *line = &self->line;
    line->size = 0;
    terminal_view_add(&self->view, line, &bare);
    const char *at = text_string(line);
    at += strspn(at, " ");
    at += strcspn(at, " "); /* the time */
    line->size = 0;
    for (size_t gap = strspn(at, " \n"); at[gap] != '\0'; gap = strspn(at, " \n")) {
        at += gap;
        size_t spaces = line->size == 0 ? 0 : gap < 2 ? gap : 2;
        memset(line->bytes + line->size, ' ', spaces);
        size_t word = strcspn(at, " \n");
        memmove(line->bytes + line->size + spaces, at, word);
        line->size += spaces + word;
        at += word;
    }
}

static void add_line(text *comment, const text *line) {
    if (comment->size + 1 >= COMMENT_SIZE_LIMIT) {
        return;
    }
    text_add(comment, comment->size > 0 ? "\n" : "");
    size_t room = COMMENT_SIZE_LIMIT - comment->size;
    size_t size = line->size < room ? line->size : room;
    while (size < line->size && size > 0 && (line->bytes[size] & 0xC0) == 0x80) {
        size--; /* back to the start of a character */
    }
    text_add_bytes(comment, line->bytes, size);
}

static void on_event(void *context, const event *happened) {
    annotator *self = context;
    if (happened->type == EVENT_SAMPLE || happened->type == EVENT_UNSCORED) {
        return;
    }
    write_line(self, happened); /* also for a frame that is left out, so that changes are marked */
    bool is_waiting = happened->packet > self->handed_over && happened->packet <= self->frames;
    if (!is_waiting && (!self->is_writing || self->frames == self->handed_over)) {
        return;
    }
    if (!is_waiting && happened->packet != 0 && happened->packet <= self->frames) {
        text_printf(&self->line, " (frame %" PRIu64 ")", happened->packet);
    }
    uint64_t frame = is_waiting ? happened->packet : self->frames;
    add_line(&self->waiting[frame % WAITING_LIMIT].comment, &self->line);
}

annotator *annotator_create(const pipeline_settings *decoding, annotated_sink out) {
    annotator *self = memory_new(1, sizeof *self);
    self->out = out;
    self->view.layouts = decoding->layouts;
    self->events = pipeline_create(&(pipeline_settings){.layouts = decoding->layouts,
                                                        .server_port = decoding->server_port,
                                                        .keep_secrets = decoding->keep_secrets,
                                                        .compare = true,
                                                        .comparison = decoding->comparison,
                                                        .observer = {on_event, self}});
    return self;
}

static void hand_over_oldest(annotator *self) {
    waiting_frame *oldest = &self->waiting[++self->handed_over % WAITING_LIMIT];
    self->out.accept(self->out.context, &oldest->seen,
                     oldest->comment.size > 0 ? text_string(&oldest->comment) : NULL);
    text_free(&oldest->bytes);
    text_free(&oldest->comment);
    *oldest = (waiting_frame){0};
}

void annotator_add(annotator *self, const datagram *seen, bool is_written) {
    datagram numbered = *seen;
    numbered.packet = UINT64_MAX;
    self->is_writing = is_written;
    if (is_written) {
        if (self->frames - self->handed_over == WAITING_LIMIT) {
            hand_over_oldest(self);
        }
        numbered.packet = ++self->frames;
        waiting_frame *newest = &self->waiting[self->frames % WAITING_LIMIT];
        text_add_bytes(&newest->bytes, seen->bytes, seen->size);
        newest->seen = numbered;
        newest->seen.bytes = (const uint8_t *)text_string(&newest->bytes);
    }
    pipeline_feed(self->events, &numbered);
}

void annotator_flush(annotator *self) {
    while (self->handed_over < self->frames) {
        hand_over_oldest(self);
    }
}

void annotator_finish(annotator *self) {
    if (!self) {
        return;
    }
    pipeline_finish(self->events);
    annotator_flush(self);
    pipeline_destroy(self->events);
    terminal_view_free(&self->view);
    text_free(&self->line);
    free(self);
}
