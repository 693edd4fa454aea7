/* Two messages, field by field. */
#include "proxy/analysis/diff/differences/actions.h"
#include "proxy/support/base/field_text.h"
#include "proxy/support/base/json.h"

typedef struct field_walk {
    diff_report *out;
    text path;
} field_walk;

static bool ends_with(const char *name, const char *ending) {
    const size_t length = strlen(name);
    return length >= strlen(ending) && strcmp(name + length - strlen(ending), ending) == 0;
}

/* A flag word only says which fields follow, and those are compared themselves. */
static bool is_incidental(const char *name) {
    return name != NULL && (strcmp(name, "position") == 0 || strcmp(name, "flags") == 0 ||
                            strcmp(name, "stamp") == 0 || ends_with(name, "_sequence"));
}

static bool is_shown(const field *node) {
    return (node->traits & (FIELD_HIDDEN | FIELD_DEFAULT)) == 0;
}

static bool is_branch(const field *node) {
    return node->kind == FIELD_RECORD || node->kind == FIELD_LIST;
}

static void describe(diff_report *out, size_t which, const field *node) {
    if (node == NULL) {
        text_add(&out->summary, "absent");
    } else {
        json_field(&out->values[which], NULL, node);
        text_add(&out->summary, is_branch(node) ? "present" : "");
        text_add_field(&out->summary, node);
    }
    text_add(&out->summary, which == SIDE_A ? " in A, " : " in B");
}

static void report_fields(field_walk *self, const field *a, const field *b) {
    text_printf(&self->out->summary, "%s: ", text_string(&self->path));
    describe(self->out, SIDE_A, a);
    describe(self->out, SIDE_B, b);
    report_difference(self->out, a != NULL && b != NULL ? DIFFERENCE_VALUE : DIFFERENCE_FIELD,
                      text_string(&self->path));
}

static bool same_value(const field *a, const field *b) {
    if (a->kind == FIELD_F32) {
        return fabs((double)a->value.f32 - b->value.f32) <= TOLERANCE_FACTOR ||
               a->value.f32 == b->value.f32 || (isnan(a->value.f32) && isnan(b->value.f32));
    }
    if (a->kind >= FIELD_CP1252) {
        return a->length == b->length && memcmp(a->value.bytes, b->value.bytes, a->length) == 0;
    }
    return field_number(a, 0) == field_number(b, 0);
}

/* The child of `parent` that stands where `like`, the `index`th of its own parent, does. */
static const field *counterpart(const field *parent, const field *like, size_t index) {
    FIELD_EACH (child, parent) {
        if (like->name != NULL ? strcmp(child->name, like->name) == 0 : index-- == 0) {
            return is_shown(child) ? child : NULL;
        }
    }
    return NULL;
}

static void compare_children(field_walk *self, const field *a, const field *b);

/* Either may be NULL. */
static void compare_child(field_walk *self, const field *a, const field *b, size_t index) {
    const field *either = a != NULL ? a : b;
    const size_t length = self->path.size;
    text_add(&self->path, length > 0 ? "." : "");
    if (either->name != NULL) {
        text_add(&self->path, either->name);
    } else {
        text_add_unsigned(&self->path, index);
    }
    const bool in_both = a != NULL && b != NULL;
    if (in_both && is_branch(a) && !is_incidental(a->name)) {
        compare_children(self, a, b);
    } else if (!in_both || (!is_incidental(a->name) && !same_value(a, b))) {
        report_fields(self, a, b);
    }
    self->path.size = length;
}

static void compare_children(field_walk *self, const field *a, const field *b) {
    size_t index = 0;
    FIELD_EACH (child, a) {
        if (is_shown(child)) {
            compare_child(self, child, counterpart(b, child, index), index);
        }
        index++;
    }
    index = 0;
    FIELD_EACH (child, b) {
        if (is_shown(child) && counterpart(a, child, index) == NULL) {
            compare_child(self, NULL, child, index);
        }
        index++;
    }
}

static void compare_rests(field_walk *self, const message *a, const message *b) {
    field rests[SIDE_COUNT] = {{.name = "rest", .kind = FIELD_BYTES, .span = 1}};
    rests[SIDE_B] = rests[SIDE_A];
    const field *given[SIDE_COUNT] = {NULL, NULL};
    for (size_t i = 0; i < SIDE_COUNT; i++) {
        const message *own = i == SIDE_A ? a : b;
        rests[i].value.bytes = own->bytes + own->used;
        rests[i].length = (uint32_t)(own->size - own->used);
        given[i] = rests[i].length > 0 ? &rests[i] : NULL;
    }
    if (given[SIDE_A] != NULL || given[SIDE_B] != NULL) {
        compare_child(self, given[SIDE_A], given[SIDE_B], 0);
    }
}

static message decode(const catalogue *layouts, const trajectory *body,
                      const trajectory_action *action, field_tree *tree) {
    const uint8_t *bytes = (const uint8_t *)body->messages.bytes + action->message.offset;
    return message_decode(layouts, bytes, action->message.size, TO_SERVER, MESSAGE_ON_WIRE, tree);
}

void diff_messages(diff_report *out, const catalogue *layouts, const lineup_pair *pair,
                   field_tree trees[SIDE_COUNT]) {
    const message a = decode(layouts, out->trajectories[SIDE_A], pair->a, &trees[SIDE_A]);
    const message b = decode(layouts, out->trajectories[SIDE_B], pair->b, &trees[SIDE_B]);
    field_walk self = {.out = out};
    compare_children(&self, a.fields, b.fields);
    compare_rests(&self, &a, &b);
    text_free(&self.path);
}
