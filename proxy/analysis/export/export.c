#include "proxy/analysis/export/export.h"

#include "proxy/analysis/diff/reading/side.h"
#include "proxy/analysis/export/fixture_script.h"
#include "proxy/support/base/id_map.h"
#include "proxy/support/base/json.h"
#include "proxy/support/base/memory.h"
#include "proxy/support/files/output_file.h"
#include "proxy/support/os/file.h"

#include <errno.h>
#include <stdlib.h>

/* Bytes of message lines that may wait for the session to be chosen. Entering a town takes 2 MB. */
#define WAITING_LIMIT ((size_t)64 << 20)

#define UNFINISHED ".unfinished"

enum { FILE_MANIFEST, FILE_INPUTS, FILE_POSES, FILE_MESSAGES, FILE_COUNT };

static const char *const file_names[FILE_COUNT] = {"fixture.json", "inputs.jsonl", "poses.jsonl",
                                                   "messages.jsonl"};

/* A session that is, or may turn out to be, the one to export. */
typedef struct export_candidate {
    uint32_t session; /* the first of its login */
    text messages;    /* lines not yet written */
    size_t message_count;
    size_t withheld_count;
} export_candidate;

struct exporter {
    export_settings settings;
    output_file *files[FILE_COUNT];

    id_map candidates; /* by session */
    size_t waiting_bytes;
    export_candidate *chosen;

    diff_side heard;
    fixture_script script;
    int64_t last_t; /* of the chosen session within the stretch */
    text line;
};

static void discard_files(exporter *self) {
    for (size_t i = 0; i < FILE_COUNT; i++) {
        output_file_discard(self->files[i]);
    }
}

static void free_candidate(export_candidate *session) {
    if (session != NULL) {
        text_free(&session->messages);
        free(session);
    }
}

static void destroy(exporter *self) {
    for (size_t i = 0; i < self->candidates.capacity; i++) {
        free_candidate(self->candidates.slots[i].value);
    }
    id_map_free(&self->candidates);
    side_free(&self->heard);
    text_free(&self->script.inputs);
    text_free(&self->script.poses);
    text_free(&self->line);
    free(self);
}

/* Valid until `out` is next changed. */
static const char *path_of(const exporter *self, size_t index, const char *ending, text *out) {
    out->size = 0;
    text_printf(out, "%s/%s%s", self->settings.folder, file_names[index], ending);
    return text_string(out);
}

/* Each is written under another name until all are whole, so a failure keeps an older fixture. */
static bool create_file(exporter *self, size_t index, failure *why) {
    text name = {0};
    const char *path = path_of(self, index, "", &name);
    if (os_path_same_file(path, self->settings.source)) {
        fail(why, "%s is the recording itself; export to another folder", path);
    } else if (!self->settings.force && os_path_kind_of(path) != OS_PATH_MISSING) {
        fail(why, "%s exists; --force overwrites it", path);
    } else {
        self->files[index] = output_file_create(path_of(self, index, UNFINISHED, &name), true, why);
    }
    text_free(&name);
    return self->files[index] != NULL;
}

static bool complete_file(exporter *self, size_t index, failure *why) {
    text names[2] = {0};
    const char *from = path_of(self, index, UNFINISHED, &names[0]);
    const char *to = path_of(self, index, "", &names[1]);
    const bool is_complete = output_file_close(self->files[index], why) &&
                             (os_file_rename(from, to) || fail(why, "%s: %s", to, strerror(errno)));
    self->files[index] = NULL;
    if (!is_complete) {
        os_file_remove(from);
    }
    text_free(&names[0]);
    text_free(&names[1]);
    return is_complete;
}

exporter *exporter_create(const export_settings *settings, failure *why) {
    if (!os_folder_create(settings->folder)) {
        fail(why, "%s: cannot make the folder: %s", settings->folder, strerror(errno));
        return NULL;
    }
    exporter *self = memory_new(1, sizeof *self);
    self->settings = *settings;
    self->heard.path = settings->source;
    for (size_t i = 0; i < FILE_COUNT; i++) {
        if (!create_file(self, i, why)) {
            discard_files(self);
            destroy(self);
            return NULL;
        }
    }
    return self;
}

static void write_text(exporter *self, size_t file, text *lines) {
    output_file_write(self->files[file], lines->bytes, lines->size);
    lines->size = 0;
}

/* A fixture ends up in a repository, where chat and accounts do not belong. */
static bool is_private(const message *decoded) {
    for (size_t i = 0; i < decoded->fields->span; i++) {
        if ((decoded->fields[i].traits & (FIELD_CHAT | FIELD_ACCOUNT | FIELD_SECRET)) != 0) {
            return true;
        }
    }
    return false;
}

static void add_message(exporter *self, export_candidate *session, const event *happened) {
    const message *decoded = happened->message;
    if (is_private(decoded) || (self->chosen == NULL && self->waiting_bytes > WAITING_LIMIT)) {
        session->withheld_count++;
        return;
    }
    text *out = &session->messages;
    const size_t start = out->size;
    json_open(out, NULL, '{');
    json_seconds(out, "t", happened->t - self->settings.from);
    json_integer(out, "packet", (int64_t)happened->packet);
    json_string(out, "dir", direction_name(happened->direction));
    json_string(out, "name", decoded->name);
    json_key(out, "hex");
    text_add_char(out, '"');
    text_add_hex_bytes(out, decoded->bytes, decoded->size);
    text_add(out, "\"}\n");
    session->message_count++;
    self->waiting_bytes += out->size - start;
}

