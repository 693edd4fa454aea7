#include "proxy/show/inspector/model/track_record.h"

#include <float.h>
#include <math.h>

#include "protocol/movement/movement.h"

typedef enum record_kind {
    RECORD_POSITION,
    RECORD_PREDICTED,
    RECORD_ERROR,
    RECORD_MOTION,
    RECORD_JUMP,
    RECORD_UNSCORED,
    RECORD_SWEEP,
    RECORD_HIT,
    RECORD_BODY,
} record_kind;

enum { VALUE_COUNT = 6, SLOT_COUNT = 3 };

/* A motion's word: two bits of hold key for the body and then for each slot, and these. */
enum {
    HOLD_KEY_BITS = 2,
    HOLD_KEY_UNKNOWN = 3,
    MOTION_CHARGING = 0x100,
    MOTION_MOVE_TO = 0x200,
    MOTION_TURN_TO = 0x400,
    MOTION_STANCE_SHIFT = 16,
};

enum { COMMAND_INDEX_MASK = 0xFFFF };

typedef struct record_maker {
    text *out;
    track_place place;
} record_maker;

typedef struct record {
    record_kind kind;
    uint32_t word;
    float values[VALUE_COUNT];
} record;

static void add_record(record_maker *maker, record added) {
    byte_writer out =
        write_into((uint8_t *)text_reserve(maker->out, TRACK_RECORD_SIZE), TRACK_RECORD_SIZE);
    maker->out->size += TRACK_RECORD_SIZE;
    write_f64(&out, (double)maker->place.at / MICROSECONDS_PER_SECOND);
    write_u32(&out, maker->place.row);
    write_u32(&out, maker->place.track);
    write_u16(&out, (uint16_t)added.kind);
    write_u16(&out, maker->place.from_server);
    write_u32(&out, added.word);
    for (size_t index = 0; index < VALUE_COUNT; index++) {
        write_f32(&out, added.values[index]);
    }
}

static float number_at(const field *parent, const char *name, float absent) {
    double value = field_number(field_find(parent, name), absent);
    return fabs(value) <= FLT_MAX ? (float)value : NAN;
}

static uint32_t integer_at(const field *parent, const char *name, uint32_t absent) {
    return (uint32_t)field_integer(field_find(parent, name), absent);
}

/* A position that was cut short has no heading, and is left out. `beside` holds its stamps. */
static void add_position(record_maker *maker, record_kind kind, const field *place,
                         const field *beside) {
    if (field_find(place, "heading")) {
        add_record(maker, (record){kind,
                                   integer_at(place, "cell", 0),
                                   {number_at(place, "x", NAN), number_at(place, "y", NAN),
                                    number_at(place, "z", NAN), number_at(place, "heading", NAN),
                                    number_at(beside, "teleport_sequence", 0),
                                    number_at(beside, "contact", NAN)}});
    }
}

static uint32_t hold_key_at(const field *state, const char *name, uint32_t absent) {
    uint32_t key = integer_at(state, name, absent);
    return key < HOLD_KEY_UNKNOWN ? key : HOLD_KEY_UNKNOWN;
}

/* Reads the client's raw state and the server's interpreted one, which share their names. */
static record motion_of(const field *state) {
    static const struct {
        const char *command, *speed, *hold_key;
    } slots[SLOT_COUNT] = {
        {"forward_command", "forward_speed", "forward_holdkey"},
        {"sidestep_command", "sidestep_speed", "sidestep_holdkey"},
        {"turn_command", "turn_speed", "turn_holdkey"},
    };
    record motion = {.kind = RECORD_MOTION};
    for (size_t slot = 0; slot < SLOT_COUNT; slot++) {
        uint32_t command = integer_at(state, slots[slot].command, 0);
        motion.values[slot] = (float)(command & COMMAND_INDEX_MASK);
        motion.values[SLOT_COUNT + slot] = number_at(state, slots[slot].speed, 1);
        motion.word |= hold_key_at(state, slots[slot].hold_key, 0) << HOLD_KEY_BITS * (slot + 1);
    }
    return motion;
}

static void add_client_motion(record_maker *maker, const field *fields, const field *state) {
    record motion = motion_of(state);
    motion.word |= hold_key_at(state, "current_holdkey", WIRE_HOLDKEY_NONE) |
                   (integer_at(fields, "standing_long_jump", 0) ? MOTION_CHARGING : 0) |
                   integer_at(state, "current_style", 0) << MOTION_STANCE_SHIFT;
    add_record(maker, motion);
}

static void add_server_motion(record_maker *maker, const field *movement) {
    record motion = motion_of(field_find(movement, "state"));
    const field *params = field_find(movement, "params");
    if (params) {
        bool walks = field_find(movement, "origin") != NULL;
        motion.word |= walks ? MOTION_MOVE_TO : MOTION_TURN_TO;
        motion.values[SLOT_COUNT] = motion.values[VALUE_COUNT - 1] = number_at(params, "speed", 1);
    }
    bool charging = integer_at(movement, "options", 0) & WIRE_OPTION_STANDING_LONG_JUMP;
    motion.word |= (charging ? MOTION_CHARGING : 0) | integer_at(movement, "style", 0)
                                                          << MOTION_STANCE_SHIFT;
    add_record(maker, motion);
}

