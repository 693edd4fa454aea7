#include "proxy/analysis/export/export.h"

#include "proxy/analysis/compare/player/run_rate.h"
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
typedef struct candidate {
    uint32_t session;
    uint32_t object;
    export_player player;
    text messages; /* lines not yet written */
    size_t message_count;
    size_t withheld_count;
} candidate;

struct exporter {
    export_settings settings;
    output_file *files[FILE_COUNT];

    id_map candidates; /* by session */
    size_t waiting_bytes;
    candidate *chosen;

    fixture_script inputs;
    size_t pose_count;
    int64_t last_t; /* of the chosen session within the stretch */
    text line;
};

static void discard_files(exporter *self) {
    for (size_t i = 0; i < FILE_COUNT; i++) {
        output_file_discard(self->files[i]);
    }
}

static void free_candidate(candidate *session) {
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
    text_free(&self->inputs.lines);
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

static void add_message(exporter *self, candidate *session, const event *happened) {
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

static void add_report(exporter *self, const event *happened, const client_report *report) {
    const export_moment when = {happened->t - self->settings.from, happened->packet};
    fixture_script_add(&self->inputs, when, report, &self->chosen->player);
    if (report->has_place) {
        json_open(&self->line, NULL, '{');
        json_seconds(&self->line, "t", when.t);
        json_integer(&self->line, "packet", (int64_t)when.packet);
        export_add_pose(&self->line, report->place,
                        report->on_ground || report->kind == REPORT_JUMP);
        text_add(&self->line, "}\n");
        write_text(self, FILE_POSES, &self->line);
        self->pose_count++;
    }
}

static void hear_client(exporter *self, candidate *session, const event *happened,
                        const wire_message *said) {
    if (said->opcode != WIRE_MOVE_TO_STATE && said->opcode != WIRE_AUTONOMOUS_POSITION &&
        said->opcode != WIRE_JUMP) {
        return;
    }
    client_report report;
    read_client_report(said, &report, &(failure){0});
    if (happened->t >= self->settings.from && (self->chosen != NULL || report.has_place)) {
        self->chosen = session;
        add_report(self, happened, &report);
    }
    if (report.kind == REPORT_KEYS) {
        session->player.keys = report.keys;
    }
    if (report.kind != REPORT_POSITION) {
        session->player.is_charging = report.kind == REPORT_KEYS && report.long_jump;
    }
}

static void hear_of_player(exporter *self, export_player *player, const wire_message *said) {
    if (said->opcode == WIRE_CREATE_OBJECT || said->opcode == WIRE_UPDATE_OBJECT) {
        player->setup = said->setup;
        player->motion_table = said->motion_table;
    }
    server_motion update;
    if (said->opcode == WIRE_UPDATE_MOTION && read_server_motion(said, &update, &(failure){0}) &&
        run_rate_in(&update) > 0.0F) {
        player->run_rate = run_rate_in(&update);
        if (self->chosen != NULL && self->inputs.run_rate == 0.0F) {
            self->inputs.run_rate = player->run_rate;
        }
    }
}

static void hear_message(exporter *self, candidate *session, const event *happened) {
    if (happened->t >= self->settings.from) {
        add_message(self, session, happened);
    }
    const known_object *subject = object_table_find(happened->objects, happened->object);
    const bool is_of_player = subject != NULL && subject->is_player;
    session->object = is_of_player ? subject->id : session->object;
    wire_message said;
    if (wire_message_read(happened->message, &said)) {
        if (happened->direction == TO_SERVER) {
            hear_client(self, session, happened, &said);
        } else if (is_of_player) {
            hear_of_player(self, &session->player, &said);
        }
    }
    if (self->chosen != NULL) {
        self->last_t = happened->t;
        write_text(self, FILE_MESSAGES, &session->messages);
    }
}

static void hear(void *context, const event *happened) {
    exporter *self = context;
    const uint32_t wanted = self->chosen != NULL ? self->chosen->session : self->settings.session;
    if ((wanted != 0 && happened->session != wanted) ||
        (self->settings.to > 0 && happened->t > self->settings.to)) {
        return;
    }
    if (self->chosen == NULL && event_ends_session(happened)) {
        free_candidate(id_map_remove(&self->candidates, happened->session));
    }
    if (happened->type != EVENT_MESSAGE) {
        return;
    }
    candidate *session = id_map_get(&self->candidates, happened->session);
    if (session == NULL) {
        session = memory_new(1, sizeof *session);
        session->session = happened->session;
        id_map_put(&self->candidates, happened->session, session);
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

static void write_manifest(exporter *self) {
    text *out = &self->line;
    json_open(out, NULL, '{');
    json_string(out, "format", "acscope-fixture");
    json_integer(out, "version", 1);
    json_string(out, "source", file_name_of(self->settings.source));
    json_integer(out, "session", self->chosen->session);
    if (self->chosen->object != 0) {
        json_id(out, "object", self->chosen->object);
    }
    json_seconds(out, "from", self->settings.from);
    json_seconds(out, "to", self->last_t);
    json_integer(out, "inputs", (int64_t)self->inputs.count);
    json_integer(out, "poses", (int64_t)self->pose_count);
    json_integer(out, "messages", (int64_t)self->chosen->message_count);
    json_integer(out, "withheld", (int64_t)self->chosen->withheld_count);
    text_add(out, "}\n");
    write_text(self, FILE_MANIFEST, out);
}

static void write_inputs(exporter *self) {
    const export_player *player = &self->chosen->player;
    const float relayed = self->inputs.run_rate > 0.0F ? self->inputs.run_rate : player->run_rate;
    fixture_script_add_header(
        &self->line, &self->inputs, player, self->last_t - self->settings.from,
        self->settings.run_rate > 0 ? (float)self->settings.run_rate : relayed);
    write_text(self, FILE_INPUTS, &self->line);
    write_text(self, FILE_INPUTS, &self->inputs.lines);
}

static bool finish_files(exporter *self, failure *why) {
    if (self->chosen == NULL) {
        return fail(why, "%s: nothing to export: %s reports no position in that stretch",
                    self->settings.source,
                    self->settings.session != 0 ? "that session's player" : "the player");
    }
    write_manifest(self);
    write_inputs(self);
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