static double seconds_of(int64_t microseconds) {
    return (double)microseconds / MICROSECONDS_PER_SECOND;
}

/* The body that is wanted, as that session has it; or NULL. */
static trajectory *body_in(const exporter *self, uint32_t session) {
    trajectory *client = side_find_trajectory(&self->heard, session, 0);
    return self->settings.object == 0 || (client != NULL && client->object == self->settings.object)
               ? client
               : side_find_trajectory(&self->heard, session, self->settings.object);
}

static void hear_message(exporter *self, export_candidate *session, const event *happened) {
    if (happened->t >= self->settings.from) {
        add_message(self, session, happened);
    }
    const trajectory *body = body_in(self, session->session);
    const uint32_t wanted = self->settings.session;
    if ((wanted == 0 || wanted == happened->session || wanted == happened->login) && body != NULL &&
        body->pose_count > 0 &&
        body->poses[body->pose_count - 1].when.t >= seconds_of(self->settings.from)) {
        self->chosen = session;
    }
    if (self->chosen != NULL) {
        self->last_t = happened->t;
        write_text(self, FILE_MESSAGES, &session->messages);
    }
}

static void hear(void *context, const event *happened) {
    exporter *self = context;
    if ((self->chosen != NULL && happened->login != self->chosen->session) ||
        (self->settings.to > 0 && happened->t > self->settings.to)) {
        return;
    }
    if (self->chosen == NULL && event_ends_session(happened)) {
        free_candidate(id_map_remove(&self->candidates, happened->login));
    }
    side_hear(&(side_listener){&self->heard, self->settings.object, .hears_no_others = true},
              happened);
    if (happened->type != EVENT_MESSAGE) {
        return;
    }
    export_candidate *session = id_map_get(&self->candidates, happened->login);
    if (session == NULL) {
        session = memory_new(1, sizeof *session);
        session->session = happened->login;
        id_map_put(&self->candidates, happened->login, session);
    }
    hear_message(self, session, happened);
}

event_sink exporter_sink(exporter *self) {
    return (event_sink){hear, self};
}

static const char *file_name_of(const char *path) {
    const char *name = path;
    for (; *path != '\0'; path++) {
        name = *path == '/' || *path == '\\' ? path + 1 : name;
    }
    return name;
}

static void write_manifest(exporter *self, const trajectory *body) {
    text *out = &self->line;
    json_open(out, NULL, '{');
    json_string(out, "format", "acscope-fixture");
    json_integer(out, "version", 1);
    json_string(out, "source", file_name_of(self->settings.source));
    json_integer(out, "session", self->chosen->session);
    if (body->object != 0) {
        json_id(out, "object", body->object);
    }
    json_seconds(out, "from", self->settings.from);
    json_seconds(out, "to", self->last_t);
    json_integer(out, "inputs", (int64_t)self->script.input_count);
    json_integer(out, "poses", (int64_t)body->pose_count);
    json_integer(out, "messages", (int64_t)self->chosen->message_count);
    json_integer(out, "withheld", (int64_t)self->chosen->withheld_count);
    text_add(out, "}\n");
    write_text(self, FILE_MANIFEST, out);
}

/* A server says nothing of another body while it stands still, so its last position stands too. */
static void carry_rest_over(trajectory *body, double from) {
    const size_t count = trajectory_poses_until(body, from);
    trajectory_pose *last = count > 0 ? &body->poses[count - 1] : NULL;
    const trajectory_action *held = trajectory_action_at(body, from);
    if (body->kind == TRAJECTORY_OBSERVED && last != NULL && last->footing == FOOTING_GROUND &&
        (held == NULL || (!action_travels(held) && !action_turns(held) &&
                          held->when.t < last->when.t - TOLERANCE_LINK))) {
        last->when.t = from;
    }
}

static bool finish_files(exporter *self, failure *why) {
    const export_settings *settings = &self->settings;
    if (self->chosen == NULL && settings->object != 0) {
        return fail(why, "%s: nothing to export: it has no position of 0x%08X in that stretch",
                    settings->source, (unsigned)settings->object);
    }
    if (self->chosen == NULL) {
        return fail(why, "%s: nothing to export: %s reports no position in that stretch",
                    settings->source,
                    settings->session != 0 ? "that session's player" : "the player");
    }
    if (!side_finish(&self->heard, why)) {
        return false;
    }
    trajectory *body = body_in(self, self->chosen->session);
    const double from = seconds_of(settings->from);
    carry_rest_over(body, from);
    trajectory_cut(body, from, seconds_of(self->last_t));
    fixture_script_write(&self->script, body, from);
    write_manifest(self, body);
    write_text(self, FILE_INPUTS, &self->script.inputs);
    write_text(self, FILE_POSES, &self->script.poses);
    bool written = true;
    for (size_t i = 0; written && i < FILE_COUNT; i++) {
        written = output_file_flush(self->files[i], why);
    }
    return written;
}

bool exporter_close(exporter *self, failure *why) {
    if (self == NULL) {
        return true;
    }
    bool written = finish_files(self, why);
    for (size_t i = 0; written && i < FILE_COUNT; i++) {
        written = complete_file(self, i, why);
    }
    discard_files(self);
    destroy(self);
    return written;
}
