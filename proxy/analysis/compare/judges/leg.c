#include "proxy/analysis/compare/judges/leg.h"

#include "physics/math/trig.h"
#include "physics/motion/rates.h"

/* Seconds either way that a fit looks beyond what timing allows, to measure a stall. */
#define FIT_WIDTH ((float)TOLERANCE_ANSWER)
/* Metres a second that a shift weighs: just enough to choose among equal fits. */
#define SHIFT_WEIGHT (TOLERANCE_FIT / FIT_WIDTH / 4.0F)
/* The rise over run of the steepest ground that can be walked on. */
#define STEEPEST_GRADE (sqrtf(1.0F - PHYSICS_WALKABLE_Z * PHYSICS_WALKABLE_Z) / PHYSICS_WALKABLE_Z)

enum { MOST_LATER_STEPS = 48 };

/* Goes along a changed route, a step at a time. */
typedef struct walker {
    const leg *leg;
    change made;
    float later_step; /* seconds in each step of a curve, after the traced ones */
    int steps;
    float time, heading;
    leg_point at;
} walker;

static bool mirrors(change_kind kind) {
    return kind == CHANGE_MIRROR || kind == CHANGE_MIRROR_ABOUT;
}

static walker walker_start(const leg *self, change made, float until) {
    bool is_turned =
        made.kind == CHANGE_TURNED || made.kind == CHANGE_MIRROR_ABOUT || made.kind == CHANGE_STRAY;
    float heading = self->heading;
    return (walker){
        .leg = self,
        .made = made,
        .later_step = fmaxf(self->way.step_seconds, until / MOST_LATER_STEPS),
        .heading = (mirrors(made.kind) ? -heading : heading) + (is_turned ? made.amount : 0.0F),
    };
}

static void apply(change made, float time, float seconds, float *step) {
    switch (made.kind) {
    case CHANGE_SIDESTEP:
    case CHANGE_PRESS:
        step[made.kind == CHANGE_PRESS ? SLOT_FORWARD : SLOT_SIDESTEP] += made.amount * seconds;
        break;
    case CHANGE_RELEASE_TURN:
        step[SLOT_TURN] *= fminf(fmaxf((made.amount - time) / seconds, 0.0F), 1.0F);
        break;
    case CHANGE_FORWARD_PACE:
    case CHANGE_SIDESTEP_PACE:
    case CHANGE_BOTH_PACES:
        step[SLOT_FORWARD] *= made.kind == CHANGE_SIDESTEP_PACE ? 1.0F : made.amount;
        step[SLOT_SIDESTEP] *= made.kind == CHANGE_FORWARD_PACE ? 1.0F : made.amount;
        break;
    case CHANGE_TURN_PACE:
    case CHANGE_TURN_REVERSED:
        step[SLOT_TURN] *= made.amount;
        break;
    default:
        break;
    }
}

/* Takes the next step, or the part of it that comes before `until`. The mouse is taken to have
 * turned evenly. */
static void walker_step(walker *self, float until) {
    const leg *seen = self->leg;
    const route *way = &seen->way;
    bool is_traced = self->steps < way->step_count;
    bool is_straight =
        way->pace[SLOT_TURN] == 0.0F && !(seen->by_mouse && self->time < seen->seconds);
    float whole = is_traced ? way->step_seconds : is_straight ? INFINITY : self->later_step;
    float seconds = fminf(whole, until - self->time);
    float side = mirrors(self->made.kind) ? -1.0F : 1.0F;
    float step[SLOT_COUNT];
    for (int slot = 0; slot < SLOT_COUNT; slot++) {
        step[slot] =
            seconds * (is_traced ? way->steps[self->steps][slot] / whole : way->pace[slot]);
    }
    apply(self->made, self->time, seconds, step);
    if (seen->by_mouse) {
        float turned = heading_difference(seen->end_heading, seen->heading);
        float within = fminf(seconds, fmaxf(seen->seconds - self->time, 0.0F));
        step[SLOT_TURN] = within > 0.0F ? side * turned * within / seen->seconds : 0.0F;
    }
    vec3 own = vec3_make(step[SLOT_SIDESTEP], step[SLOT_FORWARD], 0.0F);
    if (!vec3_is_zero(own)) {
        float half = (float)trig_radians(step[SLOT_TURN]) / 2.0F;
        float chord = 1.0F - half * half / 6.0F * (1.0F - half * half / 20.0F); /* sin(x) / x */
        vec3 ahead = heading_direction(self->heading + step[SLOT_TURN] / 2.0F);
        vec3 travel =
            vec3_add_scaled(vec3_scale(ahead, own.y), vec3_make(ahead.y, -ahead.x, 0.0F), own.x);
        self->at.travel = vec3_add_scaled(self->at.travel, travel, chord);
        self->at.length += vec3_length(own);
    }
    self->at.turned += side * step[SLOT_TURN];
    self->heading += step[SLOT_TURN];
    self->time = seconds < whole ? until : self->time + whole;
    self->steps++;
}

