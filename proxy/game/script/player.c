#include "proxy/game/script/player.h"

#include "physics/motion/rates.h"
#include "physics/world/world.h"

/* Metres that a start may be above the ground and still stand on it: a height written as 94 where
 * the feet rest at 94.005 must do, and a body that is meant to drop must not be put down. */
#define START_TOLERANCE 0.05F

/* A stated rate is usually the skill's, rounded to seven digits. Whole frames of animation turn on
 * the last bit, so the unrounded figure is used when the two agree this well. */
#define RATE_ROUNDING 1e-6F

static float run_rate_of(const script *source, body_rules rules) {
    float from_skill = rules == BODY_RULES_ACE ? rates_run_by_ace(source->run_skill, 0.0F)
                                               : rates_run(source->run_skill, source->burden);
    bool is_stated =
        source->run_rate > 0.0F && fabsf(source->run_rate - from_skill) > RATE_ROUNDING;
    return is_stated ? source->run_rate : from_skill;
}

static bool has_cell(world_map *world, cell_id cell, failure *why) {
    return world == NULL || world_find_cell(world, cell) != NULL ||
           fail(why, "the game files have no cell 0x%08X", (unsigned)cell);
}

static bool find_start(const script *source, world_map *world, position *start, failure *why) {
    *start = source->start;
    if (source->footing != SCRIPT_FIND_GROUND) {
        return true;
    }
    if (!has_cell(world, start->cell, why)) {
        return false;
    }
    vec3 *origin = &start->frame.origin;
    origin->z = source->ground_height;
    if (world != NULL &&
        (cell_is_indoor(start->cell) ||
         !world_ground_height(world, start->cell, origin->x, origin->y, &origin->z))) {
        return fail(why, "a start in cell 0x%08X needs its \"z\"", (unsigned)start->cell);
    }
    origin->z += PHYSICS_FOOT_CLEARANCE;
    return true;
}

/* Outside every room there is nothing to land on, and a body would hang where it was put. */
static bool is_in_a_cell(world_map *world, position place, const sweep_mover *mover) {
    if (world == NULL || !cell_is_indoor(place.cell)) {
        return true;
    }
    sphere lower = mover->spheres[0];
    lower.center = vec3_add(place.frame.origin, lower.center);
    world_touched touched;
    world_find_cells(world, place.cell, &lower, 1, &touched);
    return touched.home != NULL;
}

bool script_place_body(body *placed, const body_surroundings *around, script_footing footing,
                       failure *why) {
    const sweep_mover *mover = &placed->def.mover;
    cell_id cell = placed->place.cell;
    if (!has_cell(around->world, cell, why)) {
        return false;
    }
    if (!is_in_a_cell(around->world, placed->place, mover)) {
        return fail(why,
                    "the start lies outside cell 0x%08X and the rooms next to it; indoors too, "
                    "x, y and z count from the landblock's corner",
                    (unsigned)cell);
    }
    if (footing == SCRIPT_IN_THE_AIR) {
        return true;
    }
    /* Water lowers the feet, so a start that was only told to find the ground may sink a little. */
    float below = footing == SCRIPT_FIND_GROUND ? mover->step_down : START_TOLERANCE;
    sweep_status status = body_settle(placed, around, START_TOLERANCE, below);
    if (status == SWEEP_DONE && !placed->footing.contact) {
        status = body_settle(placed, around, mover->step_up, below);
    }
    return status == SWEEP_DONE ||
           fail(why, "the body cannot be put at its start in cell 0x%08X (%s)", (unsigned)cell,
                sweep_status_name(status));
}

bool script_player_start(script_player *self, const script *source, body_def def,
                         body_surroundings around, failure *why) {
    position start;
    if (!find_start(source, around.world, &start, why)) {
        return false;
    }
    def.run_rate = run_rate_of(source, def.rules);
    def.mover.edge_slide = source->edge_slide;
    around.ground = (plane){VEC3_UP, -source->ground_height};
    around.ground_cell = start.cell;
    *self = (script_player){.script = source, .around = around, .body = body_make(&def, start)};
    if (!script_place_body(&self->body, &self->around, source->footing, why)) {
        return false;
    }
    if (source->style != MOTION_NONE) {
        body_set_keys(&self->body, &(motion_raw){.style = source->style});
        gait_drop_links(&self->body.gait);
    }
    return true;
}

static void jump(script_player *self, float power) {
    const script *source = self->script;
    float upward_speed = rates_jump_speed(source->jump_skill, source->burden, power);
    if (body_jump(&self->body, upward_speed) && source->server_jump) {
        self->body.footing.contact = false;
    }
}

/* Without game data. A body that stands goes up or down with its floor. */
static void lay_floor(script_player *self, const script_event *event) {
    body *mover = &self->body;
    if (self->around.world != NULL) {
        return;
    }
    self->around.ground = plane_from_point(event->normal, event->place.frame.origin);
    self->around.ground_cell = event->place.cell;
    const vec3 at = position_origin_in(mover->place, event->place.cell);
    const float feet = plane_height_at(self->around.ground, at.x, at.y) + PHYSICS_FOOT_CLEARANCE;
    if (body_is_on_ground(mover) || at.z < feet) {
        mover->place.frame.origin.z = feet;
        body_settle(mover, &self->around, mover->def.mover.step_up, mover->def.mover.step_up);
    }
}

static void give_event(script_player *self, const script_event *event) {
    switch (event->kind) {
    case SCRIPT_RUN_RATE:
        body_set_run_rate(&self->body, event->run_rate);
        break;
    case SCRIPT_FLOOR:
        lay_floor(self, event);
        break;
    case SCRIPT_PLACE:
        self->was_placed = true;
        self->body.place = event->place;
        self->body.velocity = VEC3_ZERO;
        body_settle(&self->body, &self->around, self->body.def.mover.step_up, START_TOLERANCE);
        break;
    }
}

static void give_input(script_player *self, const script_input *input) {
    switch (input->kind) {
    case SCRIPT_KEYS:
        body_set_keys(&self->body, &input->keys);
        break;
    case SCRIPT_CHARGE:
        body_charge_jump(&self->body);
        break;
    case SCRIPT_JUMP:
        jump(self, input->power);
        break;
    }
}

bool script_player_step(script_player *self) {
    const script *source = self->script;
    if (self->tick >= source->ticks) {
        return false;
    }
    self->was_placed = false;
    while (self->next_event < source->event_count &&
           source->events[self->next_event].tick <= self->tick) {
        give_event(self, &source->events[self->next_event++]);
    }
    while (self->next_input < source->input_count &&
           source->inputs[self->next_input].tick <= self->tick) {
        give_input(self, &source->inputs[self->next_input++]);
    }
    self->report = source->clocked ? body_advance(&self->body, &self->around, source->tick)
                                   : body_step(&self->body, &self->around, (float)source->tick);
    self->tick++;
    return true;
}
