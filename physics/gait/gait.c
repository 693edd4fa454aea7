#include "physics/gait/gait.h"

#include <string.h>

/* Looking things up in the table, with the client's fallbacks. */

static const gait_motion *find(const gait *self, gait_key key) {
    return self->table->find(self->table, key);
}

static motion_slot rest_in(const gait *self, motion_command style) {
    return (motion_slot){self->table->resting_substate(self->table, style), 1.0F};
}

static const gait_motion *own_cycle(const gait *self, motion_command style,
                                    motion_command substate) {
    return find(self, (gait_key){GAIT_CYCLE, style, substate, MOTION_NONE});
}

/* A style borrows the default style's cycle where it has none. */
static const gait_motion *cycle_of(const gait *self, motion_command substate) {
    const gait_motion *cycle = own_cycle(self, self->style, substate);
    return cycle != NULL ? cycle : own_cycle(self, self->table->default_style, substate);
}

static const gait_motion *modifier_of(const gait *self, motion_command command) {
    const gait_motion *own = find(self, (gait_key){GAIT_MODIFIER, self->style, command, 0});
    return own != NULL ? own : find(self, (gait_key){GAIT_MODIFIER, MOTION_NONE, command, 0});
}

/* Going backwards has no links of its own: it plays the opposite link in reverse. */
static const gait_motion *link_between(const gait *self, motion_command style, motion_slot from,
                                       motion_slot to) {
    bool reversed = from.speed < 0.0F || to.speed < 0.0F;
    gait_key exact = {GAIT_LINK, style, from.command, to.command};
    gait_key fallback = {GAIT_LINK, style, MOTION_NONE, to.command};
    if (reversed) {
        exact = (gait_key){GAIT_LINK, style, to.command, from.command};
        fallback = (gait_key){GAIT_LINK, style, from.command, rest_in(self, style).command};
    }
    const gait_motion *link = find(self, exact);
    return link != NULL ? link : find(self, fallback);
}

static bool same_direction(float a, float b) {
    return (a > 0.0F) == (b > 0.0F) && (a < 0.0F) == (b < 0.0F);
}

/* Modifiers. */

static void remember_modifier(gait *self, motion_slot modifier) {
    if (self->modifier_count < GAIT_MOST_MODIFIERS) {
        self->modifiers[self->modifier_count++] = modifier;
    }
}

static void stop_modifier(gait *self, motion_command command) {
    for (uint32_t i = self->modifier_count; i-- > 0;) {
        motion_slot *held = &self->modifiers[i];
        if (held->command != command) {
            continue;
        }
        const gait_motion *modifier = modifier_of(self, command);
        if (modifier != NULL) {
            gait_sequence_add_drive(&self->sequence, modifier, -held->speed);
        }
        self->modifier_count--;
        memmove(held, held + 1, (self->modifier_count - i) * sizeof *held);
        return;
    }
}

static bool start_modifier(gait *self, motion_slot wanted) {
    const gait_motion *cycle = own_cycle(self, self->style, self->substate.command);
    const gait_motion *modifier = modifier_of(self, wanted.command);
    if (cycle == NULL || cycle->bars_modifiers || modifier == NULL) {
        return false;
    }
    stop_modifier(self, wanted.command);
    if (self->modifier_count == GAIT_MOST_MODIFIERS) {
        return false;
    }
    remember_modifier(self, wanted);
    gait_sequence_add_drive(&self->sequence, modifier, wanted.speed);
    return true;
}

/* Changing the cycle. */

/* Whether a link that leads to `earlier` must play although the body is to end up at `goal`. */
static bool is_unavoidable(motion_command earlier, motion_command goal) {
    if (motion_is_style(goal)) {
        return !motion_is_style(earlier);
    }
    return motion_is_style(earlier) || motion_is_modifier(earlier) || motion_is_action(earlier);
}

/* If one of the first `earlier_links` already leads to `goal`, all that follows it is a detour. */
static void drop_detour(gait *self, uint32_t earlier_links, motion_command goal) {
    if (motion_is_modifier(goal) || motion_is_action(goal)) {
        return;
    }
    for (uint32_t count = earlier_links; count > 0; count--) {
        motion_command earlier = self->sequence.links[count - 1].goal;
        if (earlier == goal) {
            gait_sequence_keep_links(&self->sequence, count);
        }
        if (earlier == goal || is_unavoidable(earlier, goal)) {
            return;
        }
    }
}

