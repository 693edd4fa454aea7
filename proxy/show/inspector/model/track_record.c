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
    track_records made;
    track_place place;
    bool from_server;
} record_maker;

typedef struct record {
    record_kind kind;
    uint32_t word;
    float values[VALUE_COUNT];
} record;

static void add_record(record_maker *maker, record added) {
    if (maker->made.count == TRACK_RECORDS_PER_EVENT) {
        return;
    }
    uint8_t *room = maker->made.bytes + maker->made.count++ * TRACK_RECORD_SIZE;
    byte_writer out = write_into(room, TRACK_RECORD_SIZE);
    write_f64(&out, (double)maker->place.at / MICROSECONDS_PER_SECOND);
    write_u32(&out, maker->place.row);
    write_u32(&out, maker->place.track);
    write_u16(&out, (uint16_t)added.kind);
    write_u16(&out, maker->from_server);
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

/* A position that was cut short has no heading, and is left out. */
static void add_position(record_maker *maker, record_kind kind, const field *place,
                         float teleports) {
    if (field_find(place, "heading")) {
        add_record(maker, (record){kind,
                                   integer_at(place, "cell", 0),
                                   {number_at(place, "x", NAN), number_at(place, "y", NAN),
                                    number_at(place, "z", NAN), number_at(place, "heading", NAN),
                                    teleports}});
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
    if (velocity && (up > 0 || !maker->from_server)) {
        add_record(maker,
                   (record){.kind = RECORD_JUMP,
                            .values = {number_at(velocity, "x", 0), number_at(velocity, "y", 0), up,
                                       number_at(fields, "extent", NAN)}});
    }
}

static void add_message(record_maker *maker, const message *said) {
    const field *physics = field_find(said->fields, "physics");
    if (!physics && !(said->type && said->type->is_movement)) {
        return;
    }
    const field *fields = physics ? physics : said->fields;
    const field *teleports = field_find(fields, "teleport_sequence");
    if (teleports) { /* a stored place, such as a lifestone's, has no sequence numbers */
        add_position(maker, RECORD_POSITION, field_find(fields, "position"),
                     (float)field_number(teleports, 0));
    }
    const field *state = field_find(fields, "motion");
    const field *movement = field_find(fields, "movement");
    if (state) {
        add_client_motion(maker, fields, state);
    } else if (movement) {
        add_server_motion(maker, movement);
    } else if (field_find(fields, maker->from_server ? "omega" : "extent")) {
        add_jump(maker, fields);
    }
}

static bool says(const field *details, const char *key, const char *word) {
    const field *found = field_find(details, key);
    return found && found->kind == FIELD_UTF8 && found->length == strlen(word) &&
           memcmp(found->value.bytes, word, found->length) == 0;
}

static void add_sample(record_maker *maker, const field *details) {
    const field *error = field_find(details, "error");
    if (!says(details, "cause", "echo")) { /* an echo's "prediction" is the client's own report */
        add_position(maker, RECORD_PREDICTED, field_find(details, "predicted"), 0);
    }
    add_record(maker,
               (record){.kind = RECORD_ERROR,
                        .values = {number_at(error, "along", NAN), number_at(error, "across", NAN),
                                   number_at(error, "z", NAN), number_at(error, "heading", NAN),
                                   number_at(error, "xy", NAN)}});
}

track_records track_records_of(const event *happened, track_place place) {
    record_maker maker = {.place = place};
    maker.from_server = happened->message ? happened->direction == TO_CLIENT
                                          : says(happened->details, "source", "server");
    if (happened->message) {
        add_message(&maker, happened->message);
    } else if (happened->type == EVENT_SAMPLE) {
        add_sample(&maker, happened->details);
    } else if (happened->type == EVENT_UNSCORED) {
        add_record(&maker, (record){.kind = RECORD_UNSCORED});
    }
    return maker.made;
}

const value_names *track_command_names(const catalogue *layouts) {
    field_tree tree = {0};
    const field *fields =
        catalogue_describe(layouts, catalogue_find(layouts, "MoveToState"), &tree);
    const value_names *names = field_find(fields, "motion.forward_command")->names;
    field_tree_free(&tree);
    return names;
}
