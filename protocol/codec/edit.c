/* Walks a layout beside the old tree. At a condition it asks whether an edit lies under it, and
 * then changes the flag word, which is already in the new tree, to suit. */
#include "protocol/codec/edit.h"

#include "protocol/codec/catalogue.h"

enum { PATH_LIMIT = 256 };

typedef struct editor {
    message_edit *edits;
    size_t count;
    field_tree *tree;
    uint32_t slots[SLOT_LIMIT];
    size_t slot_nodes[SLOT_LIMIT]; /* each slot's field in the new tree, or 0 */
    char path[PATH_LIMIT];         /* of the record in hand */
} editor;

/* What follows `name` in `path`: "" for the field itself, and NULL for another field. */
static const char *after(const char *path, const char *name) {
    size_t length = name ? strlen(name) : 0;
    if (!path || length == 0) {
        return path;
    }
    if (strncmp(path, name, length) != 0 || (path[length] != '.' && path[length] != '\0')) {
        return NULL;
    }
    return path + length + (path[length] == '.');
}

static bool is_condition(const step *each) {
    return each->op >= STEP_IF_BITS && each->op <= STEP_ELSE;
}

static bool is_field(const step *each) {
    return each->op <= STEP_BYTES || each->op == STEP_RECORD || each->op == STEP_LIST ||
           each->op == STEP_SIZED;
}

/* The next step of the same record, going into conditions and words. */
static const step *beside(const step *each) {
    return each + (is_condition(each) || each->op == STEP_BITS ? 1 : each->span);
}

/* The last edit of that step's field, or with `or_inside` of anything in it. */
static message_edit *edit_of(const editor *self, const step *named, bool or_inside) {
    for (size_t i = self->count; i-- > 0;) {
        const char *rest = after(after(self->edits[i].path, self->path), named->shape.name);
        if (rest && (*rest == '\0' || (or_inside && !self->edits[i].removes))) {
            return &self->edits[i];
        }
    }
    return NULL;
}

/* 1 if an edit needs the steps from `first` up to `end`, -1 if one removes them, or else 0. */
static int wish_for(const editor *self, const step *first, const step *end) {
    int wish = 0;
    for (const step *each = first; each < end && wish <= 0; each = beside(each)) {
        message_edit *edit = is_field(each) ? edit_of(self, each, true) : NULL;
        if (edit && !(edit->removes && each->op == STEP_LIST)) {
            wish = edit->removes ? -1 : 1;
            edit->is_done |= edit->removes;
        }
    }
    return wish;
}

static void set_bits(editor *self, uint8_t slot, uint32_t mask, uint32_t bits) {
    self->slots[slot] = (self->slots[slot] & ~mask) | (bits & mask);
    if (self->slot_nodes[slot] != 0 && !self->tree->failed) {
        self->tree->nodes[self->slot_nodes[slot]].value.u = self->slots[slot];
    }
}

static bool takes_bits(editor *self, const step *condition) {
    const step *end = condition + condition->span;
    int wish = wish_for(self, condition + 1, end);
    if (end[-1].op == STEP_ELSE) {
        wish -= wish_for(self, end, end - 1 + end[-1].span);
    }
    bool holds = (self->slots[condition->source] & condition->operand) != 0;
    bool is_flag_word =
        self->slot_nodes[condition->source] != 0 && condition->operand != UINT32_MAX;
    if (wish == 0 || holds == (wish > 0) || !is_flag_word) {
        return holds;
    }
    set_bits(self, condition->source, condition->operand,
             wish > 0 ? condition->operand & (0 - condition->operand) : 0);
    return wish > 0;
}

/* For a part that no flag announces: it is there if it was, unless an edit says otherwise. */
static bool keeps(const editor *self, const step *first, const step *end, const field *old) {
    int wish = wish_for(self, first, end);
    while (!first->shape.name) {
        first++;
    }
    return wish > 0 || (wish == 0 && field_find(old, first->shape.name));
}

