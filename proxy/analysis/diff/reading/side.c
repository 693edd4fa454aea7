#include "proxy/analysis/diff/reading/side.h"

#include "proxy/support/base/field_text.h"
#include "proxy/support/base/json.h"
#include "proxy/support/base/memory.h"

#include <stdlib.h>

enum { FINDING_LIMIT = 100000 };

trajectory *side_find_trajectory(const diff_side *self, uint32_t session, uint32_t key) {
    return id_map_get(&self->trajectories_by_key, (uint64_t)session << 32 | key);
}

trajectory *side_trajectory(diff_side *self, trajectory_kind kind, uint32_t session, uint32_t key) {
    trajectory *found = side_find_trajectory(self, session, key);
    self->is_full |= ++self->item_count > SIDE_ITEM_LIMIT ||
                     (found == NULL && self->trajectory_count == SIDE_TRAJECTORY_LIMIT);
    if (self->is_full) {
        return NULL;
    }
    if (found == NULL) {
        found = memory_new(1, sizeof *found);
        *found = (trajectory){.kind = kind,
                              .session = session,
                              .object = key,
                              .begins = NAN,
                              .driven_until = -INFINITY,
                              .busy_until = -INFINITY};
        found->has_headings = !trajectory_is_trace(found);
        id_map_put(&self->trajectories_by_key, (uint64_t)session << 32 | key, found);
        self->trajectories =
            (trajectory **)memory_grow((void *)self->trajectories, &self->trajectory_capacity,
                                       self->trajectory_count + 1, sizeof(trajectory *));
        self->trajectories[self->trajectory_count++] = found;
    }
    return found;
}

static char *copy_member(const field *details, const char *name) {
    text value = {0};
    const field *member = field_find(details, name);
    if (member != NULL) {
        text_add_field(&value, member);
    }
    text_string(&value);
    return value.bytes;
}

void side_add_finding(diff_side *self, const trajectory *body, trajectory_moment when,
                      const field *details) {
    if (self->finding_count == FINDING_LIMIT) {
        return;
    }
    text members = {0};
    json_members(&members, details);
    text_string(&members);
    char *severity = copy_member(details, "severity");
    char *slot = copy_member(details, "evidence.slot");
    self->findings = memory_grow(self->findings, &self->finding_capacity, self->finding_count + 1,
                                 sizeof(side_finding));
    self->findings[self->finding_count++] =
        (side_finding){.body = body,
                       .when = when,
                       .since = field_number(field_find(details, "evidence.since"), when.t),
                       .is_fault = strcmp(severity, "fault") == 0,
                       .is_explained = field_find(details, "evidence.shape") != NULL,
                       .is_run_key = strcmp(slot, "run-key") == 0,
                       .kind = copy_member(details, "kind"),
                       .summary = copy_member(details, "summary"),
                       .teleloc = copy_member(details, "teleloc"),
                       .members = members.bytes};
    free(severity);
    free(slot);
}

void side_free(diff_side *self) {
    for (size_t i = 0; i < self->trajectory_count; i++) {
        trajectory_destroy(self->trajectories[i]);
    }
    for (size_t i = 0; i < self->finding_count; i++) {
        free(self->findings[i].kind);
        free(self->findings[i].summary);
        free(self->findings[i].teleloc);
        free(self->findings[i].members);
    }
    free((void *)self->trajectories);
    free(self->findings);
    id_map_free(&self->clients_by_later_session);
    id_map_free(&self->trajectories_by_key);
}

uint32_t side_login_of(const diff_side *self, uint32_t session) {
    const trajectory *client = id_map_get(&self->clients_by_later_session, session);
    return client != NULL ? client->session : session;
}

const char *side_name(const diff_side *self) {
    return strcmp(self->path, "-") == 0 ? "stdin" : self->path;
}

/* No input leads to the poses between an unsent change of the run key and the next keys. */
static void excuse_run_key(trajectory *body, double since) {
    const trajectory_action *held = trajectory_action_at(body, since);
    const trajectory_action *end = body->actions + body->action_count;
    const trajectory_action *next = held != NULL ? held + 1 : end;
    while (next < end && next->is_jump) {
        next++;
    }
    const size_t count = trajectory_poses_until(body, next < end ? next->when.t : INFINITY);
    for (size_t i = trajectory_poses_until(body, since); i < count; i++) {
        body->poses[i].placed = "run-key";
    }
}

bool side_finish(diff_side *self, failure *why) {
    if (self->is_full) {
        return fail(why, "%s: over %d poses and actions, or %d bodies, are too many; %s",
                    side_name(self), SIDE_ITEM_LIMIT, SIDE_TRAJECTORY_LIMIT,
                    self->is_trace ? "give a part of it" : "cut a part out with `acscope convert`");
    }
    for (size_t i = 0; i < self->trajectory_count; i++) {
        trajectory *body = self->trajectories[i];
        const trajectory *client = side_find_trajectory(self, body->session, 0);
        if (body->kind == TRAJECTORY_OBSERVED && client != NULL) {
            body->begins = client->begins;
            body->ends = client->ends;
        }
        trajectory_finish(body);
        for (size_t j = 0; j < self->finding_count; j++) {
            if (self->findings[j].is_run_key && self->findings[j].body == body) {
                excuse_run_key(body, self->findings[j].since);
            }
        }
    }
    return true;
}
