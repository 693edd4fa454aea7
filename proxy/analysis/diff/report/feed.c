#include "proxy/analysis/diff/report/feed.h"

#include "proxy/support/base/memory.h"

#include <cjson/cJSON.h>
#include <stdlib.h>

enum { DECIMALS = 4 };

typedef struct feed_item {
    double t;
    size_t order; /* which settles ties */
    size_t side;
    const trajectory_pose *pose; /* one of these three */
    const trajectory_action *action;
    const diff_mark *mark;
} feed_item;

typedef struct feed {
    const diff_report *done;
    const catalogue *layouts;
    event_sink page;
    double origin;
    int64_t breaks[SIDE_COUNT];
    field_tree tree;
    feed_item *items;
    size_t count, capacity;
} feed;

static void add_item(feed *self, feed_item item) {
    item.t =
        item.side == SIDE_B && item.mark == NULL ? report_time_in_a(self->done, item.t) : item.t;
    item.order = self->count;
    self->items = memory_grow(self->items, &self->capacity, self->count + 1, sizeof item);
    self->items[self->count++] = item;
}

static int by_time(const void *first, const void *second) {
    const feed_item *a = first;
    const feed_item *b = second;
    return a->t != b->t ? (a->t > b->t) - (a->t < b->t)
                        : (a->order > b->order) - (a->order < b->order);
}

static void add_vector(field_tree *tree, vec3 vector) {
    field_add_f32(tree, "x", vector.x);
    field_add_f32(tree, "y", vector.y);
    field_add_f32(tree, "z", vector.z);
}

/* The page breaks a path where the count of `breaks` changes. */
static void add_pose(field_tree *tree, const trajectory_pose *pose, int64_t *breaks) {
    field_add_integer(tree, "line", (int64_t)pose->when.item);
    field_open_record(tree, "pose");
    field_add_id(tree, "cell", pose->place.cell);
    add_vector(tree, pose->place.frame.origin);
    field_add_rounded(tree, "heading", position_heading(pose->place), DECIMALS);
    field_close(tree);
    field_add_bool(tree, "contact", pose->footing == FOOTING_GROUND);
    *breaks += pose->follows_break;
    field_add_integer(tree, "teleport_sequence", *breaks);
}

static void add_slot(field_tree *tree, const char *command, const char *speed,
                     motion_raw_slot slot) {
    if (slot.command != MOTION_NONE) {
        field_add_id(tree, command, slot.command);
        field_add_f32(tree, speed, slot.speed != 0.0F ? slot.speed : 1.0F);
    }
}

static void add_action(field_tree *tree, const trajectory_action *action) {
    field_add_integer(tree, "line", (int64_t)action->when.item);
    if (action->is_jump) {
        field_add_f32(tree, "extent", action->extent);
        field_open_record(tree, "velocity");
        add_vector(tree, action->velocity);
        return;
    }
    field_add_bool(tree, "standing_long_jump", action->is_charging);
    field_open_record(tree, "motion");
    field_add_integer(tree, "current_holdkey",
                      action->keys.hold == MOTION_HOLD_RUN ? MOTION_HOLD_RUN : MOTION_HOLD_NONE);
    field_add_id(tree, "current_style", action->state.style);
    add_slot(tree, "forward_command", "forward_speed", action->keys.forward);
    add_slot(tree, "sidestep_command", "sidestep_speed", action->keys.sidestep);
    add_slot(tree, "turn_command", "turn_speed", action->keys.turn);
}

static void add_members(field_tree *tree, const cJSON *parent) {
    const cJSON *item = NULL;
    cJSON_ArrayForEach (item, parent) {
        if (cJSON_IsObject(item) || cJSON_IsArray(item)) {
            (cJSON_IsObject(item) ? field_open_record : field_open_list)(tree, item->string);
            add_members(tree, item);
            field_close(tree);
        } else if (cJSON_IsNumber(item)) {
            field_add_rounded(tree, item->string, item->valuedouble, DECIMALS);
        } else if (cJSON_IsString(item)) {
            field_add_text(tree, item->string, item->valuestring);
        } else {
            field_add_bool(tree, item->string, cJSON_IsTrue(item));
        }
    }
}

