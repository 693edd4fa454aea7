/* The names under which a sweep's enums are shown. They appear in JSON, so they never change. */
#include "physics/collision/observer.h"

#include <stddef.h>

#define NAME_OF(names, value) name_of(names, sizeof(names) / sizeof((names)[0]), (size_t)(value))

static const char *name_of(const char *const *names, size_t count, size_t value) {
    return value < count ? names[value] : "unknown";
}

const char *sweep_shape_kind_name(sweep_shape_kind kind) {
    static const char *const NAMES[] = {
        [SWEEP_SHAPE_NONE] = "none",
        [SWEEP_SHAPE_TERRAIN] = "terrain",
        [SWEEP_SHAPE_CELL] = "cell",
        [SWEEP_SHAPE_BUILDING] = "building",
        [SWEEP_SHAPE_BSP] = "bsp",
        [SWEEP_SHAPE_CYLINDER] = "cylinder",
        [SWEEP_SHAPE_SPHERE] = "sphere",
        [SWEEP_SHAPE_LEDGE] = "ledge",
        [SWEEP_SHAPE_DEEP_SEA] = "deep_sea",
        [SWEEP_SHAPE_VOID] = "void",
        [SWEEP_SHAPE_DRAWN_ONLY] = "drawn_only",
    };
    return NAME_OF(NAMES, kind);
}

const char *sweep_status_name(sweep_status status) {
    static const char *const NAMES[] = {
        [SWEEP_DONE] = "done",       [SWEEP_STILL] = "still",         [SWEEP_REFUSED] = "refused",
        [SWEEP_NO_CELL] = "no_cell", [SWEEP_BAD_INPUT] = "bad_input",
    };
    return NAME_OF(NAMES, status);
}

const char *sweep_event_kind_name(sweep_event_kind kind) {
    static const char *const NAMES[] = {
        [SWEEP_EVENT_PIECE] = "piece",     [SWEEP_EVENT_SHAPE] = "shape",
        [SWEEP_EVENT_STEP_UP] = "step_up", [SWEEP_EVENT_STEP_DOWN] = "step_down",
        [SWEEP_EVENT_LANDING] = "landing", [SWEEP_EVENT_SLIDE] = "slide",
        [SWEEP_EVENT_CELL] = "cell",       [SWEEP_EVENT_BLOCKED] = "blocked",
    };
    return NAME_OF(NAMES, kind);
}

const char *sweep_purpose_name(sweep_purpose purpose) {
    static const char *const NAMES[] = {
        [SWEEP_PURPOSE_MOVE] = "move",       [SWEEP_PURPOSE_SUPPORT] = "support",
        [SWEEP_PURPOSE_LAND] = "land",       [SWEEP_PURPOSE_FIT] = "fit",
        [SWEEP_PURPOSE_BENEATH] = "beneath",
    };
    return NAME_OF(NAMES, purpose);
}

const char *sweep_verdict_name(sweep_verdict verdict) {
    static const char *const NAMES[] = {
        [SWEEP_VERDICT_CLEAR] = "clear",
        [SWEEP_VERDICT_TOUCHED] = "touched",
        [SWEEP_VERDICT_SKIPPED_SELF] = "self",
        [SWEEP_VERDICT_SKIPPED_ETHEREAL] = "ethereal",
        [SWEEP_VERDICT_SKIPPED_PLAYER] = "player",
        [SWEEP_VERDICT_SKIPPED_CREATURE] = "creature",
        [SWEEP_VERDICT_SKIPPED_NO_PHYSICS] = "no_physics",
        [SWEEP_VERDICT_SKIPPED_SUPERSEDED] = "superseded",
        [SWEEP_VERDICT_SKIPPED_FAR] = "out_of_reach",
    };
    return NAME_OF(NAMES, verdict);
}
