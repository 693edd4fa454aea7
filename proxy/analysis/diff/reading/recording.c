/* Turns a recording's events into trajectories. A value that is impossible is left out of a
 * trajectory; in a client's message it still shows when the fields are compared. */
#include "proxy/analysis/compare/player/run_rate.h"
#include "proxy/analysis/compare/results/scoreboard.h"
#include "proxy/analysis/diff/reading/side.h"
#include "proxy/game/wire/reading.h"

static trajectory_moment moment_of(const event *happened) {
    return (trajectory_moment){(double)happened->t / MICROSECONDS_PER_SECOND, happened->packet};
}

static trajectory_pose pose_of(const trajectory *body, const event *happened, position place,
                               bool on_ground) {
    const trajectory_moment when = moment_of(happened);
    const double last = body->pose_count > 0 ? body->poses[body->pose_count - 1].when.t : when.t;
    const bool is_driven = fmax(body->driven_until, body->busy_until) > last;
    return (trajectory_pose){.when = when,
                             .place = place,
                             .footing = on_ground ? FOOTING_GROUND : FOOTING_AIR,
                             .placed =
                                 is_driven ? unscored_reason_name(UNSCORED_SERVER_CONTROL) : NULL};
}

/* The stop from a walk that the server ordered is yet to play. */
static void take_back(trajectory *body, const event *happened) {
    body->driven_until =
        fmin(body->driven_until, moment_of(happened).t + (body->is_ordered ? TOLERANCE_LINK : 0.0));
}

static void take_over(trajectory *body, const event *happened, const server_motion *motion) {
    const double t = moment_of(happened).t;
    const trajectory_action *held = trajectory_action_at(body, t);
    const motion_state state = motion_normalize(motion->state);
    body->is_ordered = motion->is_order;
    if (motion->is_order || state.forward.command != MOTION_READY ||
        (held != NULL &&
         (!motion_is_stationary(&held->state) || held->state.turn.command != MOTION_NONE))) {
        body->driven_until = INFINITY;
    }
    if (motion->actions.count > 0 || state.forward.command != MOTION_READY ||
        state.style != (held != NULL ? held->state.style : MOTION_NON_COMBAT)) {
        body->busy_until = t + TOLERANCE_ANIMATION;
    }
}

static trajectory_message keep(trajectory *body, const event *happened) {
    return trajectory_keep_message(body, happened->message->bytes, happened->message->size);
}

static void hear_client(trajectory *client, const event *happened, const wire_message *said) {
    client_report report;
    read_client_report(said, &report, &(failure){0});
    const bool is_jump = report.kind == REPORT_JUMP;
    if (report.has_place) {
        trajectory_pose pose = pose_of(client, happened, report.place, report.on_ground || is_jump);
        pose.is_report = report.kind == REPORT_POSITION;
        pose.message = pose.is_report ? keep(client, happened) : pose.message;
        trajectory_add_pose(client, pose);
    }
    if (report.kind != REPORT_POSITION) {
        take_back(client, happened);
        trajectory_add_action(client,
                              (trajectory_action){.when = moment_of(happened),
                                                  .is_jump = is_jump,
                                                  .is_charging = report.long_jump,
                                                  .keys = report.keys,
                                                  .state = motion_interpret(&report.keys, 1.0F),
                                                  .has_velocity = is_jump,
                                                  .velocity = report.velocity,
                                                  .extent = report.extent,
                                                  .message = keep(client, happened)});
    }
}

/* ACE sends a blank UpdateMotion and the VectorUpdate of a jump in the same breath. */
static void add_observed_jump(trajectory *body, const event *happened, vec3 velocity) {
    const trajectory_moment when = moment_of(happened);
    const trajectory_action *last = trajectory_action_at(body, when.t);
    if (last != NULL && !last->is_jump && when.t - last->when.t < TOLERANCE_TIMING &&
        !last->is_charging && motion_is_stationary(&last->state) &&
        last->state.turn.command == MOTION_NONE) {
        body->action_count--;
    }
    trajectory_add_action(body, (trajectory_action){.when = when,
                                                    .is_jump = true,
                                                    .has_velocity = true,
                                                    .velocity = velocity,
                                                    .message = keep(body, happened)});
}

/* A motion that the server began itself is no input of the body's client. */
static void hear_motion(trajectory *body, const event *happened, const server_motion *motion) {
    if (!motion->is_autonomous || motion->is_order) {
        take_over(body, happened, motion);
    } else if (body->kind == TRAJECTORY_OBSERVED) {
        body->run_rate = run_rate_in(motion) > 0.0F ? run_rate_in(motion) : body->run_rate;
        take_back(body, happened);
        trajectory_add_action(body, (trajectory_action){.when = moment_of(happened),
                                                        .is_charging = motion->long_jump,
                                                        .state = motion_normalize(motion->state),
                                                        .message = keep(body, happened)});
    }
}

