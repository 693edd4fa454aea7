#include "proxy/analysis/compare/results/line_writer.h"

enum { METRE_DECIMALS = 4, DEGREE_DECIMALS = 3, SECOND_DECIMALS = 6 };

bool line_writer_is_in_span(const line_writer *self) {
    return self->moment.t >= self->from && (self->to == 0 || self->moment.t <= self->to);
}

static void send(line_writer *self, event_type type, uint32_t object, const field *details) {
    const event *moment = &self->moment;
    event line = {.type = type,
                  .time = moment->time,
                  .t = moment->t,
                  .session = moment->session,
                  .packet = moment->packet,
                  .direction = DIRECTION_UNKNOWN,
                  .file = moment->file,
                  .object = object,
                  .objects = moment->objects,
                  .details = details};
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

static float distance_between(position a, position b) {
    return vec3_length(vec3_horizontal(position_offset(a, b)));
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
    field_add_rounded(tree, "xy", distance_between(told->fitted.body.place, scored->reported),
                      METRE_DECIMALS);
    field_close(tree);
}

static score_key key_of(const line_writer *self, uint32_t object, report_cause cause) {
    return (score_key){self->moment.session, object, cause != CAUSE_CLIENT};
}

static const char *name_of(const line_writer *self, uint32_t object) {
    const known_object *known = object_table_find(self->moment.objects, object);
    return known ? known->name : NULL;
}

void line_writer_add_sample(line_writer *self, uint32_t object, report_cause cause,
                            const scored_sample *scored) {
    field_tree *tree = &self->tree;
    position predicted = scored->predicted->body.place;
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
    if (self->keeps_scores && line_writer_is_in_span(self)) {
        scoreboard_add_sample(&self->scores, key_of(self, object, cause), name_of(self, object),
                              distance_between(predicted, scored->reported), scored->is_moving);
        self->scores.off_the_map += scored->forecast && !scored->in_world;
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

void line_writer_add_finding(line_writer *self, uint32_t object) {
    self->scores.findings[self->finding.kind][self->finding.severity] +=
        line_writer_is_in_span(self);
    field_close(&self->finding.tree);
    add_unnamed(&self->finding.tree, object);
    send(self, EVENT_FINDING, object, finding_details(&self->finding));
}

void line_writer_add_error(line_writer *self, uint32_t object, const char *cause) {
    field_tree_start(&self->tree);
    field_add_text(&self->tree, "cause", cause);
    send(self, EVENT_ERROR, object, field_tree_finish(&self->tree));
}

void line_writer_free(line_writer *self) {
    scoreboard_free(&self->scores);
    field_tree_free(&self->tree);
    finding_free(&self->finding);
}
