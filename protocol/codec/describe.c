/* Lists every field that a layout can give, by taking each branch of each condition. */
#include "protocol/codec/engine.h"

/* The child of that name in the record that is being built, or NULL. */
static field *find_described(field_tree *tree, const char *name) {
    size_t first = tree->open[tree->depth - 1] + 1;
    for (size_t i = first; name && i < tree->count; i += tree->nodes[i].span) {
        if (strcmp(tree->nodes[i].name, name) == 0) {
            return &tree->nodes[i];
        }
    }
    return NULL;
}

static void describe_field(const step *current, field_tree *tree) {
    field *twin = find_described(tree, current->shape.name);
    if (twin) {
        twin->traits &= current->shape.traits; /* only those that it has in every branch */
    } else if (current->op == STEP_RECORD || current->op == STEP_LIST) {
        (current->op == STEP_LIST ? field_open_list : field_open_record)(tree, current->shape.name);
        layout_describe(current + 1, tree);
        field_close(tree);
    } else {
        field node = current->shape;
        node.value.u = 0;
        if (node.kind >= FIELD_CP1252) {
            node.value.bytes = (const uint8_t *)"";
        }
        field_add(tree, node);
    }
}

void layout_describe(const step *program, field_tree *tree) {
    size_t last_list = 0;
    for (const step *next = program; !tree->failed;) {
        const step *current = next++;
        switch ((step_op)current->op) {
        case STEP_CLOSE:
        case STEP_END:
            return;
        case STEP_COUNT:
        case STEP_BITS:
        case STEP_ALIGN:
        case STEP_IF_BITS:
        case STEP_IF_EQUAL:
        case STEP_IF_LEFT:
        case STEP_UNLESS_LEFT:
        case STEP_ELSE:
            break;
        case STEP_SIZED:
            layout_describe(next, tree);
            describe_field(&(step){.op = STEP_BYTES, .shape = SPARE_SHAPE}, tree);
            next = current + current->span;
            break;
        case STEP_PICK:
            layout_add_pick(tree, last_list + 1, current->shape.name);
            break;
        default:
            last_list = current->op == STEP_LIST ? tree->count : last_list;
            describe_field(current, tree);
            next = current + current->span;
        }
    }
}
