#include "proxy/events/rewrite/rewriter.h"

#include <inttypes.h>

#include "physics/math/quaternion.h"
#include "proxy/events/filter/key.h"
#include "proxy/support/base/field_text.h"

enum { PATH_BYTES = 256, ROTATION_PARTS = 4, SHOWN_BYTES = 80 };

typedef struct edit_list {
    message_edit edits[RULE_SETTING_LIMIT * ROTATION_PARTS];
    char paths[RULE_SETTING_LIMIT * ROTATION_PARTS][PATH_BYTES];
    size_t count;
} edit_list;

/* A heading is on the wire as the quaternion beside it. */
static void add_rotation(edit_list *list, const message_edit *heading) {
    quaternion turned = quaternion_from_heading((float)heading->value.value.f64);
    const float parts[ROTATION_PARTS] = {turned.w, turned.x, turned.y, turned.z};
    int stem = (int)(strlen(heading->path) - strlen("heading"));
    for (size_t i = 0; i < ROTATION_PARTS; i++, list->count++) {
        (void)snprintf(list->paths[list->count], PATH_BYTES, "%.*sq%c", stem, heading->path,
                       "wxyz"[i]);
        list->edits[list->count] =
            (message_edit){.path = list->paths[list->count], .value.value.f32 = parts[i]};
    }
}

static bool gather(rewriter *self, const rule *matched, const message *before, edit_list *list,
                   failure *why) {
    list->count = 0;
    for (size_t i = 0; i < matched->count; i++) {
        message_edit edit;
        if (!rule_setting_edit(&matched->settings[i], self->rules->layouts, before->type, &edit,
                               &self->rooms[i], why)) {
            return false;
        }
        if (edit.value.kind == FIELD_ROUNDED) {
            add_rotation(list, &edit);
        } else {
            list->edits[list->count++] = edit;
        }
    }
    return true;
}

static bool is_overruled(const edit_list *list, size_t at) {
    for (size_t later = at + 1; later < list->count; later++) {
        if (strcmp(list->edits[later].path, list->edits[at].path) == 0) {
            return true;
        }
    }
    return false;
}

/* Leaves the new bytes in `written`. */
static bool write_edited(rewriter *self, const rule *matched, const message *before, size_t limit,
                         failure *why) {
    if (!before->type || before->problem) {
        return fail(why, "it could not be decoded");
    }
    edit_list list;
    if (!gather(self, matched, before, &list, why)) {
        return false;
    }
    const catalogue *layouts = self->rules->layouts;
    const field *fields =
        message_edit_fields(layouts, before, list.edits, list.count, &self->edited);
    for (size_t i = 0; i < list.count; i++) {
        if (!list.edits[i].is_done && !list.edits[i].removes && !is_overruled(&list, i)) {
            return fail(why, "this form of it has no place for %.100s", list.edits[i].path);
        }
    }
    self->written.size = 0;
    byte_writer out = {.bytes = (uint8_t *)text_reserve(&self->written, limit), .capacity = limit};
    const char *problem = NULL;
    bool is_written = message_encode_why(layouts, before->type, fields, &out, &problem);
    size_t understood = out.size;
    write_bytes(&out, before->bytes + before->used, before->size - before->used);
    self->written.size = out.size;
    if (out.failed) {
        return fail(why, "it would grow by over %d bytes", REWRITE_GROWTH_LIMIT);
    }
    if (!is_written) {
        return fail(why, "its %s would not fit the layout", problem ? problem : "fields");
    }
    /* Some forms are told apart by their length, which spare bytes at the end would mislead. */
    message after = message_check(layouts, out.bytes, out.size, before->type->direction);
    return (!after.problem && after.used == understood) ||
           fail(why, "its receiver would read it as another form");
}

static bool add_first_value(void *context, const field *value) {
    text *note = context;
    size_t start = note->size;
    text_add(note, value->kind == FIELD_RECORD ? "present" : "");
    if (value->traits & FIELD_SECRET) {
        text_add(note, "(secret)");
    } else {
        text_add_field(note, value);
    }
    if (note->size - start > SHOWN_BYTES) {
        for (note->size = start + SHOWN_BYTES; (note->bytes[note->size] & 0xC0) == 0x80;) {
            note->size--;
        }
        text_add(note, "...");
    }
    return true;
}

/* Rules see messages unblanked, and text or bytes may repeat an account that is NAME:PASSWORD. */
static bool add_old_value(void *context, const field *value) {
    text *note = context;
    size_t start = note->size;
    if (value->kind == FIELD_BYTES) {
        text_add(note, "(hidden)");
        return true;
    }
    add_first_value(note, value);
    const char *colon = memchr(note->bytes + start, ':', note->size - start);
    if (colon) {
        note->size = (size_t)(colon - note->bytes);
        text_add(note, ":(hidden)");
    }
    return true;
}

