#include "proxy/show/inspector/model/row_reader.h"

#include "proxy/events/timeline/event_json.h"
#include "proxy/show/inspector/model/trace_line.h"
#include "proxy/show/terminal/summary.h"
#include "proxy/support/base/field_text.h"
#include "proxy/support/base/json.h"

enum { OPCODE_SIZE = 4, ACTION_OPCODE_OFFSET = 8, EVENT_OPCODE_OFFSET = 12 };

void row_reader_free(row_reader *self) {
    field_tree_free(&self->revived.tree);
    text_free(&self->scratch);
}

static const known_object *find_object(const void *context, uint32_t id) {
    row_reader *self = (row_reader *)context;
    const known_object *own = &self->revived.object;
    if (id == self->revived.happened.object) {
        return own->id ? own : NULL;
    }
    pthread_mutex_lock(&self->model->lock);
    const track_entry *entry = track_list_find(&self->model->objects, self->row->session, id);
    if (entry) {
        snprintf(self->other_name, sizeof self->other_name, "%s", entry->name);
        self->other = (known_object){.id = id, .is_player = entry->is_player};
        self->other.name = entry->name[0] ? self->other_name : NULL;
    }
    pthread_mutex_unlock(&self->model->lock);
    return entry ? &self->other : NULL;
}

const event *row_reader_load(row_reader *self, uint32_t id) {
    self->row = history_row_at(self->model->rows, id);
    self->objects = (object_table){find_object, self};
    event *happened = history_revive(self->model->rows, id, self->model->layouts, &self->revived);
    happened->objects = &self->objects;
    return happened;
}

void row_reader_add_records(row_reader *self, uint32_t id, text *out) {
    if (history_row_at(self->model->rows, id)->is_drawn) {
        const event *happened = row_reader_load(self, id);
        text_add_bytes(out, self->revived.sweeps, self->revived.sweeps_size);
        track_records_add(out, happened,
                          (track_place){.at = self->row->at, .row = id, .track = self->row->track});
    }
}

static const char *tone_of(row_reader *self) {
    const event *happened = &self->revived.happened;
    const field *severity = field_find(happened->details, "severity");
    if (happened->type == EVENT_ERROR || (happened->message && happened->message->problem)) {
        return "fault";
    }
    self->scratch.size = 0;
    if (severity) {
        text_add_field(&self->scratch, severity);
    }
    return text_string(&self->scratch);
}

static void add_name(const event *happened, text *out) {
    const field *kind = field_find(happened->details, "kind");
    if (kind && (event_is_of_comparison(happened->type) || happened->type == EVENT_TRANSPORT)) {
        json_field(out, "name", kind);
    } else if (trace_line_number(happened)) {
        json_string(out, "name", trace_line_name(happened));
    } else {
        json_string(out, "name",
                    happened->message ? happened->message->name : event_type_name(happened->type));
    }
}

static void add_who(const revived_event *revived, text *out) {
    const char *name = revived->object.name;
    uint32_t object = revived->happened.object;
    if (name || !object) {
        json_string(out, "who", name ? name : "");
    } else {
        json_id(out, "who", object);
    }
}

void row_reader_add_line(row_reader *self, uint32_t id, text *out) {
    const event *happened = &self->revived.happened;
    bool has_direction = happened->direction != DIRECTION_UNKNOWN;
    /* A marker that is set on a live page comes later than its moment. */
    bool is_back_dated = self->model->live && happened->type == EVENT_MARKER;
    uint64_t line = trace_line_number(happened);
    json_integer(out, "id", id);
    json_seconds(out, "t", is_back_dated ? happened->t : self->row->at);
    json_integer(out, "packet", (int64_t)(line ? line : happened->packet));
    json_string(out, "dir", has_direction ? direction_name(happened->direction) : "");
    add_name(happened, out);
    add_who(&self->revived, out);
    json_integer(out, "session", self->row->session);
    json_integer(out, "track", self->row->track);
    json_string(out, "tone", tone_of(self));
    self->scratch.size = 0;
    if (line) {
        trace_line_summarize(&self->scratch, happened, self->model->layouts);
    } else if (happened->type == EVENT_SAMPLE && !field_find(happened->details, "reported")) {
        json_members(&self->scratch, happened->details); /* of a diff */
    } else {
        summary_add(&self->scratch, happened);
    }
    json_string(out, "summary", text_string(&self->scratch));
}

void row_reader_add_detail(row_reader *self, text *out) {
    const event *happened = &self->revived.happened;
    json_key(out, "event");
    event_json(out, happened);
    out->size--; /* the line break */
    json_key(out, "hex");
    text_add_char(out, '"');
    if (happened->message) {
        text_add_hex_bytes(out, happened->message->bytes, happened->message->size);
    }
    text_add_char(out, '"');
}

typedef struct span_writer {
    text *out;
    text *path;
} span_writer;

static void add_span(const span_writer *writer, const char *path, const field *node) {
    json_open(writer->out, path, '[');
    json_integer(writer->out, NULL, node->offset);
    json_integer(writer->out, NULL, node->size);
    text_add_char(writer->out, ']');
}

static void add_spans_under(const span_writer *writer, const field *parent) {
    size_t stem = writer->path->size;
    uint64_t index = 0;
    FIELD_EACH (child, parent) {
        if (child->traits & FIELD_HIDDEN) {
            continue;
        }
        writer->path->size = stem;
        if (parent->kind == FIELD_LIST) {
            text_add_unsigned(writer->path, index++);
        } else {
            text_add(writer->path, child->name);
        }
        add_span(writer, text_string(writer->path), child);
        text_add_char(writer->path, '.');
        add_spans_under(writer, child);
    }
}

/* The parts of a message that are not fields. "@" keeps them apart from fields of the same name. */
static void add_frame_spans(const span_writer *writer, const message *said) {
    uint32_t opcode_offset = said->envelope == ENVELOPE_ACTION  ? ACTION_OPCODE_OFFSET
                             : said->envelope == ENVELOPE_EVENT ? EVENT_OPCODE_OFFSET
                                                                : 0;
    add_span(writer, "@envelope", &(field){.size = opcode_offset});
    add_span(writer, "@opcode", &(field){.offset = opcode_offset, .size = OPCODE_SIZE});
    add_span(writer, "@rest",
             &(field){.offset = (uint32_t)said->used, .size = (uint32_t)(said->size - said->used)});
}

void row_reader_add_spans(row_reader *self, text *out) {
    const event *happened = &self->revived.happened;
    span_writer writer = {out, &self->scratch};
    self->scratch.size = 0;
    json_open(out, NULL, '{');
    if (happened->message) {
        add_frame_spans(&writer, happened->message);
    }
    add_spans_under(&writer, happened->message ? happened->message->fields : happened->details);
    text_add_char(out, '}');
}