leg_point leg_walk(const leg *self, change made, float seconds) {
    walker going = walker_start(self, made, seconds);
    while (going.time < seconds) {
        walker_step(&going, seconds);
    }
    return going.at;
}

float leg_turn_error(const leg *self, const leg_point *point) {
    return heading_difference(self->end_heading, self->heading + point->turned);
}

static bool turns_by_key(const leg *self) {
    return !self->by_mouse && route_turns(&self->way);
}

/* Uphill, a step shrinks by the square of the slope's cosine. Stairs cost up to a third more. */
float leg_climb_loss(const leg *self) {
    float rise = self->moved.z;
    return rise > TOLERANCE_ROUNDING
               ? 4.0F / 3.0F * self->seconds * rise * rise / vec3_length_squared(self->moved)
               : 0.0F;
}

/* Metres from its route at which a healthy body may end, after `length` metres of it. */
static float allowed_miss(const leg *self, float length) {
    float degrees = turns_by_key(self) ? TOLERANCE_TURN_FRAME : 0.0F;
    float miss = 2.0F * TOLERANCE_FIT + degrees * LEG_METRES_A_DEGREE;
    if (self->by_mouse) {
        degrees = fabsf(heading_difference(self->end_heading, self->heading)) / 2.0F;
    }
    return miss + (self->is_held ? TOLERANCE_NUDGE : 0.0F) +
           length * (TOLERANCE_PACE / 2.0F + (float)trig_radians(degrees));
}

/* How far a point of the route is from the report: east, north, in heading and in time. */
typedef struct offset {
    float parts[4];
} offset;

static float offset_dot(const offset *a, const offset *b) {
    float sum = 0.0F;
    for (int i = 0; i < 4; i++) {
        sum += a->parts[i] * b->parts[i];
    }
    return sum;
}

/* A wall does nothing to a turn, so a change to the turn goes by the heading alone. But a mirrored
 * heading turns the wrong way too, and only the travel tells that from a reversed key. */
static offset offset_at(const walker *going, const leg_point *at, float time, float turned) {
    const leg *seen = going->leg;
    change_kind kind = going->made.kind;

    bool by_heading = change_is_of_turn(kind) && kind != CHANGE_TURN_REVERSED;
    vec3 apart = by_heading ? VEC3_ZERO : vec3_sub(at->travel, seen->moved);
    float degrees = turns_by_key(seen) && kind != CHANGE_STRAY ? at->turned - turned : 0.0F;
    return (offset){
        {apart.x, apart.y, degrees * LEG_METRES_A_DEGREE, (time - seen->seconds) * SHIFT_WEIGHT}};
}

static float miss_of(offset apart) {
    apart.parts[3] = 0.0F;
    return sqrtf(offset_dot(&apart, &apart));
}

leg_fit leg_try(const leg *self, change made) {
    float slower = self->is_held ? self->seconds : self->timing + leg_climb_loss(self);
    float latest = self->seconds + self->timing + FIT_WIDTH;
    leg_point due = leg_walk(self, made, self->seconds);
    float turned = leg_keeps_heading(self) ? 0.0F : due.turned + leg_turn_error(self, &due);
    walker going = walker_start(self, made, latest);
    offset best = offset_at(&going, &due, self->seconds, turned);
    leg_fit found = {.error = miss_of(best)};
    offset from = offset_at(&going, &going.at, 0.0F, turned);
    while (going.time < latest) {
        walker_step(&going, latest);
        offset to = offset_at(&going, &going.at, going.time, turned);
        offset along;
        for (int i = 0; i < 4; i++) {
            along.parts[i] = to.parts[i] - from.parts[i];
        }
        float share =
            fminf(fmaxf(-offset_dot(&from, &along) / offset_dot(&along, &along), 0.0F), 1.0F);
        for (int i = 0; i < 4; i++) {
            from.parts[i] += share * along.parts[i];
        }
        best = offset_dot(&from, &from) < offset_dot(&best, &best) ? from : best;
        from = to;
    }
    found.shift = best.parts[3] / SHIFT_WEIGHT;
    found.miss = miss_of(best);
    float allowed = allowed_miss(self, due.length);
    found.is_on_route = found.miss <= allowed;
    found.fits = found.error <= allowed ||
                 (found.is_on_route && found.shift <= self->timing && -found.shift <= slower);
    return found;
}

