#include "proxy/analysis/compare/results/line_writer.h"

#include <stdlib.h>

#include "proxy/support/base/digest.h"
#include "proxy/support/base/memory.h"

enum { MOST_NAMED = 1 << 16 }; /* causes in all logins; then all are forgotten, and named afresh */
enum { METRE_DECIMALS = 4, DEGREE_DECIMALS = 3, SECOND_DECIMALS = 6 };

bool line_writer_is_in_span(const line_writer *self) {
    return self->moment.t >= self->from && (self->to == 0 || self->moment.t <= self->to);
}

static event line_of(const line_writer *self, event_type type, uint32_t object,
                     const field *details) {
    const event *moment = &self->moment;
    return (event){.type = type,
                   .time = moment->time,
                   .t = moment->t,
                   .session = moment->session,
                   .login = moment->login,
                   .packet = moment->packet,
                   .direction = DIRECTION_UNKNOWN,
                   .file = moment->file,
                   .object = object,
                   .objects = moment->objects,
                   .details = details};
}

static void send(line_writer *self, event_type type, uint32_t object, const field *details) {
    event line = line_of(self, type, object, details);
    if (line_writer_is_in_span(self)) {
        event_send(self->sink, &line);
    }
}

/* An event about object 0 has no `object` key, and readers of these lines count on one. */
static void add_unnamed(field_tree *tree, uint32_t object) {
    if (object == 0) {
        field_add_id(tree, "object", 0);
    }
}

static void start_line(line_writer *self, uint32_t object, report_cause cause) {
    static const char *const causes[] = {[CAUSE_ECHO] = "echo",
                                         [CAUSE_FORCED] = "forced",
                                         [CAUSE_TELEPORT] = "teleport",
                                         [CAUSE_UPDATE] = "update"};
    field_tree_start(&self->tree);
    add_unnamed(&self->tree, object);
    field_add_text(&self->tree, "source", cause == CAUSE_CLIENT ? "client" : "server");
    if (cause != CAUSE_CLIENT) {
        field_add_text(&self->tree, "cause", causes[cause]);
    }
}

static void add_pose(field_tree *tree, const char *name, position place) {
    field_open_record(tree, name);
    field_add_id(tree, "cell", place.cell);
    field_add_f32(tree, "x", place.frame.origin.x);
    field_add_f32(tree, "y", place.frame.origin.y);
    field_add_f32(tree, "z", place.frame.origin.z);
    field_add_rounded(tree, "heading", position_heading(place), DEGREE_DECIMALS);
    field_close(tree);
}

/* Reported less predicted. `along` is the way that the prediction was last going, or facing. */
static void add_error(field_tree *tree, const scored_sample *scored) {
    position predicted = scored->predicted->body.place;
    float heading = position_heading(predicted);
    vec3 ahead = scored->predicted->direction;
    ahead = vec3_is_zero(ahead) ? heading_direction(heading) : ahead;
    vec3 error = position_offset(predicted, scored->reported);
    field_open_record(tree, "error");
    field_add_rounded(tree, "xy", vec3_length(vec3_horizontal(error)), METRE_DECIMALS);
    field_add_rounded(tree, "along", vec3_dot(error, ahead), METRE_DECIMALS);
    field_add_rounded(tree, "across", vec3_cross(error, ahead).z, METRE_DECIMALS);
    field_add_rounded(tree, "z", error.z, METRE_DECIMALS);
    field_add_rounded(tree, "heading",
                      heading_difference(position_heading(scored->reported), heading),
                      DEGREE_DECIMALS);
    field_close(tree);
}

static void add_fit(field_tree *tree, const scored_sample *scored) {
    const forecast *told = scored->forecast;
    field_open_record(tree, "fitted");
    field_add_rounded(tree, "shift", told->fit.shift, SECOND_DECIMALS);
    field_add_rounded(tree, "xy", position_distance_xy(told->fitted.body.place, scored->reported),
                      METRE_DECIMALS);
    field_close(tree);
}

static score_key key_of(const line_writer *self, uint32_t object, report_cause cause) {
    return (score_key){self->moment.login, object, cause != CAUSE_CLIENT};
}

static const char *name_of(const line_writer *self, uint32_t object) {
    const known_object *known = object_table_find(self->moment.objects, object);
    return known ? known->name : NULL;
}

