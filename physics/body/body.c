/* A body's step: the gait's travel, free flight, the sweep, and the response to what it found. */
#include "physics/body/body.h"

#include <stddef.h>

#include "physics/body/obey.h"
#include "physics/gait/human.h"
#include "physics/math/trig.h"

/* Metres a second away from the ground at which friction lets go. */
#define FRICTION_RELEASE_SPEED 0.25F

body_def body_human_def(void) {
    const sweep_mover human = {
        .spheres = {{{0.0F, 0.0F, HUMAN_LOWER_SPHERE_HEIGHT}, HUMAN_RADIUS},
                    {{0.0F, 0.0F, HUMAN_UPPER_SPHERE_HEIGHT}, HUMAN_RADIUS}},
        .sphere_count = 2,
        .step_up = HUMAN_STEP_UP,
        .step_down = HUMAN_STEP_DOWN,
        .edge_slide = true,
    };
    return (body_def){
        .gait = gait_human(),
        .mover = human,
        .scale = 1.0F,
        .run_rate = 1.0F,
        .friction = PHYSICS_FRICTION,
        .elasticity = PHYSICS_ELASTICITY,
        .gravity = true,
        .rules = BODY_RULES_RETAIL,
    };
}

body_surroundings body_level_ground(position feet) {
    plane level = {VEC3_UP, PHYSICS_FOOT_CLEARANCE - feet.frame.origin.z};
    return (body_surroundings){.ground = level, .ground_cell = feet.cell};
}

body body_make(const body_def *def, position place) {
    return (body){
        .def = *def, .place = place, .motion = motion_at_rest(), .gait = gait_make(def->gait)};
}

static inline sweep_request request_for(const body *self, const body_surroundings *around,
                                        frame target) {
    plane ground = around->ground;
    if (around->world == NULL) {
        ground = plane_translate(ground, cell_block_offset(self->place.cell, around->ground_cell));
    }
    return (sweep_request){
        .world = around->world,
        .open_ground = ground,
        .mover = &self->def.mover,
        .from = self->place,
        .target = target,
        .velocity = self->velocity,
        .footing = self->footing,
        .switches = around->switches,
        .observer = around->observer,
    };
}

sweep_status body_settle(body *self, const body_surroundings *around, float above, float below) {
    sweep_request request = request_for(self, around, self->place.frame);
    sweep_result settled = sweep_settle(&request, above, below);
    if (settled.status != SWEEP_DONE) {
        return settled.status;
    }
    bool was_on_ground = body_is_on_ground(self);
    self->place = settled.position;
    self->footing = settled.footing;
    if (body_is_on_ground(self) != was_on_ground) {
        body_obey_new_footing(self);
    }
    return settled.status;
}

/* Where the gait takes the body. In the air only its turning counts. */
static frame walk(body *self, float seconds) {
    frame travel;
    gait_sequence_play(&self->gait.sequence, seconds, &travel);
    frame target = self->place.frame;
    if (body_is_on_ground(self)) {
        target.origin = frame_to_parent(target, vec3_scale(travel.origin, self->def.scale));
    }
    if (travel.rotation.z != 0.0F) {
        target.rotation =
            quaternion_normalize(quaternion_multiply(target.rotation, travel.rotation));
    }
    return target;
}

static vec3 after_friction(body *self, float seconds) {
    vec3 normal = self->footing.ground.normal;
    if (!body_is_on_ground(self) || vec3_dot(self->velocity, normal) >= FRICTION_RELEASE_SPEED) {
        return self->velocity;
    }
    if (self->braking.seconds != seconds || self->braking.friction != self->def.friction) {
        self->braking.seconds = seconds;
        self->braking.friction = self->def.friction;
        self->braking.kept = (float)trig_pow(1.0F - self->def.friction, seconds);
    }
    return vec3_scale(vec3_reject(self->velocity, normal), self->braking.kept);
}

/* Advances the free velocity, and returns the displacement that it gives. A body that begins a
 * step with none at all gains velocity, but does not move until the next. */