static void queue_link(gait *self, const gait_motion *link, float speed, motion_command goal) {
    gait_sequence_queue(&self->sequence, link, speed, goal);
}

/* A change of direction, or a pair that has no link, goes by way of rest. */
static void queue_way_to(gait *self, motion_slot to) {
    motion_slot from = self->substate;
    const gait_motion *direct = link_between(self, self->style, from, to);
    if (direct != NULL && same_direction(from.speed, to.speed)) {
        queue_link(self, direct, to.speed, to.command);
        return;
    }
    motion_slot rest = rest_in(self, self->style);
    const gait_motion *stop = link_between(self, self->style, from, rest);
    const gait_motion *start = link_between(self, self->style, rest, to);
    float lone_stop_speed = from.speed < 0.0F && to.speed > 0.0F ? -to.speed : to.speed;
    queue_link(self, stop, start != NULL ? from.speed : lone_stop_speed, to.command);
    queue_link(self, start, to.speed, to.command);
}

static void rescale_cycle(gait *self, const gait_motion *cycle, float speed) {
    gait_sequence_set_speed(&self->sequence, speed);
    gait_sequence_add_drive(&self->sequence, cycle, -self->substate.speed);
    gait_sequence_add_drive(&self->sequence, cycle, speed);
    self->substate.speed = speed;
}

static void replace_cycle(gait *self, const gait_motion *cycle, motion_slot wanted) {
    if (cycle->bars_modifiers) {
        self->modifier_count = 0;
    }
    uint32_t earlier_links = self->sequence.link_count;
    queue_way_to(self, wanted);
    gait_sequence_loop(&self->sequence, cycle, wanted.speed, wanted.command);
    drop_detour(self, earlier_links, wanted.command);

    /* A turn or sidestep that loses the cycle lives on as a modifier, unless it is being ended. */
    if (motion_is_modifier(self->substate.command) && self->substate.command != wanted.command &&
        wanted.command != rest_in(self, self->style).command) {
        remember_modifier(self, self->substate);
    }
    self->substate = wanted;
}

/* What a command did. After a new cycle the drive is the cycle's alone. */
typedef enum outcome { REFUSED, ADJUSTED, NEW_CYCLE } outcome;

static outcome start_substate(gait *self, motion_slot wanted) {
    const gait_motion *cycle = cycle_of(self, wanted.command);
    bool is_current = wanted.command == self->substate.command;
    bool is_resting = self->substate.command == rest_in(self, self->style).command;
    if (cycle == NULL || (cycle->starts_from_rest && !is_current && !is_resting)) {
        return REFUSED;
    }
    bool has_clips = self->sequence.cycle.clip != NULL || gait_is_linking(self);
    if (is_current && has_clips && same_direction(wanted.speed, self->substate.speed)) {
        rescale_cycle(self, cycle, wanted.speed);
        return ADJUSTED;
    }
    replace_cycle(self, cycle, wanted);
    return NEW_CYCLE;
}

/* Two styles that have no link between them meet in the default style. */
static void queue_way_to_style(gait *self, motion_slot rest, motion_slot style) {
    if (self->substate.command != rest.command) {
        const gait_motion *stop = link_between(self, self->style, self->substate, rest);
        queue_link(self, stop, style.speed, style.command);
    }
    const gait_motion *link = link_between(self, self->style, rest, style);
    if (link == NULL) {
        motion_slot hub = {self->table->default_style, 1.0F};
        queue_link(self, link_between(self, self->style, rest, hub), style.speed, style.command);
        link = link_between(self, hub.command, rest_in(self, hub.command), style);
    }
    queue_link(self, link, style.speed, style.command);
}

static outcome start_style(gait *self, motion_slot style) {
    if (style.command == self->style) {
        return ADJUSTED;
    }
    motion_slot rest = rest_in(self, self->style);
    const gait_motion *cycle = own_cycle(self, style.command, rest.command);
    if (cycle == NULL) {
        return REFUSED;
    }
    if (cycle->bars_modifiers) {
        self->modifier_count = 0;
    }
    uint32_t earlier_links = self->sequence.link_count;
    queue_way_to_style(self, rest, style);
    gait_sequence_loop(&self->sequence, cycle, style.speed, style.command);
    drop_detour(self, earlier_links, style.command);
    self->style = style.command;
    self->substate = (motion_slot){rest.command, style.speed};
    return NEW_CYCLE;
}