void line_writer_add_sample(line_writer *self, uint32_t object, report_cause cause,
                            const scored_sample *scored) {
    field_tree *tree = &self->tree;
    position predicted = scored->predicted->body.place;
    if (self->keeps_scores && line_writer_is_in_span(self)) {
        scoreboard_add_sample(&self->scores, key_of(self, object, cause), name_of(self, object),
                              position_distance_xy(predicted, scored->reported), scored->is_moving);
        self->scores.off_the_map += scored->forecast && !scored->in_world;
    }
    if (self->omits_samples) {
        return;
    }
    start_line(self, object, cause);
    add_pose(tree, "reported", scored->reported);
    add_pose(tree, "predicted", predicted);
    field_add_rounded(tree, "travelled", scored->predicted->travelled, METRE_DECIMALS);
    add_error(tree, scored);
    if (scored->forecast) {
        field_add_rounded(tree, "seconds", scored->seconds, SECOND_DECIMALS);
        field_add_rounded(tree, "run_rate", scored->predicted->body.def.run_rate, METRE_DECIMALS);
        field_add_bool(tree, "game_data", scored->in_world);
        add_fit(tree, scored);
    }
    send(self, EVENT_SAMPLE, object, field_tree_finish(tree));
}

void line_writer_add_unscored(line_writer *self, uint32_t object, report_cause cause,
                              unscored_reason reason, const position *reported) {
    start_line(self, object, cause);
    field_add_text(&self->tree, "reason", unscored_reason_name(reason));
    if (reported) {
        add_pose(&self->tree, "reported", *reported);
    }
    if (self->keeps_scores && line_writer_is_in_span(self)) {
        scoreboard_add_unscored(&self->scores, key_of(self, object, cause), name_of(self, object),
                                reason);
    }
    send(self, EVENT_UNSCORED, object, field_tree_finish(&self->tree));
}

static uint32_t login_of(const line_writer *self) {
    return self->moment.login;
}

/* The player is one body whether or not the wire has named it yet. */
static uint64_t named_key(const line_writer *self, uint32_t object, uint64_t what) {
    const known_object *known = object_table_find(self->moment.objects, object);
    bool is_player =
        (known && known->is_player) || scoreboard_is_player(&self->scores, login_of(self), object);
    uint64_t whose = (uint64_t)login_of(self) << 32 | (is_player ? 0 : object);
    return digest_add(digest_add(DIGEST_START, &whose, sizeof whose), &what, sizeof what);
}

static int64_t count_named(line_writer *self, uint64_t key) {
    int64_t *count = id_map_get(&self->named, key);
    if (!count) {
        if (self->named.count == MOST_NAMED) {
            id_map_free_with_values(&self->named);
        }
        count = memory_new(1, sizeof *count);
        id_map_put(&self->named, key, count);
    }
    return ++*count;
}

static uint64_t kind_key(finding_kind kind, finding_severity severity) {
    return (uint64_t)kind << 1 | severity;
}

bool line_writer_has_named(const line_writer *self, uint32_t object, finding_kind kind,
                           finding_severity least) {
    return id_map_get(&self->named, named_key(self, object, kind_key(kind, least))) ||
           id_map_get(&self->named, named_key(self, object, kind_key(kind, FINDING_FAULT)));
}

void line_writer_add_finding(line_writer *self, uint32_t object) {
    finding *found = &self->finding;
    count_named(self, named_key(self, object, kind_key(found->kind, found->severity)));
    if (!line_writer_is_in_span(self)) {
        return;
    }
    /* A server's mistake is one cause, whichever bodies it shows in. */
    uint32_t culprit = found->blame == BLAME_CLIENT ? object : 0;
    int64_t count = count_named(self, named_key(self, culprit, finding_cause_key(found)));
    field_close(&found->tree);
    add_unnamed(&found->tree, object);
    field_add_id(&found->tree, "cause_id", (uint32_t)finding_cause_key(found));
    if (count > 1) {
        field_add_integer(&found->tree, "count", count);
    }
    event line =
        line_of(self, count > 1 ? EVENT_REPEAT : EVENT_FINDING, object, finding_details(found));
    verdict_add_finding(&self->verdict, found, &line);
    event_send(self->sink, &line);
}

void line_writer_count_check(line_writer *self, verdict_topic topic, const char *clause) {
    if (line_writer_is_in_span(self)) {
        verdict_add_checks(&self->verdict, topic, clause, 1);
    }
}

void line_writer_remark(line_writer *self, const char *topic, const char *sentence) {
    verdict_set_remark(&self->verdict, login_of(self), topic, sentence);
}

void line_writer_add_error(line_writer *self, uint32_t object, const char *cause) {
    field_tree_start(&self->tree);
    field_add_text(&self->tree, "cause", cause);
    send(self, EVENT_ERROR, object, field_tree_finish(&self->tree));
}

void line_writer_free(line_writer *self) {
    scoreboard_free(&self->scores);
    verdict_free(&self->verdict);
    id_map_free_with_values(&self->named);
    field_tree_free(&self->tree);
    finding_free(&self->finding);
}