static vec3 fly(body *self, float seconds) {
    bool falls = self->def.gravity && !body_is_on_ground(self);
    vec3 acceleration = {0.0F, 0.0F, falls ? -PHYSICS_GRAVITY : 0.0F};
    vec3 displacement = VEC3_ZERO;
    float speed_squared = vec3_length_squared(self->velocity);
    if (speed_squared > 0.0F) {
        if (speed_squared > PHYSICS_TOP_SPEED * PHYSICS_TOP_SPEED) {
            self->velocity = vec3_scale(vec3_normalize(self->velocity), PHYSICS_TOP_SPEED);
        }
        bool stops = speed_squared - PHYSICS_REST_SPEED * PHYSICS_REST_SPEED < PHYSICS_EPSILON;
        self->velocity = stops ? VEC3_ZERO : after_friction(self, seconds);
        vec3 drop = vec3_scale(vec3_scale(acceleration, 0.5F * seconds), seconds);
        displacement = vec3_add_scaled(drop, self->velocity, seconds);
    }
    self->velocity = vec3_add_scaled(self->velocity, acceleration, seconds);
    return displacement;
}

static void bounce(body *self, vec3 normal) {
    float inward = vec3_dot(self->velocity, normal);
    if (inward < 0.0F) {
        float change = -inward * (1.0F + self->def.elasticity);
        self->velocity = vec3_add_scaled(self->velocity, normal, change);
    }
}

static void respond(body *self, const sweep_result *swept, body_report *report) {
    bool was_on_ground = body_is_on_ground(self);
    self->footing = swept->footing;
    bool is_on_ground = body_is_on_ground(self);
    if (swept->halt) {
        self->velocity = VEC3_ZERO;
    }
    if (is_on_ground && !was_on_ground) {
        report->landed = true;
        body_obey_new_footing(self);
    } else if (was_on_ground && !is_on_ground) {
        report->left_ground = true;
        body_leave_ground(self, 0.0F);
    }
    if (swept->wedged) {
        self->velocity = VEC3_ZERO;
    } else if (swept->hit && !(was_on_ground && is_on_ground)) {
        bounce(self, swept->normal);
    }
    if (swept->hit) {
        self->struck = swept->shape;
    }
}

static void take_step(body *self, const body_surroundings *around, float seconds,
                      body_report *report) {
    frame target = walk(self, seconds);
    target.origin = vec3_add(target.origin, fly(self, seconds));
    sweep_request request = request_for(self, around, target);
    sweep_result swept = sweep(&request);

    report->steps++;
    report->status = swept.status;
    if (swept.hit || swept.status == SWEEP_REFUSED) {
        report->obstructed = true;
        report->normal = swept.normal;
    }
    report->travelled += vec3_length(vec3_horizontal(position_offset(self->place, swept.position)));

    /* By members, as they were written: a wider load would wait for those stores to land. */
    self->place.cell = swept.position.cell;
    self->place.frame.origin = swept.position.frame.origin;
    self->place.frame.rotation = swept.position.frame.rotation;
    if (swept.status == SWEEP_DONE) {
        respond(self, &swept, report);
    }
}

body_report body_step(body *self, const body_surroundings *around, float seconds) {
    body_report report = {.status = SWEEP_STILL};
    if (seconds > 0.0F) {
        take_step(self, around, seconds < PHYSICS_STALL ? seconds : PHYSICS_STALL, &report);
    }
    return report;
}

body_report body_advance(body *self, const body_surroundings *around, double seconds) {
    body_report report = {.status = SWEEP_STILL};
    self->waited += seconds > 0.0 ? seconds : 0.0;
    if (self->waited > PHYSICS_STALL) {
        self->waited = 0.0;
        return report;
    }
    bool is_retail = self->def.rules == BODY_RULES_RETAIL;
    float longest = is_retail ? PHYSICS_LONGEST_STEP_RETAIL : PHYSICS_LONGEST_STEP_ACE;
    while (self->waited > longest) {
        take_step(self, around, longest, &report);
        self->waited -= longest;
    }
    if (self->waited > PHYSICS_TICK) {
        take_step(self, around, (float)self->waited, &report);
        self->waited = 0.0;
    }
    return report;
}

bool body_is_idle(const body *self) {
    const gait_sequence *sequence = &self->gait.sequence;
    const gait_clip *clip = sequence->cycle.clip;
    bool clip_is_still = clip == NULL || (clip->offsets == NULL && clip->turns == NULL &&
                                          vec3_is_zero(clip->even_offset));
    return clip_is_still && !gait_is_linking(&self->gait) && sequence->drive.omega == 0.0F &&
           vec3_is_zero(sequence->drive.velocity) && vec3_is_zero(self->velocity) &&
           (body_is_on_ground(self) || !self->def.gravity);
}