static void note_value(rewriter *self, const char *key, const event *happened,
                       bool (*add)(void *, const field *)) {
    event_key among_fields = {-1, event_key_named(key).path};
    if (!event_key_any(&among_fields, happened, add, &self->note)) {
        text_add(&self->note, "none");
    }
}

/* `now` comes to show the changed message, whose bytes and fields are the rewriter's. */
static bool change(rewriter *self, const rule *matched, event *now, message *current,
                   size_t limit) {
    failure why;
    if (!write_edited(self, matched, current, limit, &why)) {
        text_printf(&self->note, "; a rule was not kept to, since %s", why.text);
        self->refused++;
        return false;
    }
    if (self->written.size == current->size &&
        memcmp(self->written.bytes, current->bytes, current->size) == 0) {
        return false;
    }
    message after =
        message_decode(self->rules->layouts, (const uint8_t *)self->written.bytes,
                       self->written.size, now->direction, MESSAGE_ON_WIRE, &self->edited);
    event next = *now;
    next.message = &after;
    for (size_t i = 0; i < matched->count; i++) {
        text_printf(&self->note, "; %s from ", matched->settings[i].key);
        note_value(self, matched->settings[i].key, now, add_old_value);
        text_add(&self->note, " to ");
        note_value(self, matched->settings[i].key, &next, add_first_value);
    }
    self->bytes.size = 0;
    text_add_bytes(&self->bytes, after.bytes, after.size);
    *current = message_decode(self->rules->layouts, (const uint8_t *)self->bytes.bytes, after.size,
                              now->direction, MESSAGE_ON_WIRE, &self->decoded);
    return true;
}

rewrite_fate rewriter_apply(rewriter *self, const event *happened) {
    message current = *happened->message;
    event now = *happened;
    now.message = &current;
    size_t limit = current.size + REWRITE_GROWTH_LIMIT;
    rewrite_fate fate = REWRITE_KEPT;
    self->note.size = 0;
    text_printf(&self->note, "rewrite: %s", current.name);
    size_t title = self->note.size;
    for (size_t i = 0; i < self->rules->count && fate != REWRITE_DROPPED; i++) {
        const rule *each = &self->rules->rules[i];
        if (!filter_matches(each->chooses, &now)) {
            continue;
        }
        self->has_matched[i] = true;
        if (each->count == 0) {
            self->note.size = title;
            text_add(&self->note, "; dropped");
            fate = REWRITE_DROPPED;
        } else if (change(self, each, &now, &current, limit)) {
            fate = REWRITE_CHANGED;
        }
    }
    self->note.size = self->note.size > title ? self->note.size : 0;
    self->changed += fate == REWRITE_CHANGED;
    self->dropped += fate == REWRITE_DROPPED;
    return fate;
}

bool rewriter_splice(rewriter *self, splicer *into, const event *happened) {
    rewrite_fate fate = rewriter_apply(self, happened);
    if (fate == REWRITE_KEPT) {
        splicer_keep(into, happened);
    } else if (fate == REWRITE_DROPPED
                   ? !splicer_drop(into, happened)
                   : !splicer_change(into, happened, (const uint8_t *)self->bytes.bytes,
                                     self->bytes.size)) {
        *(fate == REWRITE_DROPPED ? &self->dropped : &self->changed) -= 1;
        self->refused++;
        self->note.size = strcspn(text_string(&self->note), ";");
        text_add(&self->note,
                 "; a rule was not kept to, since it came after the wait for it ended");
    }
    return self->note.size > 0;
}

void rewriter_add_summary(const rewriter *self, text *out) {
    text_printf(out, "--rewrite changed %" PRIu64 " and dropped %" PRIu64 " of the messages\n",
                self->changed, self->dropped);
    if (self->refused > 0) {
        text_printf(out,
                    "%" PRIu64 " matched a rule that could not be kept to; the markers say why\n",
                    self->refused);
    }
    for (size_t i = 0; i < self->rules->count; i++) {
        if (!self->has_matched[i]) {
            text_printf(out, "rule %zu matched no message\n", i + 1);
        }
    }
}

void rewriter_free(rewriter *self) {
    text_free(&self->bytes);
    text_free(&self->note);
    text_free(&self->written);
    field_tree_free(&self->edited);
    field_tree_free(&self->decoded);
    for (size_t i = 0; i < RULE_SETTING_LIMIT; i++) {
        text_free(&self->rooms[i]);
    }
}
