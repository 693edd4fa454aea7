#include "proxy/analysis/compare/results/sweep_trace.h"

#include <stdlib.h>

#include "proxy/support/base/json.h"
#include "proxy/support/base/memory.h"

/* A hundredth of a millimetre: well below the sweep's tolerance. */
enum { DECIMALS = 5 };

/* All that one sweep learned of one shape. */
typedef struct encounter {
    sweep_shape shape;
    unsigned tests;
    bool touched;
    sweep_verdict skip; /* the most telling reason for which it was passed over */
} encounter;

struct sweep_trace {
    sweep_observer observer;
    const sweep_observer *watcher; /* or NULL */
    byte_sink sink;
    text label;
    text line;
    text steps; /* the items of "steps" so far */
    encounter *encounters;
    size_t encounter_count;
    size_t encounter_capacity;
};

/* ---- Members ---- */

/* Leaves the object open. */
static void open_pose(text *out, const char *key, cell_id cell, frame pose) {
    json_open(out, key, '{');
    json_id(out, "cell", cell);
    json_f32(out, "x", pose.origin.x);
    json_f32(out, "y", pose.origin.y);
    json_f32(out, "z", pose.origin.z);
    json_rounded(out, "heading", quaternion_heading(pose.rotation), DECIMALS);
}

static void add_standing(text *out, const char *key, position place, const sweep_footing *footing) {
    open_pose(out, key, place.cell, place.frame);
    json_bool(out, "ground", footing->walkable);
    if (footing->contact) {
        json_vector(out, "contact_normal", footing->ground.normal, DECIMALS);
    }
    if (footing->contact && footing->water) {
        json_bool(out, "water", true);
    }
    if (footing->sliding && !vec3_is_zero(footing->sliding_normal)) {
        json_vector(out, "sliding_normal", footing->sliding_normal, DECIMALS);
    }
    text_add_char(out, '}');
}

void sweep_trace_add_shape(text *out, sweep_shape shape) {
    json_string(out, "shape", sweep_shape_kind_name(shape.kind));
    json_id(out, "cell", shape.cell);
    if (shape.object != 0) {
        json_id(out, "object", shape.object);
    }
    if (shape.model != 0) {
        json_id(out, "model", shape.model);
        json_integer(out, "index", shape.index);
        json_vector(out, "origin", shape.origin, DECIMALS);
    }
}

static void add_switches(text *out, sweep_switches switches) {
    if (!switches.no_sweep && !switches.no_step_down && !switches.no_edge_slide) {
        return;
    }
    json_open(out, "off", '[');
    if (switches.no_sweep) {
        json_string(out, NULL, "sweep");
    }
    if (switches.no_step_down) {
        json_string(out, NULL, "step_down");
    }
    if (switches.no_edge_slide) {
        json_string(out, NULL, "edge_slide");
    }
    text_add_char(out, ']');
}

static void add_hit(text *out, const sweep_result *result) {
    if (!result->hit && result->status != SWEEP_REFUSED) {
        return;
    }
    json_open(out, "hit", '{');
    if (result->shape.kind != SWEEP_SHAPE_NONE) {
        sweep_trace_add_shape(out, result->shape);
    }
    json_vector(out, "normal", result->normal, DECIMALS);
    json_bool(out, "halt", result->halt || result->wedged);
    text_add_char(out, '}');
}

/* ---- Shapes: each is listed once, however often it was asked ---- */

/* A shape that lies in two cells is still one shape. */
static bool is_same_shape(sweep_shape a, sweep_shape b) {
    bool is_object = a.model != 0 && a.kind != SWEEP_SHAPE_CELL;
    return a.kind == b.kind && a.object == b.object && a.model == b.model && a.index == b.index &&
           vec3_equal(a.origin, b.origin) && (is_object || a.cell == b.cell);
}

static encounter *encounter_with(sweep_trace *self, sweep_shape shape) {
    for (size_t i = 0; i < self->encounter_count; i++) {
        if (is_same_shape(self->encounters[i].shape, shape)) {
            return &self->encounters[i];
        }
    }
    self->encounters = memory_grow(self->encounters, &self->encounter_capacity,
                                   self->encounter_count + 1, sizeof *self->encounters);
    encounter *fresh = &self->encounters[self->encounter_count++];
    *fresh = (encounter){.shape = shape, .skip = SWEEP_VERDICT_SKIPPED_FAR};
    return fresh;
}