/* An action that cannot be done from the present substate stops for it, and starts again. */
static outcome start_action(gait *self, motion_slot action) {
    const gait_motion *cycle = own_cycle(self, self->style, self->substate.command);
    const gait_motion *link = link_between(self, self->style, self->substate, action);
    const gait_motion *stop = NULL;
    const gait_motion *restart = NULL;
    if (link == NULL) {
        motion_slot rest = rest_in(self, self->style);
        stop = link_between(self, self->style, self->substate, rest);
        link = stop != NULL ? link_between(self, self->style, rest, action) : NULL;
        restart = link_between(self, self->style, rest, self->substate);
    }
    if (cycle == NULL || link == NULL) {
        return REFUSED;
    }
    queue_link(self, stop, 1.0F, action.command);
    queue_link(self, link, action.speed, action.command);
    queue_link(self, restart, 1.0F, action.command);
    gait_sequence_loop(&self->sequence, cycle, self->substate.speed, action.command);
    return NEW_CYCLE;
}

static outcome start_command(gait *self, motion_slot wanted) {
    outcome result = REFUSED;
    if (motion_is_style(wanted.command)) {
        result = start_style(self, wanted);
    } else if (motion_is_substate(wanted.command)) {
        result = start_substate(self, wanted);
    } else if (motion_is_action(wanted.command)) {
        result = start_action(self, wanted);
    }
    if (result == REFUSED && motion_is_modifier(wanted.command) && start_modifier(self, wanted)) {
        return ADJUSTED;
    }
    return result;
}

/* Adds the modifiers to a new cycle, the way the client does: once for each that is held, it
 * takes the newest and starts it again. That one is then the newest once more, so with a sidestep
 * and a turn both held, one counts twice and the other not at all. Players know it as the slide
 * bug. From rest, the newest takes over the cycle, and the others are then added to that. */
static void restore_modifiers(gait *self) {
    uint32_t remaining = self->modifier_count;
    for (uint32_t budget = 2 * GAIT_MOST_MODIFIERS; budget > 0; budget--) {
        if (remaining == 0 || self->modifier_count == 0) {
            return;
        }
        remaining--;
        if (start_command(self, self->modifiers[--self->modifier_count]) == NEW_CYCLE) {
            remaining += self->modifier_count;
        }
    }
}

gait gait_make(const gait_table *table) {
    gait self = {.table = table, .style = table->default_style};
    self.substate = rest_in(&self, self.style);
    const gait_motion *cycle = own_cycle(&self, self.style, self.substate.command);
    if (cycle != NULL) {
        gait_sequence_loop(&self.sequence, cycle, 1.0F, self.substate.command);
        gait_drop_links(&self);
    }
    return self;
}

bool gait_start(gait *self, motion_command command, float speed) {
    /* An empty forward slot does not end a turn or sidestep that owns the cycle. */
    if (motion_is_modifier(self->substate.command) &&
        command == rest_in(self, self->style).command) {
        return true;
    }
    outcome result = start_command(self, (motion_slot){command, speed});
    if (result == NEW_CYCLE) {
        restore_modifiers(self);
    }
    return result != REFUSED;
}

void gait_stop(gait *self, motion_command command) {
    if (command != self->substate.command) {
        stop_modifier(self, command);
    } else if (start_substate(self, rest_in(self, self->style)) == NEW_CYCLE) {
        restore_modifiers(self);
    }
}

gait_drive gait_steady_drive(const gait *self) {
    gait_drive drive = self->sequence.drive;
    const gait_playing *cycle = &self->sequence.cycle;
    if (cycle->clip == NULL) {
        return drive;
    }
    const gait_clip *clip = cycle->clip;
    float loops_a_second = cycle->frame_rate / (float)clip->frame_count;
    for (uint32_t i = 0; i < clip->frame_count; i++) {
        /* Forwards, the first frame stands in for the last. */
        uint32_t index = cycle->frame_rate > 0.0F && i + 1 == clip->frame_count ? 0 : i;
        vec3 offset = clip->offsets != NULL ? clip->offsets[index] : clip->even_offset;
        drive.velocity = vec3_add_scaled(drive.velocity, offset, loops_a_second);
        drive.omega += clip->turns != NULL ? clip->turns[index] * loops_a_second : 0.0F;
    }
    return drive;
}