static const field *old_field(const step *named, const field *old) {
    return named->shape.name ? field_find(old, named->shape.name) : old;
}

static void edit_value(editor *self, const step *named, const field *old) {
    message_edit *edit = edit_of(self, named, false);
    const field *was = old_field(named, old);
    field node = was && !(edit && edit->removes) ? *was : named->shape;
    node.traits = 0;
    if (node.kind >= FIELD_CP1252 && node.length == 0) {
        node.value.bytes = (const uint8_t *)"";
    }
    if (edit && !edit->removes) {
        node.value = edit->value.value;
        node.length = edit->value.length;
    }
    if (edit) {
        edit->is_done |= !edit->removes || named->omits_zero;
    }
    self->slots[named->slot] = (uint32_t)node.value.u;
    self->slot_nodes[named->slot] = self->tree->count;
    field_add(self->tree, node);
}

static size_t count_items(const editor *self, const step *list, const field *old) {
    const message_edit *edit = edit_of(self, list, true);
    const field *was = old_field(list, old);
    size_t count = 0;
    if (was) {
        FIELD_EACH (item, was) {
            count++;
        }
    }
    return !edit ? count : edit->removes ? 0 : count > 0 ? count : 1;
}

static void edit_steps(editor *self, const step *next, const field *old);

static void edit_inside(editor *self, const step *outer, const field *old) {
    const field *was = old_field(outer, old);
    size_t count = outer->op == STEP_LIST ? count_items(self, outer, old) : 1;
    message_edit *edit = edit_of(self, outer, false);
    if (edit && edit->removes && outer->op == STEP_LIST) {
        edit->is_done = true;
    }
    size_t stem = strlen(self->path);
    const char *name = outer->shape.name;
    if (name && stem + strlen(name) + 2 <= PATH_LIMIT) {
        self->path[stem] = '.';
        memcpy(self->path + stem + (stem > 0), name, strlen(name) + 1);
    }
    size_t opened = self->tree->count;
    (outer->op == STEP_LIST ? field_open_list : field_open_record)(self->tree, name);
    if (was && !self->tree->failed) {
        self->tree->nodes[opened].value = was->value; /* a table's count of buckets */
    }
    const field *inner = outer->op != STEP_LIST ? was : was && was->span > 1 ? was + 1 : NULL;
    for (size_t i = 0; i < count; i++) {
        edit_steps(self, outer + 1, inner);
        inner = inner ? inner + inner->span : NULL;
    }
    field_close(self->tree);
    self->path[stem] = '\0';
}

static void edit_sized(editor *self, const step *sized, const field *old) {
    bool is_kept = keeps(self, sized, sized + sized->span, old);
    if (is_kept) {
        edit_steps(self, sized + 1, old);
        const field *was = old_field(sized, old);
        const field *next =
            old && was && was + was->span < old + old->span ? was + was->span : NULL;
        if (next && next->kind == FIELD_BYTES && strcmp(next->name, SPARE_NAME) == 0) {
            field_add(self->tree, *next);
        }
    }
    self->slots[sized->slot] = is_kept;
    self->slot_nodes[sized->slot] = 0;
}

static void edit_derived(editor *self, const step *derived) {
    message_edit *edit = edit_of(self, derived, false);
    if (edit && !edit->removes) {
        uint32_t value = (uint32_t)edit->value.value.u;
        set_bits(self, derived->source, derived->operand,
                 derived->shape.kind == FIELD_BOOL && value ? UINT32_MAX : value);
        edit->is_done = true;
    }
}

static bool holds(editor *self, const step *condition, const field *old) {
    switch ((step_op)condition->op) {
    case STEP_IF_BITS:
        return takes_bits(self, condition);
    case STEP_IF_EQUAL:
        return self->slots[condition->source] == condition->operand;
    case STEP_ELSE:
        return false;
    default:
        return keeps(self, condition + 1, condition + condition->span, old);
    }
}

