/* Runs another engine's sweeps in ours. Each begins where theirs did, so that errors do not add up.
 */
#include "physics/body/kinds.h"
#include "physics/world/world.h"
#include "proxy/analysis/compare/results/sweep_trace.h"
#include "proxy/analysis/diff/judges/judges.h"
#include "proxy/analysis/findings/blockage.h"
#include "proxy/support/base/json.h"

enum { MOST_SHAPES = 8, DECIMALS = 3 };

typedef struct touches {
    sweep_event events[MOST_SHAPES];
    size_t count;
} touches;

sweep_mover judge_mover(world_map *world, const trajectory *body) {
    body_def def = body_human_def();
    body_kinds *library = world != NULL ? body_kinds_create(world_files(world)) : NULL;
    if (library != NULL) {
        body_kinds_describe(library, (body_model){.setup = body->setup}, &def, &(dat_error){0});
        body_kinds_destroy(library);
    }
    return def.mover;
}

bool judge_request_at(const judge_case *self, const sweep_mover *mover, position place,
                      sweep_request *request) {
    *request = (sweep_request){.world = self->world, .mover = mover, .from = place};
    if (self->world == NULL) {
        return false;
    }
    const sweep_result settled = sweep_settle(request, TOLERANCE_FIT, TOLERANCE_FIT);
    request->from = settled.position;
    request->target = settled.position.frame;
    request->footing = settled.footing;
    return settled.status != SWEEP_NO_CELL && settled.status != SWEEP_BAD_INPUT;
}

/* The body is the human's, whatever height they gave it, scaled if their radius is another. */
static sweep_mover mover_for(const trajectory_sweep *swept, sweep_mover mover) {
    const float radius = mover.spheres[0].radius;
    const bool is_human =
        swept->radius == 0.0F || fabsf(swept->radius - radius) < TOLERANCE_ROUNDING;
    const float scale = is_human ? 1.0F : swept->radius / radius;
    for (int i = 0; i < mover.sphere_count; i++) {
        mover.spheres[i].center = vec3_scale(mover.spheres[i].center, scale);
        mover.spheres[i].radius *= scale;
    }
    mover.step_up = swept->step_up > 0.0F ? swept->step_up : mover.step_up;
    mover.step_down = swept->step_down > 0.0F ? swept->step_down : mover.step_down;
    mover.edge_slide = swept->edge_slide;
    return mover;
}

/* Their velocity includes the gait's travel, so only its upward part tells of leaving the ground.
 */
static bool takes_off(const trajectory_pose *theirs) {
    return theirs->aim.z > 0.0F &&
           (theirs->has_velocity ? theirs->velocity.z > 2 * PHYSICS_REST_SPEED
                                 : theirs->footing != FOOTING_GROUND);
}

/* A sweep that begins where our last one ended, give or take how engines rest the feet, inherits
 * its footing. */
static bool prepare(const judge_case *self, const trajectory_sweep *swept,
                    const sweep_result *previous, const sweep_mover *mover,
                    sweep_request *request) {
    const trajectory_pose *theirs = &self->body->poses[swept->result];
    if (!judge_request_at(self, mover, swept->from, request)) {
        return false;
    }
    const bool carries_on =
        previous->position.cell != CELL_NONE &&
        vec3_length(position_offset(previous->position, swept->from)) < 2 * PHYSICS_FOOT_CLEARANCE;
    if (carries_on && previous->footing.walkable == swept->on_ground) {
        request->from = previous->position;
        request->footing = previous->footing;
    } else if (!swept->on_ground) {
        request->from.frame.origin.z = swept->from.frame.origin.z;
        request->footing = (sweep_footing){.sliding = carries_on && previous->footing.sliding,
                                           .sliding_normal = previous->footing.sliding_normal};
    }
    if (takes_off(theirs) || !swept->on_ground) {
        request->velocity = theirs->has_velocity && !swept->on_ground
                                ? theirs->velocity
                                : vec3_scale(theirs->aim, 1.0F / PHYSICS_TICK);
    }
    request->target =
        (frame){vec3_add(request->from.frame.origin, theirs->aim), swept->from.frame.rotation};
    return true;
}

static void note_touch(void *context, const sweep_event *happened) {
    touches *touched = context;
    if (happened->kind != SWEEP_EVENT_SHAPE || happened->verdict != SWEEP_VERDICT_TOUCHED) {
        return;
    }
    for (size_t i = 0; i < touched->count; i++) {
        const sweep_shape *known = &touched->events[i].shape;
        if (known->kind == happened->shape.kind && known->model == happened->shape.model &&
            known->index == happened->shape.index &&
            vec3_equal(known->origin, happened->shape.origin)) {
            return;
        }
    }
    if (touched->count < MOST_SHAPES) {
        touched->events[touched->count++] = *happened;
    }
}

