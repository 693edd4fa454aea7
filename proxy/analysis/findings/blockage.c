#include "proxy/analysis/findings/blockage.h"

#include "physics/world/world.h"
#include "proxy/support/base/number.h"

enum { MOST_DRAWN_PARTS = 8 };

static void add_owner(field_tree *tree, uint32_t object, uint32_t model) {
    if (object != 0) {
        field_add_object(tree, "object", object);
    }
    if (model != 0) {
        field_add_id(tree, "model", model);
    }
}

static uint32_t shape_id(sweep_shape shape) {
    if (shape.object != 0) {
        return shape.object;
    }
    return shape.model != 0 && shape.kind != SWEEP_SHAPE_CELL ? shape.model : shape.cell;
}

static void name_shape(finding *out, const blockage *stop) {
    const char *kind = sweep_shape_kind_name(stop->shape.kind);
    field_open_record(&out->tree, "shape");
    field_add_text(&out->tree, "kind", kind);
    field_add_id(&out->tree, "id", shape_id(stop->shape));
    field_add_id(&out->tree, "cell", stop->shape.cell);
    add_owner(&out->tree, stop->shape.object, stop->shape.model);
    field_add_integer(&out->tree, "index", stop->shape.index);
    field_close(&out->tree);

    text_printf(&out->summary, ": the game data stops it too, at %s ", kind);
    text_add_hex(&out->summary, shape_id(stop->shape), 8);
    const float parts[] = {stop->normal.x, stop->normal.y, stop->normal.z};
    for (size_t i = 0; i < 3; i++) {
        text_add(&out->summary, i == 0 ? " with normal (" : ", ");
        text_add_rounded(&out->summary, parts[i], 2);
    }
    text_add(&out->summary, ").");
}

static void list_drawn_parts(finding *out, const blockage *stop) {
    struct world_drawn_part parts[MOST_DRAWN_PARTS];
    size_t count = world_drawn_parts_near(stop->world, stop->place.cell, stop->place.frame.origin,
                                          BLOCKAGE_DRAWN_REACH, parts, MOST_DRAWN_PARTS);
    field_open_list(&out->tree, "drawn_only");
    for (size_t i = 0; i < count; i++) {
        field_open_record(&out->tree, NULL);
        field_add_id(&out->tree, "part", parts[i].gfx_id);
        add_owner(&out->tree, parts[i].object_id, parts[i].model_id);
        finding_add_vector(out, "origin", parts[i].origin);
        finding_add_metres(out, "distance", parts[i].distance);
        field_close(&out->tree);
    }
    field_close(&out->tree);

    text_add(&out->summary, ", and nothing in the game data is in the way. ");
    if (count == 0) {
        text_add(&out->summary, "Look for a shape that the client made up or misplaced, or for "
                                "the body colliding with itself.");
        return;
    }
    text_add(&out->summary, "Part ");
    text_add_hex(&out->summary, parts[0].gfx_id, 8);
    text_printf(&out->summary,
                ", %.2f m away, is only drawn: a part with no physics shape must not collide.",
                (double)parts[0].distance);
}

void blockage_describe(finding *out, const blockage *stop) {
    bool has_shape = stop->shape.kind != SWEEP_SHAPE_NONE;
    bool is_fault = blockage_is_fault(stop);
    finding_start(out, FINDING_BLOCKED, is_fault ? FINDING_FAULT : FINDING_NOTE, stop->place);
    finding_add_seconds(out, "since", stop->since);
    finding_add_seconds(out, "seconds", stop->seconds);
    finding_add_metres(out, "commanded", stop->commanded);
    finding_add_metres(out, "advanced", stop->advanced);
    if (!vec3_is_zero(stop->normal)) {
        finding_add_vector(out, "normal", stop->normal);
    }
    text_printf(&out->summary, "The body advanced %.2f m of the %.2f m commanded in %.1f s",
                (double)stop->advanced, (double)stop->commanded, stop->seconds);
    if (has_shape) {
        name_shape(out, stop);
    } else if (is_fault) {
        list_drawn_parts(out, stop);
    } else if (stop->excuse) {
        text_printf(&out->summary, ", but %s.", stop->excuse);
    } else {
        text_add(&out->summary,
                 ". With --dat, the game's files can say whether anything is there.");
    }
}
