#include "proxy/library/body.h"

#include <math.h>
#include <stdlib.h>

#include "physics/motion/rates.h"
#include "proxy/game/script/player.h"
#include "proxy/support/base/memory.h"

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

/* A body starts just as in `acscope predict`. */
static bool place(acscope_body *self, position start, float run_rate, failure *why) {
    body_def def = body_human_def();
    self->around = body_level_ground(start);
    if (self->world) {
        self->around.world = self->world->scenery.world;
        if (!script_world_describe_body(&self->world->scenery, (body_model){0}, &def, why)) {
            return false;
        }
    }
    def.run_rate = run_rate;
    self->body = body_make(&def, start);
    return script_place_body(&self->body, &self->around, SCRIPT_NEAR_GROUND, why);
}

acscope_body *acscope_body_create_in(acscope_world *world, const acscope_pose *start,
                                     float run_rate) {
    failure *why = library_failure();
    if (!check_start(start, run_rate, why)) {
        return NULL;
    }
    acscope_body *self = memory_new(1, sizeof *self);
    self->world = library_world_hold(world);
    vec3 origin = {start->x, start->y, start->z};
    library_world_enter(world);
    bool is_placed = place(self, position_make(start->cell, origin, start->heading), run_rate, why);
    library_world_leave(world);
    if (!is_placed) {
        acscope_body_destroy(self);
        return NULL;
    }
    self->client = (retail_client){.place = self->body.place, .ground = self->body.footing.ground};
    return self;
}

acscope_body *acscope_body_create(const acscope_pose *start, float run_rate,
                                  const char *dat_folder) {
    if (!check_start(start, run_rate, library_failure())) {
        return NULL;
    }
    acscope_world *world = dat_folder ? acscope_world_open(dat_folder) : NULL;
    acscope_body *self =
        world || !dat_folder ? acscope_body_create_in(world, start, run_rate) : NULL;
    acscope_world_close(world);
    return self;
}

acscope_body *acscope_body_copy(const acscope_body *body) {
    acscope_body *copy = memory_copy(body, sizeof *body);
    library_world_hold(copy->world);
    copy->touched = NULL;
    copy->touched_count = copy->touched_capacity = 0;
    return copy;
}

void acscope_body_destroy(acscope_body *body) {
    if (body) {
        acscope_world_close(body->world);
        free(body->touched);
        free(body);
    }
}

static motion_raw_slot slot_of(acscope_slot slot) {
    return (motion_raw_slot){slot.command, (motion_hold)slot.hold_key, slot.speed};
}

static int status_of(bool succeeded) {
    return succeeded ? 0 : -1;
}

static void report_keys_if(acscope_body *self, bool is_news) {
    self->has_report = is_news;
    if (is_news) {
        self->report = retail_report_keys(&self->client, &self->body, self->seconds);
    }
}

int acscope_body_set_keys(acscope_body *body, const acscope_keys *keys) {
    body->has_report = false;
    if (keys->hold_key > ACSCOPE_HOLD_RUN || keys->forward.hold_key > ACSCOPE_HOLD_RUN ||
        keys->sidestep.hold_key > ACSCOPE_HOLD_RUN || keys->turn.hold_key > ACSCOPE_HOLD_RUN) {
        return status_of(fail(library_failure(), "a hold key must be 0, 1 or 2"));
    }
    motion_raw raw = {(motion_hold)keys->hold_key, keys->style, slot_of(keys->forward),
                      slot_of(keys->sidestep), slot_of(keys->turn)};
    bool is_news = !body->body.is_keyed || retail_is_key_event(&body->body.keys, &raw);
    library_world_enter(body->world);
    body_set_keys(&body->body, &raw);
    library_world_leave(body->world);
    report_keys_if(body, is_news);
    return 0;
}

int acscope_body_jump(acscope_body *body, float upward_speed) {
    body->has_report = false;
    if (!isfinite(upward_speed) || upward_speed < 0) {
        return status_of(fail(library_failure(), "the upward speed must be finite, and 0 or more"));
    }
    body->is_charging = false;
    library_world_enter(body->world);
    bool has_jumped = body_jump(&body->body, upward_speed);
    library_world_leave(body->world);
    return status_of(has_jumped || fail(library_failure(), "the body is not on the ground"));
}

void acscope_body_charge_jump(acscope_body *body) {
    bool is_news = !body->is_charging;
    if (is_news) {
        body->is_charging = true;
        body->charging_since = body->seconds;
        body_charge_jump(&body->body);
    }
    report_keys_if(body, is_news);
}

float acscope_body_jump_charge(const acscope_body *body) {
    double held = body->seconds - body->charging_since;
    return body->is_charging ? retail_jump_extent(held, body->body.keys.style) : 0.0F;
}

int acscope_body_release_jump(acscope_body *body, unsigned jump_skill, float burden) {
    body->has_report = false;
    if (!body->is_charging) {
        return status_of(fail(library_failure(), "no jump is being charged"));
    }
    if (!isfinite(burden) || burden < 0) {
        return status_of(fail(library_failure(), "the burden must be finite, and 0 or more"));
    }
    float extent = acscope_body_jump_charge(body);
    body->has_report = acscope_body_jump(body, rates_jump_speed(jump_skill, burden, extent)) == 0;
    body->report = retail_report_jump(&body->body, extent);
    return status_of(body->has_report);
}

int acscope_body_step(acscope_body *body, float seconds, acscope_pose *after) {
    body->has_report = false;
    if (!(seconds >= 0 && seconds <= PHYSICS_STALL)) {
        return status_of(fail(library_failure(), "a step must be from 0 to 2 seconds"));
    }
    position before = body->body.place;
    library_world_enter(body->world);
    body_step(&body->body, &body->around, seconds);
    bool is_sound = library_world_check(body->world, library_failure());
    library_world_leave(body->world);
    if (seconds > 0) {
        body->seconds += seconds;
        body->overall_velocity = vec3_scale(position_offset(before, body->body.place), 1 / seconds);
        body->has_report =
            retail_report_position(&body->client, &body->body, body->seconds, &body->report);
    }
    if (after) {
        acscope_body_pose(body, after);
    }
    return status_of(is_sound);
}

void acscope_body_pose(const acscope_body *body, acscope_pose *pose) {
    *pose = library_pose(body->body.place, body_is_on_ground(&body->body));
}

void acscope_body_velocity(const acscope_body *body, acscope_velocity *velocity) {
    *velocity = (acscope_velocity){library_vector(body->overall_velocity),
                                   library_vector(body->body.velocity)};
}
