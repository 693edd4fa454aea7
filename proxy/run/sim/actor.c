#include "proxy/run/sim/actor.h"

#include "physics/motion/rates.h"
#include "protocol/movement/movement.h"

#define PLACING_TOLERANCE 0.1F /* metres up or down to the ground, for a body that is put down */

/* How badly each planted fault goes wrong. */
#define FAULTY_SPEED_RATIO 1.2F
#define FAULTY_DRIFT_SPEED 1.0F /* metres a second, to the right, while in the air */

static bool suffers(const actor *self, finding_kind kind) {
    return fault_is_active(self->role.fault, kind, self->seconds);
}

static void tell(actor *self, actor_report report) {
    report.place = self->body.place;
    self->has_reported = true;
    self->listener.hear(self->listener.context, &report);
}

static void report_keys(actor *self) {
    motion_raw declared = self->body.keys;
    if (suffers(self, FINDING_UNDECLARED_SIDESTEP)) {
        declared.sidestep = (motion_raw_slot){0};
    }
    tell(self, (actor_report){.kind = ACTOR_KEYS,
                              .on_ground = body_is_on_ground(&self->body),
                              .keys = declared,
                              .long_jump = self->body.long_jump});
    self->reported_at = self->seconds;
}

static bool has_new_footing(const actor *self) {
    plane ground = self->body.footing.ground;
    return self->body.place.cell != self->reported_place.cell ||
           vec3_distance(ground.normal, self->reported_ground.normal) > PHYSICS_EPSILON ||
           fabsf(ground.d - self->reported_ground.d) > PHYSICS_EPSILON;
}

static bool has_moved(const actor *self) {
    frame now = self->body.place.frame;
    frame then = self->reported_place.frame;
    return !vec3_equal(now.origin, then.origin) || now.rotation.w != then.rotation.w ||
           now.rotation.z != then.rotation.z;
}

static void report_position_if_due(actor *self) {
    if (!body_is_on_ground(&self->body) || suffers(self, FINDING_CADENCE)) {
        return;
    }
    bool is_overdue = self->seconds - self->reported_at > WIRE_REPORT_INTERVAL && has_moved(self);
    if (self->owes_report || is_overdue || has_new_footing(self)) {
        tell(self, (actor_report){.kind = ACTOR_POSITION, .on_ground = true});
        self->reported_at = self->seconds;
        self->reported_place = self->body.place;
        self->reported_ground = self->body.footing.ground;
        self->owes_report = false;
    }
}

static void jump(actor *self, float power) {
    power = fminf(power, 1.0F);
    if (!body_jump(&self->body,
                   rates_jump_speed(self->role.jump_skill, self->role.burden, power))) {
        return;
    }
    vec3 launch = motion_launch_velocity(&self->body.motion, self->body.def.run_rate);
    launch.z = self->body.velocity.z;
    tell(self, (actor_report){.kind = ACTOR_JUMP, .power = power, .velocity = launch});
}

static void press(actor *self, const script_input *input) {
    switch (input->kind) {
    case SCRIPT_KEYS:
        body_set_keys(&self->body, &input->keys);
        report_keys(self);
        break;
    case SCRIPT_CHARGE:
        body_charge_jump(&self->body);
        report_keys(self);
        break;
    case SCRIPT_JUMP:
        jump(self, input->power);
        break;
    }
}

static void run_physics(actor *self, double seconds) {
    body *player = &self->body;
    float pace = 1.0F;
    if (suffers(self, FINDING_SPEED_MISMATCH)) {
        pace = FAULTY_SPEED_RATIO;
    } else if (suffers(self, FINDING_BLOCKED)) {
        pace = 0.0F;
    }
    player->def.scale = self->role.def.scale * pace;
    body_advance(player, &self->around, seconds);

    if (suffers(self, FINDING_AIRBORNE_DRIFT) && !player->footing.contact) {
        vec3 sideways = {FAULTY_DRIFT_SPEED * (float)seconds, 0.0F, 0.0F};
        player->place = position_moved(player->place,
                                       quaternion_rotate(player->place.frame.rotation, sideways));
    }
}

actor actor_make(const actor_role *role, position start, actor_listener listener) {
    actor self = {
        .role = *role,
        .listener = listener,
        .body = body_make(&role->def, start),
        .around = body_level_ground(start),
        .playing = scenario_begin(role->plan, start, role->seed),
    };
    self.around.world = role->world;
    body_settle(&self.body, &self.around, PLACING_TOLERANCE, PLACING_TOLERANCE);
    body_set_keys(&self.body, &(motion_raw){.hold = MOTION_HOLD_RUN});
    self.reported_place = self.body.place;
    self.reported_ground = self.body.footing.ground;
    return self;
}

void actor_frame(actor *self, double seconds) {
    double elapsed = seconds - self->seconds;
    self->seconds = seconds;
    run_physics(self, elapsed);
    if (!self->has_reported) {
        report_keys(self);
    }
    script_input due;
    while (scenario_next(&self->playing, seconds, &self->body, &due)) {
        press(self, &due);
    }
    report_position_if_due(self);
}

void actor_force(actor *self, position place) {
    place.frame.rotation = self->body.place.frame.rotation;
    self->body.place = place;
    body_settle(&self->body, &self->around, PLACING_TOLERANCE, PLACING_TOLERANCE);
    self->owes_report = true;
}