static void add_jump(record_maker *maker, const field *fields) {
    const field *velocity = field_find(fields, "velocity");
    float up = number_at(velocity, "z", 0);
    if (velocity && (up > 0 || !maker->place.from_server)) {
        add_record(maker,
                   (record){.kind = RECORD_JUMP,
                            .values = {number_at(velocity, "x", 0), number_at(velocity, "y", 0), up,
                                       number_at(fields, "extent", NAN)}});
    }
}

static void add_message(record_maker *maker, const message *said) {
    const field *physics = field_find(said->fields, "physics");
    const field *fields = physics ? physics : said->fields;
    if (field_find(fields, "teleport_sequence")) { /* a lifestone's place, say, has no stamps */
        add_position(maker, RECORD_POSITION, field_find(fields, "position"), fields);
    }
    const field *state = field_find(fields, "motion");
    const field *movement = field_find(fields, "movement");
    if (state) {
        add_client_motion(maker, fields, state);
    } else if (movement) {
        add_server_motion(maker, movement);
    } else if (field_find(fields, maker->place.from_server ? "omega" : "extent")) {
        add_jump(maker, fields);
    }
}

/* A line of an engine's trace, as `diff` gives it. */
static void add_trace_line(record_maker *maker, const field *details) {
    const field *state = field_find(details, "motion");
    add_position(maker, RECORD_POSITION, field_find(details, "pose"), details);
    if (state) {
        add_client_motion(maker, details, state);
    }
    add_jump(maker, details);
}

static void add_sample(record_maker *maker, const event *sample) {
    const field *error = field_find(sample->details, "error");
    if (!error) {
        add_trace_line(maker, sample->details);
        return;
    }
    if (!event_detail_is(sample, "cause", "echo")) { /* whose "prediction" is the client's report */
        add_position(maker, RECORD_PREDICTED, field_find(sample->details, "predicted"), NULL);
    }
    add_record(maker,
               (record){.kind = RECORD_ERROR,
                        .values = {number_at(error, "along", NAN), number_at(error, "across", NAN),
                                   number_at(error, "z", NAN), number_at(error, "heading", NAN),
                                   number_at(error, "xy", NAN)}});
}

bool track_records_may_come_of(const event *happened) {
    const message *said = happened->message;
    return said ? (said->type && said->type->is_movement) || field_find(said->fields, "physics")
                : happened->type == EVENT_SAMPLE || happened->type == EVENT_UNSCORED;
}

void track_records_add(text *out, const event *happened, track_place place) {
    record_maker maker = {out, place};
    maker.place.from_server = happened->message ? happened->direction == TO_CLIENT
                                                : event_detail_is(happened, "source", "server");
    if (happened->message) {
        add_message(&maker, happened->message);
    } else if (happened->type == EVENT_SAMPLE) {
        add_sample(&maker, happened);
    } else if (happened->type == EVENT_UNSCORED) {
        add_record(&maker, (record){.kind = RECORD_UNSCORED});
    }
}

void track_records_add_body(text *out, const sweep_mover *mover, track_place place) {
    record body = {.kind = RECORD_BODY};
    for (int index = 0; index < mover->sphere_count && index < 2; index++) {
        float *values = index == 0 ? body.values : body.values + 2;
        values[0] = mover->spheres[index].center.z;
        values[1] = mover->spheres[index].radius;
    }
    add_record(&(record_maker){out, place}, body);
}

void track_records_add_sweep(text *out, const sweep_result *result, track_place place) {
    record_maker maker = {out, place};
    vec3 end = result->position.frame.origin;
    vec3 up = result->footing.contact ? result->footing.ground.normal : VEC3_ZERO;
    add_record(
        &maker,
        (record){RECORD_SWEEP, result->position.cell, {end.x, end.y, end.z, up.x, up.y, up.z}});
    if (result->hit || result->status == SWEEP_REFUSED) {
        sweep_shape shape = result->shape;
        uint32_t model = shape.model && shape.kind != SWEEP_SHAPE_CELL ? shape.model : shape.cell;
        vec3 normal = result->normal;
        add_record(&maker,
                   (record){RECORD_HIT,
                            shape.object ? shape.object : model,
                            {normal.x, normal.y, normal.z, (float)shape.kind, (float)shape.index}});
    }
}

uint32_t track_record_cell(const uint8_t *bytes) {
    enum { KIND_AT = 16, WORD_AT = 20 };
    return load_u16(bytes + KIND_AT) == RECORD_POSITION ? load_u32(bytes + WORD_AT) : 0;
}

const value_names *track_command_names(const catalogue *layouts) {
    field_tree tree = {0};
    const field *fields =
        catalogue_describe(layouts, catalogue_find(layouts, "MoveToState"), &tree);
    const value_names *names = field_find(fields, "motion.forward_command")->names;
    field_tree_free(&tree);
    return names;
}