static void send_mark(feed *self, event line, const diff_mark *mark) {
    cJSON *details = cJSON_Parse(self->done->mark_lines.bytes + mark->details);
    cJSON *since = cJSON_GetObjectItem(cJSON_GetObjectItem(details, "evidence"), "since");
    if (cJSON_IsNumber(since)) {
        cJSON_SetNumberHelper(since,
                              report_time_in_a(self->done, since->valuedouble) - self->origin);
    }
    add_members(&self->tree, details);
    line.type = mark->is_finding ? EVENT_FINDING : EVENT_SAMPLE;
    line.packet = mark->packet;
    line.details = field_tree_finish(&self->tree);
    event_send(self->page, &line);
    cJSON_Delete(details);
}

static void send_message(feed *self, event line, const trajectory *body, trajectory_message kept) {
    line.direction = body->kind == TRAJECTORY_CLIENT ? TO_SERVER : TO_CLIENT;
    const message decoded =
        message_decode(self->layouts, (const uint8_t *)body->messages.bytes + kept.offset,
                       kept.size, line.direction, MESSAGE_ON_WIRE, &self->tree);
    line.type = EVENT_MESSAGE;
    line.message = &decoded;
    event_send(self->page, &line);
}

static void send_item(feed *self, const feed_item *item) {
    const trajectory *body = self->done->trajectories[item->side];
    event line = {.type = EVENT_SAMPLE,
                  .t = llround((item->t - self->origin) * MICROSECONDS_PER_SECOND),
                  .session = (uint32_t)item->side + 1,
                  .login = (uint32_t)item->side + 1,
                  .direction = DIRECTION_UNKNOWN,
                  .object = body->object};
    line.time = line.t;
    field_tree_start(&self->tree);
    if (item->mark != NULL) {
        send_mark(self, line, item->mark);
    } else if (trajectory_is_trace(body)) {
        item->pose != NULL ? add_pose(&self->tree, item->pose, &self->breaks[item->side])
                           : add_action(&self->tree, item->action);
        line.details = field_tree_finish(&self->tree);
        event_send(self->page, &line);
    } else {
        const trajectory_message kept =
            item->pose != NULL ? item->pose->message : item->action->message;
        line.packet = item->pose != NULL ? item->pose->when.item : item->action->when.item;
        if (kept.size > 0) {
            send_message(self, line, body, kept);
        }
    }
}

void feed_page(diff_report *done, const diff_side sides[SIDE_COUNT], const catalogue *layouts,
               event_sink page) {
    feed self = {.done = done, .layouts = layouts, .page = page};
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        const trajectory *body = done->trajectories[side];
        for (size_t i = 0; i < body->pose_count; i++) {
            add_item(&self, (feed_item){
                                .t = body->poses[i].when.t, .side = side, .pose = &body->poses[i]});
        }
        for (size_t i = 0; i < body->action_count; i++) {
            add_item(&self, (feed_item){.t = body->actions[i].when.t,
                                        .side = side,
                                        .action = &body->actions[i]});
        }
    }
    for (size_t i = 0; i < done->mark_count; i++) {
        add_item(&self,
                 (feed_item){.t = done->marks[i].t, .side = SIDE_B, .mark = &done->marks[i]});
    }
    if (self.count > 0) {
        qsort(self.items, self.count, sizeof *self.items, by_time);
        const bool has_own_clock = sides[SIDE_A].is_trace &&
                                   !done->trajectories[SIDE_A]->is_fixture &&
                                   self.items->t > TRAJECTORY_LONGEST_LEG;
        self.origin = has_own_clock ? self.items->t : fmin(self.items->t, 0.0);
    }
    for (size_t i = 0; i < self.count; i++) {
        send_item(&self, &self.items[i]);
    }
    field_tree_free(&self.tree);
    free(self.items);
}