static void note_verdict(sweep_trace *self, const sweep_event *event) {
    encounter *known = encounter_with(self, event->shape);
    if (event->verdict == SWEEP_VERDICT_CLEAR || event->verdict == SWEEP_VERDICT_TOUCHED) {
        known->tests++;
        known->touched = known->touched || event->verdict == SWEEP_VERDICT_TOUCHED;
    } else if (event->verdict != SWEEP_VERDICT_SKIPPED_FAR) {
        known->skip = event->verdict;
    }
}

static void add_encounters(text *out, const sweep_trace *self) {
    json_open(out, "shapes", '[');
    for (size_t i = 0; i < self->encounter_count; i++) {
        const encounter *known = &self->encounters[i];
        json_open(out, NULL, '{');
        sweep_trace_add_shape(out, known->shape);
        if (known->tests > 0) {
            json_integer(out, "tested", known->tests);
            json_bool(out, "touched", known->touched);
        } else {
            json_string(out, "skipped", sweep_verdict_name(known->skip));
        }
        text_add_char(out, '}');
    }
    text_add_char(out, ']');
}

/* ---- Steps: what happened, in order ---- */

static bool has_outcome(sweep_event_kind kind) {
    return kind == SWEEP_EVENT_STEP_UP || kind == SWEEP_EVENT_STEP_DOWN ||
           kind == SWEEP_EVENT_LANDING || kind == SWEEP_EVENT_SLIDE;
}

static void add_step(text *out, const sweep_event *event) {
    bool touch = event->kind == SWEEP_EVENT_SHAPE;
    json_open(out, NULL, '{');
    json_string(out, "step", touch ? "touch" : sweep_event_kind_name(event->kind));
    if (touch) {
        json_string(out, "purpose", sweep_purpose_name(event->purpose));
    }
    if (has_outcome(event->kind)) {
        json_bool(out, "ok", event->succeeded);
    }
    json_vector(out, "at", event->at, DECIMALS);
    if (event->kind == SWEEP_EVENT_CELL) {
        json_id(out, "cell", event->shape.cell);
    } else if (event->shape.kind != SWEEP_SHAPE_NONE) {
        sweep_trace_add_shape(out, event->shape);
    }
    if (!vec3_is_zero(event->normal)) {
        json_vector(out, "normal", event->normal, DECIMALS);
    }
    text_add_char(out, '}');
}

/* ---- The observer ---- */

static void on_event(void *context, const sweep_event *event) {
    sweep_trace *self = context;
    if (event->kind == SWEEP_EVENT_SHAPE) {
        note_verdict(self, event);
    }
    if (event->kind != SWEEP_EVENT_SHAPE || event->verdict == SWEEP_VERDICT_TOUCHED) {
        add_step(&self->steps, event);
    }
}

static void on_end(void *context, const sweep_request *request, const sweep_result *result) {
    sweep_trace *self = context;
    if (self->watcher != NULL) {
        self->watcher->end(self->watcher->context, request, result);
    }
    text *out = &self->line;
    out->size = 0;
    json_open_line(out, "sweep");
    if (self->label.size > 0) {
        json_separate(out);
        text_add_bytes(out, self->label.bytes, self->label.size);
    }
    json_string(out, "status", sweep_status_name(result->status));
    add_switches(out, request->switches);
    add_standing(out, "start", request->from, &request->footing);
    open_pose(out, "target", request->from.cell, request->target);
    text_add_char(out, '}');
    json_vector(out, "velocity", request->velocity, DECIMALS);
    add_standing(out, "result", result->position, &result->footing);
    add_hit(out, result);
    add_encounters(out, self);
    json_open(out, "steps", '[');
    text_add_bytes(out, self->steps.bytes, self->steps.size);
    text_add(out, "]}\n");
    if (self->sink.write != NULL) {
        self->sink.write(self->sink.context, out->bytes, out->size);
    }
    self->steps.size = 0;
    self->encounter_count = 0;
}

sweep_trace *sweep_trace_create(byte_sink sink) {
    sweep_trace *self = memory_new(1, sizeof *self);
    self->observer = (sweep_observer){.event = on_event, .end = on_end, .context = self};
    self->sink = sink;
    return self;
}

void sweep_trace_pass_on(sweep_trace *self, const sweep_observer *watcher) {
    self->watcher = watcher;
    if (self->sink.write == NULL) {
        self->observer = *watcher;
    }
}

void sweep_trace_destroy(sweep_trace *self) {
    if (self != NULL) {
        text_free(&self->label);
        text_free(&self->line);
        text_free(&self->steps);
        free(self->encounters);
        free(self);
    }
}

const sweep_observer *sweep_trace_observer(sweep_trace *self) {
    return self != NULL ? &self->observer : NULL;
}

text *sweep_trace_relabel(sweep_trace *self) {
    self->label.size = 0;
    return &self->label;
}