static bool is_creation(const wire_message *said) {
    return said->opcode == WIRE_CREATE_OBJECT || said->opcode == WIRE_UPDATE_OBJECT;
}

static void hear_server(trajectory *body, const event *happened, const wire_message *said) {
    failure ignored;
    position place;
    vec3 velocity;
    server_motion motion;
    const bool is_observed = body->kind == TRAJECTORY_OBSERVED;
    if (is_creation(said)) {
        body->setup = said->setup;
        body->motion_table = said->motion_table;
    }
    if (is_observed && said->has_position && read_position(said->position, &place, &ignored)) {
        trajectory_pose pose = pose_of(body, happened, place, said->contact || is_creation(said));
        pose.run_rate = body->run_rate;
        pose.message = keep(body, happened);
        trajectory_add_pose(body, pose);
    } else if (is_observed && said->opcode == WIRE_VECTOR_UPDATE &&
               read_velocity(said, &velocity, &ignored) && velocity.z > 0.0F) {
        take_back(body, happened);
        add_observed_jump(body, happened, velocity);
    } else if (said->opcode == WIRE_UPDATE_MOTION && read_server_motion(said, &motion, &ignored)) {
        hear_motion(body, happened, &motion);
    }
}

/* Each login has a client's trajectory, which also says when it was being recorded. */
static trajectory *client_of(diff_side *into, const event *happened) {
    trajectory *client = side_find_trajectory(into, happened->login, 0);
    client = client != NULL ? client : side_trajectory(into, TRAJECTORY_CLIENT, happened->login, 0);
    if (client != NULL) {
        if (happened->session != happened->login) {
            id_map_put(&into->clients_by_later_session, happened->session, client);
        }
        client->ends = moment_of(happened).t;
        client->begins = fmin(client->begins, client->ends);
        const known_object *subject = object_table_find(happened->objects, happened->object);
        client->object = subject != NULL && subject->is_player ? subject->id : client->object;
    }
    return client;
}

static void hear_message(const side_listener *listener, const event *happened) {
    diff_side *into = listener->into;
    trajectory *client = client_of(into, happened);
    wire_message said;
    if (client == NULL || !wire_message_read(happened->message, &said)) {
        return;
    }
    const uint32_t id = said.object_id;
    const bool is_report = is_client_report(&said);
    const bool is_observed =
        happened->direction == TO_CLIENT && id != 0 && id != client->object &&
        ((is_player_id(id) && !listener->hears_no_others) || id == listener->object);
    trajectory *body =
        is_report || is_observed
            ? side_trajectory(into, TRAJECTORY_OBSERVED, happened->login, is_report ? 0 : id)
            : NULL;
    if (body != NULL) {
        (is_report ? hear_client : hear_server)(body, happened, &said);
    } else if (happened->direction == TO_CLIENT && id != 0 && id == client->object) {
        hear_server(client, happened, &said);
    }
}

static trajectory *body_of(diff_side *into, const event *happened) {
    trajectory *client = side_find_trajectory(into, happened->login, 0);
    return client != NULL && client->object == happened->object
               ? client
               : side_find_trajectory(into, happened->login, happened->object);
}

/* What the comparison made of the body's last pose: its run rate, or why it had no prediction. */
static void hear_score(trajectory *body, const event *happened) {
    trajectory_pose *pose = body->pose_count > 0 ? &body->poses[body->pose_count - 1] : NULL;
    const bool is_client = body->kind == TRAJECTORY_CLIENT;
    if (pose == NULL || pose->when.item != happened->packet ||
        is_client != event_detail_is(happened, "source", "client")) {
        return;
    }
    const float rate = (float)field_number(field_find(happened->details, "run_rate"), 1.0);
    pose->run_rate = is_client && rate != 1.0F ? rate : pose->run_rate;
    if (is_client && pose->placed == NULL &&
        fabs(field_number(field_find(happened->details, "fitted.shift"), 0.0)) >
            1.5 * TOLERANCE_TICK) {
        pose->placed = "hitch";
    }
    for (unscored_reason reason = UNSCORED_MOTION_UNKNOWN;
         happened->type == EVENT_UNSCORED && reason < UNSCORED_REASON_COUNT; reason++) {
        if (reason != UNSCORED_RUN_RATE_UNKNOWN &&
            event_detail_is(happened, "reason", unscored_reason_name(reason))) {
            pose->placed = unscored_reason_name(reason);
        }
    }
}

void side_hear(void *context, const event *happened) {
    const side_listener *listener = context;
    if (happened->type == EVENT_MESSAGE) {
        hear_message(listener, happened);
        return;
    }
    trajectory *body = body_of(listener->into, happened);
    if (body != NULL && (happened->type == EVENT_FINDING || happened->type == EVENT_REPEAT)) {
        side_add_finding(listener->into, body, moment_of(happened), happened->details);
    } else if (body != NULL &&
               (happened->type == EVENT_SAMPLE || happened->type == EVENT_UNSCORED)) {
        hear_score(body, happened);
    }
}
