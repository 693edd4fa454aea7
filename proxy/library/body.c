#include <math.h>
#include <stdlib.h>

#include "physics/motion/rates.h"
#include "proxy/game/script/player.h"
#include "proxy/game/script/script_world.h"
#include "proxy/library/export.h"
#include "proxy/support/base/memory.h"

/* A script with no inputs of its own, so that a body starts just as in `acscope predict`. */
struct acscope_body {
    script_world scenery;
    script start;
    script_player player;
};

float acscope_run_rate(unsigned run_skill, float burden) {
    return rates_run(run_skill, burden);
}

float acscope_jump_speed(unsigned jump_skill, float burden, float power) {
    return rates_jump_speed(jump_skill, burden, power);
}

static bool check_start(const acscope_pose *start, float run_rate, failure *why) {
    if (!cell_is_outdoor(start->cell) && !cell_is_indoor(start->cell)) {
        return fail(why, "0x%08X is not a cell", (unsigned)start->cell);
    }
    if (!isfinite(start->x + start->y + start->z + start->heading)) {
        return fail(why, "the starting pose is not finite");
    }
    return (run_rate > 0 && run_rate <= MOTION_FACTOR_LIMIT) ||
           fail(why, "the run rate must be above 0 and at most %d", (int)MOTION_FACTOR_LIMIT);
}

acscope_body *acscope_body_create(const acscope_pose *start, float run_rate,
                                  const char *dat_folder) {
    failure *why = library_failure();
    if (!check_start(start, run_rate, why)) {
        return NULL;
    }
    acscope_body *self = memory_new(1, sizeof *self);
    self->start = (script){
        .edge_slide = true,
        .run_rate = run_rate,
        .start = position_make(start->cell, (vec3){start->x, start->y, start->z}, start->heading),
        .footing = SCRIPT_NEAR_GROUND,
        .ground_height = start->z - PHYSICS_FOOT_CLEARANCE,
    };
    body_def def;
    if (!script_world_open(&self->scenery, dat_folder, why)) {
        free(self);
        return NULL;
    }
    if (!script_world_describe_body(&self->scenery, self->start.model, &def, why) ||
        !script_player_start(&self->player, &self->start, def,
                             (body_surroundings){.world = self->scenery.world}, why)) {
        acscope_body_destroy(self);
        return NULL;
    }
    return self;
}

static motion_raw_slot slot_of(acscope_slot slot) {
    return (motion_raw_slot){slot.command, (motion_hold)slot.hold_key, slot.speed};
}

static int status_of(bool succeeded) {
    return succeeded ? 0 : -1;
}

int acscope_body_set_keys(acscope_body *body, const acscope_keys *keys) {
    if (keys->hold_key > ACSCOPE_HOLD_RUN || keys->forward.hold_key > ACSCOPE_HOLD_RUN ||
        keys->sidestep.hold_key > ACSCOPE_HOLD_RUN || keys->turn.hold_key > ACSCOPE_HOLD_RUN) {
        return status_of(fail(library_failure(), "a hold key must be 0, 1 or 2"));
    }
    body_set_keys(&body->player.body,
                  &(motion_raw){(motion_hold)keys->hold_key, keys->style, slot_of(keys->forward),
                                slot_of(keys->sidestep), slot_of(keys->turn)});
    return 0;
}

int acscope_body_jump(acscope_body *body, float upward_speed) {
    if (!isfinite(upward_speed) || upward_speed < 0) {
        return status_of(fail(library_failure(), "the upward speed must be finite, and 0 or more"));
    }
    return status_of(body_jump(&body->player.body, upward_speed) ||
                     fail(library_failure(), "the body is not on the ground"));
}

int acscope_body_step(acscope_body *body, float seconds, acscope_pose *after) {
    if (!(seconds >= 0 && seconds <= PHYSICS_STALL)) {
        return status_of(fail(library_failure(), "a step must be from 0 to 2 seconds"));
    }
    script_player *player = &body->player;
    body_step(&player->body, &player->around, seconds);
    if (after) {
        position place = player->body.place;
        vec3 origin = place.frame.origin;
        *after = (acscope_pose){place.cell,
                                origin.x,
                                origin.y,
                                origin.z,
                                position_heading(place),
                                body_is_on_ground(&player->body)};
    }
    return status_of(script_world_check(&body->scenery, library_failure()));
}

void acscope_body_destroy(acscope_body *body) {
    if (body) {
        script_world_close(&body->scenery);
        free(body);
    }
}