static void add_point(text *out, const char *before, vec3 point) {
    text_printf(out, "%s(%.2f, %.2f, %.2f)", before, (double)point.x, (double)point.y,
                (double)point.z);
}

static void add_touches(diff_report *out, const touches *touched) {
    text_add(&out->summary, touched->count > 0 ? ". Ours touched " : ". Ours touched nothing");
    json_open(&out->evidence, "touched", '[');
    for (size_t i = 0; i < touched->count; i++) {
        const sweep_shape shape = touched->events[i].shape;
        text_printf(&out->summary, "%s%s 0x%08X", i > 0 ? ", " : "",
                    sweep_shape_kind_name(shape.kind),
                    (unsigned)(shape.model != 0 ? shape.model : shape.cell));
        json_open(&out->evidence, NULL, '{');
        sweep_trace_add_shape(&out->evidence, shape);
        text_add_char(&out->evidence, '}');
    }
    text_add_char(&out->evidence, ']');
}

static void add_drawn_parts(diff_report *out, world_map *world, position place) {
    world_drawn_part parts[MOST_SHAPES];
    const size_t count = world_drawn_parts_near(world, place.cell, place.frame.origin,
                                                BLOCKAGE_DRAWN_REACH, parts, MOST_SHAPES);
    json_open(&out->evidence, "drawn_only", '[');
    for (size_t i = 0; i < count; i++) {
        json_open(&out->evidence, NULL, '{');
        json_id(&out->evidence, "part", parts[i].gfx_id);
        json_id(&out->evidence, "model", parts[i].model_id);
        report_json_vector(&out->evidence, "origin", parts[i].origin);
        json_rounded(&out->evidence, "distance", parts[i].distance, DECIMALS);
        text_add_char(&out->evidence, '}');
    }
    text_add_char(&out->evidence, ']');
    if (count > 0) {
        text_printf(&out->summary, ". Part 0x%08X, %.2f m away, is only drawn",
                    (unsigned)parts[0].gfx_id, (double)parts[0].distance);
    }
}

static void add_outcome(diff_report *out, const char *key, position place, bool on_ground,
                        vec3 normal) {
    text_printf(&out->summary, "; %s ends at ", key);
    add_point(&out->summary, "", place.frame.origin);
    text_add(&out->summary, on_ground ? "" : " off the ground");
    json_open(&out->evidence, key, '{');
    report_json_position(&out->evidence, "position", place);
    json_bool(&out->evidence, "ground", on_ground);
    if (!vec3_is_zero(normal)) {
        add_point(&out->summary, " against normal ", normal);
        report_json_vector(&out->evidence, "normal", normal);
    }
    text_add_char(&out->evidence, '}');
}

static void report_sweep(const judge_case *self, diff_report *out, const trajectory_sweep *swept,
                         sweep_request request) {
    const trajectory_pose *theirs = &self->body->poses[swept->result];
    touches touched = {0};
    request.observer = &(sweep_observer){.event = note_touch, .context = &touched};
    const sweep_result ours = sweep(&request);
    const float distance = vec3_length(position_offset(ours.position, theirs->place));
    const vec3 target = vec3_add(swept->from.frame.origin, theirs->aim);

    report_at(out, (diff_stance){0}, (diff_stance){theirs->when, NULL});
    text_printf(&out->summary, "the first sweep to differ, by %.2f m, goes in 0x%08X",
                (double)distance, (unsigned)swept->from.cell);
    add_point(&out->summary, " from ", swept->from.frame.origin);
    add_point(&out->summary, " towards ", target);
    json_rounded(&out->evidence, "distance", distance, DECIMALS);
    report_json_position(&out->evidence, "start", swept->from);
    report_json_vector(&out->evidence, "target", target);
    add_outcome(out, "theirs", theirs->place, theirs->footing == FOOTING_GROUND, theirs->normal);
    add_outcome(out, "ours", ours.position, ours.footing.walkable, ours.normal);
    add_touches(out, &touched);
    add_drawn_parts(out, self->world, theirs->place);
    report_difference(out, DIFFERENCE_SWEEP, NULL);
}

void replay_sweeps(const judge_case *self, diff_report *out, judge_sweep_totals *totals) {
    sweep_result previous = {0};
    for (size_t i = 0; i < self->body->sweep_count; i++) {
        const trajectory_sweep *swept = &self->body->sweeps[i];
        const sweep_mover mover = mover_for(swept, self->mover);
        sweep_request request;
        totals->sweeps++;
        if (!prepare(self, swept, &previous, &mover, &request)) {
            continue;
        }
        previous = sweep(&request);
        totals->replayed++;
        const position theirs = self->body->poses[swept->result].place;
        if (vec3_length(position_offset(previous.position, theirs)) > self->tolerance / 4 &&
            totals->differing++ == 0) {
            report_sweep(self, out, swept, request);
        }
    }
}
