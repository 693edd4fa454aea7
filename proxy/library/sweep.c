#include "physics/collision/observer.h"
#include "proxy/library/body.h"
#include "proxy/support/base/memory.h"

static acscope_touch touch_of(sweep_shape shape, vec3 normal) {
    static const uint32_t SHAPES[] = {
        [SWEEP_SHAPE_TERRAIN] = ACSCOPE_SHAPE_TERRAIN,
        [SWEEP_SHAPE_CELL] = ACSCOPE_SHAPE_CELL,
        [SWEEP_SHAPE_BUILDING] = ACSCOPE_SHAPE_BUILDING,
        [SWEEP_SHAPE_BSP] = ACSCOPE_SHAPE_BSP,
        [SWEEP_SHAPE_CYLINDER] = ACSCOPE_SHAPE_CYLINDER,
        [SWEEP_SHAPE_SPHERE] = ACSCOPE_SHAPE_SPHERE,
        [SWEEP_SHAPE_LEDGE] = ACSCOPE_SHAPE_LEDGE,
        [SWEEP_SHAPE_DEEP_SEA] = ACSCOPE_SHAPE_DEEP_SEA,
        [SWEEP_SHAPE_VOID] = ACSCOPE_SHAPE_VOID,
    };
    uint32_t kind = shape.kind < COUNT_OF(SHAPES) ? SHAPES[shape.kind] : ACSCOPE_SHAPE_NONE;
    return (acscope_touch){kind,
                           shape.cell,
                           shape.model,
                           shape.index,
                           library_vector(shape.origin),
                           library_vector(normal)};
}

/* An object that overlaps several cells is one shape. Terrain is one for each cell. */
static bool is_same_shape(const acscope_touch *a, const acscope_touch *b) {
    bool is_object = a->model != 0 && a->shape != ACSCOPE_SHAPE_CELL;
    return a->shape == b->shape && a->model == b->model && a->part == b->part &&
           (is_object || a->cell == b->cell) && a->origin.x == b->origin.x &&
           a->origin.y == b->origin.y && a->origin.z == b->origin.z;
}

static void add_touch(acscope_body *self, acscope_touch touch) {
    for (size_t i = 0; i < self->touched_count; i++) {
        if (is_same_shape(&self->touched[i], &touch)) {
            return;
        }
    }
    self->touched = memory_grow(self->touched, &self->touched_capacity, self->touched_count + 1,
                                sizeof *self->touched);
    self->touched[self->touched_count++] = touch;
}

static void watch(void *context, const sweep_event *seen) {
    if (seen->kind == SWEEP_EVENT_SHAPE && seen->verdict == SWEEP_VERDICT_TOUCHED) {
        add_touch(context, touch_of(seen->shape, seen->normal));
    }
}

static sweep_result try_move(acscope_body *self, vec3 offset) {
    const body *mover = &self->body;
    vec3 shift = cell_block_offset(mover->place.cell, self->around.ground_cell);
    return sweep(&(sweep_request){
        .world = self->around.world,
        .open_ground = plane_translate(self->around.ground, shift),
        .mover = &mover->def.mover,
        .from = mover->place,
        .target = {vec3_add(mover->place.frame.origin, offset), mover->place.frame.rotation},
        .velocity = mover->velocity,
        .footing = mover->footing,
        .observer = &(sweep_observer){.event = watch, .context = self},
    });
}

int acscope_body_sweep(acscope_body *body, const acscope_vector *offset, acscope_sweep *sweep,
                       const acscope_touch **touched) {
    failure *why = library_failure();
    body->touched_count = 0;
    library_world_enter(body->world);
    sweep_result swept = try_move(body, (vec3){offset->x, offset->y, offset->z});
    bool is_sound = library_world_check(body->world, why);
    library_world_leave(body->world);

    *sweep = (acscope_sweep){.end = library_pose(swept.position, swept.footing.walkable)};
    if (swept.hit || swept.status == SWEEP_REFUSED) {
        sweep->obstacle = touch_of(swept.hit ? swept.shape : body->body.struck, swept.normal);
        add_touch(body, sweep->obstacle);
    }
    *touched = body->touched;
    if (swept.status == SWEEP_BAD_INPUT) {
        is_sound = fail(why, "the offset is not finite, or too long for one sweep");
    } else if (swept.status == SWEEP_NO_CELL) {
        is_sound = fail(why, "the body is in no cell that the game files have");
    }
    return is_sound ? (int)body->touched_count : -1;
}
