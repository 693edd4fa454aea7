/* Follows one body: sets each report beside its prediction, writes the line, and has it judged.
 * Whoever owns a follower reads the wire for it, and knows why a span may not count. */
#pragma once

#include "proxy/analysis/compare/following/scene.h"
#include "proxy/analysis/compare/judges/airborne_drift.h"
#include "proxy/analysis/compare/judges/blocked.h"
#include "proxy/analysis/compare/judges/casebook.h"
#include "proxy/analysis/compare/judges/stops.h"

/* After which the skid of a landing has all but ended. */
#define FOLLOWER_SKID_SECONDS (TOLERANCE_LINK + TOLERANCE_ANSWER - TOLERANCE_HITCH)

typedef struct follower {
    uint32_t id;
    scene *scene;
    predictor predictor;
    bool is_judged;  /* a creature is not: the server itself computes its positions */
    bool is_relayed; /* its reports come by way of the server */
    bool is_falling; /* it was last reported in the air, and no launch explains that */
    bool may_hop;    /* it has yet to run true since it last landed */

    double backlog;       /* as in a span */
    double playing_until; /* `t` until which an animation of unknown length may hold it back */
    airborne_drift_watch jump;
    double dropped;      /* `t` at which it last came down some way */
    float drop;          /* metres */
    vec3 carried;        /* the velocity that it may have landed with, unseen, */
    double carried_at;   /* as late as this `t` */
    double last_leg_end; /* `t`; NAN if the last stretch was no leg */
    motion_hold last_hold;
    bool has_new_keys; /* the last report was a MoveToState */
    bool was_mistimed; /* the last leg */
    casebook cases;
    stops_watch stops;
    blocked_watch stall;
    course_obstacle holder; /* the last shape that stopped it, */
    position held_at;       /* and where */
    blockage waiting_stall; /* which may yet prove to be an unsent key */
    bool has_waiting_stall;
} follower;

/* A report, and what the follower's owner knows of the span that it ends. */
typedef struct follower_report {
    reported_pose fix;
    report_cause cause;
    unscored_reason reason; /* SCORED unless the owner knows better */
    const motion_raw *keys; /* those that the report brings, if it is a MoveToState; else NULL */
    bool by_timer;          /* it is an AutonomousPosition */
    bool is_ordered;        /* the server was moving or turning the body */
    bool may_slide;         /* retail's slide bug may be at work */
    bool is_controlled;     /* the server is animating a body that stands still */
    bool is_mouse_turn;     /* the turn in force is at a speed that changes unreported */
    bool starts_turn;       /* the report comes with a turn, which may have acted for a tick */
    bool ignores_heading;   /* a wrong heading is no sign of the mouse */

    /* As in a leg. */
    float leash_loss, toggled_speed, toggled_turn;
    const char *excuse, *gait_excuse, *rate_excuse;
} follower_report;

/* What became of a report. */
typedef struct follower_outcome {
    unscored_reason reason;
    bool matched;    /* the body did just what it was told, all the time */
    bool is_jump;    /* a jump was under way for some of it */
    double airborne; /* seconds of it */
} follower_outcome;

void follower_init(follower *self, scene *objects, uint32_t id, const body_def *def,
                   bool runs_free);

static inline line_writer *follower_lines(const follower *self) {
    return self->scene->out;
}

/* The shape that last stopped it, if that was at `place`. */
static inline course_obstacle follower_holder_at(const follower *self, position place) {
    bool is_there = vec3_length(position_offset(self->held_at, place)) < TOLERANCE_ROUNDING;
    return is_there ? self->holder : (course_obstacle){0};
}

/* When the message in hand was sent, as `t`: with the link's jitter taken out, if the client's own
 * clock came with it. */
static inline double follower_now(const follower *self) {
    double now = line_writer_now(self->scene->out), delay = self->scene->link.delay;
    return delay == 0.0 ? now : fmax(now - delay, self->predictor.last.time);
}

/* Sends the line writer's finding, as one about this body, if a judge has just `found` it. */
void follower_send_if(const follower *self, bool found);

/* Writes the report's sample or unscored line and any findings, and starts again from it. */
follower_outcome follower_see(follower *self, const follower_report *seen);

/* Says what has waited for more evidence for too long by `time`; all of it for INFINITY. */
void follower_expire(follower *self, double time);

/* Starts again from `place`, with no line. */
void follower_place(follower *self, double time, position place);

/* The body leaves the ground now. `velocity` is in world axes. */
void follower_launch(follower *self, double time, vec3 velocity);

/* Queues the actions that the gait has, and allows for those that it lacks. */
void follower_act(follower *self, double time, const action_list *actions);

/* An animation of unknown length has begun or ended: a stance, a posture, a spell. */
void follower_expect_delay(follower *self, double time);

/* Gives the body a new shape and gait, in mid-stride. */
void follower_reshape(follower *self, const body_def *def);

void follower_set_run_rate(follower *self, float run_rate);
void follower_set_long_jump(follower *self, bool charging);