float leg_outside(const leg *self, float seconds) {
    leg_point end = leg_walk(self, (change){0}, seconds);
    vec3 moved = vec3_horizontal(self->moved);
    if (self->by_mouse) {
        return vec3_length(moved) - end.length;
    }
    return vec3_length(vec3_add_scaled(moved, end.travel, -0.5F)) - end.length / 2.0F;
}

float leg_overturn(const leg *self, float backlog) {
    if (!turns_by_key(self)) {
        return 0.0F;
    }
    float toggled = self->toggled[SLOT_TURN] > 0.0F ? self->toggled[SLOT_TURN] : 1.0F;
    float late = leg_keeps_heading(self) ? 0.0F : (float)TOLERANCE_ANSWER;
    float shortest =
        self->is_held ? 0.0F : (self->seconds - self->timing - late) * fminf(toggled, 1.0F);
    float longest = (self->seconds + self->timing + backlog) * fmaxf(toggled, 1.0F);
    float least = leg_walk(self, (change){0}, shortest).turned;
    float most = leg_walk(self, (change){0}, longest).turned;
    float error = leg_turn_error(self, &(leg_point){.turned = (least + most) / 2.0F});
    return fmaxf(fabsf(error) - fabsf(most - least) / 2.0F - TOLERANCE_TURN_FRAME, 0.0F);
}

/* The most by which its paces may really have exceeded the route's. */
static float fastest_factor(const leg *self) {
    float factor =
        fmaxf(fmaxf(self->most_toggled, 1.0F), self->excuses.rate ? RATES_RUN_AT_SKILL_800 : 1.0F);
    /* A stance's walk is about half of the usual one. */
    return self->excuses.gait ? 2.0F * factor : factor;
}

/* Metres by which it rose more than the steepest ground allows, or came down faster than a fall. */
static float gap_in_height(const leg *self) {
    float seconds = self->seconds + self->timing + self->backlog;
    float rise = self->moved.z;
    if (fabsf(rise) < HUMAN_STEP_UP) {
        return 0.0F;
    }
    float run = fmaxf(vec3_length(vec3_horizontal(self->moved)),
                      leg_walk(self, (change){0}, seconds).length);
    float step = rise > 0.0F ? HUMAN_STEP_UP
                             : HUMAN_STEP_DOWN + (float)PHYSICS_GRAVITY * seconds * seconds / 2.0F;
    return fabsf(rise) - step - STEEPEST_GRADE * run - TOLERANCE_NUDGE;
}

static float gap_on_level(const leg *self) {
    float seconds = self->seconds + self->timing + self->backlog;
    float allowed =
        TOLERANCE_NUDGE +
        (self->is_held || self->is_unsure || self->excuses.gait ? TOLERANCE_COAST : 0.0F);
    if (self->excuses.sidestep) {
        allowed += MOTION_SIDESTEP_SPEED * MOTION_SIDESTEP_FACTOR_LIMIT * seconds;
    }
    if (self->drop > TOLERANCE_NUDGE) {
        /* It flies on as it left the ground, skids as it lands, and slides down what is steep. */
        allowed +=
            TOLERANCE_COAST + FLIGHT_SKID_SECONDS * route_speed(&self->way) + 2.0F * self->drop;
    }
    leg fastest = *self;
    /* At another pace, a turning body goes round another circle. */
    fastest.by_mouse |= fastest_factor(self) > 1.0F && turns_by_key(self);
    float longest = seconds * fastest_factor(self) * (1.0F + TOLERANCE_PACE);
    float aside = leg_outside(&fastest, longest);
    if (self->is_held) {
        /* It may be our body that an animation held up. */
        fastest.way = route_without_links(self->way);
        aside = fminf(aside, leg_outside(&fastest, longest));
    }
    return fmaxf(aside - allowed, leg_overturn(self, self->backlog) * LEG_METRES_A_DEGREE);
}

float leg_gap(const leg *self) {
    return fmaxf(fmaxf(self->plain.fits ? 0.0F : gap_on_level(self), gap_in_height(self)), 0.0F);
}
