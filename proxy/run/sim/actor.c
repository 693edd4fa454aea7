#include "proxy/run/sim/actor.h"

#include "physics/motion/rates.h"

#define PLACING_TOLERANCE 0.1F /* metres up or down to the ground, for a body that is put down */

/* How badly each planted fault goes wrong. */
#define FAULTY_SPEED_RATIO 1.2F
#define FAULTY_DRIFT_SPEED 1.0F /* metres a second, to the right, while in the air */

static bool suffers(const actor *self, finding_kind kind) {
    return fault_is_active(self->role.fault, kind, self->seconds);
}

static void tell(actor *self, client_report report) {
    self->has_reported = true;
    if (fault_spoil_report(self->role.fault, self->seconds, self->playing.home.cell, &report)) {
        self->listener.hear(self->listener.context, &report);
    }
}

static void report_keys(actor *self) {
    tell(self, retail_report_keys(&self->client, &self->body, self->seconds));
}

static void jump(actor *self, float power) {
    power = fminf(power, 1.0F);
    if (body_jump(&self->body, rates_jump_speed(self->role.jump_skill, self->role.burden, power))) {
        tell(self, retail_report_jump(&self->body, power));
    }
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
    self.client = (retail_client){.place = self.body.place, .ground = self.body.footing.ground};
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
    client_report report;
    if (retail_report_position(&self->client, &self->body, seconds, &report)) {
        tell(self, report);
    }
}

void actor_force(actor *self, position place) {
    place.frame.rotation = self->body.place.frame.rotation;
    self->body.place = place;
    body_settle(&self->body, &self->around, PLACING_TOLERANCE, PLACING_TOLERANCE);
    self->client.was_forced = true;
}