static void edit_steps(editor *self, const step *next, const field *old) {
    while (next->op != STEP_CLOSE && next->op != STEP_END) {
        const step *current = next;
        next += current->span;
        if (is_condition(current)) {
            next = holds(self, current, old) ? current + 1 : next;
        } else if (current->op == STEP_BITS) {
            next = current + 1;
        } else if (current->op == STEP_COUNT) {
            self->slots[current->slot] = (uint32_t)count_items(self, current, old);
            self->slot_nodes[current->slot] = 0;
        } else if (current->op == STEP_RECORD || current->op == STEP_LIST) {
            edit_inside(self, current, old);
        } else if (current->op == STEP_SIZED) {
            edit_sized(self, current, old);
        } else if (current->op == STEP_DERIVE) {
            edit_derived(self, current);
        } else if (is_field(current)) {
            edit_value(self, current, old);
        }
    }
}

/* The envelope's fields come first, and are in no layout. */
static const field *envelope_end(const message *decoded) {
    return decoded->fields + 1 + (decoded->envelope == ENVELOPE_EVENT ? 2 : decoded->envelope != 0);
}

const field *message_edit_fields(const catalogue *layouts, const message *before,
                                 message_edit *edits, size_t count, field_tree *tree) {
    editor self = {.edits = edits, .count = count, .tree = tree};
    field_tree_start(tree);
    for (const field *each = before->fields + 1; each < envelope_end(before); each++) {
        edit_value(&self, &(step){.shape = *each}, before->fields);
    }
    edit_steps(&self, catalogue_program(layouts, before->type), before->fields);
    return field_tree_finish(tree);
}

static void take_limits(const step *named, bool is_guarded, edit_limits *limits) {
    bool is_integer = named->op == STEP_UNSIGNED || named->op == STEP_SIGNED;
    *limits = (edit_limits){
        .shape = named->shape,
        .bits = !is_integer   ? 0U
                : named->bits ? named->bits
                              : 8U * named->width,
        .is_optional = is_guarded || named->omits_zero || named->op == STEP_LIST,
        .is_computed = named->op == STEP_HEADING || named->op == STEP_PICK,
    };
}

static bool find_limits(const step *each, const char *path, bool is_guarded, edit_limits *limits) {
    const step *guarded_to = each;
    for (; each->op != STEP_CLOSE && each->op != STEP_END; each = beside(each)) {
        if (is_condition(each) && each->op != STEP_IF_EQUAL && each + each->span > guarded_to &&
            (each->op != STEP_ELSE || each < guarded_to)) {
            guarded_to = each + each->span;
        }
        bool has_value = is_field(each) || each->op > STEP_ZERO;
        const char *rest = has_value ? after(path, each->shape.name) : NULL;
        if (!rest) {
            continue;
        }
        if (each->op == STEP_SIZED) {
            return find_limits(each + 1, path, true, limits);
        }
        if (*rest == '\0' || each->op == STEP_PICK) {
            bool is_of_values = each->op == STEP_LIST && each[1].op != STEP_RECORD;
            take_limits(each + is_of_values, is_guarded || is_of_values || each < guarded_to,
                        limits);
            return true;
        }
        if ((each->op == STEP_RECORD || each->op == STEP_LIST) &&
            find_limits(each + 1, rest, false, limits)) {
            return true;
        }
    }
    return false;
}

bool message_edit_limits(const catalogue *layouts, const message_type *type, const char *path,
                         edit_limits *limits) {
    if (!type->has_layout) {
        return false;
    }
    const field *in_envelope = message_envelope_field(type->envelope, path);
    if (in_envelope) {
        *limits = (edit_limits){.shape = *in_envelope, .bits = 32};
        return true;
    }
    return find_limits(catalogue_program(layouts, type), path, false, limits);
}
