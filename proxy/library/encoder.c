#include <math.h>
#include <stdlib.h>

#include "proxy/library/decoder.h"
#include "proxy/support/base/field_text.h"
#include "proxy/support/base/memory.h"
#include "proxy/support/base/nearest.h"
#include "proxy/support/fields/field_json.h"
#include "proxy/support/files/json_members.h"

enum {
    JSON_LIMIT = 64 << 20,
    /* Bytes of a message for each of its JSON's: "0," can be a u64. Defaults need a little more. */
    BYTES_PER_CHARACTER = 4,
    DEFAULTS_ROOM = 1024,
};

#define DERIVED_TOLERANCE 0.01 /* a heading is shown rounded */

static const message_type *find_type(const catalogue *layouts, const cJSON *line, failure *why) {
    const char *name = cJSON_GetStringValue(member_find(line, "name"));
    if (!name || !member_find(line, "fields")) {
        fail(why, "a message needs its \"name\" and its \"fields\"");
        return NULL;
    }
    const message_type *type = catalogue_find(layouts, name);
    if (!type) {
        nearest search = {.word = name};
        for (size_t i = 0; i < catalogue_size(layouts); i++) {
            nearest_offer(&search, catalogue_type(layouts, i)->name);
        }
        fail(why, "no message is named \"%s\"", name);
        if (search.best) {
            fail(why, "%s; did you mean %s?", why->text, search.best);
        }
    }
    return type;
}

/* The encoder passes over what the layout has no place for. This fails on the first such field, by
 * setting what was given beside what is read back, and leaves the path from here down in `why`. */
static bool check_kept(const field *given, const field *read, failure *why) {
    if (!read) {
        return fail(why, ": the message's flags or type leave this field out");
    }
    if (given->span == 1 && (read->traits & FIELD_DERIVED) &&
        fabs(field_number(given, 0) - field_number(read, 0)) > DERIVED_TOLERANCE) {
        text shown = {0};
        text_add_field(&shown, read);
        fail(why, ": it is derived from other fields, which make it %s", text_string(&shown));
        text_free(&shown);
        return false;
    }
    const field *item = read + 1;
    size_t index = 0;
    FIELD_EACH (child, given) {
        if (child->name && !check_kept(child, field_find(read, child->name), why)) {
            return fail(why, ".%s%s", child->name, why->text);
        }
        if (!child->name) {
            if (!check_kept(child, item < read + read->span ? item : NULL, why)) {
                return fail(why, "[%zu]%s", index, why->text);
            }
            item += item->span;
            index++;
        }
    }
    return true;
}

static bool add_rest(text *out, const cJSON *line, failure *why) {
    const cJSON *rest = member_find(line, "rest");
    const char *digits = cJSON_GetStringValue(rest);
    return !rest || (digits && text_add_unhexed(out, digits, strlen(digits)) == strlen(digits)) ||
           fail(why, "\"rest\" must be bytes in hex");
}

static bool write_message(acscope_decoder *self, const message_type *type, const field *fields,
                          size_t room, failure *why) {
    byte_writer out = write_into((uint8_t *)text_reserve(&self->encoded, room), room);
    const char *problem = NULL;
    if (!message_encode_why(self->layouts, type, fields, &out, &problem)) {
        return fail(why, "%s is missing, or does not fit", problem ? problem : "a field");
    }
    self->encoded.size = out.size;
    message read = message_decode(self->layouts, out.bytes, out.size, type->direction,
                                  MESSAGE_ON_WIRE, &self->tree);
    return check_kept(fields, read.fields, why) || fail(why, "fields%s", why->text);
}

static bool encode(acscope_decoder *self, const cJSON *line, size_t json_size, failure *why) {
    const message_type *type = find_type(self->layouts, line, why);
    if (!type || !member_refuse_repeats(line, why)) {
        return false;
    }
    field_tree given = {0};
    uint8_t *texts = memory_new(json_size, 2);
    const field *shape = catalogue_describe(self->layouts, type, &self->tree);
    const field *fields = field_json_read(member_find(line, "fields"), shape, &given, texts, why);
    bool is_written =
        fields &&
        write_message(self, type, fields, json_size * BYTES_PER_CHARACTER + DEFAULTS_ROOM, why) &&
        add_rest(&self->encoded, line, why);
    field_tree_free(&given);
    free(texts);
    return is_written || fail(why, "%s: %s", type->name, why->text);
}

/* cJSON would end the string there, and the rest would be lost unseen. */
static bool has_escaped_nul(const char *json) {
    for (; (json = strchr(json, '\\')) != NULL && json[1] != '\0'; json += 2) {
        if (strncmp(json + 1, "u0000", 5) == 0) {
            return true;
        }
    }
    return false;
}

int acscope_encode(acscope_decoder *decoder, const char *json, const uint8_t **bytes) {
    failure *why = library_failure();
    size_t size = strlen(json);
    cJSON *line = NULL;
    if (size > JSON_LIMIT) {
        fail(why, "the JSON is longer than %d MiB", JSON_LIMIT >> 20);
    } else if (has_escaped_nul(json)) {
        fail(why, "text with \\u0000 in it cannot be encoded");
    } else {
        line = member_parse_line(&(text_line){json, size, 1, true}, why);
    }
    decoder->encoded.size = 0;
    bool is_written = line && encode(decoder, line, size, why);
    cJSON_Delete(line);
    *bytes = is_written ? (const uint8_t *)decoder->encoded.bytes : NULL;
    return is_written ? (int)decoder->encoded.size : -1;
}
