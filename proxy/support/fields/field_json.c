#include "proxy/support/fields/field_json.h"

#include <math.h>

#include "proxy/support/base/nearest.h"
#include "proxy/support/base/number.h"
#include "proxy/support/fields/field_parse.h"

#define EXACT_LIMIT 0x1p53 /* from here on, a JSON number may have lost digits */

/* JSON does not show how many hash buckets a table has. A reader needs more than none. */
enum { TABLE_BUCKETS = 64 };

typedef struct reader {
    field_tree *tree;
    uint8_t *room;
    text path; /* of the field in hand */
    text number;
    failure *why;
} reader;

static bool read_value(reader *self, const cJSON *item, const field *shape);

static const field *shape_of_member(reader *self, const field *record, const char *name) {
    nearest search = {.word = name};
    FIELD_EACH (child, record) {
        if (strcmp(child->name, name) == 0) {
            return child;
        }
        nearest_offer(&search, child->name);
    }
    fail(self->why, "there is no such field");
    if (search.best) {
        fail(self->why, "there is no such field; did you mean %s?", search.best);
    }
    return NULL;
}

static bool read_children(reader *self, const cJSON *parent, const field *shape) {
    bool is_list = shape->kind == FIELD_LIST;
    if (is_list ? !cJSON_IsArray(parent) : !cJSON_IsObject(parent)) {
        return fail(self->why, "it must be an %s", is_list ? "array" : "object");
    }
    size_t path_size = self->path.size;
    size_t index = 0;
    for (const cJSON *item = parent->child; item; item = item->next) {
        if (is_list) {
            text_printf(&self->path, "[%zu]", index++);
        } else {
            text_printf(&self->path, ".%s", item->string);
        }
        const field *inner = is_list ? shape + 1 : shape_of_member(self, shape, item->string);
        if (!inner || !read_value(self, item, inner)) {
            return false;
        }
        self->path.size = path_size;
    }
    return true;
}

static const char *scalar_text(reader *self, const cJSON *item, const field *shape) {
    if (cJSON_IsString(item)) {
        return item->valuestring;
    }
    if (shape->kind >= FIELD_CP1252 || !(cJSON_IsBool(item) || cJSON_IsNumber(item))) {
        fail(self->why, "it must be %s", shape->kind >= FIELD_CP1252 ? "a string" : "one value");
        return NULL;
    }
    if (cJSON_IsBool(item)) {
        return cJSON_IsTrue(item) ? "true" : "false";
    }
    double value = item->valuedouble;
    self->number.size = 0;
    if (shape->kind >= FIELD_F32 || value != floor(value)) {
        text_add_f64(&self->number, value);
    } else if (fabs(value) < EXACT_LIMIT) {
        text_add_signed(&self->number, (int64_t)value);
    } else {
        fail(self->why, "a whole number this large must be given as a string, to keep its digits");
        return NULL;
    }
    return text_string(&self->number);
}

static bool read_value(reader *self, const cJSON *item, const field *shape) {
    field_tree *tree = self->tree;
    if (shape->kind == FIELD_RECORD || shape->kind == FIELD_LIST) {
        (shape->kind == FIELD_LIST ? field_open_list : field_open_record)(tree, shape->name);
        if (shape->kind == FIELD_LIST && !tree->failed) {
            tree->nodes[tree->count - 1].value.u = TABLE_BUCKETS;
        }
        bool is_good = read_children(self, item, shape);
        field_close(tree);
        return is_good;
    }
    field node = *shape;
    const char *utf8 = scalar_text(self, item, shape);
    if (!utf8 || !field_parse(&node, utf8, self->room, self->why)) {
        return false;
    }
    self->room += node.kind >= FIELD_CP1252 ? node.length : 0;
    field_add(tree, node);
    return true;
}

const field *field_json_read(const cJSON *object, const field *shape, field_tree *tree,
                             uint8_t *room, failure *why) {
    reader self = {.tree = tree, .why = why};
    self.room = room;
    text_add(&self.path, "fields");
    field_tree_start(tree);
    bool is_good = read_children(&self, object, shape) ||
                   fail(why, "%s: %s", text_string(&self.path), why->text);
    text_free(&self.path);
    text_free(&self.number);
    const field *root = field_tree_finish(tree);
    return is_good && (!tree->failed || fail(why, "out of memory")) ? root : NULL;
}
